"""Change points: the band of a meter's levels before a point, against the band after it."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.levels import Levels
from certification.audit.jackpot.rounds import NOT_RECORDED, Floats
from certification.audit.jackpot.swings import FALL, RISE, Swings
from certification.audit.jackpot.thresholds import (
    ALIKE,
    BLOCKS_IN_A_BAND,
    CLEAR,
    FEWEST_BLOCKS,
    LEAST_SCATTER,
    LEFT_OPEN,
    NEAR,
    PLACE_MISSED_BY,
    SCATTERS_IN_A_CROWD,
    STRAYS_FOR_A_HABIT,
)


class Move:
    """Of the level, from one band of blocks to a later one."""

    def __init__(self, gap: Gap, levels: Levels, before: slice, after: slice) -> None:
        self.gap, self.levels, self._bands = gap, levels, (before, after)
        self.is_sudden = before.stop == after.start
        self.rounds = levels.rounds_of(slice(before.start, after.stop))
        self._old_level = float(np.median(levels.level[before]))
        self.step = float(np.median(levels.level[after])) - self._old_level
        self.direction = RISE if self.step > 0 else FALL
        self.other_way = 0.0
        """The greatest step in the other direction, in blocks of the same size."""
        self.scatter = max(map(self._scatter, self._bands))

        all_before, all_after = levels.level[: before.stop], levels.level[after.start :]
        self.fewest_blocks = min(len(all_before), len(all_after))
        overall = np.quantile(all_after, 0.25) - np.quantile(all_before, 0.25)
        as_read = self.step + np.median(levels.carried[after]) - np.median(levels.carried[before])
        self.lasting = float(min(np.sign(self.step) * np.array([self.step, overall, as_read])))
        """How much of the step holds for the whole history, whatever happened at its breaks."""

    def _scatter(self, band: slice) -> float:
        levels, waver = self.levels.level[band], np.median(self.levels.waver[band])
        low, high = np.quantile(levels, (0.2, 0.8), method="nearest")
        least = waver * (LEAST_SCATTER if len(levels) >= FEWEST_BLOCKS else 1)
        return float(max(high - low, least))

    def _pace(self, band: slice) -> float:
        """In rounds to a microsecond, or 0 if that is not known."""
        instants = self.gap.readings.instant[self.levels.rounds_of(band)]
        instants = instants[instants != NOT_RECORDED]
        return len(instants) / np.ptp(instants) if len(instants) and np.ptp(instants) else 0

    @cached_property
    def noise(self) -> float:
        """How far chance, a change in the crowd, breaks and awards' rounding may move the level."""
        slower, faster = sorted(map(self._pace, self._bands))
        narrower, wider = sorted(np.median(self.levels.waver[band]) for band in self._bands)
        # If the waver has changed, so may the time for which rounds stay open.
        is_known = slower and wider < CLEAR * narrower
        crowd = SCATTERS_IN_A_CROWD * (1 - slower / faster if is_known else 1)
        breaks = np.sqrt(np.ptp(self.gap.stretch[self.rounds]))
        rounding = PENNY * (1 + self.gap.is_an_award[self.rounds].sum())
        return float(self.scatter * (1 + crowd + breaks) + rounding)

    @property
    def is_beyond_the_waver(self) -> bool:
        """An abandoned round or two move the level for good, so that much does not count."""
        return self.lasting > CLEAR * self.scatter + LEFT_OPEN * self.gap.mean_stake

    @property
    def is_one_way(self) -> bool:
        return self.is_beyond_the_waver and self.lasting > CLEAR * self.other_way

    @property
    def is_clear(self) -> bool:
        return self.is_one_way and self.lasting > CLEAR * self.noise

    @cached_property
    def place(self) -> int:
        """Where the share of gaps below a line between the two levels changes, by CUSUM."""
        known, size = self.gap.known, self.levels.size
        places = known[slice(*np.searchsorted(known, [self.rounds.start, self.rounds.stop]))]
        gaps = self.gap.gap[places] - self.levels.carried[self.levels.block_at(places)]
        # Open rounds raise a gap and never lower it, so the line is drawn near the higher level.
        is_low = gaps < self._old_level + max(0, self.step) - abs(self.step) / 4
        usual = (is_low[:size].mean() + is_low[-size:].mean()) / 2
        sums = np.cumsum(is_low - usual) * np.sign(self.step)
        return int(places[sums[:-1].argmax() + 1])

    @cached_property
    def award(self) -> int | None:
        """The place of the award with which the level moved, if there is one."""
        awards = np.flatnonzero(self.gap.is_an_award)
        near = awards[np.abs(awards - self.place) <= 2 * self.levels.size]
        if not self.is_sudden or not len(near):
            return None
        return int(near[np.abs(near - self.place).argmin()])

    @property
    def runs_backwards(self) -> bool:
        return bool(self._widths_that_drop)

    @property
    def may_be_a_late_end(self) -> bool:
        """Whether a round that was long open may have ended here, among readings out of order.

        The gap then falls by just that round's stake. A drop in the readings beside it proves
        nothing if they often drop as far, as they do when the clocks differ.
        """
        stakes = self.gap.kept[max(0, self.place - NEAR) : self.place + NEAR]
        # The levels on both sides are read to the penny.
        is_one_stake = (np.abs(stakes + self.step) <= 2 * PENNY).any()
        return bool(is_one_stake) and all(map(self._often_drops, self._widths_that_drop))

    @cached_property
    def _widths_that_drop(self) -> list[int]:
        """Of running medians of the readings that drop at the place, by about as much as the gap.

        Open rounds that end only hold the meter still. New stakes soon make a small fall good, but
        a narrow median fails where readings are out of order, so several widths are tried.
        """
        if not self.is_sudden:
            return []
        known, fall, widths = self.gap.known, -self.step, []
        at = int(np.searchsorted(known, self.place))
        for width in (1, 3, 7, 15):
            reach = width + PLACE_MISSED_BY
            meter = self.gap.meter[known[max(0, at - reach) : at + reach]]
            if len(meter) >= 2 * width:
                drop = _drops(meter, width).max()
                if fall / ALIKE + PENNY < drop < fall * ALIKE:
                    widths.append(width)
        return widths

    def _often_drops(self, width: int) -> bool:
        """Whether that median drops by about as much in other places, with no void near."""
        gap, reach = self.gap, NEAR + width
        are_alike = _drops(gap.meter[gap.known], width) > -self.step / ALIKE
        places = gap.known[np.flatnonzero(are_alike) + width]
        accounted = np.sort(np.append(np.flatnonzero(gap.readings.void), self.place))
        first, last = np.searchsorted(accounted, [places - reach, places + reach])
        # A wide median drops at several places in a row, which count as one.
        are_apart = np.diff(places[first == last], prepend=-np.inf) > width
        return bool(are_apart.sum() >= STRAYS_FOR_A_HABIT)


