"""The moments of events, summed over the rounds at each level of each factor."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from certification.audit.fairness.events import StageEvents
from certification.audit.fairness.factors import Factor
from certification.audit.fairness.groups import Group
from certification.audit.fairness.record import Levels, Record, RecordedBlock
from certification.audit.fairness.saddlepoint import MOMENTS
from certification.core.interface.odds import Array
from rng.compiled import compiled

_BYTES_AT_A_TIME = 2**19
"""Of moments, which then stay in the processor's cache for every factor."""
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

    def rows_that_count(self, block: RecordedBlock) -> Array:
        """Of its one stage."""
        (name,) = self.widths
        if not self.inside:
            return np.arange(len(block.stages[name].rows), dtype=np.int32)
        levels, flags = self.inside
        return np.flatnonzero(flags.take(block.by_row(levels, name))).astype(np.int32)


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
    if asked.widths.keys().isdisjoint(block.stages):
        return []
    if len(asked.widths) > 1:
        stages = {name: (stage, stage.rows) for name, stage in block.stages.items()}
        count, places = len(block.codes), [np.arange(len(block.codes), dtype=np.int32)] * 2
    else:
        (name,), rows = asked.widths, asked.rows_that_count(block)
        stage = block.stages[name].only(rows if asked.inside else slice(None), asked.event)
        count, every = len(stage.rows), np.arange(len(stage.rows), dtype=np.int32)
        stages, places = {name: (stage, every)}, [stage.rows, rows]

    columns = np.cumsum([1, *(MOMENTS * width for width in asked.widths.values())]).tolist()
    tables = []
    for levels in asked.factors:
        if levels.covariate is None:
            codes, where = block.by_round(levels), places[0]
        else:
            codes, where = block.by_row(levels, *asked.widths), places[1]
        tables.append(_LevelTable.of(codes, where, levels.number + 1, columns[-1]))
    step = _BYTES_AT_A_TIME // (4 * columns[-1])
    for first in range(0, count, step):
        moments = np.zeros((min(step, count - first), columns[-1]), np.float32)
        moments[:, 0] = 1
        for name, column in zip(asked.widths, columns, strict=False):
            if name in stages:
                stage, own = stages[name]
                some = slice(*np.searchsorted(own, np.array([first, first + step], np.int32)))
                stage.only(some).add_moments(own[some] - first, moments, column)
        for table in tables:
            _add_up(table.codes, table.places[first : first + step], moments, table.sums)
    return [(table.levels, table.sums) for table in tables]


class _LevelTable(NamedTuple):
    codes: Array
    places: Array
    """Where each row that counts has its code."""
    levels: Array | slice
    sums: Array

    @classmethod
    def of(cls, codes: Array, places: Array, levels: int, width: int) -> "_LevelTable":
        if levels <= _MANY_LEVELS:
            return cls(codes, places, slice(None), np.zeros((levels, width)))
        # A block has only a few of them.
        is_present = np.bincount(codes) > 0
        codes = (np.cumsum(is_present) - 1).astype(np.uint16).take(codes)
        present = np.flatnonzero(is_present)
        return cls(codes, places, present, np.zeros((len(present), width)))


@compiled
def _add_up(codes: Array, places: Array, moments: Array, by_level: Array) -> None:
    for row in range(len(places)):
        sums, values = by_level[codes[np.uint32(places[row])]], moments[row]
        for column in range(len(values)):
            sums[column] += values[column]
