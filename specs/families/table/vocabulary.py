"""The key `game` of a table game's spec, as it is written. `rules.py` resolves its names."""

from typing import Literal

import msgspec

from specs.model import Spec

Holder = Literal["player", "dealer", "community"]
HOLDERS: tuple[Holder, ...] = ("player", "dealer", "community")
Action = Literal["win", "push", "lose"]
"""To win is to be paid 1 to 1."""
AceLow = Literal["lowest", "second", "highest", "never"]


class _Word(msgspec.Struct, frozen=True, kw_only=True):
    pass


class Ranking(_Word, frozen=True):
    """A hand is the best `size` of its cards, and counts as the first category that it makes."""

    size: int
    order: tuple[str, ...]
    """Best first."""
    ace_low_straight: AceLow = "lowest"
    """Where the straight that runs up from the ace stands among the straights.

    To a pay line its rank is always that of its other end: 3 for A-2-3.
    """


class Threshold(_Word, frozen=True):
    """A hand of a higher category, or of this one with leading ranks that are no lower."""

    category: str
    at_least: tuple[str, ...] = ()

    def in_words(self) -> str:
        ranks = "-".join(self.at_least)
        if self.category == "high_card":
            return f"{ranks or 'any'} high"
        category = self.category.replace("_", " ")
        return f"{category} ({ranks})" if ranks else category


class Packet(_Word, frozen=True):
    """Cards that are dealt together, and turned together."""

    to: Holder
    count: int
    name: str = ""


class Need(_Word, frozen=True):
    times: tuple[int, ...]
    hand: Threshold


class RaiseEntry(_Word, frozen=True):
    wager: str
    times: tuple[int, ...]
    needs: tuple[Need, ...] = ()


class DecisionEntry(_Word, frozen=True):
    id: str
    sees: tuple[str, ...] = ()
    raise_: RaiseEntry | None = msgspec.field(name="raise", default=None)
    otherwise: Literal["fold", "check"] = "check"
    take_back: str = ""


class ByTable(_Word, frozen=True):
    table: str
    otherwise: Action


class ShowdownEntry(_Word, frozen=True):
    win: Action | ByTable
    tie: Action | ByTable
    loss: Action | ByTable
    unqualified: Literal["win", "push", "lose", "compare"] | ByTable = "compare"
    unqualified_tie: Action | ByTable | None = None
    unqualified_loss: Action | ByTable | None = None


class WagerEntry(_Word, frozen=True):
    id: str
    text: str
    stake: Literal["ante", "raise", "side", "bonus"]
    rides_on: str = ""
    showdown: ShowdownEntry | None = None
    pays: ByTable | None = None
    cards: tuple[str, ...] = ()
    ranking: str = ""
    on_fold: Literal["lose", "stands"] = "lose"
    prizes: Literal["ratio", "fixed"] = "ratio"
    stake_returned: bool = True
    needs_ante: bool = True


class TableGame(_Word, frozen=True):
    rankings: dict[str, Ranking]
    ranking: str
    deal: tuple[Packet, ...]
    decisions: tuple[DecisionEntry, ...]
    wagers: tuple[WagerEntry, ...]
    dealer_qualifies_with: Threshold | None = None

    def places(self, *names: str) -> tuple[int, ...]:
        """Where in the deal the cards of these holders or packets lie."""
        one_a_card = [packet for packet in self.deal for _ in range(packet.count)]
        return tuple(
            place
            for place, packet in enumerate(one_a_card)
            if packet.to in names or packet.name in names
        )


def game_of(spec: Spec) -> TableGame:
    return msgspec.convert(spec.game, TableGame)
