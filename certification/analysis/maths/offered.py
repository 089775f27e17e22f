"""What the bets that a spec allows may pay, in the form in which totals are judged.

A bet is known by its cumulants: the log of the mean of exp(slope * paid), at each of `SLOPES`.
They add up over rounds, and Chernoff's bound turns their sum into a band. Where a player or a
meter can change what a bet pays, each slope has the worst case for its own side of the band.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.wager import Odds
from certification.core.family import layout_of
from certification.core.interface.analysis import Analysis, BetOdds, OfferedWager, Split
from specs.model import Spec

Floats = NDArray[np.float64]

SLOPES_TO_DOUBLE = 2
_RISING = np.outer(2.0 ** np.arange(-40, 0), 2 ** np.arange(0, 1, 1 / SLOPES_TO_DOUBLE)).ravel()
SLOPES = np.concatenate([-_RISING, _RISING])
"""For each minor unit. Those below zero bound how little is paid, and the others how much."""

STAKE_SLACK = 0.02
"""How far a row's mean stake may miss its bets', since a count of rounds may include voids."""

_STAKES_TRIED = 12


def can_average(stakes_minor: Sequence[int], mean_minor: float | None) -> bool:
    """The mean is None where the rounds were not counted, and so could be any."""
    if not stakes_minor or mean_minor is None:
        return bool(stakes_minor)
    least, most = min(stakes_minor), max(stakes_minor)
    return least * (1 - STAKE_SLACK) <= mean_minor <= most * (1 + STAKE_SLACK)


class BetOutcomes(NamedTuple):
    """The ways in which one round can end, at best play and before any cap."""

    chances: Floats
    staked_minor: Floats
    paid_minor: Floats

    @classmethod
    def of(cls, odds: Odds, stake_minor: int) -> "BetOutcomes":
        chances = np.array([float(odds.probability(x)) for x in odds.outcomes])
        paid_minor = np.array([float(x.returned * stake_minor) for x in odds.outcomes])
        return cls(chances, np.full(len(chances), float(stake_minor)), paid_minor)

    @property
    def mean_staked_minor(self) -> float:
        return float(self.chances @ self.staked_minor)

    @property
    def rtp(self) -> float:
        return float(self.chances @ self.paid_minor) / self.mean_staked_minor

    def capped(self, winnings_minor: float) -> "BetOutcomes":
        most_minor = self.staked_minor + winnings_minor
        return self._replace(paid_minor=np.minimum(self.paid_minor, most_minor))

    def cumulants(self, rates: Floats) -> Floats:
        """Of what is paid less a share of what is staked. Each slope has its own share."""
        possible = self.chances > 0
        amounts = self.paid_minor[possible, None] - self.staked_minor[possible, None] * rates
        with np.errstate(over="ignore"):
            return log_of_one_plus(self.chances[possible] @ np.expm1(amounts * SLOPES))


def log_of_one_plus(values: Floats) -> Floats:
    """Rounded up near -1, where too few digits are left."""
    return np.log1p(np.maximum(values, 1e-12 - 1))


def at_any_stake(
    analysis: Analysis,
    wager: str,
    outcomes_at: Callable[[int], BetOutcomes],
    units_staked: tuple[int, int] = (1, 1),
    has_choices: bool = False,
    never_folded_at: Callable[[int], BetOutcomes] | None = None,
    stakes_minor: Sequence[int] = (),
) -> OfferedWager:
    """A wager whose bets differ only in their size.

    `units_staked` is the least and the most that a round can come to, in opening stakes.
    `never_folded_at` is for a side bet that a fold forfeits, and that gains from other play.
    `stakes_minor` is for a double, since the layout gives the stakes of every other wager.
    """
    stakes = stakes_minor or _stakes_minor(analysis.spec, wager)
    kind = analysis.wagers[wager].kind

    @cache
    def cap_at_top_minor() -> float:
        return np.inf if kind == "double" else _equal_cap(analysis, wager, outcomes_at(stakes[-1]))

    @cache
    def bets_at(stake_minor: int) -> list[BetOdds]:
        outcomes = outcomes_at(stake_minor)
        # Best play wins the most money, but other play may win a larger share of what it stakes.
        # So too much is judged by the net win, and too little by the share.
        rates = np.where(SLOPES < 0, outcomes.rtp, 1.0)
        cap_minor = cap_at_top_minor()
        if kind != "main":
            # Beside a large main bet, a small side bet is cut as deeply as a large one.
            cap_minor *= stake_minor / stakes[-1]
        cases = [outcomes, outcomes.capped(cap_minor)]
        if never_folded_at:
            cases.append(never_folded_at(stake_minor))
        worst = np.max([each.cumulants(rates) for each in cases], axis=0)
        return [
            BetOdds(staked_minor, outcomes.rtp, worst + SLOPES * rates * staked_minor)
            for staked_minor in sorted({stake_minor * units for units in units_staked})
        ]

    def bets(split: Split, mean_minor: float | None, doubles_apart: bool) -> list[BetOdds]:
        if split.stake is not None:
            return bets_at(split.stake) if split.stake in stakes else []
        # Cumulants are convex in the stake, so the ends would do but for rounding and the cap.
        places = np.geomspace(1, len(stakes), _STAKES_TRIED).round().astype(np.int64) - 1
        return [bet for place in np.unique(places).tolist() for bet in bets_at(stakes[place])]

    return OfferedWager(bets, has_choices, splits=("stake",) if len(stakes) > 1 else ())


def _equal_cap(analysis: Analysis, wager: str, at_top_stake: BetOutcomes) -> float:
    """The cap on this wager's winnings alone that costs it as much as the spec's cap can."""
    lowest = analysis.lowest_return(wager)
    assert lowest, "the slow solve is never left out here"
    if at_top_stake.rtp <= lowest.least + 1e-12:
        return np.inf
    low, high = 0.0, float(at_top_stake.paid_minor.max())
    for _ in range(50):
        middle = (low + high) / 2
        is_too_low = at_top_stake.capped(middle).rtp < lowest.least
        low, high = (middle, high) if is_too_low else (low, middle)
    return low


def _stakes_minor(spec: Spec, wager: str) -> Sequence[int]:
    layout = layout_of(spec)
    return next((x for x in layout.wagers_of("side") if x.id == wager), layout.ante).offered
