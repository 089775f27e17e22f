import pytest

from certification.core.family import analyse
from certification.core.workers import Workers
from certification.families.wild_five.maths.analysis import WildFiveAnalysis
from certification.play.simulation import shards
from certification.play.simulation.player import optimal_player
from certification.play.simulation.simulate import simulate
from game.card_source import KeyedCards
from game.money import Paid, Staked
from game.seat import Seat
from rng.keys import child_key, seed_key
from tests.support import spec

LOW_CAP = {"max_payout_minor": 120_000}
ALL_WAGERS = {"--ante": 50_000, "--wild-5": 10_000, "--wild-7": 1}


def through_the_engine(game, choose, key, rounds):
    for number in range(1, rounds + 1):
        seat, cards, events = Seat.at(game, 10**9), KeyedCards(child_key(key, number)), []
        while not events or seat.in_round:
            seat, more = seat.play(choose(seat.state), cards)
            events += more
        yield tuple(
            sum(x.amount_minor for x in events if isinstance(x, kind)) for kind in (Staked, Paid)
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "values", "bet"),
    [
        ("deuces-wild", {}, {}),
        ("deuces-wild", {"double_win_max_minor": 9_000}, {"--hands": 5, "--doubles": 5}),
        ("deuces-wild", {"double_tie": "push"}, {"--hands": 21, "--price": 10, "--doubles": 1}),
        ("joker-poker", {}, {"--hands": 2}),
        ("wild-five", {}, {}),
        ("wild-five", LOW_CAP | {"unqualified_dealer": "all_push"}, ALL_WAGERS),
        (
            "wild-five",
            LOW_CAP | {"max_payout": "per_wager", "wild_7_stake": "returned"},
            ALL_WAGERS,
        ),
    ],
)
def test_the_kernels_and_the_engine_settle_the_same_rounds_to_the_penny(
    showdowns, name, values, bet
):
    game, key, rounds = spec(name, values), seed_key("same"), 3_000
    if name == "deuces-wild":  # a meter that stays at its floor
        game = spec(name, values | {"jackpot_contribution_basis_points": 0})
    analysis = WildFiveAnalysis(game, showdowns, False) if name == "wild-five" else analyse(game)
    player = optimal_player(analysis, bet)
    fast = shards.prepared(player.plan())(key, 1, rounds)
    assert list(zip(*fast[:2], strict=True)) == list(through_the_engine(game, player, key, rounds))
    if bet.get("--hands") == 21:
        assert fast.returned_minor.max() >= 8_000  # a jackpot was among them


@pytest.mark.slow
@pytest.mark.parametrize("name", ["deuces-wild", "wild-five"])
def test_a_long_run_agrees_with_the_exact_figures(showdowns, name):
    game = spec(name)
    bet = {"--wild-5": 500, "--wild-7": 1} if name == "wild-five" else {}
    result = simulate(optimal_player(analyse(game), bet), 2_000_000, "long", Workers(None))
    low, high = result.rtp_interval
    assert low < result.expected_rtp < high < low + 0.03
    for lines in result.lines.values():
        assert sum(line.count for line in lines.values()) == 2_000_000
        assert min(line.p_value for line in lines.values()) > 1e-4


def test_the_result_does_not_depend_on_the_jobs(monkeypatch):
    monkeypatch.setattr(shards, "_SHUFFLES_PER_SHARD", 10_000)
    game = spec("jacks-or-better")
    results = [simulate(optimal_player(analyse(game), {}), 95_000, "s", Workers(n)) for n in (1, 3)]
    assert results[0] == results[1]
    assert results[0].staked_minor == 95_000 * 500
