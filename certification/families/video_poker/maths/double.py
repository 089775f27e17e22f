"""The odds of one double. The pick is blind, so it is simply one more card from the deck."""

from fractions import Fraction

from certification.analysis.maths.wager import Odds, PayOutcome
from specs.families.video_poker.rules import DoubleRules

_RANKS, _SUITS = 13, 4


def double_odds(double: DoubleRules) -> Odds:
    """Over every up card and picked card."""
    returned = {"win": Fraction(double.multiplier), "push": Fraction(1), "lose": Fraction()}
    higher = sum(_SUITS * ranks_above * _SUITS for ranks_above in range(_RANKS))
    return Odds(
        (
            PayOutcome("higher", higher, returned["win"]),
            PayOutcome("tie", _RANKS * _SUITS * (_SUITS - 1), returned[double.tie]),
            PayOutcome("lower", higher, returned["lose"]),
        )
    )
