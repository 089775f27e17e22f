"""Sets of cards as bit boards, and their classes under renaming of the suits.

A board holds each suit's ranks in 16 bits of one integer, deuce lowest, and the joker in bit 15.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations
from math import comb

import numpy as np
from numpy.typing import NDArray

from rng.compiled import compiled

Ints = NDArray[np.int64]

JOKER = 52
DECK_SIZE = 53
ALL_RANKS = 0x1FFF
JOKER_BIT = 1 << 15
BIT_OF_CARD = np.array([1 << card % 4 * 16 + card // 4 for card in range(JOKER)] + [JOKER_BIT])
RANKS_IN = np.bitwise_count(np.arange(ALL_RANKS + 1)).astype(np.int64)
BINOMIAL = np.array([[comb(n, k) for k in range(6)] for n in range(DECK_SIZE + 1)])
RENAMINGS = np.array(
    [
        [card - card % 4 + suits[card % 4] for card in range(JOKER)] + [JOKER]
        for suits in permutations(range(4))
    ]
)
"""Each card's new number under each of the 24 ways to rename the suits."""


def board_of(cards: Iterable[int]) -> int:
    return sum(int(BIT_OF_CARD[card]) for card in cards)


def boards_in(deals: NDArray[np.uint8], places: Sequence[int]) -> Ints:
    return _boards_in(deals, np.array(places, np.int64))


@compiled
def _boards_in(deals: NDArray[np.uint8], places: Ints) -> Ints:
    boards = np.empty(len(deals), np.int64)
    for row in range(len(deals)):
        board = 0
        for index in range(len(places)):
            board |= BIT_OF_CARD[deals[row, np.uint64(places[index])]]
        boards[row] = board
    return boards


@compiled
def suit_of(board: int, suit: int) -> int:
    return board >> 16 * suit & ALL_RANKS


@compiled
def bits_in(bits: int) -> int:
    count = 0
    while bits:  # The compiler knows this loop, and makes it one instruction.
        bits &= bits - 1
        count += 1
    return count


def subset_index(cards: Ints) -> Ints:
    """Each set's place among all sets of its size. The last axis holds a set's cards."""
    places: Ints = BINOMIAL[np.sort(cards), np.arange(1, cards.shape[-1] + 1)].sum(axis=-1)
    return places


@dataclass(frozen=True)
class SuitClasses:
    """All sets of one size, as one set for each class and the number that it stands for."""

    size: int
    boards: Ints
    weights: Ints

    @cached_property
    def cards(self) -> Ints:
        """One row a class, in rising order."""
        return _cards_of(self.boards, self.size)

    @cached_property
    def members(self) -> tuple[Ints, Ints]:
        """By `subset_index`: each set's class, and a renaming that turns the class into the set."""
        class_of = np.zeros(BINOMIAL[DECK_SIZE, self.size], dtype=np.int64)
        renaming_of = class_of.copy()
        for number, renaming in enumerate(RENAMINGS):
            places = subset_index(renaming[self.cards])
            class_of[places] = np.arange(len(self.boards))
            renaming_of[places] = number
        return class_of, renaming_of


@cache
def suit_classes(size: int, jokers: int) -> SuitClasses:
    return SuitClasses(size, *class_boards(size, jokers))


def class_boards(size: int, jokers: int) -> tuple[Ints, Ints]:
    masks = np.argsort(RANKS_IN, kind="stable")
    first_with = np.searchsorted(RANKS_IN[masks], np.arange(15))
    sizes = [size, size - 1] if jokers and size else [size]
    no_room = np.empty(0, np.int64)
    counts = [_natural_classes(each, masks, first_with, no_room, no_room) for each in sizes]
    boards, weights = np.empty(sum(counts), np.int64), np.empty(sum(counts), np.int64)
    for each, start in zip(sizes, (0, counts[0]), strict=False):
        _natural_classes(each, masks, first_with, boards[start:], weights[start:])
    boards[counts[0] :] |= JOKER_BIT
    return boards, weights


@compiled
def _natural_classes(size: int, masks: Ints, first_with: Ints, boards: Ints, weights: Ints) -> int:
    """Counts the boards whose four suits come in the order of `masks`, longest first.

    It writes down as many as there is room for.
    """
    count = 0
    for a in range(first_with[(size + 3) // 4], first_with[size + 1]):
        left_a = size - RANKS_IN[masks[a]]
        for b in range(first_with[(left_a + 2) // 3], min(a + 1, first_with[left_a + 1])):
            left_b = left_a - RANKS_IN[masks[b]]
            for c in range(first_with[(left_b + 1) // 2], min(b + 1, first_with[left_b + 1])):
                left_c = left_b - RANKS_IN[masks[c]]
                for d in range(first_with[left_c], min(c + 1, first_with[left_c + 1])):
                    if count < len(boards):
                        boards[count] = masks[a] | masks[b] << 16 | masks[c] << 32 | masks[d] << 48
                        # Swapping two equal suits gives the same set again.
                        repeats = (1 + (a == b)) * (1 + (b == c) + (a == c))
                        weights[count] = 24 // (repeats * (1 + (c == d) + (b == d) + (a == d)))
                    count += 1
    return count


@compiled
def _cards_of(boards: Ints, size: int) -> Ints:
    cards = np.empty((len(boards), size), dtype=np.int64)
    for row, board in enumerate(boards):
        found = 0
        for card in range(DECK_SIZE):
            if board & BIT_OF_CARD[card]:
                cards[row, found] = card
                found += 1
    return cards
