"""The verdict on a long meter in one order, from windows that overlap.

Each round is one window's own. A window also holds a margin of its neighbours' rounds, so that its
own are never at an end. Any window that does not pass by itself is judged again, once it is known
what the gap does in all the others. So more windows make it no easier to prove a fault.
"""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from certification.audit.jackpot.drift import Drift
from certification.audit.jackpot.faults import Faults, MeterFault
from certification.audit.jackpot.gap import Gap
from certification.audit.jackpot.meters import Meter
from certification.audit.jackpot.readings import Readings
from certification.audit.jackpot.rounds import MeterRounds, Outcome, Verdict
from certification.audit.jackpot.swings import Swings
from certification.audit.jackpot.thresholds import EDGES_IN_A_HISTORY
from certification.audit.jackpot.verdict import judge
from game.meter import contribution
from specs.meter import MeterRules


class _Window(NamedTuple):
    start: int
    stop: int
    own: slice
    """Counted from its start."""


class Windows:
    def __init__(
        self, meter: Meter, readings: Callable[[MeterRounds], Readings], is_proved: bool, size: int
    ) -> None:
        self._meter, self._readings_of, self.is_proved = meter, readings, is_proved
        self._margin = margin = size // EDGES_IN_A_HISTORY
        rounds = len(meter.run)
        count = -(-rounds // (size - 2 * margin))
        self._windows = []
        for first, end in pairwise(rounds * number // count for number in range(count + 1)):
            start, stop = max(0, first - margin), min(rounds, end + margin)
            self._windows.append(_Window(start, stop, slice(first - start, end - start)))
        self._whole, self._drift = Swings(), Drift(self._meter.rules, block_size=margin // 2)

    def verdict(self, faults: Faults) -> Verdict:
        """`faults` is empty, and says how many to itemise."""
        verdicts = self._each_by_itself()
        if len(verdicts) < len(self._windows):
            return Verdict(Outcome.DISORDERED, cost=inf)
        self._judge_again(verdicts, faults)
        verdict = self._joined(verdicts, faults)
        # The order of a file is a guess, so it accuses only if other rules then fit throughout.
        if verdict.outcome == Outcome.WRONG and not (self.is_proved or verdict.explanations):
            verdict = Verdict(Outcome.SUSPECT)
        return replace(verdict, cost=sum(each.cost for each in verdicts), windows=len(verdicts))

    def _readings(self, window: _Window) -> Readings:
        rounds = self._meter.run.part(window.start, window.stop).whole()
        return replace(self._readings_of(rounds), own=window.own)

    def _each_by_itself(self) -> list[Verdict]:
        """It stops early if the order is plainly of no use."""
        rules, money = self._meter.rules, self._meter.money
        verdicts = []
        for window in self._windows:
            readings = self._readings(window)
            # The rounds that share a time must all be in view, if they are to be put in order.
            if readings.most_tied >= self._margin:
                break
            verdict = judge([readings], rules, money, Swings(), most_faults=1)
            if verdict.outcome == Outcome.DISORDERED and not self.is_proved:
                break
            verdicts.append(verdict)
            self._whole.add_window(verdict.swings)
            staked_minor = int(readings.staked_minor[window.own].sum())
            self._whole.added += contribution(rules, staked_minor).amount_micro
            if not (verdict.is_exact and verdict.outcome == Outcome.RIGHT):
                self._drift.add(Gap(readings, rules), window.start)
        return verdicts

    def _judge_again(self, verdicts: list[Verdict], faults: Faults) -> None:
        """It puts new verdicts in the list, and adds each fault once."""
        rules, money = self._meter.rules, self._meter.money
        places: list[int] = []
        estimated: list[tuple[int, MeterFault]] = []
        for number, window in enumerate(self._windows):
            if verdicts[number].outcome == Outcome.RIGHT:
                continue
            readings = self._readings(window)
            verdict = judge([readings], rules, money, self._whole)
            verdicts[number] = replace(verdict, faults=[])
            found = np.flatnonzero(np.isin(readings.row, [x.row for x in verdict.faults])).tolist()
            if verdict.is_exact:
                faults.add(verdict.faults)
                # The first and the last of each stretch say all that is asked of them below.
                for _, (first, *later) in groupby(found, lambda place: place // self._margin):
                    places += [window.start + place for place in (first, *later[-1:])]
            elif found and self._is_well_inside(found[0], window):
                estimated.append((window.start + found[0], verdict.faults[0]))

        # Two windows may put one move of the level on either side of the line between them.
        for place, fault in estimated:
            nearest = bisect_left(places, place - self._margin)
            if nearest == len(places) or places[nearest] > place + self._margin:
                faults.add([fault])
                insort(places, place)

    def _is_well_inside(self, place: int, window: _Window) -> bool:
        leeway = self._margin // 2
        return place in range(window.own.start - leeway, window.own.stop + leeway)

    def _joined(self, verdicts: list[Verdict], faults: Faults) -> Verdict:
        outcomes = {verdict.outcome for verdict in verdicts}
        checked = sum((verdict.checked for verdict in verdicts), Counter[str]())
        is_exact = all(verdict.is_exact for verdict in verdicts)
        if Outcome.DISORDERED in outcomes:
            return Verdict(Outcome.DISORDERED)

        proposed = dict.fromkeys(other for verdict in verdicts for other in verdict.explanations)
        if not is_exact and (skim := self._drift.at_another_rate(self._meter.money)):
            other, fault = skim
            if self._explains(other, verdicts):
                return Verdict(Outcome.WRONG, checked, [fault], [other])
        if faults.itemised or faults.counted.faults:
            explaining = [other for other in proposed if self._explains(other, verdicts)]
            return Verdict(
                Outcome.WRONG,
                checked,
                faults.itemised,
                explaining,
                is_exact=is_exact,
                counted=faults.counted,
            )

        unseen = {
            x.start: verdict.unseen for x, verdict in zip(self._windows, verdicts, strict=True)
        }
        is_adrift = self._drift.is_in_doubt(max(unseen.values()))
        if is_adrift or outcomes & {Outcome.WRONG, Outcome.SUSPECT}:
            return Verdict(Outcome.SUSPECT)
        if outcomes != {Outcome.RIGHT} or sum(x.excused for x in verdicts) > self._meter.unplaced:
            return Verdict(Outcome.UNSURE)
        edge = max(verdict.edge for verdict in verdicts)
        return Verdict(
            Outcome.RIGHT,
            checked,
            unseen=self._drift.unseen(unseen),
            edge=edge,
            breaks=sum(verdict.breaks for verdict in verdicts),
            is_exact=is_exact,
            is_edge_inside=edge > self._margin,
        )

    def _explains(self, other: MeterRules, verdicts: list[Verdict]) -> bool:
        for window, verdict in zip(self._windows, verdicts, strict=True):
            if other not in verdict.explanations:
                under_them = judge([self._readings(window)], other, self._meter.money, Swings(), 1)
                if under_them.outcome != Outcome.RIGHT:
                    return False
        return True
