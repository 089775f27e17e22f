"""A failure says what was counted, and the count is the one that the rounds give."""

import re
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from certification.audit.fairness.cards import CardCounts
from certification.audit.fairness.deal_battery import DealCounts
from certification.certify.selftest.bulk import Crowd, Rig
from certification.core.family import null_model_of
from certification.core.interface.odds import Draw
from certification.core.interface.rounds import CARDS, NO_CARD, STAKE
from certification.core.interface.solve_options import SolveOptions
from game.cards import parse_cards
from tests.certification.audit.fairness.exports import dealt, judged
from tests.support import spec

ROUNDS = 6_000
ACE_OF_CLUBS, KING_OF_HEARTS, TWO_OF_SPADES = parse_cards("Ac Kh 2s")
NO_VOIDS = Crowd(voids=0)


@cache
def model():
    return null_model_of(spec("jacks-or-better"), SolveOptions())


def hands():
    return np.random.default_rng(1).random((ROUNDS, 52)).argsort(axis=1)[:, :5].astype(np.int8)


def with_cards(wanted, every):
    """`wanted` has a card for some places, and is put into the hands that lack all of them."""
    cards = hands()
    rows = np.flatnonzero(~np.isin(cards, list(wanted.values())).any(axis=1))[::every]
    cards[np.ix_(rows, list(wanted))] = list(wanted.values())
    return cards


def words_of(test, cards, is_sorted=False):
    counts = DealCounts(model(), is_sorted)
    counts.add(cards, 0)
    return counts.words(f"deal.{test}")


def test_a_card_that_keeps_to_one_place_is_named():
    cards = with_cards({1: ACE_OF_CLUBS}, every=10)
    assert words_of("chi_square", cards) == (
        "the ace of clubs was card 2 in the column dealt in"
        f" {(cards[:, 1] == ACE_OF_CLUBS).sum()} of 6,000 rounds, where 115 were due."
    )


def test_two_cards_that_come_together_are_named_and_their_places_only_if_they_are_known():
    cards = with_cards({0: ACE_OF_CLUBS, 3: KING_OF_HEARTS}, every=50)
    seen = ((cards[:, 0] == ACE_OF_CLUBS) & (cards[:, 3] == KING_OF_HEARTS)).sum()
    assert words_of("pairs", cards) == (
        "card 1 in the column dealt was the ace of clubs and card 4 was the king of hearts in"
        f" {seen} of 6,000 rounds, where 2.3 were due."
    )
    seen = (np.isin(cards, [ACE_OF_CLUBS, KING_OF_HEARTS]).sum(axis=1) == 2).sum()
    assert words_of("neighbours", np.sort(cards), is_sorted=True) == (
        "the column dealt had both the king of hearts and the ace of clubs in"
        f" {seen} of 6,000 rounds, where 45 were due."
    )


@pytest.mark.parametrize(("first", "end"), [(0, "began"), (2, "ended")])
def test_three_cards_are_named_in_their_order(first, end):
    wanted = dict(enumerate([ACE_OF_CLUBS, TWO_OF_SPADES, KING_OF_HEARTS], start=first))
    said = words_of("triples", with_cards(wanted, every=100))
    assert f"{end} the ace of clubs, the two of spades, the king of hearts in" in said


def test_the_commonest_order_is_named():
    cards, order = hands(), [1, 4, 0, 2, 3]
    cards[::20] = np.sort(cards[::20])[:, order]
    seen = (cards.argsort().argsort() == order).all(axis=1).sum()
    said = words_of("order", cards)
    assert "in the order 2 5 1 3 4," in said
    assert f"in {seen} of 6,000 rounds, where 50 were due." in said


def test_rounds_that_follow_the_last_are_counted():
    cards = hands()
    cards[1::10] = cards[::10]
    assert "was 5 in the column dealt in 600 of 5,999 rounds" in words_of("overlaps", cards)
    assert words_of("duplicates", cards).startswith("600 pairs of 6,000 rounds had the same")
    said = words_of("serial_correlation", cards)
    place, correlation = re.match(r"card (\d).* of ([\d.]+) with the one 1 before", said).groups()
    column = cards[:, int(place) - 1]
    assert float(correlation) == pytest.approx(np.corrcoef(column[1:], column[:-1])[0, 1], abs=3e-3)


