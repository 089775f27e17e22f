"""The pay line of many video poker hands at once.

The engine tries each wild card as every card. This works the other way round: it lists the
natural hands that meet a line, and takes cards out of them to leave room for the wilds.
"""

from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import BIT_OF_CARD, JOKER, Ints
from certification.analysis.maths.strength import first_hit, meets, rank_number, strengths
from specs.model import Condition, Deck

_KEY_OF_RANK = 8 ** np.arange(13)
"""Summed over cards, these count each rank in one octal digit."""


def lines_of(hands: Ints, deck: Deck, conditions: tuple[Condition, ...]) -> Ints:
    """Each row's place in the pay table, or the number of lines if it hits none."""
    cards = np.arange(JOKER + 1)
    is_wild = cards == JOKER
    if deck.wild_rank:
        is_wild |= cards // 4 + 2 == rank_number(deck.wild_rank)
    key_of_card = np.where(is_wild, 0, _KEY_OF_RANK[cards // 4 % 13])
    suits = np.bitwise_or.reduce(np.where(is_wild, 0, 1 << cards % 4)[hands], axis=1)
    shapes, example, shape_of = np.unique(
        key_of_card[hands].sum(axis=1) * 2 + (np.bitwise_count(suits) <= 1),
        return_index=True,
        return_inverse=True,
    )
    wilds = is_wild[hands[example]].sum(axis=1)
    return first_hit([_can_meet(shapes, wilds, condition) for condition in conditions])[shape_of]


def _can_meet(shapes: Ints, wilds: Ints, condition: Condition) -> NDArray[np.bool_]:
    keys, suited = shapes // 2, shapes % 2 == 1
    met = np.zeros(len(shapes), dtype=np.bool_)
    for in_one_suit in (False, True):
        for count in condition.wilds or range(wilds.max() + 1):
            # A wild card can spoil a flush, but cannot mend one.
            suits_allow = suited if in_one_suit else ~suited | (count > 0)
            rows = np.flatnonzero((wilds == count) & suits_allow)
            if len(rows):
                met[rows] |= np.isin(keys[rows], _naturals_kept(condition, in_one_suit, count))
    return met


@lru_cache(maxsize=256)
def _naturals_kept(condition: Condition, in_one_suit: bool, wilds: int) -> Ints:
    """The keys of what is left when so many cards are taken out of a hand that meets the line."""
    ranks, hand_strengths = _natural_hands(in_one_suit)
    targets = _KEY_OF_RANK[ranks[meets(hand_strengths, condition)]]
    return np.unique([targets[:, list(at)].sum(axis=1) for at in combinations(range(5), 5 - wilds)])


@cache
def _natural_hands(in_one_suit: bool) -> tuple[Ints, Ints]:
    """Every set of five ranks, with its strength."""
    choose = combinations if in_one_suit else combinations_with_replacement
    ranks = np.array(list(choose(range(13), 5)))
    cards = ranks * 4 + (0 if in_one_suit else np.arange(5) % 4)
    cards[cards[:, 0] == cards[:, 4], 4] = JOKER  # the fifth of a kind
    return ranks, strengths(BIT_OF_CARD[cards].sum(axis=1))
