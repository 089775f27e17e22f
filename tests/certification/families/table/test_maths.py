"""The figures against published ones, and what `math`, `hand` and `simulate` make of them."""

from fractions import Fraction
from math import comb

import pytest

from certification.analysis.advice import best_move
from certification.analysis.maths.par import par_sheet
from certification.certify.checks.registry import OF_RETURNS
from certification.certify.checks.subject import Game, Run
from certification.core.family import analyse
from certification.core.interface.solve_options import SolveOptions
from certification.families.table.maths import main_game
from certification.families.table.maths.solver import Solver
from certification.play.simulation.player import optimal_player
from certification.play.simulation.simulate import simulate
from game.card_source import StackedCards
from game.cards import parse_cards
from game.families.table.model import Check, Deal, Fold, Raise, TakeBack
from game.seat import AMPLE_MINOR, Seat
from specs.standard import DEFAULT_STANDARD, load_standard
from tests.certification.families.table.small_games import small_game
from tests.support import saved, spec
from tests.table_games import capped, completed, table_game

SLOW = pytest.mark.slow


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "lost", "deals"),
    [
        ("three-card-poker", 13_733_780, 407_170_400),
        ("let-it-ride", 1_822_224, 51_979_200),
        ("mississippi-stud", 7_664_112, 155_937_600),
        ("caribbean-stud", 1_041_372_912_372, 19_933_230_517_200),
        pytest.param("casino-holdem", 600_123_513_880, 27_813_810_024_000, marks=SLOW),
        pytest.param("ultimate-texas-holdem", 607_723_787_676, 27_813_810_024_000, marks=SLOW),
    ],
)
def test_the_edge_is_the_published_one(name, lost, deals):
    sheet = par_sheet(analyse(spec(name)))
    main = sheet.wagers["main"]
    assert (Fraction(main.ev_per_ante_exact), main.combinations) == (Fraction(-lost, deals), deals)
    assert sum(line.combinations for line in main.lines.values()) == deals
    assert sum(x.combinations * x.net_antes for x in main.outcomes) == pytest.approx(-lost)
    assert sum(x.ev_per_ante for x in main.parts.values()) == pytest.approx(-lost / deals)
    assert all(declared.agrees for declared in sheet.declared)
    for decision in main.decisions:
        shares = sum(rule.probability for rule in decision.strategy)
        assert shares == pytest.approx(sum(decision.rates.values()))


@pytest.mark.parametrize(
    ("name", "edge"),
    [
        ("crazy-4-poker", "3.42"),
        pytest.param("four-card-poker", "2.79", marks=SLOW),
        pytest.param("texas-holdem-bonus", "2.04", marks=SLOW),
        pytest.param("heads-up-holdem", "2.36", marks=SLOW),
    ],
)
def test_a_game_that_is_not_bundled_has_its_usual_edge(name, edge):
    assert f"{100 * analyse(table_game(name)).figures('main').house_edge:.2f}" == edge


@pytest.mark.parametrize(
    ("name", "pays", "wager", "edge"),
    [
        ("three-card-poker", {}, "pair_plus", "2.3167420814"),
        ("three-card-poker", {"pair_plus.flush": 3}, "pair_plus", "7.2760180995"),
        ("three-card-poker", {}, "six_card_bonus", "10.2247904072"),
        ("casino-holdem", {}, "aa_bonus", "6.2583494936"),
        ("ultimate-texas-holdem", {}, "trips", "0.9018350100"),
    ],
)
def test_a_side_bet_needs_no_slow_solve(name, pays, wager, edge):
    analysis = analyse(spec(name, pays), SolveOptions(slow_solve=False))
    assert f"{100 * analysis.figures(wager).house_edge:.10f}" == edge
    assert (analysis.rtp("main") is None) == ("holdem" in name)
    assert not analysis.why_unsolved("main")


def test_three_card_poker_is_played_from_queen_six_four(cardcert):
    (decision,) = cardcert("math", "three-card-poker", "--json").json["wagers"]["main"]["decisions"]
    assert (decision["counts"]["raise 1x"], decision["combinations"]) == (14_900, 22_100)
    rules = [(rule["hands"], rule["play"]) for rule in decision["strategy"]]
    assert rules == [("Q-6-4 or better", {"raise 1x": 1}), ("Q-6-3 or worse", {"fold": 1})]
    assert "Q-6-4 or better" in cardcert("math", "three-card-poker").out


