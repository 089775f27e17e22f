"""Of rows that may share their deals: some that are surely of different deals, if they are alike.

Repeats among those are no table's doing, but that of a stuck deck or of a seed used again.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from certification.audit.fairness.moments import MINUTE, Moments, first_cards, players_of
from certification.audit.fairness.sample import Census, Sample, are_usable
from certification.core.interface.layout import Layout
from certification.core.interface.recording import cards_present
from certification.core.interface.rounds import UNNAMED, Rounds
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.ingest.times import NO_TIME

_MOST_MINUTES = 10
"""However late some are settled, one deal's rows fall in no more different minutes than this."""
_MOST_TURNS = 3
"""One player's bets on one hand are settled at no more different times than this."""
_HAND, _MOMENT = "the first cards", "the moment"


def rows_apart(
    layout: Layout, spool: Spool, moments: Moments, within: float, scratch: Scratch
) -> Sample:
    """The rows of one deal lie `within` that time.

    Leaving rows out for being alike can only make repeats fewer, so their tests stay valid.
    """
    census = Census.of(spool)
    keyed = scratch.spool(_keyed(layout, spool, moments))
    in_order = scratch.sorted(keyed, f'"{_HAND}", "{_MOMENT}", hash(round_id)')
    kept = scratch.spool(_kept(layout, in_order, moments, within)).only(*spool.names)
    # The rows with no time may be just those that lost.
    left_out = census.undealt + census.dealt - len(keyed)
    keyed.delete()
    in_order.delete()
    return Sample(kept, "dealt", len(kept), left_out)


def _keyed(layout: Layout, spool: Spool, moments: Moments) -> Iterator[pa.RecordBatch]:
    first = 0
    for rounds in map(Rounds, spool.blocks()):
        at = moments.at(rounds, np.arange(first, first + len(rounds)))
        first += len(rounds)
        keyed = rounds.having({_HAND: cards_present(first_cards(layout, rounds)), _MOMENT: at})
        yield keyed[are_usable(rounds) & rounds.dealt & ~rounds.void & (at != NO_TIME)].batch


def _kept(
    layout: Layout, in_order: Spool, moments: Moments, within: float
) -> Iterator[pa.RecordBatch]:
    """A row is kept if it cannot be of the same deal as the last that was kept with its cards."""
    last_hand = start = 0
    minutes: set[int] = set()
    turns: dict[str | None, set[int]] = defaultdict(set)
    for rounds in map(Rounds, in_order.blocks()):
        are_kept = []
        hands, times = rounds.column(_HAND).tolist(), rounds.column(_MOMENT).tolist()
        are_named = (players_of(layout, rounds) != UNNAMED).tolist()
        names = rounds.batch["player"].cast(pa.large_string()).to_pylist()
        for hand, at, is_named, name in zip(hands, times, are_named, names, strict=True):
            minute = at // MINUTE if moments.is_timed else 0
            turn = at if is_named else 0
            minutes.add(minute)
            turns[name].add(turn)
            is_long = at - start > within or len(minutes) > _MOST_MINUTES
            is_new = hand != last_hand or is_long or len(turns[name]) > _MOST_TURNS
            if is_new:
                last_hand, start, minutes = hand, at, {minute}
                turns = defaultdict(set, {name: {turn}})
            are_kept.append(is_new)
        yield rounds[np.array(are_kept, np.bool_)].batch
