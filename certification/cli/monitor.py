"""`cardcert monitor`."""

from pathlib import Path
from typing import Annotated

import typer

from certification.cli import options
from certification.cli.outputs import check_output, write_file
from certification.cli.terminal import (
    conclude,
    print_files,
    print_findings,
    print_identity,
    print_table,
    progress_display,
    say,
)
from certification.core.interface.solve_options import SolveOptions
from certification.core.results.monitor import MonitorResult
from certification.core.wording import on_one_line
from certification.core.workers import Workers
from certification.report.monitor_tables import periods_table, shown_in_full, summary_table


def monitor(
    name: options.SpecName,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Totals, a folder or zip, or - for standard input."),
    ],
    expected_rtp: Annotated[
        str | None,
        typer.Option(metavar="PERCENT", help="Where players choose: the return that they get."),
    ] = None,
    mapping: Annotated[
        Path | None, options.file("What the columns and values mean.", "--map")
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="What the totals call this game.")
    ] = None,
    out: Annotated[Path | None, options.file("Write a PDF with the control charts.")] = None,
    paper: options.Paper = None,
    overwrite: options.Overwrite = False,
    no_cache: options.NoCache = False,
    jobs: options.Jobs = None,
    readings: options.Readings = None,
    pays: options.Pays = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare an operator's totals with the return that is due. Exits by the verdict."""
    spec = options.spec_from(name, readings, pays)
    check_output("--out", out, overwrite, [*files, Path(name), mapping])
    with progress_display() as progress:
        from certification.audit.monitoring.monitor import monitor_files

        solving = SolveOptions(use_cache=not no_cache, progress=progress, workers=Workers(jobs))
        result = monitor_files(spec, files, mapping, game, expected_rtp, solving)
    if out:
        from certification.report.control_chart import draw_monitor_report

        write_file(out, draw_monitor_report(result, paper or "a4"))
    conclude(result, as_json, _print)


def _print(result: MonitorResult) -> None:
    print_identity(result.spec)
    print_files(result.files)
    for note in result.notes:
        say(on_one_line(note))
    for series in shown_in_full(result):
        print_table(periods_table(series, series.name))
    print_table(summary_table(result))
    print_findings(result.findings)
    say(result.headline)
