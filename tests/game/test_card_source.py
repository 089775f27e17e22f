from collections import Counter

import pytest

from game.card_source import ForcedCards, KeyedCards, StackedCards, take
from game.cards import STANDARD_DECK, parse_cards, without
from game.errors import MalfunctionError
from rng.keys import DEAL, seed_key

SHOE = STANDARD_DECK * 8


def taken(text, pool):
    cards = parse_cards(text)
    return take(StackedCards([cards]), DEAL, pool, len(cards), "deck.cards")


def test_honest_deals_from_eight_decks_are_no_malfunction():
    sources = (KeyedCards(seed_key(str(seed))) for seed in range(400))
    deals = [take(source, DEAL, SHOE, 6, "deck.cards") for source in sources]
    # A card repeats in 23% of such deals.
    assert 60 < sum(len(set(deal)) < 6 for deal in deals) < 125


def test_every_copy_of_a_card_may_be_dealt():
    assert taken("As " * 8, SHOE) == parse_cards("As " * 8)


@pytest.mark.parametrize(
    ("text", "pool", "reason"),
    [
        ("As " * 9, SHOE, "As appears 9 times, but the deck holds only 8"),
        ("As As Jk", SHOE, "Jk is not in the deck"),
        ("As As", without(SHOE, parse_cards("As " * 7)), "As appears twice"),
        ("As", without(SHOE, parse_cards("As " * 8)), "As is not in the deck"),
        ("As Kd As", STANDARD_DECK, "As appears twice"),
    ],
    ids=["ninth copy", "joker", "one copy left", "no copy left", "one deck"],
)
def test_more_copies_than_the_pool_holds_are_a_malfunction(text, pool, reason):
    with pytest.raises(MalfunctionError, match=reason):
        taken(text, pool)


def test_a_forced_card_leaves_its_other_copies_in_the_shoe():
    forced = parse_cards("As As Kd")
    cards = ForcedCards(KeyedCards(seed_key("shoe")), {}, forced)
    dealt = take(cards, DEAL, SHOE, len(SHOE), "deck.cards")
    assert dealt[:3] == forced
    assert Counter(dealt) == dict.fromkeys(STANDARD_DECK, 8)


@pytest.mark.parametrize(
    ("stack", "reason"), [("As As", "As appears twice"), ("Jk", "Jk is not in the deck")]
)
def test_an_impossible_forced_card_is_a_malfunction(stack, reason):
    cards = ForcedCards(KeyedCards(seed_key("deck")), {}, parse_cards(stack))
    with pytest.raises(MalfunctionError, match=reason):
        take(cards, DEAL, STANDARD_DECK, 5, "deck.cards")
