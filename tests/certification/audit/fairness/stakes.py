"""The bets of a casino's rounds: all that is drawn beforehand, and the ladder of stakes."""

from bisect import bisect_left
from itertools import product

import numpy as np

from certification.certify.selftest.dealer import OpeningStakes
from certification.core.interface.rounds import STAKE

_SIDE_BETS = (0.1, 0.5, 1, 3, 10)
"""As multiples of the ante."""
_PLACED = 0.5
_BUY_IN = 30
"""As a multiple of the highest usual stake."""


class Stakes:
    """The usual antes double from the least. A very large bet has the highest ante offered."""

    def __init__(self, dealer, count, habits, chance):
        ante, self._sides = dealer.layout.ante, dealer.layout.wagers_of("side")
        antes = list(ante.offered[:-1])
        if isinstance(ante.offered, range):
            antes = [x for n in range(6) if 8 * (x := ante.offered[0] * 2**n) <= ante.offered[-1]]
        self.levels = len(antes)
        self._antes = [*antes, ante.offered[-1]]

        is_large = chance.random(count) < habits.large_bets
        columns = dict(dealer.bets(count, chance).by_column)
        self.buy_in_minor = _BUY_IN * antes[-1]
        for each in ante.counts:
            self.buy_in_minor *= int(np.median(columns[each.column]))
            # With more hands than it takes to be the largest, nearly every such bet would win.
            enough = antes[-1] * columns[each.column].max() // ante.offered[-1] + 1
            columns[each.column] = np.where(is_large, enough, columns[each.column])
        self.bets, self._is_large = OpeningStakes(count, columns), is_large.tolist()

        mixes = list(product((0, *_SIDE_BETS), repeat=len(self._sides)))
        shares = np.array([_share(mix, habits.side_bets) for mix in mixes])
        self._mixes = chance.choice(len(mixes), count, p=shares).tolist()
        self._sides_minor = [[self._nearest(x, mix) for mix in mixes] for x in self._antes]

    def of(self, number, level):
        """The ante and the side bets of that round, for a player at this level."""
        level = -1 if self._is_large[number] else level
        return self._antes[level], self._sides_minor[level][self._mixes[number]]

    def side_columns(self, sides_minor):
        return {STAKE + x.column: sides_minor[:, place] for place, x in enumerate(self._sides)}

    def _nearest(self, ante_minor, mix):
        stakes_minor = []
        for side, times in zip(self._sides, mix, strict=True):
            place = min(bisect_left(side.offered, ante_minor * times), len(side.offered) - 1)
            stakes_minor.append(side.offered[place] if times else 0)
        return tuple(stakes_minor)


def _share(mix, has_side_bets):
    placed = _PLACED * has_side_bets
    return np.prod([placed / len(_SIDE_BETS) if times else 1 - placed for times in mix])
