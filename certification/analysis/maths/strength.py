"""The best five of up to seven cards, joker included, as one number that compares as hands do.

A strength is the category, then five 4-bit ranks (2 to 14) in the order that breaks ties.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import (
    ALL_RANKS,
    JOKER_BIT,
    RANKS_IN,
    Ints,
    bits_in,
    suit_of,
)
from rng.compiled import compiled
from specs.model import Condition

CATEGORIES = (
    "high_card",
    "pair",
    "two_pair",
    "three_of_a_kind",
    "straight",
    "flush",
    "full_house",
    "four_of_a_kind",
    "straight_flush",
    "royal_flush",
    "five_of_a_kind",
)
CATEGORY_SHIFT = 20
_HIGH, _PAIR, _TWO_PAIR, _TRIPS, _STRAIGHT, _FLUSH, _FULL, _QUADS, _RUN, _ROYAL, _FIVE = (
    category << CATEGORY_SHIFT for category in range(len(CATEGORIES))
)
_MASKS = np.arange(ALL_RANKS + 1)
_TOP_BIT = ((1 << np.frexp(_MASKS)[1]) >> 1).astype(np.int16)


def rank_number(name: str) -> int:
    return "23456789TJQKA".index(name) + 2


def run_masks(length: int) -> list[int]:
    """Each run of ranks from the lowest, in which the ace is low, to the highest."""
    run = (1 << length) - 1
    return [run >> 1 | 1 << 12, *(run << low for low in range(14 - length))]


def _top_five_ranks() -> Ints:
    packed, left = np.zeros_like(_MASKS), _MASKS
    for _ in range(5):
        packed = packed << 4 | np.where(left, np.frexp(left)[1] + 1, 0)
        left = left ^ _TOP_BIT[left]
    return packed


def _straight_tops(gaps: int) -> Ints:
    tops = np.zeros_like(_MASKS)
    for top, run in enumerate(run_masks(5), start=5):
        tops[RANKS_IN[_MASKS & run] >= 5 - gaps] = top
    return tops


# Narrow types keep these tables in the processor's nearest cache.
_TOP_FIVE = _top_five_ranks().astype(np.int32)
_STRAIGHT_TOP = np.stack([_straight_tops(0), _straight_tops(1)]).astype(np.int8)


@compiled
def _groups(main: int, main_count: int, rest: int, rest_count: int) -> int:
    """The top ranks of `main`, followed by the top ranks of `rest`."""
    leading = _TOP_FIVE[main] >> 4 * (5 - main_count) << 4 * rest_count
    trailing = _TOP_FIVE[rest] >> 4 * (5 - rest_count)
    packed: int = (leading | trailing) << 4 * (5 - main_count - rest_count)
    return packed


@compiled
def strength(board: int) -> int:
    joker = 1 if board & JOKER_BIT else 0
    once = twice = thrice = four_times = flush = 0
    for suit in range(4):
        ranks = suit_of(board, suit)
        four_times |= thrice & ranks
        thrice |= twice & ranks
        twice |= once & ranks
        once |= ranks
        if bits_in(ranks) + joker >= 5:
            flush = ranks

    if joker and four_times:
        return _FIVE | _groups(four_times, 1, 0, 0)
    top: int = _STRAIGHT_TOP[joker, flush]
    if top:
        return (_ROYAL if top == 14 else _RUN) | top << 16
    if joker:  # for the groups it joins the best one, and in a flush it is the best rank missing
        if thrice:
            four_times = _TOP_BIT[thrice]
        elif twice:
            thrice = _TOP_BIT[twice]
        else:
            twice = _TOP_BIT[once]
        if flush:
            flush |= _TOP_BIT[ALL_RANKS ^ flush]

    if four_times:
        return _QUADS | _groups(four_times, 1, once ^ four_times, 1)
    if thrice and twice != _TOP_BIT[thrice]:
        return _FULL | _groups(thrice, 1, twice ^ _TOP_BIT[thrice], 1)
    if flush:
        return _FLUSH | _groups(flush, 5, 0, 0)
    straight_top: int = _STRAIGHT_TOP[joker, once]
    if straight_top:
        return _STRAIGHT | straight_top << 16
    if thrice:
        return _TRIPS | _groups(thrice, 1, once ^ thrice, 2)
    if twice & twice - 1:
        pairs: int = _TOP_BIT[twice] | _TOP_BIT[twice ^ _TOP_BIT[twice]]
        return _TWO_PAIR | _groups(pairs, 2, once ^ pairs, 1)
    if twice:
        return _PAIR | _groups(twice, 1, once ^ twice, 3)
    return _HIGH | _groups(once, 5, 0, 0)


@compiled
def strengths(boards: Ints) -> Ints:
    result = np.empty_like(boards)
    for index, board in enumerate(boards):
        result[index] = strength(board)
    return result


def category_of(hand_strength: int) -> str:
    return CATEGORIES[hand_strength >> CATEGORY_SHIFT]


def meets(hand_strengths: Ints, condition: Condition) -> NDArray[np.bool_]:
    """Which strengths have the condition's category, rank and kicker."""
    met = np.ones(len(hand_strengths), dtype=np.bool_)
    if condition.category:
        met &= hand_strengths >> CATEGORY_SHIFT == CATEGORIES.index(condition.category)
    for names, shift in ((condition.ranks, 16), (condition.kickers, 12)):
        if names:
            wanted = sum(1 << rank_number(name) for name in names)
            met &= wanted >> (hand_strengths >> shift & 15) & 1 == 1
    return met


def first_hit(hits_by_line: Sequence[NDArray[np.bool_]]) -> Ints:
    """Each hand's first line. A hand that hits none gets the number after the last."""
    return np.select(list(hits_by_line), list(range(len(hits_by_line))), len(hits_by_line))
