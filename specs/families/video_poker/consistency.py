"""What the parts of a video poker spec must agree on."""

import re
from collections.abc import Iterator
from itertools import product
from math import gcd
from typing import Any

from specs.errors import Problem, choose_from
from specs.families.video_poker.rules import RuleId
from specs.features import all_or_none
from specs.meter import offers_jackpot
from specs.model import DeclaredReturn, Spec
from specs.pays import (
    JACKPOT,
    MAX_PAY,
    ROUNDINGS,
    exact_pay,
    figures_in,
    has_jackpot,
    is_whole,
    won_minor,
)
from specs.settings import (
    coin_counts,
    hand_counts,
    in_currency,
    in_every_currency,
    limit_paths,
    lines_by_path,
    scenario_limits_of,
    show_counts,
    values_of,
)

_MAX_HAND_STAKE_MINOR = 10_000_000
_MAX_WIN_IN_PARTS = 2 * 10**9
"""The maths counts a stake's wins in their greatest common part, and must stay within 64 bits."""
_JACKPOT_SETTINGS = (
    "limits.jackpot_floor_minor",
    "limits.jackpot_contribution_basis_points",
    "readings.jackpot_share",
    "readings.jackpot_reset",
)
_DOUBLE_SETTINGS = (
    "readings.double_tie",
    "limits.double_multiplier",
    "limits.double_count_max",
    "limits.double_win_max_minor",
)


def cited_rules(spec: Spec) -> list[str]:
    has_double = "double_tie" in spec.readings
    rules = [rule for rule in RuleId if has_double or not rule.startswith("double.")]
    return [rule for rule in rules if rule != RuleId.COINS or "coins_max" in spec.limits]


def problems(spec: Spec) -> Iterator[Problem]:
    yield from all_or_none(spec, "jackpot", _JACKPOT_SETTINGS, offers_jackpot(spec))
    yield from all_or_none(spec, "double", _DOUBLE_SETTINGS, "double_tie" in spec.readings)
    if "coins_min" in spec.limits and "coins_max" not in spec.limits:
        yield Problem("coins", "$.limits.coins_max", "A game with coins needs this key.", "Add it.")
    yield from _hand_steps(spec)
    yield from _scenario_limits(spec)
    yield from _one_jackpot(spec)
    yield from (misfits := list(_columns(spec)))
    for place, offered in zip(limit_paths(spec), in_every_currency(spec), strict=True):
        yield from _money_limits(place, values_of(offered))
        if not misfits:
            yield from _parts_of_the_minor_unit(offered)
    for index, declared in enumerate(spec.declared_rtp):
        yield from _declared_bets(spec, f"$.declared_rtp[{index}]", declared)


def _hand_steps(spec: Spec) -> Iterator[Problem]:
    values = values_of(spec)
    low, high = values["hands_min"], values["hands_max"]
    for index, hands in enumerate(values.get("hands_steps", ())):
        if low <= high and not low <= hands <= high:
            path = f"$.limits.hands_steps.value[{index}]"
            message = f"{hands} hands is outside {low} to {high}."
            yield Problem("hands_step", path, message, "Remove it or widen the range.")


def _money_limits(place: str, values: dict[str, Any]) -> Iterator[Problem]:
    low, high = values["price_min_minor"], values["price_max_minor"]
    for index, price in enumerate(values["price_steps_minor"]):
        if low <= high and not low <= price <= high:
            path = f"{place}.price_steps_minor.value[{index}]"
            message = f"The price {price} is outside {low} to {high}."
            yield Problem("price_step", path, message, "Remove it or widen the range.")
    top_stake_minor = high * values.get("coins_max", 1)
    if top_stake_minor > _MAX_HAND_STAKE_MINOR:
        message = f"At the most coins, one hand would stake more than {_MAX_HAND_STAKE_MINOR:,}."
        yield Problem("coins", f"{place}.price_max_minor.value", message, "Lower it.")
    if values.get("jackpot_floor_minor", 0) > MAX_PAY * top_stake_minor:
        message = f"The floor is more than {MAX_PAY:,} times the top stake of a hand."
        yield Problem("jackpot", f"{place}.jackpot_floor_minor.value", message, "Lower it.")


def _columns(spec: Spec) -> Iterator[Problem]:
    pays = {f"{path}.pay": line.pay for path, line in lines_by_path(spec).items()}
    most = values_of(spec).get("coins_max", 1)
    for path, pay in pays.items():
        if isinstance(pay, tuple) and len(pay) != most:
            message = f"There are {len(pay)} columns here, and coins_max is {most}."
            mend = "Give the coins won at each bet from one coin up, or one pay for each coin."
            yield Problem("pay_columns", path, message, mend)
    shared: dict[str, Any] = values_of(spec) | scenario_limits_of(spec)
    for index, scenario in enumerate(spec.scenarios):
        own = scenario.depends_on | scenario.under
        written_for: dict[str, Any] = shared | own
        for name, _ in spec.pay_lines():
            pay, columns = written_for[name], written_for.get("coins_max", 1)
            is_its_own = name in own or "coins_max" in own
            if is_its_own and isinstance(pay, tuple) and len(pay) < columns:
                message = f"It is played with up to {columns} coins, and {name} has no such column."
                mend = "Give that pay here, with a column for each number of coins."
                yield Problem("pay_columns", f"$.scenarios[{index}].depends_on", message, mend)


