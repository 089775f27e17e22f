"""Finds a congruential generator, whatever its multiplier, increment and modulus.

Any evenly spaced states of such a generator obey linear relations with small coefficients, modulo
its modulus. Their top bits obey the same relations but for rounding. So the test seeks a relation
in a few outputs, and then counts how often later outputs keep to it.
"""

from collections.abc import Iterator
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rng.battery.bits import kernels
from rng.battery.bits.kernels import Bits, Ints
from rng.battery.bits.reduction import reduce_basis
from rng.battery.tails import Part, Statistic, TooShort, binomial_at_least, uniformity_test

LEAST_BITS = 100_000
MOST_BITS = 16_000_000

_BYTE = 256
_WIDEST_OUTPUT = 64
_LEAST_IN_A_LANE = 120
_MOST_IN_A_LANE = 1_000
_BITS_DIFFERENCED = 2**20
_BEYOND_DOUBT = 1e-30


class _Search(NamedTuple):
    """The shape of a lattice. These are large enough for a state of 64 bits, seen 8 at a time."""

    terms: int
    examples: int
    weight: float
    """What a large coefficient costs, beside a large remainder."""


_OF_TOP_BYTES = _Search(terms=20, examples=22, weight=1.0)
# The low byte of a state with an odd modulus is the top byte of another such generator, times an
# unknown odd number. So its relations have large coefficients, which take more examples to find.
_OF_LOW_BYTES = _Search(terms=16, examples=48, weight=0.02)


def lattice(packed: Bits) -> list[Part]:
    """Of the start of a sample: by relations that are sought, and by one known in advance."""
    packed = packed[: MOST_BITS // 8]
    if 8 * len(packed) < LEAST_BITS:
        return [TooShort(LEAST_BITS / max(1, 8 * len(packed)))]
    high_first = np.unpackbits(packed)
    low_first = np.unpackbits(packed, bitorder="little")

    lanes = list(_lanes(high_first, low_first))
    sought = []
    for values, search in lanes:
        sought.append(_keeps_to_a_relation(values, search))
        if sought[-1].p_value < _BEYOND_DOUBT:
            break

    known = []
    for width in range(1, 8):
        known.append(_third_differences(high_first, width, backwards=False))
        known.append(_third_differences(low_first, width, backwards=True))
    return [_strongest(sought, len(lanes)), _strongest(known, len(known))]


def _strongest(found: list[Statistic], comparisons: int) -> Statistic:
    """With a Bonferroni correction."""
    best = min(found, key=lambda each: each.p_value)
    return Statistic(best.value, min(1.0, best.p_value * comparisons))


def _lanes(high_first: Bits, low_first: Bits) -> Iterator[tuple[Ints, _Search]]:
    """Evenly spaced bytes, of which some are the tops of outputs, however those were written."""
    falling = 1 << np.arange(7, -1, -1)
    rising = falling[::-1]

    def lane(bits: Bits, first: int, stride: int, weights: Ints) -> Ints:
        return sliding_window_view(bits, 8)[first::stride][:_MOST_IN_A_LANE] @ weights

    # Outputs of 1, 2, 4 or 8 bytes, in either order, after a header of any length.
    for first in range(0, 64, 8):
        yield lane(high_first, first, 64, falling), _OF_TOP_BYTES
    # The same, written out bit by bit from the lowest.
    yield lane(high_first, 56, 64, rising), _OF_TOP_BYTES
    # Outputs of any width, packed from their highest bit or from their lowest.
    for stride in _strides(len(high_first) // _LEAST_IN_A_LANE):
        yield lane(high_first, 0, stride, falling), _OF_TOP_BYTES
        yield lane(low_first, stride - 8, stride, rising), _OF_TOP_BYTES
    for first in (0, 56):
        yield lane(high_first, first, 64, falling), _OF_LOW_BYTES


def _strides(longest: int) -> list[int]:
    """A few lengths, such that every width of output divides one of them."""
    strides: list[int] = []
    for width in range(_WIDEST_OUTPUT, _WIDEST_OUTPUT // 2, -1):
        fitting = [stride for stride in strides if lcm(stride, width) <= longest]
        if fitting:
            chosen = min(fitting, key=lambda stride: lcm(stride, width) // stride)
            strides[strides.index(chosen)] = lcm(chosen, width)
        else:
            strides.append(width)
    return strides


def _keeps_to_a_relation(values: Ints, search: _Search) -> Statistic:
    """How many of the later remainders fall in the quarter of the circle that is nearest zero."""
    steps = np.diff(values) % _BYTE  # Differences are rid of the generator's increment.
    learned_from = search.terms + search.examples - 1
    relation = _relation(steps[:learned_from], search)
    # The relation has an odd coefficient and has not seen these steps. So for a fair source the
    # remainders are independent and uniform, and the count is exactly binomial.
    remainders = np.correlate(steps[learned_from:], relation)
    near_zero = int(np.count_nonzero((remainders + _BYTE // 8) % _BYTE < _BYTE // 4))
    return Statistic(near_zero, float(binomial_at_least(near_zero, len(remainders), 1 / 4)))


def _relation(steps: Ints, search: _Search) -> Ints:
    """Coefficients that bring every run of these steps near to a multiple of 256."""
    terms, examples, weight = search
    basis = np.diag([float(_BYTE)] * examples + [weight] * terms)
    basis[examples:, :examples] = sliding_window_view(steps, examples)
    coefficients = np.eye(examples + terms, terms, -examples, dtype=np.int64)
    reduce_basis(basis, coefficients)
    # Even coefficients would hide the top bit of a fair byte. A basis always has an odd one.
    shortest_odd = np.flatnonzero((coefficients & 1).any(axis=1))[0]
    return np.asarray(coefficients[shortest_odd] % _BYTE)


def _third_differences(bits: Bits, width: int, backwards: bool) -> Statistic:
    """For outputs too narrow for a search, from a generator whose modulus is a power of two.

    Its states at a lag of 2^j have a third difference that is constant in the lowest 3j + 6 bits.
    For a fair source the differences are independent and uniform.
    """
    lag = width
    while 3 * (2 * lag) <= 0.8 * len(bits):
        lag *= 2
    length = min(_BITS_DIFFERENCED, len(bits) - 3 * lag) // width * width
    # An output is a sum of its bits, so the bits can be differenced before they are added up.
    by_bit = np.zeros(length, np.uint8)
    for number, coefficient in enumerate((-1, 3, -3, 1)):
        by_bit += bits[number * lag : number * lag + length] * np.uint8(coefficient % _BYTE)
    highest_first = by_bit[::-1].copy() if backwards else by_bit
    differences = kernels.words(highest_first, width).astype(np.uint8)
    found = uniformity_test(np.bincount(differences % 2**width, minlength=2**width))
    assert isinstance(found, Statistic)  # `LEAST_BITS` fills every cell.
    return found
