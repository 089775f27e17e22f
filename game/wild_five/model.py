"""The moves, events and state of a Wild Five round."""

from dataclasses import dataclass
from typing import Literal

from game.cards import Card, Cards
from game.money import Paid, Staked

Result = Literal["win", "tie", "loss", "fold"]


@dataclass(frozen=True, slots=True)
class Deal:
    ante_minor: int
    bonus_minor: int
    wild_5_minor: int = 0
    wild_7_minor: int = 0

    def stakes_minor(self) -> dict[str, int]:
        """The opening wagers that were placed."""
        stakes = {
            "ante": self.ante_minor,
            "bonus": self.bonus_minor,
            "wild_5": self.wild_5_minor,
            "wild_7": self.wild_7_minor,
        }
        return {wager: stake for wager, stake in stakes.items() if stake}


@dataclass(frozen=True, slots=True)
class QuickReplay:
    pass


@dataclass(frozen=True, slots=True)
class Fold:
    pass


@dataclass(frozen=True, slots=True)
class Play:
    play_minor: int
    discard: Card | None = None


Move = Deal | QuickReplay | Fold | Play


@dataclass(frozen=True, slots=True)
class Dealt:
    wagers: Deal
    cards: Cards


@dataclass(frozen=True, slots=True)
class Revealed:
    dealer_cards: Cards
    community: Cards


@dataclass(frozen=True, slots=True)
class Showdown:
    player_hand: str
    dealer_discard: Card | None
    dealer_rule: str | None
    dealer_hand: str
    qualified: bool


@dataclass(frozen=True, slots=True)
class WagerResult:
    wager: str
    stake_minor: int
    rule: str
    returned_minor: int
    line: str | None = None
    cut_minor: int = 0
    """What the maximum payout took off `returned_minor`."""


@dataclass(frozen=True, slots=True)
class Settled:
    result: Result
    wagers: tuple[WagerResult, ...]


Event = Staked | Dealt | Revealed | Showdown | Settled | Paid


@dataclass(frozen=True, slots=True)
class State:
    phase: Literal["idle", "deciding"] = "idle"
    wagers: Deal | None = None
    """This round's opening wagers, kept afterwards for Quick Replay."""
    cards: Cards = ()
