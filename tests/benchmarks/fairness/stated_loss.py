"""Whether the audit catches the loss of return that it says it would."""

from functools import partial

import numpy as np

from tests.benchmarks.fairness.redeals import whole_round_again
from tests.benchmarks.fairness.reference import due
from tests.benchmarks.fairness.verdicts import verdict_on
from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.casino import Cheat, Habits, session

CROWDS = {
    "side bets": Habits(side_bets=True),
    "side bets, 2% of bets very large": Habits(side_bets=True, large_bets=0.02),
}
_HONEST_RUNS = 5


def share_that_keeps(game, played, loss):
    """The share of wins to deal again, at these bets, for the return to fall by `loss`."""
    means = due(game, played)
    staked, paid = means.staked.sum(), means.paid.sum()
    # A win that is dealt again gives way to a mean round, whose raises may be smaller too.
    less_staked = (means.staked_on_wins - means.won * means.staked).sum()
    less_paid = (means.paid_on_wins - means.won * means.paid).sum()
    return float(loss * staked / (less_paid - (paid / staked - loss) * less_staked))


def rigged(game, rounds, seed, habits, share):
    cheat = Cheat(whole_round_again, lambda known, won: share * won)
    return session(game, rounds, seed, habits, cheat)


def at_the_stated_loss(game, habits, runs, rounds, each=map):
    """The loss, the share of wins and the verdicts. With no stated loss, there are none.

    The loss is the median of several honest histories', since each is an estimate.
    """
    stated = [x for x in each(partial(_stated, game, habits, rounds), range(_HONEST_RUNS)) if x]
    if not stated:
        return np.nan, np.nan, []
    loss, share = np.median(stated, axis=0).tolist()
    return loss, share, list(each(partial(_verdict, game, habits, rounds, share), range(runs)))


def _stated(game, habits, rounds, run):
    played = session(game, rounds, f"stated/{game}/{run}", habits)
    loss = exports.judged(game, played.rounds).detectable_rtp_loss
    return loss and (loss, share_that_keeps(game, played, loss))


def _verdict(game, habits, rounds, share, run):
    return verdict_on(game, rigged(game, rounds, f"rigged/{game}/{run}", habits, share).rounds)