@pytest.mark.parametrize("is_sorted", [False, True])
def test_every_test_of_the_deal_has_words(is_sorted):
    counts = DealCounts(model(), is_sorted)
    counts.add(np.vstack([hands()] * 3), 0)
    tests = {test for test, _ in counts.parts(in_order_of_play=True)}
    assert len(tests) >= 8
    for test in tests:
        assert re.search(r"the column dealt.*, where [\d.,]+ (was|were) due\.$", counts.words(test))


def test_cards_that_come_too_evenly_are_said_to():
    cards, counts = np.resize(np.arange(52), (5_200, 1)), CardCounts(52, 1)
    rows = np.arange(len(cards))
    counts.add(Draw("deal", rows, cards[:, :0], cards), np.ones_like(rows), np.zeros_like(rows))
    assert counts.words(slice(None), "cards").startswith("the cards came more evenly")


def message_of(check, game, rounds):
    (found,) = (x for x in judged(game, rounds).findings if x.id == f"history.{check}")
    assert found.verdict == "fail"
    return found.message


@pytest.mark.slow
def test_a_rank_that_the_dealer_seldom_has_is_named():
    rounds = dealt("three-card-poker", ROUNDS, crowd=NO_VOIDS)
    has_a_five = (rounds.cards("dealer_cards") // 4 == 3).any(axis=1)
    rounds = rounds[~has_a_five | (np.arange(ROUNDS) % 4 == 0)]
    cards = rounds.cards("dealer_cards")
    cards = cards[cards != NO_CARD]
    said = f"a five was {(cards // 4 == 3).sum():,} of the {cards.size:,} cards that had to be"
    assert f"{said} turned in the column dealer_cards" in message_of(
        "dealer", "three-card-poker", rounds
    )


@pytest.mark.slow
def test_the_cards_that_hands_share_are_counted():
    rounds = dealt("deuces-wild", 1_500, crowd=NO_VOIDS)
    finals = rounds.repeated_cards("final")
    cards, firsts = finals.values.copy(), finals.starts[finals.counts == 10]
    cards[firsts + 5] = cards[firsts]
    shared = 0
    for start, count, held in zip(finals.starts, finals.counts, rounds.cards("held"), strict=True):
        for one, other in combinations(cards[start : start + count], 2):
            shared += len(set(one) & set(other)) - (held != NO_CARD).sum()
    rounds = rounds.having({CARDS + "final": finals._replace(values=cards)})
    said = f"every two hands of a round in the column final had {shared:,} drawn cards in common"
    assert said in message_of("independence", "deuces-wild", rounds)


@pytest.mark.slow
def test_a_low_return_is_given_in_money():
    rounds = dealt("jacks-or-better", 3_000, rig=Rig(lambda x: x.won), crowd=NO_VOIDS)
    money = spec("jacks-or-better").currency.format
    staked, paid = (money(int(x.sum())) for x in (rounds.staked_minor, rounds.paid_minor))
    said = f"In all, 3,000 rounds staked {staked} and paid {paid}, where"
    assert said in message_of("return", "jacks-or-better", rounds)


@pytest.mark.slow
def test_a_stake_with_a_handful_of_rounds_has_no_tests_of_its_own():
    rounds = dealt("jacks-or-better", 3_000, crowd=NO_VOIDS)
    prices = rounds.column(STAKE + "price")
    is_top = prices == prices.max()

    def stakes_tested(at_the_top):
        tests = judged("jacks-or-better", rounds[~is_top | (is_top.cumsum() <= at_the_top)]).tests
        return {x.group for x in tests if x.p_value is not None}

    (label,) = stakes_tested(30) - stakes_tested(29)
    assert spec("jacks-or-better").currency.format(int(prices.max())) in label
