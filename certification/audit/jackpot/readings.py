"""The readings of one jackpot meter in the order of play, and what that order is."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.audit.jackpot.rounds import NOT_RECORDED, UNNAMED, Flags, Integers, MeterRounds
from game.meter import contribution, meter_after
from game.money import MICRO_PER_MINOR
from specs.meter import MeterRules

_LARGEST_STAKE_MINOR = 10**10
_LARGEST_METER_MINOR = 10**14
"""These keep the sums of an absurd history within 64 bits."""
_UNCHECKED_FOR_A_MISFIT = 20


@dataclass(frozen=True)
class Readings:
    row: Integers
    """In the whole history."""
    player: NDArray[np.int32]
    staked_minor: Integers
    meter_minor: Integers
    """At the draw, or `NOT_RECORDED`."""
    slack_minor: Integers
    """For a meter that is only implied by its award: how much higher it could be."""
    award_minor: Integers
    void: Flags
    sound: Flags
    """Whether its effect on the meter can be relied on."""
    is_a_repeat: Flags
    follows_a_gap: Flags
    may_linger: Flags
    """Whether it may have ended well after its draw, as a win that can be doubled does."""
    ties_with_the_next: Flags

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, part: Flags | slice) -> Readings:
        return Readings(**{name: column[part] for name, column in vars(self).items()})

    @property
    def is_shown(self) -> Flags:
        return np.asarray(self.meter_minor != NOT_RECORDED)


class Levels(NamedTuple):
    """Each reading less all that the rounds up to it have added and taken, in millionths.

    While the meter moves as it should and rounds do not overlap, these stay within a penny.
    """

    level: NDArray[np.float64]
    """NaN where there is no reading."""
    added: Integers
    removed: Integers
    """By an award."""
    stretch: Integers
    """A new one starts wherever the meter may have moved unseen."""

    @classmethod
    def of(cls, readings: Readings, jackpot: MeterRules) -> Levels:
        added = readings.staked_minor * contribution(jackpot, 1).amount_micro
        is_exact = readings.is_shown & (readings.slack_minor == 0)
        shown = np.where(is_exact, readings.meter_minor, 0) * MICRO_PER_MINOR
        has_an_award, removed = (readings.award_minor > 0) & ~readings.void, np.zeros_like(added)
        for at in np.flatnonzero(has_an_award & is_exact).tolist():
            removed[at] = shown[at] - meter_after(
                jackpot, int(shown[at]), int(readings.award_minor[at])
            )
        kept = added * ~readings.void - removed
        level = np.where(
            is_exact & readings.sound, shown - (np.cumsum(kept) - kept + added), np.nan
        )
        ends_one = ~readings.sound | readings.is_a_repeat | (has_an_award & ~is_exact)
        starts_one = readings.follows_a_gap | readings.is_a_repeat | np.roll(ends_one, 1)
        return cls(level, added, removed, np.cumsum(starts_one))

    def steps(self) -> NDArray[np.float64]:
        """From each reading to the next in its stretch."""
        known = ~np.isnan(self.level)
        return np.asarray(np.diff(self.level[known])[np.diff(self.stretch[known]) == 0])


@dataclass(frozen=True)
class Ordering:
    readings: Readings
    is_proved: bool
    """By the ids or the times. The order of a file is only a guess."""
    unplaced: int
    """How many rounds are known of, but could have been played at any point in it."""


def likeliest_order(rows: MeterRounds, members: Flags, jackpot: MeterRules) -> Ordering:
    """Of one meter's rounds. An export may be newest first, or sorted by something else."""
    best, least = None, 0.0
    for ordering in orderings(rows, members):
        steps = Levels.of(ordering.readings, jackpot).steps()
        misfits = np.count_nonzero(np.abs(steps) >= MICRO_PER_MINOR)
        if not misfits and len(steps) * 2 >= len(ordering.readings) - 1:
            return ordering
        # An order must not win by leaving little to check, nor a guess by a hair.
        cost = misfits + (len(ordering.readings) - len(steps)) / _UNCHECKED_FOR_A_MISFIT
        if best is None or cost * (1 if ordering.is_proved or not best.is_proved else 2) < least:
            best, least = ordering, cost
    assert best
    return best


def orderings(rows: MeterRounds, members: Flags) -> Iterator[Ordering]:
    instants = rows.instant
    in_the_file, by_id = np.flatnonzero(members), rows.id_order[members[rows.id_order]]
    unplaced = rows.rows_lost + int(rows.ids_missing.sum()) * (
        not rows.ids_are_one_series and not rows.ids_are_shared
    )
    if rows.ids_are_numbered:
        yield Ordering(_readings(rows, by_id), rows.ids_are_one_series, unplaced)
    is_timed = instants[in_the_file] != NOT_RECORDED
    timeless = in_the_file[~is_timed]
    if np.count_nonzero(rows.readable[timeless]) * 10 < len(in_the_file) - len(timeless):
        timed = in_the_file[is_timed]
        keys = rows.reading_minor[timed], ~rows.void[timed], instants[timed]
        by_time = timed[np.lexsort(keys)]
        readings = _without_ties(_readings(rows, by_time), instants[by_time])
        yield Ordering(readings, True, unplaced + len(timeless))
    for order in (in_the_file, in_the_file[::-1]):
        yield Ordering(_readings(rows, order), False, unplaced)
    if rows.ids_are_one_series and not rows.ids_are_numbered:
        yield Ordering(_readings(rows, by_id), False, unplaced)


def _readings(rows: MeterRounds, order: Integers) -> Readings:
    gaps_below = np.zeros(len(rows.void), np.int64)
    if rows.ids_are_one_series and not rows.ids_are_shared:
        gaps_below[rows.id_order] = np.cumsum(rows.ids_missing[rows.id_order] > 0)
    sound = rows.readable & ~rows.in_doubt & (rows.currency != UNNAMED)
    meter_minor = np.minimum(rows.reading_minor[order], _LARGEST_METER_MINOR)
    return Readings(
        row=order,
        player=rows.player[order],
        staked_minor=np.clip(rows.staked_minor[order], 0, _LARGEST_STAKE_MINOR),
        meter_minor=np.where(meter_minor == NOT_RECORDED, NOT_RECORDED, np.maximum(meter_minor, 0)),
        slack_minor=rows.slack_minor[order],
        award_minor=rows.award_minor[order],
        void=rows.void[order],
        sound=sound[order],
        is_a_repeat=rows.repeated[order],
        follows_a_gap=np.diff(gaps_below[order], prepend=gaps_below[order[:1]]) != 0,
        may_linger=np.ones(len(order), np.bool_)
        if rows.may_linger is None
        else rows.may_linger[order],
        ties_with_the_next=np.zeros(len(order), np.bool_),
    )


def _without_ties(readings: Readings, instants: Integers) -> Readings:
    """Of the rounds that share a time, only the highest reading is known to include them all."""
    is_last = np.append(np.diff(instants) != 0, True)
    tie = np.cumsum(is_last) - is_last
    is_tied = np.bincount(tie)[tie] > 1
    upsets = is_tied & ((readings.award_minor > 0) | ~readings.sound)
    is_unsound = np.isin(tie, tie[upsets])
    is_unsure = is_tied & (
        ~is_last | readings.void | is_unsound | np.isin(tie, tie[~readings.is_shown])
    )
    meter_minor = np.where(is_unsure, NOT_RECORDED, readings.meter_minor)
    return dataclasses.replace(
        readings,
        meter_minor=meter_minor,
        sound=readings.sound & ~is_unsound,
        ties_with_the_next=~is_last,
    )
