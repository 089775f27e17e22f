import shlex
import sys

from certification.conform.run import ConformOptions, conform
from specs.loader import load_spec
from tests.support import ROOT

ABLE = "stack,given,interrupt,malfunction"


def module(name, *arguments):
    """It is found in this checkout, whatever the working folder."""
    start = (
        f"import runpy, sys; sys.path.insert(0, {str(ROOT)!r});"
        f" runpy.run_module({name!r}, run_name='__main__')"
    )
    return shlex.join([sys.executable, "-c", start, *arguments])


def acme(fault="", can=ABLE):
    return module("tests.certification.conform.adapter", fault, can)


def faulty(fault, number=0, can=f"{ABLE},own_cards"):
    return module("tests.certification.conform.faulty", fault, can, str(number))


def script(source):
    return shlex.join([sys.executable, "-c", source])


def run(game, command, folder, **options):
    options = {"seed": "s", "rounds": 0, "seconds": 120, "searched": 1} | options
    return conform(load_spec(game), ConformOptions(command, **options), folder, game)


def verdicts(result):
    return {finding.id: finding.verdict for finding in result.findings}


def failed_parts(result):
    return {x.id.split(".")[1] for x in result.findings if x.verdict == "fail"}
