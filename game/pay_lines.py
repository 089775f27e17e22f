"""Which line of a pay table a hand hits: the first, in the spec's order, that it meets."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial

from game.cards import RANK_NAMES, Card
from game.hand_cache import cached_by_ranks
from game.ranking import HandValue, Ranks, Shape, has_flush, possible_values, shape_of, wild_cards
from specs.model import Condition, Deck, PayLine

NOTHING = "nothing"


def line_id(line: PayLine | None) -> str:
    return line.id if line else NOTHING


@lru_cache(maxsize=2**16)
def line_of_value(table: tuple[PayLine, ...], value: HandValue) -> PayLine | None:
    """For a game whose wild cards have already made the hand its best."""
    return next((line for line in table if value_meets(value, line.when)), None)


@lru_cache(maxsize=32)
def line_finder(
    table: tuple[PayLine, ...], deck: Deck
) -> Callable[[Sequence[Card]], PayLine | None]:
    """`line_of_shape` for cards, which remembers its answers."""
    line_of_its_shape = cache(partial(line_of_shape, table))  # A table is slow to hash.

    def line_of(cards: Sequence[Card]) -> PayLine | None:
        return line_of_its_shape(shape_of(cards, deck))

    wild = wild_cards(deck)
    return cached_by_ranks(line_of, partial(has_flush, wild), wild)


@lru_cache(maxsize=2**17)
def line_of_shape(table: tuple[PayLine, ...], shape: Shape) -> PayLine | None:
    """For a game whose wild cards become whatever hits the highest line."""
    return next((line for line in table if shape_meets(shape, line.when)), None)


def shape_meets(shape: Shape, condition: Condition) -> bool:
    if condition.wilds and shape.wilds not in condition.wilds:
        return False
    if condition.category is None:
        return True
    values = _values_by_category(shape).get(condition.category)
    return values is not None and any(value_meets(value, condition) for value in values)


@cache
def _values_by_category(shape: Shape) -> dict[str, list[HandValue]]:
    groups = defaultdict(list)
    for value in possible_values(shape):
        groups[value.category.id].append(value)
    return groups


def value_meets(value: HandValue, condition: Condition) -> bool:
    if condition.category is None:
        return True
    return condition.category == value.category.id and ranks_meet(value.ranks, condition)


def ranks_meet(ranks: Ranks, condition: Condition) -> bool:
    """Of a hand that is of the condition's category."""
    rank, *kickers = (RANK_NAMES[rank - 2] for rank in ranks)
    if condition.ranks and rank not in condition.ranks:
        return False
    return not condition.kickers or (bool(kickers) and kickers[0] in condition.kickers)
