"""The verdict on one meter: exact where an order fits, and otherwise from the level of its gap."""

from collections.abc import Iterable
from math import inf

import numpy as np

from certification.audit.jackpot.exact import MeterFollower
from certification.audit.jackpot.gap import Gap
from certification.audit.jackpot.in_turn import is_wrong_in_turn, moves_one_way
from certification.audit.jackpot.overlap import judge_by_level
from certification.audit.jackpot.readings import Readings
from certification.audit.jackpot.rounds import MeterFault, Money, Outcome, Verdict
from certification.audit.jackpot.thresholds import (
    ALIKE,
    FEWEST_STEPS,
    MISFIT_SHARE_OF_A_GUESS,
    UNCHECKED_FOR_A_MISFIT,
)
from certification.audit.jackpot.tied_awards import across_tied_awards
from specs.meter import MeterRules


def judge(orders: Iterable[Readings], rules: MeterRules, money: Money) -> Verdict:
    """`orders` are the same rounds in each order in which they may have been played."""

    def fits(rules: MeterRules) -> bool:
        return not any(MeterFollower(Gap(gap.readings, rules), money).misfits())

    tried, gap = _likeliest(orders, rules)
    follower = MeterFollower(gap, money)
    if not any(follower.misfits()):
        exact = Verdict(Outcome.RIGHT, follower.checked, breaks=gap.breaks)
        return across_tied_awards(gap, tried, money) or exact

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
        # No overlap blurs the faults, so each is known to the penny, unless a break hides them.
        follower = MeterFollower(gap, money)
        faults = [misfit.fault for misfit in follower.misfits()]
        if fitting or _total_minor(faults) * ALIKE >= _total_minor(verdict.faults):
            return Verdict(Outcome.WRONG, follower.checked, faults, fitting)
    if verdict.outcome == Outcome.RIGHT and is_one_way:
        return Verdict(Outcome.UNSURE)
    return verdict


def _total_minor(faults: list[MeterFault]) -> int:
    return sum(abs(fault.error_minor) for fault in faults)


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
