"""The reading of a history that settles every round, and puts it on disk."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from certification.audit.history.across_rows import each_once
from certification.audit.history.reading import HistoryFiles
from certification.audit.history.round_ids import RoundIds
from certification.audit.settling.dispatch import Dispatcher
from certification.audit.settling.fault_store import FaultStore
from certification.audit.settling.itemising import Itemiser
from certification.audit.settling.sample import Sample
from certification.audit.settling.spooling import RoundSpooler
from certification.core.interface.rounds import TimeDoubt
from certification.core.progress import Progress
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.ingest.cell_batch import CellBatch
from certification.ingest.mapping import Mapping
from specs.model import Spec

_BYTES_FOR_THE_STATISTICS = 180
"""Of scratch space for each round, beyond its own."""


class FirstReading(NamedTuple):
    rounds: Spool
    """As they were read, without those that came again in another file."""
    ids: RoundIds
    time_doubt: TimeDoubt | None
    sample: Sample
    first_counted: int | None
    """The place of the first wrong round whose faults were only counted."""


class SettlingProgress:
    """The files are read ahead of the settling, so their own progress is held back to match."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._latest = progress, ("", 0, 0)
        self.rounds_read = self._rounds_settled = 0

    def __call__(self, activity: str, done: int, total: int) -> None:
        self._latest = activity, done, total
        self._progress(activity, done * self._rounds_settled // max(1, self.rounds_read), total)

    def add_settled(self, rounds: int) -> None:
        self._rounds_settled += rounds
        if self._latest[0]:
            self(*self._latest)


def read_and_settle(
    spec: Spec,
    files: HistoryFiles,
    mapping: Mapping,
    dispatcher: Dispatcher,
    scratch: Scratch,
    store: FaultStore,
    progress: SettlingProgress,
) -> FirstReading:
    """Faults go into the store. `progress` is the one that the files tell."""
    spooler, itemiser, sample = RoundSpooler(mapping, scratch), Itemiser(store), Sample()
    batches = _while_there_is_room(files, spooler, scratch, progress)
    with closing(dispatcher.settled(spec, batches, in_words=store.limit)) as settled:
        for batch in settled:
            itemiser.add(batch)
            sample.add(batch.sample)
            spooler.add(batch.rounds, batch.times)
            progress.add_settled(len(batch.rounds))
    rounds, time_doubt = spooler.finish()
    rounds, ids = each_once(rounds, files.account, scratch, store)
    itemiser.count_the_rest(rounds)
    return FirstReading(rounds, ids, time_doubt, sample, itemiser.first_counted)


def _while_there_is_room(
    files: HistoryFiles, spooler: RoundSpooler, scratch: Scratch, progress: SettlingProgress
) -> Iterator[tuple[Mapping, CellBatch]]:
    """It judges by the first block on disk, and again whenever the spool has doubled."""
    judged_at_bytes = 0
    for mapping, cells in files.read():
        progress.rounds_read += len(cells)
        if (written := spooler.bytes_written) > 2 * judged_at_bytes:
            judged_at_bytes = written
            # The size of a pipe is not known, so only what it has given so far can count.
            share_read = files.bytes_read / files.size if files.size else 1
            rounds = progress.rounds_read / (share_read or 1)
            # A sort takes as much again as the spool.
            each = 2 * written / spooler.rounds_written + _BYTES_FOR_THE_STATISTICS
            scratch.require(rounds * each - written, "This audit")
        yield mapping, cells
