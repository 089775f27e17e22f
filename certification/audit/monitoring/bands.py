"""Chernoff bands for totals whose mix of bets is unknown, tested again after every period.

An alpha-spending sequence divides the significance level among all the periods that may ever come.
A weighted Bonferroni correction divides each period's part among its windows and their two tails.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.offered import SLOPES, SLOPES_TO_DOUBLE, Floats
from certification.core.interface.analysis import BetOdds

ALPHA = 0.01
"""The significance level: the chance that honest totals ever fail, however many periods come."""

_UNBOUNDED = 1e100
_TAIL_WEIGHTS = np.where(SLOPES < 0, 0.7, 0.3)
"""Paying too little is what harms players, so that tail has more weight."""
_MEDIAN_PERIOD = 24
"""Half of the significance level is spent on this many periods, and the rest on all that follow."""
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
        """By row and slope. Where a row's rounds are NaN, each slope has its own worst count."""
        is_counted = ~np.isnan(rounds)
        stakes = self.stakes_minor
        if not is_counted.all():
            worst = np.outer(staked_minor, (self._hull / stakes[:, None]).max(axis=0))
            worst[is_counted] = self.cumulants(rounds[is_counted], staked_minor[is_counted])
            return worst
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
class Windows:
    """Each is one period or several in a row, and has an entry in each array."""

    first: NDArray[np.int64]
    last: NDArray[np.int64]
    alpha: Floats
    """The significance level of its band."""


def windows_of(periods: int, weight: float) -> Iterator[Windows]:
    """Each period, then the running total, and then the latest 3, 6, 12, 24... periods.

    A window's level depends only on its length and its end, so later periods never move its band.
    """
    ends = np.arange(periods)
    alpha = (
        ALPHA * weight * _MEDIAN_PERIOD / ((ends + _MEDIAN_PERIOD) * (ends + _MEDIAN_PERIOD + 1))
    )
    yield Windows(ends, ends, alpha * 0.15)
    yield Windows(np.zeros_like(ends), ends, alpha * 0.25)
    length, of_length = 3, 0.3
    while length < periods:
        yield Windows(ends[length:] - length + 1, ends[length:], alpha[length:] * of_length)
        length, of_length = length * 2, of_length / 2


class Bands(NamedTuple):
    """Shares of what was staked, for each window."""

    low: Floats
    high: Floats
    least_due: Floats
    most_due: Floats
    """The mean return of the worst mix, and of the best."""


class RunningCumulants:
    """The cumulants of a series, from which those of any window follow by subtraction."""

    def __init__(self, staked_minor: Floats, cumulants: Floats) -> None:
        unbounded = cumulants > _UNBOUNDED**0.5
        self._staked_minor = running(staked_minor)
        self._cumulants, self._unbounded = running(cumulants * ~unbounded), running(unbounded * 1.0)

    def bands(self, windows: Windows, each_tail: float | None = None) -> Bands:
        """`each_tail` is a one-sided significance level to use in place of their own."""
        staked_minor = over(self._staked_minor, windows)[:, None]
        cumulants = np.where(over(self._unbounded, windows), np.inf, over(self._cumulants, windows))
        due = cumulants / SLOPES / staked_minor
        alpha = np.outer(windows.alpha, _TAIL_WEIGHTS) if each_tail is None else np.array(each_tail)
        limits = due - np.log(alpha * _bahadur_rao_factor(due, alpha)) / SLOPES / staked_minor
        return Bands(
            limits[:, _DOWN].max(axis=1).clip(min=0),
            limits[:, _UP].min(axis=1),
            due[:, _DOWN].max(axis=1),
            due[:, _UP].min(axis=1),
        )


def _bahadur_rao_factor(due: Floats, alpha: Floats) -> Floats:
    """By window and slope: how many times Chernoff's bound overstates a tail, rounded down.

    For a sum of many small wins it is about z * sqrt(2 pi), after Bahadur and Rao. It falls to 1
    where a few large wins decide, which shows as cumulants that are no longer quadratic.
    """
    sides = due.reshape(len(due), 2, -1)
    with np.errstate(all="ignore"):
        rise = sides - sides[:, :, :1]
        bend = (rise / np.roll(rise, SLOPES_TO_DOUBLE, axis=2) / 2).reshape(due.shape)
        # The size of the wins that decide, times the slope.
        step = 1e-9 + 6 * abs(bend - 1) * np.maximum(1, abs(bend) ** -3)
        factor = 0.8 * np.sqrt(-4 * np.pi * np.log(alpha)) * -np.expm1(-step) / step
    return np.asarray(np.fmax(factor, 1))


def running(values: Floats) -> Floats:
    """Sums down the periods, after a row of zeros."""
    return np.concatenate([np.zeros_like(values[:1]), np.cumsum(values, axis=0)])


def over(sums: Floats, windows: Windows) -> Floats:
    return np.asarray(sums[windows.last + 1] - sums[windows.first])
