"""The rules of a video poker spec, as the engine and the maths read them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, Self

from specs.meter import MeterRules
from specs.model import Currency, Deck, PayLine, Spec, one_copy_of
from specs.pays import Rounding, has_jackpot, is_whole
from specs.settings import coin_counts, hand_counts, values_of


class RuleId(StrEnum):
    """The rules that the engine cites, so that a spec must hold them."""

    DECK = "deck.cards"
    ORDER = "round.order"
    REAL_MONEY = "stakes.real_money"
    PRICE = "stakes.price"
    COINS = "stakes.coins"
    HANDS = "stakes.hands"
    LOCKED = "stakes.locked"
    HOLD = "hold.cards"
    HOLD_MINIMUM = "hold.minimum"
    OWN_DECK = "draw.own_deck"
    DOUBLE_OFFER = "double.offer"
    DOUBLE_PICK = "double.pick"
    DOUBLE_COMMITTED = "double.committed"
    DOUBLE_COUNT = "double.limit_count"
    DOUBLE_WIN = "double.limit_win"


@dataclass(frozen=True)
class JackpotRules(MeterRules):
    line: str
    share: Literal["price", "total_stake"]


@dataclass(frozen=True)
class DoubleRules:
    multiplier: int
    tie: Literal["win", "push", "lose"]
    count_max: int
    win_max_minor: int


@dataclass(frozen=True)
class VideoPokerRules:
    currency: Currency
    deck: Deck
    pay_table: tuple[PayLine, ...]
    prices_minor: tuple[int, ...]
    """What one coin may be worth. In a game without coins, a hand takes one."""
    coin_counts: tuple[int, ...]
    hand_counts: tuple[int, ...]
    rounding: Rounding
    min_hold: int
    jackpot: JackpotRules | None
    double: DoubleRules | None

    @classmethod
    def of(cls, spec: Spec) -> Self:
        values = values_of(spec)
        pay_table = one_copy_of(spec.pay_tables["base"])
        jackpot = double = None
        if line := next((line.id for line in pay_table if has_jackpot(line.pay)), None):
            jackpot = JackpotRules(
                line=line,
                floor_minor=values["jackpot_floor_minor"],
                contribution_basis_points=values["jackpot_contribution_basis_points"],
                share=values["jackpot_share"],
                reset=values["jackpot_reset"],
            )
        if "double_tie" in values:
            double = DoubleRules(
                multiplier=values["double_multiplier"],
                tie=values["double_tie"],
                count_max=values["double_count_max"],
                win_max_minor=values["double_win_max_minor"],
            )
        ends = (values["price_min_minor"], values["price_max_minor"])
        return cls(
            currency=spec.currency,
            deck=spec.deck,
            pay_table=pay_table,
            prices_minor=tuple(sorted({*ends, *values["price_steps_minor"]})),
            coin_counts=coin_counts(values),
            hand_counts=hand_counts(values),
            rounding=values.get("rounding", "down"),
            min_hold=int(values["min_hold"]),
            jackpot=jackpot,
            double=double,
        )

    @property
    def hands_min(self) -> int:
        return self.hand_counts[0]

    @property
    def hands_max(self) -> int:
        return self.hand_counts[-1]

    @property
    def coins_max(self) -> int:
        return self.coin_counts[-1]

    @property
    def has_whole_pays(self) -> bool:
        return all(is_whole(line.pay) for line in self.pay_table)

    @property
    def top_price_minor(self) -> int:
        return self.prices_minor[-1]

    @property
    def top_stake_minor(self) -> int:
        """Of one hand."""
        return self.top_price_minor * self.coins_max
