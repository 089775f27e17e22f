"""The gap between a meter's readings and what its rounds have put in and taken out.

While rounds follow one another, an honest meter's gap stays within a penny. Where they overlap, a
reading also holds the stakes of the other open rounds, so the gap wavers, but it keeps coming back
to one level. Only a fault moves that level for good. Amounts here are in micro units.
"""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from certification.audit.jackpot.readings import Readings
from certification.audit.jackpot.rounds import Flags, Integers
from game.meter import contribution, meter_after
from game.money import MICRO_PER_MINOR
from specs.meter import MeterRules

Floats = NDArray[np.float64]

PENNY = MICRO_PER_MINOR
_ABANDONED_ROUNDS = 3


class Gap:
    """Each array has a value for each round."""

    def __init__(self, readings: Readings, rules: MeterRules) -> None:
        self.readings, self.rules = readings, rules
        self.added: Integers = readings.staked_minor * contribution(rules, 1).amount_micro
        self.kept: Integers = self.added * ~readings.void
        """What the round added for good, which for a void is nothing."""

        is_exact = readings.is_shown & (readings.slack_minor == 0)
        shown = np.where(is_exact, readings.reading_minor, 0) * PENNY
        self.is_an_award: Flags = readings.award_minor > 0
        self.taken: Integers = np.zeros_like(self.added)
        """What its award took from the meter."""
        for at in np.flatnonzero(self.is_an_award & is_exact & ~readings.void).tolist():
            left = meter_after(rules, int(shown[at]), int(readings.award_minor[at]))
            self.taken[at] = shown[at] - left

        taken_before = np.cumsum(self.taken) - self.taken
        self.meter: Floats = np.where(is_exact & readings.sound, shown + taken_before, np.nan)
        """The reading as it would be if no award had been taken, or NaN if there is none to use."""
        self.kept_before: Integers = np.cumsum(self.kept) - self.kept
        self.staked: Integers = self.kept_before + self.added
        """What the reading holds of this round's stake and of the earlier ones."""
        self.gap: Floats = self.meter - self.staked

        takes_an_unknown_sum = self.is_an_award & (~is_exact | readings.void)
        ends_one = ~readings.sound | readings.repeated | takes_an_unknown_sum
        starts_one = readings.follows_a_gap | readings.repeated | np.roll(ends_one, 1)
        self.stretch: Integers = np.cumsum(starts_one)
        """A new one starts at each break, where the meter may have moved unseen."""

    @cached_property
    def steps(self) -> tuple[Integers, Floats]:
        """The place of each reading that follows another in its stretch, and how the gap moved."""
        known = np.flatnonzero(~np.isnan(self.gap))
        follows = np.diff(self.stretch[known]) == 0
        return known[1:][follows], np.diff(self.gap[known])[follows]

    @cached_property
    def misfits(self) -> int:
        """How many steps are too large for rounding."""
        return int(np.count_nonzero(np.abs(self.steps[1]) >= PENNY))

    @cached_property
    def top_stake(self) -> float:
        """The most that any one round adds."""
        return float(self.added.max())

    @cached_property
    def open_stakes(self) -> float:
        """What is added by as many rounds as could be open at once."""
        return self.readings.most_open * float(self.added.mean())

    @cached_property
    def stray_stakes(self) -> Integers:
        """What each round adds whose reading is far from its neighbours', as another meter's is."""
        known = np.flatnonzero(~np.isnan(self.gap))
        neighbours = sliding_window_view(np.pad(self.gap[known], 2, mode="reflect"), 5)
        distances = np.abs(self.gap[known] - np.median(neighbours, axis=1))
        is_a_stray = np.zeros(len(self.gap), np.bool_)
        is_a_stray[known] = distances > self.open_stakes + self.top_stake
        return self.added * is_a_stray

    @property
    def abandoned_stakes(self) -> float:
        """What may be added by a few rounds that are left open, and so are never listed."""
        return _ABANDONED_ROUNDS * self.top_stake
