"""The batches of a history, shared among the workers and joined into one."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from msgspec.structs import replace

from certification.audit.settling.batches import Batch, Job, settle_batch
from certification.audit.settling.fault_store import FaultStore, Placed
from certification.audit.settling.sample import Sample, Settlement
from certification.audit.settling.spooling import RoundSpooler, SpooledRounds
from certification.core.scratch import Scratch
from certification.core.workers import Workers
from certification.ingest.cell_batch import CellBatch, texts_of
from certification.ingest.mapping import Mapping
from specs.model import Spec

LEAST_ROWS_FOR_THE_KERNEL = 1_000
"""The engine settles fewer in less time than the kernel takes to load."""
ROWS_FOR_THE_ENGINE = 2_000
"""At a time, where it has most of the work."""


class Dispatcher:
    def __init__(self, mapping: Mapping, forced: bool, engine_only: bool, workers: Workers) -> None:
        self._mapping, self._forced, self._engine_only = mapping, forced, engine_only
        self._workers = workers
        self.sample = Sample()

    def into_rounds(
        self,
        spec: Spec,
        batches: Iterator[tuple[Mapping, CellBatch]],
        scratch: Scratch,
        store: FaultStore,
    ) -> SpooledRounds:
        """Faults go into the store."""
        spooler = RoundSpooler(self._mapping, scratch)
        for batch in self._settled(spec, batches):
            store.add_faults(_placed(batch, spooler.rounds))
            self.sample.add(batch.sample)
            spooler.add(batch.rounds, batch.times)
        return spooler.finish()

    def settle_again(self, spec: Spec, batches: Iterator[tuple[Mapping, CellBatch]]) -> Settlement:
        """Under other rules, or read in another way. It keeps no rounds."""
        settlement, count = Settlement(FaultStore(), Sample()), 0
        for batch in self._settled(spec, batches):
            settlement.faults.add_faults(_placed(batch, count))
            settlement.sample.add(batch.sample)
            count += len(batch.rounds)
        return settlement

    def _settled(self, spec: Spec, batches: Iterator[tuple[Mapping, CellBatch]]) -> Iterator[Batch]:
        """The first rows show whether threads will do, since only the engine needs processes."""
        spec = _lightened(spec)

        def job(mapping: Mapping, cells: CellBatch) -> Job:
            use_the_kernel = not self._engine_only and len(cells) >= LEAST_ROWS_FOR_THE_KERNEL
            return Job(spec, mapping, cells, self._forced, use_the_kernel)

        no_rows = CellBatch.at(np.zeros(0, np.int64), {"round_id": texts_of([])})
        mapping, cells = next(batches, (self._mapping, no_rows))
        yield (first := settle_batch(job(mapping, cells[:ROWS_FOR_THE_ENGINE])))
        is_mostly_cleared = bool(first.rounds.by_engine.sum() * 4 < len(first.rounds.by_engine))
        jobs = (
            job(own_mapping, part)
            for own_mapping, rest in chain([(mapping, cells[ROWS_FOR_THE_ENGINE:])], batches)
            for part in ([rest] if is_mostly_cleared else _in_parts(rest))
            if len(part)
        )
        first_jobs = 0 if is_mostly_cleared else 1
        yield from self._workers.map(
            settle_batch, jobs, threads=is_mostly_cleared, first=first_jobs
        )


def _placed(batch: Batch, rows_before: int) -> Iterator[Placed]:
    rounds = batch.rounds
    files, lines = rounds.file, rounds.line
    for row, fault in batch.faults:
        yield Placed(rows_before + row, int(files[row]), int(lines[row]), rounds.id_at(row), fault)


def _in_parts(cells: CellBatch) -> Iterator[CellBatch]:
    for start in range(0, len(cells), ROWS_FOR_THE_ENGINE):
        yield cells[start : start + ROWS_FOR_THE_ENGINE]


def _lightened(spec: Spec) -> Spec:
    """Without the parts that a worker need not be sent."""
    return replace(spec, scenarios=(), rules=(), defects=())
