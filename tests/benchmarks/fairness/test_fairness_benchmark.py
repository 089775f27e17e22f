"""The benchmark's own instruments: a figure from a wrong one would mislead."""

import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import binom

from tests.benchmarks.fairness import martingale, stated_loss
from tests.benchmarks.fairness.knowing import likelihood_ratio
from tests.benchmarks.fairness.rigs import RIGS
from tests.certification.audit.fairness.casino import Habits, session

GAME = "casino-holdem"


def test_the_likelihood_ratio_lies_between_the_exact_tails():
    came = np.arange(600) < 105
    deviate = likelihood_ratio(came, np.full(600, 0.3), np.full(600, -1.0))
    assert binom.cdf(104, 600, 0.3) < ndtr(-deviate) < binom.cdf(105, 600, 0.3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "game"),
    [
        ("all wins", GAME),
        ("only the dealer's hidden cards", GAME),
        ("only the board", GAME),
        ("all players know the dealer's first card", GAME),
        ("all players know all the hidden cards", GAME),
        ("all players know the next community card", GAME),
        ("all players know the draw", "deuces-wild"),
        ("tempting cards after a fold", GAME),
        ("no shuffle, each player", GAME),
        ("cards carried, each table", GAME),
    ],
)
def test_a_knowing_test_sees_its_rig_and_nothing_else(kind, game):
    rig = RIGS[kind]
    off, on = (rig.knowing_test(game, rig.deal(game, 3_000, kind, x)) for x in (0, 0.8))
    assert abs(off) < 3.5 < 6 < on


@pytest.mark.slow
@pytest.mark.parametrize("strength", [0, 0.8])
def test_the_martingale_fails_only_a_rigged_game(strength):
    played = RIGS["wins at one table"].deal(GAME, 5_000, "martingale", strength)
    assert martingale.fails(GAME, played) == bool(strength)


@pytest.mark.slow
def test_the_share_of_wins_keeps_the_loss_that_was_asked_for():
    habits = Habits(staking="raises after a win")
    honest = session(GAME, 60_000, "loss", habits)
    share = stated_loss.share_that_keeps(GAME, honest, 0.3)
    rigged = stated_loss.rigged(GAME, 60_000, "loss", habits, share)
    before, after = (
        x.rounds.paid_minor.sum() / x.rounds.staked_minor.sum() for x in (honest, rigged)
    )
    assert before - after == pytest.approx(0.3, abs=0.025)
