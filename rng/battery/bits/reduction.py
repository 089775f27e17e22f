"""Lattice basis reduction, by the method of Lenstra, Lenstra and Lovász."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from rng.battery.bits.kernels import Ints
from rng.compiled import compiled, inlined

_LOVASZ = 0.99
_MAX_STEPS = 1_000_000
"""Far more than a reduction takes. It ends one that rounding has sent round in a circle."""


@compiled
def reduce_basis(basis: NDArray[np.float64], labels: Ints) -> None:
    """Makes the rows of a lower triangular basis short, and does to `labels` what it does to them.

    The basis is kept triangular by turning it, so that its diagonal holds the Gram-Schmidt lengths.
    Its rows keep their lengths but not their coordinates, and `labels` tells which they are.
    """
    row = 1
    for _ in range(_MAX_STEPS):
        if row == len(basis):
            return
        if _overhangs(basis, row, row - 1):
            _shorten(basis, labels, row, row - 1)
        if_swapped = basis[row, row - 1] ** 2 + basis[row, row] ** 2
        if if_swapped < _LOVASZ * basis[row - 1, row - 1] ** 2:
            _swap_with_previous(basis, labels, row)
            row = max(1, row - 1)
        else:
            for earlier in range(row - 2, -1, -1):
                if _overhangs(basis, row, earlier):
                    _shorten(basis, labels, row, earlier)
            row += 1


@inlined
def _overhangs(basis: NDArray[np.float64], row: int, earlier: int) -> bool:
    return bool(2 * abs(basis[row, earlier]) > abs(basis[earlier, earlier]))


@inlined
def _shorten(basis: NDArray[np.float64], labels: Ints, row: int, earlier: int) -> None:
    times = np.rint(basis[row, earlier] / basis[earlier, earlier])
    for column in range(earlier + 1):
        basis[row, column] -= times * basis[earlier, column]
    for column in range(labels.shape[1]):
        labels[row, column] -= np.int64(times) * labels[earlier, column]


@inlined
def _swap_with_previous(basis: NDArray[np.float64], labels: Ints, row: int) -> None:
    previous = row - 1
    for column in range(row + 1):
        basis[row, column], basis[previous, column] = basis[previous, column], basis[row, column]
    for column in range(labels.shape[1]):
        labels[row, column], labels[previous, column] = (
            labels[previous, column],
            labels[row, column],
        )
    # A Givens rotation of two columns clears the one entry that now stands above the diagonal.
    length = sqrt(basis[previous, previous] ** 2 + basis[previous, row] ** 2)
    cosine = basis[previous, previous] / length
    sine = basis[previous, row] / length
    for later in range(previous, len(basis)):
        left = basis[later, previous]
        right = basis[later, row]
        basis[later, previous] = cosine * left + sine * right
        basis[later, row] = cosine * right - sine * left
    basis[previous, row] = 0.0
