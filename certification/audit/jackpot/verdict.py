"""The verdict on one meter: exact where an order fits, and otherwise from the level of its gap."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from math import inf

import numpy as np

from certification.audit.jackpot.exact import MeterFollower
from certification.audit.jackpot.faults import MeterFault
from certification.audit.jackpot.gap import Gap
from certification.audit.jackpot.in_turn import directions, is_wrong_in_turn
from certification.audit.jackpot.overlap import judge_by_level
from certification.audit.jackpot.readings import Readings
from certification.audit.jackpot.rounds import Money, Outcome, Verdict
from certification.audit.jackpot.swings import Swings
from certification.audit.jackpot.thresholds import (
    ALIKE,
    FEWEST_STEPS,
    MISFIT_SHARE_OF_A_GUESS,
    UNCHECKED_FOR_A_MISFIT,
)
from certification.audit.jackpot.tied_awards import across_tied_awards
from specs.meter import MeterRules


def judge(
    orders: Iterable[Readings],
    rules: MeterRules,
    money: Money,
    whole: Swings,
    most_faults: int | None = None,
) -> Verdict:
    """`orders` are the same rounds in each order in which they may have been played.

    For a window, `whole` is what the gap does in all of the history. Every fault is given,
    unless `most_faults` will do.
    """
    tried, gap = _likeliest(orders, rules)
    follower = MeterFollower(gap, money)
    if any(follower.misfits()):
        ways = directions(gap)
        is_one_way = len(ways | whole.directions) < 2
        verdict = _of_misfits(gap, tried, is_one_way, money, most_faults, whole)
        verdict = replace(verdict, swings=replace(verdict.swings, directions=ways))
    else:
        verdict = across_tied_awards(gap, tried, money, whole) or Verdict(
            Outcome.RIGHT,
            follower.checked,
            breaks=gap.breaks,
            is_exact=True,
            excused=follower.excused,
        )
    return replace(verdict, cost=_cost(gap))


def _of_misfits(
    gap: Gap,
    tried: list[Readings],
    is_one_way: bool,
    money: Money,
    most_faults: int | None,
    whole: Swings,
) -> Verdict:
    def fits(rules: MeterRules) -> bool:
        return rules != gap.rules and not any(
            MeterFollower(Gap(gap.readings, rules), money).misfits()
        )

    staked_minor = gap.differences(gap.kept_minor_so_far).sum()
    apparent_rate = gap.rules_with_more(gap.steps.sum() / max(1, staked_minor))
    other_resets = gap.other_resets if gap.is_an_award.any() else []
    fitting = [other for other in (*other_resets, apparent_rate) if fits(other)]
    if not fitting and _is_a_poor_guess(gap):
        return Verdict(Outcome.DISORDERED)
    if is_one_way and is_wrong_in_turn(gap, MeterFollower(gap, money).misfits(), fitting):
        verdict = Verdict(Outcome.WRONG)
    else:
        proved = [readings for readings in tried if readings.is_proved] or [gap.readings]
        gaps = (gap if each is gap.readings else Gap(each, gap.rules) for each in proved)
        verdicts = [judge_by_level(each, money, whole) for each in gaps]
        verdict = min(verdicts, key=lambda each: (each.outcome, each.unseen))

    if verdict.outcome == Outcome.WRONG and (is_one_way or fitting):
        # No overlap blurs the faults, so each is known to the penny, unless a break hides them.
        follower = MeterFollower(gap, money)
        faults = [misfit.fault for misfit in islice(follower.misfits(), most_faults)]
        are_all = _total_minor(faults) * ALIKE >= _total_minor(verdict.faults)
        if fitting or are_all or len(faults) == most_faults:
            return Verdict(
                Outcome.WRONG,
                follower.checked,
                faults,
                fitting,
                is_exact=True,
                swings=verdict.swings,
            )
    if verdict.outcome == Outcome.RIGHT and is_one_way:
        return Verdict(Outcome.UNSURE, swings=verdict.swings)
    return verdict


def _total_minor(faults: list[MeterFault]) -> int:
    return sum(abs(fault.error_minor) for fault in faults)


def _likeliest(orders: Iterable[Readings], rules: MeterRules) -> tuple[list[Readings], Gap]:
    """The orders that were tried, and the gap in the one that fits best."""
    tried: list[Readings] = []
    best: list[Gap] = []
    for readings in orders:
        tried.append(readings)
        gap = Gap(readings.without_ties(), rules)
        if not gap.misfits and _unchecked(gap) * 2 <= len(readings) + 1:
            return tried, gap
        best = [min([*best, gap], key=_cost)]
    return tried, best[0]


def _unchecked(gap: Gap) -> int:
    return len(gap.readings) - len(gap.steps)


def _cost(gap: Gap) -> float:
    """An order must not win by leaving little to check, nor a guess by a hair."""
    cost = gap.misfits + _unchecked(gap) / UNCHECKED_FOR_A_MISFIT
    if gap.readings.is_by_time and len(gap.steps) < FEWEST_STEPS:
        cost += _unchecked(gap) if len(gap.steps) else inf
    return cost if gap.readings.is_proved else 2 * cost


def _is_a_poor_guess(gap: Gap) -> bool:
    """Whether a file's order is by player, or fits too seldom to be that of play."""
    if gap.readings.is_proved:
        return False
    players = gap.readings.player
    changes_of_player = np.count_nonzero(np.diff(players))
    is_by_player = 0 < changes_of_player == len(np.unique(players)) - 1 < len(players) / 2
    return bool(is_by_player or gap.misfits > max(2, MISFIT_SHARE_OF_A_GUESS * len(gap.steps)))
