"""Stretches of bits that come twice, or are stuck."""

from typing import NamedTuple

import numpy as np
from scipy.special import pdtrc

from rng.battery.bits.kernels import Words
from rng.battery.multiple_testing import bonferroni
from rng.battery.result import Result
from rng.battery.stretch import RepeatedStretch, stretch_around
from rng.battery.tails import Array

MAX_MARKS = 2**25
"""Enough for 2 GB. Repeats are sought among the first so many, which bounds the memory."""


class Marks(NamedTuple):
    """Of one stream, as `kernels.after_marks` gives them."""

    words: Words
    offsets: Array
    longest_gap: int


class Duplicates:
    def __init__(self) -> None:
        self._streams: list[tuple[int, Marks]] = []
        self._length = self._searched = self._marked = self._gap = 0

    def add(self, marks: Marks, length: int) -> None:
        if self._marked < MAX_MARKS:
            self._streams.append((self._length, marks))
            self._marked += len(marks.words)
            self._searched += length
        self._length += length
        self._gap = max(self._gap, marks.longest_gap)

    def result(self) -> Result:
        words = self._words()
        words.sort()
        twice = words[1:][words[1:] == words[:-1]]
        p_value = float(pdtrc(len(twice) - 1, len(words) ** 2 / 2**65)) if len(twice) else 1.0
        # A mark comes once in 512 bits, and the first and last 72 of a stream cannot hold one.
        of_the_gap = min(1.0, (1 + self._length / 512) * (511 / 512) ** max(0, self._gap - 72))
        p_values = p_value, of_the_gap
        return Result(
            "duplicate_blocks",
            self._searched,
            len(twice),
            p_values,
            bonferroni(p_values),
            stretch=self._stretch_with(twice[0]) if len(twice) else None,
        )

    def _words(self) -> Words:
        return np.concatenate([np.zeros(0, np.uint64), *(x.words for _, x in self._streams)])

    def _stretch_with(self, word: np.uint64) -> RepeatedStretch:
        """In bits, from its first mark to its last, and so a little shorter than it really is."""
        words = self._words()
        first, second, count = stretch_around(words, *np.flatnonzero(words == word)[:2].tolist())
        start, end = self._position(first), self._position(first + count - 1) + 64
        return RepeatedStretch(start, self._position(second), end - start)

    def _position(self, mark: int) -> int:
        for start, marks in self._streams:
            if mark < len(marks.offsets):
                return start + int(marks.offsets[mark])
            mark -= len(marks.offsets)
        raise IndexError(mark)
