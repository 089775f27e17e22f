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
from certification.audit.fairness.factors import EVERY_ROUND, Factor, every_round
from certification.audit.fairness.groups import Candidates, Group, candidates_of
from certification.audit.fairness.level_sums import Question, level_sums
from certification.audit.fairness.record import Record
from certification.audit.fairness.saddlepoint import EXCESS, MOMENTS, log_tails
from certification.core.interface.odds import Array, OutcomeSet

LEAST_ROUNDS = 20
"""In a group that is tested."""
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


def log_weights_of_tails(event: OutcomeSet) -> Array:
    """For too few, and for too many."""
    of_too_few = weights.AGAINST_PLAYERS if event.suits_players else 1 - weights.AGAINST_PLAYERS
    return np.log([of_too_few, 1 - of_too_few])


def strongest(tests: Sequence[ScoreTest]) -> ScoreTest:
    return min(tests, key=lambda test: test.log_adjusted_p)


def scan(
    record: Record, questions: Sequence[Question], left_out: float, percent: float
) -> Iterator[list[tuple[Array, list[ScoreTest]]]]:
    """By question and factor: its sums, and if it varies, each event's most extreme group.

    They are weighted for their group and tail, and not yet for their event or factor.
    """
    for question, sums in zip(questions, level_sums(record, questions, percent), strict=True):
        answers = []
        for factor, each in zip(question.factors, sums, strict=True):
            moments = each[:, 1:].reshape(len(each), -1, MOMENTS)
            answers.append(
                (each, most_extreme_of(factor, each[:, 0], question.events, moments, left_out))
            )
        yield answers


def of_all_and_of_each(
    stage: StageEvents,
    factor: Factor,
    rounds: Array,
    moments: Array,
    left_out: float,
    alone: bool = False,
) -> list[ScoreTest]:
    """For sums by name, from outside the record. With `alone`, it tests one name at a time only."""
    events = [(stage, event) for event in range(len(stage.events))]
    of_each = (
        []
        if factor.id == EVERY_ROUND
        else most_extreme_of(factor, rounds, events, moments, left_out, alone)
    )
    if alone:
        return of_each
    in_all = rounds.sum(keepdims=True), events, moments.sum(axis=0, keepdims=True)
    of_all = most_extreme_of(every_round(), *in_all, left_out)
    return [test.weighted(0.5 if of_each else 1) for test in (*of_all, *of_each)]


def most_extreme_of(
    factor: Factor,
    rounds: Array,
    events: list[tuple[StageEvents, int]],
    moments: Array,
    left_out: float,
    alone: bool = False,
) -> list[ScoreTest]:
    present = np.flatnonzero(rounds[: factor.levels])
    if len(present) < (1 if factor.id == EVERY_ROUND else 2):
        return []
    # A factor with thousands of levels takes its events singly, which needs less memory.
    step = 1 if len(present) > _MANY_LEVELS else len(events)
    tests: list[ScoreTest] = []
    for start in range(0, len(events), step):
        some = slice(start, start + step)
        kinds = candidates_of(factor, present, moments[present, some], rounds[present])
        kinds = kinds[:1] if alone else kinds
        tests += _extremes(factor, present, rounds[present], events[some], kinds, left_out)
    return tests


def _extremes(
    factor: Factor,
    present: Array,
    rounds: Array,
    events: list[tuple[StageEvents, int]],
    kinds: list[Candidates],
    left_out: float,
) -> Iterator[ScoreTest]:
    """For each event: the most extreme group."""
    log_tail_weights = np.array([log_weights_of_tails(x.events[event]) for x, event in events])
    starts = np.cumsum([0, *(len(kind.sums) for kind in kinds)]).tolist()
    log_weights = np.concatenate([kind.log_weights for kind in kinds])
    by_tail = log_tails(np.concatenate([kind.sums for kind in kinds]), left_out) - log_tail_weights
    log_adjusted_p = by_tail.min(axis=2) - log_weights[:, None]

    def groups_of(candidate: int, column: int) -> list[Group]:
        kind = bisect_right(starts, candidate) - 1
        places = kinds[kind].places(candidate - starts[kind], column)
        return [Group(factor, present, each) for each in places]

    for column, (stage, event) in enumerate(events):
        of_event = log_adjusted_p[:, column]
        best = int(of_event.argmin())
        while of_event[best] < 0 and any(
            _is_a_handful(group, rounds, kinds[0].sums[:, column])
            for group in groups_of(best, column)
        ):
            of_event[best] = 0
            best = int(of_event.argmin())
        group, *against = groups_of(best, column)
        tail = by_tail[best, column].argmin()
        log_weight = float(log_weights[best] + log_tail_weights[column, tail])
        yield ScoreTest(float(of_event[best]), log_weight, stage, event, group, *against)


def _is_a_handful(group: Group, rounds: Array, of_plain_groups: Array) -> bool:
    """However unlikely a few rounds may be, a flaw in the export is likelier still."""
    if group.factor.scale != "nominal":
        return bool(rounds[group.places].sum() < LEAST_ROUNDS)
    # The plain groups of names are the names themselves.
    excess, are_few = of_plain_groups[group.places, EXCESS], rounds[group.places] < LEAST_ROUNDS
    return bool(are_few.all() or abs(excess[are_few].sum()) > abs(excess[~are_few].sum()))
