"""A meter from row to row, checked exactly, for rounds that follow one another.

A row gives the meter to the penny only, so what is followed is the span of values that its level
could have: the meter, less all the stakes so far. After a wrong row there are two such spans, one
as if the row lied and one as if the meter jumped, and later rows pass if they fit either.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from certification.audit.jackpot.faults import MeterFault
from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.rounds import Money
from game.meter import meter_after

Span = tuple[int, int]

_SPANS_KEPT = 4
_SHORTEST_LEAP = 64
"""At least so many rows are tried at once, which changes the speed and never the result."""


class Misfit(NamedTuple):
    place: int
    """Of the reading that does not fit. The fault may be put down to the round before."""
    fault: MeterFault


class MeterFollower:
    def __init__(self, gap: Gap, money: Money) -> None:
        self._gap, self._money = gap, money
        self._readings = readings = gap.readings
        self.checked: Counter[str] = Counter()
        """The movements that were checked, by rule."""
        self.excused = 0
        """How many rises were put down to rounds whose place is unknown."""
        self._spans: list[Span] = []
        """Where the level may be. There are none if that is not known."""
        self._reach = _SHORTEST_LEAP
        self._is_shown = readings.is_shown
        self._gives_the_level = self._is_shown & readings.sound
        self._low = np.where(self._is_shown, readings.reading_minor, 0) * PENNY - gap.staked
        self._high = self._low + (readings.slack_minor + 1) * PENNY - 1
        is_odd = ~readings.sound | readings.repeated | readings.follows_a_gap | gap.is_an_award
        self._is_plain = ~is_odd & ~np.roll(gap.is_an_award, 1)

    def misfits(self) -> Iterator[Misfit]:
        """Those of the readings' own rounds."""
        readings, own = self._readings, self._readings.own
        at = readings.lead_in
        while at < own.stop:
            if readings.follows_a_gap[at]:
                self._spans = []
            if len(self._spans) == 1:
                at = self._leap(at)
            elif not self._spans and not self._gives_the_level[at]:
                # Nothing can be checked until a sound round has a reading.
                at += int(self._gives_the_level[at : own.stop].argmax()) or own.stop
                continue
            spans_before = self._spans
            fault = self._read(at) if self._is_shown[at] else None
            self._end_the_round(at, spans_before)
            if fault and at >= own.start:
                if fault.error_minor > 0 and self.excused < readings.unplaced:
                    self.excused += 1
                else:
                    yield Misfit(at, fault)
            at += 1

    def _leap(self, start: int) -> int:
        """Over plain rows that fit, to the last of them."""
        own, (low, high) = self._readings.own, self._spans[0]
        ahead = slice(start, min(start + self._reach, own.stop))
        is_shown = self._is_shown[ahead]
        lows = np.maximum.accumulate(np.where(is_shown, self._low[ahead].clip(min=low), low))
        highs = np.minimum.accumulate(np.where(is_shown, self._high[ahead].clip(max=high), high))
        count = int(np.append(self._is_plain[ahead] & (lows <= highs), False).argmin()) - 1
        self._reach = _SHORTEST_LEAP + 2 * count
        if count <= 0:
            return start
        self.checked["jackpot.contribution"] += int(
            is_shown[max(0, own.start - start) : count].sum()
        )
        self._spans = [(int(lows[count - 1]), int(highs[count - 1]))]
        return start + count

    def _read(self, at: int) -> MeterFault | None:
        readings, due = self._readings, self._spans
        shown = int(self._low[at]), int(self._high[at])
        rule = "jackpot.reset" if self._gap.is_an_award[at - 1] else "jackpot.contribution"
        self.checked[rule] += bool(due) and at >= readings.own.start
        if fitting := _within(due, shown):
            self._spans = fitting
            return None
        self._spans = [shown, *due][:_SPANS_KEPT]
        is_below_the_floor = readings.reading_minor[at] < self._gap.rules.floor_minor
        is_reported = readings.repeated[at] or is_below_the_floor
        return (
            self._blame(at, due, rule) if due and readings.sound[at] and not is_reported else None
        )

    def _end_the_round(self, at: int, spans_before: list[Span]) -> None:
        gap, readings = self._gap, self._readings
        award_minor, staked = int(readings.award_minor[at]), int(gap.staked[at])

        def after_the_award(level: int) -> int:
            return meter_after(gap.rules, level + staked, award_minor) - staked

        if award_minor and not readings.void[at]:
            self._spans = [(after_the_award(x), after_the_award(y)) for x, y in self._spans]
        if not readings.sound[at] or (award_minor and not self._is_shown[at]):
            self._spans = []
        elif readings.repeated[at]:
            # The round may have been played twice, or only listed twice.
            if_only_listed = _raised(spans_before, -int(gap.kept[at]))
            self._spans = [*self._spans, *if_only_listed][:_SPANS_KEPT]

    def _blame(self, at: int, due: list[Span], rule: str) -> MeterFault:
        gap, readings, money = self._gap, self._readings, self._money
        low, high = ((end + int(gap.staked[at])) // PENNY for end in due[0])
        expected = " or ".join(dict.fromkeys(map(money, (low, high))))
        found, row = int(readings.reading_minor[at]), int(readings.row[at])
        error_minor = found - (high if found > high else low)
        if readings.slack_minor[at]:
            award = f"one that fits a meter of {money(found)}"
            return MeterFault(row, "jackpot.share", f"the award of {expected}", award, error_minor)
        with_the_last_stake = _raised(due, int(gap.added[at - 1]))
        if readings.void[at - 1] and _within(with_the_last_stake, (self._low[at], self._high[at])):
            rule = "malfunction.refund"
        if rule != "jackpot.contribution":
            row, expected = int(readings.row[at - 1]), f"{expected} in the next round"
        return MeterFault(row, rule, expected, money(found), error_minor)


def _raised(spans: list[Span], amount: int) -> list[Span]:
    return [(low + amount, high + amount) for low, high in spans]


def _within(spans: list[Span], shown: Span) -> list[Span]:
    low, high = shown
    return [(max(x, low), min(y, high)) for x, y in spans if x <= high and y >= low]
