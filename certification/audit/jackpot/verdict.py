"""The verdict on one meter: exact where an order fits, and otherwise from the level of its gap."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from math import ceil, inf
from typing import get_args

import numpy as np

from certification.audit.jackpot.drift import Drift, drifts
from certification.audit.jackpot.exact import MeterFollower
from certification.audit.jackpot.gap import PENNY, Gap
from certification.audit.jackpot.in_turn import is_wrong_in_turn, moves_one_way
from certification.audit.jackpot.levels import Levels, is_level, levels_at_every_scale
from certification.audit.jackpot.readings import Readings
from certification.audit.jackpot.rounds import MeterFault, Money
from certification.audit.jackpot.strays import find_a_stray
from game.meter import BASIS_POINTS
from specs.meter import MeterRules, Reset

_UNCHECKED_FOR_A_MISFIT = 20
_FEWEST_TIMES = 10
_ROUNDS_OUT_OF_PLACE = 16
_BLOCKS_FOR_A_PASS = 16


class Outcome(IntEnum):
    """Where two orders of the same rounds differ, the earlier outcome here stands."""

    WRONG = auto()
    SUSPECT = auto()
    RIGHT = auto()
    UNSURE = auto()
    TOO_SHORT = auto()
    DISORDERED = auto()


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    checked: Counter[str] = field(default_factory=Counter)
    """How many movements were checked, by rule."""
    faults: list[MeterFault] = field(default_factory=list)
    explanations: list[MeterRules] = field(default_factory=list)
    """Other rules, each with one setting changed, under which the meter is right."""
    seen_minor: int = 0
    """Where rounds overlap: the error that makes the meter wrong or suspect."""
    unseen_minor: int = 0
    """Where rounds overlap: the largest lasting error that a right meter could still have."""
    edge: int = 0
    """A larger error could lie within so many rounds of an end or a break."""


def judge(orders: Iterable[Readings], rules: MeterRules, money: Money) -> Verdict:
    """`orders` are the same rounds in each order in which they may have been played."""
    tried, gap = _likeliest(orders, rules)

    def faults_under(rules: MeterRules) -> Iterator[MeterFault]:
        return (x.fault for x in MeterFollower(Gap(gap.readings, rules), money).misfits())

    follower = MeterFollower(gap, money)
    later_faults = (x.fault for x in follower.misfits())
    first_fault = next(later_faults, None)
    if first_fault is None:
        return Verdict(Outcome.RIGHT, follower.checked)

    others = [*_other_resets(rules), *_apparent_rate(gap)]
    fitting = [other for other in others if not any(faults_under(other))]
    if not fitting and _is_a_poor_guess(gap):
        return Verdict(Outcome.DISORDERED)
    is_one_way = moves_one_way(gap)
    if is_one_way and is_wrong_in_turn(gap, faults_under(rules), fitting):
        verdict = Verdict(Outcome.WRONG)
    else:
        proved = [readings for readings in tried if readings.is_proved] or [gap.readings]
        verdict = _weightiest([_by_its_level(Gap(each, rules), money) for each in proved])

    if verdict.outcome == Outcome.WRONG and (is_one_way or fitting):
        # No overlap blurs the faults, so each is known to the penny.
        faults = [first_fault, *later_faults]
        return Verdict(Outcome.WRONG, follower.checked, faults, fitting)
    if verdict.outcome == Outcome.RIGHT and is_one_way:
        return Verdict(Outcome.UNSURE)
    return verdict


def _likeliest(orders: Iterable[Readings], rules: MeterRules) -> tuple[list[Readings], Gap]:
    """The orders that were tried, and the gap in the one that fits best."""
    tried: list[Readings] = []
    costs, gaps = [], []
    for readings in orders:
        gap = Gap(readings.without_ties(), rules)
        unchecked = len(readings) - len(gap.steps[1])
        if not gap.misfits and unchecked * 2 <= len(readings) + 1:
            return [*tried, readings], gap
        # An order must not win by leaving little to check, nor a guess by a hair.
        cost = gap.misfits + unchecked / _UNCHECKED_FOR_A_MISFIT
        if readings.is_by_time and len(gap.steps[1]) < _FEWEST_TIMES:
            cost += unchecked if len(gap.steps[1]) else inf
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
    return bool(is_by_player or gap.misfits > max(2, len(gap.steps[1]) / 10))


def _weightiest(verdicts: list[Verdict]) -> Verdict:
    """An order clears the meter of another's error only if it would have shown that error."""
    unseen = [each.unseen_minor for each in verdicts if each.outcome == Outcome.RIGHT]
    standing = [each for each in verdicts if each.seen_minor <= 2 * min(unseen, default=inf)]
    return min(standing, key=lambda each: (each.outcome, each.unseen_minor))


