"""The batches of a history, shared among the workers and settled in their order.

The kernel's work goes to threads. The engine's goes to processes, since it would hold the
interpreter's lock and keep those threads waiting.
"""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, groupby, islice

import numpy as np
from msgspec.structs import replace

from certification.audit.settling.batches import (
    Batch,
    Checked,
    Job,
    Screened,
    put_together,
    screen,
    settle_by_engine,
)
from certification.audit.settling.fault_store import FaultStore
from certification.audit.settling.itemising import Allowance, Itemiser, KeptRows, count_faults
from certification.audit.settling.sample import Sample, Settlement
from certification.core.spool import Spool
from certification.core.workers import Workers
from certification.ingest.cell_batch import CellBatch, texts_of
from certification.ingest.mapping import Mapping
from specs.model import Spec

Batches = Iterator[tuple[Mapping, CellBatch]]
_InHand = tuple[Job, Screened]
_Done = tuple[Job, Screened, list[Checked]]

LEAST_ROWS_FOR_THE_KERNEL = 1_000
"""The engine settles a shorter history in less time than the kernel takes to load."""
ROWS_FOR_THE_ENGINE = 1_000
"""At a time."""
_PARTS_BEFORE_PROCESSES = 3
"""The engine settles about so many full ones in the time that a process takes to start."""
_MOST_THREADS = 4
"""One thread reads the files, and cannot feed more."""
_BYTES_IN_A_BATCH = 8_000_000
"""Of cells. Each batch has a cost of its own, and several are in memory at once."""


class Dispatcher:
    def __init__(self, mapping: Mapping, forced: bool, engine_only: bool, workers: Workers) -> None:
        self._mapping, self._forced, self._engine_only = mapping, forced, engine_only
        self._workers = workers
        self._threads = Workers(min(workers.count, _MOST_THREADS), workers.scheduler)

    def settled(self, spec: Spec, batches: Batches, in_words: int) -> Generator[Batch, None, None]:
        """There is at least one. The engine puts the first `in_words` faults into words."""
        with closing(self._screened(spec, batches)) as of_the_kernel:
            to_check = _with_faults_to_word(of_the_kernel, Allowance(in_words))
            with closing(self._by_the_engine(to_check)) as checked:
                yield from self._threads.local.map(_put_together, checked, threads=True)

    def settle_again(self, rounds: Spool, spec: Spec, batches: Batches) -> Settlement:
        """Under other rules, or read in another way. A fault may have no more than its cause.

        `rounds` are those of the first reading, in its order and without their copies.
        """
        store, sample = FaultStore(self._engine_only), Sample()
        itemiser, kept = Itemiser(store), KeptRows(rounds)
        with closing(self.settled(spec, batches, in_words=0)) as settled:
            for batch in settled:
                are_left = itemiser.add(batch, kept.among_the_next(len(batch.rounds)))
                count_faults(batch.rounds, are_left, store)
                sample.add(batch.sample)
        return Settlement(store, sample)

    def _screened(self, spec: Spec, batches: Batches) -> Generator[_InHand, None, None]:
        batches = _joined(batches)
        first, rows = [], 0
        while rows < LEAST_ROWS_FOR_THE_KERNEL and (batch := next(batches, None)):
            first.append(batch)
            rows += len(batch[1])
        if not first:
            no_rows = CellBatch.at(np.zeros(0, np.int64), {"round_id": texts_of([])})
            first.append((self._mapping, no_rows))
        use_the_kernel = not self._engine_only and rows >= LEAST_ROWS_FOR_THE_KERNEL
        spec, waiting = _lightened(spec), deque[Job]()

        def jobs() -> Iterator[Job]:
            for mapping, cells in chain(first, batches):
                job = Job(spec, mapping, cells, self._forced, use_the_kernel)
                waiting.append(job)
                yield job

        for screened in self._threads.map(screen, jobs(), threads=True):
            yield waiting.popleft(), screened

    def _by_the_engine(self, batches: Iterator[_InHand]) -> Generator[_Done, None, None]:
        waiting = deque[tuple[Job, Screened, int]]()

        def jobs() -> Iterator[Job]:
            for job, screened in batches:
                # A batch with nothing left to do has an empty part, which keeps its place in line.
                places = np.flatnonzero(screened.for_the_engine)
                parts = np.array_split(places, max(1, -(-len(places) // ROWS_FOR_THE_ENGINE)))
                waiting.append((job, screened, len(parts)))
                yield from (job._replace(cells=job.cells[part]) for part in parts)

        with closing(self._checked(jobs())) as done:
            for first in done:
                job, screened, parts = waiting.popleft()
                yield job, screened, [first, *islice(done, parts - 1)]

    def _checked(self, jobs: Iterator[Job]) -> Generator[Checked, None, None]:
        rows_left = 0 if self._workers.scheduler else _PARTS_BEFORE_PROCESSES * ROWS_FOR_THE_ENGINE
        while rows_left > 0 and (job := next(jobs, None)):
            rows_left -= len(job.cells)
            yield settle_by_engine(job)
        yield from self._workers.map(settle_by_engine, jobs, first=0)


def _put_together(done: _Done) -> Batch:
    return put_together(*done)


def _with_faults_to_word(batches: Iterator[_InHand], allowance: Allowance) -> Iterator[_InHand]:
    """The engine may find more faults than the kernel, so it is never given too few."""
    for job, screened in batches:
        by_engine = screened.for_the_engine | allowance.covers(screened.fault_counts)
        yield job, screened._replace(for_the_engine=by_engine)


def _joined(batches: Batches) -> Batches:
    """Those that are read in one way, even from several files."""
    for (mapping, _), alike in groupby(batches, key=lambda x: (x[0], list(x[1].columns))):
        waiting, size = [], 0
        for _, cells in alike:
            waiting.append(cells)
            size += sum(texts.nbytes for texts in cells.columns.values())
            if size >= _BYTES_IN_A_BATCH:
                yield mapping, CellBatch.joined(waiting)
                waiting, size = [], 0
        if waiting:
            yield mapping, CellBatch.joined(waiting)


def _lightened(spec: Spec) -> Spec:
    """Without the parts that a worker need not be sent."""
    return replace(spec, scenarios=(), rules=(), defects=())
