"""How far honest rounds could move a meter's gap. Only a move beyond this proves a fault."""

from functools import cached_property
from math import inf

import numpy as np

from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.levels import Levels
from certification.audit.jackpot.moves import Move
from certification.audit.jackpot.rounds import NOT_RECORDED, UNNAMED
from certification.audit.jackpot.thresholds import (
    ABANDONED_SHARE,
    LEFT_OPEN,
    NEAR,
    OPEN_FOR_A_PLAYER,
    OPEN_MICROSECONDS,
    OPEN_WITHOUT_TIMES,
    PLACE_MISSED_BY,
    STAKES_IN_AN_AWARD,
    WAVERS_OF_A_LATE_DRAW,
)


class Allowance:
    def __init__(self, gap: Gap) -> None:
        self._gap, self._readings = gap, gap.readings
        self.top_stake = float(gap.added.max()) + PENNY
        self.left_open = LEFT_OPEN * float(gap.added.max()) + PENNY
        """For a few rounds that were left open, and so were never listed."""

    @cached_property
    def most_open(self) -> int:
        """How many rounds could be open at once, by the times and by the number of players."""
        readings, most = self._readings, OPEN_WITHOUT_TIMES
        instants = np.sort(readings.instant[readings.instant != NOT_RECORDED])
        if len(instants) * 2 > len(readings):
            ends = np.searchsorted(instants, instants + OPEN_MICROSECONDS, side="right")
            most = int((ends - np.arange(len(instants))).max())
        if (readings.player[readings.sound] != UNNAMED).all():
            most = min(most, OPEN_FOR_A_PLAYER * len(np.unique(readings.player)))
        return most

    @cached_property
    def open_stakes(self) -> float:
        return self.most_open * self._gap.mean_stake

    @cached_property
    def players(self) -> int:
        """How many are named."""
        return len(np.unique(self._readings.player[self._readings.player != UNNAMED]))

    @cached_property
    def is_one_crowd(self) -> bool:
        """Whether the times or the players show that half the rounds could be open together."""
        is_shown = self.players or self.could_be_open(slice(None))
        return bool(is_shown) and self.players != 1 and 2 * self.most_open >= len(self._readings)

    def could_be_open(self, rounds: slice, lifetimes: int = 1) -> bool:
        """Whether the times show that one round could have stayed open through all of these."""
        instants = self._readings.instant[rounds]
        instants = instants[instants != NOT_RECORDED]
        return bool(len(instants) and np.ptp(instants) < lifetimes * OPEN_MICROSECONDS)

    def for_a_move(self, move: Move, finest: Levels) -> tuple[float, float]:
        """If only a few rounds are abandoned, and if as many are as could be."""
        gap = self._gap
        if move.step > 0 and not self._readings.is_whole and move.award is None:
            return inf, inf  # Rounds that are missing could have added anything.
        if move.step < 0 and move.award is None and self.may_be_an_award(move.place, -move.step):
            return inf, inf
        if move.runs_backwards:
            voids = self.for_voids(move.place, reach=NEAR)
            return voids, voids
        # A reading that is out of line may be another meter's, or a winner's that was drawn late.
        distances = finest.distances(gap) - self.top_stake
        waver = float(np.median(finest.waver))
        is_late = distances > min(self.open_stakes, WAVERS_OF_A_LATE_DRAW * waver)
        allowed = self.open_stakes + gap.taken[is_late].sum()
        allowed += (gap.added * (distances > self.open_stakes))[move.rounds].sum()
        abandoned = ABANDONED_SHARE * gap.added[move.rounds].sum()
        return allowed + self.left_open, allowed + max(self.left_open, abandoned)

    def for_voids(self, place: int, reach: int) -> float:
        """What voids could have taken back, within `reach` rounds or outside the history."""
        gap, near = self._gap, slice(max(0, place - reach), place + reach)
        allowed = float((gap.added[near] - gap.kept[near]).sum()) + PENNY
        # A round from before the history, or before a break in it, may be voided soon afterwards.
        so_far = slice(gap.stretch_at(place).start, place + 1)
        if place - so_far.start <= self.most_open or self.could_be_open(so_far, lifetimes=2):
            return max(allowed, self.top_stake)
        return allowed

    def may_be_an_award(self, place: int, fall: float) -> bool:
        """A round that was abandoned before the history began may have been finished, and won.

        Its award would take a whole percentage of the meter, or leave the meter at its floor.
        """
        left = max(0, int(self._readings.reading_minor[place])) * PENNY
        percent, least_award = max((left + fall) / 100, 1), STAKES_IN_AN_AWARD * self.top_stake
        is_a_share = abs(fall - round(fall / percent) * percent) < self.top_stake
        added_since = self._gap.added[self._gap.unread_before(place)].sum()
        # Readings may be out of order, so the first after the award may be listed a little later.
        near = slice(place, place + PLACE_MISSED_BY + 1)
        later = self._readings.reading_minor[near][self._readings.is_shown[near]].tolist()
        is_at_the_floor = any(
            -least_award < each - self._gap.rules.floor_minor * PENNY < least_award + added_since
            for each in (left, *(reading_minor * PENNY for reading_minor in later))
        )
        return fall > least_award and (is_a_share or is_at_the_floor or self._readings.unplaced > 0)
