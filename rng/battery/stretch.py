"""Where a sample holds the same thing twice."""

from typing import NamedTuple

import numpy as np

from rng.battery.tails import Array


class RepeatedStretch(NamedTuple):
    """Its two starts are counted from 0."""

    first: int
    second: int
    length: int


def stretch_around(items: Array, first: int, second: int) -> RepeatedStretch:
    """All that agrees before and after two places."""
    lag = second - first
    differing = np.flatnonzero(np.concatenate([[True], items[:-lag] != items[lag:], [True]])) - 1
    after = int(np.searchsorted(differing, first))
    start, end = int(differing[after - 1]) + 1, int(differing[after])
    return RepeatedStretch(start, start + lag, end - start)
