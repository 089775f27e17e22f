"""The interface of a game that scenarios can be played on.

Moves and facts are JSON, as a scenario writes them, so a driver need share no code with the engine.
"""

from collections.abc import Iterable
from typing import Any, Protocol

import msgspec

from game.cards import Cards, parse_cards
from specs.json_text import Json
from specs.model import ScenarioStep

Facts = dict[str, Any]
"""What a move showed, under the names that a step's `expect` uses."""


class Given(msgspec.Struct, frozen=True):
    """What happened outside the round: a deposit, a purchase, or play on another machine."""

    real_minor: int | None = None
    bonus_minor: int | None = None
    meter_minor: int | None = None
    purchasing: bool | None = None


class Driver(Protocol):
    """It starts with no round, the scenarios' opening balance, and the meter at its floor."""

    def arrange(self, given: Given, stacks: list[Cards]) -> None:
        """Set the balances, and stack the cards for each shuffle that the next move starts."""

    def play(self, move: Json) -> Facts:
        """A refusal and a malfunction are facts like any other."""


def play_steps(driver: Driver, steps: Iterable[ScenarioStep]) -> list[Facts]:
    shown = []
    for step in steps:
        stacks = [parse_cards(stack) for stack in step.get("stack", ())]
        driver.arrange(msgspec.convert(step.get("given", {}), Given), stacks)
        move = {key: step[key] for key in step if key not in ("given", "stack", "expect")}
        shown.append(driver.play(move))
    return shown
