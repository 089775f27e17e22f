"""Tests of whole shuffled decks, given one row a deck of the numbers 0 to size - 1."""

from collections.abc import Callable
from math import erfc, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtr, chdtrc

Decks = NDArray[np.uint8]

_LEAST_EXPECTED_COUNT = 10


class Statistic(NamedTuple):
    value: float
    p_value: float


def decks_needed(size: int) -> int:
    """Below this the tests' null distributions cannot be trusted."""
    return _LEAST_EXPECTED_COUNT * size


def card_by_position(decks: Decks) -> Statistic:
    """Chi-square of every card in every position. Too good a fit counts against it too."""
    count, size = decks.shape
    observed = np.array([np.bincount(column, minlength=size) for column in decks.T])
    expected = count / size
    # A deck holds each card once, which widens Pearson's sum by size / (size - 1).
    statistic = float(((observed - expected) ** 2).sum() / expected * (size - 1) / size)
    freedom = (size - 1) ** 2
    tail = min(chdtr(freedom, statistic), chdtrc(freedom, statistic))
    return Statistic(statistic, min(1.0, 2 * float(tail)))


def runs(decks: Decks) -> Statistic:
    """Runs up and down, counted inside each deck, as a z-score."""
    count, size = decks.shape
    rising = decks[:, 1:] > decks[:, :-1]
    observed = count + int(np.count_nonzero(rising[:, 1:] != rising[:, :-1]))
    # The exact mean and variance for one random permutation.
    mean, variance = (2 * size - 1) / 3, (16 * size - 29) / 90
    z = (observed - count * mean) / sqrt(count * variance)
    return Statistic(z, erfc(abs(z) / sqrt(2)))


DECK_TESTS: dict[str, Callable[[Decks], Statistic]] = {"chi_square": card_by_position, "runs": runs}
