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
    History,
    Integers,
    MeterRounds,
)

# These two keep the sums of an absurd history within 64 bits.
_LARGEST_STAKE_MINOR = 10**10
_LARGEST_READING_MINOR = 10**14
_READINGS_TO_LEAD_IN = 64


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
    own: slice
    """The rounds to be judged. In a window, those on either side are its neighbours' to judge."""

    def __len__(self) -> int:
        return len(self.row)

    @property
    def is_shown(self) -> Flags:
        return np.asarray(self.reading_minor != NOT_RECORDED)

    @cached_property
    def lead_in(self) -> int:
        """From where the meter is followed, so that its level is known when `own` begins."""
        earlier = np.flatnonzero(self.is_shown[: self.own.start])[-_READINGS_TO_LEAD_IN:]
        return int(earlier[0] if len(earlier) else self.own.start)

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

    def __init__(
        self, rounds: MeterRounds, history: History, unplaced: int, has_a_voided_award: bool = False
    ) -> None:
        """`rounds` are one meter's. A window is told if any of the meter's awards was voided."""
        self._rounds, self._history, self._unplaced = rounds, history, unplaced
        self._has_a_voided_award = has_a_voided_award or voids_an_award(rounds)
        players = rounds.player_name.dictionary_encode().indices
        self._player: Codes = players.fill_null(UNNAMED).to_numpy()

    def __iter__(self) -> Iterator[Readings]:
        rounds, history = self._rounds, self._history
        by_id = np.lexsort((rounds.place, rounds.id_key))
        if history.ids_are_numbered:
            yield self._readings(by_id, is_proved=history.ids_are_one_series)
        is_timed = rounds.instant != NOT_RECORDED
        if are_mostly_timed(int(is_timed.sum()), int(rounds.readable[~is_timed].sum())):
            yield self.by_time()
        by_place = np.argsort(rounds.place)
        yield self._readings(by_place, is_proved=False)
        yield self._readings(by_place[::-1], is_proved=False)
        if history.ids_are_one_series and not history.ids_are_numbered:
            yield self._readings(by_id, is_proved=False)

    def as_they_are(self, is_proved: bool) -> Readings:
        return self._readings(np.arange(len(self._rounds)), is_proved)

    def by_time(self) -> Readings:
        rounds = self._rounds
        order = np.lexsort((rounds.place, rounds.reading_minor, ~rounds.void, rounds.instant))
        timed = order[rounds.instant[order] != NOT_RECORDED]
        return replace(self._readings(timed, is_proved=True), is_by_time=True)

    def _readings(self, order: Integers, is_proved: bool) -> Readings:
        rounds, history = self._rounds, self._history
        reading_minor = rounds.reading_minor[order]
        is_shown = reading_minor != NOT_RECORDED
        sound = rounds.readable & ~rounds.in_doubt & (rounds.currency_place != UNNAMED)
        gaps_below = rounds.gaps_below[order]
        unplaced = self._unplaced + len(rounds) - len(order)
        is_one_count = history.ids_are_numbered and not history.ids_are_shared
        return Readings(
            row=rounds.row[order],
            player=self._player[order],
            instant=rounds.instant[order],
            staked_minor=rounds.staked_minor[order].clip(0, _LARGEST_STAKE_MINOR),
            reading_minor=np.where(
                is_shown, reading_minor.clip(0, _LARGEST_READING_MINOR), NOT_RECORDED
            ),
            slack_minor=rounds.slack_minor[order],
            award_minor=rounds.award_minor[order],
            void=rounds.void[order],
            sound=sound[order],
            repeated=rounds.repeated[order],
            follows_a_gap=np.diff(gaps_below, prepend=gaps_below[:1]) != 0,
            is_by_time=False,
            is_proved=is_proved,
            is_whole=is_one_count and not unplaced and not self._has_a_voided_award,
            unplaced=unplaced,
            own=slice(0, len(order)),
        )


def voids_an_award(rounds: MeterRounds) -> bool:
    return bool((rounds.void & (rounds.award_minor > 0)).any())


def are_mostly_timed(timed: int, readable_but_timeless: int) -> bool:
    return readable_but_timeless * 10 < timed
