"""The compiled steps of the solver. An array of three axes is by row, course and column.

A value is the sum of the net results of all the ways in which the deal can go on. A reach is the
number of orders in which a cell's cards can have come with best play taking that course.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import Ints
from certification.families.table.maths.choices import NO_OPTION
from certification.families.table.maths.ranks import IMPOSSIBLE, Strengths
from certification.families.table.maths.sets import RENAMINGS, renamed
from certification.families.table.maths.showdowns import Counts
from rng.compiled import compiled

Reach = NDArray[np.uint16]
Chosen = NDArray[np.uint8]
Renamed = NDArray[np.uint16]


@compiled
def final_values(counts: Counts, kinds: Ints, terms: Ints) -> Ints:
    """`terms` is by course and kind: what each of the three counts is worth, and a constant."""
    rows, columns = kinds.shape
    values = np.empty((rows, len(terms), columns), np.int64)
    for row in range(rows):
        for course in range(len(terms)):
            for column in range(columns):
                kind = np.uint64(kinds[row, column])
                value = terms[course, kind, 3]
                for count in range(3):
                    value += terms[course, kind, count] * counts[row, column, count]
                values[row, course, column] = value
    return values


@compiled
def choose(
    values: Ints, strengths: Strengths, options: Ints, needs: Ints, bold: bool
) -> tuple[Ints, Chosen]:
    """The values before a decision, and the first option that gives each, or if `bold` the last."""
    rows, _, columns = values.shape
    best = np.empty((rows, len(options), columns), np.int64)
    chosen = np.zeros(best.shape, np.uint8)
    for row in range(rows):
        for course in range(len(options)):
            most, which, own = best[row, course], chosen[row, course], strengths[row]
            offered = values[row, options[course, 0]]
            for column in range(columns):
                most[column] = offered[column]
            for option in range(1, options.shape[1]):
                if options[course, option] != NO_OPTION:
                    offered, need = values[row, options[course, option]], needs[course, option]
                    for column in range(columns):
                        is_better = (offered[column] + bold > most[column]) & (own[column] >= need)
                        most[column] = offered[column] if is_better else most[column]
                        which[column] = option if is_better else which[column]
    return best, chosen


@compiled
def into_fewer_columns(values: Ints, parents: Ints, count: int) -> Ints:
    totals = np.zeros((values.shape[0], values.shape[1], count), np.int64)
    for row in range(values.shape[0]):
        for course in range(values.shape[1]):
            for column in range(len(parents)):
                for part in range(parents.shape[1]):
                    totals[row, course, parents[column, part]] += values[row, course, column]
    return totals


@compiled
def _comes_first(renamings: Ints, row: int, part: int) -> bool:
    earlier = 0
    while renamings[row, earlier] != renamings[row, part]:
        earlier += 1
    return earlier == part


@compiled
def add_to_parents(
    totals: Ints, values: Ints, weights: Ints, parents: Ints, renamings: Ints, places: Renamed
) -> None:
    """Each row goes into every class that it can have grown from. `evened` must follow."""
    rows, courses, columns = values.shape
    moved = np.empty(columns, np.int64)
    for row in range(rows):
        for course in range(courses):
            source, weight = values[row, course], weights[row]
            for part in range(parents.shape[1]):
                # Several parents share a renaming, so the columns are moved once for all of them.
                if _comes_first(renamings, row, part):
                    to = places[renamings[row, part]]
                    for column in range(columns):
                        moved[to[column]] = source[column] * weight
                    for other in range(part, parents.shape[1]):
                        if renamings[row, other] == renamings[row, part]:
                            total = totals[parents[row, other], course]
                            for column in range(columns):
                                total[column] += moved[column]


@compiled
def evened(totals: Ints, boards: Ints, places: Renamed) -> Ints:
    """The values of each class's own board, from totals over all the boards of the class.

    A child was added under only one of the renamings that leave its parent as it is.
    """
    values = np.zeros_like(totals)
    for row, board in enumerate(boards):
        for renaming in RENAMINGS:
            if renamed(board, renaming) == board:
                for course in range(totals.shape[1]):
                    for column in range(totals.shape[2]):
                        values[row, course, column] += totals[row, course, places[renaming, column]]
    return values // 24


class Packed(NamedTuple):
    """A reach with four courses to a word, so that their columns are moved together."""

    words: Ints
    courses: int


def packed(reach: Reach | None) -> Packed | None:
    if reach is None:
        return None
    rows, courses, columns = reach.shape
    words = np.zeros((rows, (courses + 3) // 4, columns), np.int64)
    for course in range(courses):
        words[:, course // 4] |= reach[:, course].astype(np.int64) << 16 * (course % 4)
    return Packed(words, courses)


@compiled
def from_parents(
    above: Ints, courses: int, parents: Ints, renamings: Ints, places: Renamed
) -> Reach:
    """The first two are a `Packed` reach."""
    _, words, columns = above.shape
    reach = np.empty((len(parents), courses, columns), np.uint16)
    summed, total = np.empty(columns, np.int64), np.empty(columns, np.int64)
    for row in range(len(parents)):
        for word in range(words):
            total[:] = 0
            for part in range(parents.shape[1]):
                if _comes_first(renamings, row, part):
                    summed[:] = 0
                    for other in range(part, parents.shape[1]):
                        if renamings[row, other] == renamings[row, part]:
                            parent = above[parents[row, other], word]
                            for column in range(columns):
                                summed[column] += parent[column]
                    at = places[renamings[row, part]]
                    for column in range(columns):
                        total[column] += summed[at[column]]
            for course in range(4 * word, min(courses, 4 * word + 4)):
                target, shift = reach[row, course], 16 * (course % 4)
                for column in range(columns):
                    target[column] = total[column] >> shift & 0xFFFF
    return reach


@compiled
def looked_up(table: Ints, strengths: Strengths) -> Ints:
    found = np.empty(strengths.shape, np.int64)
    for row in range(len(strengths)):
        for column in range(strengths.shape[1]):
            found[row, column] = table[strengths[row, column]]
    return found


@compiled
def follow(
    reach: Reach,
    chosen: Chosen,
    options: Ints,
    strengths: Strengths,
    floors: Ints,
    weights: Ints,
    made: Ints,
) -> Reach:
    """The reach after a decision. `chosen` is for the courses that are asked.

    It adds to `made`, by the course taken, whether the hand is below its row's floor, and strength.
    """
    rows, courses, columns = reach.shape
    after = np.zeros((rows, len(made), columns), np.uint16)
    for row in range(rows):
        asked, own = 0, strengths[row]
        for course in range(courses):
            source = reach[row, course]
            if options[course, 1] == NO_OPTION:
                target = after[row, options[course, 0]]
                for column in range(columns):
                    target[column] = source[column] * (own[column] != IMPOSSIBLE)
                continue
            for column in range(columns):
                if own[column] != IMPOSSIBLE and source[column]:
                    taken = np.uint64(options[course, chosen[row, asked, column]])
                    after[row, taken, column] = source[column]
                    is_low = np.uint64(own[column] < floors[row])
                    made[taken, is_low, np.uint64(own[column])] += weights[row] * source[column]
            asked += 1
    return after


@compiled
def add_up(sums: Ints, reach: Reach, counts: Counts, kinds: Ints, weights: Ints) -> None:
    """`sums` is laid out as the terms of `final_values` are."""
    rows, courses, columns = reach.shape
    for row in range(rows):
        for course in range(courses):
            for column in range(columns):
                if reach[row, course, column]:
                    kind = np.uint64(kinds[row, column])
                    times = weights[row] * reach[row, course, column]
                    for count in range(3):
                        sums[course, kind, count] += times * counts[row, column, count]
                    sums[course, kind, 3] += times
