"""Single readings that are far out of line, and so move no level.

A round that is left open for hours gives such a reading honestly. But its player has not played on
meanwhile, if the history shows that players finish one round before they start another.
"""

from typing import NamedTuple

import numpy as np

from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.rounds import UNNAMED

_FEW = 2
"""With more than so many, readings out of line are a habit of the players and no accident."""
_PAIRS_FOR_A_HABIT = 30
_HISTORIES_AWAY = 10


class Stray(NamedTuple):
    place: int
    error: float
    is_proved: bool


def find_a_stray(gap: Gap) -> Stray | None:
    return _above_the_players_next(gap) or _beyond_all_stakes(gap)


def _above_the_players_next(gap: Gap) -> Stray | None:
    players = gap.readings.player
    known = np.flatnonzero(~np.isnan(gap.meter) & (players != UNNAMED))
    by_player = known[np.argsort(players[known], kind="stable")]
    earlier, later = by_player[:-1], by_player[1:]
    # Beside an award or a break, a round may have been read on either side of it, and there may
    # have been an award just before the history began.
    breaks, reach = gap.stretch + np.cumsum(gap.is_an_award), gap.readings.most_open
    is_clear = breaks.take(earlier - reach, mode="clip") == breaks.take(later + reach, mode="clip")
    is_a_pair = (players[earlier] == players[later]) & is_clear & (earlier > reach)
    earlier, later = earlier[is_a_pair], later[is_a_pair]

    # A void takes its stake out again, which may leave the next reading a little lower.
    drops = gap.meter[earlier] - gap.meter[later] - (gap.added - gap.kept).max()
    backwards = np.count_nonzero(drops > PENNY)
    if not 0 < backwards <= _FEW or drops.max() <= gap.top_stake:
        return None
    place = int(earlier[drops.argmax()])
    error = _error(gap, place)
    readings = gap.readings.reading_minor
    is_above_all = readings[place] > np.delete(readings, place).max() + gap.top_stake / PENNY
    has_a_habit = backwards == 1 and len(earlier) >= _PAIRS_FOR_A_HABIT
    # Among other rounds that overlap, one player may yet have left a second game open.
    is_alone = gap.misfits <= 2 or error > _HISTORIES_AWAY * gap.added.sum()
    return Stray(place, error, bool(is_above_all and has_a_habit and is_alone))


def _beyond_all_stakes(gap: Gap) -> Stray | None:
    places, steps = gap.steps
    jumps = places[np.abs(steps) > gap.added.sum() + gap.taken.max() + PENNY]
    # One reading makes two jumps, there and back.
    if not 0 < len(jumps) <= 2 * _FEW:
        return None
    return Stray(int(jumps[0]), _error(gap, int(jumps[0])), is_proved=False)


def _error(gap: Gap, place: int) -> float:
    return float(gap.gap[place] - np.nanmedian(gap.gap[max(0, place - 8) : place + 8]))
