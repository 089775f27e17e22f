"""What a history's rows are a sample of: rounds, the deals of live tables, or nobody can say."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from certification.audit.fairness.agreement import agreement_of
from certification.audit.fairness.deals import deals_of, without_deal_ids
from certification.audit.fairness.moments import MINUTE, Moments
from certification.audit.fairness.sample import Census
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
_MOST_APART = 90 * MINUTE
"""Of one deal's rows. One may be settled very late, or be timed by a clock that is an hour out."""
_OF_A_LIVE_GAME = Finding(
    ASKS_FOR_DEALS,
    "inconclusive",
    "The game has a live dealer, and the history does not say which rows are of one deal. So"
    " nothing shows that the players at a table were all given the same cards.",
    "Obtain a deal_id, with one value for all the rows of a deal.",
)


class Units(NamedTuple):
    spool: Spool
    """With one row for each deal, where the history says which rows are one."""
    every_row: Spool | None
    """It is None unless the history says so."""
    moments: Moments
    shared_within: float | None
    """How far apart the rows of one deal could lie, if the spool may still have several."""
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
    shared_within: float | None = None
    if sharing := sharing_in(layout, spool, moments, within, scratch):
        findings.append(_question(sharing, spool, moments, files, every_row is not None))
        shared_within = _MOST_APART
    elif spec.live_dealer and every_row is None and Census.of(spool).dealt:
        findings.append(_OF_A_LIVE_GAME)
        # Without times, the rows of one deal could lie anywhere, and so go unseen.
        shared_within = None if moments.is_timed else math.inf
    return Units(spool, every_row, moments, shared_within, findings)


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
