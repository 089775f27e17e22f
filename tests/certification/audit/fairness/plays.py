"""Deals of any game played in other ways, and what they pay at any stakes."""

import random
from functools import cache
from typing import NamedTuple

import numpy as np

from certification.certify.selftest.dealer import REPORTED, Dealer, OpeningStakes
from certification.core.family import layout_of
from certification.core.interface.rounds import CARDS, STAKE, Rounds
from tests.support import spec

CARELESS = 0.1
"""The share of rounds that are played at random."""


@cache
def dealer_of(game):
    """Its tables take longer to build than most tests take to deal."""
    return Dealer(spec(game))


def generator(seed):
    return np.random.default_rng(random.Random(seed).getrandbits(128))


@cache
def places_of(game, column):
    holders = layout_of(spec(game)).holders
    return [place for holder in holders if holder.column == column for place in holder.places]


def has_a_dealer(game):
    return bool(places_of(game, "dealer_cards"))


def has_a_board(game):
    return bool(places_of(game, "community"))


def is_at_a_table(game):
    return has_a_dealer(game) or has_a_board(game)


def has_folds(game):
    return bool(layout_of(spec(game)).wagers_of("raise"))


class Returns(NamedTuple):
    """What some deals come to for each unit of the ante, and of each side bet."""

    hands: np.ndarray
    """The number by which the price is multiplied."""
    staked: np.ndarray
    paid: np.ndarray
    margin: np.ndarray
    """Above 0 for a win: the net result, or in video poker the win before any double."""
    sides: np.ndarray
    """By deal and side bet: what it pays."""

    @classmethod
    def of(cls, dealer, deals):
        layout, count = dealer.layout, len(deals)
        sides, least = layout.wagers_of("side"), dealer.antes_minor[0]
        antes = np.full(count, least)
        bare = deals.having({STAKE + x.column: np.zeros(count, np.int64) for x in sides})
        main = dealer.settle(bare, antes)
        by_side = np.empty((count, len(sides)))
        for place, side in enumerate(sides):
            placed = bare.having({STAKE + side.column: np.full(count, side.offered[0])})
            due_minor = dealer.settle(placed, antes).due_minor - main.due_minor
            by_side[:, place] = due_minor / side.offered[0]
        margin = main.due_minor - main.staked_minor
        if main.has(REPORTED + "win"):
            margin = main.column(REPORTED + "win")
        amounts = (x / least for x in (main.staked_minor, main.due_minor, margin))
        return cls(hands_of(layout, deals), *amounts, by_side)

    def won(self, antes_minor, sides_minor):
        return self.margin * antes_minor + ((self.sides - 1) * sides_minor).sum(axis=1) > 0


def hands_of(layout, deals):
    hands = np.ones(len(deals), np.int64)
    for count in layout.ante.counts:
        hands = hands * deals.stakes(count.column)
    return hands


def bets_of(layout, deals):
    columns = [x.column for x in (*layout.ante.counts, *layout.wagers_of("side"))]
    return OpeningStakes(len(deals), {column: deals.stakes(column) for column in columns})


def played_again(dealer, deals, careless, chance, cards=None):
    """With the same bets, on the same cards unless others are given."""
    cards = deals.deal(dealer.layout) if cards is None else cards
    return dealer.play(bets_of(dealer.layout, deals), cards, careless, chance)


def antes_staked(layout, deals):
    wagers = layout.wagers_of("ante", "matching", "raise")
    return sum(deals.stakes(x.column) for x in wagers if x.column)


def one_of(versions, which):
    """Each round from the version that `which` numbers."""
    count = len(versions[0])
    return Rounds.joined(versions)[which.astype(np.int64) * count + np.arange(count)]


def boldest(layout, versions):
    return one_of(versions, np.argmax([antes_staked(layout, x) for x in versions], axis=0))


def meekest(layout, versions):
    return one_of(versions, np.argmin([antes_staked(layout, x) for x in versions], axis=0))


def with_cards_of(layout, rounds, deals):
    """Only the cards of the first shuffle are taken."""
    columns = [CARDS + holder.column for holder in layout.holders if holder.places]
    return rounds.having({column: deals.column(column) for column in columns})
