"""Honest totals pass, altered ones fail, and the bands hold the chance that they claim."""

from functools import partial

import numpy as np
import pytest

from certification.analysis.maths.offered import SLOPES
from certification.audit.monitoring.bands import ALPHA, Mixes, RunningCumulants, Windows, windows_of
from certification.core.family import analyse
from certification.core.findings import overall
from certification.core.interface.analysis import Split
from certification.families.video_poker.maths import base_game
from specs.families.video_poker.rules import VideoPokerRules
from specs.loader import bundled_specs
from tests.certification.audit.monitoring.operators import (
    ANY_BET,
    main_game_periods,
    monitor_of,
    side_bet_odds,
    side_bet_periods,
    totals_of,
    video_poker_periods,
)
from tests.support import spec

pytestmark = pytest.mark.usefixtures("slow_solves")


def offered(name, wager):
    return analyse(spec(name)).offered(wager)


def side_bet(wager, rounds_by_stake, split=ANY_BET):
    draw = partial(side_bet_periods, name="wild-five", wager=wager, rounds_by_stake=rounds_by_stake)
    return "wild-five", wager, split, draw


def main_game(rounds_by_ante, split=ANY_BET):
    return "wild-five", "main", split, partial(main_game_periods, rounds_by_ante=rounds_by_ante)


def video_poker(name, bets, split=ANY_BET, **more):
    return name, "base", split, partial(video_poker_periods, name=name, bets=bets, **more)


HONEST = {
    "Wild 5 at a known stake": side_bet("wild_5", {500: 1_000_000}, Split(500)),
    "Wild 5, a quiet table": side_bet("wild_5", {500: 300}, Split(500)),
    "Wild 5 at its widest mix": side_bet("wild_5", {500: 95_000, 10_000: 5_000}),
    "Wild 7": side_bet("wild_7", {100: 200_000}),
    "the main game at a known ante": main_game({500: 100_000}, Split(500)),
    "the main game at its widest mix": main_game({500: 99_000, 50_000: 1_000}),
    "one coin": video_poker("bonus-poker", {(25, 1, 1, 0): 2_000_000}),
    "five coins, all known": video_poker("bonus-poker", {(25, 5, 1, 0): 100_000}, Split(25, 1, 5)),
    "every double, and ties win": video_poker(
        "deuces-wild", {(10, 1, 1, 5): 5_000_000}, Split(10, 1)
    ),
    "every double, and ties push": video_poker(
        "deuces-wild-amended", {(10, 1, 1, 5): 100_000}, Split(10, 1)
    ),
    "few high rollers, with a high meter": video_poker(
        "deuces-wild-amended",
        {(10, 1, 1, 0): 200_000, (500, 1, 21, 5): 1_000, (100, 1, 21, 1): 1_000},
        meter_rise_minor=2_000_000,
    ),
}


def failures(case, operators, periods):
    """The lower side is judged too, against best play."""
    name, wager, split, draw = HONEST[case]
    random, count = np.random.default_rng(1), 0
    for _ in range(operators):
        totals = totals_of(name, draw(random, periods=periods), wager, split)
        result = monitor_of(name).judge(totals, expected_rtp=2.0)
        assert result.series
        count += result.verdict == "fail"
    return count


@pytest.mark.slow
@pytest.mark.parametrize("case", HONEST)
def test_honest_operators_pass(case):
    assert failures(case, operators=20, periods=24) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("case", HONEST)
def test_honest_operators_pass_99_times_in_100_over_five_years(case, record_property):
    count = failures(case, operators=200, periods=60)
    record_property("failed", count)
    assert count <= 2


def test_a_jackpot_s_contributions_are_allowed_for_where_doubles_are_apart():
    name, random = "deuces-wild-amended", np.random.default_rng(2)
    periods = video_poker_periods(random, name, {(500, 1, 1, 0): 100_000_000}, 6)
    doubles = totals_of(name, [(1_000, 500_000, 500_000)] * 6, "double").rows

    def verdict(change):
        totals = totals_of(name, periods + periods[:, 1:2] * [0, 0, change], split=Split(500, 1))
        totals.rows += doubles
        return overall(x for x in monitor_of(name).judge(totals).findings if x.id.endswith("base"))

    at_the_floor = analyse(spec(name)).rtp("base")
    assert periods[:, 2].sum() / periods[:, 1].sum() > at_the_floor + 0.009
    assert (verdict(0), verdict(0.01)) == ("pass", "fail")


@pytest.mark.parametrize("change", [-0.04, 0.04])
@pytest.mark.parametrize(
    ("stakes", "before", "after"),
    [
        ({500: 1_000_000}, 24, 9),
        ({2_500: 1_000_000}, 0, 0),
        ({500: 500_000, 10_000: 500_000}, 6, 3),
    ],
)
def test_wild_5_four_points_off_for_three_months_fails(stakes, before, after, change):
    random = np.random.default_rng(3)
    for _ in range(10):
        periods = side_bet_periods(random, "wild-five", "wild_5", stakes, before + 3 + after)
        periods[before : before + 3, 2] += change * periods[0, 1]
        result = monitor_of("wild-five").judge(totals_of("wild-five", periods, "wild_5"))
        side = "little" if change < 0 else "much"
        assert [x.id for x in result.findings if x.verdict == "fail"] == [
            f"monitor.too_{side}.wild_5"
        ]


