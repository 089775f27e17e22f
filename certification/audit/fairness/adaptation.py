"""The scan of all the factors: the tests of whether the deal adapts to what was known before it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from certification.audit.fairness import weights
from certification.audit.fairness.events import Residuals
from certification.audit.fairness.factors import EVERY_ROUND, Factor
from certification.audit.fairness.scan import ScoreTest, at_rows, by_trial, scan, strongest
from certification.audit.fairness.tally import ROUND, ResidualTally
from certification.core.interface.odds import Array
from certification.core.workers import Workers

COMBINED = "combined"
_GROUPS_SEARCHED = 4
_FACTORS_AT_A_TIME = 16

Scanned = list[tuple[Factor, list[ScoreTest]]]


class Search:
    """The weights of all the tests that it could make add up to one.

    So the smallest of its adjusted p-values is a valid p-value for the whole search.
    """

    def __init__(self, tally: ResidualTally, left_out: float, workers: Workers) -> None:
        self._tally, self._left_out, self._workers = tally, left_out, workers
        self._stages = list(tally.stages.values())
        self._event_weights = _weights_of_events(self._stages)

    def tests(self, factors: list[Factor]) -> dict[str, list[ScoreTest]]:
        """By factor, leaving out those that never vary."""
        endings = self._tally.stages.get(ROUND)
        minor = [factor for factor in factors if factor.minor and endings]
        major = [factor for factor in factors if factor not in minor]
        scan_every_stage = partial(self._scanned, stages=self._stages)
        with self._workers.begun(scan_every_stage, [major], threads=True) as of_major:
            by_factor = dict(self._scanned(minor, [endings] if endings else []))
            by_factor.update(of_major()[0])
        found = [*((factor, by_factor[factor]) for factor in factors), *self._of_covariates()]
        found = [(factor, tests) for factor, tests in found if tests]

        total = sum(factor.weight for factor, _ in found)
        singly = {factor.id: weighted(tests, factor.weight / total) for factor, tests in found}
        combined = list(self._combined(singly, major, total))
        return {
            **{name: weighted(tests, 1 - weights.TWO_FACTORS) for name, tests in singly.items()},
            COMBINED: weighted(combined, weights.TWO_FACTORS),
        }

    def leads(self, factors: list[Factor]) -> dict[str, list[ScoreTest]]:
        """By name, for factors that have equal weights."""
        return {
            factor.name: weighted(tests, 1 / len(factors))
            for factor, tests in self._scanned(factors, self._stages)
        }

    def _scanned(self, factors: list[Factor], stages: list[Residuals]) -> Scanned:
        """The tests are weighted for their events, among those of these stages."""
        if not factors:
            return []
        of_events, scanned = self._event_weights, []
        total = sum(of_events[stage.id].sum() for stage in stages)
        for factor, tests in zip(factors, scan(stages, factors, self._left_out), strict=True):
            tests = [x.weighted(of_events[x.stage.id][x.event] / total) for x in tests]
            scanned.append((factor, tests))
        return scanned

    def _of_covariates(self) -> Iterator[tuple[Factor, list[ScoreTest]]]:
        """What was chosen after the deal is tested only against the stage that followed it."""
        for name, covariates in self._tally.covariates.items():
            yield from self._scanned(covariates, [by_trial(self._tally.stages[name])])

    def _combined(
        self, singly: dict[str, list[ScoreTest]], factors: list[Factor], total: float
    ) -> Iterator[ScoreTest]:
        """Scan again inside the most suspect groups, for an interaction of two factors."""
        suspects = [
            strongest(plain)
            for name, tests in singly.items()
            if name != EVERY_ROUND and (plain := [test for test in tests if not test.against])
        ]
        suspects.sort(key=lambda test: test.log_adjusted_p)
        for outer in suspects[:_GROUPS_SEARCHED]:
            if inner := self._inside(outer, factors, total):
                yield inner._replace(within=outer.group.words())

    def _inside(self, outer: ScoreTest, factors: list[Factor], total: float) -> ScoreTest | None:
        """Its weight is the outer group's times its own.

        That corrects for every pair of groups, so it is no matter that the results chose this one.
        """
        inside = np.flatnonzero(outer.group.flags()[outer.stage.rows])
        stage = self._tally.stages[outer.stage.id].only(inside, outer.event)
        inner = [(factor, stage.rows) for factor in factors if factor.id != EVERY_ROUND]
        inner += [(factor, inside) for factor in self._tally.covariates.get(stage.id, ())]
        trials = by_trial(stage)
        found: list[ScoreTest] = []
        for first in range(0, len(inner), _FACTORS_AT_A_TIME):
            some = [at_rows(*each) for each in inner[first : first + _FACTORS_AT_A_TIME]]
            for factor, tests in zip(some, scan([trials], some, self._left_out), strict=True):
                found += [x.weighted(factor.weight / total, outer.log_weight) for x in tests]
            # A test holds its factor's level for every round, so the others are let go at once.
            found = [strongest(found)] if found else []
        return found[0] if found else None


def weighted(tests: list[ScoreTest], weight: float) -> list[ScoreTest]:
    return [test.weighted(weight) for test in tests]


def _weights_of_events(stages: list[Residuals]) -> dict[str, Array]:
    """By stage. They add up to one."""
    of_a_stage = (1 - sum(weights.ROUND_EVENTS)) / max(1, len(stages) - 1)
    by_stage = {}
    for stage in stages:
        of_events = np.array([weights.CHIEF_EVENT, *[1.0] * (len(stage.events) - 1)])
        by_stage[stage.id] = of_events / of_events.sum() * of_a_stage
    if ROUND in by_stage:
        by_stage[ROUND] = np.array(weights.ROUND_EVENTS)
    total = sum(each.sum() for each in by_stage.values())
    return {name: each / total for name, each in by_stage.items()}
