"""Sets of cards as bit boards: all those of one size, and their classes up to suits.

A renaming of the suits is a code of eight bits, which hold each suit's new number in turn.
"""

from functools import cache
from itertools import permutations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import BIT_OF_CARD, Ints, bits_in, class_boards, suit_of
from rng.compiled import compiled

DECK = 52
Deals = NDArray[np.uint8]
"""One row a round, with a card in each place of the deal."""

CHOOSE = np.array([[comb(n, k) for k in range(8)] for n in range(DECK + 1)])
RENAMINGS = np.array([a | b << 2 | c << 4 | d << 6 for a, b, c, d in permutations(range(4))])
_BITS = np.sort(BIT_OF_CARD[:DECK])
_SCRAMBLE = 0x2545F4914F6CDD1D


class Classes(NamedTuple):
    boards: Ints
    weights: Ints
    """How many sets each stands for."""
    slots: NDArray[np.int32]
    """A hash table from a board to its place."""


@cache
def classes_of(size: int) -> Classes:
    boards, weights = class_boards(size, 0)
    return Classes(boards, weights, _slots(boards, 1 << (3 * len(boards)).bit_length()))


@cache
def picks(count: int, size: int) -> NDArray[np.uint8]:
    """Every way to pick `size` numbers below `count`, those with the lowest top number first."""
    if not size:
        return np.zeros((1, 0), np.uint8)
    shorter = picks(count - 1, size - 1)
    lengths = [comb(top, size - 1) for top in range(count)]
    tops = np.repeat(np.arange(count, dtype=np.uint8), lengths)
    return np.column_stack([np.concatenate([shorter[:length] for length in lengths]), tops])


@cache
def every_set(size: int) -> Ints:
    """In the order of `place_of`."""
    boards = np.zeros(comb(DECK, size), np.int64)
    for positions in picks(DECK, size).T:
        boards |= _BITS[positions]
    return boards


@cache
def renamed_places(size: int) -> NDArray[np.uint16]:
    """By renaming and place in `every_set`: the place of what that set becomes."""
    return _renamed_places(every_set(size))


def cards_on(boards: Ints, size: int) -> Deals:
    _, cards = np.nonzero(boards[:, None] & BIT_OF_CARD[:DECK])
    return cards.astype(np.uint8).reshape(len(boards), size)


@compiled
def lowest_position(board: int) -> int:
    """Of its lowest card among the 52, counted suit by suit."""
    bit = bits_in((board & -board) - 1)
    return bit - 3 * (bit >> 4)


@compiled
def place_of(board: int) -> int:
    place = count = 0
    while board:
        count += 1
        place += CHOOSE[lowest_position(board), count]
        board &= board - 1
    return place


@compiled
def renamed(board: int, renaming: int) -> int:
    result = 0
    for suit in range(4):
        result |= suit_of(board, suit) << 16 * (renaming >> 2 * suit & 3)
    return result


@compiled
def _suit_key(board: int, suit: int) -> int:
    return bits_in(suit_of(board, suit)) << 15 | suit_of(board, suit) << 2 | 3 - suit


@compiled
def renaming_to_class(board: int) -> int:
    """A class's own board has its longest suit first, so each suit goes behind the greater ones."""
    a, b = _suit_key(board, 0), _suit_key(board, 1)
    c, d = _suit_key(board, 2), _suit_key(board, 3)
    first, second = (b > a) + (c > a) + (d > a), (a > b) + (c > b) + (d > b)
    third, fourth = (a > c) + (b > c) + (d > c), (a > d) + (b > d) + (c > d)
    return first | second << 2 | third << 4 | fourth << 6


@compiled
def _first_slot(board: int, count: int) -> int:
    return (board ^ board >> 29) * _SCRAMBLE >> 32 & count - 1


@compiled
def _slots(boards: Ints, count: int) -> NDArray[np.int32]:
    slots = np.full(count, -1, np.int32)
    for number, board in enumerate(boards):
        slot = _first_slot(board, count)
        while slots[slot] >= 0:
            slot = slot + 1 & count - 1
        slots[slot] = number
    return slots


@compiled
def classify(classes: Classes, boards: Ints) -> tuple[Ints, Ints]:
    """Each board's class, and the renaming that turns it into the class's own board."""
    known, slots = classes.boards, classes.slots
    numbers, renamings, own = np.empty_like(boards), np.empty_like(boards), np.empty_like(boards)
    for index in range(len(boards)):
        renamings[index] = renaming_to_class(boards[index])
        own[index] = renamed(boards[index], renamings[index])
    # In loops that only read the tables, the processor can wait for many entries at once.
    for index in range(len(boards)):
        numbers[index] = slots[np.uint64(_first_slot(own[index], len(slots)))]
    is_found = np.empty(len(boards), np.bool_)
    for index in range(len(boards)):
        is_found[index] = known[numbers[index]] == own[index]
    for missed in np.flatnonzero(~is_found):
        slot = _first_slot(own[missed], len(slots))
        while slots[slot] >= 0 and known[slots[slot]] != own[missed]:
            slot = slot + 1 & len(slots) - 1
        numbers[missed] = slots[slot]
    return numbers, renamings


@compiled
def all_renamed(boards: Ints, renamings: Ints) -> Ints:
    result = np.empty_like(boards)
    for index, board in enumerate(boards):
        result[index] = renamed(board, renamings[index])
    return result


@compiled
def places_of(boards: Ints) -> Ints:
    places = np.empty_like(boards)
    for index, board in enumerate(boards):
        places[index] = place_of(board)
    return places


@compiled
def parts_of(boards: Ints, kept: NDArray[np.uint8]) -> Ints:
    """By board and row of `kept`: the board of just those of its cards."""
    parts, bits = np.zeros((len(boards), len(kept)), np.int64), np.zeros(8, np.int64)
    for index, board in enumerate(boards):
        for card in range(bits_in(board)):
            bits[card] = board & -board
            board &= board - 1
        for part in range(len(kept)):
            for card in range(kept.shape[1]):
                parts[index, part] |= bits[kept[part, card]]
    return parts


@compiled
def _renamed_places(boards: Ints) -> NDArray[np.uint16]:
    places = np.zeros((256, len(boards)), np.uint16)
    for renaming in RENAMINGS:
        for index, board in enumerate(boards):
            places[renaming, index] = place_of(renamed(board, renaming))
    return places
