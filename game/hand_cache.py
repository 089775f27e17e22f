"""A cache of what hands are worth, which spares the ranker from having to be quick."""

from collections.abc import Callable, Collection, Sequence
from math import prod
from typing import TypeVar

from game.cards import Card, deck_with

Worth = TypeVar("Worth")

# A product of primes is the same in any order and differs for any other primes. That makes it a
# key for some ranks or suits, in half the time that sorting them takes.
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
_WILD_PRIME = 43


def cached_by_ranks(
    worth_of: Callable[[Sequence[Card]], Worth],
    is_flush: Callable[[Sequence[Card]], bool],
    wild: Collection[Card],
) -> Callable[[Sequence[Card]], Worth]:
    """Suits matter only to a flush, so all other hands of the same ranks share one answer."""
    deck = deck_with(1)
    rank_prime = [_WILD_PRIME if x in wild else _PRIMES[x.rank - 2] for x in deck].__getitem__
    suit_prime = [_WILD_PRIME if x in wild else _PRIMES[x.suit] for x in deck].__getitem__
    is_flush_by_suits: dict[int, bool] = {}
    worth_by_ranks: dict[int, Worth] = {}

    def cached(cards: Sequence[Card]) -> Worth:
        suits = prod(map(suit_prime, cards))
        if suits not in is_flush_by_suits:
            is_flush_by_suits[suits] = is_flush(cards)
        if is_flush_by_suits[suits]:
            return worth_of(cards)
        ranks = prod(map(rank_prime, cards))
        if ranks not in worth_by_ranks:
            worth_by_ranks[ranks] = worth_of(cards)
        return worth_by_ranks[ranks]

    return cached
