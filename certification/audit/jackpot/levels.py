"""The level to which a meter's gap keeps coming back, in each block of rounds.

Between awards a meter rises, so sorting a block's readings puts them in the order in which they
were taken, whatever the ids and the clocks say. Each reading then holds the stakes of the rounds
that were read before it, and of those that were still open. The block's level is its lowest gap.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certification.audit.jackpot.gap import PENNY, Floats, Gap
from certification.audit.jackpot.rounds import Integers

_SMALLEST_BLOCK = 8
_FEWEST_BLOCKS = 3
_BLOCKS_WHEN_SORTED = 32


class Move(NamedTuple):
    """A change of level, from one block to a later one."""

    least: float
    """How much of it the waver does not explain."""
    first: int
    last: int


@dataclass(frozen=True)
class Levels:
    """Each array has a value for each block that can be used."""

    size: int
    start: Integers
    stretch: Integers
    level: Floats
    waver: Floats
    """How far the gap usually is from its level, and so how far open rounds may have raised it."""
    rounding: Integers
    """What the awards so far may have taken unseen: a reading hides its fraction of a penny."""
    disorder: Floats
    """How far sorting moved a reading, on average."""

    @classmethod
    def of(cls, gap: Gap, size: int) -> Levels:
        places = _usable_blocks(gap, size)
        starts, listed = places[:, 0], gap.meter[places]
        order = np.argsort(listed, axis=1, kind="stable")
        meters = np.take_along_axis(listed, order, axis=1)
        kept = np.take_along_axis(gap.kept[places], order, axis=1)
        gaps = meters - gap.kept_before[starts, None] - np.cumsum(kept, axis=1)
        # The lowest readings may have been taken before rounds of the previous block were staked.
        gaps = np.sort(gaps[:, size // 4 :], axis=1)

        level = gaps[:, 0]
        median = gaps[np.arange(len(gaps)), np.count_nonzero(~np.isnan(gaps), axis=1) // 2]
        disorder = np.nan_to_num(np.abs(meters - listed)).mean(axis=1)
        # A round with no reading sorts last, although its stake may be in the others' readings.
        unread = np.where(np.isnan(meters), kept, 0).sum(axis=1)
        waver = np.maximum(median - level, disorder) + unread + PENNY
        rounding = PENNY * np.cumsum(gap.is_an_award)[starts]
        return cls(size, starts, gap.stretch[starts], level, waver, rounding, disorder)

    @cached_property
    def runs(self) -> list[Integers]:
        """The blocks of each stretch that is long enough to show a drift."""
        runs = np.split(np.arange(len(self.start)), np.flatnonzero(np.diff(self.stretch)) + 1)
        return [run for run in runs if len(run) >= _FEWEST_BLOCKS]

    def moves(self, wavers: float = 1) -> tuple[Move, Move]:
        """The greatest fall and the greatest rise, beyond so many times the waver."""
        high, low = self.level, self.level - wavers * self.waver - PENNY
        fall = max(_fall(run, low + self.rounding, high + self.rounding) for run in self.runs)
        rise = max(_fall(run, -high, -low) for run in self.runs)
        return fall, rise

    @cached_property
    def excess(self) -> float:
        """By how much the levels differ beyond their waver."""
        return max(0, *(move.least for move in self.moves()))

    @property
    def rounds(self) -> int:
        """How many lie within blocks that are compared, or between them."""
        return sum(int(np.ptp(self.start[run])) + self.size for run in self.runs)

    def scatter(self, blocks: Integers, least_wavers: float) -> float:
        """How far these blocks' levels lie apart, if their outliers are left out."""
        if len(blocks) < _FEWEST_BLOCKS:
            return float(self.waver[blocks].max())
        levels = np.sort(self.level[blocks])
        lowest = levels[1] if len(levels) > 4 else levels[0]
        return float(max(levels[-2] - lowest, least_wavers * np.median(self.waver[blocks])))

    def unseen(self) -> float:
        """The largest lasting error between two blocks that the levels leave room for."""
        room = 0.0
        for run in self.runs:
            low, high = self.level[run] - self.waver[run], self.level[run]
            room = max(room, _room_for_a_fall(low, high), _room_for_a_fall(-high, -low))
        return room + self.excess


def levels_at_every_scale(gap: Gap) -> list[Levels]:
    """In blocks of 8 rounds, of 16 and so on, since nothing says how long a round stays open."""
    scales = []
    size = _SMALLEST_BLOCK
    while size * _FEWEST_BLOCKS <= len(gap.gap):
        levels = Levels.of(gap, size)
        # Blocks are too small if sorting moves their readings by much of what they add.
        if levels.runs and np.median(levels.disorder) <= size * gap.added.mean() / 4:
            scales.append(levels)
        size *= 2
    return scales


def is_level(gap: Gap) -> bool:
    """Whether, at some scale, the waver explains all that the level does."""
    return any(not levels.excess for levels in levels_at_every_scale(gap))


def is_mended_by_sorting(gap: Gap, within: float) -> bool:
    """Whether the gap stays `within` so much if the rounds are in the order of their readings.

    Then the ids or the times may be at fault, as when a clock is put back. Sorting only spreads a
    true error over more rounds.
    """
    known = np.flatnonzero(~np.isnan(gap.meter))
    if len(known) < _SMALLEST_BLOCK * _FEWEST_BLOCKS:
        return False
    order = known[np.argsort(gap.meter[known], kind="stable")]
    gaps = gap.meter[order] - np.cumsum(gap.kept[order])
    blocks = np.array_split(gaps, min(len(gaps) // _SMALLEST_BLOCK, _BLOCKS_WHEN_SORTED))
    return bool(np.ptp([block.min() for block in blocks]) < within)


def _usable_blocks(gap: Gap, size: int) -> Integers:
    """The places of each block's rounds. Blocks share a few, so as to reach both ends."""
    count = len(gap.gap)
    starts = np.linspace(0, count - size, -(-count // size)).astype(np.int64)
    # Beside an award or a break, a round may have been read on either side of it.
    first, last = (starts - size // 2).clip(0), (starts + size + size // 2).clip(0, count) - 1
    awards = np.append(0, np.cumsum(gap.is_an_award))
    is_clear = (awards[first] == awards[last + 1]) & (gap.stretch[first] == gap.stretch[last])
    places: Integers = starts[is_clear, None] + np.arange(size)
    return np.asarray(places[np.isnan(gap.meter[places]).sum(axis=1) * 2 <= size])


def _fall(run: Integers, low: Floats, high: Floats) -> Move:
    """The greatest fall from one block's `low` to a later one's `high`."""
    falls = np.maximum.accumulate(low[run])[:-1] - high[run[1:]]
    last = int(falls.argmax()) + 1
    first = int(low[run[:last]].argmax())
    return Move(float(falls.max()), int(run[first]), int(run[last]))


def _room_for_a_fall(low: Floats, high: Floats) -> float:
    most_before = np.minimum.accumulate(high)[:-1]
    least_after = np.maximum.accumulate(low[::-1])[::-1][1:]
    return float((most_before - least_after).max())
