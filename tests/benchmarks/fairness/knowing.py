"""The tests of someone who knows a rig's rule, but not the rounds in which its luck struck.

They share no code with the audit. Each gives a normal deviate, which is high for a rigged game.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

REDEALS = 12
"""Fair versions of each round. A test against them loses a thirteenth of its information."""


class Rig(NamedTuple):
    deal: Callable
    """Gives a `Session` from the game, the rounds, a seed and a strength from 0 to 1."""
    knowing_test: Callable
    """Gives the deviate from the game and that session."""
    suits: Callable = lambda game: True
    follows_wins: bool = False
    """Whether it deals wins or losses again, which is all that the martingale can see."""


def likelihood_ratio(came, chances, weights):
    """The signed root, against an event whose log odds rise in proportion to the weights."""
    matters = weights != 0
    if not matters.any():
        return 0.0
    came, chances, weights = came[matters], chances[matters], weights[matters] / abs(weights).max()

    def log_ratio(tilt):
        return tilt * (weights @ came) - np.log1p(chances * np.expm1(tilt * weights)).sum()

    best = minimize_scalar(lambda tilt: -log_ratio(tilt), bounds=(-20, 20), method="bounded")
    return float(np.sign(best.x) * np.sqrt(max(0, -2 * best.fun)))


def against_redeals(score, deals, deal_again, weights):
    """In a fair game, a round's score is exchangeable with those of its fair versions."""
    scores = np.array([score(deals), *(score(deal_again()) for _ in range(REDEALS))], float)
    variance = weights**2 @ scores.var(axis=0)
    return float(weights @ (scores[0] - scores.mean(axis=0)) / variance**0.5) if variance else 0.0
