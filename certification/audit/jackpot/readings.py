"""One meter's rounds, in each of the orders in which they may have been played."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from certification.audit.jackpot.rounds import (
    NOT_RECORDED,
    UNNAMED,
    Codes,
    Flags,
    Integers,
    MeterRounds,
)

# These two keep the sums of an absurd history within 64 bits.
_LARGEST_STAKE_MINOR = 10**10
_LARGEST_READING_MINOR = 10**14


@dataclass(frozen=True)
class Readings:
    """In one order. `MeterRounds` says what the columns mean."""

    row: Integers
    """In the whole history."""
    player: Codes
    instant: Integers
    staked_minor: Integers
    reading_minor: Integers
    slack_minor: Integers
    award_minor: Integers
    void: Flags
    sound: Flags
    """Whether the round's effect on the meter is known."""
    repeated: Flags
    follows_a_gap: Flags
    is_by_time: bool
    is_proved: bool
    """Whether ids or times give the order. The order of a file is only a guess."""
    is_whole: bool
    """Whether nothing else can have raised the meter: no missing round, and no award put back."""
    unplaced: int
    """How many more rounds are known of, which could have been played at any point."""

    def __len__(self) -> int:
        return len(self.row)

    @property
    def is_shown(self) -> Flags:
        return np.asarray(self.reading_minor != NOT_RECORDED)

    @cached_property
    def most_tied(self) -> int:
        """How many other rounds may share a round's time, and so be in no known order with it."""
        return int(np.unique_counts(self.instant).counts.max()) - 1 if self.is_by_time else 0

    def without_ties(self) -> Readings:
        """Of the rounds that share a time, only the highest reading can be checked exactly."""
        if not self.is_by_time:
            return self
        is_last = np.append(np.diff(self.instant) != 0, True)
        tie = np.cumsum(is_last) - is_last
        is_tied = np.bincount(tie)[tie] > 1
        upsets = is_tied & ((self.award_minor > 0) | ~self.sound)
        is_unsound = np.isin(tie, tie[upsets])
        lacks_a_reading = np.isin(tie, tie[~self.is_shown])
        is_unsure = is_tied & (~is_last | self.void | is_unsound | lacks_a_reading)
        return replace(
            self,
            reading_minor=np.where(is_unsure, NOT_RECORDED, self.reading_minor),
            sound=self.sound & ~is_unsound,
        )


class Orders:
    """The orders that a history offers. It may be newest first, or sorted by something else."""

    def __init__(self, rounds: MeterRounds) -> None:
        self._rounds = rounds
        count = len(rounds.id_order)
        self._id_rank = np.empty(count, np.int64)
        self._id_rank[rounds.id_order] = np.arange(count)
        self._gaps_below = np.zeros(count, np.int64)
        self._unplaced = rounds.rows_lost
        if rounds.ids_are_shared:
            return
        if rounds.ids_are_one_series:
            self._gaps_below[rounds.id_order] = np.cumsum(rounds.ids_missing[rounds.id_order] > 0)
        else:
            self._unplaced += int(rounds.ids_missing.sum())

    def of(self, rows: Integers, unplaced: int) -> Iterator[Readings]:
        """`rows` are one meter's, in the order of the file."""
        rounds = self._rounds
        by_id = rows[np.argsort(self._id_rank[rows], kind="stable")]
        if rounds.ids_are_numbered:
            yield self._readings(by_id, unplaced, is_proved=rounds.ids_are_one_series)

        is_timed = rounds.instant[rows] != NOT_RECORDED
        timed, timeless = rows[is_timed], rows[~is_timed]
        if np.count_nonzero(rounds.readable[timeless]) * 10 < len(timed):
            keys = rounds.reading_minor[timed], ~rounds.void[timed], rounds.instant[timed]
            by_time = self._readings(timed[np.lexsort(keys)], unplaced + len(timeless), True)
            yield replace(by_time, is_by_time=True)

        yield self._readings(rows, unplaced, is_proved=False)
        yield self._readings(rows[::-1], unplaced, is_proved=False)
        if rounds.ids_are_one_series and not rounds.ids_are_numbered:
            yield self._readings(by_id, unplaced, is_proved=False)

    def _readings(self, order: Integers, unplaced: int, is_proved: bool) -> Readings:
        rounds = self._rounds
        reading_minor = rounds.reading_minor[order]
        is_shown = reading_minor != NOT_RECORDED
        sound = rounds.readable[order] & ~rounds.in_doubt[order]
        gaps_below = self._gaps_below[order]
        unplaced += self._unplaced
        is_one_count = rounds.ids_are_numbered and not rounds.ids_are_shared
        has_a_voided_award = (rounds.void[order] & (rounds.award_minor[order] > 0)).any()
        return Readings(
            row=order,
            player=rounds.player[order],
            instant=rounds.instant[order],
            staked_minor=rounds.staked_minor[order].clip(0, _LARGEST_STAKE_MINOR),
            reading_minor=np.where(
                is_shown, reading_minor.clip(0, _LARGEST_READING_MINOR), NOT_RECORDED
            ),
            slack_minor=rounds.slack_minor[order],
            award_minor=rounds.award_minor[order],
            void=rounds.void[order],
            sound=sound & (rounds.currency[order] != UNNAMED),
            repeated=rounds.repeated[order],
            follows_a_gap=np.diff(gaps_below, prepend=gaps_below[:1]) != 0,
            is_by_time=False,
            is_proved=is_proved,
            is_whole=is_one_count and not unplaced and not has_a_voided_award,
            unplaced=unplaced,
        )
