"""The scan of all the factors: the tests of whether the deal adapts to what was known before it."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product

import numpy as np

from certification.audit.fairness import weights
from certification.audit.fairness.endings import MAIN_GAME
from certification.audit.fairness.events import StageEvents
from certification.audit.fairness.factors import Factor
from certification.audit.fairness.level_sums import Question
from certification.audit.fairness.pairs import Asked, tests_of_pairs
from certification.audit.fairness.record import Record
from certification.audit.fairness.saddlepoint import MOMENTS
from certification.audit.fairness.scan import ScoreTest, scan
from certification.audit.fairness.worth import ROUND
from certification.core.interface.odds import Array

COMBINED = "combined"


class Search:
    """The weights of all the tests that it could make add up to one.

    So the smallest of its adjusted p-values is a valid p-value for the whole search.
    """

    def __init__(
        self, record: Record, factors: Sequence[Factor], leads: Sequence[Factor], left_out: float
    ) -> None:
        self._record, self._left_out = record, left_out
        stages = list(record.stages.values())
        self._event_weights = weights_of_events(stages)
        endings = record.stages.get(ROUND)
        self._major = [factor for factor in factors if not (factor.minor and endings)]
        questions = [Question(stages, [*self._major, *leads])]
        if endings:
            questions.append(Question([endings], [factor for factor in factors if factor.minor]))
        # What was chosen after the deal is tested only against the stage that followed it.
        for name, covariates in record.covariates.items():
            questions.append(Question([record.stages[name]], covariates))
        self.by_factor: dict[Factor, list[ScoreTest]] = {}
        """The tests are weighted for their events, among those that they were set against."""
        self._sums: dict[str, tuple[Question, Array]] = {}
        self._scan(questions)
        self._factors = [*factors, *chain(*record.covariates.values())]

    def tests(self) -> dict[str, list[ScoreTest]]:
        """By the id of each factor but the leads, leaving out those that never vary."""
        found = [factor for factor in self._factors if self.by_factor[factor]]
        share = (1 - sum(weights.TWO_FACTORS)) / sum(factor.weight for factor in found)
        singly = {x.id: weighted(self.by_factor[x], x.weight * share) for x in found}
        return singly | {COMBINED: list(self._combined(found))}

    def endings_by_level(self, factor_id: str) -> Array | None:
        """By a factor's levels: the moments of each way to end a round."""
        question, sums = self._sums.get(factor_id, (None, None))
        if question is None or sums is None:
            return None
        are_endings = [stage is self._record.endings for stage, _ in question.events]
        return sums[:-1, 1:].reshape(len(sums) - 1, -1, MOMENTS)[:, are_endings]

    def _scan(self, questions: list[Question]) -> None:
        of_events, answers = self._event_weights, scan(self._record, questions, self._left_out, 14)
        for question, answer in zip(questions, answers, strict=True):
            total = sum(of_events[stage.id].sum() for stage in question.stages)
            for factor, (sums, tests) in zip(question.factors, answer, strict=True):
                self._sums.setdefault(factor.id, (question, sums))
                self.by_factor[factor] = [
                    test.weighted(of_events[test.stage.id][test.event] / total) for test in tests
                ]

    def _combined(self, found: list[Factor]) -> Iterator[ScoreTest]:
        """Every two chief factors against the wins, and each with the choices before a stage."""
        stages, covariates = self._record.stages, self._record.covariates
        chief = [x for x in found if x.id in weights.PAIRED and x in self._major]
        of_wins, of_choices = weights.TWO_FACTORS
        by_choice = []
        for name, choices in covariates.items():
            if pairs := list(product([x for x in choices if x in found], chief)):
                by_choice.append(Asked(stages[name], [0], pairs))
        endings = self._record.endings
        has_side_bets = endings.id == ROUND and len(endings.events) > MAIN_GAME
        by_win = Asked(
            endings, [0, MAIN_GAME] if has_side_bets else [0], list(combinations(chief, 2))
        )
        shares = [*(of_choices / len(by_choice) for _ in by_choice), of_wins]
        answers = tests_of_pairs(self._record, [*by_choice, by_win], self._left_out)
        for share, tests in zip(shares, answers, strict=True):
            yield from weighted(tests, share)


def weighted(tests: list[ScoreTest], weight: float) -> list[ScoreTest]:
    return [test.weighted(weight) for test in tests]


def weights_of_events(stages: Sequence[StageEvents]) -> dict[str, Array]:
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