def test_simulate_places_the_side_bets_when_asked(cardcert):
    command = "simulate", "three-card-poker", "--rounds", 100, "--ante", 5, "--side-bets"
    bet = {"ante_minor": 500, "pair_plus_minor": 100, "six_card_bonus_minor": 100}
    assert cardcert(*command, "--json").json["bet"] == bet
    assert "$5.00" in cardcert(*command).out
    assert cardcert("simulate", "let-it-ride", "--rounds", 1, "--side-bets").code == 2


def test_a_changed_bonus_is_worth_its_hands():
    # Every straight is played, whatever it pays, and there are 720 of them.
    usual, more = (
        analyse(spec("three-card-poker", x)) for x in ({}, {"ante_bonus.straight": "3:2"})
    )
    assert more.cases("main").ev - usual.cases("main").ev == Fraction(720, 2 * 22_100)


def test_a_declared_return_may_rest_on_either_of_two_equal_bets():
    game = spec("mississippi-stud")
    analysis, (declared,) = analyse(game), game.declared_rtp
    assert declared.percent == "98.63"
    assert round(100 * analysis.rtp("main"), 2) != Fraction("98.63")
    assert analysis.compare(declared).agrees
    assert analysis.compare(declared).basis
    assert not analysis.compare(type(declared)(wager="main", percent="98.70")).agrees


def test_rounding_costs_most_at_the_least_stake():
    document = spec("three-card-poker").document()
    document["pay_tables"]["pair_plus"][3]["pay"] = "10:3"
    document["readings"] = spec("ultimate-texas-holdem").document()["readings"]
    analysis = analyse(completed(document))
    lowest = analysis.lowest_return("pair_plus")
    # On a dollar, each of the 1,096 flushes loses a third of a cent.
    assert analysis.rtp("pair_plus") - lowest.least == Fraction(1_096, 300 * 22_100)
    assert lowest.least == lowest.most
    assert "$1.00" in lowest.detail


@pytest.mark.parametrize("kind", ["per_round", "per_wager"])
def test_a_cap_cuts_the_royal_at_top_stakes(kind):
    # Three bets of $500 win $1,500,000 on a royal, which always rides. No other line is cut.
    analysis = analyse(completed(capped(spec("let-it-ride").document(), 30_000_000, kind)))
    top = par_sheet(analysis).top_stakes["main"]
    cut_minor = 150_000_000 - 30_000_000 if kind == "per_round" else 3 * 20_000_000
    assert top.cut_minor == pytest.approx([cut_minor * 4 / comb(52, 5)] * 2)
    assert float(analysis.lowest_return("main").least) == pytest.approx(top.rtp[0])


def test_a_fixed_prize_returns_least_on_the_largest_stake():
    analysis = analyse(table_game("oddities"))
    assert analysis.lowest_return("six_card_bonus").most <= analysis.rtp("six_card_bonus") / 100


def test_a_shape_with_no_solver_is_refused_and_never_simulated(cardcert, tmp_path):
    game = small_game("unsolved")
    path = saved(game.document(), tmp_path / "game.json")
    for command in (("math", path), ("simulate", path, "--rounds", 10)):
        run = cardcert(*command)
        assert run.code == 2
        assert "both a board and some of the dealer's cards" in run.err
    pairs = cardcert("math", path, "--wager", "pairs", "--json").json["wagers"]["pairs"]
    assert pairs["rtp_exact"] == "16/17"
    assert cardcert("hand", path, "As Ad 2c", "--json").json["plays"][0]["move"] == "raise"

    subject = Game(Run(load_standard(DEFAULT_STANDARD), "seed", tmp_path), "game", game)
    findings = [x for check in OF_RETURNS.values() for x in check(subject) if ".main" in x.id]
    assert findings
    assert all(x.verdict == "inconclusive" and "board" in x.message for x in findings)


