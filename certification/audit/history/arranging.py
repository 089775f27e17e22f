"""A spool's rows put in another order, or left out. DuckDB sorts only what nothing cheaper can."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from certification.core.interface.rounds import Flags, Integers
from certification.core.scratch import Scratch, quoted
from certification.core.spool import Spool

_RANK = "the rank"
_MOST_READS_OF_A_BLOCK = 8
"""To read each block more often than this takes longer than to sort."""


def in_order(spool: Spool, scratch: Scratch, *keys: str) -> Spool:
    """The keys must tell all rows apart. It is the spool itself, if that is in order already."""
    if spool.is_in_order(*keys):
        return spool
    if spool.block_count == 1:
        return scratch.spool([spool.block(0).sort_by([(key, "ascending") for key in keys])])
    return scratch.sorted(spool, ", ".join(map(quoted, keys)))


def numbered(spool: Spool, name: str, scratch: Scratch) -> Spool:
    """With a column that counts its rows from 0."""
    numbers = (pa.record_batch({name: rows}) for rows in _rows_by_block(spool))
    return spool.beside(scratch.spool(numbers))


def taken(spool: Spool, rows: Spool, scratch: Scratch) -> Spool:
    """The rows that another spool's one column names, in its order. None is named twice."""
    starts = [each[0] for each in _rows_by_block(spool) if len(each)]
    reads = sum(len(np.unique(np.searchsorted(starts, x, "right"))) for x in _values(rows))
    # Files that come in the wrong order, or rounds that are logged as they end, are such cases.
    if reads <= _MOST_READS_OF_A_BLOCK * spool.block_count:
        return scratch.spool(map(spool.take, _values(rows)))
    ranked = in_order(numbered(rows, _RANK, scratch), scratch, *rows.names)
    if len(rows) < len(spool):
        spool = scratch.spool(map(spool.take, _values(ranked.only(*rows.names))))
    return scratch.sorted(spool.beside(ranked.only(_RANK)), quoted(_RANK)).only(*spool.names)


def are_among(spool: Spool, rows: Spool) -> Iterator[Flags]:
    """For each block, which of its rows another spool's one column names. Those must ascend."""
    later, waiting = _values(rows), np.zeros(0, np.int64)
    for own in _rows_by_block(spool):
        while len(waiting) < len(own) and (more := next(later, None)) is not None:
            waiting = np.append(waiting, more)
        are_named = np.isin(own, waiting[: len(own)])
        waiting = waiting[np.count_nonzero(are_named) :]
        yield are_named


def _rows_by_block(spool: Spool) -> Iterator[Integers]:
    size = len(spool.only(spool.names[0]).block(0))
    for number in range(spool.block_count):
        yield np.arange(number * size, min(len(spool), (number + 1) * size))


def _values(rows: Spool) -> Iterator[Integers]:
    return (block[0].to_numpy() for block in rows.blocks())
