"""The best hand in up to seven cards, under any ranking, as a number that compares as hands do.

It is the better of two looks in one table: at the ranks with no regard to suit, and at each suit.
"""

from functools import cache, cached_property
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import ALL_RANKS, Ints, bits_in, suit_of
from certification.analysis.maths.strength import rank_number
from rng.compiled import compiled
from specs.families.table.vocabulary import Ranking, Threshold
from specs.model import Condition

Strengths = NDArray[np.int16]
IMPOSSIBLE = -1
"""The strength of two sets that share a card."""

_ACE, _MOST_CARDS = 14, 7
_BY_PAIRS = {1: "pair", 2: "two_pair", 3: "three_of_a_kind", 4: "full_house", 6: "four_of_a_kind"}
"""By how many pairs of equal ranks can be picked from a hand."""

# A key counts the cards of each rank in base five: the seven low ranks, and above them the rest.
_LOW_BITS = 17
_LOW = (1 << _LOW_BITS) - 1
_KEY_OF_RANK = np.array([5**x for x in range(7)] + [5**x << _LOW_BITS for x in range(6)])
_MASKS = np.arange(ALL_RANKS + 1)
_KEY_OF_SUIT = (_MASKS[:, None] >> np.arange(13) & 1) @ _KEY_OF_RANK


