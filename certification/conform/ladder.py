"""Every kind of hand in order, and the means to lay chosen hands in a deal."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from game.cards import ACE, JOKER, RANK_OF_NAME, Card, Cards, deck_with
from game.examples import cards_of, every_shape
from game.legal_moves import AnyOf
from game.ranking import possible_values
from specs.model import Deck

T = TypeVar("T")
_TRIES = 25
_NEAR_AN_END = 4


@dataclass(frozen=True)
class Rung:
    """One kind of hand."""

    category: str
    ranks: tuple[int, ...]
    """In the order in which they break a tie."""
    cards: Cards
    wilds: int = 0


def near_an_end(any_of: AnyOf, options: Sequence[T]) -> T:
    """The first, the last, one near either, or any."""
    few = min(_NEAR_AN_END, len(options))
    size = len(options)
    places = any_of([[0], [size - 1], range(few), range(size - few, size), range(size)])
    return options[int(any_of(places))]


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Any, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


class HandLadder:
    """Every kind of hand, from the weakest up."""

    def __init__(self, rungs: Iterable[Rung], deck: Deck) -> None:
        self.rungs, self.deck = list(rungs), deck_with(deck.jokers)
        self._wild_rank = RANK_OF_NAME.get(deck.wild_rank or "")
        self.of_category = grouped(self.rungs, lambda rung: rung.category)
        self._cards_of_rank = grouped(self.deck, lambda card: card.rank)

    @classmethod
    def of_five_cards(cls, deck: Deck) -> "HandLadder":
        valued = sorted((max(possible_values(shape)), shape) for shape in every_shape(deck))
        rungs = (Rung(x.category.id, x.ranks, cards_of(y, deck), y.wilds) for x, y in valued)
        return cls(rungs, deck)

    def is_wild(self, card: Card) -> bool:
        return card == JOKER or card.rank == self._wild_rank

    def around_the_ace(self) -> list[Rung]:
        """Low straights, and the runs that would be straights if they could turn the corner."""
        size = len(self.rungs[0].cards)
        circle = [*range(ACE - size + 2, ACE + 1), *range(2, size + 2)]
        runs = [set(circle[start : start + size]) for start in range(size)]
        found = []
        for rung in self.rungs:
            ranks = [card.rank for card in rung.cards if not self.is_wild(card)]
            if len(set(ranks)) == len(ranks) and any(run.issuperset(ranks) for run in runs):
                found.append(rung)
        return found

    def ties(self) -> Iterator[tuple[str, str, int]]:
        """For each category and each number of ranks that two hands share, the tie in words."""
        for category, rungs in self.of_category.items():
            size = len(rungs[0].ranks)
            for shared in range(size + 1):
                about = f"a showdown that rank {shared + 1} of a hand decides"
                if shared == size - 1 > 0:
                    about = "a showdown that the last kicker decides"
                yield "a tie" if shared == size else about, category, shared

    def rival(self, any_of: AnyOf, category: str, ranks: tuple[int, ...], shared: int) -> Rung:
        """One that has the first ranks in common and not the next, if there is any."""
        alike = [x for x in self.of_category[category] if x.ranks[:shared] == ranks[:shared]]
        if shared < len(ranks):
            alike = [x for x in alike if x.ranks[shared] != ranks[shared]] or alike
            alike.sort(key=lambda rung: abs(rung.ranks[shared] - ranks[shared]))
        rung: Rung = any_of(alike[: any_of([_NEAR_AN_END, len(alike)])])
        return rung

    def deal(
        self,
        any_of: AnyOf,
        size: int,
        wants: Sequence[tuple[Sequence[int], Rung]],
        accept: Callable[[Cards], bool] = lambda dealt: True,
        fixed: dict[int, Card] | None = None,
    ) -> Cards:
        """With each hand among its places. Where that cannot be, it is the last attempt."""
        chance = random.Random(any_of(range(100)))
        for _ in range(_TRIES):
            laid = dict(fixed or {})
            for places, rung in wants:
                self._lay(laid, places, rung, wants, chance)
            rest = [card for card in self.deck if card not in laid.values()]
            fill = iter(chance.sample(rest, size - len(laid)))
            dealt = tuple(laid[place] if place in laid else next(fill) for place in range(size))
            if accept(dealt):
                break
        return dealt

    def _lay(
        self,
        laid: dict[int, Card],
        places: Sequence[int],
        rung: Rung,
        wants: Sequence[tuple[Sequence[int], Rung]],
        chance: random.Random,
    ) -> None:
        """Ranks that every hand wants go first, into the places that every hand has."""
        there = [laid[place] for place in places if place in laid]
        is_suited = len({card.suit for card in rung.cards if not self.is_wild(card)}) == 1
        suit = there[0].suit if there else chance.randrange(4)
        free = [place for place in chance.sample(places, len(places)) if place not in laid]
        free.sort(key=lambda place: not all(place in others for others, _ in wants))
        common = Counter(card.rank for card in rung.cards)
        for _, other in wants:
            common &= Counter(card.rank for card in other.cards)
        for model in sorted(rung.cards, key=lambda card: -common[card.rank]):
            fitting = self._cards_of_rank[model.rank]
            if is_suited and not self.is_wild(model):
                fitting = [card for card in fitting if card.suit == suit]
            if shared := [card for card in there if card in fitting]:
                there.remove(shared[0])
            elif free and (unused := [card for card in fitting if card not in laid.values()]):
                laid[free.pop(0 if common[model.rank] else -1)] = chance.choice(unused)

    def one_card_off(self, any_of: AnyOf, dealt: Cards, places: Sequence[int]) -> Cards:
        """Sometimes a near miss: one card gives way to another of its rank, or of the next."""
        if not any_of([False, False, False, True]):
            return dealt
        place = any_of(places)
        near = [x for x in self.deck if x not in dealt and abs(x.rank - dealt[place].rank) <= 1]
        return (*dealt[:place], any_of(near), *dealt[place + 1 :]) if near else dealt
