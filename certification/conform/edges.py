"""The edges of any game in which hands are made of some places in one deal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from certification.conform.ladder import HandLadder, Rung, grouped, near_an_end
from certification.core.interface.notable import Edge, EdgeRound
from game.cards import Cards
from game.legal_moves import AnyOf
from game.round import Move


@dataclass(frozen=True)
class Holding:
    """Some places in the deal, whose cards make a hand."""

    places: Sequence[int]
    cards_dealt: int
    ladder: HandLadder
    makes: Callable[[Cards, Rung], bool]
    """Whether it is that hand in a deal."""
    is_kept_by: Callable[[Move], bool] = lambda move: True
    """Which moves keep it in play."""


def edge_among(about: str, hand: Holding, rungs: Sequence[Rung]) -> Edge:
    """The hands near either end of those rungs, and their near misses."""
    return Edge(about, partial(_holding, hand, rungs))


def category_edges(hand: Holding, about: str, about_a_wild_card: str = "") -> Iterator[Edge]:
    for (_, wilds), rungs in grouped(hand.ladder.rungs, lambda x: (x.category, x.wilds)).items():
        yield edge_among(about_a_wild_card if wilds else about, hand, rungs)
    yield edge_among("a run around the ace", hand, hand.ladder.around_the_ace())


def showdown_edges(hers: Holding, his: Holding) -> Iterator[Edge]:
    for about, category, shared in his.ladder.ties():
        yield Edge(about, partial(_showdown, hers, his, his.ladder.of_category[category], shared))
    about = "a showdown with a run around the ace"
    yield Edge(about, partial(_showdown, hers, his, his.ladder.around_the_ace(), 0))


def qualifying_edges(his: Holding, failing: int, each_way: int) -> Iterator[Edge]:
    """The lowest `failing` rungs of the dealer's ladder do not qualify."""
    below, above = his.ladder.rungs[:failing], his.ladder.rungs[failing:]
    for rungs in filter(None, (below[-each_way:], above[:each_way])):
        yield edge_among("a dealer who just qualifies, or just fails", his, rungs)


def _holding(hand: Holding, rungs: Sequence[Rung], any_of: AnyOf) -> EdgeRound:
    dealt = _deal(any_of, [(hand, near_an_end(any_of, rungs))])
    dealt = hand.ladder.one_card_off(any_of, dealt, hand.places)
    may_fold = any_of([False, False, False, True])
    return EdgeRound(dealt) if may_fold else EdgeRound(dealt, hand.is_kept_by)


def _showdown(
    hers: Holding, his: Holding, rungs: Sequence[Rung], shared: int, any_of: AnyOf
) -> EdgeRound:
    # From the strongest down, since a dealer with the weakest may not qualify.
    one = any_of(rungs[::-1])
    other = his.ladder.rival(any_of, one.category, one.ranks, shared)
    if any_of([False, True]):
        one, other = other, one
    return EdgeRound(_deal(any_of, [(hers, one), (his, other)]), hers.is_kept_by)


def _deal(any_of: AnyOf, wants: Sequence[tuple[Holding, Rung]]) -> Cards:
    def has_them(dealt: Cards) -> bool:
        return all(hand.makes(dealt, rung) for hand, rung in wants)

    first, places = wants[0][0], [(hand.places, rung) for hand, rung in wants]
    return first.ladder.deal(any_of, first.cards_dealt, places, has_them)
