"""How the dealer's hidden cards can fall against each hand of the player's.

Three counts say it all: his hands that are weaker than hers, those that are as strong, and those
that do not qualify. Hands are swept from the weakest up while counting how many so far hold each
small set of cards, and inclusion-exclusion then leaves out those that share a card with hers.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import Ints
from certification.core.workers import Workers
from certification.families.table.maths.ranks import Strengths, ranker_of
from certification.families.table.maths.sets import (
    CHOOSE,
    DECK,
    all_renamed,
    classes_of,
    classify,
    every_set,
    lowest_position,
)
from certification.families.table.maths.shape import GameShape
from rng.compiled import compiled
from specs.families.table.vocabulary import Ranking

Counts = NDArray[np.int32]
"""By row, column, and then weaker, equal and unqualified."""
WEAKER, EQUAL, UNQUALIFIED = range(3)

_STRENGTH_BITS, _CELL_BITS = 13, 32


def to_results(showdowns: int) -> Ints:
    """What turns the three counts and a 1 into the count of each result.

    It is by whether her hand would qualify. If so, all his hands that do not are weaker than it.
    """
    total = showdowns
    if_not = [[0, 0, 0, 1, 0, -1], [0, 0, 0, 0, 1, -1], [0, 0, -1, 0, 0, 1], [0, 0, total, 0, 0, 0]]
    if_so = [[1, 0, -1, 0, 0, 0], [0, 1, -1, 0, 0, 0], [-1, 0, 0, 1, 0, 0], [0, 0, total, 0, 0, 0]]
    return np.array([if_not, if_so])


def swept_counts(shape: GameShape, qualifying: int, workers: Workers) -> Counts:
    """For every cell of the last level."""
    rules, last = shape.rules, shape.last
    sizes = len(last.rows), len(last.columns), shape.hidden
    has_board = bool(rules.places["community"])
    ranking = rules.player_hand.ranking
    return _swept(ranking, qualifying, *sizes, shape.player_in_rows, has_board, workers.local)


@lru_cache(maxsize=1)
def _swept(
    ranking: Ranking,
    qualifying: int,
    row_cards: int,
    column_cards: int,
    hidden: int,
    player_in_rows: bool,
    has_board: bool,
    workers: Workers,
) -> Counts:
    ranker, rows, columns = (
        ranker_of(ranking),
        classes_of(row_cards).boards,
        every_set(column_cards),
    )
    # The cards that are face up are a part of his hand, so there is a sweep for each class of them.
    faces = classes_of(column_cards if player_in_rows else row_cards)
    face_of, renaming_of = classify(faces, columns if player_in_rows else rows)
    if has_board:
        strengths = ranker.of_each_pair(rows, columns)
    else:
        strengths = ranker.of(rows)[:, None] if player_in_rows else ranker.of(columns)[None]
    is_possible = rows[:, None] & columns == 0
    keys = (face_of if player_in_rows else face_of[:, None]) << _STRENGTH_BITS | strengths
    order = np.sort(keys[is_possible] << _CELL_BITS | np.flatnonzero(is_possible))
    starts = np.searchsorted(order, np.arange(len(faces.boards) + 1) << _STRENGTH_BITS + _CELL_BITS)
    counts = np.zeros((len(rows), len(columns), 3), np.int32)
    every_hand = every_set(hidden)
    depth = min(hidden, row_cards if player_in_rows else column_cards)

    def sweep(face: int) -> None:
        his = every_hand[every_hand & faces.boards[face] == 0]
        his_strengths = ranker.of(his | faces.boards[face])
        rising = np.argsort(his_strengths, kind="stable")
        own = order[starts[face] : starts[face + 1]]
        row, column = np.divmod(own & (1 << _CELL_BITS) - 1, len(columns))
        if player_in_rows:
            hers = all_renamed(rows[row], renaming_of[column])
        else:
            hers = all_renamed(columns[column], renaming_of[row])
        her_strengths = own >> _CELL_BITS & (1 << _STRENGTH_BITS) - 1
        counts[row, column] = _sweep(
            his[rising], his_strengths[rising], hers, her_strengths, qualifying, depth
        )

    list(workers.map(sweep, range(len(faces.boards)), threads=True))
    return counts


@compiled
def _list_subsets(board: int, depth: int, places: Ints, sizes: Ints) -> int:
    """Those of up to `depth` cards, each by its place among all sets, the smaller sets first."""
    count = 1
    while board:
        position = lowest_position(board)
        for shorter in range(count):
            size = sizes[shorter]
            if size < depth:
                places[count] = places[shorter] + CHOOSE[DECK, size] + CHOOSE[position, size + 1]
                sizes[count] = size + 1
                count += 1
        board &= board - 1
    return count


@compiled
def _sweep(
    his: Ints, his_strengths: Strengths, hers: Ints, strengths: Ints, qualifying: int, depth: int
) -> Counts:
    """Both lists of hands are in rising order."""
    # By set of cards: his hands that hold it and are weaker, are no stronger, or do not qualify.
    holding = np.zeros((CHOOSE[DECK, : depth + 1].sum(), 3), np.int32)
    places, sizes = np.zeros(128, np.int64), np.zeros(128, np.int64)
    counts, passed = np.zeros((len(hers), 3), np.int32), np.zeros(3, np.int64)
    for index, board in enumerate(hers):
        for kind, bar in enumerate((strengths[index], strengths[index] + 1, qualifying)):
            while passed[kind] < len(his) and his_strengths[passed[kind]] < bar:
                for subset in range(_list_subsets(his[passed[kind]], depth, places, sizes)):
                    holding[np.uint64(places[subset]), kind] += 1
                passed[kind] += 1
        weaker = no_stronger = unqualified = 0
        for subset in range(_list_subsets(board, depth, places, sizes)):
            sign, place = 1 - 2 * (sizes[subset] & 1), np.uint64(places[subset])
            weaker += sign * holding[place, 0]
            no_stronger += sign * holding[place, 1]
            unqualified += sign * holding[place, 2]
        counts[index, WEAKER], counts[index, EQUAL] = weaker, no_stronger - weaker
        counts[index, UNQUALIFIED] = unqualified
    return counts
