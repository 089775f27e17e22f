"""Which assumed values a wager's return rests on."""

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


def assumed_inputs(spec: Spec, wager: str) -> list[str]:
    inputs = _INPUTS_OF_WAGER[wager]
    if wager == "base" and "jackpot_floor_minor" in spec.limits:
        inputs += _INPUTS_OF_A_JACKPOT
    return [
        name
        for name, setting in settings_of(spec).items()
        if setting.basis == "assumed" and name.startswith(inputs)
    ]
