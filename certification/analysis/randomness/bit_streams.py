"""The bits of one or more files, cut into the pieces of work that the battery does on them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from rng.battery.bits.openings import OPENING_BITS, OpeningTests, examine_opening
from rng.battery.bits.sample import Examined, examine
from rng.battery.bits.sp800_22 import STREAM_BITS
from rng.battery.tails import Array

Job = Callable[[], Examined | OpeningTests]


class BitStreams:
    """Streams run on from one file into the next.

    Each of several files may come from another generator, so each one's opening is tested too.
    """

    def __init__(self, files: int, nist: bool, word_bits: int | None = None) -> None:
        self.lengths = [0] * files
        self._nist, self._word_bits = nist, word_bits
        self._waiting = np.zeros(0, np.uint8)
        self._opening: list[Array] = []
        self._file = self._streams = 0

    def add(self, file: int, bits: Array) -> Iterator[Job]:
        if file != self._file:
            yield from self._end_of_file()
            self._file = file
        if len(self.lengths) > 1 and self.lengths[file] < OPENING_BITS:
            self._opening.append(bits)
        self.lengths[file] += len(bits)
        self._waiting = np.concatenate([self._waiting, bits])
        while len(self._waiting) >= STREAM_BITS:
            yield self._stream()

    def finish(self) -> Iterator[Job]:
        yield from self._end_of_file()
        if len(self._waiting):
            yield self._stream()

    def _stream(self) -> Job:
        bits, self._waiting = self._waiting[:STREAM_BITS], self._waiting[STREAM_BITS:]
        self._streams += 1
        return partial(examine, np.packbits(bits), len(bits), self._streams - 1, self._nist)

    def _end_of_file(self) -> Iterator[Job]:
        if self._opening:
            bits, self._opening = np.concatenate(self._opening), []
            yield partial(examine_opening, np.packbits(bits)[: len(bits) // 8], self._word_bits)
