"""Tables with an entry for every five-card hand, spread from one entry for each class of them."""

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import (
    BINOMIAL,
    DECK_SIZE,
    RENAMINGS,
    Ints,
    bits_in,
    suit_classes,
)
from game.cards import Cards
from rng.compiled import compiled

ByHand = NDArray[np.uint16]
"""By `place_of`. The low five bits mark some of the hand's cards, taken in rising order."""
MARKS = 5
ALL_MARKED = (1 << MARKS) - 1


def spread(by_class: Ints, jokers: int) -> ByHand:
    """The marks follow their cards when the suits are renamed. Higher bits stay as they are."""
    return _spread(suit_classes(5, jokers).cards, by_class)


def play_of(by_hand: ByHand, hand: Cards) -> tuple[Cards, int]:
    """The cards that a hand's entry marks, and the number in its higher bits."""
    cards = sum(1 << card for card in hand)
    entry = int(by_hand[place_of(cards)])
    marked = marked_cards(cards, entry)
    return tuple(card for card in hand if marked >> card & 1), entry >> MARKS


@compiled
def place_of(cards: int) -> int:
    """Among all hands, of five cards given as one bit each."""
    place = 0
    for count in range(1, 6):
        place += BINOMIAL[np.uint64(bits_in((cards & -cards) - 1)), count]
        cards &= cards - 1
    return place


@compiled
def marked_cards(cards: int, entry: int) -> int:
    marked = 0
    for position in range(5):
        marked |= (cards & -cards) * (entry >> position & 1)
        cards &= cards - 1
    return marked


@compiled
def _spread(hands: Ints, by_class: Ints) -> ByHand:
    table = np.zeros(BINOMIAL[DECK_SIZE, 5], dtype=np.uint16)
    for number, entry in enumerate(by_class):
        # The first renaming changes nothing. It goes last, so that a class's own marks stand.
        for renaming in range(len(RENAMINGS) - 1, -1, -1):
            cards = marks = 0
            for position in range(5):
                cards |= 1 << RENAMINGS[renaming, hands[number, position]]
            for position in range(5):
                below = (1 << RENAMINGS[renaming, hands[number, position]]) - 1
                marks |= (entry >> position & 1) << bits_in(cards & below)
            table[place_of(cards)] = entry & ~ALL_MARKED | marks
    return table
