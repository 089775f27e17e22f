"""The gap between a meter's readings and what its rounds have put in and taken out.

It is the meter's level, plus the stakes of the other rounds that are open at the reading. So
overlap makes it waver, and only a fault moves its level for good. Amounts are in micro units.
"""

from dataclasses import replace
from functools import cached_property
from typing import get_args

import numpy as np

from certification.audit.jackpot.readings import Readings
from certification.audit.jackpot.rounds import Flags, Floats, Integers
from game.meter import BASIS_POINTS, contribution, meter_after
from game.money import MICRO_PER_MINOR
from specs.meter import MeterRules, Reset

PENNY = MICRO_PER_MINOR


class Gap:
    """Each array has a value for each round."""

    def __init__(self, readings: Readings, rules: MeterRules) -> None:
        self.readings, self.rules = readings, rules
        self.added: Integers = readings.staked_minor * contribution(rules, 1).amount_micro
        self.kept: Integers = self.added * ~readings.void
        """What the round added for good, which for a void is nothing."""
        self.mean_stake = float(self.added.mean())
        self.staked: Integers = np.cumsum(self.kept) - self.kept + self.added
        """What the reading holds of this round's stake and of the earlier ones."""

        is_exact = readings.is_shown & (readings.slack_minor == 0)
        shown = np.where(readings.is_shown, readings.reading_minor, 0) * PENNY
        self.is_an_award: Flags = readings.award_minor > 0
        self.taken: Integers = np.zeros_like(self.added)
        """What its award took from the meter."""
        for at in np.flatnonzero(self.is_an_award & is_exact & ~readings.void).tolist():
            left = meter_after(rules, int(shown[at]), int(readings.award_minor[at]))
            self.taken[at] = shown[at] - left

        taken_before = np.cumsum(self.taken) - self.taken
        meter = np.where(readings.is_shown & readings.sound, shown + taken_before, np.nan)
        self.meter: Floats = np.where(is_exact, meter, np.nan)
        """The reading as it would be if no award had been taken, or NaN if there is none to use."""
        self.gap: Floats = self.meter - self.staked
        self.rough: Floats = meter - self.staked
        """The gap, also where a reading is only implied by an award."""
        self.known: Integers = np.flatnonzero(~np.isnan(self.gap))

        takes_an_unknown_sum = self.is_an_award & (~is_exact | readings.void)
        ends_one = ~readings.sound | readings.repeated | takes_an_unknown_sum
        starts_one = readings.follows_a_gap | readings.repeated | np.roll(ends_one, 1)
        self.stretch: Integers = np.cumsum(starts_one)
        """A new one starts at each break, where the meter may have moved unseen."""
        self.upsets: Integers = self.stretch + np.cumsum(self.is_an_award)
        """How many breaks and awards there have been."""

    def stretch_at(self, place: int) -> slice:
        start, stop = np.searchsorted(self.stretch, self.stretch[place] + np.arange(2)).tolist()
        return slice(start, stop)

    def unread_before(self, place: int) -> slice:
        """The rounds since the last reading that can be used."""
        earlier = self.known[: np.searchsorted(self.known, place)]
        return slice(int(earlier[-1]) + 1 if len(earlier) else 0, place)

    def differences(self, values: Floats | Integers) -> Floats:
        """From each reading to the next one in its stretch."""
        follows = np.diff(self.stretch[self.known]) == 0
        return np.asarray(np.diff(values[self.known])[follows], np.float64)

    @cached_property
    def steps(self) -> Floats:
        return self.differences(self.gap)

    @property
    def breaks(self) -> int:
        """Those that have no reading between them count as one."""
        own, (first, last) = self.readings.own, self.stretch[[0, -1]]
        is_broken = np.diff(self.stretch[self.known], prepend=first, append=last) != 0
        # A break is counted with the reading that follows it, or else with the last round.
        places = np.append(self.known, len(self.gap) - 1)
        count = np.count_nonzero(is_broken & (places >= own.start) & (places < own.stop))
        # A window cannot hold its first reading to one that is further back than it reaches.
        return int(count) + int(0 < own.start == self.readings.lead_in)

    @cached_property
    def misfits(self) -> int:
        """How many steps are too large for rounding."""
        return int(np.count_nonzero(np.abs(self.steps) >= PENNY))

    @cached_property
    def kept_minor_so_far(self) -> Integers:
        return np.cumsum(self.readings.staked_minor * ~self.readings.void)

    @property
    def other_resets(self) -> list[MeterRules]:
        return [replace(self.rules, reset=x) for x in get_args(Reset) if x != self.rules.reset]

    def rules_with_more(self, basis_points: float) -> MeterRules:
        rate = np.clip(self.rules.contribution_basis_points + round(basis_points), 0, BASIS_POINTS)
        return replace(self.rules, contribution_basis_points=int(rate))