def _places_of_keys() -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Each low part gets a stretch of the table, with room for the high parts that fit it."""
    low_cards = np.indices((5,) * 7, np.int8).sum(axis=0).ravel()
    high_cards = low_cards[: 5**6]
    room = np.searchsorted(np.sort(high_cards), _MOST_CARDS - low_cards, side="right")
    starts = len(_MASKS) + np.cumsum(room) - room
    return starts.astype(np.uint32), high_cards.argsort(kind="stable").argsort().astype(np.uint32)


_LOW_START, _HIGH_PLACE = _places_of_keys()


class HandWorth(NamedTuple):
    height: int
    tie_break: tuple[float, ...]
    category: str
    ranks: tuple[int, ...]
    """Each once, the largest group's first. A straight has only its top card's."""


def _value_of(held: tuple[int, ...], suited: bool, ranking: Ranking) -> HandWorth:
    """`held` is in rising order."""
    ranks = tuple(sorted(set(held), key=lambda rank: (held.count(rank), rank), reverse=True))
    tie_break: tuple[float, ...] = ranks
    category = _BY_PAIRS.get((sum(map(held.count, held)) - len(held)) // 2)
    if category is None:
        wheel = held == (*range(2, ranking.size + 1), _ACE) and ranking.ace_low_straight != "never"
        made = {"high_card", "flush"} if suited else {"high_card"}
        if wheel or held[-1] - held[0] < ranking.size:
            made |= {"straight", "straight_flush"} if suited else {"straight"}
            if suited and held[-1] == _ACE and not wheel:
                made.add("royal_flush")
        category = min(made.intersection(ranking.order), key=ranking.order.index)
        if category not in ("high_card", "flush"):
            ranks = tie_break = (ranking.size if wheel else held[-1],)
            if wheel and ranking.ace_low_straight != "lowest":
                tie_break = (_ACE + (0.5 if ranking.ace_low_straight == "highest" else -0.5),)
    return HandWorth(-ranking.order.index(category), tie_break, category, ranks)


class Ranker:
    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        ranks, size = range(2, _ACE + 1), ranking.size
        plain = [x for x in combinations_with_replacement(ranks, size) if x.count(x[0]) <= 4]
        suited = list(combinations(ranks, size))
        plain_values = [_value_of(held, False, ranking) for held in plain]
        suited_values = [_value_of(held, True, ranking) for held in suited]
        self.values = sorted({*plain_values, *suited_values})
        """By strength."""
        strength_of = {value: number for number, value in enumerate(self.values)}

        self.table = table = np.zeros(_LOW_START[-1], np.int16)
        table[(1 << np.array(suited) - 2).sum(axis=1)] = [strength_of[x] for x in suited_values]
        for rank in range(13):
            np.maximum.at(table, _MASKS | 1 << rank, table[_MASKS])
        keys = _KEY_OF_RANK[np.array(plain) - 2].sum(axis=1)
        table[_place(keys)] = [strength_of[x] for x in plain_values]
        for _ in range(size, _MOST_CARDS):
            # One more card makes a hand at least as strong as it was without it.
            held = np.where(_KEY_OF_RANK > _LOW, keys[:, None], keys[:, None] & _LOW)
            rows, added = np.nonzero(held // _KEY_OF_RANK % 5 < 4)
            longer = keys[rows] + _KEY_OF_RANK[added]
            np.maximum.at(table, _place(longer), table[_place(keys)][rows])
            keys = np.unique(longer)

    @cached_property
    def heights(self) -> Ints:
        """By strength: its category, as a number that rises with it."""
        return np.array([value.height for value in self.values])

    def of(self, boards: Ints) -> Strengths:
        return _strengths(self.table, boards)

    def of_each_pair(self, rows: Ints, columns: Ints) -> Strengths:
        """Of each of the first boards together with each of the second."""
        return _strengths_of_pairs(self.table, rows, columns, _keys(columns), self.ranking.size)

    def least(self, threshold: Threshold | None) -> int:
        """The lowest strength that reaches it."""
        if threshold is None:
            return 0
        height = -self.ranking.order.index(threshold.category)
        bar = (height, tuple(map(rank_number, threshold.at_least)))
        return sum(value[:2] < bar for value in self.values)

    def meets(self, when: Condition | None) -> NDArray[np.bool_]:
        """By strength."""
        if when is None or when.category is None:
            return np.ones(len(self.values), np.bool_)
        height = -self.ranking.order.index(when.category)
        met: NDArray[np.bool_] = self.heights == height
        for place, names in enumerate((when.ranks, when.kickers)):
            if wanted := set(map(rank_number, names)):
                met[met] = [self.values[x].ranks[place] in wanted for x in np.flatnonzero(met)]
        return met | (self.heights > height) if when.or_better else met


@cache
def ranker_of(ranking: Ranking) -> Ranker:
    return Ranker(ranking)


def ranking_so_far(ranking: Ranking, cards: int) -> Ranking:
    """For a hand that may not be whole yet. Its straights and flushes are then only draws."""
    if cards >= ranking.size:
        return ranking
    groups = ("four_of_a_kind", "three_of_a_kind", "two_pair", "pair")
    draws = ("straight_flush", "flush", "straight") if cards > 2 else ("flush",) * (cards == 2)
    return Ranking(max(cards, 1), (*groups, *draws, "high_card"))


def _place(keys: Ints) -> NDArray[np.uint32]:
    return np.asarray(_LOW_START[keys & _LOW] + _HIGH_PLACE[keys >> _LOW_BITS])


@compiled
def _key(board: int) -> int:
    key = 0
    for suit in range(4):
        key += _KEY_OF_SUIT[suit_of(board, suit)]
    return key


@compiled
def _keys(boards: Ints) -> Ints:
    keys = np.empty_like(boards)
    for index, board in enumerate(boards):
        keys[index] = _key(board)
    return keys


@compiled
def _place_of_key(key: int) -> int:
    place: int = _LOW_START[key & _LOW] + _HIGH_PLACE[np.uint64(key >> _LOW_BITS)]
    return place


@compiled
def strength_of(table: Strengths, board: int) -> int:
    best: int = table[_place_of_key(_key(board))]
    for suit in range(4):
        best = max(best, table[suit_of(board, suit)])
    return best


@compiled
def _strengths(table: Strengths, boards: Ints) -> Strengths:
    strengths = np.empty(len(boards), np.int16)
    for index, board in enumerate(boards):
        strengths[index] = strength_of(table, board)
    return strengths


@compiled
def _strengths_of_pairs(
    table: Strengths, rows: Ints, columns: Ints, keys: Ints, size: int
) -> Strengths:
    strengths = np.empty((len(rows), len(columns)), np.int16)
    for row, board in enumerate(rows):
        key, found = _key(board), strengths[row]
        for column in range(len(columns)):
            if board & columns[column]:
                found[column] = IMPOSSIBLE
            else:
                found[column] = table[_place_of_key(key + keys[column])]
        for suit in range(4):
            if bits_in(suit_of(board, suit)) + bits_in(columns[0]) >= size:
                for column in range(len(columns)):
                    if found[column] != IMPOSSIBLE:
                        suited = table[suit_of(board | columns[column], suit)]
                        found[column] = max(found[column], suited)
    return strengths
