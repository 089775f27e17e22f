"""Whether voids fall on the rounds that players would have won.

Voids are compared with the other rounds of their stratum, by a one-sided binomial test.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from certification.core.interface.odds import Array, NullModel
from certification.core.interface.rounds import Rounds
from rng.battery.result import Result, from_parts
from rng.battery.tails import Part, Statistic, binomial_at_least

_LEAST_VOIDS = 10


def voids_result(model: NullModel, rounds: Rounds, usable: Array) -> Result:
    """By the cards dealt, and by what the round would have won where that can be told."""
    dealt, played = usable & rounds.dealt, usable & rounds.played
    count, voids = int(dealt.sum()), int((dealt & rounds.void).sum())
    parts: list[Part] = []
    if voids:
        deal = model.deals.stage(model.first_cards(rounds)[dealt])
        alike = np.zeros(count, np.int64)
        for event in deal.outcomes.events:
            parts += _better_than_others(rounds.void[dealt], alike, event.outcomes[deal.ended])
        strata, won = model.strata_as_played(rounds)[played], model.wins_minor(rounds)[played]
        for times in range(3):
            good = won > times * rounds.staked_minor[played]
            parts += _better_than_others(rounds.void[played], strata, good)
    result = from_parts("voids", count, parts)
    # A handful of voids can show a fault, but have too little power to pass.
    if 0 < voids < _LEAST_VOIDS:
        return replace(result, needs=count * _LEAST_VOIDS // voids)
    return result


def _better_than_others(void: Array, strata: Array, good: Array) -> Iterator[Part]:
    """The voids against the other rounds of their stratum."""
    if voids := int(void.sum()):
        usual = np.bincount(strata, good) / np.bincount(strata).clip(1)
        observed, expected = int(good[void].sum()), float(usual[strata[void]].sum())
        yield Statistic(
            observed - expected,
            float(binomial_at_least(observed, voids, min(1.0, expected / voids))),
        )
