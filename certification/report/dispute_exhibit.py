"""One round of an operator's history as a page or two, for a dispute."""

from collections.abc import Iterator

from certification.core.results.audit import AuditSummary
from certification.core.results.dispute import Dispute, DisputedRecord
from certification.core.vocabulary import Vocabulary
from certification.core.wording import cut, verdict_label
from certification.report.audit_tables import relied_on
from certification.report.blocks import Banner, Block, Heading, Text
from certification.report.cause_tables import in_a_paragraph
from certification.report.exhibit import step_blocks
from certification.report.pdf import short_pdf
from certification.report.round_tables import conclusion_of, money_rows, rule_number, rules_table
from certification.report.table import Badge, Cell, Table

_LONGEST_ID, _LONGEST_CELL = 60, 2_000


def draw_dispute(audit: AuditSummary, dispute: Dispute, words: Vocabulary, paper: str) -> bytes:
    round_id, file = cut(dispute.round_id, _LONGEST_ID), dispute.records[0].file
    footer = f"Exhibit: round {round_id}, from the file with SHA-256 {file.sha256[:16]}…"
    return short_pdf(f"Round {round_id}", _blocks(audit, dispute, words), footer, paper)


def _blocks(audit: AuditSummary, dispute: Dispute, words: Vocabulary) -> Iterator[Block]:
    label = verdict_label(dispute.verdict)
    conclusion = conclusion_of(dispute)
    if audit.assumed:
        conclusion += " Some of the game's values had to be assumed: see the end of this exhibit."
    yield Banner(dispute.verdict, label, audit.spec.title, conclusion)
    if dispute.explanation:
        # An exhibit may go to the player, so it shows none of the other players' rounds.
        yield Text(in_a_paragraph(dispute.explanation))
    has_several = len(dispute.records) > 1
    for number, record in enumerate(dispute.records, start=1):
        if has_several:
            yield Heading(f"Record {number}")
        yield from _record(record, dispute.rules)
    rows: list[list[Cell]] = [
        [
            Badge(x.verdict),
            words.plain(x.message),
            rule_number(x.evidence.get("rule", ""), dispute.rules),
        ]
        for x in dispute.findings
    ]
    yield Table("What the audit found in this round", ("", "", ""), rows)
    yield rules_table({rule: words.plain(text) for rule, text in dispute.rules.items()})
    for record in dispute.records:
        yield _source(record)

    basis = [["Spec", f"Fingerprint {audit.spec.sha256}"]]
    basis += (["", sentence] for sentence in relied_on(audit, words))
    note = (
        "The round was settled again from its recorded cards and choices. That the record is true"
        " is the word of whoever exported it, and one round cannot show that its cards were fair."
    )
    yield Table("What this rests on", ("", ""), basis, note)
    yield Text("End of exhibit", "end")


def _record(record: DisputedRecord, rules: dict[str, str]) -> Iterator[Block]:
    cells = record.cells
    rows = [[x.capitalize(), cut(cells[x], 200)] for x in ("player", "time") if cells.get(x)]
    rows += [*money_rows(record), *(["Note", note] for note in record.notes)]
    yield Table("", ("", ""), rows)
    yield from step_blocks(record.steps, rules)


def _source(record: DisputedRecord) -> Table:
    rows = [["File", f"{record.file.name}, line {record.line:,}\nSHA-256 {record.file.sha256}"]]
    rows += ([column, cut(text, _LONGEST_CELL)] for column, text in record.cells.items() if text)
    note = "The cells are as they were read, under cardcert's names for the columns."
    return Table("The source row", ("", ""), rows, note)
