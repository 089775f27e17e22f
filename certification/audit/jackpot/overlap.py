"""The jackpot meter where rounds overlap, so that others stake between a deal and its draw.

A history lists its rounds as they were dealt or as they ended, and does not say which. Each way
binds every reading, however the deals and draws were interleaved. A meter is wrong only if it
breaks the bounds of both.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.audit.jackpot.readings import Levels, Readings
from certification.audit.jackpot.rounds import UNNAMED, Flags, Integers
from game.money import MICRO_PER_MINOR

Floats = NDArray[np.float64]

_PENNY = MICRO_PER_MINOR
_NEAR, _AROUND, _FAR = 8, 16, 1_024
"""Numbers of rounds."""
_TRIED_AT_ONCE = 16_384
_LONGEST_BLOCK, _ENOUGH_FOR_A_FLOOR = 256, 64


class Misfit(NamedTuple):
    """A reading that no interleaving gives."""

    at: int
    off_micro: float
    lasts: bool
    """Whether it is proof: the readings beside it bear it out, and no void explains it."""


class Stretch:
    """Rounds between which the meter cannot have moved unseen."""

    def __init__(self, readings: Readings, levels: Levels, part: slice, reach: int) -> None:
        """`reach` is for how many rounds one may stay open, where nothing else shows its end."""
        self._all_awards, self._all_removed = readings.award_minor, levels.removed
        self._start, readings = part.start, readings[part]
        added, level = levels.added[part], levels.level[part]
        count, places = len(added), np.arange(len(added))
        self._added, self._kept = added, np.cumsum(added * ~readings.void)
        self._may_linger = readings.may_linger
        self._reach, self._top_stake = reach, int(levels.added.max())

        # Rounds that share a time may have been dealt in any order.
        ends = np.append(np.flatnonzero(~readings.ties_with_the_next[:-1]), count - 1)
        tie = np.searchsorted(ends, places)
        tie_end, tie_start = ends[tie], np.append(0, ends[:-1] + 1)[tie]
        # A player ends one round before starting another.
        self._previous_own, next_own = _own_neighbours(readings.player)
        self._last_dealt = np.append(tie_end, count)[next_own]
        self._last_dealt -= np.append(tie_start == tie_end, False)[next_own]

        # A void's stake stays in the meter until it is reversed.
        void_end = np.where(next_own < count, self._last_dealt + 1, places + reach)
        self._voided = _while_open(added * readings.void, tie_start, void_end)
        # If rounds are listed as they ended, it was there before its own row too.
        void_start = np.maximum(self._previous_own, places - reach).clip(0)
        self._ever_voided = _while_open(added * readings.void, tie_start[void_start], void_end)
        self._top_void = np.maximum.accumulate(added * readings.void)
        self._lows = self._kept[np.where(places == tie_end, places, tie_start)] - np.where(
            places == tie_end, 0, (added * ~readings.void)[tie_start]
        )
        self._highs = np.maximum.accumulate(self._kept[tie_end] + self._voided)
        self._is_blurred = bool((self._highs > self._lows).any())
        self._open = _while_open(added, tie_start[self._previous_own.clip(0)], tie_end + 1)

        awards = np.flatnonzero(levels.removed[part])
        self._at = np.flatnonzero(~np.isnan(level) & ~_beside(awards, level, levels.removed[part]))
        self.level = level[self._at]
        self._meter = self.level + (self._kept + added * readings.void)[self._at]
        """As if no award had been taken from it."""
        self._slack = _PENNY * (1 + np.searchsorted(awards, self._at))
        """Readings and awards are known only to the penny."""

    def misfits_as_dealt(self) -> Iterator[Misfit]:
        """A reading holds the stakes of all the rounds up to its own, or up to some later one."""
        start = 0
        while start < len(self._at):
            bases, at, step = self._bases(start), start + 1, _NEAR
            while len(bases) and at < len(self._at):
                fits = np.logical_and.accumulate(self._fits(bases, slice(at, at + step)), axis=1)
                if fitting := int(fits.any(axis=0).sum()):
                    bases, at = bases[fits[:, fitting - 1]], at + fitting
                    step = min(2 * step, max(1, _TRIED_AT_ONCE // len(bases)))
                    continue
                later = self._fits(bases, slice(at + 1, at + 1 + _AROUND))
                has_moved = later.sum(axis=1).max() * 4 < later.shape[1] * 3
                off = float(self.level[at] - bases.max())
                # The fault may lie with the first reading, which a void could have raised.
                around = slice(max(start, at - 4 * _AROUND), at + _AROUND)
                has_another_base = self._fits(self.level[around], around).all(axis=1).any()
                lasts = has_moved and at - start >= _NEAR and not has_another_base
                yield self._misfit(at, off, bool(lasts) or self._is_beyond_all_stakes(at, off))
                at, step = at + 1, _NEAR
                if has_moved:
                    break
            start = at

    def _is_beyond_all_stakes(self, at: int, off_micro: float) -> bool:
        """Whether no later rounds could raise a reading so far, and no voids could lower it."""
        own = self._at[at]
        later = self._kept[min(self._last_dealt[own], len(self._kept) - 1)] - self._kept[own]
        return bool(abs(off_micro) > later * (off_micro > 0) + self._reach * self._top_stake)

    def _bases(self, first: int) -> Floats:
        """Where the meter may have stood before the stretch, to judge by one reading."""
        own = self._at[first]
        dealt = slice(own, min(self._last_dealt[own] + 1, own + _FAR))
        lows, highs = self._lows[dealt], self._highs[dealt]
        soon = self.level[first : first + _AROUND]
        is_at_the_end = len(self._added) - own <= self._reach and dealt.stop > len(self._added)
        is_long_open = dealt.stop == own + _FAR and soon[0] - soon.min() > (lows[-1] - lows[0]) / 2
        if is_at_the_end or is_long_open or (highs - lows).sum() > _TRIED_AT_ONCE * _PENNY:
            return np.empty(0)
        held = [
            np.arange(x, y + _PENNY, _PENNY).clip(x, y) for x, y in zip(lows, highs, strict=True)
        ]
        return np.asarray(self._meter[first] - np.unique(np.concatenate(held)))

    def _fits(self, bases: Floats, part: slice) -> Flags:
        """For each base and each reading."""
        own, slack, count = self._at[part], self._slack[part], len(self._added)
        held = self._meter[part] - bases[:, None]
        # A base that was taken beside a void or a tie is known less closely.
        slack = slack + _PENNY // 2 * self._is_blurred
        last = np.searchsorted(self._highs, held - slack, side="right").clip(own)
        is_listed = last <= self._last_dealt[own].clip(0, count - 1)
        is_listed &= self._lows[last.clip(0, count - 1)] < held + slack
        is_unlisted = (last == count) & (self._last_dealt[own] == count)
        is_unlisted &= held <= self._highs[-1] + self._unlisted(own)
        return np.asarray(is_listed | is_unlisted)

    def _unlisted(self, own: Integers) -> Integers:
        """The most that rounds which the stretch does not reach could have added."""
        return np.asarray((own + self._reach + 1 - len(self._added)).clip(0) * self._top_stake)

    def misfits_as_ended(self) -> Iterator[Misfit]:
        """A round that wins nothing ends at its draw, so its reading is the highest so far."""
        highest, voided = -np.inf, self._ever_voided[self._at]
        surely = (self._meter - voided - self._slack).tolist()
        meters, may_linger = self._meter.tolist(), self._may_linger[self._at].tolist()
        for at, meter in enumerate(meters):
            if meter <= highest and not may_linger[at]:
                is_borne_out = max(meters[at : at + 3]) <= highest
                yield self._misfit(at, meter - highest - _PENNY, is_borne_out)
                highest = -np.inf
            highest = max(highest, surely[at])

    def misfits_by_player(self) -> Iterator[Misfit]:
        """As rounds end, a reading is at most a stake of each player early, or a round late."""
        own, previous = self._at, self._previous_own[self._at]
        late = self._kept[own] - np.append(self._kept, 0)[previous] + self._added[own]
        late = np.where(previous < 0, np.inf, late + self._voided[previous])
        early = self._open[own] + self._voided[own] + self._unlisted(own)
        lows, highs = self.level - early - self._slack, self.level + late + self._slack
        low, high = -np.inf, np.inf
        for at, (own_low, own_high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=True)):
            if own_high < low or own_low > high:
                yield self._misfit(at, own_high - low if own_high < low else own_low - high, True)
                low, high = -np.inf, np.inf
            else:
                low, high = max(low, own_low), min(high, own_high)

    def _misfit(self, at: int, off_micro: float, lasts: bool) -> Misfit:
        beside = self.level[max(0, at - 2) : at].tolist() + self.level[at + 1 : at + 3].tolist()
        # A round that ended late would have raised the readings before its own.
        stands_alone = len(beside) > 1 and max(beside) - min(beside) < _PENNY
        stands_alone &= off_micro > 0 or self._added[self._at[at]] >= 2 * _PENNY
        # A void may be reversed late, and at first it may be that of a round before the history.
        own = int(self._at[at])
        voided = self._top_stake if own <= min(self._reach, _AROUND) else self._top_void[own]
        is_sure = (lasts or stands_alone) and not 0 < -off_micro < voided + 2 * _PENNY
        is_sure = is_sure and not self._may_be_an_award(self._start + own, off_micro)
        return Misfit(self._start + own, off_micro, bool(is_sure))

    def _may_be_an_award(self, place: int, off_micro: float) -> bool:
        """A round that stayed open for long may have been drawn on the other side of one."""
        near = slice(max(0, place - self._reach), place + self._reach)
        removed = self._all_removed[near]
        taken = np.where(removed > 0, removed, self._all_awards[near] * _PENNY)
        return bool(np.any((taken > 0) & (abs(off_micro) > taken / 2)))

    def drift(self) -> tuple[float, float]:
        """How far the lowest levels move, and how far most readings lie above them."""
        size = min(max(_NEAR, len(self.level) // 4), _LONGEST_BLOCK)
        blocks = np.array_split(self.level, max(2, len(self.level) // size))
        floors = [block.min() for block in blocks]
        raised = np.concatenate([block - block.min() for block in blocks])
        if len(self.level) < _ENOUGH_FOR_A_FLOOR:
            # Any of so few may be the one that is not raised.
            return float(np.ptp(self.level) - self._slack[-1]), float(raised.max())
        return float(np.ptp(floors) - self._slack[-1]), float(np.median(raised))


def stretches_of(readings: Readings, levels: Levels) -> list[Stretch]:
    """The more overlap a history shows, the longer a round is allowed to have stayed open."""
    steps = np.abs(levels.steps())
    stakes_in_a_step = steps.sum() / max(1, levels.added.sum())
    reach = _NEAR + int(min(3 * np.count_nonzero(steps >= _PENNY), 24 + 16 * stakes_in_a_step))
    edges = [0, *(np.flatnonzero(np.diff(levels.stretch)) + 1).tolist(), len(readings)]
    parts = [slice(x, y) for x, y in itertools.pairwise(edges) if y - x > 1]
    stretches = [Stretch(readings, levels, part, min(reach, _FAR)) for part in parts]
    return [stretch for stretch in stretches if len(stretch.level) > 1]


def rules_out_overlap(readings: Readings, levels: Levels) -> bool:
    """Overlap raises a reading and lets a later one down, but this meter goes only one way.

    Rounds that were open when the history began, or when it ended, would show only one half.
    """
    known = np.flatnonzero(~np.isnan(levels.level))
    stretch, steps = levels.stretch[known], np.diff(levels.level[known])
    is_a_misfit = (np.diff(stretch) == 0) & (np.abs(steps) >= _PENNY)
    at, steps = known[1:][is_a_misfit], steps[is_a_misfit]
    if not len(steps) or steps.min() < 0 < steps.max():
        return False
    if steps[0] > 0:
        ends = np.searchsorted(levels.stretch, levels.stretch[at], side="right")
        # A penny may come back in steps that are too small to see.
        is_plain = (steps >= 2 * _PENNY) | readings.void[at - 1]
        return bool(((ends - at > _AROUND) & is_plain).any())
    starts = np.searchsorted(levels.stretch, levels.stretch[at])
    was_open = np.abs(steps + levels.added[at]) < _PENNY
    was_open &= _own_neighbours(readings.player)[0][at] < starts
    may_be_a_void = (at - starts <= _AROUND) & (-steps < levels.added.max() + _PENNY)
    return bool(((at - starts > _NEAR) & ~was_open & ~may_be_a_void).any())


def _while_open(amounts: Integers, starts: Integers, stops: Integers) -> Integers:
    """At each place, the sum of the amounts that have started and not stopped."""
    changes = np.zeros(len(amounts) + 1, np.int64)
    np.add.at(changes, starts, amounts)
    np.subtract.at(changes, stops.clip(0, len(amounts)), amounts)
    return np.cumsum(changes[:-1])


def _beside(awards: Integers, level: Floats, removed: Integers) -> Flags:
    """The rounds that may have been drawn on the other side of an award from where they stand."""
    is_in_doubt = np.zeros(len(level), np.bool_)
    for at in awards.tolist():
        before, after = slice(max(0, at - _FAR), at), slice(at + 1, at + _FAR)
        is_in_doubt[max(0, at - _AROUND) : at + _AROUND] = True
        is_in_doubt[before] |= level[before] - level[at] < -removed[at] / 2
        is_in_doubt[after] |= level[after] - level[at] > removed[at] / 2
    return is_in_doubt


def _own_neighbours(players: NDArray[np.int32]) -> tuple[Integers, Integers]:
    """The places of the same player's rounds before and after each, or those past the ends."""
    order = np.argsort(players, kind="stable")
    is_the_same = (np.diff(players[order]) == 0) & (players[order[1:]] != UNNAMED)
    earlier, later = order[:-1][is_the_same], order[1:][is_the_same]
    before, after = np.full(len(players), -1), np.full(len(players), len(players))
    before[later], after[earlier] = earlier, later
    return before, after