def _scenario_limits(spec: Spec) -> Iterator[Problem]:
    for name in ("coins_max", "hands_steps"):
        if name in spec.scenario_limits and name not in spec.limits:
            message = "The scenarios were written for this limit, and the spec has none."
            mend = "Add it to $.limits, or remove it here with the scenarios that rest on it."
            yield Problem("scenario_limits", f"$.scenario_limits.{name}", message, mend)


def _parts_of_the_minor_unit(spec: Spec) -> Iterator[Problem]:
    """The spec is in one currency. Only the first fault is given, since the rest share its mend."""
    values, table = values_of(spec), spec.pay_tables["base"]
    if all(is_whole(line.pay) and not isinstance(line.pay, tuple) for line in table):
        return
    ends = values["price_min_minor"], values["price_max_minor"]
    for price, coins in product([*ends, *values["price_steps_minor"]], coin_counts(values)):
        stake_minor = price * coins
        for line in table:
            if exact_pay(line.pay, coins) * stake_minor % 1 and "rounding" not in values:
                stake = spec.currency.format(stake_minor)
                message = f"On a stake of {stake}, {line.id} wins a part of the minor unit."
                mend = f"Add this reading, with one of the values {', '.join(ROUNDINGS)}."
                yield Problem("rounding", "$.readings.rounding", message, mend)
                return
        for rounding in ("down", "up", values.get("rounding", "down")):
            wins = [won_minor(line.pay, stake_minor, rounding, coins) for line in table]
            award_minor = values.get("jackpot_floor_minor", 0) * stake_minor // (ends[1] * coins)
            if max(*wins, award_minor) // gcd(stake_minor, *wins) > _MAX_WIN_IN_PARTS:
                stake = spec.currency.format(stake_minor)
                message = f"On a stake of {stake}, the wins are too finely divided to be solved."
                mend = "Use a rounder price, or pays with fewer decimals."
                yield Problem("rounding", "$.pay_tables.base", message, mend)
                return


def _declared_bets(spec: Spec, place: str, declared: DeclaredReturn) -> Iterator[Problem]:
    if declared.currency and declared.currency not in spec.currencies():
        message, mend = "The game is not offered in it.", choose_from("", spec.currencies())
        yield Problem("declared_bets", f"{place}.currency", message, mend)
        return
    values = values_of(in_currency(spec, declared.currency or None))
    counts = hand_counts(values)
    hands = [max(count, counts[0]) for count in declared.hand_counts]
    prices = values["price_min_minor"], values["price_max_minor"], *values["price_steps_minor"]
    for key, named, offered in (
        ("hands", hands, counts),
        ("coins", declared.coins, coin_counts(values)),
        ("prices_minor", declared.prices_minor, prices),
    ):
        if offered and (strays := set(named) - set(offered)):
            message = f"The game cannot be played with {min(strays)} here."
            mend = f"Use {show_counts(sorted(set(offered)))}, or change the limits."
            yield Problem(f"declared_{key}", f"{place}.{key}", message, mend)

    said = re.findall(r"\b([0-9]{1,3})[ -]hands?\b", declared.conditions)
    if said and set(hands).isdisjoint(map(int, said)):
        given = show_counts(declared.hand_counts)
        message = f"The conditions speak of {said[0]} hands, and this is {given}."
        mend = "Give the number that the figure is for."
        yield Problem("declared_hands", f"{place}.hands", message, mend)
    said = re.findall(r"\b([0-9]{1,3})[ -]coins?\b", declared.conditions)
    if said and declared.coins and set(declared.coins).isdisjoint(map(int, said)):
        given = show_counts(declared.coins)
        message = f"The conditions speak of {said[0]} coins, and this covers {given}."
        mend = "List the numbers of coins that the figure is for."
        yield Problem("declared_coins", f"{place}.coins", message, mend)


def _one_jackpot(spec: Spec) -> Iterator[Problem]:
    jackpots = [(path, x) for path, x in lines_by_path(spec).items() if has_jackpot(x.pay)]
    for path, _ in jackpots[1:]:
        message = "Only one line can pay the jackpot."
        yield Problem("jackpot", f"{path}.pay", message, "Give it a number.")
    for path, line in jackpots[:1]:
        if figures_in(line.pay)[-1] != JACKPOT:
            message = "The whole meter is for the most coins, and they do not win it here."
            yield Problem("jackpot", f"{path}.pay", message, 'Put "jackpot" in the last column.')
