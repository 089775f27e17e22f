"""How near the cards of a Wild Five hand come to a flush or a straight, with the exact odds.

Only a card's suit matters to a flush, and only its rank to a straight. So the community cards are
counted by type, and not one pair at a time.
"""

from typing import NamedTuple

import numpy as np

from certification.analysis.maths.boards import DECK_SIZE, JOKER
from certification.analysis.maths.strength import run_masks
from certification.core.interface.odds import Array
from rng.compiled import compiled

MADE, ONE_SHORT, FURTHER = range(3)
_CARDS = np.arange(DECK_SIZE)


class Pattern(NamedTuple):
    """Some cards have a state: the sum of their types' `added`, with the bits of their `marked`."""

    type_of_card: Array
    added: Array
    marked: Array
    nearness_of_state: Array

    def nearness(self, cards: Array) -> Array:
        return np.asarray(self.nearness_of_state[self._states(cards)])

    def chances(self, dealt: Array, kept: Array) -> Array:
        """By row and nearness, when two more cards join those kept."""
        in_deck = np.bincount(self.type_of_card)
        return _chances(self.type_of_card[dealt], self._states(kept), in_deck, *self[1:])

    def _states(self, cards: Array) -> Array:
        states = np.zeros(len(cards), np.int64)
        for types in self.type_of_card[cards.T]:
            states = (states | self.marked[types]) + self.added[types]
        return states


def _flush() -> Pattern:
    states = np.arange(8**4)
    longest = np.max([states >> 3 * suit & 7 for suit in range(4)], axis=0)
    added = np.append(8 ** np.arange(4), 0o1111)
    return Pattern(
        np.where(_CARDS == JOKER, 4, _CARDS % 4), added, 0 * added, (5 - longest).clip(0, 2)
    )


def _straight() -> Pattern:
    states = np.arange(1 << 14)
    longest = np.max([np.bitwise_count(states & run) for run in run_masks(5)], axis=0)
    marked = 1 << np.arange(14)
    return Pattern(_CARDS // 4, 0 * marked, marked, (5 - longest - (states >> 13)).clip(0, 2))


PATTERNS = {"flush": _flush(), "straight": _straight()}


@compiled
def _chances(
    dealt: Array, states: Array, in_deck: Array, added: Array, marked: Array, nearness: Array
) -> Array:
    pairs, left = np.zeros((len(dealt), 3)), in_deck.copy()
    for row in range(len(dealt)):
        left[:] = in_deck
        for kind in dealt[row]:
            left[kind] -= 1
        made = short = 0
        for first in range(len(left)):
            state = (states[row] | marked[first]) + added[first]
            for second in range(first + 1):
                ways = left[first] * left[second]
                if first == second:
                    ways = (ways - left[first]) // 2
                near = nearness[np.uint16((state | marked[second]) + added[second])]
                made, short = made + ways * (near == MADE), short + ways * (near == ONE_SHORT)
        every = (DECK_SIZE - 5) * (DECK_SIZE - 6) // 2
        pairs[row, MADE], pairs[row, ONE_SHORT] = made / every, short / every
        pairs[row, FURTHER] = (every - made - short) / every
    return pairs
