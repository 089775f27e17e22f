"""The dealer's three counts where he and the player each hold two cards beside a board.

Cards of one rank differ only if a flush can be made in the suit of one. So they are sorted into
types, seldom more than two dozen, and each pair of types is ranked once.
"""

import numpy as np

from certification.analysis.maths.boards import Ints, bits_in, suit_of
from certification.families.table.maths.ranks import Strengths, strength_of
from certification.families.table.maths.sets import DECK, picks
from certification.families.table.maths.showdowns import EQUAL, UNQUALIFIED, WEAKER, Counts
from rng.compiled import compiled

_PAIRS = picks(DECK, 2)
_ALL = 63
"""In place of a type: pairs that hold any card."""


@compiled
def _sort_into_types(board: int, gone: int, size: int, type_of: Ints, types: Ints) -> int:
    """Fills in each card's type, and by type how many cards are left, and two of them."""
    count = 0
    for rank in range(13):
        plain = -1
        for suit in range(4):
            card = 1 << 16 * suit + rank
            if gone & card:
                continue
            can_flush = bits_in(suit_of(board, suit)) + 2 >= size
            if can_flush or plain < 0:
                own, count = count, count + 1
                types[own, 0], types[own, 1] = 1, card
                plain = plain if can_flush else own
            else:
                own = plain
                types[own, 0], types[own, 2] = types[own, 0] + 1, card
            type_of[13 * suit + rank] = own
    return count


@compiled
def counts_against(
    table: Strengths, size: int, qualifying: int, boards: Ints, hers: Ints
) -> Counts:
    """For each of some rounds, from its board and her two cards."""
    counts = np.zeros((len(boards), 3), np.int32)
    type_of, types = np.zeros(DECK, np.int64), np.zeros((DECK, 3), np.int64)
    for row, board in enumerate(boards):
        own = strength_of(table, board | hers[row])
        weaker = equal = unqualified = 0
        for high in range(_sort_into_types(board, board | hers[row], size, type_of, types)):
            left = types[high, 0]
            for low in range(high + (left > 1)):
                pairs = left * types[low, 0] if low < high else left * (left - 1) // 2
                his = strength_of(table, board | types[high, 1] | types[low, 1 + (low == high)])
                weaker += pairs * (his < own)
                equal += pairs * (his == own)
                unqualified += pairs * (his < qualifying)
        counts[row, WEAKER], counts[row, EQUAL] = weaker, equal
        counts[row, UNQUALIFIED] = unqualified
    return counts


@compiled
def _step(present: Ints, before: Ints, strength: int) -> int:
    word = np.uint64(strength >> 6)
    step: int = before[word] + bits_in(present[word] & (1 << (strength & 63)) - 1)
    return step


@compiled
def counts_on_boards(table: Strengths, size: int, qualifying: int, boards: Ints) -> Counts:
    """For every pair that she can hold with each board. Those that she cannot get any counts."""
    counts = np.empty((len(boards), len(_PAIRS), 3), np.int32)
    type_of, types = np.zeros(DECK, np.int64), np.zeros((DECK, 3), np.int64)
    strengths, found = np.zeros((DECK, DECK), np.int64), np.zeros((DECK, DECK, 3), np.int32)
    # A board allows few strengths, so they become steps, which are read from one bit for each.
    present, before = np.zeros(129, np.int64), np.zeros(130, np.int64)
    # By step and type: the pairs below that step that hold some one card of the type.
    below = np.zeros((len(_PAIRS) + 1, _ALL + 1), np.int16)
    for row, board in enumerate(boards):
        count = _sort_into_types(board, board, size, type_of, types)
        present[:] = 0
        for high in range(count):
            for low in range(high + (types[high, 0] > 1)):
                own = strength_of(table, board | types[high, 1] | types[low, 1 + (low == high)])
                strengths[high, low] = own
                present[np.uint64(own >> 6)] |= 1 << (own & 63)
        for word in range(len(present)):
            before[word + 1] = before[word] + bits_in(present[word])
        below[: before[-1] + 1] = 0
        for high in range(count):
            left = types[high, 0]
            for low in range(high + (left > 1)):
                above = np.uint64(_step(present, before, strengths[high, low]) + 1)
                if low < high:
                    below[above, high] += types[low, 0]
                    below[above, low] += left
                    below[above, _ALL] += left * types[low, 0]
                else:
                    below[above, high] += left - 1
                    below[above, _ALL] += left * (left - 1) // 2
        for step in range(before[-1]):
            lower, upper = below[step], below[step + 1]
            for place in range(len(lower)):
                upper[place] += lower[place]
        bar = _step(present, before, qualifying)
        for high in range(count):
            for low in range(high + (types[high, 0] > 1)):
                at = _step(present, before, strengths[high, low])
                weaker = below[at, _ALL] - below[at, high] - below[at, low]
                # Her own pair holds both cards, so wherever it is counted it comes off twice.
                no_stronger = below[at + 1, _ALL] - below[at + 1, high] - below[at + 1, low] + 1
                unqualified = below[bar, _ALL] - below[bar, high] - below[bar, low] + (at < bar)
                found[high, low, WEAKER], found[high, low, EQUAL] = weaker, no_stronger - weaker
                found[high, low, UNQUALIFIED] = unqualified
        for pair in range(len(_PAIRS)):
            first, second = type_of[_PAIRS[pair, 0]], type_of[_PAIRS[pair, 1]]
            later, earlier = np.uint64(max(first, second)), np.uint64(min(first, second))
            for kind in range(3):
                counts[row, pair, kind] = found[later, earlier, kind]
    return counts
