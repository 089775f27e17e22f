"""A meter from row to row, checked exactly, for rounds that follow one another.

A row gives it to the penny only, so what is followed is the span of values that it could have.
After a wrong row there are two such spans, one as if the row lied and one as if the meter jumped,
and later rows pass if they fit either.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from certification.audit.jackpot.readings import Readings
from certification.audit.jackpot.rounds import NOT_RECORDED, MeterFault
from game.meter import contribution, meter_after
from game.money import MICRO_PER_MINOR
from specs.meter import MeterRules

Span = tuple[int, int]

_SPANS_KEPT = 4
_SHORTEST_LEAP, _LONGEST_LEAP = 64, 65_536


class _Reading(NamedTuple):
    """One row of `Readings`."""

    row: int
    added_micro: int
    meter_minor: int | None
    slack_minor: int
    award_minor: int
    void: bool
    sound: bool
    is_a_repeat: bool


class MeterFollower:
    def __init__(self, readings: Readings, rules: MeterRules, money: Callable[[int], str]) -> None:
        self._readings, self._rules, self._money = readings, rules, money
        self.checked: Counter[str] = Counter()
        """The movements that were checked, by rule."""
        self._spans: list[Span] = []
        """Where the meter may stand before the next row. There are none if that is not known."""
        self._unreversed: list[Span] = []
        """Where it would stand if the void just before had been left in it."""
        self._previous: _Reading | None = None
        self._added = readings.staked_minor * contribution(rules, 1).amount_micro
        kept = self._added * ~readings.void
        self._added_before = np.cumsum(kept) - kept
        is_plain = readings.sound & ~readings.repeated & ~readings.follows_a_gap
        self._is_plain = is_plain & (readings.award_minor == 0)
        self._reach = _SHORTEST_LEAP

    def faults(self) -> Iterator[MeterFault]:
        readings, at = self._readings, 0
        unplaced = readings.unplaced
        while at < len(readings.row):
            if len(self._spans) == 1 and not (self._previous and self._previous.award_minor):
                at = self._leap(at)
            if readings.follows_a_gap[at]:
                self._spans, self._unreversed = [], []
            fault = self._follow(self._reading(at))
            if fault and unplaced and fault.error_minor > 0:
                unplaced -= 1  # A round whose place is unknown may be what raised the meter.
            elif fault:
                yield fault
            at += 1

    def _leap(self, start: int) -> int:
        """Over plain rows that fit, to the last of them, which a fault may be put down to."""
        ahead, (low, high) = slice(start, start + self._reach), self._spans[0]
        meters = self._readings.reading_minor[ahead]
        is_shown = meters != NOT_RECORDED
        risen = self._added_before[ahead] - self._added_before[start]
        # Where the meter must have stood at the start, for each reading to be right.
        implied = np.where(is_shown, meters, 0) * MICRO_PER_MINOR - risen - self._added[ahead]
        lows = np.maximum.accumulate(np.where(is_shown, np.maximum(implied, low), low))
        highs = np.minimum.accumulate(
            np.where(is_shown, np.minimum(implied + MICRO_PER_MINOR - 1, high), high)
        )
        fits = self._is_plain[ahead] & (lows <= highs)
        self._reach = min(4 * self._reach, _LONGEST_LEAP) if fits.all() else _SHORTEST_LEAP
        count = (len(fits) if fits.all() else int(fits.argmin())) - 1
        if count <= 0:
            return start
        self.checked["jackpot.contribution"] += int(is_shown[:count].sum())
        self._spans = [(int(lows[count - 1] + risen[count]), int(highs[count - 1] + risen[count]))]
        return start + count

    def _reading(self, at: int) -> _Reading:
        readings = self._readings
        meter_minor = int(readings.reading_minor[at])
        return _Reading(
            row=int(readings.row[at]),
            added_micro=int(self._added[at]),
            meter_minor=None if meter_minor == NOT_RECORDED else meter_minor,
            slack_minor=int(readings.slack_minor[at]),
            award_minor=int(readings.award_minor[at]),
            void=bool(readings.void[at]),
            sound=bool(readings.sound[at]),
            is_a_repeat=bool(readings.repeated[at]),
        )

    def _follow(self, reading: _Reading) -> MeterFault | None:
        added_micro, is_a_repeat = reading.added_micro, reading.is_a_repeat
        due = _raised(self._spans, added_micro)
        fault = None
        if reading.meter_minor is not None:
            shown = _span_shown(reading.meter_minor, reading.slack_minor)
            after_an_award = self._previous is not None and self._previous.award_minor > 0
            self.checked["jackpot.reset" if after_an_award else "jackpot.contribution"] += bool(due)
            if fitting := _within(due, shown):
                due = fitting
            else:
                is_reported = is_a_repeat or reading.meter_minor < self._rules.floor_minor
                if self._previous and due and reading.sound and not is_reported:
                    void_left_in = bool(_within(_raised(self._unreversed, added_micro), shown))
                    fault = _blame(self._previous, reading, due[0], void_left_in, self._money)
                due = [shown, *due][:_SPANS_KEPT]
        self._pass(reading, due, added_micro, is_a_repeat)
        return fault

    def _pass(
        self, reading: _Reading, spans: list[Span], added_micro: int, is_a_repeat: bool
    ) -> None:
        """Move on from the meter at a row's draw to the meter once its round has ended."""
        self._unreversed = spans if reading.void else []
        if reading.void or reading.award_minor:
            spans = [_after(reading, span, self._rules, added_micro) for span in spans]
        if not reading.sound or (reading.award_minor and reading.meter_minor is None):
            spans = []
        elif is_a_repeat:
            # The round may have been played twice, or only listed twice.
            spans = [*spans, *self._spans][:_SPANS_KEPT]
        self._spans, self._previous = spans, reading


def _span_shown(meter_minor: int, slack_minor: int) -> Span:
    return meter_minor * MICRO_PER_MINOR, (meter_minor + slack_minor + 1) * MICRO_PER_MINOR - 1


def _raised(spans: list[Span], added_micro: int) -> list[Span]:
    return [(low + added_micro, high + added_micro) for low, high in spans]


def _after(reading: _Reading, span: Span, rules: MeterRules, added_micro: int) -> Span:
    if reading.void:
        return span[0] - added_micro, span[1] - added_micro
    low, high = (meter_after(rules, end, reading.award_minor) for end in span)
    return low, high


def _within(spans: list[Span], shown: Span) -> list[Span]:
    low, high = shown
    return [(max(x, low), min(y, high)) for x, y in spans if x <= high and y >= low]


def _blame(
    previous: _Reading,
    reading: _Reading,
    due: Span,
    void_left_in: bool,
    money: Callable[[int], str],
) -> MeterFault:
    low, high, found = (
        due[0] // MICRO_PER_MINOR,
        due[1] // MICRO_PER_MINOR,
        reading.meter_minor or 0,
    )
    expected = " or ".join(dict.fromkeys(map(money, (low, high))))
    difference = found - (high if found > high else low)
    if reading.slack_minor:
        award = f"one that fits a meter of {money(found)}"
        return MeterFault(
            reading.row, "jackpot.share", f"the award of {expected}", award, difference
        )
    if void_left_in or previous.award_minor:
        rule = "malfunction.refund" if void_left_in else "jackpot.reset"
        return MeterFault(
            previous.row, rule, f"{expected} in the next round", money(found), difference
        )
    return MeterFault(reading.row, "jackpot.contribution", expected, money(found), difference)
