"""The faults of rounds as they are read: itemised up to the store's limit, and then counted."""

from collections.abc import Iterator

import numpy as np

from certification.audit.settling.audited_rounds import AuditedRounds, total
from certification.audit.settling.batches import Batch
from certification.audit.settling.fault_store import OF_THE_PAY, FaultStore, Placed
from certification.core.interface.recording import Fault
from certification.core.interface.rounds import UNNAMED, Flags, Integers
from certification.core.spool import Spool

_TO_COUNT = ("place", "causes", "void", "currency", "staked_minor", "due_minor", "paid_minor")


class Allowance:
    """Of faults to itemise. It ends at the same round, however the rounds come in batches."""

    def __init__(self, faults: int) -> None:
        self._left = faults

    def covers(self, faults_by_row: Integers) -> Flags:
        """Which of the next rows have faults, and come before it has run out."""
        before = np.cumsum(faults_by_row) - faults_by_row
        are_covered = (faults_by_row > 0) & (before < self._left)
        self._left -= int(faults_by_row[are_covered].sum())
        return np.asarray(are_covered)


class Itemiser:
    """A row that cannot be read is always itemised, since only that shows how to mend it."""

    def __init__(self, store: FaultStore) -> None:
        self._store, self._allowance = store, Allowance(store.limit)
        self._rows = 0
        self.first_counted: int | None = None
        """The place of the first wrong round that was not itemised."""

    def add(self, batch: Batch, are_new: Flags | bool = True) -> Flags:
        """It gives the wrong rounds that are left to be counted. Any known copy is passed over."""
        rounds = batch.rounds
        are_itemised = self._allowance.covers(rounds.fault_counts * are_new)
        rows = np.flatnonzero(are_itemised | (~rounds.readable & are_new))
        self._store.add_faults(self._placed(batch, rows))
        are_left = rounds.faulty & are_new & ~are_itemised
        if self.first_counted is None and are_left.any():
            self.first_counted = self._rows + int(are_left.argmax())
        self._rows += len(rounds)
        return are_left

    def count_the_rest(self, rounds: Spool) -> None:
        """Of those that are still in the spool, so that a copy does not count."""
        if self.first_counted is not None:
            for block in map(AuditedRounds, rounds.only(*_TO_COUNT).blocks()):
                count_faults(block, block.place >= self.first_counted, self._store)

    def _placed(self, batch: Batch, rows: Integers) -> Iterator[Placed]:
        rounds = batch.rounds
        for row, round_id in zip(
            rows.tolist(), rounds.round_id.take(rows).to_pylist(), strict=True
        ):
            place = self._rows + row, int(rounds.file[row]), int(rounds.line[row])
            for fault in batch.faults.get(row) or _without_words(rounds, row):
                yield Placed(*place, round_id, fault)


class KeptRows:
    """Which rows of another reading of a history are still among its rounds, and so no copies."""

    def __init__(self, rounds: Spool) -> None:
        self._blocks = (block["place"].to_numpy() for block in rounds.only("place").blocks())
        self._places, self._rows = np.zeros(0, np.int64), 0

    def among_the_next(self, count: int) -> Flags:
        first, self._rows = self._rows, self._rows + count
        while len(self._places) < count and (more := next(self._blocks, None)) is not None:
            self._places = np.append(self._places, more)
        end = np.searchsorted(self._places, self._rows)
        are_kept = np.zeros(count, np.bool_)
        are_kept[self._places[:end] - first] = True
        self._places = self._places[end:]
        return are_kept


def count_faults(rounds: AuditedRounds, among: Flags, store: FaultStore) -> None:
    """Sums of money are in the spec's first currency alone."""
    causes = rounds.causes
    over_minor = rounds.paid_minor - np.where(rounds.void, rounds.staked_minor, rounds.due_minor)
    over_minor = over_minor * (rounds.currency.codes == UNNAMED)
    for code, names in enumerate(causes.names):
        amounts_minor = over_minor[among & (causes.codes == code)]
        money = total(np.maximum(amounts_minor, 0)), total(np.maximum(-amounts_minor, 0))
        store.rounds_counted += len(amounts_minor)
        for cause in names.split():
            store.add_count(cause, len(amounts_minor), *(money if cause in OF_THE_PAY else ()))


def _without_words(rounds: AuditedRounds, row: int) -> list[Fault]:
    """All that the kernel knows of them, which is enough for trying other rules."""
    causes = rounds.causes
    return [Fault(cause, "", "", "") for cause in causes.names[causes.codes[row]].split()]
