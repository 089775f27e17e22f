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
    specs_from,
)
from certification.cli.terminal import (
    print_identity,
    print_json,
    print_table,
    print_verdict,
    progress_display,
    say,
)
from certification.evidence import REPORT, RESULTS
from certification.report.table import Badge, Cell, Table
from specs.errors import InputError

_DEFAULT_SPECS = ["wild-five", "deuces-wild"]
_MAX_SEED_LENGTH = 200
_FINDINGS_SHOWN = 20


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
    seed: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Default: a fresh one from the operating system."),
    ] = None,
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
    if seed is not None and not (0 < len(seed) <= _MAX_SEED_LENGTH and seed.isprintable()):
        raise InputError(f"--seed must be 1 to {_MAX_SEED_LENGTH} printable characters.")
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
    rows: list[list[Cell]] = [
        [
            Badge(verdict),
            f"{each['message']}\nRemedy: {each['remedy']}" if "remedy" in each else each["message"],
        ]
        for verdict in ("fail", "inconclusive")
        for each in findings
        if each["verdict"] == verdict
    ]
    more = f"And {len(rows) - _FINDINGS_SHOWN} more in the report." * (len(rows) > _FINDINGS_SHOWN)
    say()
    print_identity(game["spec"])
    print_table(Table("", ("Verdict", "Finding"), rows[:_FINDINGS_SHOWN], more))
    say()
    print_verdict(game, game["name"])
