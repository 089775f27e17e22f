"""The batches of a history, shared among the workers and joined into columns."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from certification.histories.across_rows import RowColumns
from certification.histories.batches import MISMATCHES_KEPT, Batch, Job, settle_batch
from certification.histories.explanations import Mismatch
from certification.histories.fault_store import FaultStore, Placed
from certification.histories.origins import Origins
from certification.histories.round_columns import Growing, Integers, TimeDoubt
from certification.histories.settled_columns import SettledColumns
from certification.ingest.cell_batch import CellBatch, texts_of
from certification.ingest.mapping import Mapping
from certification.ingest.times import NO_TIME, Times
from certification.wording import counted
from certification.workers import Workers
from specs.model import Spec

LEAST_ROWS_TO_SCREEN = 1_000
"""The engine settles fewer in less time than the screen takes to load."""
ROWS_FOR_THE_ENGINE = 2_000
"""At a time, where it has most of the work."""


class Dispatcher:
    def __init__(self, mapping: Mapping, forced: bool, engine_only: bool, workers: Workers) -> None:
        self._mapping, self._forced, self._engine_only = mapping, forced, engine_only
        self._workers = workers
        self.mismatches: list[Mismatch] = []

    def into_columns(
        self, spec: Spec, batches: Iterator[tuple[Mapping, CellBatch]], store: FaultStore
    ) -> RowColumns:
        """Faults go into the store."""
        origins, settled = Growing[Origins](), Growing[SettledColumns]()
        times, by_engine, count = [], [], 0
        for batch in self._settled(spec, batches):
            ids = batch.origins.round_id
            files, lines = batch.origins.file, batch.origins.line
            store.add_faults(
                Placed(count + row, int(files[row]), int(lines[row]), ids.at(row), fault)
                for row, fault in batch.faults
            )
            self.mismatches += batch.mismatched[: MISMATCHES_KEPT - len(self.mismatches)]
            origins.add(batch.origins)
            times.append(batch.times)
            settled.add(batch.settled)
            by_engine.append(batch.by_engine)
            count += len(ids)
        written = Times.joined(times)
        time, doubt = _read(written, self._mapping)
        columns = RowColumns(
            place=np.arange(count),
            origins=origins.whole(),
            time=time,
            zone_minutes=written.zone_minutes,
            settled=settled.whole(),
            by_engine=np.concatenate(by_engine),
            time_doubt=doubt,
        )
        del origins
        pa.default_memory_pool().release_unused()  # The statistics need the room, and use no Arrow.
        return columns

    def conforms(self, spec: Spec, batches: Iterator[tuple[Mapping, CellBatch]]) -> bool:
        return not any(batch.mismatched for batch in self._settled(spec, batches))

    def _settled(self, spec: Spec, batches: Iterator[tuple[Mapping, CellBatch]]) -> Iterator[Batch]:
        """The first rows show whether threads will do, since only the engine needs processes."""
        spec = _lightened(spec)

        def job(mapping: Mapping, cells: CellBatch) -> Job:
            use_the_screen = not self._engine_only and len(cells) >= LEAST_ROWS_TO_SCREEN
            return Job(spec, mapping, cells, self._forced, use_the_screen)

        no_rows = CellBatch.at(np.zeros(0, np.int64), {"round_id": texts_of([])})
        mapping, cells = next(batches, (self._mapping, no_rows))
        yield (first := settle_batch(job(mapping, cells[:ROWS_FOR_THE_ENGINE])))
        is_mostly_cleared = bool(first.by_engine.sum() * 4 < len(first.by_engine))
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


def _read(times: Times, mapping: Mapping) -> tuple[Integers, TimeDoubt | None]:
    if (time := times.read(mapping.dates)) is None:
        remedy = f"{mapping.asking_for('dates')}, as day_first or month_first."
        doubt = TimeDoubt("the dates read both ways round", remedy, times.minute_of_day)
        return np.full(len(times.day_first), NO_TIME), doubt
    if not (timeless := int((time == NO_TIME).sum())):
        return time, None
    cause = f"no time could be read for {counted(timeless, 'round')}"
    remedy = "Obtain the time of every round, written as in 2026-03-14 21:00:25."
    return time, TimeDoubt(cause, remedy, times.minute_of_day)


def _in_parts(cells: CellBatch) -> Iterator[CellBatch]:
    for start in range(0, len(cells), ROWS_FOR_THE_ENGINE):
        yield cells[start : start + ROWS_FOR_THE_ENGINE]


def _lightened(spec: Spec) -> Spec:
    """Without the parts that a worker need not be sent."""
    return replace(spec, scenarios=(), rules=(), defects=())
