"""`cardcert monitor`."""

from pathlib import Path
from typing import Annotated

import typer

from certification.cli.options import (
    EXIT_CODES,
    AsJson,
    Jobs,
    NoCache,
    Overwrite,
    Paper,
    Pays,
    Readings,
    SpecName,
    specs_from,
)
from certification.cli.outputs import check_output, writing
from certification.cli.terminal import (
    print_findings,
    print_identity,
    print_json,
    print_table,
    print_verdict,
    progress_display,
    say,
)
from certification.core.wording import on_one_line
from certification.report.monitor_tables import periods_table, shown_in_full, summary_table


def monitor(
    name: SpecName,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Totals by period, or - for standard input."),
    ],
    expected_rtp: Annotated[
        str | None,
        typer.Option(metavar="PERCENT", help="Where players choose: the return that they get."),
    ] = None,
    mapping: Annotated[
        Path | None, typer.Option("--map", metavar="FILE", help="What the columns and values mean.")
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="What the totals call this game.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a PDF with the control charts.")
    ] = None,
    paper: Paper = None,
    overwrite: Overwrite = False,
    no_cache: NoCache = False,
    jobs: Jobs = None,
    readings: Readings = None,
    pays: Pays = None,
    as_json: AsJson = False,
) -> None:
    """Compare an operator's totals with the return that is due. Exits by the verdict."""
    (spec,) = specs_from([name], readings, pays)
    check_output("--out", out, overwrite, [*files, Path(name), *filter(None, [mapping])])
    with progress_display() as progress:
        from certification.audit.monitoring.monitor import monitor_files
        from certification.core.interface.solve_options import SolveOptions
        from certification.core.workers import Workers

        options = SolveOptions(use_cache=not no_cache, progress=progress, workers=Workers(jobs))
        result = monitor_files(spec, files, mapping, game, expected_rtp, options)
    if out:
        from certification.report.control_chart import draw_monitor_report

        with writing(out) as file:
            file.write(draw_monitor_report(result, paper or "a4"))
    if as_json:
        print_json(result)
    else:
        print_identity(result.spec)
        for each in result.files:
            say(f"{on_one_line(each.name)}: {each.bytes:,} bytes, SHA-256 {each.sha256}")
        for note in result.notes:
            say(on_one_line(note))
        for series in shown_in_full(result):
            print_table(periods_table(series, series.name))
        print_table(summary_table(result))
        print_findings(result.findings)
        say(result.headline)
        print_verdict(result)
    raise typer.Exit(EXIT_CODES[result.verdict])
