"""Free bets that a ledger shows only because they won, and that would bias the statistics."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from certification.audit.settling.audited_rounds import AuditedRounds
from certification.core.account import narrowing
from certification.core.findings import Finding
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.core.wording import counted

_COLUMNS = ("lacks_a_stake_row", "readable", "void", "paid_minor")


def without_winning_free_bets(
    tested: Spool, rounds: Spool, scratch: Scratch
) -> tuple[Spool, list[Finding]]:
    """The two spools have the same rounds, and the first has the columns for the statistics.

    A free bet with no row for its stake may have no row at all if it loses. So unless some such
    bet lost, those that are there count as neither dealt nor played.
    """
    if "lacks_a_stake_row" not in rounds.names:
        return tested, []
    count = 0
    for block in map(AuditedRounds, rounds.only(*_COLUMNS).blocks()):
        free = block[block.lacks_a_stake_row & block.readable & ~block.void]
        if (free.paid_minor == 0).any():
            return tested, []
        count += len(free)
    if not count:
        return tested, []
    message = (
        f"The cards of {counted(count, 'free bet')} with no row for a stake: each was paid"
        " something, so those that lost may have no row at all."
    )
    remedy = "Obtain an export with a row for every free bet, won or lost."
    flags = scratch.spool(_of_the_others(tested, rounds))
    return tested.beside(flags), [narrowing("history.free_bets", message, remedy)]


def _of_the_others(tested: Spool, rounds: Spool) -> Iterator[pa.RecordBatch]:
    blocks = tested.only("dealt", "played").blocks(), rounds.only("lacks_a_stake_row").blocks()
    for flags, marks in zip(*blocks, strict=True):
        is_kept = ~AuditedRounds(marks).lacks_a_stake_row
        yield pa.record_batch({x: np.asarray(flags[x]) & is_kept for x in flags.schema.names})
