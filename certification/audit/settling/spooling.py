"""Settled batches, put on disk as they come. Their dates are read one way round at the end."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from certification.audit.settling.audited_rounds import AuditedRounds
from certification.core.interface.rounds import TimeDoubt
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.core.wording import counted
from certification.ingest.mapping import Mapping
from certification.ingest.times import NO_TIME, DateOrder, Dates, Times, in_utc

_OTHER_WAY, _ZONE = "the time the other way round", "the zone"


class SpooledRounds(NamedTuple):
    rounds: Spool
    """As they were read."""
    time_doubt: TimeDoubt | None


class RoundSpooler:
    def __init__(self, mapping: Mapping, scratch: Scratch) -> None:
        self._mapping, self._scratch = mapping, scratch
        self._writer, self._dates = scratch.writer(), Dates()
        self.rounds = 0

    @property
    def bytes_written(self) -> int:
        return self._writer.bytes_written

    @property
    def rounds_written(self) -> int:
        return self._writer.rows_written

    def add(self, rounds: AuditedRounds, times: Times) -> None:
        columns = {
            "place": np.arange(self.rounds, self.rounds + len(rounds)),
            "time": times.day_first,
            "instant": in_utc(times.day_first, times.zone_minutes),
            "minute_of_day": times.minute_of_day,
            # Where both ways agree this is 0, which takes no room.
            _OTHER_WAY: times.day_first ^ times.month_first,
            _ZONE: times.zone_minutes,
        }
        self._writer.add(rounds.having(columns).batch)
        self._dates.add(times)
        self.rounds += len(rounds)

    def finish(self) -> SpooledRounds:
        written, order = self._writer.finish(), self._mapping.dates or self._dates.order()
        rounds = written.only(*(x for x in written.names if x not in (_OTHER_WAY, _ZONE)))
        if order != "day_first":
            rounds = rounds.beside(self._scratch.spool(_read_otherwise(written, order)))
        return SpooledRounds(rounds, self._doubt(order))

    def _doubt(self, order: DateOrder | None) -> TimeDoubt | None:
        if order is None:
            remedy = f"{self._mapping.asking_for('dates')}, as day_first or month_first."
            return TimeDoubt("the dates read both ways round", remedy)
        if timeless := self.rounds - self._dates.read[order]:
            cause = f"no time could be read for {counted(timeless, 'round')}"
            remedy = "Obtain the time of every round, written as in 2026-03-14 21:00:25."
            return TimeDoubt(cause, remedy)
        return None


def _read_otherwise(written: Spool, order: DateOrder | None) -> Iterator[pa.RecordBatch]:
    for block in map(AuditedRounds, written.only("time", _OTHER_WAY, _ZONE).blocks()):
        time = block.time ^ block.column(_OTHER_WAY) if order else np.full(len(block), NO_TIME)
        yield pa.record_batch({"time": time, "instant": in_utc(time, block.column(_ZONE))})
