"""The one test of adaptation: a scan statistic over the groups of rounds that a factor picks.

In a fair game nothing known before a card comes says anything about it, so an event's residuals,
observed less expected, are martingale differences. Their sum over a group is the score statistic
for a change of the event's log-odds in that group. Each tail of each group is tested, and the
smallest p-value is kept, after a weighted Bonferroni correction for all of them.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np

from certification.audit.fairness import weights
from certification.audit.fairness.events import Residuals
from certification.audit.fairness.factors import EVERY_ROUND, Factor
from certification.audit.fairness.groups import Group, candidates_of
from certification.audit.fairness.saddlepoint import MOMENTS, log_tails
from certification.core.interface.odds import Array
from rng.compiled import compiled

_ROUNDS_AT_A_TIME = 4_096
_MANY_LEVELS = 500


class ScoreTest(NamedTuple):
    """Of one event in one group of rounds."""

    log_adjusted_p: float
    """The p-value divided by the weight. Both are logarithms, since they may be tiny."""
    log_weight: float
    stage: Residuals
    event: int
    group: Group
    against: Group | None = None
    """The rounds that stray the other way, if this tests the contrast between the two."""
    within: str = ""
    """The group that `stage` was first cut down to, in words."""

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
    stages: Sequence[Residuals], factors: Sequence[Factor], left_out: float
) -> Iterator[list[ScoreTest]]:
    """For each factor: each event's most extreme groups, or nothing if the factor never varies.

    They are weighted for their group and tail, and not yet for their event or factor.
    """
    events = [(stage, event) for stage in stages for event in range(len(stage.events))]
    for factor, sums in zip(factors, _sums_by_level(stages, factors), strict=True):
        present = np.flatnonzero(sums[: factor.levels, 0])
        tests: list[ScoreTest] = []
        if len(present) >= (1 if factor.id == EVERY_ROUND else 2):
            rounds, moments = sums[present, 0], sums[present, 1:].reshape(len(present), -1, MOMENTS)
            # A factor with thousands of levels takes its events singly, which needs less memory.
            step = 1 if len(present) > _MANY_LEVELS else len(events)
            for start in range(0, len(events), step):
                some = slice(start, start + step)
                tests += _extremes(
                    factor, present, rounds, events[some], moments[:, some], left_out
                )
        yield tests


def _extremes(
    factor: Factor,
    present: Array,
    rounds: Array,
    events: list[tuple[Residuals, int]],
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


def _sums_by_level(stages: Sequence[Residuals], factors: Sequence[Factor]) -> list[Array]:
    """The rounds, and then each event's moments."""
    count = len(factors[0].codes) if factors else 0
    columns = np.cumsum([1, *(MOMENTS * len(stage.events) for stage in stages)]).tolist()
    sums = [np.zeros((factor.levels + 1, columns[-1])) for factor in factors]
    firsts = np.arange(0, count + _ROUNDS_AT_A_TIME, _ROUNDS_AT_A_TIME, dtype=np.int32)
    bounds = [np.searchsorted(stage.rows, firsts) for stage in stages]
    for step, first in enumerate(firsts[:-1].tolist()):
        table = np.zeros((_ROUNDS_AT_A_TIME, columns[-1]), np.float32)
        table[:, 0] = 1
        for stage, ends, column in zip(stages, bounds, columns, strict=False):
            some = stage.only(slice(ends[step], ends[step + 1]))
            some.add_moments(some.rows - first, table, column)
        for factor, by_level in zip(factors, sums, strict=True):
            _add_up(factor.codes[first : first + _ROUNDS_AT_A_TIME], table, by_level)
    return sums


@compiled
def _add_up(codes: Array, table: Array, by_level: Array) -> None:
    for row in range(len(codes)):
        sums, values = by_level[codes[row]], table[row]
        for column in range(len(values)):
            sums[column] += values[column]


def by_trial(stage: Residuals) -> Residuals:
    """For factors that have a level for each of its rows, as its own choices do."""
    return replace(stage, rows=np.arange(len(stage.rows), dtype=np.int32))


def at_rows(factor: Factor, rows: Array) -> Factor:
    return replace(factor, codes=factor.codes[rows])
