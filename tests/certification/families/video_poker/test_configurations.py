"""The returns of games with coins. The figures are published ones, or come from them."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certification.analysis.maths.rounding import rounded_quotient
from certification.certify.checks import declared_return, returns
from certification.certify.checks.subject import Game, Run
from certification.core.family import analyse, scenario_model_of
from certification.core.interface.driver import play_steps
from certification.core.interface.solve_options import SolveOptions
from certification.play.scenarios.judge import run_scenario
from certification.play.scenarios.reference import ReferenceDriver
from certification.play.simulation.player import optimal_player
from certification.play.simulation.simulate import simulate
from game.card_source import KeyedCards
from game.money import MICRO_PER_MINOR
from game.seat import AMPLE_MINOR, Seat
from rng.keys import child_key, seed_key
from specs.pays import ROUNDINGS, won_minor
from specs.standard import DEFAULT_STANDARD, load_standard
from tests.support import by_id, saved, spec
from tests.variants import (
    FIVE_COINS,
    bonus_deuces,
    bonus_poker,
    declared,
    in_three_currencies,
    limits,
    loaded,
    prices,
    progressive,
    triple_double_bonus,
)

UNEVEN = loaded(progressive("half_even", flush="5.5"))
AT_FIVE, BELOW_FIVE = "99.1659731872", "97.9315158276"


def to_ten_places(rtp):
    return f"{round(Fraction(rtp) * 10**12) / 10**10:.10f}"


def findings_of(check, document):
    run = Run(load_standard(DEFAULT_STANDARD), "seed", None)
    return by_id(check(Game(run, "variant", loaded(document))))


def test_bonus_poker_has_a_return_for_every_configuration(cardcert):
    sheet = cardcert("math", "bonus-poker", "--json").json
    found = {
        (x["coins"], x["hands"]): to_ten_places(x["rtp_exact"]) for x in sheet["configurations"]
    }
    assert found == {
        (coins, hands): AT_FIVE if coins == 5 else BELOW_FIVE
        for coins in range(1, 6)
        for hands in (1, 3, 5, 10)
    }
    base = sheet["wagers"]["base"]
    assert (to_ten_places(base["rtp_exact"]), base["lines"]["royal_flush"]["pay"]) == (AT_FIVE, 800)
    base = cardcert("math", "bonus-poker", "--coins", 4, "--json").json["wagers"]["base"]
    assert to_ten_places(base["rtp_exact"]) == BELOW_FIVE
    assert base["lines"]["royal_flush"]["pay"] == 250


def test_triple_double_bonus_needs_only_a_spec_and_both_its_returns_hold():
    assert to_ten_places(analyse(loaded(triple_double_bonus())).rtp("base")) == "99.5778087185"
    findings = findings_of(declared_return.declared_returns, triple_double_bonus())
    assert {name: x.verdict for name, x in findings.items()} == dict.fromkeys(
        ["rtp.declared", "rtp.declared.base.99.58", "rtp.declared.base.98.48"], "pass"
    )


def test_bonus_deuces_needs_only_a_spec():
    assert to_ten_places(analyse(loaded(bonus_deuces())).rtp("base")) == "99.4501538448"


def test_jacks_or_better_below_five_coins():
    game = loaded(bonus_poker(four_aces=25, four_low=25, full_house=9, flush=6))
    assert to_ten_places(analyse(game, SolveOptions(coins=1)).rtp("base")) == "98.3734569484"


def test_a_jackpot_at_five_coins_is_worth_its_floor_there_and_nothing_below():
    analysis = analyse(loaded(progressive()))
    assert to_ten_places(analysis.rtp("base")) == AT_FIVE
    assert analysis.base(10).odds.rtp < analysis.base(1).odds.rtp  # Royals share one award.
    assert to_ten_places(analysis.base(10, coins=4).odds.rtp) == BELOW_FIVE
    figures = analyse(analysis.spec, SolveOptions(coins=4)).figures("base")
    assert (figures.jackpot.cycle_rounds, figures.jackpot.rtp_with_contributions) == (
        None,
        figures.rtp,
    )


def test_halving_every_pay_halves_the_return_and_quarters_the_variance():
    lines = {x["id"]: x["pay"] for x in bonus_poker()["pay_tables"]["base"]}
    halves = {name: f"{pay}:2" for name, pay in lines.items() if name != "royal_flush"}
    document = bonus_poker("down", royal_flush=[pay // 2 for pay in FIVE_COINS], **halves)
    whole, half = (analyse(game).base(3) for game in (spec("bonus-poker"), loaded(document)))
    assert (half.odds.rtp * 2, half.round_variance * 4) == (whole.odds.rtp, whole.round_variance)


def test_the_minimum_is_judged_on_the_worst_number_of_coins():
    finding = findings_of(returns.minimum, bonus_poker())["rtp.minimum.base"]
    assert (finding.verdict, "97.93% on its worst bet" in finding.message) == ("pass", True)
    mean = bonus_poker(high_pair=[1, 0, 3, 4, 5], two_pair=[2, 2, 6, 8, 10])
    finding = findings_of(returns.minimum, mean)["rtp.minimum.base"]
    assert (finding.verdict, "1 hand of 2 coins" in finding.message) == ("fail", True)


@pytest.mark.parametrize(("rounding", "verdict"), [("down", "fail"), ("up", "pass")])
def test_the_minimum_is_judged_after_rounding_in_the_worst_currency(rounding, verdict):
    """On one yen, 0.96 rounds down to nothing. On every other price it costs little."""
    document = in_three_currencies(bonus_poker(rounding, high_pair="0.96", two_pair="1.96"))
    finding = findings_of(returns.minimum, document)["rtp.minimum.base"]
    assert finding.verdict == verdict
    assert ("1 coin at ¥1 (JPY)" in finding.message) == (verdict == "fail")


@pytest.mark.parametrize(
    ("scope", "verdict", "words"),
    [
        ({"coins": [5]}, "pass", "For 5 coins"),
        ({"coins": [4, 5]}, "fail", "4 coins at $1.00, it returns 97.9315%"),
        ({}, "fail", "4 coins at $1.00, it returns 97.9315%"),
    ],
)
def test_a_declared_return_must_hold_for_all_that_it_covers(scope, verdict, words):
    document = bonus_poker() | {"declared_rtp": [declared("99.17", **scope)]}
    findings = findings_of(declared_return.declared_returns, document)
    figure = findings["rtp.declared.base.99.17"]
    assert (figure.verdict, words in figure.message) == (verdict, True)


def test_coins_that_no_figure_covers_are_named_with_their_return():
    document = bonus_poker() | {"declared_rtp": [declared("99.17", coins=[5])]}
    finding = findings_of(declared_return.declared_returns, document)["rtp.declared"]
    assert (
        "None is declared for 1 to 4 coins, where the return is as low as 97.93%" in finding.message
    )


def test_a_declared_return_covers_a_currency_with_a_lower_jackpot_unless_it_names_one():
    for scope, verdict in (({}, "fail"), ({"currency": "KWD"}, "pass")):
        claims = {"declared_rtp": [declared("99.17", coins=[5], **scope)]}
        findings = findings_of(
            declared_return.declared_returns, in_three_currencies(progressive()) | claims
        )
        assert findings["rtp.declared.base.99.17"].verdict == verdict


def test_a_declared_return_covers_a_price_that_rounding_spoils_unless_it_names_others():
    document = bonus_poker("down", high_pair="1.1")
    document["limits"] |= prices(1, 100)
    percent = f"{float(analyse(loaded(document)).rtp('base')) * 100:.2f}"
    for scope, verdict in (({}, "fail"), ({"prices_minor": [100]}, "pass")):
        claims = {"declared_rtp": [declared(percent, coins=[5], **scope)]}
        findings = findings_of(declared_return.declared_returns, document | claims)
        assert findings[f"rtp.declared.base.{percent}"].verdict == verdict


def test_two_figures_that_share_a_bet_are_rivals():
    claims = {"declared_rtp": [declared("99.17", coins=[5]), declared("99.2", coins=[4, 5])]}
    finding = findings_of(declared_return.declared_returns, bonus_poker() | claims)["rtp.declared"]
    assert (finding.verdict, "99.17% and 99.2% for the same bet" in finding.message) == (
        "fail",
        True,
    )


@given(
    st.integers(0, 10**7),
    st.integers(1, 9999),
    st.integers(1, 10**7),
    st.sampled_from(list(ROUNDINGS)),
)
def test_the_maths_rounds_as_the_engine_does(won, staked, stake_minor, rounding):
    for below in (staked, 2):
        due = won_minor(f"{won}:{below}", stake_minor, rounding)
        assert rounded_quotient(won * stake_minor, below, rounding) == due
        assert rounded_quotient(np.array([won * stake_minor]), np.array([below]), rounding) == [due]


@pytest.mark.parametrize(("rounding", "coins"), [("down", 1), ("half_even", 3), ("up", 5)])
def test_the_kernel_pays_what_the_engine_pays(rounding, coins):
    game = loaded(progressive(rounding, two_pair="4:3", high_pair=["1.5", 2, "4.5", 4, "5.1"]))
    player = optimal_player(analyse(game), {"--price": 25, "--hands": 3, "--coins": coins})
    seat, rounds = Seat.at(game, AMPLE_MINOR), 300
    for number in range(1, rounds + 1):
        cards = KeyedCards(child_key(seed_key("coins"), number))
        for _ in ("deal", "draw"):  # A simulation holds the meter at its floor.
            seat = seat.given(seat.books.real_minor, 400_000 * MICRO_PER_MINOR)
            seat, _ = seat.play(player(seat.state), cards)
    result = simulate(player, rounds, "coins")
    assert result.staked_minor == rounds * 25 * 3 * coins
    assert result.returned_minor - result.staked_minor == seat.books.real_minor - AMPLE_MINOR


@given(st.sampled_from([25, 100, 30]), st.sampled_from([1, 3, 2]), st.integers(0, 6), st.data())
def test_the_scenario_model_shows_what_the_engine_shows(price_minor, hands, coins, data):
    cards = data.draw(st.sampled_from(["Ts Js Qs Ks As", "2d 6d 9d Jd Kd", "3c 6d 9h Js Kc"]))
    deal = {"move": "deal", "price_minor": price_minor, "hands": hands, "coins": coins}
    steps = [deal | {"stack": [cards]}, {"move": "draw", "hold": cards}]
    model = scenario_model_of(UNEVEN)
    assert play_steps(model, steps) == play_steps(ReferenceDriver(UNEVEN), steps)


def test_the_best_hold_follows_the_coins(cardcert):
    """Three to a royal beats four to a flush only while the royal pays 800."""
    hand = ["hand", "bonus-poker", "Qs Ks As 4s 7d", "--json"]
    assert cardcert(*hand).json["plays"][0]["hold"] == "Qs Ks As"
    assert cardcert(*hand, "--coins", 1).json["plays"][0]["hold"] == "Qs Ks As 4s"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["math", "bonus-poker", "--coins", 6], "takes 1 to 5 coins"),
        (["math", "bonus-poker", "--hands", 2], "plays 1, 3, 5 or 10 hands"),
        (["hand", "wild-five", "As Ks Qs Js Ts", "--coins", 2], "not bet in coins"),
        (["simulate", "bonus-poker", "--rounds", 1, "--currency", "EUR"], "no limits in EUR"),
        (["simulate", "bonus-poker", "--rounds", 1, "--price", "0.255"], "write an amount"),
    ],
)
def test_a_bet_that_is_not_on_offer_names_its_cause(cardcert, arguments, cause):
    run = cardcert(*arguments)
    assert (run.code, cause in run.err) == (2, True)


def test_a_log_in_another_currency_replays(cardcert, tmp_path):
    path = saved(in_three_currencies(progressive("down", flush="5.5")), tmp_path / "game.json")
    bet = ["--currency", "KWD", "--price", "0.125", "--coins", 3, "--hands", 3]
    run = cardcert("simulate", path, "--rounds", 40, "--seed", "a", "--log", "log", *bet)
    assert "Staked, KWD 45.000" in " ".join(run.out.split())
    assert cardcert("replay", "log", "--spec", path).code == 0
    assert cardcert("replay", "log", "--spec", "bonus-poker").code == 1


@pytest.mark.parametrize("columns", [[250, 500, 2400], [*range(250, 2500, 250), 8000]])
def test_bonus_pokers_scenarios_serve_a_game_of_other_coins(columns):
    document = spec("bonus-poker").document() | {"declared_rtp": []}
    document["limits"]["coins_max"]["value"] = len(columns)
    document["pay_tables"]["base"][0]["pay"] = columns
    game = loaded(document)
    assert {run_scenario(game, each).verdict for each in game.scenarios} == {"pass"}


def test_scenarios_for_a_range_of_hands_serve_a_game_with_a_list_of_them():
    document = spec("jacks-or-better").document()
    document["limits"] |= limits(hands_max=10, hands_steps=[3, 5])
    game = loaded(document)
    assert {run_scenario(game, each).verdict for each in game.scenarios} == {"pass"}
