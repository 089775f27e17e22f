"""`cardcert audit`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from certification.cli import options
from certification.cli.outputs import check_output, write_file, writing
from certification.cli.terminal import (
    EXIT_CODES,
    print_files,
    print_findings,
    print_identity,
    print_json,
    print_steps,
    print_table,
    print_verdict,
    progress_display,
    say,
)
from certification.core.findings import Finding
from certification.core.results.audit import AuditSummary
from certification.core.results.dispute import Dispute
from certification.core.vocabulary import Vocabulary
from certification.core.wording import counted, on_one_line, verdict_label
from certification.core.workers import Workers
from certification.report.audit_tables import (
    caveat_of,
    coverage_table,
    how_settled,
    power_sentences,
    relied_on,
    returns_table,
)
from certification.report.cause_tables import explanation_tables
from certification.report.round_tables import conclusion_of, money_rows, rules_table
from certification.report.table import Table
from specs.errors import InputError


def audit(
    name: options.SpecName,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="A hand history, or - for standard input."),
    ],
    mapping: options.MappingFile = None,
    extract: options.Extract = False,
    forced: Annotated[
        bool, typer.Option("--forced", help="The cards were chosen: test no fairness.")
    ] = False,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Look for leads in this column too, such as a site."),
    ] = None,
    engine_only: Annotated[
        bool,
        typer.Option("--engine-only", help="Settle every round with the engine, which is slower."),
    ] = False,
    out: Annotated[Path | None, options.file("Write every round's faults as CSV.")] = None,
    round_id: Annotated[
        str | None, typer.Option("--round", metavar="ID", help="Tell this round in full.")
    ] = None,
    pdf: options.ExhibitFile = None,
    paper: options.Paper = None,
    overwrite: options.Overwrite = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    no_cache: options.NoCache = False,
    readings: options.Readings = None,
    pays: options.Pays = None,
    as_json: options.AsJson = False,
) -> None:
    """Check a supplier's game from its hand histories. Exits by the verdict."""
    spec = options.spec_from(name, readings, pays)
    if pdf and round_id is None:
        raise InputError("--pdf shows one round. Say which, with --round.")
    inputs = [*files, Path(name), mapping]
    check_output("--out", out, overwrite, inputs)
    check_output("--pdf", pdf, overwrite, inputs)
    words = Vocabulary.of(spec)
    # Arrow's own allocator would keep a hundred megabytes that the statistics need.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    with progress_display() as progress:
        from certification.audit.history import audit as auditing
        from certification.ingest.mapping import load_mapping

        asked = auditing.Options(
            load_mapping(mapping, [spec]),
            extract,
            forced,
            use_cache=not no_cache,
            by=by or (),
            engine_only=engine_only,
            round_id=round_id,
        )
        audited = auditing.audit(spec, files, asked, Workers(jobs, scheduler), progress)
        result = audited.summary
    if out:
        with writing(out) as file:
            audited.write_faults(file)
    if pdf and result.round:
        from certification.report.dispute_exhibit import draw_dispute

        write_file(pdf, draw_dispute(result, result.round, words, paper or "a4"))
    if as_json:
        print_json(result, findings=audited.findings())
    else:
        _print(result, audited.grouped_findings(), words)
    raise typer.Exit(EXIT_CODES[result.verdict])


def _print(result: AuditSummary, findings: Sequence[Finding], words: Vocabulary) -> None:
    print_identity(result.spec)
    print_files(result.files)
    forced = f", {result.forced:,} forced" if result.forced else ""
    say(f"{counted(result.rounds, 'round')}, {result.voids:,} void{forced}")
    for table in explanation_tables(result.explanations):
        print_table(table)
    for note in (*how_settled(result), *result.notes, *relied_on(result, words)):
        say(note)
    print_table(returns_table(result))
    if result.forced:
        print_table(coverage_table(result).reworded(words.plain))
    print_findings([replace(x, message=words.plain(x.message)) for x in findings], most=40)
    if result.causes:
        over, under = map(
            result.spec.currency.format, (result.overpaid_minor, result.underpaid_minor)
        )
        which = "each one that was itemised" if result.faults_counted else "every round"
        say(f"In all, {over} overpaid and {under} underpaid. --out or --json gives {which}.")
    for sentence in power_sentences(result):
        say(sentence)
    print_verdict(result, caveat=caveat_of(result))
    if result.round:
        _print_dispute(result.round)


def _print_dispute(dispute: Dispute) -> None:
    for record in dispute.records:
        say(f"\nRound {on_one_line(dispute.round_id)}, on line {record.line} of {record.file.name}")
        print_steps(record.steps, dispute.rules)
        print_table(Table("", ("", ""), money_rows(record), " ".join(record.notes)))
    print_table(rules_table(dispute.rules))
    print_findings(dispute.findings)
    say(f"This round: {verdict_label(dispute.verdict)}. {conclusion_of(dispute)}")
