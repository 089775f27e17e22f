"""The limits and the possible cards, as they follow from a layout."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certification.audit.settling.playing import RoundPlayer
from certification.audit.settling.possible import (
    are_within_limits,
    can_come_from,
    have_possible_cards,
)
from certification.core.family import layout_of
from certification.core.interface.recording import RecordedRound
from certification.core.interface.rounds import CARDS, NO_CARD, STAKE, Repeated, Rounds
from game.cards import JOKER, STANDARD_DECK, parse_cards
from specs.model import Currency
from tests.support import spec


@given(st.integers(1, 3), st.lists(st.sampled_from([NO_CARD, 0, 1, 51, JOKER]), min_size=1))
def test_cards_fit_a_shoe_unless_it_has_fewer_copies_of_one(decks, cards):
    shoe = STANDARD_DECK * decks
    fits = not Counter(card for card in cards if card != NO_CARD) - Counter(shoe)
    assert can_come_from(shoe, np.array([cards], np.int8)).tolist() == [fits]


def cards(text):
    return np.array([[NO_CARD if x == "-" else parse_cards(x)[0] for x in text.split()]], np.int8)


@pytest.mark.parametrize(
    ("decks", "dealt", "held", "final", "is_possible"),
    [
        (1, "9c 9d 9h 4s Kc", "9c 9d 9h - -", "9c 9d 9h 5s 7d", True),
        (1, "9c 9d 9h 4s Kc", "9c 9d 9h - -", "9c 9d 9h 4s 7d", False),
        (2, "9c 9d 9h 4s Kc", "9c 9d 9h - -", "9c 9d 9h 4s 7d", True),
        (2, "9c 9d 9h 4s Kc", "9c 9d 9h - -", "9c 9d 9h 4s 4s", False),
        (2, "9c 9c 9h 4s Kc", "9c 9c 9h - -", "9c 9h 9c 5s 7d", True),
        (2, "9c 9c 9h 4s Kc", "9c 9c 9h - -", "9c 9h 2d 5s 7d", False),
    ],
)
def test_a_draw_keeps_what_was_held_and_takes_the_rest_from_what_is_left(
    decks, dealt, held, final, is_possible
):
    layout = replace(layout_of(spec("jacks-or-better")), deck=STANDARD_DECK * decks)
    columns = {
        STAKE + "hands": np.array([1]),
        CARDS + "dealt": cards(dealt),
        CARDS + "held": cards(held),
        CARDS + "final": Repeated(np.array([1]), cards(final)),
        CARDS + "doubles": Repeated(np.array([0]), np.zeros((0, 2), np.int8)),
    }
    assert have_possible_cards(layout, Rounds.of(columns)).tolist() == [is_possible]


@pytest.mark.parametrize(
    ("changes", "is_legal"),
    [
        ({}, True),
        ({"ante": 50_000, "play": 150_000}, True),
        ({"ante": 50_100, "play": 0}, False),
        ({"ante": 550, "play": 0}, False),
        ({"play": 2_000}, False),
        ({"play": 750}, False),
        ({"wild_5": 400}, False),
        ({"wild_7": 200}, False),
    ],
)
def test_the_limits_are_those_of_the_sheet(changes, is_legal):
    """An Ante of $5 to $500 in whole dollars, up to three times it in Play, and Wild 7 at $1."""
    stakes = {"ante": 500, "wild_5": 0, "wild_7": 100, "play": 1_500} | changes
    rounds = Rounds.of({STAKE + name: np.array([stake]) for name, stake in stakes.items()})
    assert are_within_limits(layout_of(spec("wild-five")), rounds).tolist() == [is_legal]


def test_a_currency_with_no_limits_leaves_the_spec_s_own_engine_as_it_was():
    player = RoundPlayer(spec("three-card-poker"), Currency("SEK", "kr"))
    rules = player.engine.rules
    stakes = {"ante": 7, "play": 0, "pair_plus": 0, "six_card_bonus": 0}
    recorded = RecordedRound(stakes, {"player_cards": parse_cards("2s 9d 7h"), "dealer_cards": ()})
    assert player.play(player.start(None), recorded, {}).folded
    assert player.engine.rules is rules
    assert rules.ante_min_minor > 7
