"""What honest play comes to in each game, counted from a large history and not from any odds."""

from functools import cache
from typing import NamedTuple

import numpy as np

from tests.certification.audit.fairness import plays
from tests.certification.audit.fairness.casino import Habits, session
from tests.certification.audit.fairness.stakes import Stakes

CROWD = Habits(sitting=40, side_bets=True, large_bets=0.02, tables=5, balances=True)
"""The players whom the rigs cheat."""

_BATCHES, _BATCH = 10, 100_000


class Due(NamedTuple):
    """For each round, the means of honest rounds with its bets."""

    won: np.ndarray
    staked: np.ndarray
    paid: np.ndarray
    staked_on_wins: np.ndarray
    paid_on_wins: np.ndarray
    """These two count any other round as 0."""


def due(game, played):
    hands = plays.hands_of(plays.dealer_of(game).layout, played.deals)
    bets = np.column_stack([hands, played.antes_minor, played.sides_minor])
    distinct, which = np.unique(bets, axis=0, return_inverse=True)
    return Due(*np.array([_due_at(game, *x) for x in distinct.tolist()])[which].T)


@cache
def usual(game):
    """What was known before each round of an honest history, which says what is high or low."""
    return session(game, 30_000, "usual", CROWD).known


@cache
def quantile(game, figure, share):
    return float(np.quantile(getattr(usual(game), figure), share))


@cache
def _due_at(game, hands, ante_minor, *sides_minor):
    returns, counts = _endings(game)
    sides_minor = np.array(sides_minor)
    won = returns.won(ante_minor, sides_minor)
    staked = returns.staked * ante_minor + sides_minor.sum()
    paid = returns.paid * ante_minor + returns.sides @ sides_minor
    figures = [won, staked, paid, staked * won, paid * won]
    return np.average(figures, axis=1, weights=counts * (returns.hands == hands))


@cache
def _endings(game):
    """Each way in which a million honest rounds ended, and how many ended so."""
    dealer, chance = plays.dealer_of(game), plays.generator("reference")
    rows = []
    for _ in range(_BATCHES):
        deals = dealer.deal(Stakes(dealer, _BATCH, CROWD, chance).bets, plays.CARELESS, chance)
        rows.append(np.column_stack(plays.Returns.of(dealer, deals)))
    rows = np.vstack(rows)
    # Rows are far quicker to tell apart by a random sum of their figures than by sorting them.
    keys = (rows * chance.random(rows.shape[1])).sum(axis=1)
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    return plays.Returns(*rows[firsts, :4].T, rows[firsts, 4:]), counts