def test_a_stored_solution_serves_the_same_game_and_no_other(monkeypatch):
    name = "caribbean-stud"
    rtp = analyse(spec(name)).rtp("main")
    monkeypatch.setattr(main_game, "_solutions", {})
    monkeypatch.setattr(Solver, "solve", lambda self: pytest.fail("It was solved again."))
    again = analyse(spec(name, {"ante_max_minor": 10_000}))
    assert (again.rtp("main"), again.cached) == (rtp, True)
    for other in (
        analyse(spec(name, {"play.flush": 6})),
        analyse(spec(name), SolveOptions(use_cache=False)),
    ):
        with pytest.raises(pytest.fail.Exception):
            other.rtp("main")


@pytest.mark.parametrize(
    ("name", "cards", "best", "ev"),
    [
        ("three-card-poker", "Qs 6h 4d", "raise 1x", None),
        ("three-card-poker", "Qs 6h 3d", "fold", "-1/1"),
        ("caribbean-stud", "2s 2d 5h 8c 9d As", "raise 2x", None),
        # Nine of 48 cards pay 8 to 1, on the two bets that she has left.
        ("let-it-ride", "2h 7h 9h 4h", "let it ride", "11/8"),
        ("mississippi-stud", "6s 6d", "raise 3x", None),
        ("casino-holdem", "2s 7d Kh Qh 9h", "fold", "-1/1"),
        ("ultimate-texas-holdem", "As Ad Kh 7c 2d", "raise 2x", None),
        # The board is a royal flush, so every showdown is a tie.
        ("ultimate-texas-holdem", "2c 3d As Ks Qs Js Ts", "raise 1x", "0/1"),
        pytest.param("ultimate-texas-holdem", "3c 3d", "raise 4x", None, marks=SLOW),
        pytest.param("ultimate-texas-holdem", "2c 2d", "check", None, marks=SLOW),
    ],
)
def test_hand_values_any_decision(cardcert, name, cards, best, ev):
    first, *others = cardcert("hand", name, cards, "--json").json["plays"]
    assert first["words"] == best
    assert all(first["ev"] >= other["ev"] for other in others)
    assert ev in (None, first["ev_exact"])
    assert f": {best}." in cardcert("hand", name, cards).out


@pytest.mark.parametrize(
    ("cards", "message"), [("As Ks Qs", "2 for preflop"), ("As As", "twice"), ("As Jk", "deck")]
)
def test_hand_says_what_is_wrong_with_the_cards(cardcert, cards, message):
    run = cardcert("hand", "ultimate-texas-holdem", cards)
    assert run.code == 2
    assert message in run.err


@pytest.mark.parametrize(
    ("name", "stack", "moves"),
    [
        ("let-it-ride", "2h 7h 9h 4h Kc", [TakeBack(), Check()]),
        ("mississippi-stud", "Ks 2d Kh 5c 9d", [Raise(500), Raise(1_500), Raise(1_500)]),
        ("mississippi-stud", "2s 7d Kh 5c 9d", [Fold()]),
    ],
)
def test_recovery_makes_the_best_moves(name, stack, moves):
    cards = StackedCards([parse_cards(stack)])
    seat, _ = Seat.at(spec(name), AMPLE_MINOR).play(Deal(500), cards)
    for move in moves:
        assert best_move(spec(name), seat.state) == move
        seat, _ = seat.play(move, cards)
    assert not seat.in_round


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        *("three-card-poker", "mississippi-stud", "caribbean-stud", "oddities", "short-holdem"),
        pytest.param("ultimate-texas-holdem", marks=SLOW),
    ],
)
def test_a_simulation_comes_out_as_the_figures_say(name):
    analysis = analyse(small_game(name) if name == "short-holdem" else table_game(name))
    player = optimal_player(analysis, {"--side-bets": len(analysis.wagers) > 1})
    result = simulate(player, 500_000, "table")
    assert set(result.lines) == set(analysis.wagers)
    assert min(x.p_value for lines in result.lines.values() for x in lines.values()) > 1e-4
    assert result.rtp_interval[0] < result.expected_rtp < result.rtp_interval[1]


def test_hand_shows_the_progress_of_a_solve(cardcert, monkeypatch):
    monkeypatch.setattr(main_game, "MOST_DEALS", 1_000)
    monkeypatch.setattr(main_game, "_solutions", {})
    monkeypatch.setattr(main_game.GameShape, "is_slow", True)
    run = cardcert("hand", "three-card-poker", "Qs 6d 4c", "--json")
    assert run.json["plays"][0]["words"] == "raise 1x"
    assert "Finding the best play" in run.err
