"""Single readings that are far out of line, and so move no level.

A round that is left open for hours gives such a reading honestly. But its player has not played on
meanwhile, if the history shows that players finish one round before they start another.
"""

import numpy as np

from certification.audit.jackpot.allowance import Allowance
from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.levels import Levels
from certification.audit.jackpot.rounds import UNNAMED, Floats, Integers
from certification.audit.jackpot.thresholds import (
    HISTORIES_OUT_OF_LINE,
    LEFT_OPEN,
    NEAR,
    PAIRS_FOR_A_HABIT,
    STRAYS_FOR_A_HABIT,
)


def proved_stray(gap: Gap, allowance: Allowance) -> tuple[int, float] | None:
    """The place and error of a reading above all others, if no other is above its player's next."""
    places, drops = _drops_to_the_players_next(gap, allowance)
    if np.count_nonzero(drops > PENNY) != 1 or len(drops) < PAIRS_FOR_A_HABIT:
        return None
    place = int(places[drops.argmax()])
    lead = gap.meter[place] - np.nanmax(np.delete(gap.meter, place))
    # Among other rounds that overlap, one player may yet have left a second game open.
    if lead <= (
        allowance.top_stake if gap.misfits <= 2 else HISTORIES_OUT_OF_LINE * gap.added.sum()
    ):
        return None
    return place, gap.gap[place] - np.nanmedian(gap.gap[max(0, place - NEAR) : place + NEAR])


def has_a_doubtful_stray(gap: Gap, allowance: Allowance, finest: Levels) -> bool:
    """A few odd readings raise a doubt. More are a habit of the players, and no accident."""
    _, drops = _drops_to_the_players_next(gap, allowance)
    distances = finest.distances(gap)
    is_far = distances > allowance.open_stakes + allowance.top_stake
    return bool(
        (
            np.count_nonzero(drops > PENNY) < STRAYS_FOR_A_HABIT
            and (drops > allowance.top_stake).any()
        )
        or (distances > gap.added.sum() + gap.taken.max() + PENNY).any()
        # No block would show a move at the very end, or an award that implies a wrong reading.
        or is_far[gap.known[:LEFT_OPEN]].all()
        or is_far[gap.known[-LEFT_OPEN:]].all()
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
