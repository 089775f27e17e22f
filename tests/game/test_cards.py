import pytest

from game.cards import deck_with, parse_cards, parse_hand, show_cards, without
from specs.errors import InputError


@pytest.mark.parametrize("spelling", ["10s", "Ts", "TS", "10♠", "t♤", " 10♠\ufe0f "])
def test_one_card_has_many_spellings(spelling):
    assert show_cards(parse_cards(spelling)) == "Ts"


@pytest.mark.parametrize("text", ["As,Kd;10h|Jk 2c", "AsKd10hJk2c", "as\u00a0kd\tth JOKER 2C"])
def test_separators_are_optional(text):
    assert show_cards(parse_cards(text)) == "As Kd Th Jk 2c"


def test_every_name_reads_back():
    assert parse_cards(show_cards(deck_with(1))) == tuple(range(53))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2h 2h 5h 9h Jh", "2h appears twice"),
        ("Th 10h 5h 9h Jh", "Th appears twice"),
        ("Jk 2h 5h 9h Jh", "Jk is not in the deck"),
        ("2h 5h 9h Jh", "5 cards, not 4"),
        ("", "5 cards, not 0"),
        ("1h 2h 5h 9h Jh", "'1h' is not a card"),
    ],
)
def test_an_impossible_hand_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_hand(text, deck_with(0))


def test_a_pool_loses_one_copy_for_each_card_and_keeps_its_order():
    pool = parse_cards("As 2c As Kd 2c As")
    assert show_cards(without(pool, parse_cards("2c As As"))) == "Kd 2c As"
