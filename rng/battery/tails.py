"""From counts to p-values, in ways that stay true far into the tails."""

from collections.abc import Iterable
from math import ceil, erfc, exp, expm1, log1p, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, chdtr, chdtrc, pdtr, pdtrc, xlogy

Array = NDArray[Any]

LEAST_EXPECTED = 10
"""In a cell of a large table."""
_LEAST_IN_A_CLASS = 25
_NEAR_CONTINUOUS = 30


class Statistic(NamedTuple):
    value: float
    p_value: float


class TooShort(NamedTuple):
    factor: float
    """How many times this sample the test needs."""


Part = Statistic | TooShort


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


def smallest(p_values: Iterable[float]) -> float:
    """Bonferroni's bound, which needs no independence."""
    every = list(p_values)
    return min(1.0, min(every) * len(every))


def normal(difference: float, variance: float, tries: int = 1) -> Statistic:
    """Two-sided, for the largest of `tries` such differences."""
    z = difference / sqrt(variance)
    return Statistic(z, min(1.0, tries * erfc(abs(z) / sqrt(2))))


def chi_square(value: float, freedom: int) -> Statistic:
    """Too good a fit counts too, where the statistic is near enough to continuous."""
    upper = float(chdtrc(freedom, value))
    if freedom < _NEAR_CONTINUOUS:
        return Statistic(value, upper)
    return Statistic(value, min(1.0, 2 * min(upper, float(chdtr(freedom, value)))))


def deviance(observed: Array, chances: Array) -> Statistic:
    """The G-test with Williams' correction. With few classes, Pearson's tail is too heavy."""
    total, freedom = float(observed.sum()), len(observed) - 1
    value = max(0.0, 2 * float(xlogy(observed, observed / (total * chances)).sum()))
    if freedom == 1:
        return Statistic(value, binomial_p_value(observed[0], total, chances[0]))
    value /= 1 + (float((1 / chances).sum()) - 1) / (6 * total * freedom)
    return Statistic(value, float(chdtrc(freedom, value)))


def fit(observed: Array, chances: Array) -> list[Part]:
    """Independent values with a known distribution: their mean, and their whole shape."""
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
        by_mean = normal(np.sign(excess) * max(0.0, abs(excess) - 0.5), total * variance)

    starts, filled = [0], 0.0
    for value, chance in enumerate(chances.tolist()):
        filled += chance * total
        if filled >= max(_LEAST_IN_A_CLASS, total / 50):
            starts, filled = [*starts, value + 1], 0.0
    if filled < _LEAST_IN_A_CLASS:
        starts.pop()  # the rest joins the last class
    if len(starts) < 2:
        rarer = float(np.minimum(chances.cumsum(), 1 - chances.cumsum()).max())
        return [by_mean, TooShort(2 * _LEAST_IN_A_CLASS / rarer / max(1, total))]
    return [by_mean, deviance(np.add.reduceat(observed, starts), np.add.reduceat(chances, starts))]


def even_cells(observed: Array) -> Part:
    """Independent items in equally likely cells, however full or sparse."""
    items, cells = int(observed.sum()), len(observed)
    if cells < _NEAR_CONTINUOUS and items >= _LEAST_IN_A_CLASS * cells:
        return deviance(observed, np.full(cells, 1 / cells))
    if cells >= _NEAR_CONTINUOUS and items >= LEAST_EXPECTED * cells:
        return chi_square(float(((observed - items / cells) ** 2).sum()) * cells / items, cells - 1)
    return repeats(items, int(np.count_nonzero(observed)), cells)


def repeats(items: int, distinct: int, cells: int) -> Part:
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
    if load > 1:  # the same thing, from the side on which it is small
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


def worst_cell(observed: Array, trials: int, chance: float) -> Statistic:
    """Finds the one cell that never or always comes, which a sum over thousands would hide."""
    counts = int(observed.min()), int(observed.max())
    p_value, count = min((binomial_p_value(x, trials, chance), x) for x in counts)
    z = (count - trials * chance) / sqrt(trials * chance * (1 - chance))
    return Statistic(z, min(1.0, p_value * observed.size))