@pytest.mark.parametrize("change", [-0.04, 0.04])
def test_and_so_at_the_mean_stake_that_hides_the_most(change):
    chances, returns = side_bet_odds("wild-five", "wild_5")
    rates = chances @ returns + change * np.isin(np.arange(12), (6, 7, 8))
    totals = totals_of("wild-five", [(1e6, 9.5e8, 9.5e8 * x) for x in rates], "wild_5")
    (failed,) = (x for x in monitor_of("wild-five").judge(totals).findings if x.verdict == "fail")
    assert "from 2026-07 to 2026-09" in failed.message


def test_the_loss_that_a_pass_says_it_would_catch_is_caught():
    random, monitor, caught = np.random.default_rng(4), monitor_of("wild-five"), np.zeros(2)
    draw = partial(side_bet_periods, random, "wild-five", "wild_5", {500: 50_000}, 6)
    (series,) = monitor.judge(totals_of("wild-five", draw(), "wild_5")).series
    for _ in range(100):
        for place, share in enumerate((1, 0.5)):
            periods = draw()
            periods[:, 2] -= share * series.detectable_rtp_loss * periods[:, 1]
            caught[place] += (
                monitor.judge(totals_of("wild-five", periods, "wild_5")).verdict == "fail"
            )
    assert caught[0] >= 85
    assert caught[1] < 50


@pytest.mark.slow
@pytest.mark.parametrize("rounds", [30, 300, 3_000, 30_000, 300_000, 3_000_000])
@pytest.mark.parametrize("alpha", [1e-4, 1e-7])
def test_a_band_against_the_exact_distribution_of_the_total(rounds, alpha):
    chances, returns = side_bet_odds("wild-five", "wild_5")
    size = 2**19
    one_round = np.bincount(returns.astype(int), chances, size)
    # The sum wraps round, and is unwrapped about its mean.
    start = max(0, round(rounds * chances @ returns) - size // 2)
    exact = np.roll(np.fft.irfft(np.fft.rfft(one_round) ** rounds), -start)
    rates = (start + np.arange(size)) / rounds

    mixes = Mixes(offered("wild-five", "wild_5").bets(Split(500), 500, False))
    staked = np.array([500.0 * rounds])
    ledger = RunningCumulants(staked, mixes.cumulants(staked / 500, staked))
    only = np.zeros(1, int)
    bands = ledger.bands(Windows(only, only, np.ones(1)), each_tail=alpha)
    assert exact[rates < bands.low[0]].sum() <= alpha
    above = exact[rates > bands.high[0]].sum()
    assert above <= alpha
    # In a few rounds one top award decides, and the bound is then far on the safe side.
    assert above > alpha / 100 or rounds == 30


def test_the_looks_together_spend_no_more_than_one_chance_in_100():
    spent = sum(runs.alpha.sum() for runs in windows_of(100_000, weight=1))
    assert 0.8 * ALPHA < spent <= ALPHA == 0.01


def test_a_later_period_moves_no_earlier_band():
    periods = side_bet_periods(np.random.default_rng(5), "wild-five", "wild_5", {500: 9_000}, 9)
    few, more = (
        monitor_of("wild-five").judge(totals_of("wild-five", periods[:count], "wild_5")).series[0]
        for count in (4, 9)
    )
    assert (few.periods, few.running) == (more.periods[:4], more.running[:4])


@pytest.mark.parametrize("hands", [1, 7, 21])
def test_many_hands_have_the_mean_and_variance_of_the_exact_solve(hands):
    game = base_game.solve(VideoPokerRules.of(spec("deuces-wild")), hands, 100)
    (bet,) = offered("deuces-wild", "base").bets(Split(100, hands), 100 * hands, True)
    place = np.abs(SLOPES + 2e-8).argmin()  # Below zero, the meter is at its floor.
    mean_minor = float(game.odds.rtp) * 100 * hands
    variance = 2 * (bet.cumulants[place] - SLOPES[place] * mean_minor) / SLOPES[place] ** 2
    assert bet.rtp == pytest.approx(float(game.odds.rtp), rel=1e-9)
    assert variance == pytest.approx(float(game.round_variance) * 100**2, rel=0.002)


@pytest.mark.slow
def test_doubles_move_the_mean_by_their_edge():
    (series,) = monitor_of("deuces-wild").judge(totals_of("deuces-wild", [(1e6, 1e7, 1e7)])).series
    total = series.running[0]
    assert total.due[0] == pytest.approx(total.expected_rtp, abs=1e-4)
    assert (total.expected_rtp + 0.01) * (54 / 51) ** 5 <= total.due[1] < 1.3
    assert series.narrowed_by == ["stake", "hands", "wager"]


def every_wager_is_judged(game):
    analysis = analyse(game)
    for wager in analysis.wagers:
        bets = analysis.offered(wager)
        least = min(x.staked_minor for x in bets.bets(Split(), 500, True))
        staked = 1e9 * max(least * 5, 500) if bets.splits else 1e9 * least
        rtp = float(analysis.rtp(wager))
        verdicts = [
            monitor_of(game.id).judge(totals_of(game.id, [(1e9, staked, staked * x)], wager), 2.0)
            for x in (rtp, rtp * 0.6, rtp * 1.5)
        ]
        assert [x.verdict for x in verdicts] == ["pass", "fail", "fail"], wager


@pytest.mark.slow
@pytest.mark.parametrize("name", ["three-card-poker", "wild-five", "deuces-wild"])
def test_every_wager_of_a_family(name):
    every_wager_is_judged(spec(name))


@pytest.mark.slow
@pytest.mark.parametrize("game", bundled_specs(), ids=lambda game: game.id)
def test_every_wager_of_every_game(game):
    every_wager_is_judged(game)
