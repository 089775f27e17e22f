"""The order of play of a meter that has too many rounds to judge at once.

Each order is put on the whole history before it is cut into windows. An order that each window
chose for itself could fit in all of them and still be wrong, as when files come out of order.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from certification.audit.jackpot.faults import Faults
from certification.audit.jackpot.meters import Meter
from certification.audit.jackpot.readings import Orders, Readings, are_mostly_timed, voids_an_award
from certification.audit.jackpot.rounds import NOT_RECORDED, History, MeterRounds, Outcome, Verdict
from certification.audit.jackpot.runs import Run
from certification.audit.jackpot.windows import Windows
from certification.core.scratch import Scratch


class LongMeter:
    def __init__(self, meter: Meter, history: History, scratch: Scratch, window: int) -> None:
        self._meter, self._history, self._scratch, self._window = meter, history, scratch, window
        self._readings = self._timeless = self._readable_but_timeless = 0
        self._has_a_voided_award = False
        self._sorted_by = {"instant", "place", "id_key"}
        """The columns by which the rounds are in order already."""
        last: dict[str, int] = {}
        for rounds in map(MeterRounds, meter.run.batches()):
            is_timeless = rounds.instant == NOT_RECORDED
            self._readings += int(np.count_nonzero(rounds.reading_minor != NOT_RECORDED))
            self._timeless += int(is_timeless.sum())
            self._readable_but_timeless += int(rounds.readable[is_timeless].sum())
            self._has_a_voided_award |= voids_an_award(rounds)
            for name in sorted(self._sorted_by):
                keys = rounds.column(name)
                if keys[0] < last.get(name, keys[0]) or (keys[1:] < keys[:-1]).any():
                    self._sorted_by.remove(name)
                last[name] = keys[-1]

    def verdict(self, faults: Faults) -> Verdict:
        """Each order takes a pass, so no more are tried once one has settled the matter."""
        tried: list[tuple[Verdict, bool]] = []
        for windows in self._orders():
            verdict = windows.verdict(faults.trial())
            follows_most = verdict.checked.total() * 2 >= self._readings
            # A pass that is only near must not overrule what an earlier order found.
            passes = verdict.outcome == Outcome.RIGHT and (verdict.is_exact or not tried)
            if verdict.explanations or (passes and follows_most):
                return verdict
            tried.append((verdict, windows.is_proved))

        likeliest, is_proved = min(tried, key=lambda each: each[0].cost)
        if likeliest.is_exact or (likeliest.outcome == Outcome.DISORDERED and not is_proved):
            return likeliest
        proved = [verdict for verdict, is_proved in tried if is_proved] or [likeliest]
        return min(proved, key=lambda each: (each.outcome, each.unseen))

    def _orders(self) -> Iterator[Windows]:
        """The same as a short meter's, but for those that could add nothing."""
        history, run = self._history, self._meter.run
        is_timed = are_mostly_timed(len(run) - self._timeless, self._readable_but_timeless)
        if history.ids_are_numbered:
            yield self._as_they_are(run, history.ids_are_one_series)
        if is_timed:
            yield from self._sorted("instant", lambda run: [self._by_time(run)])
        if history.ids_are_numbered and is_timed and {"instant", "place"} <= self._sorted_by:
            return
        yield from self._sorted("place", self._both_ways)
        if history.ids_are_one_series and not history.ids_are_numbered:
            yield from self._sorted("id_key", lambda run: [self._as_they_are(run, False)])

    def _both_ways(self, run: Run) -> list[Windows]:
        backwards = self._as_they_are(replace(run, is_backwards=True), False)
        if self._history.ids_are_numbered and run is self._meter.run:
            return [backwards]
        return [self._as_they_are(run, False), backwards]

    def _sorted(self, column: str, orders: Callable[[Run], list[Windows]]) -> Iterator[Windows]:
        if column in self._sorted_by:
            yield from orders(self._meter.run)
            return
        unsorted = self._scratch.spool(self._meter.run.batches())
        spool = self._scratch.sorted(unsorted, f"{column}, place")
        unsorted.delete()
        try:
            yield from orders(Run.of(spool))
        finally:
            spool.delete()

    def _as_they_are(self, run: Run, is_proved: bool) -> Windows:
        def readings(rounds: MeterRounds) -> Readings:
            return self._orders_of(rounds, self._meter.unplaced).as_they_are(is_proved)

        return Windows(self._meter._replace(run=run), readings, is_proved, self._window)

    def _by_time(self, run: Run) -> Windows:
        """The rounds that have no time are sorted first."""
        timed, unplaced = run.part(self._timeless, len(run)), self._meter.unplaced + self._timeless

        def readings(rounds: MeterRounds) -> Readings:
            return self._orders_of(rounds, unplaced).by_time()

        meter = self._meter._replace(run=timed, unplaced=unplaced)
        return Windows(meter, readings, True, self._window)

    def _orders_of(self, rounds: MeterRounds, unplaced: int) -> Orders:
        return Orders(rounds, self._history, unplaced, self._has_a_voided_award)
