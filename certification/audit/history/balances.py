"""Jumps in a player's balance. A deposit or another game would make one, so they are only noted."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from certification.audit.history.arranging import in_order
from certification.audit.settling.audited_rounds import AuditedRounds
from certification.core.interface.rounds import NO_AMOUNT
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.core.wording import counted
from certification.ingest.cell_batch import flags


def jumps_in_balances(rounds: Spool, scratch: Scratch) -> Iterator[str]:
    """A player's rounds are taken by their times, and then in the spool's order."""
    known = scratch.spool(_known_balances(rounds))
    by_player = in_order(known, scratch, "player", "instant", "row")
    jumps, first = 0, len(rounds)
    last: list[pa.RecordBatch] = []
    for block in by_player.blocks():
        rows = pa.concat_batches([*last, block])
        earlier, later = rows[:-1], rows[1:]
        are_jumps = flags(pc.equal(earlier["player"], later["player"]))
        are_jumps &= flags(pc.not_equal(earlier["after"], later["before"]))
        jumps += int(np.count_nonzero(are_jumps))
        first = int(later["row"].to_numpy()[are_jumps].min(initial=first))
        last = [block[-1:]]
    known.delete()
    by_player.delete()
    if jumps:
        round_id = AuditedRounds(rounds.only("round_id").take([first])).id_at(0)
        yield (
            f"A player's balance changes between rounds {counted(jumps, 'time')}, first before"
            f" round {round_id}. A deposit, a withdrawal or another game would do that."
        )


def _known_balances(rounds: Spool) -> Iterator[pa.RecordBatch]:
    start = 0
    for block in rounds.only("player", "instant", "balances_minor").blocks():
        before, after = AuditedRounds(block).balances_minor.T
        columns = {
            "player": block["player"].dictionary_decode(),
            "instant": block["instant"],
            "row": np.arange(start, start + len(block)),
            "before": before,
            "after": after,
        }
        is_known = flags(block["player"].is_valid()) & (before != NO_AMOUNT)
        yield pa.record_batch(columns).filter(is_known)
        start += len(block)
