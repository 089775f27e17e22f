"""The level of a meter's gap from window to window, which shows a skim too slow for any one.

The blocks are large, and two neighbouring windows measure the block between them alike. So the
steps add up to the true move, and their noise does not pile up. Amounts are in micro units.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from certification.audit.jackpot.allowance import Allowance
from certification.audit.jackpot.faults import MeterFault
from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.rounds import Floats, Money
from certification.audit.jackpot.thresholds import (
    BLOCKS_IN_A_BAND,
    CLEAR,
    FEWEST_BLOCKS,
    LEAST_SCATTER,
    SCATTERS_IN_A_CROWD,
)
from game.meter import BASIS_POINTS
from specs.meter import MeterRules

_LOW, _HIGH = 0.1, 0.9
"""Open rounds raise a gap, so its level is low in a block. A few readings by an award are lower."""


class _Step(NamedTuple):
    """From one block to the next."""

    rise: float
    staked_minor: int
    waver: float
    awards: int
    row: int
    reading_minor: int


class Drift:
    def __init__(self, rules: MeterRules, block_size: int) -> None:
        self._rules, self._size = rules, block_size
        self._steps: list[_Step] = []
        self._broken: set[int] = set()
        """The starts of the windows in which a step is unknown."""
        self._breaks = 0
        self._open_stakes = self._left_open = 0.0
        self._is_whole = True

    def add(self, gap: Gap, start: int) -> None:
        """`start` is the window's place in the history."""
        readings, size = gap.readings, self._size
        first = max(0, readings.own.start + -(start + readings.own.start) % size - size)
        starts = range(first, min(readings.own.stop, len(readings) - size + 1), size)
        bounds = [_bounds(gap.gap[at : at + size]) for at in starts]
        for at, before, after in zip(starts[1:], bounds, bounds[1:], strict=False):
            if not (before and after) or gap.stretch[at - size] != gap.stretch[at + size - 1]:
                self._breaks += 1
                self._broken.add(start)
                continue
            staked_minor = int(gap.kept_minor_so_far[at] - gap.kept_minor_so_far[at - size])
            awards = int(gap.is_an_award[at : at + size].sum())
            place = gap.known[np.searchsorted(gap.known, at)]
            shown = int(readings.row[place]), int(readings.reading_minor[place])
            waver = after[1] - after[0] + PENNY
            self._steps.append(_Step(after[0] - before[0], staked_minor, waver, awards, *shown))
        allowance = Allowance(gap)
        self._open_stakes = max(self._open_stakes, allowance.open_stakes)
        self._left_open = max(self._left_open, allowance.left_open)
        self._is_whole &= readings.is_whole

    def unseen(self, by_window: Mapping[int, float]) -> float:
        """The largest lasting error that could be missed, given each window's by its start."""
        at_the_ends = 2 * max(by_window.values())
        past_breaks = sum(by_window[start] for start in sorted(self._broken))
        followed = float(np.ptp(self._levels())) + at_the_ends + past_breaks
        return min(followed, sum(by_window.values()))

    def is_in_doubt(self, unseen_in_a_window: float) -> bool:
        """Whether the level ranges further than rounds could be open, or makes a clear move."""
        if len(self._steps) < FEWEST_BLOCKS:
            return False
        levels, wavers = self._levels()[1:], np.array([x.waver for x in self._steps])
        if self._excess(levels) > max(self._open_stakes, CLEAR * unseen_in_a_window):
            return True
        band = max(1, len(levels) // BLOCKS_IN_A_BAND)
        about_a_line = levels - np.linspace(0, levels[-1], len(levels))
        narrower, wider = sorted((np.median(wavers[:band]), np.median(wavers[-band:])))
        scatter = max(np.ptp(np.quantile(about_a_line, (0.2, 0.8))), LEAST_SCATTER * wider)
        # The waver goes with the root of the number of rounds that are open.
        crowd = SCATTERS_IN_A_CROWD * (1 - (narrower / wider) ** 2)
        noise = scatter * (1 + crowd + np.sqrt(self._breaks)) + self._rounding()
        move = np.median(levels[-band:]) - np.median(levels[:band])
        return bool(abs(move) > CLEAR * max(noise, unseen_in_a_window) + self._left_open)

    def at_another_rate(self, money: Money) -> tuple[MeterRules, MeterFault] | None:
        """If the level drifts by more than could be open, and that one rate would hold it still."""
        staked_minor = np.cumsum([x.staked_minor for x in self._steps], dtype=np.float64)
        if len(self._steps) < FEWEST_BLOCKS or not np.ptp(staked_minor):
            return None
        levels, centred = self._levels()[1:], staked_minor - staked_minor.mean()
        more = round(centred @ levels / (centred @ centred))
        rate = self._rules.contribution_basis_points + more
        error = min(more * staked_minor[-1], levels[-1], key=abs)
        is_beyond_doubt = abs(error) > self._open_stakes + self._left_open + self._rounding()
        # Rounds that are missing could have added anything.
        if not is_beyond_doubt or (more > 0 and not self._is_whole):
            return None
        fits = [self._excess(levels - (more + x) * staked_minor) <= 0 for x in (-1, 0, 1)]
        if fits != [False, True, False] or not 0 <= rate <= BASIS_POINTS:
            return None
        last, error_minor = self._steps[-1], round(error / PENNY)
        expected, found = (
            f"about {money(last.reading_minor - error_minor)}",
            money(last.reading_minor),
        )
        fault = MeterFault(last.row, "jackpot.contribution", expected, found, error_minor)
        return replace(self._rules, contribution_basis_points=rate), fault

    def _levels(self) -> Floats:
        return np.cumsum([0, *(step.rise for step in self._steps)], dtype=np.float64)

    def _rounding(self) -> int:
        return PENNY * (1 + sum(step.awards for step in self._steps))

    def _excess(self, levels: Floats) -> float:
        """By how much the levels differ beyond their waver and the awards' rounding."""
        # One block may be out of line by itself, if it has many readings from beside an award.
        smoothed = np.median(sliding_window_view(levels, 3), axis=1)
        highest = (smoothed - [step.waver for step in self._steps[1:-1]]).max()
        return float(highest - smoothed.min()) - self._rounding()


def _bounds(gaps: Floats) -> list[float]:
    """Between which most of them lie. There are none if half are unknown."""
    known = gaps[~np.isnan(gaps)]
    return list(np.quantile(known, (_LOW, _HIGH))) if len(known) * 2 >= len(gaps) else []
