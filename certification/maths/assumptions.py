"""Which assumed values and rules a wager's return rests on."""

from specs.model import Spec
from specs.settings import settings_of

_CAP = ("max_payout", "max_payout_minor")
_INPUTS_OF_WAGER: dict[str, tuple[str, ...]] = {
    "base": ("base.", "min_hold"),
    "double": ("double_tie", "double_multiplier"),
    "main": (
        *("ante.", "play.", "bonus.", "play_multiple_", *_CAP),
        *("ties", "unqualified_dealer", "high_singleton", "outside_straight"),
    ),
    "wild_5": ("wild_5.", *_CAP),
    "wild_7": ("wild_7.", "wild_7_price_minor", "wild_7_stake", *_CAP),
}
"""The names of settings, or how they begin."""
_INPUTS_OF_A_JACKPOT = ("jackpot_floor_minor", "jackpot_share", "price_max_minor", "hands_")


_RULES_OF_WAGER = {
    "base": ("hold.", "draw.", "pay.", "jackpot.", "ranking."),
    "double": ("double.",),
    "main": ("play.", "dealer.", "result.", "bonus.", "ranking."),
    "wild_5": ("wild_5.", "side_bets.", "ranking."),
    "wild_7": ("wild_7.", "side_bets.", "ranking."),
}
_RULES_OF_NO_RETURN = (
    *("stakes.", "round.", "wallet.", "screen.", "malfunction.", "interruption."),
    *("jackpot.contribution", "jackpot.reset", "jackpot.linked", "double.limit_", "double.again"),
)


def assumed_inputs(spec: Spec, wager: str) -> list[str]:
    inputs = _INPUTS_OF_WAGER[wager]
    if wager == "base" and "jackpot_floor_minor" in spec.limits:
        inputs += _INPUTS_OF_A_JACKPOT
    values = [
        name
        for name, setting in settings_of(spec).items()
        if setting.basis == "assumed" and name.startswith(inputs)
    ]
    rules = (rule.id for rule in spec.rules if rule.basis == "assumed")
    return values + [f"rule {rule}" for rule in rules if _bears_on(rule, wager)]


def _bears_on(rule: str, wager: str) -> bool:
    """A rule is taken to, unless its id says that it is about something else."""
    owners = [name for name, starts in _RULES_OF_WAGER.items() if rule.startswith(starts)]
    return wager in (owners or [wager]) and not rule.startswith(_RULES_OF_NO_RETURN)
