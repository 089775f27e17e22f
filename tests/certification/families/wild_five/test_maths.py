from collections import Counter
from fractions import Fraction
from math import sqrt

import numpy as np
import pytest
from scipy.stats import chisquare

from certification.analysis.maths.boards import RENAMINGS, subset_index, suit_classes
from certification.analysis.maths.par import par_sheet
from certification.core.family import analyse
from certification.core.interface.solve_options import SolveOptions
from certification.families.wild_five.maths.analysis import WildFiveAnalysis
from certification.families.wild_five.maths.dealer import STANDS, dealer_discard, dealer_hands
from certification.families.wild_five.maths.main_game import Showdowns, best_plays
from certification.families.wild_five.maths.one_hand import count_one_hand, ranked_ways
from certification.families.wild_five.maths.showdowns import scale_of
from game.card_source import KeyedCards
from game.cards import Card, parse_cards
from game.families.wild_five.dealer import dealer_choice
from game.families.wild_five.model import Deal, Fold, Play, Showdown
from game.seat import Seat
from rng.keys import child_key, seed_key
from specs.families.wild_five.rules import WildFiveRules
from tests import hand_counts
from tests.support import spec

RULES = WildFiveRules.of(spec("wild-five"))
OTHER_WAY = {"high_singleton": "discard", "outside_straight": "any_four"}


def analysed(showdowns, values=None):
    return WildFiveAnalysis(spec("wild-five", values), showdowns, all_readings=False)


def combinations_by_line(odds):
    return {outcome.line: outcome.combinations for outcome in odds.outcomes}


def test_wild_5_over_all_hands():
    odds, counts = analysed(None).odds("wild_5"), dict(hand_counts.JOKER_FIVE_CARDS)
    counts["nothing"] = counts.pop("pair") + counts.pop("high_card")
    assert combinations_by_line(odds) == counts
    assert odds.rtp == Fraction(2_713_237, 2_869_685)


def test_wild_7_over_all_hands():
    odds, best = analysed(None).odds("wild_7"), hand_counts.JOKER_BEST_OF_SEVEN
    lines = combinations_by_line(odds)
    assert (lines["seven_card_straight_flush"], lines["five_aces"]) == (228, 1_128)
    assert lines["five_of_a_kind"] == best["five_of_a_kind"] - 1_128
    suited_runs = best["royal_flush"] + best["straight_flush"]
    assert lines["royal_flush"] + lines["straight_flush"] == suited_runs - 228
    assert odds.combinations == 154_143_080
    assert f"{float(odds.rtp):.6f}" == "0.540254"
    returned = analysed(None, {"wild_7_stake": "returned"}).odds("wild_7")
    assert returned.rtp == odds.rtp + odds.hit_rate


def test_the_dealer_stands_on_the_known_number_of_hands():
    assert dealer_hands(RULES).stands.sum() == 84_641


@pytest.mark.slow
@pytest.mark.parametrize("readings", [{}, OTHER_WAY], ids=["default", "other"])
def test_both_derivations_have_the_dealer_discard_alike(readings):
    rules, hands = WildFiveRules.of(spec("wild-five", readings)), suit_classes(5, 1).cards
    # Each class in some suits or other, since the order of the suits breaks ties.
    for hand in RENAMINGS[np.arange(len(hands))[:, None] % 24, hands]:
        discard = dealer_choice(rules, tuple(map(Card, hand.tolist()))).discard
        assert dealer_discard(rules, hand) == (STANDS if discard is None else discard), hand


def test_the_main_game_against_other_programs(showdowns):
    main = analysed(showdowns).main
    assert f"{float(main.ev):.3f}" == "-0.019"
    assert f"{float(main.wagered):.2f}" == "3.88"
    assert main.hands_playing(0) == 3_000
    assert f"{float(1 - main.dealer_qualifies):.4f}" == "0.2009"


@pytest.mark.slow
def test_the_known_best_play_of_a_pair_of_eights():
    ways = ranked_ways(RULES, parse_cards("8c 8d 3h 5s Kd"))
    assert len(ways) == 1 + 3 * 6
    multiple, discard, ev = ways[0]
    assert (multiple, str(discard), f"{float(ev):.9f}") == (3, "5s", "-0.440991688")


def assert_the_sweep_counts_as_brute_force_does(rules, showdowns, hand_classes):
    scale = scale_of(rules)
    for number in hand_classes:
        hand = suit_classes(5, 1).cards[number].tolist()
        swept = showdowns.counts(rules, scale)[number]
        assert swept.tolist() == count_one_hand(rules, scale, hand).tolist(), hand


@pytest.mark.slow
@pytest.mark.parametrize("cards", ["Jk 8h Th Js Ks", "2c 3d 4h 5s 7c", "Ac Ad Ah As Jk"])
def test_the_sweep_against_brute_force(showdowns, cards):
    number = suit_classes(5, 1).members[0][subset_index(np.array(parse_cards(cards)))]
    assert_the_sweep_counts_as_brute_force_does(RULES, showdowns, [number])


