"""Every kind of hand that a deck can deal, and real cards for one of each."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement

from game.cards import HAND_SIZE, JOKER, RANK_OF_NAME, STANDARD_DECK, Cards, deck_with
from game.pay_lines import line_of_shape
from game.ranking import HandValue, Shape, possible_values
from specs.model import Deck, PayLine


@cache
def every_shape(deck: Deck) -> tuple[Shape, ...]:
    ranks = [rank for name, rank in RANK_OF_NAME.items() if name != deck.wild_rank]
    most_wilds = deck.jokers + (4 if deck.wild_rank else 0)
    shapes = []
    for naturals in range(HAND_SIZE - most_wilds, HAND_SIZE + 1):
        shapes += [Shape(held, True) for held in combinations(ranks, naturals)]
        if naturals > 1:
            mixed = combinations_with_replacement(ranks, naturals)
            shapes += [Shape(held, False) for held in mixed if held.count(held[0]) < HAND_SIZE]
    return tuple(shapes)


@cache
def every_best_value(deck: Deck) -> frozenset[HandValue]:
    return frozenset(max(possible_values(shape)) for shape in every_shape(deck))


def hand_paying(table: tuple[PayLine, ...], line: PayLine, deck: Deck) -> Cards | None:
    """Five cards that hit a line of `line_of_shape`, if any do."""
    shape = next((x for x in every_shape(deck) if line_of_shape(table, x) == line), None)
    return None if shape is None else cards_of(shape, deck)


@lru_cache(maxsize=8)
def ends_of_lines(
    table: tuple[PayLine, ...],
    deck: Deck,
    line_of: Callable[[tuple[PayLine, ...], Shape], PayLine | None],
) -> dict[PayLine | None, dict[str, Cards]]:
    """Each line's weakest and strongest hand, and its wildest if that has more wild cards."""

    def strength(shape: Shape) -> HandValue:
        return max(possible_values(shape))

    shapes_of = defaultdict(list)
    for shape in every_shape(deck):
        shapes_of[line_of(table, shape)].append(shape)
    hands_of = {}
    for line, shapes in shapes_of.items():
        ends = {"weakest": min(shapes, key=strength), "strongest": max(shapes, key=strength)}
        wildest = max(shapes, key=lambda shape: shape.wilds)
        if all(wildest.wilds > shape.wilds for shape in ends.values()):
            ends["wildest"] = wildest
        hands_of[line] = {which: cards_of(shape, deck) for which, shape in ends.items()}
    return hands_of


def cards_of(shape: Shape, deck: Deck) -> Cards:
    naturals = [
        STANDARD_DECK[(rank - 2) * 4 + (0 if shape.suited else place % 4)]
        for place, rank in enumerate(shape.natural_ranks)
    ]
    wild_rank = RANK_OF_NAME.get(deck.wild_rank or "")
    wilds = [card for card in deck_with(deck.jokers) if card == JOKER or card.rank == wild_rank]
    return (*naturals, *wilds[: shape.wilds])
