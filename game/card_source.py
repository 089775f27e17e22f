"""Where an engine gets its cards: a round's key, or a stacked deck."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from game.cards import Cards, misfit
from game.errors import MalfunctionError
from rng.keys import Use, child_key
from rng.sampling import shuffled
from rng.stream import words


class CardSource(Protocol):
    """The cards of one round. Asked again for one use, it gives the same cards.

    That lets an engine look at face-down cards only when they turn over, so that no state or
    event holds a card that the player has not seen.
    """

    def top(self, use: Use, pool: Cards, count: int) -> Cards:
        """The first `count` cards of `pool`, as shuffled for `use`."""


@dataclass(frozen=True)
class KeyedCards:
    round_key: bytes

    def top(self, use: Use, pool: Cards, count: int) -> Cards:
        return tuple(shuffled(pool, words(child_key(self.round_key, use)), count))


class StackedCards:
    """Gives each new use the next stack, whatever is in it."""

    def __init__(self, stacks: Iterable[Cards], used: Mapping[Use, Cards] | None = None) -> None:
        self._stacks = iter(stacks)
        self.used = dict(used or {})

    def top(self, use: Use, pool: Cards, count: int) -> Cards:
        if use not in self.used:
            self.used[use] = next(self._stacks, ())
        return self.used[use]


def take(source: CardSource, use: Use, pool: Cards, count: int, rule: str) -> Cards:
    """Cards from a source that is not trusted: `rule` is broken if they are impossible."""
    cards = source.top(use, pool, count) if count else ()
    if len(cards) != count:
        raise MalfunctionError(rule, f"The deck gave {len(cards)} cards where {count} were due")
    if reason := misfit(cards, pool):
        raise MalfunctionError(rule, reason)
    return cards
