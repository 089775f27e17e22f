"""The player's first cards as a stage of the fairness tests, for any number of them."""

import numpy as np

from certification.analysis.maths.boards import ALL_RANKS, boards_in
from certification.core.interface.odds import Array, DealClasses, Outcomes, OutcomeSet
from certification.core.wording import in_words
from certification.families.table.maths.ranks import ranker_of, ranking_so_far
from certification.families.table.maths.sets import classes_of
from specs.families.table.vocabulary import Ranking

_ACES = sum(1 << 12 + 16 * suit for suit in range(4))
_DRAWS = ("straight_flush", "flush", "straight")
_UNPAIRED = ("high_card", "flush")
_DRAWS_TO_A_FLUSH, _HAS_AN_ACE, _STRENGTH = 1, 2, 4
"""What each adds to the code of a class."""


def deal_classes(ranking: Ranking, count: int) -> DealClasses:
    """A deal's class is its category and leading ranks, its ace, and its draw to a flush."""
    ranker = ranker_of(ranking_so_far(ranking, count))
    keys = [(x.height, *x.tie_break[: 1 + (x.category in _UNPAIRED)]) for x in ranker.values]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    by_strength = np.array([numbers[key] for key in keys])
    category_of = {numbers[key]: x.category for key, x in zip(keys, ranker.values, strict=True)}

    def codes_of(boards: Array) -> Array:
        longest = np.max([np.bitwise_count(boards >> 16 * x & ALL_RANKS) for x in range(4)], axis=0)
        codes = _STRENGTH * by_strength[ranker.of(boards)]
        codes += _HAS_AN_ACE * (boards & _ACES != 0)
        codes += _DRAWS_TO_A_FLUSH * (longest == min(count, ranker.ranking.size) - 1)
        return np.asarray(codes)

    hands = classes_of(count)
    counts = np.bincount(codes_of(hands.boards), hands.weights)
    codes = np.flatnonzero(counts)[::-1]
    class_of_code = np.zeros(len(counts), np.int64)
    class_of_code[codes] = range(len(codes))

    def classify(cards: Array) -> Array:
        boards = boards_in(np.ascontiguousarray(cards, np.uint8), tuple(range(count)))
        return np.asarray(class_of_code[codes_of(boards)])

    categories = [category_of[code // _STRENGTH] for code in codes.tolist()]
    outcomes = _outcomes(
        ranker.ranking, categories, codes, count > 2, is_whole=count >= ranking.size
    )
    return DealClasses(outcomes, counts[codes], classify)


def _outcomes(
    ranking: Ranking, categories: list[str], codes: Array, has_near_misses: bool, is_whole: bool
) -> Outcomes:
    """Each class has a category and a code, and the best come first."""
    order = ranking.order
    places = np.array([order.index(category) for category in categories])
    events = []
    for name in [name for name in reversed(order[:-1]) if name in categories][:3]:
        words = f"{{}} deals were {in_words(name).lower()} or better"
        if draws := [x for x in order[: order.index(name) + 1] if x in _DRAWS and not is_whole]:
            drawn_to = " or ".join(f"a {in_words(x).lower()}" for x in draws)
            words = f"{{}} deals held a pair or better, or were wholly a draw to {drawn_to}"
        events.append(OutcomeSet(words, places <= order.index(name)))
    events.append(OutcomeSet("{} deals held an ace", codes & _HAS_AN_ACE > 0))
    near_miss = OutcomeSet(
        "{} deals with no pair or better were one card short of a flush",
        codes & _DRAWS_TO_A_FLUSH > 0,
        among=places == len(order) - 1,
        suits_players=False,
    )
    lines = ["" if category == "high_card" else category for category in categories]
    return Outcomes("deal", "deals", lines, events, [near_miss] if has_near_misses else [])
