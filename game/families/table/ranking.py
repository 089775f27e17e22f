"""What some cards are worth, under a ranking that a spec states."""

from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from game.cards import ACE, RANK_OF_NAME, SUIT_NAMES, Cards
from game.pay_lines import ranks_meet
from game.ranking import Category, hands_made
from specs.families.table.vocabulary import Ranking, Threshold
from specs.model import Condition

_STRAIGHTS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)


class RankedHand(NamedTuple):
    """Under one ranking, these compare as hands do. Suits never rank."""

    height: int
    """Of its category, counted up from 0 for a high card."""
    tie_break: tuple[int, ...]
    category: str
    ranks: tuple[int, ...]
    """The largest group's rank first, then kickers from high to low. A straight has its top."""
    ace_is_low: bool = False


def best_hand(cards: Cards, ranking: Ranking) -> RankedHand:
    # A suit only ever adds to what some ranks can be, so they may first be tried without one.
    best = _best_of(tuple(sorted([card.rank for card in cards])), False, ranking)
    for suit in range(len(SUIT_NAMES)):
        suited = sorted([card.rank for card in cards if card.suit == suit])
        if len(suited) >= ranking.size:
            best = max(best, _best_of(tuple(suited), True, ranking))
    return best


@lru_cache(maxsize=2**17)
def _best_of(ranks: tuple[int, ...], suited: bool, ranking: Ranking) -> RankedHand:
    return max(ranked(held, suited, ranking) for held in set(combinations(ranks, ranking.size)))


@cache
def ranked(held: tuple[int, ...], suited: bool, ranking: Ranking) -> RankedHand:
    """Of exactly as many cards as the ranking takes."""
    hands = []
    for category, ranks in hands_made(held, suited):
        if category.id not in ranking.order:
            continue
        height = height_of(category.id, ranking)
        ace_is_low = category in _STRAIGHTS and ranks == (ranking.size,)
        if not ace_is_low:
            hands.append(RankedHand(height, ranks, category.id, ranks))
        elif ranking.ace_low_straight != "never":  # ranking.ace
            # A second number sets it just above the straight that has the first as its top card.
            among_straights = {"lowest": ranks, "second": (ACE - 1, 1), "highest": (ACE, 1)}
            tie_break = among_straights[ranking.ace_low_straight]
            hands.append(RankedHand(height, tie_break, category.id, ranks, ace_is_low=True))
    return max(hands)  # ranking.order


def height_of(category: str, ranking: Ranking) -> int:
    return len(ranking.order) - 1 - ranking.order.index(category)


def reaches(hand: RankedHand, threshold: Threshold, ranking: Ranking) -> bool:
    least = tuple(RANK_OF_NAME[name] for name in threshold.at_least)
    return (hand.height, hand.tie_break) >= (height_of(threshold.category, ranking), least)


def meets(hand: RankedHand, when: Condition, ranking: Ranking) -> bool:
    """Leaving aside what the condition asks of the dealer."""
    if when.category is None:
        return True
    if hand.category != when.category:
        return when.or_better and hand.height > height_of(when.category, ranking)
    return ranks_meet(hand.ranks, when)
