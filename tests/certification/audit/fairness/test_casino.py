"""The make-believe casino does what its habits say, or the benchmark would measure nothing."""

import numpy as np
import pytest

from certification.core.interface.rounds import NO_CARD
from tests.certification.audit.fairness import clocks, exports, plays
from tests.certification.audit.fairness.casino import Habits, session
from tests.certification.audit.fairness.live_tables import LiveTables, live_rounds

GAME = "three-card-poker"
BETS = Habits(side_bets=True, large_bets=0.02, balances=True, tables=5)


def of_one_player(rounds):
    return rounds[rounds.player.codes == 3]


@pytest.mark.parametrize(
    "game", [x if x == GAME else pytest.param(x, marks=pytest.mark.slow) for x in exports.GAMES]
)
def test_the_players_react_to_the_amounts_that_are_settled(game):
    played = session(game, 3_000, "amounts", BETS)
    rounds, returns = played.rounds, plays.Returns.of(plays.dealer_of(game), played.deals)
    assert (returns.won(played.antes_minor, played.sides_minor) == rounds.column("won")).all()
    before, after = rounds.column("balances_minor").T
    assert (after - before == rounds.paid_minor - rounds.staked_minor).all()
    assert (before >= rounds.staked_minor).all()
    assert np.median(abs(before - played.known.balance_minor)) == 0


def test_bets_are_of_every_size():
    played = session(GAME, 3_000, "sizes", BETS)
    times = played.sides_minor[:, 0] / played.antes_minor
    assert times[times > 0].min() <= 0.1
    assert times.max() == 10
    assert 30 < (played.antes_minor == 50_000).sum() < 90


def test_a_stake_is_doubled_after_a_loss():
    rounds = of_one_player(session(GAME, 3_000, "", Habits(staking="doubles after a loss")).rounds)
    antes, won = rounds.stakes("ante"), rounds.column("won") & ~rounds.void
    assert (antes[1:] == np.where(won[:-1], 100, np.minimum(2 * antes[:-1], 3_200))).all()


def test_a_player_on_tilt_folds_less():
    played = session(GAME, 3_000, "tilt", Habits(tilts="bolder"))
    folded, is_tilted = played.rounds.outcome("folded"), played.known.losses >= 2
    assert folded[is_tilted].mean() < folded[~is_tilted].mean() / 2


@pytest.mark.parametrize("shows", [True, False])
def test_a_fold_shows_or_hides_the_dealers_cards(shows):
    rounds = session(GAME, 300, "folds", Habits(shows_folds=shows)).rounds
    cards = rounds.cards("dealer_cards")[rounds.outcome("folded")]
    assert np.unique(cards != NO_CARD).tolist() == [shows]


@pytest.mark.parametrize("timing", clocks.TIMINGS)
def test_odd_times_put_rounds_out_of_order(timing):
    rounds = session(GAME, 3_000, "times", BETS).rounds
    retimed = clocks.TIMINGS[timing][1](rounds)
    assert (np.diff(rounds.time) >= 0).all()
    assert (np.diff(retimed.time) < 0).any()
    assert (np.diff(of_one_player(retimed).time) < 0).any() == (timing != "timed at the end")


@pytest.mark.parametrize("own_seats", [True, False])
def test_the_rows_of_a_live_deal_come_from_one_deck(own_seats):
    rounds = live_rounds(GAME, 300, "live", LiveTables(own_seats))
    ids = np.array(rounds.deal_id.to_pylist())
    assert len(set(ids)) < 100
    for deal in (rounds[ids == x] for x in set(ids)):
        assert len(np.unique(deal.cards("dealer_cards"), axis=0)) == len(set(deal.time)) == 1
        cards = np.hstack([deal.cards("player_cards"), deal.cards("dealer_cards")])
        assert len(np.unique(cards)) == 3 + 3 * (len(deal) if own_seats else 1)