def _drops(meter: Floats, width: int) -> Floats:
    """From the median of each run of so many readings to that of the next run."""
    medians = np.median(sliding_window_view(meter, width), axis=1)
    return np.asarray(medians[:-width] - medians[width:])


def greatest_moves(gap: Gap, levels: Levels, whole: Swings) -> list[Move]:
    """The greatest fall and the greatest rise, by moving sums, and the move from end to end."""
    count, band = len(levels.level), BLOCKS_IN_A_BAND
    smoothed = np.median(sliding_window_view(np.pad(levels.level, 1, "edge"), 3), axis=1)
    sums, points = np.append(0, np.cumsum(smoothed - smoothed[0])), np.arange(1, count)
    before, after = points.clip(max=band), (count - points).clip(max=band)
    steps = (sums[points + after] - sums[points]) / after
    steps -= (sums[points] - sums[points - before]) / before
    scores = steps / np.sqrt(1 / before + 1 / after)
    moves = [
        Move(gap, levels, slice(max(0, point - band), point), slice(point, point + band))
        for point in points[[scores.argmin(), scores.argmax()]].tolist()
    ]
    width = int(np.clip(count // band, 1, band))
    moves.append(Move(gap, levels, slice(0, width), slice(count - width, count)))
    for move in moves:
        move.other_way = max(-np.sign(move.step) * other.step for other in moves)
        move.other_way = max(move.other_way, whole.towards(-move.direction, levels.size))
    return moves
