"""Many rows of text at once, held by column."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from certification.core.interface.rounds import Flags, Integers
from certification.ingest.rows import Row

Texts = Any
"""An Arrow array of strings, none of them null."""

_ROWS_AT_A_TIME = 2_000
_CELLS_IN_A_RUN = 128
_OWN = ("the file", "the line", "the problem")


class CellBatch:
    """An Arrow batch with a column of text for each that a file has, and three of its own."""

    def __init__(self, batch: pa.RecordBatch) -> None:
        self._batch = batch
        files, lines, problems, *cells = batch.columns
        self.files: NDArray[np.int32] = files.to_numpy()
        """Each row's file, by its place among those that are read together."""
        self.lines: Integers = lines.to_numpy()
        self.problems: Texts = problems
        """Why a row cannot be trusted. It is blank in nearly all."""
        self.columns: dict[str, Texts] = dict(
            zip(batch.schema.names[len(_OWN) :], cells, strict=True)
        )

    @classmethod
    def at(
        cls,
        lines: Integers,
        columns: dict[str, Texts],
        problems: Texts | None = None,
        files: NDArray[np.int32] | None = None,
    ) -> CellBatch:
        problems = repeated("", len(lines)) if problems is None else problems
        files = np.zeros(len(lines), np.int32) if files is None else files
        arrays = [pa.array(files), pa.array(lines), problems, *columns.values()]
        return cls(pa.record_batch(arrays, names=[*_OWN, *columns]))

    @classmethod
    def of(cls, rows: Sequence[Row]) -> CellBatch:
        names = {name: None for row in rows for name in row.cells}
        columns = {name: texts_of([row.cells.get(name, "") for row in rows]) for name in names}
        lines = np.array([row.line for row in rows], np.int64)
        return cls.at(lines, columns, texts_of([row.problem for row in rows]))

    @classmethod
    def joined(cls, batches: Sequence[CellBatch]) -> CellBatch:
        """A column that only some of them have is blank in the rest."""
        if len(batches) == 1:
            return batches[0]
        names = {name: None for batch in batches for name in batch.columns}
        alike = [
            cls.at(x.lines, {name: x.column(name) for name in names}, x.problems, x.files)._batch
            for x in batches
        ]
        return cls(pa.concat_batches(alike))

    def __reduce__(self) -> tuple[type[CellBatch], tuple[pa.RecordBatch]]:
        return CellBatch, (self._batch,)

    def __len__(self) -> int:
        return len(self._batch)

    def __getitem__(self, rows: Integers | slice) -> CellBatch:
        """A copy, which does not keep the other rows in memory."""
        places = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows
        return CellBatch(self._batch.take(places))

    def column(self, name: str) -> Texts:
        """Blank throughout, if there is no such column."""
        return self.columns[name] if name in self.columns else repeated("", len(self))

    def having(self, columns: dict[str, Texts]) -> CellBatch:
        if not columns:
            return self
        return CellBatch.at(self.lines, self.columns | columns, self.problems, self.files)

    def without(self, names: Collection[str]) -> CellBatch:
        if not names:
            return self
        columns = {name: texts for name, texts in self.columns.items() if name not in names}
        return CellBatch.at(self.lines, columns, self.problems, self.files)

    def in_file(self, number: int) -> CellBatch:
        files = np.full(len(self), number, np.int32)
        return CellBatch.at(self.lines, self.columns, self.problems, files)

    def rows(self) -> list[Row]:
        columns = [texts.to_pylist() for texts in self.columns.values()]
        every = zip(self.lines.tolist(), self.problems.to_pylist(), *columns, strict=True)
        return [
            Row(line, dict(zip(self.columns, cells, strict=True)), problem)
            for line, problem, *cells in every
        ]


def batches_of(rows: Iterator[Row]) -> Iterator[CellBatch]:
    while some := list(islice(rows, _ROWS_AT_A_TIME)):
        yield CellBatch.of(some)


def gathered(batches: Iterable[CellBatch], least_rows: int) -> Iterator[CellBatch]:
    """Joins only batches with the same columns, so that one not recorded never seems blank."""
    for _, alike in groupby(filter(len, batches), key=lambda batch: set(batch.columns)):
        waiting: list[CellBatch] = []
        for batch in alike:
            waiting.append(batch)
            if sum(map(len, waiting)) >= least_rows:
                yield CellBatch.joined(waiting)
                waiting = []
        if waiting:
            yield CellBatch.joined(waiting)


def tables_of(files: NDArray[np.int32], lines: Integers) -> Integers:
    """Numbers each row's file or sheet, for rows in the order in which they were read."""
    starts_one = (np.diff(files) != 0) | (np.diff(lines) < 0)
    return np.append(0, np.cumsum(starts_one))[: len(lines)]


def texts_of(texts: Sequence[str]) -> Texts:
    return pa.array(texts, pa.large_string())


def scalar(text: str) -> Any:
    """Left to work out the type, Arrow searches the disk for optional packages each time."""
    return pa.scalar(text, pa.large_string())


def lengths_of(texts: Texts) -> Integers:
    """In bytes."""
    return np.diff(bytes_of(texts)[1])


def has_one_longer(texts: Texts, length: int) -> bool:
    """In bytes. No run of cells that is short enough in all need be looked into."""
    bounds = bytes_of(texts)[1]
    runs = np.diff(bounds[::_CELLS_IN_A_RUN], append=bounds[-1])
    return bool(runs.max() > length and np.diff(bounds).max() > length)


def repeated(text: str, count: int) -> Texts:
    content = text.encode()
    bounds = np.arange(count + 1) * len(content) if content else np.zeros(count + 1, np.int64)
    return pa.LargeStringArray.from_buffers(count, *map(pa.py_buffer, (bounds, content * count)))


def trimmed(texts: Texts) -> Texts:
    return pc.utf8_trim_whitespace(texts)


def flags(booleans: Any) -> Flags:
    """Arrow's booleans as numpy's."""
    return np.asarray(booleans.to_numpy(zero_copy_only=False), np.bool_)


def are_filled(texts: Texts) -> Flags:
    """Nearly every cell is empty, or shows by its first byte that it is not all spaces."""
    content, bounds = bytes_of(texts)
    is_filled: Flags = bounds[1:] > bounds[:-1]
    if bounds[-1] > bounds[0]:
        first_bytes = content.take(bounds[:-1], mode="clip").view(np.int8)
        if (is_unsure := is_filled & (first_bytes <= ord(" "))).any():
            is_filled[is_unsure] = lengths_of(trimmed(texts.filter(is_unsure))) > 0
    return is_filled


def distinct(texts: Texts) -> tuple[Texts, NDArray[np.int32]]:
    """The distinct cells in the order in which they first come, and each cell's place there."""
    encoded = texts.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def bytes_of(texts: Texts) -> tuple[NDArray[np.uint8], Integers]:
    """All the cells end to end, with where each begins and where the last one ends."""
    _, offsets, content = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    return np.frombuffer(content or b"", np.uint8), bounds


def where(chosen: Flags, text: str, others: Texts) -> Texts:
    return pc.if_else(chosen, scalar(text), others)
