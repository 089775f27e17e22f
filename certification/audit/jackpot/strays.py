"""Single readings that are far out of line, and so move no level.

A round that is left open for hours gives such a reading honestly. But its player has not played on
meanwhile, if the history shows that players finish one round before they start another.
"""

import numpy as np

from certification.audit.jackpot.allowance import Allowance
from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.levels import Levels
from certification.audit.jackpot.rounds import UNNAMED, Floats, Integers
from certification.audit.jackpot.swings import Swings
from certification.audit.jackpot.thresholds import (
    HISTORIES_OUT_OF_LINE,
    LEFT_OPEN,
    NEAR,
    PAIRS_FOR_A_HABIT,
    STRAYS_FOR_A_HABIT,
)


class Strays:
    def __init__(self, gap: Gap, allowance: Allowance, whole: Swings) -> None:
        self._gap, self._allowance, own = gap, allowance, gap.readings.own
        self._places, self._drops = _drops_to_the_players_next(gap, allowance)
        dropped = self._places[self._drops > PENNY]
        self.own_count = int(np.count_nonzero((dropped >= own.start) & (dropped < own.stop)))
        """How many of its own readings are above their player's next."""
        self._count = max(len(dropped), whole.strays)
        self._all_added = max(int(gap.added.sum()), whole.added)

    def proved(self) -> tuple[int, float] | None:
        """The place and error of a reading above all others, if it is the only stray."""
        gap, drops = self._gap, self._drops
        if self._count != 1 or len(drops) < PAIRS_FOR_A_HABIT or drops.max() <= PENNY:
            return None
        place = int(self._places[drops.argmax()])
        lead = gap.meter[place] - np.nanmax(np.delete(gap.meter, place))
        # The rounds beyond a window may have raised the meter by all that they added.
        lead -= self._all_added - gap.added.sum()
        # Among other rounds that overlap, one player may yet have left a second game open.
        is_alone = gap.misfits <= 2
        if lead <= (
            self._allowance.top_stake if is_alone else HISTORIES_OUT_OF_LINE * self._all_added
        ):
            return None
        return place, gap.gap[place] - np.nanmedian(gap.gap[max(0, place - NEAR) : place + NEAR])

    def raise_a_doubt(self, finest: Levels) -> bool:
        """A few odd readings do. More are a habit of the players, and no accident."""
        gap, allowance, own = self._gap, self._allowance, self._gap.readings.own
        distances = finest.distances(gap)
        is_far = distances > allowance.open_stakes + allowance.top_stake
        return bool(
            (self._count < STRAYS_FOR_A_HABIT and (self._drops > allowance.top_stake).any())
            or (distances > self._all_added + gap.taken.max() + PENNY).any()
            # No block would show a move at the very end, or an award that implies a wrong reading.
            or (own.start == 0 and is_far[gap.known[:LEFT_OPEN]].all())
            or (own.stop == len(gap.gap) and is_far[gap.known[-LEFT_OPEN:]].all())
            or is_far[gap.readings.slack_minor > 0].any()
        )


def _drops_to_the_players_next(gap: Gap, allowance: Allowance) -> tuple[Integers, Floats]:
    players, reach = gap.readings.player, allowance.most_open
    named = gap.known[players[gap.known] != UNNAMED]
    by_player = named[np.argsort(players[named], kind="stable")]
    earlier, later = by_player[:-1], by_player[1:]
    # Beside an award or a break, a round may have been read on either side of it, and there may
    # have been an award just before the history began.
    first, last = gap.upsets.take([earlier - reach, later + reach], mode="clip")
    is_a_pair = (players[earlier] == players[later]) & (first == last) & (earlier > reach)
    # A void takes its stake out again, which may leave the next reading a little lower.
    drops = gap.meter[earlier] - gap.meter[later] - (gap.added - gap.kept).max()
    return earlier[is_a_pair], drops[is_a_pair]
