"""A driver that works out what a scenario should show, without the engine.

A scenario's written results hold only for the values that it was written for. When a spec has
other values, its family's model stands in for the author's pencil.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Collection
from typing import Literal

from certification.core.interface.driver import Driver, Facts, Given
from game.cards import Card, Cards
from specs.json_text import Json
from specs.model import SCENARIO_BALANCE_MINOR


class StoppedError(Exception):
    """A move goes no further."""

    def __init__(self, fact: Literal["refused", "malfunction"], rule: str) -> None:
        self.facts: Facts = {fact: str(rule)}


def require(legal: bool, rule: str) -> None:
    if not legal:
        raise StoppedError("refused", rule)


class ScenarioModel(Driver):
    def __init__(self) -> None:
        self.real_minor = SCENARIO_BALANCE_MINOR
        self._stacks: list[Cards] = []

    def arrange(self, given: Given, stacks: list[Cards]) -> None:
        self._stacks = stacks
        if given.real_minor is not None:
            self.real_minor = given.real_minor

    def play(self, move: Json) -> Facts:
        try:
            facts = self.move(move)
        except StoppedError as stop:
            facts = stop.facts
        return facts | self.books()

    def books(self) -> Facts:
        return {"real_minor": self.real_minor}

    @abstractmethod
    def move(self, move: Json) -> Facts: ...

    def take(self, stack: int, count: int, deck: Collection[Card], rule: str) -> Cards:
        """`rule` is broken unless that stack is `count` cards that `deck` has enough copies of."""
        cards = self._stacks[stack] if count and stack < len(self._stacks) else ()
        if len(cards) != count or not Counter(cards) <= Counter(deck):
            raise StoppedError("malfunction", rule)
        return cards

    def pay_wagers(
        self, stakes: dict[str, int], nets: dict[str, int], max_payout: str, most_minor: int
    ) -> Facts:
        """From what each wager wins or loses. A cap on the round cuts the last wager first."""
        nets = dict(nets)
        excess = sum(net for net in nets.values() if net > 0) - most_minor
        for wager in reversed(nets):
            if max_payout == "per_wager":
                nets[wager] = min(nets[wager], most_minor)
            elif max_payout == "per_round" and (cut := min(excess, nets[wager])) > 0:
                nets[wager], excess = nets[wager] - cut, excess - cut
        returns = {wager: stakes.get(wager, 0) + net for wager, net in nets.items()}
        self.real_minor += sum(returns.values())
        return {"returns_minor": returns, "paid_minor": sum(returns.values())}
