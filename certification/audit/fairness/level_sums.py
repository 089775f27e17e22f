"""The moments of events, summed over the rounds at each level of each factor."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from certification.audit.fairness.events import Residuals, StageEvents
from certification.audit.fairness.factors import Factor
from certification.audit.fairness.groups import Group
from certification.audit.fairness.record import Levels, Record, RecordedBlock
from certification.audit.fairness.saddlepoint import MOMENTS
from certification.core.interface.odds import Array
from rng.compiled import compiled

_ROUNDS_AT_A_TIME = 2_048
_MANY_LEVELS = 255


class Question(NamedTuple):
    """Which events to sum, and by which factors."""

    stages: Sequence[StageEvents]
    factors: Sequence[Factor]
    event: int | None = None
    """With one stage: the only one of its events."""
    inside: Group | None = None
    """With one stage: the only rounds that count."""

    @property
    def events(self) -> list[tuple[StageEvents, int]]:
        every = [(stage, event) for stage in self.stages for event in range(len(stage.events))]
        return every if self.event is None else [every[self.event]]


class Asked(NamedTuple):
    """A question as a worker gets it."""

    widths: dict[str, int]
    """By stage: how many events."""
    factors: list[Levels]
    event: int | None
    inside: tuple[Levels, Array] | None

    @classmethod
    def of(cls, question: Question, record: Record) -> "Asked":
        widths = {x.id: len(x.events) if question.event is None else 1 for x in question.stages}
        group = question.inside
        inside = (record.levels[group.factor], group.levels()) if group else None
        return cls(widths, [record.levels[x] for x in question.factors], question.event, inside)

    @property
    def columns(self) -> list[str]:
        return [levels.column for levels in (*self.factors, *(self.inside or ())[:1])]

    def of_one_stage(self, block: RecordedBlock) -> tuple[Residuals, list[Array]] | None:
        """The rows that count, and each factor's level in them."""
        (name,) = self.widths
        if name not in block.stages:
            return None
        rows: Array | slice = slice(None)
        if self.inside:
            rows = np.flatnonzero(self.inside[1][block.by_row(self.inside[0], name)])
        codes = [block.by_row(levels, name, rows) for levels in self.factors]
        return block.stages[name].only(rows, self.event), codes


def level_sums(record: Record, questions: Sequence[Question], percent: float) -> list[list[Array]]:
    """By question, factor and level: the rounds, and then each event's moments. It is one pass."""
    totals = [
        [np.zeros((x.levels + 1, 1 + MOMENTS * len(question.events))) for x in question.factors]
        for question in questions
    ]
    asked = [Asked.of(question, record) for question in questions]
    columns = [column for each in asked for column in each.columns]
    for answers in record.map(partial(_of_a_block, asked), columns, percent):
        for of_question, answer in zip(totals, answers, strict=True):
            for total, (levels, sums) in zip(of_question, answer, strict=False):
                total[levels] += sums
    return totals


def _of_a_block(
    asked: list[Asked], block: RecordedBlock
) -> list[list[tuple[Array | slice, Array]]]:
    return [_answer(each, block) if each.factors else [] for each in asked]


def _answer(asked: Asked, block: RecordedBlock) -> list[tuple[Array | slice, Array]]:
    """For each factor: some of its levels, and their sums."""
    stages: list[tuple[Residuals, Array] | None]
    if len(asked.widths) > 1:
        stages = [(x, x.rows) if x else None for x in map(block.stages.get, asked.widths)]
        codes = list(map(block.by_round, asked.factors))
    elif of_one := asked.of_one_stage(block):
        stage, codes = of_one
        stages = [(stage, np.arange(len(stage.rows), dtype=np.int32))]
    else:
        return []

    columns = np.cumsum([1, *(MOMENTS * width for width in asked.widths.values())]).tolist()
    answer: list[tuple[Array | slice, Array]] = []
    for place, levels in enumerate(asked.factors):
        present: Array | slice = slice(None)
        count = levels.number + 1
        if count > _MANY_LEVELS:  # A block has only a few of them.
            is_present = np.bincount(codes[place]) > 0
            codes[place] = (np.cumsum(is_present) - 1).astype(np.uint16).take(codes[place])
            present, count = np.flatnonzero(is_present), int(is_present.sum())
        answer.append((present, np.zeros((count, columns[-1]))))
    codes = list(map(np.array, codes))  # Read-only ones would need the loop compiled once more.
    for first in range(0, len(codes[0]), _ROUNDS_AT_A_TIME):
        table = np.zeros((_ROUNDS_AT_A_TIME, columns[-1]), np.float32)
        table[:, 0] = 1
        bounds = np.array([first, first + _ROUNDS_AT_A_TIME], np.int32)
        for found, column in zip(stages, columns, strict=False):
            if found:
                stage, places = found
                some = slice(*np.searchsorted(places, bounds))
                stage.only(some).add_moments(places[some] - first, table, column)
        for each, (_, sums) in zip(codes, answer, strict=True):
            _add_up(each[first : first + _ROUNDS_AT_A_TIME], table, sums)
    return answer


@compiled
def _add_up(codes: Array, table: Array, by_level: Array) -> None:
    for row in range(len(codes)):
        sums, values = by_level[codes[row]], table[row]
        for column in range(len(values)):
            sums[column] += values[column]
