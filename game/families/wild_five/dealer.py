"""The dealer's way: the first of the spec's steps that fits his five cards decides."""

from functools import cache, lru_cache
from typing import NamedTuple

from game.cards import ACE, HAND_SIZE, JOKER, RANK_OF_NAME, Card, Cards
from game.ranking import best_value
from specs.families.wild_five.rules import WildFiveRules
from specs.model import DealerStep

_OPEN_ENDED = [set(range(low, low + 4)) for low in range(2, 11)]  # 2-3-4-5 to T-J-Q-K
_ANY_FOUR = [*_OPEN_ENDED, {ACE, 2, 3, 4}, {11, 12, 13, ACE}]


class DealerChoice(NamedTuple):
    discard: Card | None
    rule: str | None
    """None if no step fits, and then he stands."""


def dealer_choice(rules: WildFiveRules, cards: Cards) -> DealerChoice:
    naturals = sorted(cards)
    if naturals[-1] == JOKER:  # dealer.joker: it stays
        naturals.pop()
    for step in _steps_for(rules, best_value(cards, rules.deck).category.id):
        match step.action:
            case "stand":
                return DealerChoice(None, step.rule)
            case "discard_singleton":
                below = step.below if rules.high_singleton == "stand" else None
                return DealerChoice(_lowest_singleton(naturals, below), step.rule)
            case "keep_flush_draw":
                discard = _fifth_card(naturals, _flush_draws(tuple([x.suit for x in naturals])))
            case "keep_straight_draw":
                ranks = tuple([card.rank for card in naturals])
                discard = _fifth_card(naturals, _straight_draws(ranks, rules.outside_straight))
        if discard:
            return DealerChoice(discard, step.rule)
    return DealerChoice(None, None)


@lru_cache(maxsize=256)
def _steps_for(rules: WildFiveRules, category: str) -> list[DealerStep]:
    return [step for step in rules.dealer.way if not step.categories or category in step.categories]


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
    ranks = [card.rank for card in naturals]
    for card in naturals:
        if ranks.count(card.rank) == 1:
            return None if below and card.rank >= RANK_OF_NAME[below] else card
    return None


def _fifth_card(naturals: list[Card], places: list[int]) -> Card | None:
    # dealer.draw_choice: the lowest rank, then whichever leaves three of a suit, then c d h s.
    if len(places) < 2:
        return naturals[places[0]] if places else None
    discards = (naturals[place] for place in places)
    return min(discards, key=lambda card: (card.rank, -_flush_chance(naturals, card), card.suit))


@cache
def _flush_draws(suits: tuple[int, ...]) -> list[int]:
    """Which discards leave one. The joker fills any gap, so only the naturals must fit."""
    return [place for place, kept in _kept_after_each(suits) if len(set(kept)) == 1]


@cache
def _straight_draws(ranks: tuple[int, ...], reading: str) -> list[int]:
    return [place for place, kept in _kept_after_each(ranks) if _is_in_a_run(kept, reading)]


@cache
def _is_in_a_run(ranks: tuple[int, ...], reading: str) -> bool:
    runs = _ANY_FOUR if reading == "any_four" else _OPEN_ENDED
    return len(set(ranks)) == len(ranks) and any(run.issuperset(ranks) for run in runs)


def _kept_after_each(values: tuple[int, ...]) -> list[tuple[int, tuple[int, ...]]]:
    return [(place, values[:place] + values[place + 1 :]) for place in range(len(values))]


def _longest_suit(cards: list[Card]) -> int:
    suits = [card.suit for card in cards]
    return max(map(suits.count, suits))


def has_a_choice_of_draws(rules: WildFiveRules, cards: Cards) -> bool:
    """dealer.draw_choice: whether the step that decides had several discards to choose from."""
    naturals = sorted([card for card in cards if card != JOKER])
    rule = dealer_choice(rules, cards).rule
    actions = {step.action for step in rules.dealer.way if step.rule == rule}
    if "keep_straight_draw" in actions:
        ranks = tuple([card.rank for card in naturals])
        return len(_straight_draws(ranks, rules.outside_straight)) > 1
    return "keep_flush_draw" in actions and len(_flush_draws(tuple([x.suit for x in naturals]))) > 1
