"""The scan of all the factors: the tests of whether the deal adapts to what was known before it."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from certification.audit.fairness import weights
from certification.audit.fairness.events import StageEvents
from certification.audit.fairness.factors import EVERY_ROUND, Factor
from certification.audit.fairness.level_sums import Question
from certification.audit.fairness.record import Record
from certification.audit.fairness.scan import ScoreTest, scan, strongest
from certification.audit.fairness.worth import ROUND
from certification.core.interface.odds import Array

COMBINED = "combined"
_GROUPS_SEARCHED = 4


class Search:
    """The weights of all the tests that it could make add up to one.

    So the smallest of its adjusted p-values is a valid p-value for the whole search.
    """

    def __init__(
        self, record: Record, factors: Sequence[Factor], leads: Sequence[Factor], left_out: float
    ) -> None:
        self._record, self._left_out = record, left_out
        stages = list(record.stages.values())
        self._event_weights = _weights_of_events(stages)
        endings = record.stages.get(ROUND)
        self._major = [factor for factor in factors if not (factor.minor and endings)]
        questions = [Question(stages, [*self._major, *leads])]
        if endings:
            questions.append(Question([endings], [factor for factor in factors if factor.minor]))
        # What was chosen after the deal is tested only against the stage that followed it.
        for name, covariates in record.covariates.items():
            questions.append(Question([record.stages[name]], covariates))
        self.by_factor = dict(self._scanned(questions))
        """The tests are weighted for their events, among those that they were set against."""
        self._factors = [*factors, *chain(*record.covariates.values())]

    def tests(self) -> dict[str, list[ScoreTest]]:
        """By the id of each factor but the leads, leaving out those that never vary."""
        found = [factor for factor in self._factors if self.by_factor[factor]]
        total = sum(factor.weight for factor in found)
        singly = {x.id: weighted(self.by_factor[x], x.weight / total) for x in found}
        return {
            **{name: weighted(tests, 1 - weights.TWO_FACTORS) for name, tests in singly.items()},
            COMBINED: weighted(list(self._combined(singly, total)), weights.TWO_FACTORS),
        }

    def _scanned(self, questions: list[Question]) -> Iterator[tuple[Factor, list[ScoreTest]]]:
        of_events, answers = self._event_weights, scan(self._record, questions, self._left_out, 14)
        for question, answer in zip(questions, answers, strict=True):
            total = sum(of_events[stage.id].sum() for stage in question.stages)
            for factor, tests in zip(question.factors, answer, strict=True):
                yield factor, [x.weighted(of_events[x.stage.id][x.event] / total) for x in tests]

    def _combined(self, singly: dict[str, list[ScoreTest]], total: float) -> Iterator[ScoreTest]:
        """Scan again inside the most suspect groups, for an interaction of two factors.

        Such a test's weight is the outer group's times its own. That corrects for every pair of
        groups, so it is no matter that the results chose this one.
        """
        suspects = [
            strongest(plain)
            for name, tests in singly.items()
            if name != EVERY_ROUND and (plain := [test for test in tests if not test.against])
        ]
        suspects = sorted(suspects, key=lambda test: test.log_adjusted_p)[:_GROUPS_SEARCHED]
        inner, questions = [factor for factor in self._major if factor.id != EVERY_ROUND], []
        for outer in suspects:
            factors = [*inner, *self._record.covariates.get(outer.stage.id, ())]
            questions.append(Question([outer.stage], factors, outer.event, outer.group))
        answers = scan(self._record, questions, self._left_out, percent=8)
        for outer, answer in zip(suspects, answers, strict=True):
            found = [
                test.weighted(test.group.factor.weight / total, outer.log_weight)
                for test in chain(*answer)
            ]
            if found:
                yield strongest(found)


def weighted(tests: list[ScoreTest], weight: float) -> list[ScoreTest]:
    return [test.weighted(weight) for test in tests]


def _weights_of_events(stages: list[StageEvents]) -> dict[str, Array]:
    """By stage. They add up to one."""
    of_a_stage = (1 - sum(weights.ROUND_EVENTS)) / max(1, len(stages) - 1)
    by_stage = {}
    for stage in stages:
        of_events = np.array([weights.CHIEF_EVENT, *[1.0] * (len(stage.events) - 1)])
        by_stage[stage.id] = of_events / of_events.sum() * of_a_stage
    if ROUND in by_stage:
        by_stage[ROUND] = np.array(weights.ROUND_EVENTS[: len(by_stage[ROUND])])
    total = sum(each.sum() for each in by_stage.values())
    return {name: each / total for name, each in by_stage.items()}
