"""The dealer's way: the first of the spec's steps that fits his five cards decides."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from game.cards import ACE, HAND_SIZE, JOKER, RANK_OF_NAME, Card, Cards
from game.ranking import best_value
from specs.wild_five import WildFiveRules

_OPEN_ENDED = [set(range(low, low + 4)) for low in range(2, 11)]  # 2-3-4-5 to T-J-Q-K
_ANY_FOUR = [*_OPEN_ENDED, {ACE, 2, 3, 4}, {11, 12, 13, ACE}]


class DealerChoice(NamedTuple):
    discard: Card | None
    rule: str | None
    """None if no step fits, and then he stands."""


def dealer_choice(rules: WildFiveRules, cards: Cards) -> DealerChoice:
    category = best_value(cards, rules.deck).category.id
    naturals = sorted(card for card in cards if card != JOKER)  # dealer.joker: it always stays
    runs = _ANY_FOUR if rules.outside_straight == "any_four" else _OPEN_ENDED
    for step in rules.dealer.way:
        if step.categories and category not in step.categories:
            continue
        match step.action:
            case "stand":
                return DealerChoice(None, step.rule)
            case "discard_singleton":
                below = step.below if rules.high_singleton == "stand" else None
                return DealerChoice(_lowest_singleton(naturals, below), step.rule)
            case "keep_flush_draw":
                discard = _fifth_card(naturals, lambda kept: len({x.suit for x in kept}) == 1)
            case "keep_straight_draw":
                discard = _fifth_card(naturals, lambda kept: _lies_in_a_run(kept, runs))
        if discard:
            return DealerChoice(discard, step.rule)
    return DealerChoice(None, None)


def ends_as_strong(cards: Cards, due: Card | None, discard: Card | None) -> bool:
    """dealer.draw_choice: between two of a rank, only the order of the suits may have decided."""
    if not (due and discard and discard in cards and due.rank == discard.rank):
        return due == discard
    naturals = [card for card in cards if card != JOKER]
    return _flush_chance(naturals, due) == _flush_chance(naturals, discard)


def _flush_chance(naturals: list[Card], discard: Card) -> int:
    suited = _longest_suit([x for x in naturals if x != discard]) + HAND_SIZE - len(naturals)
    return suited if suited >= 3 else 0


def _lowest_singleton(naturals: list[Card], below: str | None) -> Card | None:
    held = Counter(card.rank for card in naturals)
    lowest = next((card for card in naturals if held[card.rank] == 1), None)
    if lowest and below and lowest.rank >= RANK_OF_NAME[below]:
        return None
    return lowest


def _fifth_card(naturals: list[Card], is_draw: Callable[[list[Card]], bool]) -> Card | None:
    """The discard that leaves a draw. The joker fills any place, so only naturals must fit."""
    draws = [
        card for at, card in enumerate(naturals) if is_draw(naturals[:at] + naturals[at + 1 :])
    ]
    # dealer.draw_choice: the lowest rank, then whichever leaves three of a suit, then c d h s.
    return min(draws, key=lambda x: (x.rank, -_flush_chance(naturals, x), x.suit), default=None)


def _longest_suit(cards: list[Card]) -> int:
    suits = [card.suit for card in cards]
    return max(map(suits.count, suits))


def _lies_in_a_run(cards: list[Card], runs: list[set[int]]) -> bool:
    ranks = {card.rank for card in cards}
    return len(ranks) == len(cards) and any(map(ranks.issubset, runs))
