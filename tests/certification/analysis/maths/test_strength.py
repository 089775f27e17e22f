"""The maths' ranking, against outside counts and against the engine's."""

import random
from collections import Counter

import numpy as np
import pytest

from certification.analysis.maths.boards import board_of, class_boards, suit_classes
from certification.analysis.maths.strength import CATEGORIES, CATEGORY_SHIFT, strength, strengths
from certification.families.video_poker.maths.lines import lines_of
from game.cards import Card, deck_with
from game.pay_lines import line_of_shape
from game.ranking import best_value, shape_of
from specs.model import Condition, Deck, PayLine
from tests import hand_counts
from tests.support import spec

pytestmark = pytest.mark.slow


def packed(value):
    """An engine's value, laid out as a strength."""
    ranks = [*value.ranks, 0, 0, 0, 0][:5]
    return int("".join(f"{part:x}" for part in (value.category, *ranks)), 16)


@pytest.mark.parametrize(
    ("size", "expected"), [(5, hand_counts.JOKER_FIVE_CARDS), (7, hand_counts.JOKER_BEST_OF_SEVEN)]
)
def test_categories_over_all_hands(size, expected):
    boards, weights = class_boards(size, 1)
    counts = np.bincount(strengths(boards) >> CATEGORY_SHIFT, weights)
    assert dict(zip(CATEGORIES, counts.tolist(), strict=True)) == expected


def test_deuces_wild_lines_over_all_hands():
    deuces, hands = spec("deuces-wild"), suit_classes(5, 0)
    table = deuces.pay_tables["base"]
    places = lines_of(hands.cards, deuces.deck, tuple(line.when for line in table))
    names, counts = [*(line.id for line in table), "nothing"], np.bincount(places, hands.weights)
    assert dict(zip(names, counts.tolist(), strict=True)) == hand_counts.DEUCES_WILD


def test_both_derivations_rank_every_five_cards_alike():
    hands = suit_classes(5, 1)
    for cards, found in zip(hands.cards.tolist(), strengths(hands.boards).tolist(), strict=True):
        assert found == packed(best_value(tuple(map(Card, cards)), Deck(1))), cards


@pytest.mark.parametrize("size", [6, 7])
def test_both_derivations_pick_the_same_best_five(size):
    chance, deck, met = random.Random(size), deck_with(1), Counter()
    # Short decks make the rare hands common.
    for pool in (deck, deck[32:], (*deck[:16], *deck[48:]), (*deck[::4], *deck[1::8])):
        for _ in range(2500):
            cards = tuple(chance.sample(pool, size))
            value = best_value(cards, Deck(1))
            assert strength(board_of(cards)) == packed(value), cards
            met[value.category.id] += 1
    assert set(met) == set(CATEGORIES)


@pytest.mark.parametrize("deck", [Deck(0), Deck(1), Deck(0, "2"), Deck(1, "7")], ids=str)
def test_both_derivations_read_unusual_lines_alike(deck):
    conditions = (
        Condition(wilds=(5,)),
        Condition("five_of_a_kind", ranks=("3", "4", "5")),
        Condition("four_of_a_kind", ranks=("A",), kickers=("2", "K")),
        Condition("straight_flush", ranks=("5", "9"), wilds=(0, 1)),
        Condition("flush", ranks=("K",)),
        Condition("straight", wilds=(2, 3)),
        Condition("full_house", kickers=("J",)),
        Condition("two_pair", ranks=("Q", "K"), kickers=("3", "4")),
        Condition("high_card", ranks=("8",)),
        Condition("pair", ranks=("K", "A")),
    )
    table = [
        PayLine(id=str(place), text="", when=when, pay=1, basis="stated")
        for place, when in enumerate(conditions)
    ]
    hands = suit_classes(5, deck.jokers).cards
    found = lines_of(hands, deck, conditions).tolist()
    shapes = (shape_of(map(Card, cards), deck) for cards in hands.tolist())
    for shape, place in set(zip(shapes, found, strict=True)):
        line = line_of_shape(tuple(table), shape)
        assert place == (int(line.id) if line else len(table)), shape