def _by_its_level(gap: Gap, money: Money) -> Verdict:
    scales = levels_at_every_scale(gap)
    if _is_disordered(gap, scales):
        return Verdict(Outcome.DISORDERED)
    if not scales:
        return Verdict(Outcome.TOO_SHORT)
    steadiest = _steadiest(gap, scales)
    checked = Counter({"jackpot.contribution": steadiest.rounds - 1})

    suspects = []
    for drift in drifts(gap, scales):
        if drift.is_proved():
            fault, seen_minor = _blame(gap, drift, money), abs(round(drift.error / PENNY))
            return Verdict(Outcome.WRONG, checked, [fault], _explanations(gap, drift), seen_minor)
        if drift.is_suspect():
            suspects.append(abs(drift.error))
    if stray := find_a_stray(gap):
        if stray.is_proved:
            return Verdict(Outcome.WRONG, checked, [_fault(gap, stray.place, stray.error, money)])
        suspects.append(0)

    if steadiest.excess > gap.open_stakes:
        fall, rise = steadiest.moves()
        has_other_stakes = rise.least > fall.least and not gap.readings.is_whole
        return Verdict(Outcome.DISORDERED if has_other_stakes else Outcome.UNSURE)
    if suspects:
        return Verdict(Outcome.SUSPECT, seen_minor=round(max(suspects) / PENNY))
    unseen = steadiest.unseen()
    if unseen * 2 > gap.added.sum():
        return Verdict(Outcome.TOO_SHORT)
    return Verdict(Outcome.RIGHT, checked, unseen_minor=ceil(unseen / PENNY), edge=steadiest.size)


def _steadiest(gap: Gap, scales: list[Levels]) -> Levels:
    """An error can hide in the first block or the last, so a few large blocks are a last resort."""
    fine = [each for each in scales if each.size * _BLOCKS_FOR_A_PASS <= len(gap.gap)]
    steady = [each for each in fine if each.excess <= gap.open_stakes]
    return min(steady or scales, key=lambda levels: levels.excess)


def _is_disordered(gap: Gap, scales: list[Levels]) -> bool:
    """Two meters that are taken for one put readings further out of order than overlap can."""
    _, steps = gap.steps
    disorder = scales[0].disorder if scales else np.abs(steps)
    allowed = max(gap.open_stakes, _ROUNDS_OUT_OF_PLACE * gap.added.mean())
    return bool(len(disorder) and np.median(disorder) > allowed)


def _blame(gap: Gap, drift: Drift, money: Money) -> MeterFault:
    if drift.steady_rules:
        return _fault(gap, drift.place, drift.error, money)
    fault = _fault(gap, drift.place, drift.step, money)
    if drift.award is None:
        return fault
    winner = int(gap.readings.row[drift.award])
    return fault._replace(row=winner, rule="jackpot.reset", expected=f"{fault.expected} afterwards")


def _fault(gap: Gap, place: int, error: float, money: Money) -> MeterFault:
    found_minor, error_minor = int(gap.readings.reading_minor[place]), round(error / PENNY)
    expected = f"about {money(found_minor - error_minor)}"
    row = int(gap.readings.row[place])
    return MeterFault(row, "jackpot.contribution", expected, money(found_minor), error_minor)


def _explanations(gap: Gap, drift: Drift) -> list[MeterRules]:
    def fits(rules: MeterRules) -> bool:
        return is_level(Gap(gap.readings, rules))

    if (steady := drift.steady_rules) is None:
        return list(filter(fits, _other_resets(gap.rules))) if drift.award is not None else []
    # A rate is named only if the readings tell it from its neighbours.
    rate = steady.contribution_basis_points
    neighbours = [replace(steady, contribution_basis_points=x) for x in (rate - 1, rate + 1)]
    is_sharp = fits(steady) and not any(map(fits, neighbours))
    return [steady] if is_sharp and 0 <= rate <= BASIS_POINTS else []


def _other_resets(rules: MeterRules) -> list[MeterRules]:
    return [replace(rules, reset=reset) for reset in get_args(Reset) if reset != rules.reset]


def _apparent_rate(gap: Gap) -> Iterator[MeterRules]:
    """The rules with the contribution that the meter's rises suggest."""
    places, steps = gap.steps
    staked_so_far = np.cumsum(gap.readings.staked_minor * ~gap.readings.void)
    known = np.flatnonzero(~np.isnan(gap.gap))
    previous = known[np.searchsorted(known, places) - 1]
    if staked_minor := int((staked_so_far[places] - staked_so_far[previous]).sum()):
        rate = gap.rules.contribution_basis_points + round(steps.sum() / staked_minor)
        if 0 <= rate <= BASIS_POINTS:
            yield replace(gap.rules, contribution_basis_points=rate)
