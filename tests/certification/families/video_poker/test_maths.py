from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import binom

from certification.analysis.maths.par import par_sheet
from certification.core.family import analyse
from certification.families.video_poker.maths.base_game import (
    break_even_meter_minor,
    ranked_holds,
    solve,
)
from certification.families.video_poker.maths.holds import all_deals
from game.cards import STANDARD_DECK, deck_with, parse_cards, show_cards
from game.pay_lines import line_of_shape
from game.ranking import shape_of
from specs.families.video_poker.rules import VideoPokerRules
from tests.support import spec, with_pays


def rules_of(name, values=None):
    return VideoPokerRules.of(spec(name, values))


def percent(rtp, decimals=8):
    return f"{float(rtp * 100):.{decimals}f}"


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("deuces-wild", "95.96383089"),
        ("jacks-or-better", "99.54390437"),
        ("double-double-bonus", "98.98078349"),
        ("joker-poker", "100.64629663"),
    ],
)
def test_published_returns(name, published):
    assert percent(solve(rules_of(name)).odds.rtp) == published


@pytest.mark.parametrize(
    ("pays", "published"),
    [
        ((800, 200, 25, 15, 9, 5, 3, 2, 2, 1), "100.76196120"),
        ((800, 200, 25, 16, 10, 4, 4, 3, 2, 1), "99.72829465"),
    ],
)
def test_published_returns_of_other_deuces_tables(pays, published):
    rules = VideoPokerRules.of(with_pays("deuces-wild", pays))
    assert percent(solve(rules).odds.rtp) == published


def test_the_published_variance_of_jacks_or_better():
    assert f"{float(solve(rules_of('jacks-or-better')).odds.variance):.5f}" == "19.51468"


def test_five_hands_that_share_one_jackpot():
    assert percent(solve(rules_of("deuces-wild"), hands=5).odds.rtp, 4) == "95.8401"


def test_the_largest_pays_do_not_overflow():
    pays = (800, 200, 100, 50, 20, 7, 5, 3, 2, 1, 1)
    small, large = (
        solve(rules_of("joker-poker", scaled), hands=100)
        for scaled in (
            {
                name: pay * scale
                for (name, _), pay in zip(spec("joker-poker").pay_lines(), pays, strict=True)
            }
            for scale in (1, 1250)
        )
    )
    assert large.odds.rtp == 1250 * small.odds.rtp
    assert large.round_variance == 1250**2 * small.round_variance


def test_a_table_that_pays_nothing_returns_nothing():
    base = par_sheet(analyse(with_pays("jacks-or-better", [0] * 9))).wagers["base"]
    assert (base.rtp, base.variance, base.hit_rate) == (0, 0, 0)


@pytest.mark.parametrize(
    ("name", "cards", "hands"),
    [
        ("deuces-wild", "2s Kc Jc Tc Qc", 1),
        ("deuces-wild", "Ts Js Qs 9s 2d", 21),
        ("double-double-bonus", "Ac Ad Ah 3s 3c", 1),
        ("joker-poker", "Jk Kh Qh 9h 4c", 3),
    ],
)
def test_holds_against_every_draw_played_out(name, cards, hands):
    rules, dealt = rules_of(name), parse_cards(cards)
    undealt = [card for card in deck_with(rules.deck.jokers) if card not in dealt]
    ranked = ranked_holds(rules, dealt, hands)
    assert len({hold for hold, _ in ranked}) == 32
    assert [ev for _, ev in ranked] == sorted((ev for _, ev in ranked), reverse=True)
    for hold, ev in (each for each in ranked if len(each[0]) >= 2):
        draws = combinations(undealt, 5 - len(hold))
        pays = Counter()
        for shape, count in Counter(shape_of(hold + x, rules.deck) for x in draws).items():
            line = line_of_shape(rules.pay_table, shape)
            pays[line.pay if line else 0] += count
        total, royals = pays.total(), pays.pop("jackpot", 0)
        fixed = Fraction(sum(pay * count for pay, count in pays.items()), total)
        assert ev == fixed + 800 * (1 - Fraction(total - royals, total) ** hands) / hands, hold


def test_five_aces_are_all_held():
    (hold, ev), *_ = ranked_holds(rules_of("joker-poker"), parse_cards("Ac Ad Ah As Jk"))
    assert (show_cards(hold), ev) == ("Ac Ad Ah As Jk", 200)


