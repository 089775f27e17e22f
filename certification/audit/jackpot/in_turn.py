"""Whether a meter's misfits prove a fault, where its readings show no overlap.

Overlap raises a reading and lets a later one down. So if the gap moves only one way, the rounds
follow one another, except perhaps for a few that were open when the history began or ended.
"""

from collections.abc import Iterable

import numpy as np

from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.levels import is_mended_by_sorting
from certification.audit.jackpot.rounds import UNNAMED, Flags, MeterFault
from certification.audit.jackpot.unlisted import may_be_unlisted
from specs.meter import MeterRules

_EDGE = 3
"""So many rounds at either end of a stretch may have been open across that end."""
_FEWEST_FITS = 8
_ROUNDS_AFTER_A_VOID = 16
_MISFITS_FOR_A_RATE = 10
_STEPS_OF_ONE_PLAYER = 5


def moves_one_way(gap: Gap) -> bool:
    """Rounding moves the gap by less than a penny, so a move is measured from its extremes."""
    known = ~np.isnan(gap.gap)
    has_risen = has_fallen = False
    for part in np.split(gap.gap[known], np.flatnonzero(np.diff(gap.stretch[known])) + 1):
        has_risen |= bool((part - np.minimum.accumulate(part) >= PENNY).any())
        has_fallen |= bool((np.maximum.accumulate(part) - part >= PENNY).any())
    return not (has_risen and has_fallen)


def is_wrong_in_turn(gap: Gap, faults: Iterable[MeterFault], fitting: list[MeterRules]) -> bool:
    """`faults` are those of the exact check, and `fitting` any other rules that it would pass."""
    return (
        _has_lost_money(gap)
        or _has_a_wrong_reset(gap)
        or _has_kept_a_void(gap)
        or _has_a_wrong_share(gap, faults)
        or any(_plainly_follows(gap, other) for other in fitting)
    )


def _has_lost_money(gap: Gap) -> bool:
    places, steps = gap.steps
    # A round that was staked before the history began ends with the meter standing still.
    is_explained = (np.abs(steps + gap.added[places]) < PENNY) & _may_be_first(gap)[places]
    # So may any round whose reading is not used, as when several share a time.
    unread = np.append(0, np.where(np.isnan(gap.gap), gap.added, 0))
    if len(places):
        largest_unread = np.maximum.reduceat(unread, np.append(0, places + 1))[:-1]
        is_explained |= -steps < largest_unread + PENNY
    is_explained |= gap.readings.void[places] | gap.readings.void[places - 1]
    is_explained |= may_be_unlisted(gap, places, -steps)
    losses = steps[_are_borne_out(gap) & (steps <= -2 * PENNY) & ~is_explained]
    # These rounds follow one another, so another order of them excuses a loss only if it fits too.
    within = min(-losses.sum() / 3, gap.top_stake + unread.sum() + 2 * PENNY)
    return bool(len(losses)) and not is_mended_by_sorting(gap, within)


def _may_be_first(gap: Gap) -> Flags:
    """For each round, whether its player may have had no earlier one in its stretch."""
    players = gap.readings.player
    may_be_first = np.asarray(players == UNNAMED)
    _, firsts = np.unique(np.stack((gap.stretch, players)), axis=1, return_index=True)
    may_be_first[firsts] = True
    return may_be_first


def _has_a_wrong_reset(gap: Gap) -> bool:
    places, steps = gap.steps
    # A winner whose own reading is out of line may have taken its award at another time.
    is_in_line = np.append(True, np.abs(steps[:-1]) < PENNY)
    is_large = np.abs(steps) > gap.abandoned_stakes + PENNY
    # The next round may have been read before the award, which would make a rise but no fall.
    is_lasting = (steps < 0) | _are_borne_out(gap)
    return bool((gap.is_an_award[places - 1] & is_in_line & is_large & is_lasting).any())


def _has_kept_a_void(gap: Gap) -> bool:
    """Whether a void's stake is still in the meter well after its player has played on."""
    places, steps = gap.steps
    voids, players = places - 1, gap.readings.player
    is_left_in = gap.readings.void[voids] & (steps >= PENNY)
    is_left_in &= np.abs(steps - gap.added[voids]) < PENNY
    if not gap.readings.is_whole and np.count_nonzero(is_left_in) < gap.misfits:
        return False  # A round that was left out may have had the same stake.
    for void in voids[is_left_in].tolist():
        later = players[void + 1 : np.searchsorted(gap.stretch, gap.stretch[void], side="right")]
        if len(later) > _ROUNDS_AFTER_A_VOID and players[void] in later:
            return not gap.readings.is_brief_from(void)
    return False


def _has_a_wrong_share(gap: Gap, faults: Iterable[MeterFault]) -> bool:
    """Whether an award implies a reading that is further off than open rounds could put it."""
    if gap.misfits:
        return False
    return any(
        fault.rule == "jackpot.share"
        and abs(fault.error_minor) * PENNY > gap.open_stakes + gap.abandoned_stakes
        for fault in faults
    )


def _plainly_follows(gap: Gap, other: MeterRules) -> bool:
    """Whether rules that fit exactly do so too well for overlap to have mimicked them."""
    readings, (_, steps) = gap.readings, gap.steps
    if other.reset != gap.rules.reset:
        return bool((np.abs(steps) > gap.abandoned_stakes + PENNY).any())
    rate = gap.rules.contribution_basis_points
    change = other.contribution_basis_points - rate
    if change > 0 and not readings.is_whole and not np.ptp(readings.staked_minor):
        return False  # Every second round of equal stakes would show twice the rate.
    has_one_player = len(np.unique(readings.player[readings.player != UNNAMED])) <= 1
    are_in_turn = has_one_player and not readings.is_brief_from(0)
    if are_in_turn and len(steps) >= _STEPS_OF_ONE_PLAYER and abs(change) * 10 > rate:
        return True
    return gap.misfits >= _MISFITS_FOR_A_RATE


def _are_borne_out(gap: Gap) -> Flags:
    """For each step, whether most others fit, and some rounds lie on each side of it."""
    places, steps = gap.steps
    starts = np.searchsorted(gap.stretch, gap.stretch[places])
    stops = np.searchsorted(gap.stretch, gap.stretch[places], side="right")
    mostly_fits = len(steps) - gap.misfits >= max(_FEWEST_FITS, gap.misfits)
    return np.asarray((places - starts >= _EDGE) & (stops - places >= _EDGE) & mostly_fits)
