"""What cards are worth at poker. A wild card is simply tried as every card that it could be."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache, cached_property, partial
from itertools import combinations
from typing import NamedTuple

from game.cards import ACE, HAND_SIZE, JOKER, RANK_OF_NAME, Card, deck_with
from game.hand_cache import cached_by_ranks
from specs.model import Deck

Ranks = tuple[int, ...]


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    ROYAL_FLUSH = 9
    FIVE_OF_A_KIND = 10

    @cached_property
    def id(self) -> str:
        return self.name.lower()


CATEGORY_OF_ID = {category.id: category for category in Category}

_CATEGORY_OF_GROUPS: dict[tuple[int, ...], Category] = {
    (2,): Category.PAIR,
    (2, 2): Category.TWO_PAIR,
    (3,): Category.THREE_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (4,): Category.FOUR_OF_A_KIND,
    (5,): Category.FIVE_OF_A_KIND,
}


class HandValue(NamedTuple):
    """Values compare as hands do in ordinary poker. Suits never rank."""

    category: Category
    ranks: Ranks
    """The largest group's rank first, then kickers from high to low. A straight has its top."""


class Shape(NamedTuple):
    """All that ranking needs to know of five cards: the rest of them are wild."""

    natural_ranks: Ranks
    suited: bool

    @property
    def wilds(self) -> int:
        return HAND_SIZE - len(self.natural_ranks)


def hands_made(held: Ranks, suited: bool) -> list[HandValue]:
    """All that up to five cards can count as. A straight or a flush takes every one of them."""
    groups = sorted([(held.count(rank), rank) for rank in set(held)], reverse=True)
    sizes, ranks = zip(*groups, strict=True)
    if sizes[0] > 1:
        matched = tuple([size for size in sizes if size > 1])
        return [HandValue(_CATEGORY_OF_GROUPS[matched], ranks)]

    made = [HandValue(Category.HIGH_CARD, ranks)]
    if suited:
        made.append(HandValue(Category.FLUSH, ranks))
    if top := _top_of_straight(ranks):
        made.append(HandValue(Category.STRAIGHT, (top,)))
        if suited:
            made.append(HandValue(Category.STRAIGHT_FLUSH, (top,)))
        if suited and top == ACE:
            made.append(HandValue(Category.ROYAL_FLUSH, (top,)))
    return made


def _top_of_straight(falling: Ranks) -> int | None:
    size = len(falling)
    if falling == (ACE, *range(size, 1, -1)):  # The ace may also be low, as in A-2-3-4-5.
        return size
    return falling[0] if falling[0] - falling[-1] == size - 1 else None


@cache
def wild_cards(deck: Deck) -> frozenset[Card]:
    wild_rank = RANK_OF_NAME.get(deck.wild_rank or "")
    return frozenset(card for card in deck_with(1) if card == JOKER or card.rank == wild_rank)


def shape_of(cards: Iterable[Card], deck: Deck) -> Shape:
    wild = wild_cards(deck)
    naturals = [card for card in cards if card not in wild]
    return Shape(_ranks_of(naturals), suited=len({card.suit for card in naturals}) <= 1)


def _ranks_of(cards: Iterable[Card]) -> Ranks:
    return tuple(sorted([card.rank for card in cards]))


def possible_values(shape: Shape) -> frozenset[HandValue]:
    """Every hand that the wild cards can make."""
    values = _values(shape.natural_ranks, shape.wilds, shape.suited)
    if shape.wilds and shape.suited:  # A wild card may also be of another suit.
        return values | _values(shape.natural_ranks, shape.wilds, False)
    return values


@cache
def _values(ranks: Ranks, wilds: int, suited: bool) -> frozenset[HandValue]:
    if not wilds:
        return frozenset([max(hands_made(ranks, suited))])
    values: set[HandValue] = set()
    for rank in RANK_OF_NAME.values():
        values |= _values(tuple(sorted((*ranks, rank))), wilds - 1, suited)
    return frozenset(values)


def best_value(cards: Sequence[Card], deck: Deck) -> HandValue:
    """The best five of five to seven cards, or of just five if several are wild."""
    return _ranker(deck)(cards)


@cache
def _ranker(deck: Deck) -> Callable[[Sequence[Card]], HandValue]:
    wild = wild_cards(deck)
    return cached_by_ranks(partial(_best_value, wild), partial(has_flush, wild), wild)


def _best_value(wild: frozenset[Card], cards: Sequence[Card]) -> HandValue:
    naturals = [card for card in cards if card not in wild]
    wilds = len(cards) - len(naturals)
    best = _best_of(_ranks_of(naturals), wilds, False)
    suited = _longest_suit(naturals)
    if len(suited) + wilds >= HAND_SIZE:
        return max(best, _best_of(_ranks_of(suited), wilds, True))
    return best


def has_flush(wild: frozenset[Card], cards: Sequence[Card]) -> bool:
    naturals = [card for card in cards if card not in wild]
    wilds = len(cards) - len(naturals)
    return len(_longest_suit(naturals)) + wilds >= HAND_SIZE


def _longest_suit(cards: Sequence[Card]) -> list[Card]:
    by_suit: list[list[Card]] = [[], [], [], []]
    for card in cards:
        by_suit[card.suit].append(card)
    return max(by_suit, key=len)


@cache
def _best_of(ranks: Ranks, wilds: int, suited: bool) -> HandValue:
    """A wild card is always worth playing, so it is natural cards that are left out."""
    if len(ranks) + wilds <= HAND_SIZE:
        return max(_values(ranks, wilds, suited))
    return max([_best_of(kept, wilds, suited) for kept in combinations(ranks, len(ranks) - 1)])