def simulated(game, showdowns, rounds, opening):
    """Rounds played through the engine by the solved strategy: each one's Play and events."""
    rules, hands = WildFiveRules.of(game), suit_classes(5, 1)
    scale, (class_of, renaming_of) = scale_of(rules), hands.members
    multiples, options = best_plays(rules, scale, showdowns.counts(rules, scale))
    seat, key = Seat.at(game, 10**9), seed_key("simulation")
    for number in range(1, rounds + 1):
        cards = KeyedCards(child_key(key, number))
        dealt, _ = seat.play(opening, cards)
        place = subset_index(np.array(dealt.state.cards))
        hand = class_of[place]
        discards = (None, *map(Card, RENAMINGS[renaming_of[place], hands.cards[hand]].tolist()))
        multiple = int(multiples[hand])
        move = Play(multiple * opening.ante_minor, discards[options[hand]]) if multiple else Fold()
        yield multiple, dealt.play(move, cards)[1]


def assert_the_engine_plays_out_as_solved(game, showdowns, rounds):
    observed = Counter()
    for multiple, (*events, settled, paid) in simulated(game, showdowns, rounds, Deal(500, 500)):
        qualified = next((x.qualified for x in events if isinstance(x, Showdown)), None)
        observed[settled.result, multiple, qualified, paid.amount_minor // 500 - 2 - multiple] += 1

    main, expected = WildFiveAnalysis(game, showdowns, False).main, Counter()
    for case in main.cases:
        result, qualified, _ = case.ending or ("fold", None, None)
        share = case.combinations / main.combinations
        expected[result, case.multiple, qualified, case.net_antes] += rounds * share
    assert observed.keys() <= expected.keys()

    mean = sum(net * count for (*_, net), count in observed.items()) / rounds
    assert abs(mean - main.ev) < 3.3 * sqrt(main.variance / rounds)
    *common, _ = (outcome for outcome, count in expected.most_common() if count >= 10)
    tables = ([counts[outcome] for outcome in common] for counts in (observed, expected))
    assert chisquare(*([*cells, rounds - sum(cells)] for cells in tables)).pvalue > 0.001


@pytest.mark.slow
def test_the_solution_against_simulation_through_the_engine(showdowns):
    assert_the_engine_plays_out_as_solved(spec("wild-five"), showdowns, 40_000)


@pytest.mark.slow
@pytest.mark.parametrize("reading", ["per_round", "per_wager"])
def test_the_cost_of_a_low_cap_against_simulation(showdowns, reading):
    values = {"max_payout_minor": 120_000, "max_payout": reading}
    rounds, cuts = 15_000, {"main": [], "wild_5": [], "wild_7": []}
    top_stakes = Deal(50_000, 50_000, 10_000, 100)
    for _, events in simulated(spec("wild-five", values), showdowns, rounds, top_stakes):
        *main, wild_5, wild_7 = (wager.cut_minor for wager in events[-2].wagers)
        for column, cut in zip(cuts.values(), (sum(main), wild_5, wild_7), strict=True):
            column.append(cut)
    for wager, cost in analysed(showdowns, values).cap_costs.items():
        margin = 3.3 * np.std(cuts[wager]) / sqrt(rounds)
        if wager != "wild_7" or reading == "per_round":  # else too rare to be seen
            assert cost.least_cut - margin <= np.mean(cuts[wager]) <= cost.most_cut + margin


def test_the_cap_on_wild_5_alone_by_hand(showdowns):
    # At $100, 13 hands win $100,000 and lose half of it. A royal wins exactly the cap.
    costs = analysed(showdowns, {"max_payout": "per_wager"}).cap_costs
    assert costs["wild_5"].most_cut == Fraction(13 * 5_000_000, 2_869_685)
    assert costs["main"].most_cut == costs["wild_7"].most_cut == 0


def test_the_par_sheet_adds_up(showdowns):
    sheet = par_sheet(analysed(showdowns))
    for wager in sheet.wagers.values():
        assert sum(x.combinations for x in wager.lines.values()) == wager.combinations
        assert sum(x.rtp for x in wager.lines.values()) == pytest.approx(wager.rtp)
    main = sheet.wagers["main"]
    assert main.combinations == 2_869_685 * 1_128 * 1_370_754
    net = sum(Fraction(x.combinations * x.net_antes) for x in main.outcomes)
    assert net / main.combinations == Fraction(main.ev_per_ante_exact)
    assert main.fold_rate + sum(main.play_rates.values()) == pytest.approx(1)
    unsolved = {x.reading for x in sheet.readings if x.rtp is None}
    assert unsolved == {"ties", "high_singleton", "outside_straight"}


def test_the_cached_counts_give_the_same_figures_and_say_so(showdowns):
    again = analyse(spec("wild-five"))
    assert again.main == analysed(showdowns).main
    assert again.cached


@pytest.mark.exhaustive
def test_the_solution_against_a_long_simulation(showdowns):
    assert_the_engine_plays_out_as_solved(spec("wild-five"), showdowns, 1_000_000)


@pytest.mark.exhaustive
def test_every_other_reading_at_once_against_brute_force_and_simulation():
    game = spec("wild-five", OTHER_WAY | {"ties": "category", "unqualified_dealer": "all_push"})
    showdowns = Showdowns(lambda *progress: None, use_cache=False)
    sample = np.random.default_rng(1).choice(len(suit_classes(5, 1).cards), 8)
    assert_the_sweep_counts_as_brute_force_does(WildFiveRules.of(game), showdowns, sample)
    assert_the_engine_plays_out_as_solved(game, showdowns, 200_000)


@pytest.mark.slow
def test_a_fresh_sweep_gives_what_the_cache_gave(showdowns):
    fresh = analyse(spec("wild-five"), SolveOptions(use_cache=False))
    assert (fresh.main, fresh.cached) == (analysed(showdowns).main, False)
