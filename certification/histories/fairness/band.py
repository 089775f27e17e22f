"""The band that a return should lie in, given the choices that were really made.

Each round's exact distribution gives its cumulant generating function. Those add up over rounds,
and Chernoff's bound turns the sum into limits that hold however rare and large the wins are.
"""

from dataclasses import dataclass, field
from math import log

import numpy as np

from rng.battery.tails import Array, Statistic

_SLOPES = 1e-9 * 1.5 ** np.arange(48)
SLOPES = np.concatenate([-_SLOPES, _SLOPES])
"""For each penny: where the functions are evaluated."""

_LARGEST_EXPONENT = 600
_TINY = 1e-300


def growth(amounts_minor: Array) -> tuple[Array, Array]:
    """exp(slope x amount) by amount and slope, and 0 or infinity for the slopes that overflow."""
    exponents = np.outer(amounts_minor, SLOPES)
    overflow = np.where(exponents.max(axis=0) > _LARGEST_EXPONENT, np.inf, 0.0)
    return np.exp(exponents.clip(-_LARGEST_EXPONENT, _LARGEST_EXPONENT)), overflow


def cumulants(chances: Array, amounts_minor: Array) -> Array:
    """By row of chances and slope."""
    grown, overflow = growth(amounts_minor)
    return np.asarray(np.log(np.maximum(chances @ grown, _TINY)) + overflow)


@dataclass
class Band:
    rounds: int = 0
    staked_minor: int = 0
    returned_minor: int = 0
    expected_minor: float = 0.0
    cumulants: Array = field(default_factory=lambda: np.zeros(len(SLOPES)))

    def __add__(self, other: "Band") -> "Band":
        return Band(
            *(x + y for x, y in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def statistic(self) -> Statistic:
        exponent = min(0.0, float((self.cumulants - SLOPES * self.returned_minor).min()))
        return Statistic(self.returned_minor / self.staked_minor, min(1.0, 2 * np.exp(exponent)))

    def limits(self, alpha: float) -> tuple[float, float]:
        reach = (self.cumulants + log(2 / alpha)) / SLOPES / self.staked_minor
        return max(0.0, float(reach[SLOPES < 0].max())), float(reach[SLOPES > 0].min())


@dataclass(frozen=True)
class Returns:
    """One entry for each of some rounds."""

    staked_minor: Array
    returned_minor: Array
    expected_minor: Array
    cumulants: Array

    def band(self, rows: Array) -> Band:
        staked, returned = (sum(x[rows].tolist()) for x in (self.staked_minor, self.returned_minor))
        expected = float(self.expected_minor[rows].sum())
        return Band(len(rows), staked, returned, expected, self.cumulants[rows].sum(axis=0))
