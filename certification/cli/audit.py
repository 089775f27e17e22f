"""`cardcert audit`."""

import os
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from certification.cli.options import (
    EXIT_CODES,
    AsJson,
    Extract,
    Jobs,
    MappingFile,
    NoCache,
    Overwrite,
    Paper,
    Pays,
    Readings,
    Scheduler,
    SpecName,
    specs_from,
)
from certification.cli.outputs import check_output, writing
from certification.cli.terminal import (
    print_findings,
    print_identity,
    print_json,
    print_steps,
    print_table,
    print_verdict,
    progress_display,
    say,
)
from certification.core.results.dispute import Dispute
from certification.core.vocabulary import Vocabulary
from certification.core.wording import counted, on_one_line, verdict_label
from certification.report.audit_tables import coverage_table, how_settled, relied_on, returns_table
from certification.report.cited_rules import rules_table
from certification.report.dispute_words import conclusion_of, money_rows
from certification.report.fairness_words import caveat_of, power_sentences
from certification.report.table import Table
from specs.errors import InputError


def audit(
    name: SpecName,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="A hand history, or - for standard input."),
    ],
    mapping: MappingFile = None,
    extract: Extract = False,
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
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every round's faults as CSV.")
    ] = None,
    round_id: Annotated[
        str | None, typer.Option("--round", metavar="ID", help="Tell this round in full.")
    ] = None,
    pdf: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --round: write it as an exhibit.")
    ] = None,
    paper: Paper = None,
    overwrite: Overwrite = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_cache: NoCache = False,
    readings: Readings = None,
    pays: Pays = None,
    as_json: AsJson = False,
) -> None:
    """Check a supplier's game from its hand histories. Exits by the verdict."""
    (spec,) = specs_from([name], readings, pays)
    if pdf and round_id is None:
        raise InputError("--pdf shows one round. Say which, with --round.")
    inputs = [*files, Path(name), *filter(None, [mapping])]
    check_output("--out", out, overwrite, inputs)
    check_output("--pdf", pdf, overwrite, inputs)
    words = Vocabulary.of(spec)
    # Arrow's own allocator would keep a hundred megabytes that the statistics need.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    with progress_display() as progress:
        from certification.audit.history import audit as auditing
        from certification.core.workers import Workers
        from certification.ingest.mapping import load_mapping

        options = auditing.Options(
            load_mapping(mapping, [spec]),
            extract,
            forced,
            use_cache=not no_cache,
            by=by or (),
            engine_only=engine_only,
            round_id=round_id,
        )
        audited = auditing.audit(spec, files, options, Workers(jobs, scheduler), progress)
        result = audited.summary
    if out:
        with writing(out) as file:
            audited.write_faults(file)
    if pdf and result.round:
        from certification.report.dispute_exhibit import draw_dispute

        with writing(pdf) as file:
            file.write(draw_dispute(result, result.round, words, paper or "a4"))
    if as_json:
        print_json(result, findings=audited.findings())
    else:
        print_identity(result.spec)
        for each in result.files:
            say(f"{each.name}: {each.bytes:,} bytes, SHA-256 {each.sha256}")
        say(
            f"{counted(result.rounds, 'round')}, {result.voids:,} void"
            + (f", {result.forced:,} forced" if result.forced else "")
        )
        for note in (*how_settled(result), *result.notes, *relied_on(result, words)):
            say(note)
        print_table(returns_table(result))
        if result.forced:
            print_table(coverage_table(result).reworded(words.plain))
        findings = audited.grouped_findings()
        print_findings([replace(x, message=words.plain(x.message)) for x in findings], most=40)
        if result.causes:
            money = spec.currency.format
            sums = (
                f"{money(result.overpaid_minor)} overpaid and {money(result.underpaid_minor)}"
                " underpaid"
            )
            say(f"In all, {sums}. --out or --json gives every round.")
        for sentence in power_sentences(result):
            say(sentence)
        print_verdict(result, caveat=caveat_of(result))
        if result.round:
            _print_dispute(result.round)
    raise typer.Exit(EXIT_CODES[result.verdict])


def _print_dispute(dispute: Dispute) -> None:
    for record in dispute.records:
        say(f"\nRound {on_one_line(dispute.round_id)}, on line {record.line} of {record.file.name}")
        print_steps(record.steps, dispute.rules)
        print_table(Table("", ("", ""), money_rows(record), " ".join(record.notes)))
    print_table(rules_table(dispute.rules))
    print_findings(dispute.findings)
    say(f"This round: {verdict_label(dispute.verdict)}. {conclusion_of(dispute)}")
