"""What a history's rows are a sample of: rounds, the deals of live tables, or nobody can say."""

from collections.abc import Sequence
from typing import NamedTuple

from certification.audit.fairness.agreement import agreement_of
from certification.audit.fairness.deals import deals_of, without_deal_ids
from certification.audit.fairness.moments import MINUTE, Moments
from certification.audit.fairness.sharing import Sharing, sharing_in
from certification.core.family import layout_of
from certification.core.findings import Finding
from certification.core.interface.rounds import Rounds
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.core.wording import counted
from certification.ingest.times import SECOND
from specs.model import Spec

ASKS_FOR_DEALS = "history.deal_id"
_BETWEEN_DEALS = 10 * SECOND
"""No table deals again sooner. So even rows with different deal ids may be of one deal."""


class Units(NamedTuple):
    spool: Spool
    """With one row for each deal, where the history says which rows are one."""
    every_row: Spool | None
    """It is None unless the history says so."""
    moments: Moments
    may_share: bool
    """Whether the spool may still have several rows of one deal."""
    findings: list[Finding]


def units_of(spec: Spec, spool: Spool, scratch: Scratch, files: Sequence[str]) -> Units:
    layout, moments, findings = layout_of(spec), Moments.of(spool), []
    every_row, within = None, MINUTE
    if "deal_id" in spool.names:
        finding, are_deals = agreement_of(layout, spool, moments, scratch, files)
        findings.append(finding)
        if are_deals:
            spool, every_row = deals_of(layout, spool, scratch)
            within = _BETWEEN_DEALS
        else:
            spool = without_deal_ids(spool)
    if sharing := sharing_in(layout, spool, moments, within, scratch):
        findings.append(_question(sharing, spool, moments, files, every_row is not None))
    return Units(spool, every_row, moments, sharing is not None, findings)


def _question(
    sharing: Sharing, spool: Spool, moments: Moments, files: Sequence[str], has_ids: bool
) -> Finding:
    pair = Rounds(spool.only("file", "line").take(sharing.example))
    first, second = (
        f"line {line}" + (f" of {files[file]}" if len(files) > 1 else "")
        for file, line in zip(pair.file, pair.line, strict=True)
    )
    near = "at about the same time" if moments.is_timed else "just before"
    other = "another deal_id, or none," if has_ids else "another row"
    message = (
        f"{counted(sharing.rows, 'row')} had cards of {other} {near}, where chance gives"
        f" {sharing.due:,.1f}. Compare {first} with {second}. Players at a live table share cards"
        " like that, and the history does not say which rows are of one deal."
    )
    remedy = (
        "Obtain a deal_id, with one value for all the rows of a deal. If these players were not at"
        " one table, have the supplier explain why they had the same cards."
    )
    return Finding(ASKS_FOR_DEALS, "inconclusive", message, remedy, line=int(pair.line[1]))
