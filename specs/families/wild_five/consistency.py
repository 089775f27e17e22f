"""What the parts of a Wild Five spec must agree on."""

from collections.abc import Iterator

from specs.errors import Problem
from specs.families.wild_five.rules import OTHER_MAIN_LINES, SIDE_BETS, RuleId
from specs.features import all_or_none, off_the_step
from specs.model import Spec

_STAKE_LIMITS = ("ante_min_minor", "ante_max_minor", "wild_5_min_minor", "wild_5_max_minor")


def cited_rules(spec: Spec) -> list[str]:
    withdrawn = [bet for bet in SIDE_BETS if bet not in spec.pay_tables]
    return [rule for rule in RuleId if not any(bet in rule for bet in withdrawn)]


def problems(spec: Spec) -> Iterator[Problem]:
    yield from _side_bets(spec)
    yield from off_the_step(spec, _STAKE_LIMITS)
    for index, line in enumerate(spec.pay_tables["bonus"]):
        if line.id in OTHER_MAIN_LINES:
            message = f"{line.id} is already the name of an outcome of the main game."
            yield Problem("duplicate_id", f"$.pay_tables.bonus[{index}].id", message, "Rename it.")


def _side_bets(spec: Spec) -> Iterator[Problem]:
    for bet, paths in SIDE_BETS.items():
        yield from all_or_none(spec, f"{bet} bet", paths, bet in spec.pay_tables)
    for index, declared in enumerate(spec.declared_rtp):
        if declared.wager in SIDE_BETS and declared.wager not in spec.pay_tables:
            message = f"The game has no {declared.wager} bet."
            yield Problem("declared_bets", f"$.declared_rtp[{index}]", message, "Remove it.")
