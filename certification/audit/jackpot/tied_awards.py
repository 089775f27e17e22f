"""Awards that share their time with other rounds, and so break the exact check.

The order of those rounds is not known, but what each award took is, so the readings about it must
still agree with it.
"""

import numpy as np

from certification.audit.jackpot.allowance import Allowance
from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.overlap import judge_by_level
from certification.audit.jackpot.readings import Readings
from certification.audit.jackpot.rounds import Money, Outcome, Verdict
from certification.audit.jackpot.swings import Swings


def across_tied_awards(
    gap: Gap, tried: list[Readings], money: Money, swings: Swings
) -> Verdict | None:
    """`gap` leaves out the readings that share a time. There is no verdict if those agree too."""
    if not (gap.readings.is_by_time and gap.breaks):
        return None
    whole = Gap(next(readings for readings in tried if readings.is_by_time), gap.rules)
    allowed = Allowance(whole).left_open
    steps = np.diff(whole.gap[gap.known])[np.diff(whole.stretch[gap.known]) == 0]
    times = np.unique(whole.readings.instant[whole.taken != 0]).tolist()
    if (np.abs(steps) <= allowed).all() and all(_is_in_line(whole, x, allowed) for x in times):
        return None
    verdict = judge_by_level(whole, money, swings)
    if verdict.outcome == Outcome.WRONG:
        return verdict
    return Verdict(Outcome.UNSURE, swings=verdict.swings)


def _is_in_line(gap: Gap, instant: int, allowed: float) -> bool:
    """Whether each reading at an award's time, or the next, is near what an award found or left.

    It needs no earlier reading and no later one, so it holds at the ends of a history too.
    """
    instants = gap.readings.instant
    start, stop = np.searchsorted(instants, [instant, instant + 1])
    following = instants[min(stop, len(instants) - 1)]
    rounds = slice(start, np.searchsorted(instants, following + 1))
    if np.ptp(gap.stretch[rounds]):
        return True
    is_known = ~np.isnan(gap.meter[rounds])
    shown, taken = gap.readings.reading_minor[rounds][is_known] * PENNY, gap.taken[rounds][is_known]
    marks = np.sort(np.append(shown[taken != 0], (shown - taken)[taken != 0]))
    reach = gap.added[rounds].sum() + allowed
    marks_near = np.searchsorted(marks, shown + reach) - np.searchsorted(marks, shown - reach)
    return bool(marks_near.all())
