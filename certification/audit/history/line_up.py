"""The ids of a history in order, each beside the witness that comes before it.

Only a row that can be read is a witness, since the id of any other may be damaged too.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from certification.audit.history.arranging import in_order, numbered
from certification.audit.settling.origins import NUMBER
from certification.core.interface.rounds import Column, Flags, Integers, Rounds
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.ingest.cell_batch import flags

ROW = "row"
_IN_POWERS_OF_TEN = r"^[0-9]+([.,][0-9]+)?[eE]\+[0-9]+$"


class Ids(Rounds):
    """A block of the line-up."""

    row = Column[Integers]()
    """Its place in the spool of rounds."""
    series = Column[Integers]()
    """The series are counted from 0, in the order of their names."""
    number = Column[Integers]()
    rounded = Column[Flags]()
    """Whether a spreadsheet has written it in powers of ten."""

    @cached_property
    def are_witnesses(self) -> Flags:
        return self.readable & ~self.rounded


class Witnesses(NamedTuple):
    """One for each row of a block. Where there is none, all of its fields are -1."""

    row: Integers
    series: Integers
    number: Integers

    def at(self, places: Any) -> "Witnesses":
        return Witnesses(*(field[places] for field in self))


_NO_WITNESS = Witnesses(*np.full((3, 1), -1))


class LineUp:
    """Of all rows, by series and number, and then as they were read."""

    def __init__(self, rounds: Spool, scratch: Scratch) -> None:
        rounded = map(_are_rounded, rounds.only("round_id", "series").blocks())
        ids = rounds.only("series", "number", "readable", "forced").beside(scratch.spool(rounded))
        ids, keys = numbered(ids, ROW, scratch), ["series", "number", ROW]
        if _are_one_series(ids):  # Numbers alone are sorted several times as fast.
            ids, keys = ids.only(*(x for x in ids.names if x != "series")), keys[1:]
        ordered = in_order(ids, scratch, *keys)
        self.is_as_read = ordered is ids
        self.spool = scratch.spool(_with_series_counted(ordered))
        if not self.is_as_read:
            ordered.delete()

    def blocks(self) -> Iterator[Ids]:
        return map(Ids, self.spool.blocks())

    def with_those_before(self) -> Iterator[tuple[Ids, Witnesses]]:
        """Each block, with the last witness before each of its rows."""
        last = _NO_WITNESS
        for ids in self.blocks():
            own = _witnesses_in(ids)
            witnesses = Witnesses(*map(np.append, last, own))
            if len(own.row) == len(ids):
                yield ids, witnesses.at(slice(-1))
            else:
                yield ids, witnesses.at(np.cumsum(ids.are_witnesses) - ids.are_witnesses)
            last = witnesses.at([-1])

    def those_after(self) -> Iterator[Witnesses]:
        """By block, the first witness after each row. It may be many blocks away."""
        beyond = [_NO_WITNESS]
        for number in range(self.spool.block_count - 1, 0, -1):
            own = _witnesses_in(Ids(self.spool.block(number)))
            beyond.append(own.at([0]) if len(own.row) else beyond[-1])
        for ids in self.blocks():
            witnesses = Witnesses(*map(np.append, _witnesses_in(ids), beyond.pop()))
            yield witnesses.at(np.cumsum(ids.are_witnesses))


def _witnesses_in(ids: Ids) -> Witnesses:
    every = Witnesses(*map(ids.column, Witnesses._fields))
    return every if ids.are_witnesses.all() else every.at(ids.are_witnesses)


def _are_rounded(block: pa.RecordBatch) -> pa.RecordBatch:
    rounded = pc.ends_with(block["series"], "+" + NUMBER)
    if rounded.true_count:
        rounded = pc.and_(rounded, pc.match_substring_regex(block["round_id"], _IN_POWERS_OF_TEN))
    return pa.record_batch({"rounded": rounded})


def _are_one_series(ids: Spool) -> bool:
    series = ids.only("series")
    first = series.block(0)[0][:1]
    return all(not pc.is_in(block[0], first).false_count for block in series.blocks())


def _with_series_counted(ordered: Spool) -> Iterator[pa.RecordBatch]:
    last, series_before = None, 0
    for block in ordered.blocks():
        starts_one = np.zeros(len(block), np.bool_)
        if "series" in ordered.names:
            names = block["series"]
            earlier = pa.concat_arrays([names[:1] if last is None else last, names])[: len(names)]
            starts_one, last = flags(pc.not_equal(earlier, names)), names[-1:]
        yield Ids(block).having({"series": series_before + np.cumsum(starts_one)}).batch
        series_before += int(starts_one.sum())
