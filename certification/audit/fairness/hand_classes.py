"""Five-card hands by their classes up to suits, which is how the solvers' tables are kept."""

from functools import cache

import numpy as np

from certification.analysis.maths.boards import BINOMIAL, DECK_SIZE, RENAMINGS, suit_classes
from certification.core.interface.odds import Array
from rng.compiled import compiled

_RENAMING_BITS = 5


def classes_of(hands: Array, jokers: int) -> Array:
    """Each hand's place in `suit_classes`."""
    return np.asarray(_entries(hands, jokers) >> _RENAMING_BITS)


def in_class_order(hands: Array, jokers: int) -> tuple[Array, Array]:
    """Each hand's class, and its own cards in the order of the class's."""
    entries = _entries(hands, jokers)
    classes, renamings = entries >> _RENAMING_BITS, entries & (1 << _RENAMING_BITS) - 1
    cards = np.take(suit_classes(5, jokers).cards, classes, axis=0)
    return classes, RENAMINGS.ravel()[cards + (renamings * DECK_SIZE)[:, None]]


def _entries(hands: Array, jokers: int) -> Array:
    return np.asarray(_table(jokers)[_places(np.ascontiguousarray(hands, np.int8), BINOMIAL)])


@cache
def _table(jokers: int) -> Array:
    cards = suit_classes(5, jokers).cards
    table = np.zeros(BINOMIAL[DECK_SIZE, 5], np.int32)
    numbers = np.arange(len(cards), dtype=np.int32) << _RENAMING_BITS
    for number, renaming in enumerate(RENAMINGS.astype(np.int8)):
        table[_places(renaming[cards], BINOMIAL)] = numbers | number
    return table


@compiled
def _places(hands: Array, binomial: Array) -> Array:
    """Each hand's place among all hands, in the combinatorial number system."""
    places = np.zeros(len(hands), np.int64)
    for row in range(len(hands)):
        for first in range(5):
            card, rank = hands[row, first], 0
            for second in range(5):
                rank += hands[row, second] <= card
            places[row] += binomial[np.uint8(card), np.uint8(rank)]
    return places
