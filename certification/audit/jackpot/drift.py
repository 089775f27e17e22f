"""A move of a meter's level that goes one way, and whether open rounds could have made it.

They could not have made any of these, so each proves a fault:

- A sudden fall at which the meter runs backwards. Open rounds that end only hold it still.
- A steady fall, by more than all the rounds that could be open at once.
- A rise by as much, if no round can have been left out, or if it comes with an award.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.levels import Levels, Move, is_level, is_mended_by_sorting
from certification.audit.jackpot.rounds import NOT_RECORDED, Integers
from certification.audit.jackpot.unlisted import may_be_unlisted
from specs.meter import MeterRules

_ONE_WAY = 3
"""A move goes one way if it is so many times the greatest move the other way."""
_SCATTER_IN_A_WAVER = 0.4
"""Levels are taken to scatter by at least this part of the waver."""
_SCATTERS_IN_A_CROWD = 6
"""Open rounds may hold the level up by so many times its scatter."""
_CLEAR_FOR_A_PROOF, _CLEAR_FOR_A_DOUBT = 2.0, 1.5
_NEAREST_BLOCKS = 8
_NEAR, _AROUND = 16, 200
"""Numbers of rounds."""
_ABANDONED_SHARE = 0.05
"""Of all stakes, the most that abandoned rounds are taken to hold."""
_STAKES_FOR_A_RATE = 10


class Drift:
    def __init__(self, gap: Gap, levels: Levels, move: Move) -> None:
        self._gap, self._levels, self._move = gap, levels, move
        self._sign = 1 if levels.level[move.last] > levels.level[move.first] else -1
        self._span = slice(
            int(levels.start[move.first]), int(levels.start[move.last]) + levels.size
        )
        self.place = self._first_at_the_new_level()

        blocks = np.flatnonzero(levels.stretch == levels.stretch[move.first])
        middles = levels.start[blocks] + levels.size // 2
        count_before = np.clip(np.count_nonzero(middles < self.place), 1, len(blocks) - 1)
        self._before, self._after = blocks[:count_before], blocks[count_before:]
        before, after = levels.level[self._before], levels.level[self._after]
        self.error = float(np.quantile(after, 0.25) - np.quantile(before, 0.25))
        """How far the level has moved for good."""
        self._nearest = self._before[-_NEAREST_BLOCKS:], self._after[:_NEAREST_BLOCKS]
        level_before, level_after = (np.median(levels.level[side]) for side in self._nearest)
        self.step = float(level_after - level_before)
        """How far it has moved between the nearest blocks."""

    def is_proved(self) -> bool:
        is_a_fault = self._is_a_proved_rate() or self._is_a_proved_step()
        return is_a_fault and not is_mended_by_sorting(self._gap, abs(self.error) / 3)

    def _is_a_proved_step(self) -> bool:
        gap, levels = self._gap, self._levels
        fewest_blocks = max(2, gap.readings.most_open / levels.size)
        is_borne_out = min(len(self._before), len(self._after)) >= fewest_blocks
        if not is_borne_out or self._clearness < _CLEAR_FOR_A_PROOF:
            return False
        if self._may_be_a_late_award():
            return False
        if self._sign < 0:
            return self._runs_backwards and not self._may_be_a_few_rounds()
        is_beyond_open_rounds = self.error > gap.open_stakes + gap.abandoned_stakes
        has_no_other_cause = gap.readings.is_whole or self.award is not None
        return is_beyond_open_rounds and has_no_other_cause and self.steady_rules is None

    def is_suspect(self) -> bool:
        """A move that proves nothing may still be too plain for a pass."""
        return self._clearness > _CLEAR_FOR_A_DOUBT / (2 if self._runs_backwards else 1)

    @cached_property
    def award(self) -> int | None:
        """The place of the award with which the level moved, if there is one."""
        awards = np.flatnonzero(self._gap.is_an_award)
        near = awards[np.abs(awards - self.place) <= 2 * self._levels.size]
        return int(near[np.abs(near - self.place).argmin()]) if len(near) else None

    @cached_property
    def steady_rules(self) -> MeterRules | None:
        """If each third of the way has a fair part of the move, the rules that would level it."""
        gap, levels, (_, first, last) = self._gap, self._levels, self._move
        risen = levels.level[first : last + 1] - levels.level[first]
        thirds = np.linspace(0, len(risen) - 1, 4).round().astype(np.int64)
        if not (np.diff(risen[thirds]) * self._sign > abs(risen[-1]) / 8).all():
            return None
        staked_minor = np.cumsum(gap.readings.staked_minor * ~gap.readings.void)
        staked_by_then = staked_minor[levels.start[first : last + 1] + levels.size // 2]
        if not np.ptp(staked_by_then):
            return None
        # A basis point of a minor unit is one micro unit, so the slope is in basis points.
        slope = np.polyfit(staked_by_then - staked_by_then[0], risen, 1)[0]
        rate = gap.rules.contribution_basis_points + round(slope)
        return replace(gap.rules, contribution_basis_points=rate)

    def _is_a_proved_rate(self) -> bool:
        """Rounds that are abandoned or resumed make a slight drift too, but an uneven one."""
        gap, span = self._gap, self._span
        if self.steady_rules is None or (self._sign > 0 and not gap.readings.is_whole):
            return False
        if span.stop - span.start <= 4 * gap.readings.most_open:
            return False
        if np.median(self._levels.disorder) * 4 > gap.open_stakes:
            return False  # Two meters of much the same size would each get part of the stakes.
        beyond = self._move.least - gap.open_stakes - 2 * gap.stray_stakes[span].sum()
        if beyond > gap.top_stake + _ABANDONED_SHARE * gap.added[span].sum():
            return True
        is_large = beyond > _STAKES_FOR_A_RATE * gap.top_stake
        return is_large and is_level(Gap(gap.readings, self.steady_rules))

    def _first_at_the_new_level(self) -> int:
        """It is where the share of gaps below the mean of the two levels changes, by CUSUM."""
        size, ends = self._levels.size, self._levels.level[[self._move.first, self._move.last]]
        gaps = self._gap.gap[self._span]
        is_low = np.where(np.isnan(gaps), np.nan, gaps < ends.mean())
        usual = (np.nanmean(is_low[:size]) + np.nanmean(is_low[-size:])) / 2
        sums = np.nancumsum(is_low - usual) * self._sign
        place = self._span.start + int(sums[:-1].argmax()) + 1
        return place + int(np.isnan(self._gap.gap[place : self._span.stop]).argmin())

    @cached_property
    def _clearness(self) -> float:
        """How many times the move exceeds what chance and a change in the crowd could make."""
        levels, (before, after) = self._levels, self._nearest
        moved = min(self.error * self._sign, self.step * self._sign)
        moved -= levels.rounding[after[-1]] - levels.rounding[before[0]]
        scatter = max(levels.scatter(side, _SCATTER_IN_A_WAVER) for side in (before, after))
        crowd = _SCATTERS_IN_A_CROWD * self._change_of_pace()
        return float(moved / (scatter * (1 + crowd) + PENNY))

    def _change_of_pace(self) -> float:
        """From 0, if rounds come as fast after the move as before, to 1 if that is not known."""
        instant, reach = self._gap.readings.instant, max(64, 4 * self._levels.size)
        paces = []
        for side in (instant[: self.place][-reach:], instant[self.place :][:reach]):
            known = side[side != NOT_RECORDED]
            if len(known) < 2 or not np.ptp(known):
                return 1
            paces.append((len(known) - 1) / np.ptp(known))
        return float(1 - min(paces) / max(paces))

    @cached_property
    def _runs_backwards(self) -> bool:
        """Whether readings go down at a fall, and not just because rounds end out of turn."""
        gap, fall = self._gap, -self.error
        around = np.arange(max(0, self.place - _AROUND), min(len(gap.meter), self.place + _AROUND))
        places = around[~np.isnan(gap.meter[around])]
        before, after = places[places < self.place], places[places >= self.place]
        if fall <= 0 or len(places) < _NEAR or not len(before):
            return False
        before, after = before[-_NEAR:], after[:_NEAR]
        if np.median(gap.meter[before]) - np.median(gap.meter[after]) > fall / 4:
            return True
        is_sudden = (
            np.quantile(gap.gap[before], 0.25) - np.quantile(gap.gap[after], 0.25) > fall / 3
        )
        return bool(is_sudden) and self._steps_backwards(places)

    def _steps_backwards(self, places: Integers) -> bool:
        """A small fall is soon made good by new stakes, so only the next readings show it."""
        gap, fall = self._gap, -self.error
        medians = np.median(sliding_window_view(gap.meter[places], 3), axis=1)
        drops, distances = medians[:-3] - medians[3:], np.abs(places[3:-2] - self.place)
        drop = drops[distances <= 1].max(initial=0)
        usual_drop = np.quantile(drops[distances > 3], 0.99)
        if drop > max(fall / 4, 2 * usual_drop) + PENNY:
            return True
        # A round that was open for long lets the gap fall by its own stake when it ends.
        stakes = gap.added[max(0, self.place - 2 * _NEAR) : self.place + 2 * _NEAR]
        if (np.abs(stakes - fall) < fall / 3).any():
            return False
        steps = np.diff(gap.meter[places])[np.abs(places[1:] - self.place) <= 3]
        return bool(drop > fall / 4 + PENNY or (np.abs(steps + fall) < fall / 2).any())

    def _may_be_a_late_award(self) -> bool:
        """A winner whose reading is out of line was drawn far from its place, as was its award."""
        gap, levels = self._gap, self._levels
        allowed = _SCATTERS_IN_A_CROWD * np.median(levels.waver) + gap.top_stake
        awards = np.flatnonzero(np.abs(gap.taken - abs(self.error)) * 2 < gap.taken)
        blocks_before = (np.searchsorted(levels.start, awards) - 1).clip(0)
        return bool((np.abs(gap.gap[awards] - levels.level[blocks_before]) > allowed).any())

    def _may_be_a_few_rounds(self) -> bool:
        """Whether voids, rounds of another meter or an unlisted round could make the fall."""
        gap, fall = self._gap, -self.error
        near = slice(max(0, self.place - _NEAR // 2), self.place + _NEAR // 2)
        voided = (gap.added[near] - gap.kept[near]).sum()
        size = self._levels.size
        strayed = gap.stray_stakes[max(0, self.place - size) : self.place + size].sum()
        if fall < max(voided, 2 * strayed) + 3 * gap.added.mean() + 2 * PENNY:
            return True
        is_unlisted = may_be_unlisted(gap, np.array([self.place]), np.array([fall]))[0]
        return bool(is_unlisted and (self.award is None or fall <= gap.top_stake))


def drifts(gap: Gap, scales: list[Levels]) -> Iterator[Drift]:
    for levels in scales:
        fall, rise = levels.moves(_SCATTER_IN_A_WAVER)
        for move, other in ((fall, rise), (rise, fall)):
            if move.least > _ONE_WAY * max(0, other.least) + PENNY:
                yield Drift(gap, levels, move)
