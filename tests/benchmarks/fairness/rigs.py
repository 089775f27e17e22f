"""Each rig at the strength at which a test with knowledge of it gives about p = 1e-12."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from tests.benchmarks.fairness import decks, leaks, martingale, redeals
from tests.benchmarks.fairness.verdicts import Verdict, verdict_on

RIGS = redeals.RIGS | leaks.RIGS | decks.RIGS

AIM, PLAIN = -ndtri(1e-12), -ndtri(1e-10)
"""As normal deviates. A run counts if the knowing test finds its rig plain."""

_FIRST_STRENGTH, _TRIALS = 0.3, (2, 2, 12)


class Run(NamedTuple):
    deviate: float
    verdict: Verdict | None = None
    """A run that does not count is not audited."""
    martingale_fails: bool = False


def strength_of(kind, game, rounds, each=map):
    """The deviate is about in proportion to the strength, which cannot be above 1."""
    strength = _FIRST_STRENGTH
    for step, trials in enumerate(_TRIALS):
        seeds = [f"trial/{step}/{n}" for n in range(trials)]
        deviate = np.mean(list(each(partial(_deviate, kind, game, rounds, strength), seeds)))
        strength = min(1.0, strength * AIM / max(1.0, deviate))
    return float(strength)


def run(kind, game, rounds, strength, with_martingale, seed):
    rig = RIGS[kind]
    played = rig.deal(game, rounds, f"{kind}/{game}/{seed}", strength)
    deviate = rig.knowing_test(game, played)
    if deviate < PLAIN:
        return Run(deviate)
    caught = with_martingale and martingale.fails(game, played)
    return Run(deviate, verdict_on(game, played.rounds), caught)


def _deviate(kind, game, rounds, strength, seed):
    rig = RIGS[kind]
    return rig.knowing_test(game, rig.deal(game, rounds, f"{kind}/{game}/{seed}", strength))