def test_a_duty_to_hold_removes_one_choice_and_costs_something():
    must_hold = rules_of("deuces-wild", {"min_hold": "1"})
    assert len(ranked_holds(must_hold, parse_cards("3c 6d 9h Js Kc"))) == 31
    assert solve(must_hold).odds.rtp < solve(rules_of("deuces-wild")).odds.rtp


@pytest.fixture(scope="module")
def moments_of_every_hold():
    """By deal and hold: the chance of a royal, and the first two moments of the fixed pay."""
    rules = rules_of("deuces-wild")
    deals = all_deals(rules.deck, tuple(line.when for line in rules.pay_table))
    pays = np.array([0, 200, 20, 10, 8, 4, 4, 3, 2, 1, 0])
    sums = (deals.containing @ np.array([np.arange(11) == 0, pays, pays**2, pays**0]).T)[
        deals.parts
    ]
    for bit in (1, 2, 4, 8, 16):
        for hold in (hold for hold in range(32) if not hold & bit):
            sums[:, hold] -= sums[:, hold | bit]
    return deals.weights / deals.weights.sum(), np.moveaxis(sums[..., :3] / sums[..., 3:], 2, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hands", "meter_minor"), [(1, None), (2, None), (21, None), (5, 2_000_000)]
)
def test_many_hands_against_a_sum_over_the_number_of_royals(
    moments_of_every_hold, hands, meter_minor
):
    weights, moments = moments_of_every_hold
    award = (meter_minor or 400_000) / 500
    worth = hands * moments[1] + award * (1 - (1 - moments[0]) ** hands)
    masks = np.arange(32)  # of equal holds: more cards, then higher cards
    best = (worth + 1e-10 * (np.bitwise_count(masks) + masks / 32)).argmax(axis=1)
    royal, first, second = moments[:, np.arange(len(best)), best]
    first, second = (x / np.maximum(1 - royal, 1e-30) for x in (first, second))  # given no royal

    mean = square = share_square = 0
    for royals in range(hands + 1):
        chance, others = weights * binom.pmf(royals, hands, royal), hands - royals
        given = others * first + award * bool(royals)
        mean += chance @ given
        square += chance @ (given**2 + others * (second - first**2))
        share_square += chance @ (others * second + (award**2 / royals if royals else 0)) / hands

    game = solve(rules_of("deuces-wild"), hands, meter_minor=meter_minor)
    assert float(game.odds.rtp) == pytest.approx(mean / hands, rel=1e-11)
    assert float(game.round_variance) == pytest.approx(square - mean**2, rel=1e-6)
    assert float(game.jackpot_chance) == pytest.approx(weights @ (1 - (1 - royal) ** hands))
    if hands > 1:
        product = (square - hands * share_square) / (hands * (hands - 1))
        assert float(game.covariance) == pytest.approx(product - (mean / hands) ** 2, rel=1e-6)


@pytest.mark.parametrize(("hands", "share"), [(1, "price"), (7, "total_stake")])
def test_the_break_even_meter_is_the_first_penny_that_returns_everything(hands, share):
    rules = rules_of("deuces-wild", {"jackpot_share": share})
    meter_minor = break_even_meter_minor(rules, hands)
    below, at = (
        solve(rules, hands, meter_minor=x).odds.rtp for x in (meter_minor - 1, meter_minor)
    )
    assert below < 1 <= at


def test_a_share_by_total_stake_pays_in_full_only_on_all_hands():
    by_stake = rules_of("deuces-wild", {"jackpot_share": "total_stake"})
    assert solve(by_stake, 21).odds.rtp == solve(rules_of("deuces-wild"), 21).odds.rtp
    one_in_21 = rules_of("deuces-wild", {"jackpot_floor_minor": 400_000 // 21})
    assert solve(by_stake, 1).odds.rtp == solve(one_in_21, 1).odds.rtp


@pytest.mark.parametrize(("tie", "returned"), [("win", 2), ("push", 1), ("lose", 0)])
def test_the_double_over_every_two_cards(tie, returned):
    pairs = list(permutations(STANDARD_DECK, 2))
    total = sum(returned if x.rank == y.rank else 2 * (y.rank > x.rank) for x, y in pairs)
    analysis = analyse(spec("deuces-wild", {"double_tie": tie}))
    assert analysis.rtp("double") == Fraction(total, len(pairs))
