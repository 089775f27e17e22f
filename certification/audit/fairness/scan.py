"""The one test of adaptation: a scan statistic over the groups of rounds that a factor picks.

In a fair game nothing known before a card comes says anything about it, so an event's residuals,
observed less expected, are martingale differences. Their sum over a group is the score statistic
for a change of the event's log-odds in that group. Each tail of each group is tested, and the
smallest p-value is kept, after a weighted Bonferroni correction for all of them.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from certification.audit.fairness import weights
from certification.audit.fairness.events import StageEvents
from certification.audit.fairness.factors import EVERY_ROUND, Factor
from certification.audit.fairness.groups import Group, candidates_of
from certification.audit.fairness.level_sums import Question, level_sums
from certification.audit.fairness.record import Record
from certification.audit.fairness.saddlepoint import MOMENTS, log_tails
from certification.core.interface.odds import Array

_MANY_LEVELS = 500


class ScoreTest(NamedTuple):
    """Of one event in one group of rounds."""

    log_adjusted_p: float
    """The p-value divided by the weight. Both are logarithms, since they may be tiny."""
    log_weight: float
    stage: StageEvents
    event: int
    group: Group
    against: Group | None = None
    """The rounds that stray the other way, if this tests the contrast between the two."""
    inside: Group | None = None
    """The group that the rounds were first cut down to."""

    @property
    def log_p(self) -> float:
        return self.log_adjusted_p + self.log_weight

    def weighted(self, weight: float, log_weight: float = 0) -> "ScoreTest":
        """One more level of the Bonferroni correction. The two weights are multiplied."""
        more = log(weight) + log_weight
        return self._replace(
            log_adjusted_p=self.log_adjusted_p - more, log_weight=self.log_weight + more
        )


def strongest(tests: Sequence[ScoreTest]) -> ScoreTest:
    return min(tests, key=lambda test: test.log_adjusted_p)


def scan(
    record: Record, questions: Sequence[Question], left_out: float, percent: float
) -> Iterator[list[list[ScoreTest]]]:
    """By question and factor: each event's most extreme groups, unless the factor never varies.

    They are weighted for their group and tail, and not yet for their event or factor.
    """
    for question, sums in zip(questions, level_sums(record, questions, percent), strict=True):
        by_factor = zip(question.factors, sums, strict=True)
        yield [_tests_of(question, *each, left_out) for each in by_factor]


def _tests_of(question: Question, factor: Factor, sums: Array, left_out: float) -> list[ScoreTest]:
    present, events = np.flatnonzero(sums[: factor.levels, 0]), question.events
    if len(present) < (1 if factor.id == EVERY_ROUND else 2):
        return []
    rounds, moments = sums[present, 0], sums[present, 1:].reshape(len(present), -1, MOMENTS)
    # A factor with thousands of levels takes its events singly, which needs less memory.
    step = 1 if len(present) > _MANY_LEVELS else len(events)
    tests: list[ScoreTest] = []
    for start in range(0, len(events), step):
        some = slice(start, start + step)
        tests += _extremes(factor, present, rounds, events[some], moments[:, some], left_out)
    return [test._replace(inside=question.inside) for test in tests]


def _extremes(
    factor: Factor,
    present: Array,
    rounds: Array,
    events: list[tuple[StageEvents, int]],
    moments: Array,
    left_out: float,
) -> Iterator[ScoreTest]:
    """For each event: the most extreme group of the plainest kind, and that of any kind.

    The first is kept since another factor may be scanned inside it.
    """
    suits_players = np.array([stage.events[event].suits_players for stage, event in events])
    of_too_few = np.where(suits_players, weights.AGAINST_PLAYERS, 1 - weights.AGAINST_PLAYERS)
    log_tail_weights = np.log(np.column_stack([of_too_few, 1 - of_too_few]))

    kinds = candidates_of(factor, present, moments, rounds)
    starts = np.cumsum([0, *(len(kind.sums) for kind in kinds)]).tolist()
    log_weights = np.concatenate([kind.log_weights for kind in kinds])
    by_tail = log_tails(np.concatenate([kind.sums for kind in kinds]), left_out) - log_tail_weights
    log_adjusted_p = by_tail.min(axis=2) - log_weights[:, None]
    for column, (stage, event) in enumerate(events):
        of_event = log_adjusted_p[:, column]
        for best in sorted({int(of_event[: starts[1]].argmin()), int(of_event.argmin())}):
            kind = bisect_right(starts, best) - 1
            places = kinds[kind].places(best - starts[kind], column)
            groups = [Group(factor, present, each) for each in places]
            against = groups[1] if len(groups) > 1 else None
            tail = by_tail[best, column].argmin()
            log_weight = float(log_weights[best] + log_tail_weights[column, tail])
            yield ScoreTest(float(of_event[best]), log_weight, stage, event, groups[0], against)
