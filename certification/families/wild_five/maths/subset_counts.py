"""A growing collection of five-card hands that can say how many avoid any five cards.

Each table has a row for every set of some size, and in it a column for every further card:
the number of hands that contain the set and that card.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import BINOMIAL, DECK_SIZE, Ints, bits_in, subset_index
from rng.compiled import inlined

_COLUMNS = 64  # a whole number of SIMD registers
_HANDS = DECK_SIZE
"""A spare column of the first table, in which all hands are counted."""


class SubsetCounts(NamedTuple):
    # Each type is the narrowest that holds its counts, to keep the tables in the cache.
    with_none: NDArray[np.int32]
    with_one: NDArray[np.int32]
    with_two: NDArray[np.int16]
    with_three: NDArray[np.int8]
    with_four: Ints
    """A bit for each card that completes a hand of the collection."""
    gain: NDArray[np.int8]
    """Room for `add_group` to work in."""
    # The row of a set of cards, given in any order, from the row of all but its last.
    two: NDArray[np.uint32]
    three: NDArray[np.uint32]
    four: NDArray[np.uint32]


def no_hands() -> SubsetCounts:
    rows = BINOMIAL[DECK_SIZE]
    return SubsetCounts(
        np.zeros(_COLUMNS, np.int32),
        np.zeros((rows[1], _COLUMNS), np.int32),
        np.zeros((rows[2], _COLUMNS), np.int16),
        np.zeros((rows[3], _COLUMNS), np.int8),
        np.zeros(rows[4], np.int64),
        np.zeros(_COLUMNS, np.int8),
        *(_row_after_adding(size) for size in (2, 3, 4)),
    )


@cache
def _row_after_adding(size: int) -> NDArray[np.uint32]:
    sets = np.array(list(combinations(range(DECK_SIZE), size)))
    table = np.zeros((BINOMIAL[DECK_SIZE, size - 1], DECK_SIZE), dtype=np.uint32)
    for added in range(size):
        table[subset_index(np.delete(sets, added, axis=1)), sets[:, added]] = subset_index(sets)
    return table


@inlined
def add_group(subsets: SubsetCounts, four_cards: NDArray[np.uint8], fifth_cards: int) -> None:
    """Add the hands made of these four cards and each card that has a bit in `fifth_cards`."""
    none, one, two, three = (
        subsets.with_none,
        subsets.with_one,
        subsets.with_two,
        subsets.with_three,
    )
    a, b, c, d = four_cards[0], four_cards[1], four_cards[2], four_cards[3]
    ab, ac, ad = subsets.two[a, b], subsets.two[a, c], subsets.two[a, d]
    bc, bd, cd = subsets.two[b, c], subsets.two[b, d], subsets.two[c, d]
    abc, abd, acd, bcd = (
        subsets.three[ab, c],
        subsets.three[ab, d],
        subsets.three[ac, d],
        subsets.three[bc, d],
    )
    subsets.with_four[subsets.four[abc, d]] |= fifth_cards

    # Rows within the four cards gain a whole vector: every hand in those four's columns, and one
    # in the column of each fifth card. Columns within a row's own set are never read.
    gain = subsets.gain
    for column in range(_COLUMNS):
        gain[column] = fifth_cards >> column & 1
    gain[a] = gain[b] = gain[c] = gain[d] = gain[_HANDS] = bits_in(fifth_cards)
    for column in range(_COLUMNS):
        none[column] += gain[column]
    for card in (a, b, c, d):
        for column in range(_COLUMNS):
            one[card, column] += gain[column]
    for row in (ab, ac, ad, bc, bd, cd):
        for column in range(_COLUMNS):
            two[row, column] += gain[column]
    for row in (abc, abd, acd, bcd):
        for column in range(_COLUMNS):
            three[row, column] += gain[column]

    # Rows that hold a fifth card gain one hand in the columns of the four.
    left = fifth_cards
    while left:
        fifth = np.uint64(bits_in((left & -left) - 1))
        left &= left - 1
        for card in (a, b, c, d):
            one[fifth, card] += 1
        for card, x, y, z in ((a, b, c, d), (b, a, c, d), (c, a, b, d), (d, a, b, c)):
            row = subsets.two[card, fifth]
            two[row, x] += 1
            two[row, y] += 1
            two[row, z] += 1
        for pair, x, y in ((ab, c, d), (ac, b, d), (ad, b, c), (bc, a, d), (bd, a, c), (cd, a, b)):
            row = subsets.three[pair, fifth]
            three[row, x] += 1
            three[row, y] += 1
        for triple, x in ((abc, d), (abd, c), (acd, b), (bcd, a)):
            subsets.with_four[subsets.four[triple, fifth]] |= 1 << x


@inlined
def count_apart_by_discard(
    subsets: SubsetCounts, a: int, b: int, c: int, d: int, in_play: int, counts: NDArray[np.int32]
) -> None:
    """For each further card in play: the hands that share no card with it or these four."""
    none, one, two, three = (
        subsets.with_none,
        subsets.with_one,
        subsets.with_two,
        subsets.with_three,
    )
    ab, ac, ad = subsets.two[a, b], subsets.two[a, c], subsets.two[a, d]
    bc, bd, cd = subsets.two[b, c], subsets.two[b, d], subsets.two[c, d]
    abc, abd, acd, bcd = (
        subsets.three[ab, c],
        subsets.three[ab, d],
        subsets.three[ac, d],
        subsets.three[bc, d],
    )
    completing = subsets.with_four[subsets.four[abc, d]]
    apart_from_four = (
        none[_HANDS]
        - (none[a] + none[b] + none[c] + none[d])
        + (one[a, b] + one[a, c] + one[a, d] + one[b, c] + one[b, d] + one[c, d])
        - (two[ab, c] + two[ab, d] + two[ac, d] + two[bc, d])
        + three[abc, d]
    )
    for x in range(_COLUMNS):
        counts[x] = apart_from_four - (
            none[x]
            - (one[a, x] + one[b, x] + one[c, x] + one[d, x])
            + (two[ab, x] + two[ac, x] + two[ad, x] + two[bc, x] + two[bd, x] + two[cd, x])
            - (three[abc, x] + three[abd, x] + three[acd, x] + three[bcd, x])
        )
    for x in range(_COLUMNS):
        counts[x] -= completing >> x & 1
    gone = ~in_play
    while gone:
        counts[np.uint64(bits_in((gone & -gone) - 1))] = 0
        gone &= gone - 1


@inlined
def count_apart(subsets: SubsetCounts, a: int, b: int, c: int, d: int, e: int) -> int:
    """The hands that share no card with these five."""
    none, one, two, three = (
        subsets.with_none,
        subsets.with_one,
        subsets.with_two,
        subsets.with_three,
    )
    ab, ac, bc, de = subsets.two[a, b], subsets.two[a, c], subsets.two[b, c], subsets.two[d, e]
    abc, ade, bde = subsets.three[ab, c], subsets.three[de, a], subsets.three[de, b]
    count: int = (
        none[_HANDS]
        - (none[a] + none[b] + none[c] + none[d] + none[e])
        + (one[a, b] + one[a, c] + one[a, d] + one[a, e] + one[b, c])
        + (one[b, d] + one[b, e] + one[c, d] + one[c, e] + one[d, e])
        - (two[ab, c] + two[ab, d] + two[ab, e] + two[ac, d] + two[ac, e])
        - (two[bc, d] + two[bc, e] + two[de, a] + two[de, b] + two[de, c])
        + (three[abc, d] + three[abc, e] + three[ade, b] + three[ade, c] + three[bde, c])
        - (subsets.with_four[subsets.four[abc, d]] >> e & 1)
    )
    return count
