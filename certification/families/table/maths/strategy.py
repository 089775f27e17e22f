"""The best choice in every cell, packed into bits, and looked up for many rounds at once."""

from math import ceil, comb, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import Ints, boards_in
from certification.families.table.maths.choices import Fork
from certification.families.table.maths.induction import Chosen
from certification.families.table.maths.sets import (
    DECK,
    Deals,
    all_renamed,
    classes_of,
    classify,
    places_of,
)
from certification.families.table.maths.shape import GameShape, Level

Words = NDArray[np.uint16]


class Cells(NamedTuple):
    rows: Ints
    columns: Ints


def cells_of(level: Level, deals: Deals) -> Cells:
    rows, renamings = classify(classes_of(len(level.rows)), boards_in(deals, level.rows))
    return Cells(rows, places_of(all_renamed(boards_in(deals, level.columns), renamings)))


class Strategy:
    def __init__(self, shape: GameShape, words: Words | None = None) -> None:
        """Without `words` it is blank, for the solver to fill."""
        self.shape = shape
        sizes = {
            fork.decision.id: (
                len(classes_of(len(level.rows)).boards),
                len(fork.asked),
                (fork.options.shape[1] - 1).bit_length(),
                ceil(comb(DECK, len(level.columns)) / 16),
            )
            for level in shape.levels
            for fork in level.forks
        }
        ends = np.cumsum([prod(size) for size in sizes.values()])
        self.words = np.zeros(ends[-1], "<u2") if words is None else words
        self._tables = {
            name: part.reshape(size).view(np.uint8)
            for (name, size), part in zip(sizes.items(), np.split(self.words, ends), strict=False)
        }
        """By row, course that is asked and bit of the option's number, with a bit a column."""

    def write(self, fork: Fork, rows: slice, chosen: Chosen) -> None:
        table, asked = self._tables[fork.decision.id], chosen.take(fork.asked, axis=1)
        for bit in range(table.shape[2]):
            packed = np.packbits(asked & 1 << bit, axis=-1, bitorder="little")
            table[rows, :, bit, : packed.shape[-1]] = packed

    def read(self, fork: Fork, rows: slice, columns: int) -> Chosen:
        bits = np.unpackbits(self._tables[fork.decision.id][rows], -1, columns, bitorder="little")
        chosen = np.ascontiguousarray(bits[:, :, 0])
        for bit in range(1, bits.shape[2]):
            chosen |= bits[:, :, bit] << bit
        return chosen

    def courses(self, deals: Deals) -> Ints:
        """The course that best play takes in each round."""
        courses = np.zeros(len(deals), np.int64)
        for level in self.shape.levels:
            for fork in level.forks:
                courses = self.next_courses(level, fork, deals, courses)
        return courses

    def next_courses(self, level: Level, fork: Fork, deals: Deals, courses: Ints) -> Ints:
        table = self._tables[fork.decision.id]
        _, asked, bits, width = table.shape
        place_of = np.full(len(fork.before), -1)
        place_of[fork.asked] = range(asked)
        places = place_of.take(courses)
        live = np.flatnonzero(places >= 0)
        rows, columns = cells_of(level, deals.take(live, axis=0))
        first = (rows * asked + places.take(live)) * (bits * width) + (columns >> 3)
        shifts, options = (columns & 7).astype(np.uint8), np.zeros(len(courses), np.uint8)
        options[live] = sum((table.take(first + x * width) >> shifts & 1) << x for x in range(bits))
        # A course's options are numbered in a row.
        after: Ints = fork.options[:, 0].take(courses) + options
        return after
