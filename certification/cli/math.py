"""`cardcert math`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from certification.cli.options import (
    AllReadings,
    AsJson,
    Hands,
    NoCache,
    Overwrite,
    Pays,
    Readings,
    SpecName,
    specs_from,
)
from certification.cli.outputs import check_output, writing
from certification.cli.terminal import (
    print_identity,
    print_json,
    print_table,
    progress_display,
    say,
)
from certification.identity import identity
from certification.report.par_tables import par_tables
from certification.report.spreadsheets import as_csv, as_xlsx
from certification.report.table import Table
from specs.errors import InputError, choose_from
from specs.json_text import pretty
from specs.settings import checked_hands

_EXPORTS: dict[str, Callable[[dict[str, Any]], bytes]] = {
    ".json": lambda sheet: f"{pretty(sheet)}\n".encode(),
    ".csv": lambda sheet: as_csv(_exported_tables(sheet)),
    ".xlsx": lambda sheet: as_xlsx(_exported_tables(sheet)),
}


def math(
    name: SpecName,
    wager: Annotated[str | None, typer.Option(metavar="ID", help="Only this wager.")] = None,
    hands: Hands = None,
    all_readings: AllReadings = False,
    out: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also write a .json, .csv or .xlsx file. Repeatable."),
    ] = None,
    overwrite: Overwrite = False,
    no_cache: NoCache = False,
    readings: Readings = None,
    pays: Pays = None,
    as_json: AsJson = False,
) -> None:
    """Print a PAR sheet: the exact return of every wager, line by line."""
    (spec,) = specs_from([name], readings, pays)
    hands = checked_hands(spec, hands)
    for path in out or ():
        if path.suffix.lower() not in _EXPORTS:
            raise InputError(f"--out {path}: the name must end in one of {', '.join(_EXPORTS)}.")
        check_output("--out", path, overwrite, [Path(name)])

    with progress_display() as progress:
        from certification.maths.analysis import analyse
        from certification.maths.par import par_sheet

        analysis = analyse(
            spec, hands=hands, all_readings=all_readings, use_cache=not no_cache, progress=progress
        )
        if wager is not None and wager not in analysis.wagers:
            raise InputError(
                f"--wager {wager}: there is no such wager. {choose_from(wager, analysis.wagers)}"
            )
        figures = par_sheet(analysis, (wager,) if wager else None)
    sheet = {"spec": identity(spec), "cached": analysis.cached, **figures}

    for path in out or ():
        with writing(path) as file:
            file.write(_EXPORTS[path.suffix.lower()](sheet))
    if as_json:
        print_json(sheet)
        return
    print_identity(identity(spec))
    if analysis.cached:
        say("The main game's counts are cached. --no-cache solves it again.")
    for table in par_tables(sheet, spec.currency.code):
        print_table(table)


def _exported_tables(sheet: dict[str, Any]) -> list[Table]:
    spec = sheet["spec"]
    rows = [
        ["Game", spec["title"]],
        ["Spec SHA-256", spec["sha256"]],
        *([f"Assumed {name}", str(value)] for name, value in spec["overrides"].items()),
        ["Cached", "yes" if sheet["cached"] else "no"],
        *(
            [f"Exact return of {name}", f"{x['rtp_exact'].replace('/', ' / ')}"]
            for name, x in sheet["wagers"].items()
        ),
    ]
    return [
        Table("PAR sheet", ("Item", "Value"), rows),
        *par_tables(sheet, spec["currency"]["code"]),
    ]
