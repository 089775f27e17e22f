"""The batches of a history, shared among the workers and settled in their order.

The kernel's work goes to threads. The engine's goes to processes, once there is enough of it.
"""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice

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
from certification.audit.settling.itemising import Allowance, Itemiser, count_faults
from certification.audit.settling.sample import Sample, Settlement
from certification.core.workers import Workers
from certification.ingest.cell_batch import CellBatch, texts_of
from certification.ingest.mapping import Mapping
from specs.model import Spec

Batches = Iterator[tuple[Mapping, CellBatch]]

LEAST_ROWS_FOR_THE_KERNEL = 1_000
"""The engine settles a shorter history in less time than the kernel takes to load."""
ROWS_FOR_THE_ENGINE = 2_000
"""At a time. It settles about so many in the time that a process takes to start."""


class Dispatcher:
    def __init__(self, mapping: Mapping, forced: bool, engine_only: bool, workers: Workers) -> None:
        self._mapping, self._forced, self._engine_only = mapping, forced, engine_only
        self._workers = workers

    def settled(self, spec: Spec, batches: Batches, in_words: int) -> Generator[Batch, None, None]:
        """There is at least one. The engine puts the first `in_words` faults into words."""
        waiting: deque[tuple[Job, Screened, int]] = deque()

        def for_the_engine() -> Iterator[Job]:
            # The engine may find more faults than the kernel, so these are never too few.
            allowance = Allowance(in_words)
            for job, screened in of_the_kernel:
                by_engine = screened.for_the_engine | allowance.covers(screened.faults_by_row())
                places = np.flatnonzero(by_engine)
                parts = np.array_split(places, max(1, -(-len(places) // ROWS_FOR_THE_ENGINE)))
                waiting.append((job, screened._replace(for_the_engine=by_engine), len(parts)))
                yield from (job._replace(cells=job.cells[part]) for part in parts)

        with (
            closing(self._screened(spec, batches)) as of_the_kernel,
            closing(self._checked(for_the_engine())) as of_the_engine,
        ):
            for first in of_the_engine:
                job, screened, parts = waiting.popleft()
                yield put_together(job, screened, [first, *islice(of_the_engine, parts - 1)])

    def settle_again(self, spec: Spec, batches: Batches) -> Settlement:
        """Under other rules, or read in another way. A fault may have no more than its cause."""
        store, sample = FaultStore(self._engine_only), Sample()
        itemiser = Itemiser(store)
        with closing(self.settled(spec, batches, in_words=0)) as settled:
            for batch in settled:
                count_faults(batch.rounds, itemiser.add(batch), store)
                sample.add(batch.sample)
        return Settlement(store, sample)

    def _screened(
        self, spec: Spec, batches: Batches
    ) -> Generator[tuple[Job, Screened], None, None]:
        first, rows = [], 0
        while rows < LEAST_ROWS_FOR_THE_KERNEL and (batch := next(batches, None)):
            first.append(batch)
            rows += len(batch[1])
        no_rows = CellBatch.at(np.zeros(0, np.int64), {"round_id": texts_of([])})
        use_the_kernel = not self._engine_only and rows >= LEAST_ROWS_FOR_THE_KERNEL
        spec = _lightened(spec)
        waiting: deque[Job] = deque()

        def jobs(batches: Batches) -> Iterator[Job]:
            for mapping, cells in batches:
                waiting.append(Job(spec, mapping, cells, self._forced, use_the_kernel))
                yield waiting[-1]

        every = jobs(chain(first or [(self._mapping, no_rows)], batches))
        for screened in self._workers.map(screen, every, threads=True):
            yield waiting.popleft(), screened

    def _checked(self, jobs: Iterator[Job]) -> Generator[Checked, None, None]:
        rows = 0
        while rows < 2 * ROWS_FOR_THE_ENGINE and (job := next(jobs, None)):
            yield settle_by_engine(job)
            rows += len(job.cells)
        if job:
            yield from self._workers.map(settle_by_engine, jobs, first=0)


def _lightened(spec: Spec) -> Spec:
    """Without the parts that a worker need not be sent."""
    return replace(spec, scenarios=(), rules=(), defects=())
