"""Several factors' levels joined into one, so that a round is added up once for them all.

Each bundle has a cell for every combination of the levels that its factors have in one block. A
level's sums are then those of the cells that it has a part in.
"""

from collections.abc import Sequence

import numpy as np

from certification.core.interface.odds import Array
from rng.compiled import compiled

_MOST_CELLS = 512
"""In a bundle of several factors. Their sums then stay in the processor's cache."""


class Bundles:
    def __init__(self, codes: Sequence[Array], firsts: Sequence[int]) -> None:
        """Levels are numbered through all the factors, and `firsts` has each factor's first."""
        ranks = np.array(codes, np.uint16)
        self.levels, self._counts = _ranked(ranks, np.array(firsts))
        """Those that some row has."""
        sizes: list[int] = []
        self._bundle_of, self._strides = np.zeros((2, len(codes)), np.int64)
        for factor in np.argsort(self._counts, kind="stable").tolist():
            if not sizes or sizes[-1] * self._counts[factor] > _MOST_CELLS:
                sizes.append(1)
            self._bundle_of[factor], self._strides[factor] = len(sizes) - 1, sizes[-1]
            sizes[-1] *= self._counts[factor]
        self._bounds = np.cumsum([0, *sizes])
        self._cells = _cells(ranks, self._bundle_of, self._strides, len(sizes))

    def table(self, width: int) -> Array:
        """An empty one, with a row for each cell."""
        return np.zeros((self._bounds[-1], width))

    def add_up(self, places: Array, values: Array, table: Array) -> None:
        """Each row of `values` is for the codes at its place."""
        _add_up(self._cells, self._bounds, places, values, table)

    def by_level(self, table: Array) -> Array:
        """With a row for each of `levels`."""
        return _by_level(table, self._bounds, self._bundle_of, self._strides, self._counts)


@compiled
def _ranked(codes: Array, firsts: Array) -> tuple[Array, Array]:
    """Turns each code into its rank among its factor's. It gives the levels, and their counts."""
    levels, counts = [], np.zeros(len(codes), np.int64)
    for factor in range(len(codes)):
        own, highest = codes[factor], np.uint16(0)
        for row in range(len(own)):
            highest = max(highest, own[row])
        ranks = np.zeros(highest + 1, np.uint16)
        for row in range(len(own)):
            ranks[own[row]] = 1
        for code in np.flatnonzero(ranks):
            levels.append(firsts[factor] + code)
            ranks[code] = counts[factor]
            counts[factor] += 1
        if counts[factor] < len(ranks):
            for row in range(len(own)):
                own[row] = ranks[own[row]]
    return np.array(levels), counts


@compiled
def _cells(ranks: Array, bundle_of: Array, strides: Array, bundles: int) -> Array:
    cells = np.zeros((bundles, ranks.shape[1]), np.uint16)
    for factor in range(len(ranks)):
        joined, own, stride = cells[bundle_of[factor]], ranks[factor], np.uint16(strides[factor])
        for row in range(len(own)):
            joined[row] += own[row] * stride
    return cells


@compiled
def _add_up(cells: Array, bounds: Array, places: Array, values: Array, table: Array) -> None:
    for bundle in range(len(cells)):
        own, by_cell = cells[bundle], table[bounds[bundle] :]
        for row in range(len(places)):
            sums, added = by_cell[own[np.uint32(places[row])]], values[row]
            for column in range(len(added)):
                sums[column] += added[column]


@compiled
def _by_level(
    table: Array, bounds: Array, bundle_of: Array, strides: Array, counts: Array
) -> Array:
    by_level, first = np.zeros((counts.sum(), table.shape[1])), 0
    for factor, bundle in enumerate(bundle_of):
        by_cell = table[bounds[bundle] : bounds[bundle + 1]]
        for cell in range(len(by_cell)):
            sums = by_level[first + cell // strides[factor] % counts[factor]]
            for column in range(len(sums)):
                sums[column] += by_cell[cell, column]
        first += counts[factor]
    return by_level
