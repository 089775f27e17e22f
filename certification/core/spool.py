"""Tables that may be larger than memory, kept on disk in blocks of one size.

The blocks do not depend on how the rows arrived. So whatever is summed block by block comes out the
same to the last bit, however a history was cut into files and whoever did the work.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from certification.core.block_files import read_block, write_block
from certification.core.workers.pool import Pending, Pool

ROWS_PER_BLOCK = 2**16
_BLOCKS_IN_HAND = 2


class SpoolWriter:
    """The last block stays in memory, so a small table never reaches the disk."""

    def __init__(self, stem: Path, schema: pa.Schema | None, threads: Pool | None) -> None:
        """Without a `schema`, the first batch gives it. `threads` write in the background."""
        self._stem, self._schema, self._threads = stem, schema, threads
        self._being_written: deque[Pending[None]] = deque()
        self._paths: list[Path] = []
        self._cutter = _Cutter()
        self._rows = 0
        self._blocks_written = self.bytes_written = 0

    @property
    def rows_written(self) -> int:
        return self._blocks_written * ROWS_PER_BLOCK

    def add(self, batch: pa.RecordBatch) -> None:
        self._schema = self._schema or batch.schema
        self._rows += len(batch)
        for block in self._cutter.full_blocks(batch.select(self._schema.names)):
            self._write(block)

    def finish(self) -> Spool:
        assert self._schema is not None
        self._wait_for_all_but(0)
        empty = pa.record_batch([pa.nulls(0, x) for x in self._schema.types], schema=self._schema)
        last = _joined(self._cutter.waiting or [empty])
        return Spool([_Part(self._paths, last, self._threads)], self._rows)

    def _write(self, block: pa.RecordBatch) -> None:
        path = self._stem.with_suffix(f".{len(self._paths)}.arrow")
        self._paths.append(path)
        # The first is written at once, since its size shows how much room the rest will need.
        if self._threads and self._blocks_written:
            self._being_written.append(self._threads.submit(partial(write_block, path), block))
            self._wait_for_all_but(_BLOCKS_IN_HAND)
        else:
            write_block(path, block)
            self._count_one_more()

    def _wait_for_all_but(self, blocks: int) -> None:
        while len(self._being_written) > blocks:
            self._being_written.popleft().result()
            self._count_one_more()

    def _count_one_more(self) -> None:
        self.bytes_written += self._paths[self._blocks_written].stat().st_size
        self._blocks_written += 1


def in_blocks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """The same rows, cut as a spool would cut them. No block is empty."""
    cutter = _Cutter()
    for batch in batches:
        yield from cutter.full_blocks(batch)
    if cutter.rows_waiting:
        yield _joined(cutter.waiting)


class RowStream:
    """Rows that come in batches of one size, and are taken in batches of another."""

    def __init__(self, batches: Iterator[pa.RecordBatch]) -> None:
        """There must be a batch. Whatever work the first one takes is done at once."""
        self._batches, self._left = batches, next(batches)

    def take(self, count: int) -> pa.RecordBatch:
        parts = []
        while len(self._left) < count:
            parts.append(self._left)
            count, self._left = count - len(self._left), next(self._batches)
        parts.append(self._left[:count])
        self._left = self._left[count:]
        return _joined(parts)


class _Cutter:
    def __init__(self) -> None:
        self.waiting: list[pa.RecordBatch] = []
        self.rows_waiting = 0

    def full_blocks(self, batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        """Those that more rows are known to follow."""
        while (room := ROWS_PER_BLOCK - self.rows_waiting) < len(batch):
            yield _joined([*self.waiting, batch[:room]] if room else self.waiting)
            self.waiting, self.rows_waiting, batch = [], 0, batch[room:]
        self.waiting.append(batch)
        self.rows_waiting += len(batch)


class _Part:
    """Some of a spool's columns, which were written together."""

    def __init__(self, paths: list[Path], last: pa.RecordBatch, threads: Pool | None) -> None:
        self.paths, self.last, self.threads = paths, last, threads

    def read(self, number: int, names: Sequence[str]) -> dict[str, pa.Array]:
        if number == len(self.paths):
            return {name: self.last[name] for name in names}
        return read_block(self.paths[number], list(map(self.last.schema.get_field_index, names)))


class Spool:
    """It has at least one block, and can be read again and again until its `Scratch` closes."""

    def __init__(self, parts: list[_Part], rows: int, names: Sequence[str] | None = None) -> None:
        self._parts, self._rows = parts, rows
        self._part_with = {name: part for part in parts for name in part.last.schema.names}
        self.names = list(self._part_with if names is None else names)

    def __len__(self) -> int:
        return self._rows

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([self._part_with[x].last.schema.field(x) for x in self.names])

    @property
    def block_count(self) -> int:
        return len(self._parts[0].paths) + 1

    def only(self, *names: str) -> Spool:
        """The same rows with fewer columns. The others are then not even read."""
        return Spool(self._parts, self._rows, list(dict.fromkeys(names)))

    def beside(self, other: Spool) -> Spool:
        """With the columns of another spool of the same rows, added or in place of its own."""
        assert len(other) == len(self)
        names = list(dict.fromkeys([*self.names, *other.names]))
        joined = Spool([*self._parts, *other._parts], self._rows, names)
        joined._part_with = self._part_with | {x: other._part_with[x] for x in other.names}
        return joined

    def block(self, number: int) -> pa.RecordBatch:
        columns: dict[str, pa.Array] = {}
        for part in self._parts:
            if names := [x for x in self.names if self._part_with[x] is part]:
                columns |= part.read(number, names)
        return pa.record_batch({name: columns[name] for name in self.names})

    def blocks(self) -> Iterator[pa.RecordBatch]:
        """Where there are threads, each is read while the one before it is in use."""
        threads, block = self._parts[0].threads, self.block(0)
        for number in range(1, self.block_count):
            coming = threads.submit(self.block, number) if threads else None
            yield block
            block = coming.result() if coming else self.block(number)
        yield block

    def take(self, rows: Sequence[int] | NDArray[np.int64]) -> pa.RecordBatch:
        """A few rows by their places, in the order asked for."""
        numbers, places = np.divmod(np.asarray(rows, np.int64), ROWS_PER_BLOCK)
        needed = np.unique(numbers).tolist() or [self.block_count - 1]
        taken = _joined([self.block(x).take(places[numbers == x]) for x in needed])
        return taken.take(np.argsort(np.argsort(numbers, kind="stable")))

    def is_in_order(self, *keys: str, strictly: bool = False) -> bool:
        """Whether a sort by these columns would have nothing to do. They must have no nulls."""
        last: list[pa.RecordBatch] = []
        for block in self.only(*keys).blocks():
            rows = _joined([*last, block])
            follows = pa.repeat(not strictly, max(0, len(rows) - 1))
            for key in reversed(keys):
                earlier, later = rows[key][:-1], rows[key][1:]
                ties = pc.and_(pc.equal(earlier, later), follows)
                follows = pc.or_(pc.less(earlier, later), ties)
            if follows.false_count:
                return False
            last = [block[-1:]]
        return True

    def delete(self) -> None:
        """Gives its room back early. No spool that shares its columns can be read afterwards."""
        for part in self._parts:
            for path in part.paths:
                path.unlink(missing_ok=True)


def _joined(batches: Sequence[pa.RecordBatch]) -> pa.RecordBatch:
    return batches[0] if len(batches) == 1 else pa.concat_batches(batches)
