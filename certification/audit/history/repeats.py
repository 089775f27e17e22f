"""Rows whose id came before. Each is a copy, as when exports overlap, or else a fault."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from certification.audit.history.arranging import are_among, taken
from certification.audit.history.line_up import ROW
from certification.audit.history.round_ids import EARLIER
from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.fault_store import FaultStore, Placed
from certification.core.interface.recording import Fault
from certification.core.interface.rounds import CARDS, OUTCOME, STAKE, UNNAMED, Flags
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.ingest.cell_batch import flags, tables_of
from certification.ingest.times import NO_TIME, SECOND

_TABLE = "table"


def without_copies(rounds: Spool, repeats: Spool, scratch: Scratch, store: FaultStore) -> Spool:
    """A copy only says again what an earlier file or sheet said. Its faults are forgotten."""
    if not len(repeats):
        return rounds
    of_play = [name for name in rounds.names if name.startswith((STAKE, CARDS, OUTCOME))]
    alike = [*of_play, "void", "paid_minor", "faulty", "currency"]
    compared = rounds.only("place", "time", "instant", "player", *alike)
    compared = compared.beside(scratch.spool(_tables(rounds)))

    writer = scratch.writer()
    for rows, later, earlier in _pairs(compared, repeats, scratch):
        are_copies = later.agree(earlier, alike) & _could_be_one_round(later, earlier)
        store.forget(later.place[are_copies & later.faulty].tolist())
        writer.add(rows.filter(are_copies))
    if not len(copies := writer.finish()):
        return rounds
    blocks = zip(rounds.blocks(), are_among(rounds, copies), strict=True)
    return scratch.spool(block.filter(~are_copies) for block, are_copies in blocks)


def blame_repeats(
    rounds: Spool, repeats: Spool, names: Sequence[str], scratch: Scratch, store: FaultStore
) -> None:
    rounds = rounds.only("place", "file", "line", "round_id", "staked_minor", "currency")
    room = store.limit
    for _, later, earlier in _pairs(rounds, repeats, scratch):
        told = np.flatnonzero(store.are_sought(later.round_id) | (np.arange(len(later)) < room))
        store.add_faults(_fault(later, earlier, row, names) for row in told.tolist())
        store.add_count("repeated_id", len(later) - len(told))
        room -= len(told)


def _pairs(
    rounds: Spool, repeats: Spool, scratch: Scratch
) -> Iterator[tuple[pa.RecordBatch, AuditedRounds, AuditedRounds]]:
    """By block: the rows of the repeats, their rounds, and those that had their ids before."""
    earlier = taken(rounds, repeats.only(EARLIER), scratch)
    for rows, before in zip(repeats.only(ROW).blocks(), earlier.blocks(), strict=True):
        yield rows, AuditedRounds(rounds.take(rows[ROW].to_numpy())), AuditedRounds(before)
    earlier.delete()


def _tables(rounds: Spool) -> Iterator[pa.RecordBatch]:
    """The number of each row's file or sheet."""
    last: list[pa.RecordBatch] = []
    number = 0
    for block in rounds.only("file", "line").blocks():
        rows = AuditedRounds(pa.concat_batches([*last, block]))
        tables = number + tables_of(rows.file, rows.line)[len(last) :]
        yield pa.record_batch({_TABLE: tables})
        last, number = [block[-1:]], tables[-1]


def _could_be_one_round(one: AuditedRounds, other: AuditedRounds) -> Flags:
    """One export may lack a column that the other has, or keep its times less finely."""
    is_timed = (one.time != NO_TIME) & (other.time != NO_TIME)
    apart = np.minimum(abs(one.time - other.time), abs(one.instant - other.instant))
    is_unnamed = flags(one.batch["player"].is_null()) | flags(other.batch["player"].is_null())
    could = (~is_timed | (apart < 60 * SECOND)) & (is_unnamed | one.agree(other, ["player"]))
    return np.asarray(could & ~one.agree(other, [_TABLE]))


def _fault(later: AuditedRounds, earlier: AuditedRounds, row: int, names: Sequence[str]) -> Placed:
    found = f"that of line {earlier.line[row]}"
    if len(names) > 1:
        found += f" of {names[earlier.file[row]]}"
    staked_minor = int(later.staked_minor[row]) if later.currency.codes[row] == UNNAMED else 0
    place = int(later.place[row]), int(later.file[row]), int(later.line[row])
    fault = Fault("repeated_id", "", "a new round id", found, staked_minor)
    return Placed(*place, later.id_at(row), fault)
