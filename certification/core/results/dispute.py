"""One round of a history, told in full for a dispute."""

from msgspec import Struct

from certification.core.findings import Finding, Verdict
from certification.core.identity import FileIdentity
from certification.core.results.explanation import Explanation
from certification.core.results.logs import RecalledStep
from specs.model import Currency


class DisputedRecord(Struct, kw_only=True):
    """One row that has the round's id."""

    file: FileIdentity
    line: int
    cells: dict[str, str]
    """As they were read, under cardcert's names for the columns."""
    void: bool
    currency: Currency
    steps: list[RecalledStep]
    staked_minor: int | None
    """None, like the other amounts, if the row cannot be read."""
    due_minor: int | None
    """None also if the rules cannot settle it."""
    paid_minor: int | None
    difference_minor: int | None
    """What was paid, less what was due."""
    notes: list[str]
    would_have_paid_minor: int | None = None
    """Of a void whose cards and choices are all recorded, before any double."""
    due_by_wager: dict[str, int] = {}
    """By each one's name in words, if the round has several."""


class Dispute(Struct, kw_only=True):
    round_id: str
    verdict: Verdict
    """Of this round alone."""
    records: list[DisputedRecord]
    findings: list[Finding]
    rules: dict[str, str]
    """The wording of each rule that the steps and findings cite."""
    explanation: Explanation | None = None
    """Of its fault, from the whole history."""
