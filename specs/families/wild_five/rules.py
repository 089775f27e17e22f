"""The rules of a Wild Five spec, as the engine and the maths read them."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Literal, Self

from specs.families.wild_five.slips import Slips
from specs.kickers import KICKERS
from specs.model import Currency, Dealer, Deck, PayLine, Spec, one_copy_of
from specs.settings import values_of

SEVEN_CARD_STRAIGHT_FLUSH = "seven_card_straight_flush"
"""A category that only Wild 7 has."""
OTHER_MAIN_LINES = ("other_win", "tie", "loss", "fold")
"""What a PAR sheet lists beside the Bonus lines."""
SIDE_BETS = {
    "wild_5": ("limits.wild_5_min_minor", "limits.wild_5_max_minor"),
    "wild_7": ("limits.wild_7_price_minor", "readings.wild_7_stake"),
}
"""Each with the settings that go with its pay table. A spec may leave either bet out."""
_WITHOUT_SIDE_BETS: dict[str, Any] = {
    "wild_5_min_minor": 0,
    "wild_5_max_minor": 0,
    "wild_7_price_minor": 0,
    "wild_7_stake": "kept",
}


class RuleId(StrEnum):
    """The rules that the engine cites, so that a spec must hold them."""

    DECK = "deck.cards"
    ORDER = "round.order"
    ANTE = "stakes.ante"
    BONUS_EQUALS_ANTE = "stakes.bonus_equals_ante"
    WILD_5_STAKE = "stakes.wild_5"
    WILD_7_STAKE = "stakes.wild_7"
    STEP = "stakes.step"
    FUNDS = "stakes.funds"
    QUICK_REPLAY = "stakes.quick_replay"
    PLAY_SIZE = "play.size"
    DISCARD = "play.discard"
    FOLD = "play.fold"
    QUALIFY = "result.qualify"
    WIN = "result.win"
    TIE = "result.tie"
    LOSS = "result.loss"
    BONUS = "bonus.pays"
    WILD_5 = "wild_5.pays"
    WILD_7 = "wild_7.pays"
    MAX_PAYOUT = "payout.maximum"


@dataclass(frozen=True, eq=False)  # A cache finds it quickly by its identity.
class WildFiveRules:
    currency: Currency
    deck: Deck
    dealer: Dealer
    pay_tables: dict[str, tuple[PayLine, ...]]
    """A side bet that is not offered has no lines, and limits of 0."""

    # The rest are the spec's limits and readings, under their own names.
    stake_step_minor: int
    ante_min_minor: int
    ante_max_minor: int
    wild_5_min_minor: int
    wild_5_max_minor: int
    wild_7_price_minor: int
    play_multiple_min: int
    play_multiple_max: int
    max_payout_minor: int
    ties: Literal["kickers", "category"]
    unqualified_dealer: Literal["ante_pushes", "all_push"]
    wild_7_stake: Literal["kept", "returned"]
    max_payout: Literal["per_round", "per_wager", "none"]
    high_singleton: Literal["stand", "discard"]
    outside_straight: Literal["open_ended", "any_four"]
    kickers: str
    """A wrong way to compare hands, while it is tried as the cause of wrong rounds."""
    slips: Slips
    """Other faults of a showdown, while one is tried in the same way."""

    @classmethod
    def of(cls, spec: Spec) -> Self:
        tables = {wager: one_copy_of(table) for wager, table in spec.pay_tables.items()}
        values: dict[str, Any] = _WITHOUT_SIDE_BETS | {KICKERS: ""} | values_of(spec)
        values["pay_tables"] = tables | {bet: () for bet in SIDE_BETS if bet not in tables}
        values["slips"] = Slips.of(values)
        names = (field.name for field in fields(cls))
        return cls(*(values[name] if name in values else getattr(spec, name) for name in names))

    @property
    def side_bets(self) -> list[str]:
        """Those on offer."""
        return [bet for bet in SIDE_BETS if self.pay_tables[bet]]

    @property
    def play_multiples(self) -> range:
        return range(self.play_multiple_min, self.play_multiple_max + 1)


def whole_pay(line: PayLine) -> int:
    assert isinstance(line.pay, int), "the schema allows this family no other kind of pay"
    return line.pay
