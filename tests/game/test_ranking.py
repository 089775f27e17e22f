import csv
from collections import Counter
from itertools import combinations, pairwise

import pytest

from game.cards import Card, deck_with, parse_cards
from game.pay_lines import line_id, line_of_shape
from game.ranking import best_value, possible_values, shape_of
from specs.model import Deck
from tests import hand_counts
from tests.support import reference_file, spec

PLAIN, WITH_JOKER = Deck(jokers=0), Deck(jokers=1)


def value(text):
    return best_value(parse_cards(text), WITH_JOKER)


def every_hand_by_shape(deck):
    return Counter(shape_of(hand, deck) for hand in combinations(deck_with(deck.jokers), 5))


@pytest.mark.slow
def test_deuces_wild_lines_over_all_hands():
    deuces, counts = spec("deuces-wild"), Counter()
    for shape, hands in every_hand_by_shape(deuces.deck).items():
        counts[line_id(line_of_shape(deuces.pay_tables["base"], shape))] += hands
    assert counts == hand_counts.DEUCES_WILD


@pytest.mark.slow
def test_joker_categories_over_all_hands():
    counts = Counter()
    for shape, hands in every_hand_by_shape(WITH_JOKER).items():
        counts[max(possible_values(shape)).category.id] += hands
    assert counts == hand_counts.JOKER_FIVE_CARDS


def test_the_uci_poker_hand_classes():
    """R. Cattral and F. Oppacher's Poker Hand data set, from the UCI repository."""
    with reference_file("data/uci_poker_hands.csv").open() as file:
        rows = [list(map(int, row)) for row in csv.reader(file)]
    assert len(rows) == 25_010
    for *numbers, label in rows:
        pairs = zip(numbers[::2], numbers[1::2], strict=True)
        hand = tuple(Card((rank - 2) % 13 * 4 + suit - 1) for suit, rank in pairs)
        assert best_value(hand, PLAIN).category == label, hand


@pytest.mark.parametrize(
    ("game", "cards", "line"),
    [
        ("deuces-wild", "2s Kc Jc 2d Qc", "deuces_royal_flush"),
        ("deuces-wild", "Ah 2c 3d 4s 5h", "straight"),
        ("deuces-wild", "2c 2d 2h 2s Ah", "four_deuces"),
        ("deuces-wild", "Kh Ac 2d 3s 4h", "nothing"),
        ("joker-poker", "Kd Ks 3c 7h 9d", "high_pair"),
        ("joker-poker", "Ac Ad Ah As Jk", "five_of_a_kind"),
    ],
)
def test_hands_that_evaluators_get_wrong(game, cards, line):
    shape = shape_of(parse_cards(cards), spec(game).deck)
    assert line_id(line_of_shape(spec(game).pay_tables["base"], shape)) == line


def test_a_straight_and_a_flush_on_different_cards_are_a_flush():
    assert value("9c Th Jh Qh Kh 2h 3h").category.id == "flush"


def test_hands_in_falling_order():
    ladder = [
        "2c 2d 2h 2s Jk",
        "Ts Js Qs Ks As",
        "2h 3h 4h 5h 6h",
        "Ah 2h 3h 4h 5h",
        "Ac Ad Ah As 3c",
        "Ac Ad Ah As 2c",
        "3c 3d 3h 2s 2c",
        "2c 2d 2h As Ac",
        "Kh Th 5h 4h 3h",
        "Qs Ts 7s 5s 4s",
        "2c 3d 4h 5s 6c",
        "Ac 2d 3h 4s 5c",
        "Ac Ad Ah Ks Qc",
        "Ac Ad 2h 2s 3c",
        "Kc Kd Qh Qs Ac",
        "2c 2d 5h 4s 3c",
        "Qc Kd Ah 2s 3c",
    ]
    for better, worse in pairwise(ladder):
        assert value(better) > value(worse), (better, worse)


@pytest.mark.parametrize(
    ("wild", "natural"),
    [
        ("Jk Js Qs Ks Ts", "Ah Jh Qh Kh Th"),
        ("Jk Ah Kh 9h 3h", "As Ks Qs 9s 3s"),  # the highest rank that the flush lacks
        ("Jk 2c 3d 4h 5s", "2d 3h 4s 5c 6c"),
        ("Jk 9c 9d 4h 4s", "9h 9s 9c 4c 4d"),
        ("Jk Kc 9d 4h 2s", "Kd Kh 9c 4c 2c"),
    ],
)
def test_a_hand_with_the_joker_ties_the_same_natural_hand(wild, natural):
    assert value(wild) == value(natural)


def test_hands_of_the_same_ranks_are_told_apart_by_a_flush():
    hands = ["2h 5h 9h Jh Kh 3c 7d", "2h 5h 9h Jh Ks 3c 7d", "2h 5h 9h Js Kd 3h 7h"]
    values = [value(hand) for hand in hands]
    assert [(each.category.id, each.ranks) for each in values] == [
        ("flush", (13, 11, 9, 5, 2)),
        ("high_card", (13, 11, 9, 7, 5)),
        ("flush", (9, 7, 5, 3, 2)),
    ]
