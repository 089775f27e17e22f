"""Neighbouring rows of a spool, such as one meter's, which are read a part at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pyarrow as pa

from certification.audit.jackpot.rounds import MeterRounds
from certification.core.spool import ROWS_PER_BLOCK, Spool


@dataclass(frozen=True)
class Run:
    block: Callable[[int], pa.RecordBatch]
    start: int
    stop: int
    is_backwards: bool = False

    @classmethod
    def of(cls, spool: Spool) -> Run:
        # The last block is kept, since many short runs may lie in it.
        return cls(lru_cache(maxsize=1)(spool.block), 0, len(spool))

    def __len__(self) -> int:
        return self.stop - self.start

    def part(self, start: int, stop: int) -> Run:
        """Counted from the end at which it is read."""
        if self.is_backwards:
            return replace(self, start=self.stop - stop, stop=self.stop - start)
        return replace(self, start=self.start + start, stop=self.start + stop)

    def batches(self) -> Iterator[pa.RecordBatch]:
        """In the spool's own order."""
        for number in range(self.start // ROWS_PER_BLOCK, -(-self.stop // ROWS_PER_BLOCK)):
            first = number * ROWS_PER_BLOCK
            yield self.block(number)[max(0, self.start - first) : self.stop - first]

    def whole(self) -> MeterRounds:
        rounds = MeterRounds(pa.concat_batches(list(self.batches())))
        return rounds[np.arange(len(rounds))[::-1]] if self.is_backwards else rounds
