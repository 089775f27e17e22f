"""`cardcert certify`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from certification.cli.options import (
    EXIT_CODES,
    AllReadings,
    AsJson,
    NoCache,
    Pays,
    Readings,
    Seed,
    specs_from,
)
from certification.cli.terminal import (
    print_findings,
    print_identity,
    print_json,
    print_verdict,
    progress_display,
    say,
)
from certification.evidence import REPORT, RESULTS
from specs.errors import InputError

_DEFAULT_SPECS = ["wild-five", "deuces-wild"]


def certify(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SPEC]...", help="Bundled names or files. Default: wild-five deuces-wild."
        ),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The evidence folder.")] = Path(
        "cardcert-report"
    ),
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace earlier evidence there.")
    ] = False,
    seed: Seed = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Leave out the slow checks. Never a pass.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit by the verdict.")] = False,
    all_readings: AllReadings = False,
    no_cache: NoCache = False,
    readings: Readings = None,
    pays: Pays = None,
    as_json: AsJson = False,
) -> None:
    """Run every check, and write results.json and report.pdf."""
    if quick and all_readings:
        raise InputError("--quick leaves out the solves that --all-readings asks for. Drop one.")
    specs = specs_from(names or _DEFAULT_SPECS, readings, pays)
    with progress_display() as progress:
        from certification import pipeline

        options = pipeline.Options(seed, quick, all_readings, not no_cache, overwrite)
        results = pipeline.certify(specs, out, options, progress)

    if as_json:
        print_json(results)
    else:
        for game in results["games"]:
            _print_game(game, [x for x in results["findings"] if x["game"] == game["name"]])
        print_verdict(results)
        say(f"Report:  {out / REPORT}\nResults: {out / RESULTS}")
    raise typer.Exit(EXIT_CODES[results["verdict"]] if strict else 0)


def _print_game(game: dict[str, Any], findings: list[dict[str, Any]]) -> None:
    say()
    print_identity(game["spec"])
    shown = [x for x in findings if x["verdict"] in ("fail", "inconclusive")]
    print_findings(shown + [x for x in findings if x.get("evidence", {}).get("edited")])
    print_verdict(game, game["name"])
