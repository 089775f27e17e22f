"""Bands for totals whose mix of bets is unknown, which allow for looking again every period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis import BetOdds
from certification.maths.offered import SLOPES, SLOPES_TO_DOUBLE, Floats

FALSE_ALARMS = 0.01
"""The chance that honest totals ever fail, however many periods are added."""

_UNBOUNDED = 1e100
_SHARE_OF_SIDE = np.where(SLOPES < 0, 0.7, 0.3)
"""Of the false alarms. Paying too little is what harms players, so it is watched more closely."""
_PATIENCE = 24
"""Half of the false alarms are spent on this many periods, and the rest on all that follow."""
_DOWN, _UP = SLOPES < 0, SLOPES > 0


class Mixes:
    """Every mix of some bets. The worst with a given mean stake lies on their upper hull."""

    def __init__(self, bets: Sequence[BetOdds]) -> None:
        self.rtp = max(bet.rtp for bet in bets)
        self.stakes_minor, places = np.unique([x.staked_minor for x in bets], return_inverse=True)
        worst = np.full((len(self.stakes_minor), len(SLOPES)), -np.inf)
        np.maximum.at(worst, places, np.array([bet.cumulants for bet in bets]))
        columns = worst.clip(max=_UNBOUNDED).T
        self._hull = np.column_stack([_upper_hull(self.stakes_minor, x) for x in columns])

    def cumulants(self, rounds: Floats, staked_minor: Floats) -> Floats:
        """By row and slope."""
        stakes = self.stakes_minor
        means = (staked_minor / rounds).clip(stakes[0], stakes[-1])
        places = np.interp(means, stakes, np.arange(len(stakes)))
        below, above = np.floor(places).astype(np.int64), np.ceil(places).astype(np.int64)
        part = (places - below)[:, None]
        each = self._hull[below] * (1 - part) + self._hull[above] * part
        return np.asarray(each * (staked_minor / means)[:, None])


def _upper_hull(across: NDArray[np.int64], up: Floats) -> Floats:
    corners: list[tuple[int, float]] = []
    for x, y in zip(across.tolist(), up.tolist(), strict=True):
        while len(corners) > 1:
            (x0, y0), (x1, y1) = corners[-2:]
            if (y1 - y0) * (x - x0) > (y - y0) * (x1 - x0):
                break
            corners.pop()
        corners.append((x, y))
    return np.asarray(np.interp(across, [x for x, _ in corners], [y for _, y in corners]))


@dataclass(frozen=True)
class Stretches:
    """Runs of periods. Each array has an entry for each run."""

    first: NDArray[np.int64]
    last: NDArray[np.int64]
    alpha: Floats
    """The chance of a false alarm that its band may have."""


def stretches(periods: int, share: float) -> Iterator[Stretches]:
    """Each period, then the running total, and then the latest 3, 6, 12, 24... periods.

    A run's chance depends only on its length and its end, so later periods never move its band.
    """
    ends = np.arange(periods)
    alpha = FALSE_ALARMS * share * _PATIENCE / ((ends + _PATIENCE) * (ends + _PATIENCE + 1))
    yield Stretches(ends, ends, alpha * 0.15)
    yield Stretches(np.zeros_like(ends), ends, alpha * 0.25)
    length, weight = 3, 0.3
    while length < periods:
        yield Stretches(ends[length:] - length + 1, ends[length:], alpha[length:] * weight)
        length, weight = length * 2, weight / 2


class Bands(NamedTuple):
    """Shares of what was staked, for each run."""

    low: Floats
    high: Floats
    least_due: Floats
    most_due: Floats
    """The mean return of the worst mix, and of the best."""


class RunningCumulants:
    """The cumulants of a series, from which those of any run of periods follow by subtraction."""

    def __init__(self, staked_minor: Floats, cumulants: Floats) -> None:
        unbounded = cumulants > _UNBOUNDED**0.5
        self._staked_minor = running(staked_minor)
        self._cumulants, self._unbounded = running(cumulants * ~unbounded), running(unbounded * 1.0)

    def bands(self, runs: Stretches, each_side: float | None = None) -> Bands:
        """`each_side` is a chance of being outside, in place of the runs' own."""
        staked_minor = over(self._staked_minor, runs)[:, None]
        cumulants = np.where(over(self._unbounded, runs), np.inf, over(self._cumulants, runs))
        due = cumulants / SLOPES / staked_minor
        alpha = np.outer(runs.alpha, _SHARE_OF_SIDE) if each_side is None else np.array(each_side)
        limits = due - np.log(alpha * _slack(due, alpha)) / SLOPES / staked_minor
        return Bands(
            limits[:, _DOWN].max(axis=1).clip(min=0),
            limits[:, _UP].min(axis=1),
            due[:, _DOWN].max(axis=1),
            due[:, _UP].min(axis=1),
        )


def _slack(due: Floats, alpha: Floats) -> Floats:
    """By run and slope: how many times Chernoff's bound overstates a tail, rounded down.

    For a sum of many small wins it is about z * sqrt(2 pi), after Bahadur and Rao. It falls to 1
    where a few large wins decide, which shows as cumulants that are no longer quadratic.
    """
    sides = due.reshape(len(due), 2, -1)
    with np.errstate(all="ignore"):
        rise = sides - sides[:, :, :1]
        bend = (rise / np.roll(rise, SLOPES_TO_DOUBLE, axis=2) / 2).reshape(due.shape)
        # The size of the wins that decide, times the slope.
        step = 1e-9 + 6 * abs(bend - 1) * np.maximum(1, abs(bend) ** -3)
        slack = 0.8 * np.sqrt(-4 * np.pi * np.log(alpha)) * -np.expm1(-step) / step
    return np.asarray(np.fmax(slack, 1))


def running(values: Floats) -> Floats:
    """Sums down the periods, after a row of zeros."""
    return np.concatenate([np.zeros_like(values[:1]), np.cumsum(values, axis=0)])


def over(sums: Floats, runs: Stretches) -> Floats:
    return np.asarray(sums[runs.last + 1] - sums[runs.first])
