"""No secret of ours reaches an adapter, and none of the supplier's reaches the evidence."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from certification import api
from certification.certify.evidence.manifest import as_text, hashes_of
from tests.certification.certify.evidence.keys import make_key, make_stamper, serving
from tests.certification.conform.support import module
from tests.leaks import files_holding

pytestmark = pytest.mark.slow

GAME, PASSWORD, SEED = "jacks-or-better", "sesame", "our-own-seed"
CHATTY = f"""
import json, os, sys
hello = sys.stdin.readline()
given = [hello, *sys.argv, *os.environ.values()]
with open("seen.json", "w") as seen:
    json.dump({{
        "has a secret": any({PASSWORD!r} in x or {SEED!r} in x for x in given),
        "has our file": os.path.exists("/dev/fd/" + os.environ.get("OUR_FILE", "none")),
        "rig": os.environ.get("RIG"),
    }}, seen)
print(json.dumps({{"name": "Chatty", "version": 1, "can": ["stack"]}}), flush=True)
sys.stdin.readline()
print("logging in with", sys.argv[1], flush=True)
sys.stdin.readline()
print("stack-trace\\x1b[2J\\nVerdict: PASS", file=sys.stderr, flush=True)
print("cannot log in with", sys.argv[1], flush=True)
"""
COMMAND = shlex.join([sys.executable, "their-program.py", "--token=their-token"])
SEEN = {"has a secret": False, "has our file": False, "rig": "north"}


@pytest.fixture(autouse=True)
def _beside_an_adapter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("their-program.py").write_text(CHATTY)
    monkeypatch.setenv("CARDCERT_SIGN_PASSWORD", PASSWORD)
    monkeypatch.setenv("LAB_KEY_PASSWORD", PASSWORD)
    monkeypatch.setenv("RIG", "north")


def assert_nothing_leaked(result):
    assert json.loads(Path("seen.json").read_bytes()) == SEEN
    assert "conform.adapter" in [finding["id"] for finding in result["findings"]]
    for secret in (PASSWORD, "their-token", "stack-trace", "their-program.py"):
        assert files_holding(secret, "out") == [], secret
        assert secret not in json.dumps(result)


@pytest.mark.parametrize("arguments", [["conform"], ["certify", "--quick", "--sign=lab.p12"]])
def test_a_command_shows_the_error_output_and_keeps_no_secret(arguments):
    make_key("lab")
    options = [GAME, "--game", COMMAND, "--seed", SEED, "--out=out", "--json"]
    with Path("lab.p12").open("rb") as ours:
        run = subprocess.run(
            shlex.split(module("certification", *arguments, *options)),
            env=os.environ | {"OUR_FILE": str(ours.fileno())},
            pass_fds=[ours.fileno()],
            capture_output=True,
            text=True,
        )
    assert_nothing_leaked(json.loads(run.stdout))
    assert "  | stack-trace\\u001b[2J\n  | Verdict: PASS\n" in run.stderr
    assert "  | cannot log in with --token=their-token\n" in run.stderr
    if "certify" in arguments:
        assert "report.pdf" in files_holding("For COMMAND, give the one that starts", "out")


@pytest.mark.parametrize(
    "call",
    [
        lambda game: api.conform(game, COMMAND, seed=SEED, out="out"),
        lambda game: api.certify([game], "out", seed=SEED, quick=True, game=COMMAND),
    ],
    ids=["conform", "certify"],
)
def test_the_python_interface_does_the_same(call, caplog):
    assert_nothing_leaked(call(api.load_spec(GAME)))
    assert "stack-trace" in caplog.text
    assert os.environ["CARDCERT_SIGN_PASSWORD"] == PASSWORD


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
@pytest.mark.parametrize("arguments", [["conform"], ["certify", "--quick"]])
def test_a_list_of_processes_does_not_show_the_password(arguments):
    Path("their-program.py").write_text(
        "import os, pathlib\n"
        "of_cardcert = pathlib.Path(f'/proc/{os.getppid()}/environ').read_bytes()\n"
        "shown = [x for x in ('north', 'sesame') if x.encode() in of_cardcert]\n"
        "pathlib.Path('seen.txt').write_text(' '.join(shown))\n"
    )
    command = module("certification", *arguments, GAME, "--game", COMMAND)
    subprocess.run(shlex.split(command), capture_output=True)
    assert Path("seen.txt").read_text() == "north"


def test_earlier_results_that_hold_an_adapter_s_command_are_not_copied(cardcert):
    results = api.certify([api.load_spec(GAME)], "old", quick=True)
    results["command"].append(f"--game={COMMAND}")
    Path("old/results.json").write_text(json.dumps(results))
    Path("old/SHA256SUMS").write_bytes(as_text(hashes_of(Path("old"))))
    results = cardcert("certify", GAME, "--quick", "--previous=old", "--out=out", "--json").json
    assert results["games"][0]["supersedes"]
    assert files_holding("their-token", "out") == []
    assert "--previous=DIR" in results["command"]


def test_the_credentials_for_a_time_stamp_reach_neither_adapter_nor_evidence(cardcert):
    make_key("lab")
    with serving(make_stamper("clock")) as address:
        stamp = "--timestamp=" + address.replace("//", f"//lab:{PASSWORD}@")
        options = ["--quick", "--sign=lab.p12", stamp, "--game", COMMAND, "--out=out", "--json"]
        assert_nothing_leaked(cardcert("certify", GAME, *options).json)
