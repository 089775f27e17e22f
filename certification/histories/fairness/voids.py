"""Whether voids fall on the rounds that players would have won."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from certification.histories.fairness.dealing import Dealing
from certification.rounds import Rounds
from rng.battery.result import Result, from_parts
from rng.battery.tails import Array, Part, Statistic, binomial_at_least

_LEAST_VOIDS = 10


def voids_result(dealing: Dealing, rounds: Rounds, usable: Array) -> Result:
    """By the cards dealt, and by what the round would have won where that can be told."""
    dealt, played = usable & rounds.dealt, usable & rounds.played
    count, voids = int(dealt.sum()), int((dealt & rounds.void).sum())
    parts: list[Part] = []
    if voids:
        deal = dealing.deal(dealing.first_cards(rounds)[dealt])
        alike = np.zeros(count, np.int64)
        for event in deal.outcomes.events:
            parts += _better_than_others(rounds.void[dealt], alike, event.outcomes[deal.ended])
        kinds, won = dealing.kinds_as_played(rounds)[played], dealing.wins(rounds)[played]
        for times in range(3):
            good = won > times * rounds.staked_minor[played]
            parts += _better_than_others(rounds.void[played], kinds, good)
    result = from_parts("voids", count, parts)
    # A handful can show a fault, but cannot clear the game.
    if 0 < voids < _LEAST_VOIDS:
        return replace(result, needs=count * _LEAST_VOIDS // voids)
    return result


def _better_than_others(void: Array, kinds: Array, good: Array) -> Iterator[Part]:
    """The voids against the other rounds of their kind."""
    if voids := int(void.sum()):
        usual = np.bincount(kinds, good) / np.bincount(kinds).clip(1)
        seen, mean = int(good[void].sum()), float(usual[kinds[void]].sum())
        yield Statistic(seen - mean, float(binomial_at_least(seen, voids, min(1.0, mean / voids))))
