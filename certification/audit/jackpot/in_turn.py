"""Whether a meter's misfits prove a fault, where its readings show no overlap.

Overlap raises a reading and lets a later one down. So if the gap moves only one way, the rounds
follow one another, except perhaps for a few that were open when the history began or ended.
"""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from certification.audit.jackpot.allowance import Allowance
from certification.audit.jackpot.exact import Misfit
from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.levels import is_mended_by_sorting
from certification.audit.jackpot.rounds import UNNAMED
from certification.audit.jackpot.swings import FALL, RISE
from certification.audit.jackpot.thresholds import (
    ALIKE,
    FEWEST_STEPS,
    FEWEST_STEPS_OF_ONE_PLAYER,
    LEFT_OPEN,
    OTHER_RATE_SHARE,
    ROUNDS_TO_END_A_VOID,
)
from specs.meter import MeterRules

_MISFITS_TRIED = 100
"""Each takes time to weigh. If so many prove nothing, the levels of the gap decide."""


def directions(gap: Gap) -> frozenset[int]:
    """Rounding moves the gap by less than a penny, so a move is measured from its extremes."""
    found = set()
    for part in np.split(gap.gap[gap.known], np.flatnonzero(np.diff(gap.stretch[gap.known])) + 1):
        if (part - np.minimum.accumulate(part) >= PENNY).any():
            found.add(RISE)
        if (np.maximum.accumulate(part) - part >= PENNY).any():
            found.add(FALL)
    return frozenset(found)


def is_wrong_in_turn(gap: Gap, misfits: Iterable[Misfit], fitting: list[MeterRules]) -> bool:
    """`fitting` are any other rules under which the meter would have no misfit."""
    allowance = Allowance(gap)
    if any(_plainly_follows(gap, allowance, other) for other in fitting):
        return True
    return any(
        _proves_a_fault(gap, allowance, misfit) for misfit in islice(misfits, _MISFITS_TRIED)
    )


def _proves_a_fault(gap: Gap, allowance: Allowance, misfit: Misfit) -> bool:
    readings, place, error = gap.readings, misfit.place, misfit.fault.error_minor * PENNY
    stretch = gap.stretch_at(place)
    rounds_around = min(place - stretch.start, stretch.stop - place)
    mostly_fits = len(gap.steps) >= max(FEWEST_STEPS - 1, 2 * gap.misfits)
    is_borne_out = rounds_around >= LEFT_OPEN and mostly_fits
    match misfit.fault.rule:
        case "jackpot.share":
            return not gap.misfits and abs(error) > allowance.open_stakes + allowance.left_open
        case "jackpot.reset":
            # A winner whose own reading is out of line may have taken its award at another time.
            if np.ptp(gap.gap[max(0, place - 2) : place]) >= PENNY:
                return False
            # The next round may have been read before the award, which makes a rise but no fall.
            return abs(error) > allowance.left_open and (error < 0 or is_borne_out)
        case "malfunction.refund":
            # The void must be long over, and a round that was left out may have had its stake.
            later = readings.player[place : stretch.stop]
            is_over = len(later) > ROUNDS_TO_END_A_VOID and readings.player[place - 1] in later
            is_over &= not allowance.could_be_open(slice(place - 1, None))
            return is_over and (readings.is_whole or gap.misfits <= readings.void.sum())
    return is_borne_out and error < 0 and _has_lost_money(gap, allowance, place, -error)


def _has_lost_money(gap: Gap, allowance: Allowance, place: int, fall: float) -> bool:
    players, unread_rounds = gap.readings.player, gap.unread_before(place)
    # A round that was staked before the history began ends with the meter standing still. It is
    # its player's first, or one whose reading is not used, as when several share a time.
    stands_still = abs(gap.meter[place] - gap.meter[unread_rounds.start - 1]) < PENNY
    earlier = players[gap.stretch_at(place).start : place]
    if stands_still and (players[place] == UNNAMED or players[place] not in earlier):
        return False
    unread = gap.added[unread_rounds].max(initial=0)
    crowd = allowance.open_stakes if allowance.is_one_crowd else 0
    if fall <= max(unread + PENNY, crowd, allowance.for_voids(place, reach=1)):
        return False
    # These rounds follow one another, so another order of them excuses a loss only if it fits too.
    within = allowance.top_stake + gap.added[np.isnan(gap.gap)].sum() + PENNY
    if is_mended_by_sorting(gap, min(fall / ALIKE, within)):
        return False
    return not allowance.may_be_an_award(place, fall)


def _plainly_follows(gap: Gap, allowance: Allowance, other: MeterRules) -> bool:
    """Whether other rules that fit exactly do so too well for overlap to have mimicked them."""
    readings, rate = gap.readings, gap.rules.contribution_basis_points
    if other.reset != gap.rules.reset:
        return bool((np.abs(gap.steps) > allowance.left_open).any())
    change = other.contribution_basis_points - rate
    if change > 0 and not readings.is_whole and not np.ptp(readings.staked_minor):
        return False  # Every second round of equal stakes would show twice the rate.
    if allowance.is_one_crowd and abs(gap.steps.sum()) <= allowance.open_stakes:
        return False  # Rounds that are all dealt before any is drawn would show a rate of nothing.
    are_in_turn = allowance.players <= 1 and not allowance.could_be_open(slice(None))
    differs_plainly = abs(change) > OTHER_RATE_SHARE * rate
    if are_in_turn and len(gap.steps) >= FEWEST_STEPS_OF_ONE_PLAYER and differs_plainly:
        return True
    return gap.misfits >= FEWEST_STEPS
