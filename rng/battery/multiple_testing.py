"""Corrections for multiple testing, which control the family-wise error rate.

Neither needs the tests to be independent.
"""

from collections.abc import Iterable, Sequence


def bonferroni(p_values: Iterable[float]) -> float:
    """The smallest adjusted p-value, which tests whether all the null hypotheses hold."""
    every = list(p_values)
    return min(1.0, min(every) * len(every))


def holm(p_values: Sequence[float]) -> list[float]:
    """The adjusted p-values of Holm's step-down method, in the order given."""
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - place) * p_values[index]))
        adjusted[index] = highest
    return adjusted
