"""The moves, events and state of a video poker round."""

from dataclasses import dataclass
from typing import Literal

from game.cards import Card, Cards
from game.money import Contributed, JackpotAwarded, Paid, Staked, Wallet

DoubleResult = Literal["win", "push", "lose"]
Ending = Literal[
    "no_win", "collected", "no_double", "double_lost", "double_count_limit", "double_win_limit"
]


@dataclass(frozen=True, slots=True)
class Deal:
    price_minor: int
    hands: int


@dataclass(frozen=True, slots=True)
class Draw:
    hold: Cards


@dataclass(frozen=True, slots=True)
class Double:
    pass


@dataclass(frozen=True, slots=True)
class Pick:
    position: int
    """Among the face-down cards, counted from 1."""


@dataclass(frozen=True, slots=True)
class Collect:
    pass


Move = Deal | Draw | Double | Pick | Collect


@dataclass(frozen=True, slots=True)
class Dealt:
    price_minor: int
    hands: int
    wallet: Wallet
    cards: Cards


@dataclass(frozen=True, slots=True)
class FinalHand:
    cards: Cards
    line: str
    win_minor: int


@dataclass(frozen=True, slots=True)
class Drawn:
    hands: tuple[FinalHand, ...]
    win_minor: int


@dataclass(frozen=True, slots=True)
class DoubleShown:
    up_card: Card


@dataclass(frozen=True, slots=True)
class DoubleDecided:
    down_cards: Cards
    picked: Card
    result: DoubleResult
    win_minor: int


@dataclass(frozen=True, slots=True)
class Ended:
    reason: Ending


Event = (
    Staked
    | Contributed
    | Dealt
    | Drawn
    | JackpotAwarded
    | DoubleShown
    | DoubleDecided
    | Paid
    | Ended
)


@dataclass(frozen=True, slots=True)
class State:
    phase: Literal["idle", "holding", "offered", "picking"] = "idle"
    price_minor: int = 0
    hands: int = 0
    wallet: Wallet = "real"
    dealt: Cards = ()
    win_minor: int = 0
    doubles: int = 0
    ending: Ending | None = None
