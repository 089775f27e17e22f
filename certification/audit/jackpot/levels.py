"""The level to which a meter's gap keeps coming back, in each block of rounds.

Between awards a meter rises, so sorting a block's readings puts them in the order in which they
were taken, whatever the ids and the clocks say. Each reading then holds the stakes of the rounds
that were read before it, and of those that were still open. The block's level is its lowest gap.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.rounds import Floats, Integers
from certification.audit.jackpot.thresholds import FEWEST_BLOCKS, SMALLEST_BLOCK

_BLOCKS_WHEN_SORTED = 32


class Levels(NamedTuple):
    """Each array has a value for each block that can be used."""

    size: int
    start: Integers
    level: Floats
    carried: Floats
    """What the level has been rid of: its moves at breaks, where nothing is known."""
    waver: Floats
    """How far the gap usually is from its level."""
    disorder: float
    """How far sorting usually moved a reading."""
    rounds: int
    """How many rounds the blocks span, from each to the next in its stretch."""
    own_pairs: int
    """How many pairs of the readings' own rounds are among those."""
    edge: int
    """An error within so many rounds of an end of the history is not between two blocks."""

    def rounds_of(self, blocks: slice) -> slice:
        return slice(int(self.start[blocks][0]), int(self.start[blocks][-1]) + self.size)

    def block_at(self, places: Integers) -> Integers:
        """The last block to start by each place, or else the first."""
        return (np.searchsorted(self.start, places, side="right") - 1).clip(0)

    def distances(self, gap: Gap) -> Floats:
        """How far each reading is from the level of the last block before it."""
        levels = (self.level + self.carried)[self.block_at(np.arange(len(gap.gap)) - self.size)]
        return np.asarray(np.abs(gap.rough - levels) - gap.readings.slack_minor * PENNY)

    @property
    def excess(self) -> float:
        """By how much the levels differ beyond their waver."""
        return float((self.level - self.waver).max() - self.level.min()) - PENNY


def levels_at_every_scale(gap: Gap) -> Iterator[Levels]:
    """In blocks of 8 rounds, of 16 and so on, since nothing says how long a round stays open."""
    size = SMALLEST_BLOCK
    while size * FEWEST_BLOCKS <= len(gap.gap):
        places = _usable_blocks(gap, size)
        if np.bincount(gap.stretch[places[:, 0]]).max(initial=0) >= FEWEST_BLOCKS:
            levels = _levels(gap, places)
            # Blocks are too small if sorting moves their readings by much of what they add.
            if levels.disorder <= size * gap.mean_stake / 4:
                yield levels
        size *= 2


def is_level(gap: Gap) -> bool:
    """Whether, at some scale, the waver and the awards' rounding explain every difference."""
    return any(x.excess <= PENNY * gap.is_an_award.sum() for x in levels_at_every_scale(gap))


def is_mended_by_sorting(gap: Gap, within: float) -> bool:
    """Whether the gap stays `within` so much if the rounds are in the order of their readings.

    Then the ids or the times may be at fault, as when a clock is put back. Sorting only spreads a
    true error over more rounds.
    """
    if len(gap.known) < SMALLEST_BLOCK * FEWEST_BLOCKS:
        return False
    order = gap.known[np.argsort(gap.meter[gap.known], kind="stable")]
    gaps = gap.meter[order] - np.cumsum(gap.kept[order])
    blocks = np.array_split(gaps, min(len(gaps) // SMALLEST_BLOCK, _BLOCKS_WHEN_SORTED))
    return bool(np.ptp([block.min() for block in blocks]) < within)


def _usable_blocks(gap: Gap, size: int) -> Integers:
    """The places of each block's rounds. Blocks share a few, so as to reach both ends."""
    count = len(gap.gap)
    starts = np.linspace(0, count - size, -(-count // size)).astype(np.int64)
    # Beside an award or a break, a round may have been read on either side of it.
    margin = size // 2 + gap.readings.most_tied
    first, last = (starts - margin).clip(0), (starts + size + margin).clip(0, count) - 1
    is_clear = gap.upsets[first] == gap.upsets[last]
    is_clear &= np.diff(np.searchsorted(gap.known, [starts, starts + size]), axis=0)[0] * 2 >= size
    return np.asarray(starts[is_clear & ~gap.is_an_award[first], None] + np.arange(size))


def _levels(gap: Gap, places: Integers) -> Levels:
    starts, size, listed = places[:, 0], places.shape[1], gap.meter[places]
    order = np.take_along_axis(places, np.argsort(listed, axis=1, kind="stable"), axis=1)
    meters, kept = gap.meter[order], gap.kept[order]
    gaps = meters - (gap.staked[starts] - gap.added[starts])[:, None] - np.cumsum(kept, axis=1)
    # The lowest readings may have been taken before rounds of the previous block were staked.
    gaps = np.sort(gaps[:, size // 4 :], axis=1)
    level = gaps[:, 0]
    median = gaps[np.arange(len(gaps)), np.count_nonzero(~np.isnan(gaps), axis=1) // 2]
    moved = np.nansum(np.abs(meters - listed), axis=1) / size
    # A round with no reading sorts last, although its stake may be in the others' readings.
    unread = np.where(np.isnan(meters), kept, 0).sum(axis=1)
    waver = np.maximum(median - level, moved) + unread + PENNY

    follows = np.diff(gap.stretch[starts]) == 0
    carried = np.append(0, np.cumsum(np.diff(level) * ~follows))
    rounds = int(np.diff(starts)[follows].sum()) + size
    own = gap.readings.own
    own_pairs = int(np.diff(starts.clip(own.start, own.stop))[follows].sum())
    own_pairs += (size - 1) * (own.stop == len(gap.gap))
    disorder = float(np.median(moved))
    edge = int(max(starts[0] + size, len(gap.gap) - starts[-1]))
    return Levels(size, starts, level - carried, carried, waver, disorder, rounds, own_pairs, edge)
