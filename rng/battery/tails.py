"""The textbook tests of counts, each in a form whose p-value stays accurate far into the tail."""

from math import ceil, erfc, exp, expm1, log1p, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, chdtr, chdtrc, pdtr, pdtrc, xlogy

Array = NDArray[Any]

LEAST_EXPECTED = 10
"""The expected count in a cell of a large table, for the chi-square approximation to hold."""
_LEAST_IN_A_CLASS = 25
_NEAR_CONTINUOUS = 30


class Statistic(NamedTuple):
    value: float
    p_value: float


class TooShort(NamedTuple):
    factor: float
    """How many times this sample the test needs."""


Part = Statistic | TooShort
"""A test may have several, which are combined by a Bonferroni correction."""


def binomial_at_least(count: Any, trials: Any, chance: Any) -> Any:
    return np.where(
        count > 0,
        betainc(np.maximum(count, 1e-9), np.maximum(trials - count + 1, 1e-9), chance),
        1.0,
    )


def binomial_p_value(count: float, trials: float, chance: float) -> float:
    """Exact and two-sided."""
    at_most = binomial_at_least(trials - count, trials, 1 - chance)
    return min(1.0, 2 * float(min(at_most, binomial_at_least(count, trials, chance))))


def z_test(difference: float, variance: float, comparisons: int = 1) -> Statistic:
    """Two-sided, with a Bonferroni correction if it is the largest of several differences."""
    z = difference / sqrt(variance)
    return Statistic(z, min(1.0, comparisons * erfc(abs(z) / sqrt(2))))


def chi_square_test(value: float, degrees_of_freedom: int) -> Statistic:
    """Two-sided where the statistic is near enough to continuous, so that too good a fit fails."""
    upper = float(chdtrc(degrees_of_freedom, value))
    if degrees_of_freedom < _NEAR_CONTINUOUS:
        return Statistic(value, upper)
    return Statistic(value, min(1.0, 2 * min(upper, float(chdtr(degrees_of_freedom, value)))))


def g_test(observed: Array, chances: Array) -> Statistic:
    """With Williams' correction. With few classes, Pearson's statistic would reject too often."""
    total, degrees_of_freedom = float(observed.sum()), len(observed) - 1
    value = max(0.0, 2 * float(xlogy(observed, observed / (total * chances)).sum()))
    if degrees_of_freedom == 1:
        return Statistic(value, binomial_p_value(observed[0], total, chances[0]))
    value /= 1 + (float((1 / chances).sum()) - 1) / (6 * total * degrees_of_freedom)
    return Statistic(value, float(chdtrc(degrees_of_freedom, value)))


def goodness_of_fit(observed: Array, chances: Array) -> list[Part]:
    """Of independent values with a known distribution: a z-test of their mean, and a G-test."""
    total, values = int(observed.sum()), np.arange(len(chances))
    mean = float(chances @ values)
    variance, third = (float(chances @ (values - mean) ** power) for power in (2, 3))
    if variance < 1e-12:
        return []
    # The mean is near enough to normal once it has spread, and its skew has worn off.
    needed = max(100, 100 / variance, 100 * third**2 / variance**3)
    by_mean: Part = TooShort(needed / max(1, total))
    if total >= needed:
        excess = float(observed @ values) - total * mean
        by_mean = z_test(np.sign(excess) * max(0.0, abs(excess) - 0.5), total * variance)

    starts, filled = [0], 0.0
    for value, chance in enumerate(chances.tolist()):
        filled += chance * total
        if filled >= max(_LEAST_IN_A_CLASS, total / 50):
            starts, filled = [*starts, value + 1], 0.0
    if filled < _LEAST_IN_A_CLASS:
        starts.pop()  # The rest is too little for a class, and joins the last.
    if len(starts) < 2:
        rarer = float(np.minimum(chances.cumsum(), 1 - chances.cumsum()).max())
        return [by_mean, TooShort(2 * _LEAST_IN_A_CLASS / rarer / max(1, total))]
    return [by_mean, g_test(np.add.reduceat(observed, starts), np.add.reduceat(chances, starts))]


def uniformity_test(observed: Array) -> Part:
    """Of independent items in equally likely cells, by the test that suits how full they are."""
    items, cells = int(observed.sum()), len(observed)
    if cells < _NEAR_CONTINUOUS and items >= _LEAST_IN_A_CLASS * cells:
        return g_test(observed, np.full(cells, 1 / cells))
    if cells >= _NEAR_CONTINUOUS and items >= LEAST_EXPECTED * cells:
        return chi_square_test(
            float(((observed - items / cells) ** 2).sum()) * cells / items, cells - 1
        )
    return collision_test(items, int(np.count_nonzero(observed)), cells)


def collision_test(items: int, distinct: int, cells: int) -> Part:
    """Whether independent items fall together too often, or too seldom."""
    if items < 2 or (cells < 200 and items < _LEAST_IN_A_CLASS * cells):
        return TooShort((2 if cells >= 200 else _LEAST_IN_A_CLASS * cells) / max(1, items))
    load, count = items / cells, items - distinct
    if load < 1e-3:
        mean = items * (items - 1) / 2 / cells * (1 - load / 3)
        variance = mean
    else:
        mean = items + cells * expm1(items * log1p(-1 / cells))
        variance = cells * exp(-load) * (1 - (1 + load) * exp(-load))
    if load > 1:
        # The count of empty cells says the same, and is now the smaller of the two.
        count, mean = cells - distinct, cells * exp(items * log1p(-1 / cells))
    # Either count is a sum of independent yes-or-no events, so a binomial or Poisson fits it.
    if variance < 0.9 * mean:
        chance = 1 - variance / mean
        return Statistic(
            items - distinct,
            binomial_p_value(count, ceil(mean / chance), mean / ceil(mean / chance)),
        )
    at_least = float(pdtrc(count - 1, mean)) if count else 1.0
    return Statistic(items - distinct, min(1.0, 2 * min(at_least, float(pdtr(count, mean)))))


def extreme_cell_test(observed: Array, trials: int, chance: float) -> Statistic:
    """An exact binomial test of the fullest and emptiest cells, with a Bonferroni correction.

    It finds one cell that never or always comes, which a sum over thousands would hide.
    """
    counts = int(observed.min()), int(observed.max())
    p_value, count = min((binomial_p_value(x, trials, chance), x) for x in counts)
    z = (count - trials * chance) / sqrt(trials * chance * (1 - chance))
    return Statistic(z, min(1.0, p_value * observed.size))
