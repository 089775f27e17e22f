"""Every nth round as a factor, for the n that looks worst. All that were tried share one weight."""

from functools import cache
from math import lcm

import numpy as np

from certification.audit.fairness.factors import Factor
from certification.audit.fairness.weights import FACTORS
from certification.core.interface.odds import Array
from rng.compiled import compiled

WHOSE = {"game_cycle": "the game's", "player_cycle": "a player's"}

_CYCLES = (*range(51, 101), 128, 150, 200, 250, 256, 500, 1_000)
"""The lengths of cycle that are tried, each with all its divisors."""
_LONGEST_WHEEL = 10_000


@cache
def _wheels() -> Array:
    """A few lengths, one of which each cycle divides. Summing round them saves most of the work."""
    wheels: list[int] = []
    for cycle in reversed(_CYCLES):
        fitting = [x for x in wheels if lcm(x, cycle) <= _LONGEST_WHEEL]
        if fitting:
            best = min(fitting, key=lambda wheel: lcm(wheel, cycle) // wheel)
            wheels[wheels.index(best)] = lcm(best, cycle)
        else:
            wheels.append(cycle)
    return np.array(wheels, np.uint32)


def sums_round_the_wheels(places: Array, excess: Array) -> Array:
    """Those of several blocks add up."""
    sums = np.zeros((len(_wheels()), _LONGEST_WHEEL))
    _add_round(places.astype(np.uint32), np.ascontiguousarray(excess), _wheels(), sums)
    return sums


@compiled
def _add_round(places: Array, excess: Array, wheels: Array, sums: Array) -> None:
    for number, wheel in enumerate(wheels):
        of_wheel, turned = sums[number], np.uint32(0)
        for row in range(len(places)):
            # Most places are in the same turn as the one before, which saves a division.
            if np.uint32(places[row] - turned) >= wheel:
                turned = np.uint32(places[row] // wheel * wheel)
            of_wheel[np.uint32(places[row] - turned)] += excess[row]


def worst_cycle(factor_id: str, sums: Array, variance: float) -> Factor:
    """A round's level is its place, modulo the number of levels."""
    scores = {}
    for cycle in _CYCLES:
        number = int(np.flatnonzero(_wheels() % cycle == 0)[0])
        of_cycle = sums[number, : _wheels()[number]].reshape(-1, cycle).sum(axis=0)
        for length in range(2, cycle + 1):
            if cycle % length == 0:
                worst = np.abs(of_cycle.reshape(-1, length).sum(axis=0)).max()
                scores[length] = worst**2 / (variance / length + 10)
    length, whose = max(scores, key=scores.__getitem__), WHOSE[factor_id]

    def span(first: int, _last: int) -> str:
        return f"{first + 1}, {first + 1 + length}, {first + 1 + 2 * length} and so on"

    name, phrase = f"the place in a cycle of {whose} rounds", f"in {whose} rounds {{}}"
    return Factor(factor_id, name, length, "nominal", span, phrase, FACTORS["cycle"] / len(scores))
