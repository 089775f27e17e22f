"""A test martingale on wins, to be measured against the audit's scan.

A gambler with one unit divides it among many strategies, each a group of rounds and a size of bet.
That is the same as learning the best of them by exponential weights. A bet of size s multiplies the
wealth by 1 - s (won - chance), which is the likelihood ratio of a game that deals the share s of
its wins again. By Ville's inequality, a fair game lets the wealth reach 100 once in 100 at most.
"""

import numpy as np
from scipy.special import logsumexp

from certification.audit.fairness.saddlepoint import log_tails
from tests.benchmarks.fairness.reference import due, quantile, usual
from tests.certification.audit.fairness.casino import LARGE_WIN

_WEALTH_THAT_FAILS = 100
_SIZES = [sign * 2.0**-halvings for sign in (1, -1) for halvings in range(6)]
_TAILS = (0.01, 0.04, 0.12, 0.25, 0.5)
_FIGURES = ("stake_minor", "balance_minor", "pause_seconds", "recent_return", "progress")
_LOOKS = 20


def fails(game, played):
    groups, log_weights = _weighted_groups(game, played)
    residuals = (played.rounds.column("won") - due(game, played).won) * ~played.rounds.void
    log_wealth = np.tile(log_weights - np.log(len(_SIZES)), (len(_SIZES), 1, 1))
    for rows in np.array_split(np.arange(len(residuals)), _LOOKS):
        members = groups[rows]
        for place, size in enumerate(_SIZES):
            gains = np.log1p(-size * residuals[rows]).astype(np.float32)
            log_wealth[place] += (members.T * gains) @ members
        if logsumexp(log_wealth) >= np.log(_WEALTH_THAT_FAILS):
            return True
    return False


def its_scan_fails(game, played):
    """The audit's method, given just what the martingale is: its residuals, groups and weights."""
    groups, log_weights = _weighted_groups(game, played)
    chances, counts = due(game, played).won, ~played.rounds.void
    variances = chances * (1 - chances)
    by_round = played.rounds.column("won") - chances, variances, variances * (1 - 2 * chances)
    moments = [(groups.T * (x * counts).astype(np.float32)) @ groups for x in by_round]
    # Each pair of groups stands on both sides of the diagonal, and each test has two tails.
    log_weights = np.logaddexp(log_weights, log_weights.T) - np.log(2) * (
        1 + np.eye(len(log_weights))
    )
    log_p = log_tails(np.stack(moments, axis=-1).astype(float)).min(axis=-1)
    return bool((log_p - log_weights).min() <= -np.log(_WEALTH_THAT_FAILS))


def _weighted_groups(game, played):
    factors = list(_factors(game, played.known))
    shares = np.concatenate([np.full(x.shape[1], 1 / x.shape[1] / len(factors)) for x in factors])
    # Two groups together pick the rounds in both. The first group is all rounds, so the first row
    # has each group alone. All rounds, single groups and pairs get about a third of the unit each.
    prior = np.outer(shares, shares)
    prior[0] += shares
    prior[0, 0] += 1
    return np.hstack(factors).astype(np.float32), np.log(prior / prior.sum())


def _factors(game, known):
    """Each is a table of rounds by groups. The cuts come from another history."""
    yield np.ones((len(known.player), 1), np.bool_)
    for name in ("player", "table"):
        yield getattr(known, name)[:, None] == np.unique(getattr(usual(game), name))
    spans = [(start, hours) for hours in (1, 3, 6) for start in range(0, 24, (hours + 1) // 2)]
    yield np.column_stack([(known.hour - start) % 24 < hours for start, hours in spans])
    for figure in _FIGURES:
        values = getattr(known, figure)[:, None]
        low = values <= [quantile(game, figure, share) for share in _TAILS]
        high = values >= [quantile(game, figure, 1 - share) for share in _TAILS]
        yield np.hstack([low, high])
    yield known.pause_seconds[:, None] >= [60, 1_800]
    yield np.column_stack([known.rise_minor > 0, known.rise_minor < 0])
    yield np.column_stack([known.losses == 0, *(known.losses >= run for run in (1, 2, 3, 5))])
    yield known.last_return[:, None] >= [1, LARGE_WIN, 2 * LARGE_WIN, 4 * LARGE_WIN]
