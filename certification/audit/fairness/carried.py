"""Sums and comparisons that run on from one block of rounds into the next."""

import numpy as np

from certification.core.interface.odds import Array


class Steps:
    """From each value to the next. The very first has none, so its block gives one fewer."""

    def __init__(self) -> None:
        self._last: Array | None = None

    def pairs(self, values: Array) -> tuple[Array, Array]:
        """The earlier of each two neighbours, and the later."""
        if self._last is not None:
            values = np.concatenate([self._last, values])
        self._last = values[-1:]
        return values[:-1], values[1:]

    def __call__(self, values: Array) -> Array:
        earlier, later = self.pairs(values)
        return np.asarray(later - earlier)


class Trend:
    """How often a value rises from one round to the next, and how often it falls."""

    def __init__(self) -> None:
        self._steps = Steps()
        self.rises = self.falls = 0

    def add(self, values: Array) -> None:
        earlier, later = self._steps.pairs(values)
        self.rises += int(np.count_nonzero(later > earlier))
        self.falls += int(np.count_nonzero(later < earlier))

    @property
    def changes(self) -> int:
        return self.rises + self.falls


class Runs:
    """Of equal values. Places count from the start of the first block."""

    def __init__(self) -> None:
        self._steps = Steps()
        self._start = self._count = 0

    def starts(self, values: Array) -> Array:
        """For each value: the place at which its run began."""
        earlier, later = self._steps.pairs(values)
        starts = np.zeros(len(values), np.int64)
        self._count += len(values)
        places = np.arange(self._count - len(later), self._count)
        starts[len(values) - len(later) :] = np.where(earlier != later, places, self._start)
        np.maximum.accumulate(starts, out=starts)
        self._start = int(starts.max(initial=self._start))
        return starts


def padded_sum(one: Array, other: Array) -> Array:
    """Of two tables of counts, where the shorter lacks only rows of zeros."""
    shorter, longer = sorted((one, other), key=len)
    total = longer.astype(np.result_type(one, other))
    total[: len(shorter)] += shorter
    return total
