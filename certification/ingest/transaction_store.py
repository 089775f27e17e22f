"""The transactions of all the files, kept on disk, and given back with each round's together."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from certification.core.interface.rounds import Integers
from certification.core.scratch import Scratch
from certification.core.spool import ROWS_PER_BLOCK, Spool
from certification.ingest.cell_batch import (
    CellBatch,
    Texts,
    are_filled,
    flags,
    repeated,
    scalar,
    tables_of,
    trimmed,
    where,
)
from certification.ingest.columns import DOUBT, PARTS
from certification.ingest.merging import plainly
from certification.ingest.rows import READERS_OWN, UNUSED
from certification.ingest.times import NO_TIME, Times

_ROWS_TO_SHOW_A_STAMP = 20
_FIRST_ROWS = "SELECT min(place) OVER (PARTITION BY key) AS first FROM keys ORDER BY place"


class Together(NamedTuple):
    """Whole rounds, in the order of their first rows."""

    rows: CellBatch
    firsts: Integers
    """For each row: the place of its round's first."""
    tables: Integers
    """For each row: the number of its file or sheet."""


class TransactionStore:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._writer = scratch.writer()
        self._names: list[str] = []
        """The columns of cells, which are stored under their places in this list."""
        self._last: tuple[int, int, int] = (0, 0, 0)
        """The file, the line and the table of the latest row."""
        self._sorted: Spool | None = None
        self.count = 0

    @property
    def bytes_written(self) -> int:
        return self._writer.bytes_written

    def add(self, rows: CellBatch) -> None:
        if new := [name for name in rows.columns if name not in self._names]:
            self._widen(new)
        file, line, table = self._last
        tables = table + tables_of(np.append(file, rows.files), np.append(line, rows.lines))[1:]
        self._last = rows.files[-1], rows.lines[-1], tables[-1]
        places = np.arange(self.count, self.count + len(rows))
        columns: dict[str, Any] = {"place": places, "table": tables}
        columns |= {"file": rows.files, "line": rows.lines, "problem": rows.problems}
        columns |= {str(at): rows.column(name) for at, name in enumerate(self._names)}
        self._writer.add(pa.record_batch(columns))
        self.count += len(rows)

    def rounds(self) -> Iterator[Together]:
        """After the last row, as often as is wanted."""
        if self._sorted is None:
            self._sorted = self._by_round(self._writer.finish())
        waiting: list[pa.RecordBatch] = []
        for block in self._sorted.blocks():
            block = pa.concat_batches([*waiting, block])
            firsts = block["first"].to_numpy()
            end = int(np.searchsorted(firsts, firsts[-1]))
            if len(block) - end > 2 * ROWS_PER_BLOCK:  # Both parts are too long to be a round.
                end = len(block) - ROWS_PER_BLOCK
            waiting = [block[end:]]
            if end:
                yield self._together(block[:end])
        yield self._together(waiting[0])

    def delete(self) -> None:
        (self._writer.finish() if self._sorted is None else self._sorted).delete()

    def _widen(self, new: list[str]) -> None:
        """A column that only a later file has is blank in the rows so far."""
        places = range(len(self._names), len(self._names) + len(new))
        self._names += new
        if self.count:
            narrow, self._writer = self._writer.finish(), self._scratch.writer()
            for block in narrow.blocks():
                for place in places:
                    block = block.append_column(str(place), repeated("", len(block)))
                self._writer.add(block)
            narrow.delete()

    def _by_round(self, rows: Spool) -> Spool:
        keys = (
            pa.record_batch({"place": block["place"], "key": _keys_of(self._cells(block))})
            for block in rows.blocks()
        )
        rows = rows.beside(self._scratch.spool(self._scratch.query(_FIRST_ROWS, keys=keys)))
        if rows.is_in_order("first"):
            return rows
        by_round = self._scratch.sorted(rows, '"first", place')
        rows.delete()
        return by_round

    def _cells(self, block: pa.RecordBatch) -> CellBatch:
        columns = {name: block[str(at)] for at, name in enumerate(self._names)}
        lines, files = block["line"].to_numpy(), block["file"].to_numpy()
        return CellBatch.at(lines, columns, block["problem"], files)

    def _together(self, block: pa.RecordBatch) -> Together:
        return Together(self._cells(block), block["first"].to_numpy(), block["table"].to_numpy())


def with_what_tells_rows_apart(batches: Iterator[CellBatch]) -> Iterator[CellBatch]:
    """Of one table. An unused cell that all its rows share, such as the time of the export, is
    made blank, since it is of the file and not of a transaction."""
    stamps: dict[str, Any] | None = None
    for batch in batches:
        if stamps is None:
            stamps = {}
            for column, texts in batch.columns.items():
                is_enough = column.startswith(UNUSED) and len(batch) >= _ROWS_TO_SHOW_A_STAMP
                if is_enough and len(texts.unique()) == 1:
                    stamps[column] = texts[0]
        cells = {column: batch.column(column) for column in stamps}
        yield batch.having(
            {x: where(flags(pc.equal(y, stamps[x])), "", y) for x, y in cells.items()}
        )


def likeness_of(rows: CellBatch) -> Texts:
    """Two rows have the same if they may be one transaction, however two exports spell it."""
    own = (*READERS_OWN, DOUBT, UNUSED)
    cells = {x: plainly(texts) for x, texts in rows.columns.items() if not x.startswith(own)}
    cells["round_id"] = trimmed(rows.columns["round_id"])
    if "time" in cells:
        times = Times.of(rows.columns["time"]).day_first
        as_numbers = pa.array(times).cast(pa.large_string())
        cells["time"] = pc.if_else(times == NO_TIME, cells["time"], as_numbers)
    return pc.binary_join_element_wise(*cells.values(), scalar(PARTS))


def _keys_of(rows: CellBatch) -> Texts:
    """A row with no id is of no round, but must still meet its copies from other exports."""
    ids = trimmed(rows.columns["round_id"])
    if (has_no_id := ~are_filled(ids)).any():
        return pc.replace_with_mask(ids, has_no_id, likeness_of(rows[np.flatnonzero(has_no_id)]))
    return ids
