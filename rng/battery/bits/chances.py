"""The chances of the classes in SP 800-22's tests: exact ones, and the NIST program's own."""

from functools import cache
from math import comb, exp, factorial, prod

import numpy as np

from rng.battery.tails import Array

LONGEST_RUN_BLOCK, OVERLAPPING_BLOCK, TEMPLATE_BITS = 10_000, 1_032, 9


@cache
def longest_run(nist: bool) -> Array:
    """A block's longest run of ones: up to 10, each of 11 to 15, or more."""
    if nist:
        return np.array([0.0882, 0.2092, 0.2483, 0.1933, 0.1208, 0.0675, 0.0727])

    def at_most(length: int) -> float:
        step = np.eye(length + 1, k=1) / 2
        step[:, 0] = 1 / 2
        return float(np.linalg.matrix_power(step, LONGEST_RUN_BLOCK)[0].sum())

    return np.diff([0, *map(at_most, range(10, 16)), 1])


@cache
def overlapping(nist: bool) -> Array:
    """A block's windows of nine ones: 0 to 4, or more."""
    if nist:  # a compound Poisson law with a mean of 2
        terms = [
            sum(comb(x - 1, n - 1) / factorial(n) for n in range(1, x + 1)) for x in range(1, 5)
        ]
        chances = exp(-1) * np.array([1, *terms]) / 2 ** np.arange(5)
    else:
        state = np.zeros((TEMPLATE_BITS, 5))  # by the run so far, and the windows so far
        state[0, 0] = 1
        for _ in range(OVERLAPPING_BLOCK):
            state, before = np.vstack([state.sum(axis=0), state[:-1]]) / 2, state
            state[-1, 1:] += before[-1, :-1] / 2
        chances = state.sum(axis=0)
    return np.append(chances, 1 - chances.sum())


def linear_complexity(nist: bool) -> Array:
    first, last = (0.01047, 0.020833) if nist else (1 / 96, 1 / 48)
    return np.array([first, 1 / 32, 1 / 8, 1 / 2, 1 / 4, 1 / 16, last])


@cache
def rank() -> Array:
    """A 32 by 32 matrix: full rank, one short, or less."""
    full, short = (
        2.0 ** -((32 - r) ** 2)
        * prod((1 - 2.0 ** (i - 32)) ** 2 / (1 - 2.0 ** (i - r)) for i in range(r))
        for r in (32, 31)
    )
    return np.array([full, short, 1 - full - short])


def visits_in_a_cycle(state: int) -> Array:
    leaves = 1 / (2 * abs(state))
    stays = 1 - leaves
    return np.array([stays, *(leaves**2 * stays**more for more in range(4)), leaves * stays**4])


@cache
def templates() -> list[int]:
    """The patterns that cannot overlap themselves."""
    patterns = (f"{number:0{TEMPLATE_BITS}b}" for number in range(2**TEMPLATE_BITS))
    return [int(x, 2) for x in patterns if all(x[:n] != x[-n:] for n in range(1, TEMPLATE_BITS))]
