"""The band that a return should lie in, given the choices that were really made.

Each trial's variance is binned by how far each outcome deviates from its mean. The bins add up over
rounds, and bound the cumulant generating function as in Bennett's inequality. The Chernoff bound
turns that into limits that hold however rare and large the wins are.
"""

from dataclasses import dataclass
from functools import cache
from math import log

import numpy as np

from certification.core.interface.odds import Array
from rng.battery.tails import Statistic
from rng.compiled import compiled

_RISING = 1e-11 * 1.2 ** np.arange(140)
_TILTS = np.concatenate([-_RISING, _RISING])
"""The arguments at which the function is evaluated, per penny."""

# A deviation's bin is given by its sign, its exponent and the first three bits of its fraction.
_DROPPED_BITS = 49
_ONE = 1023 << 3
_SIZES = 8 * 56
BINS = 2 * _SIZES


@compiled
def add_variances(
    chances: Array,
    amounts_minor: Array,
    times: Array,
    shares: Array,
    groups: Array,
    variances: Array,
) -> Array:
    """Add to `variances`, by group and bin, and give what each row should bring back.

    By Hölder's inequality, rows with `shares` of one deal are at worst as variable as if each had
    the whole deal, and counted for its share.
    """
    expected = np.empty(len(times))
    for row in range(len(times)):
        odds = chances[min(row, len(chances) - 1)]
        amounts = amounts_minor[min(row, len(amounts_minor) - 1)]
        mean = 0.0
        for outcome in range(len(odds)):
            mean += odds[outcome] * amounts[outcome]
        expected[row] = mean * times[row]
        for outcome in range(len(odds)):
            if odds[outcome] > 0:
                deviation = (amounts[outcome] - mean) / shares[row]
                size = (np.float64(abs(deviation)).view(np.int64) >> _DROPPED_BITS) - _ONE
                place = min(max(size, 0), _SIZES - 1) + _SIZES * (deviation > 0)
                chance = times[row] * shares[row] * odds[outcome]
                variances[groups[row], place] += chance * deviation * deviation
    return expected


@cache
def _cumulant_bounds() -> Array:
    """By bin and tilt: what a unit of variance adds, at the worse end of the bin's range."""
    edges = (np.arange(_ONE, _ONE + _SIZES + 1) << _DROPPED_BITS).view(np.float64).copy()
    edges[0] = 1e-3
    ends = np.stack([np.concatenate([-x, x]) for x in (edges[:-1], edges[1:])])
    exponents = (ends[:, :, None] * _TILTS).max(axis=0).clip(max=500)
    curve = np.where(
        np.abs(exponents) < 1e-4, 0.50002, (np.expm1(exponents) - exponents) / exponents**2
    )
    return np.asarray(curve * _TILTS**2)


@dataclass(frozen=True)
class Band:
    rounds: int
    staked_minor: int
    returned_minor: int
    expected_minor: float
    variances: Array

    def statistic(self) -> Statistic:
        excess = self.returned_minor - self.expected_minor
        # Half a penny is for the rounding of the expected sum, where nothing was left to chance.
        excess = np.sign(excess) * max(0.0, abs(excess) - 0.5)
        exponent = min(0.0, float((self.variances @ _cumulant_bounds() - _TILTS * excess).min()))
        return Statistic(self.returned_minor / self.staked_minor, min(1.0, 2 * np.exp(exponent)))

    def limits(self, alpha: float) -> tuple[float, float]:
        reach = (self.variances @ _cumulant_bounds() + log(2 / alpha)) / _TILTS
        rates = (self.expected_minor + reach) / self.staked_minor
        return max(0.0, float(rates[_TILTS < 0].max())), float(rates[_TILTS > 0].min())
