"""The verdict on one meter: exact where an order fits, and otherwise from the level of its gap."""

from collections.abc import Iterable
from math import inf

import numpy as np

from certification.audit.jackpot.allowance import Allowance
from certification.audit.jackpot.exact import MeterFollower
from certification.audit.jackpot.gap import Gap
from certification.audit.jackpot.in_turn import is_wrong_in_turn, moves_one_way
from certification.audit.jackpot.overlap import judge_by_level
from certification.audit.jackpot.readings import Readings
from certification.audit.jackpot.rounds import Money, Outcome, Verdict
from certification.audit.jackpot.thresholds import (
    FEWEST_STEPS,
    MISFIT_SHARE_OF_A_GUESS,
    UNCHECKED_FOR_A_MISFIT,
)
from specs.meter import MeterRules


def judge(orders: Iterable[Readings], rules: MeterRules, money: Money) -> Verdict:
    """`orders` are the same rounds in each order in which they may have been played."""

    def fits(rules: MeterRules) -> bool:
        return not any(MeterFollower(Gap(gap.readings, rules), money).misfits())

    tried, gap = _likeliest(orders, rules)
    follower = MeterFollower(gap, money)
    if not any(follower.misfits()):
        exact = Verdict(Outcome.RIGHT, follower.checked, breaks=gap.breaks)
        return _across_tied_awards(gap, tried, money) or exact

    staked_minor = gap.differences(gap.kept_minor_so_far).sum()
    apparent_rate = gap.rules_with_more(gap.steps.sum() / max(1, staked_minor))
    fitting = [other for other in (*gap.other_resets, apparent_rate) if fits(other)]
    if not fitting and _is_a_poor_guess(gap):
        return Verdict(Outcome.DISORDERED)
    is_one_way = moves_one_way(gap)
    if is_one_way and is_wrong_in_turn(gap, MeterFollower(gap, money).misfits(), fitting):
        verdict = Verdict(Outcome.WRONG)
    else:
        proved = [readings for readings in tried if readings.is_proved] or [gap.readings]
        verdicts = [judge_by_level(Gap(each, rules), money) for each in proved]
        verdict = min(verdicts, key=lambda each: (each.outcome, each.unseen))

    if verdict.outcome == Outcome.WRONG and (is_one_way or fitting):
        # No overlap blurs the faults, so each is known to the penny.
        follower = MeterFollower(gap, money)
        faults = [misfit.fault for misfit in follower.misfits()]
        return Verdict(Outcome.WRONG, follower.checked, faults, fitting)
    if verdict.outcome == Outcome.RIGHT and is_one_way:
        return Verdict(Outcome.UNSURE)
    return verdict


def _across_tied_awards(gap: Gap, tried: list[Readings], money: Money) -> Verdict | None:
    """An award that shares its time breaks the exact check, but what it took is known even so.

    The readings on either side must then still agree, and there is a verdict if they do not.
    """
    if not (gap.readings.is_by_time and gap.breaks):
        return None
    whole = Gap(next(readings for readings in tried if readings.is_by_time), gap.rules)
    steps = np.diff(whole.gap[gap.known])[np.diff(whole.stretch[gap.known]) == 0]
    if not (np.abs(steps) > Allowance(whole).left_open).any():
        return None
    verdict = judge_by_level(whole, money)
    return verdict if verdict.outcome == Outcome.WRONG else Verdict(Outcome.UNSURE)


def _likeliest(orders: Iterable[Readings], rules: MeterRules) -> tuple[list[Readings], Gap]:
    """The orders that were tried, and the gap in the one that fits best."""
    tried: list[Readings] = []
    costs, gaps = [], []
    for readings in orders:
        gap = Gap(readings.without_ties(), rules)
        unchecked = len(readings) - len(gap.steps)
        if not gap.misfits and unchecked * 2 <= len(readings) + 1:
            return [*tried, readings], gap
        # An order must not win by leaving little to check, nor a guess by a hair.
        cost = gap.misfits + unchecked / UNCHECKED_FOR_A_MISFIT
        if readings.is_by_time and len(gap.steps) < FEWEST_STEPS:
            cost += unchecked if len(gap.steps) else inf
        tried.append(readings)
        costs.append(cost if readings.is_proved else 2 * cost)
        gaps.append(gap)
    return tried, gaps[int(np.argmin(costs))]


def _is_a_poor_guess(gap: Gap) -> bool:
    """Whether a file's order is by player, or fits too seldom to be that of play."""
    if gap.readings.is_proved:
        return False
    players = gap.readings.player
    changes_of_player = np.count_nonzero(np.diff(players))
    is_by_player = 0 < changes_of_player == len(np.unique(players)) - 1 < len(players) / 2
    return bool(is_by_player or gap.misfits > max(2, MISFIT_SHARE_OF_A_GUESS * len(gap.steps)))
