"""What each packet of cards between the deal and the showdown makes of the two hands.

The exact odds of a hand against a board would take too long for each round. So the packet that
came is set beside a few others from the same deck, which is as exact and nearly as telling.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from certification.analysis.maths.boards import BIT_OF_CARD, Ints, boards_in
from certification.core.interface.layout import Layout
from certification.core.interface.odds import Array, Turn
from certification.core.interface.rounds import NO_CARD, Rounds
from certification.families.table.maths.ranks import ranker_of, ranking_so_far
from certification.families.table.maths.sets import DECK, Deals
from certification.families.table.maths.side_bets import hands_by_strength
from certification.families.table.recording import came_to
from rng.compiled import compiled
from specs.families.table.rules import Hand, Places, TableRules
from specs.families.table.vocabulary import Ranking

_PACKETS = 12
"""With the one that came. They show all but a twelfth of the variance that exact odds would."""
_SPLIT_BY_RANK = ("high_card", "pair", "two_pair")
_RANKS_SPLIT_AT = (6, 10, 11, 13)
_STEPS = 20
"""Her hands are also cut into so many classes that are about equally common."""


def views_of(rules: TableRules, layout: Layout) -> list[Places]:
    """The places that are face up at the deal, at each decision, and with her whole hand."""
    views = [layout.first_places]
    for seen in (*(x.seen for x in rules.decisions), rules.player_hand.places):
        views.append(tuple(sorted({*views[-1], *seen})))
    return views


class Turns:
    def __init__(self, rules: TableRules, layout: Layout) -> None:
        self._layout, views = layout, views_of(rules, layout)
        self._hands = [hand for hand in (rules.player_hand, rules.dealer_hand) if hand]
        # With no dealer, the last cards are the stage that decides the round.
        self._views = views if rules.dealer_hand else views[:-1]

    def of(self, rounds: Rounds) -> Iterator[Turn]:
        for decisions, (before, after) in enumerate(pairwise(self._views)):
            if before == after:
                continue
            rows = np.flatnonzero(came_to(rounds, decisions))
            cards = rounds.deal(self._layout).take(rows, axis=0)
            if len(rows) and (cards[:, after] != NO_CARD).all():
                seeds = rounds.column("position")[rows] * len(self._views) + decisions
                turned = np.setdiff1d(after, before)
                deals = _with_other_packets(cards.view(np.uint8), np.array(before), turned, seeds)
                classes, count = classes_of_hands(self._hands, after, deals)
                classes = classes.astype(np.int16).reshape(-1, _PACKETS)
                yield Turn(str(decisions), rows, classes, count)


def classes_of_hands(hands: list[Hand], seen: Places, deals: Deals) -> tuple[Array, int]:
    """One number for what can be seen of these hands, and how many such numbers there are."""
    classes, count = np.zeros(len(deals), np.int64), 1
    for hand in hands:
        if places := [place for place in hand.places if place in seen]:
            ranking = ranking_so_far(hand.ranking, len(places))
            by_strength = _classes_by_strength(ranking, len(places), is_hers=hand is hands[0])
            classes *= by_strength.max() + 1
            classes += by_strength.take(ranker_of(ranking).of(boards_in(deals, places)))
            count *= int(by_strength.max()) + 1
    return classes, count


@cache
def _classes_by_strength(ranking: Ranking, cards: int, is_hers: bool) -> Ints:
    """Hers are finer, since her choices turn on them."""
    keys, hands = (
        [],
        hands_by_strength(cards, ranking) if is_hers else 0 * ranker_of(ranking).heights,
    )
    steps = np.cumsum(hands) * _STEPS // (hands.sum() + 1)
    for value, step in zip(ranker_of(ranking).values, steps, strict=True):
        height = sum(value.ranks[0] >= rank for rank in _RANKS_SPLIT_AT)
        keys.append((value.height, height * (value.category in _SPLIT_BY_RANK), step))
    return np.unique(keys, axis=0, return_inverse=True)[1].ravel()


@compiled
def _with_other_packets(deals: Deals, before: Ints, turned: Ints, seeds: Ints) -> Deals:
    """Each deal, and then copies of it in which the places just turned are dealt again."""
    copies = np.empty((len(deals) * _PACKETS, deals.shape[1]), np.uint8)
    for row in range(len(deals)):
        seen, state = 0, np.uint64(seeds[row]) << np.uint64(12)
        for place in before:
            seen |= BIT_OF_CARD[deals[row, place]]
        for copy in range(row * _PACKETS, (row + 1) * _PACKETS):
            for place in range(deals.shape[1]):
                copies[copy, place] = deals[row, place]
            gone, drawn = seen, 0
            while copy % _PACKETS and drawn < len(turned):
                # This is SplitMix64, on a stretch of its states that is the round's own.
                state += np.uint64(1)
                bits = state * np.uint64(0x9E3779B97F4A7C15)
                bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
                bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
                card = (bits >> np.uint64(32)) * np.uint64(DECK) >> np.uint64(32)
                if not gone & BIT_OF_CARD[card]:
                    gone |= BIT_OF_CARD[card]
                    copies[copy, turned[drawn]] = card
                    drawn += 1
    return copies
