"""The ids of a history in order, each beside the witness that comes before it.

Only a row that can be read is a witness, since the id of any other may be damaged too.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from certification.audit.history.arranging import in_order, numbered
from certification.audit.settling.origins import NUMBER
from certification.core.interface.rounds import Column, Flags, Integers, Rounds
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.ingest.cell_batch import flags

ROW = "row"
_NO_WITNESS = np.full((4, 1), -1)
_IN_POWERS_OF_TEN = r"^[0-9]+([.,][0-9]+)?[eE]\+[0-9]+$"


class Ids(Rounds):
    """A block of the line-up."""

    rank = Column[Integers]()
    """Its place in the line-up."""
    row = Column[Integers]()
    """Its place in the spool of rounds."""
    series = Column[Integers]()
    """The series are counted from 0, in the order of their names."""
    number = Column[Integers]()
    rounded = Column[Flags]()
    """Whether a spreadsheet has written it in powers of ten."""

    @property
    def are_witnesses(self) -> Flags:
        return self.readable & ~self.rounded


class Witnesses(NamedTuple):
    """One for each row of a block. Where there is none, all of its fields are -1."""

    rank: Integers
    row: Integers
    series: Integers
    number: Integers


class LineUp:
    """Of all rows, by series and number, and then as they were read."""

    def __init__(self, rounds: Spool, scratch: Scratch) -> None:
        rounded = map(_are_rounded, rounds.only("round_id", "series").blocks())
        ids = rounds.only("series", "number", "readable", "forced").beside(scratch.spool(rounded))
        ids = numbered(ids, ROW, scratch)
        ordered = in_order(ids, scratch, "series", "number", ROW)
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
            witnesses = np.hstack([last, _witnesses_in(ids)])
            places: Integers = np.cumsum(ids.are_witnesses) - ids.are_witnesses
            yield ids, Witnesses(*witnesses.take(places, axis=1))
            last = witnesses[:, -1:]

    def with_those_around(self) -> Iterator[tuple[Ids, Witnesses, Witnesses]]:
        """And with the first witness after each, which may be many blocks away."""
        beyond = [_NO_WITNESS]
        for number in range(self.spool.block_count - 1, 0, -1):
            first = _witnesses_in(Ids(self.spool.block(number)))[:, :1].copy()
            beyond.append(first if first.size else beyond[-1])
        for ids, before in self.with_those_before():
            witnesses = np.hstack([_witnesses_in(ids), beyond.pop()])
            yield ids, before, Witnesses(*witnesses.take(np.cumsum(ids.are_witnesses), axis=1))


def _witnesses_in(ids: Ids) -> NDArray[np.int64]:
    """With a row for each field of `Witnesses`."""
    return np.stack([ids.column(name) for name in Witnesses._fields]).compress(ids.are_witnesses, 1)


def _are_rounded(block: pa.RecordBatch) -> pa.RecordBatch:
    rounded = pc.ends_with(block["series"], "+" + NUMBER)
    if rounded.true_count:
        rounded = pc.and_(rounded, pc.match_substring_regex(block["round_id"], _IN_POWERS_OF_TEN))
    return pa.record_batch({"rounded": rounded})


def _with_series_counted(ordered: Spool) -> Iterator[pa.RecordBatch]:
    last, series_before, rows_before = None, 0, 0
    for block in ordered.blocks():
        names = block["series"]
        earlier = pa.concat_arrays([names[:1] if last is None else last, names])[: len(names)]
        starts_one = flags(pc.not_equal(earlier, names))
        columns = {
            "series": series_before + np.cumsum(starts_one),
            "rank": rows_before + np.arange(len(block)),
        }
        yield Ids(block).having(columns).batch
        last = names[-1:]
        series_before += int(starts_one.sum())
        rows_before += len(block)
