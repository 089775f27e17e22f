"""What a round that the history does not list could have done to the meter.

Each function is given the places at which the gap fell, and the size of each fall.
"""

import numpy as np

from certification.audit.jackpot.gap import PENNY, Floats, Gap
from certification.audit.jackpot.rounds import NOT_RECORDED, Flags, Integers

_MICROSECONDS_TO_VOID = 240 * 10**6
_STAKES_IN_AN_AWARD = 10


def may_be_unlisted(gap: Gap, places: Integers, falls: Floats) -> Flags:
    return _may_be_a_void(gap, places, falls) | _may_be_an_award(gap, places, falls)


def _may_be_a_void(gap: Gap, places: Integers, falls: Floats) -> Flags:
    """A round from before the history, or before a break in it, may be voided soon afterwards."""
    starts = np.searchsorted(gap.stretch, gap.stretch[places])
    then, now = gap.readings.instant[starts], gap.readings.instant[places]
    is_timed = (then != NOT_RECORDED) & (now != NOT_RECORDED)
    is_soon = is_timed & (now - then < _MICROSECONDS_TO_VOID)
    is_soon |= places - starts <= gap.readings.most_open
    return np.asarray(is_soon & (falls < gap.top_stake + PENNY))


def _may_be_an_award(gap: Gap, places: Integers, falls: Floats) -> Flags:
    """A round that was abandoned before the history began may have been finished, and won.

    Its award would take a whole percentage of the meter, or leave the meter at its floor.
    """
    left = gap.readings.reading_minor[places].clip(0) * PENNY
    percent = np.maximum((left + falls) / 100, 1)
    is_a_share = np.abs(falls - np.round(falls / percent) * percent) < gap.top_stake + PENNY
    least_award = _STAKES_IN_AN_AWARD * (gap.top_stake + PENNY)
    is_at_the_floor = np.abs(left - gap.rules.floor_minor * PENNY) < least_award
    is_like_one = is_a_share | is_at_the_floor | (gap.readings.unplaced > 0)
    return np.asarray(is_like_one & (falls > least_award))
