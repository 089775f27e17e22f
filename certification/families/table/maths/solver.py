"""Best play by backward induction over the levels, and then a count of how the rounds end."""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import comb
from typing import NamedTuple, TypeVar

import numpy as np

from certification.analysis.maths.boards import Ints
from certification.core.interface.solve_options import SolveOptions
from certification.families.table.maths import induction
from certification.families.table.maths.cases import Endings
from certification.families.table.maths.choices import UnsolvedError
from certification.families.table.maths.grid import Grid
from certification.families.table.maths.holdem import counts_on_boards
from certification.families.table.maths.induction import Reach
from certification.families.table.maths.ranks import IMPOSSIBLE, Strengths, ranker_of
from certification.families.table.maths.sets import DECK
from certification.families.table.maths.shape import GameShape
from certification.families.table.maths.showdowns import WEAKER, Counts, swept_counts, to_results
from certification.families.table.maths.strategy import Strategy

S = TypeVar("S")
T = TypeVar("T")

_VALUES_AT_ONCE = 200_000
_PIECES_PER_COUNT = 32
_MOST_VALUES_KEPT = 200_000


class Solution(NamedTuple):
    strategy: Strategy
    counts: Ints
    """Of deals, by course, kind and result."""
    made: dict[str, Ints]
    """By decision: the `made` of `induction.follow`."""
    values: dict[str, Ints]
    """By decision: the values after it. Those of the large levels are not kept."""


def check_size(shape: GameShape, endings: Endings) -> None:
    if 24 * shape.deals_after(0) * int(np.abs(endings.nets[0]).max()) >= 2**62:
        raise UnsolvedError("Its pays are too large, or too finely divided, to add up in 64 bits.")


class Solver:
    def __init__(
        self,
        shape: GameShape,
        endings: Endings,
        options: SolveOptions = SolveOptions(),
        bold: bool = False,
    ) -> None:
        self._shape, self._endings = shape, endings
        self._progress, self._workers = options.progress, options.workers.local
        self._grids, self._bold = grids_of(shape), bold
        self._to_results = to_results(shape.showdowns)[endings.qualifies.astype(np.int64)]

    def solve(self) -> Solution:
        strategy = Strategy(self._shape)
        values = self._find_best_play(strategy)
        return Solution(strategy, *self._count(strategy), values)

    def _find_best_play(self, strategy: Strategy) -> dict[str, Ints]:
        # One more kind, which is worth nothing, is for the cells that cannot be dealt.
        terms = np.einsum("ktr,ckr->ckt", self._to_results, self._endings.nets[0])
        terms = np.ascontiguousarray(np.pad(terms, ((0, 0), (0, 1), (0, 0))))
        kept: dict[str, Ints] = {}
        totals = None
        for grid in reversed(self._grids):
            totals = self._go_back(grid, totals, terms, strategy, kept)
        return kept

    def _go_back(
        self,
        grid: Grid,
        totals: Ints | None,
        terms: Ints,
        strategy: Strategy,
        kept: dict[str, Ints],
    ) -> Ints | None:
        """From a level's own totals, which the last one lacks, to those of the level before."""
        level, above = grid.level, None
        courses = len(level.forks[0].before) if level.forks else level.courses
        same_as = None
        if not level.forks:
            # Many courses may come to the same stakes, and one of each is enough.
            distinct, places = np.unique(terms, axis=0, return_inverse=True)
            if len(distinct) < courses:
                terms, same_as, courses = distinct, places, len(distinct)
        if grid.parent:
            above = np.zeros((len(grid.parent.boards), courses, len(grid.parent.columns)), np.int64)
        if level.cells * level.courses <= _MOST_VALUES_KEPT:
            for fork in level.forks:
                size = len(grid.boards), len(fork.after), len(grid.columns)
                kept[fork.decision.id] = np.zeros(size, np.int64)

        def decide(rows: slice) -> tuple[slice, Ints]:
            strengths = grid.strengths(rows)
            if totals is None:
                values = induction.final_values(*self._showdowns(rows, strengths), terms)
            else:
                values = induction.evened(totals[rows], grid.boards[rows], grid.renamed)
            for fork in reversed(level.forks):
                if fork.decision.id in kept:
                    kept[fork.decision.id][rows] = values
                values, chosen = induction.choose(
                    values, strengths, fork.options, fork.needs, self._bold
                )
                strategy.write(fork, rows, chosen)
            return rows, values

        for rows, values in self._each("Finding the best play", grid, decide, _pieces(grid)):
            if above is not None:
                grid.add_to_parents(above, rows, values)
        return above if above is None or same_as is None else above.take(same_as, axis=1)

    def _count(self, strategy: Strategy) -> tuple[Ints, dict[str, Ints]]:
        made: dict[str, Ints] = {}
        above = None
        for grid in self._grids[:-1]:
            above = reach_at(grid, above, strategy, made)
        last = self._grids[-1]
        taken = np.arange(last.level.courses)
        if above is not None and not last.level.forks:
            taken = np.flatnonzero(above.any(axis=(0, 2)))
            above = above.take(taken, axis=1)
        parents = induction.packed(above)
        made |= last.blank_tallies()
        sums = np.zeros((last.level.courses, self._endings.count + 1, 4), np.int64)

        def count(pieces: list[slice]) -> tuple[Ints, dict[str, Ints]]:
            own_sums, own_made = np.zeros_like(sums[taken]), last.blank_tallies()
            for rows in pieces:
                strengths = last.strengths(rows)
                reach = last.reach(rows, strengths, parents, strategy, own_made)
                counts, kinds = self._showdowns(rows, strengths)
                induction.add_up(own_sums, reach, counts, kinds, last.weights[rows])
            return own_sums, own_made

        pieces, size = _pieces(last), _PIECES_PER_COUNT
        shares = [pieces[first : first + size] for first in range(0, len(pieces), size)]
        for own_sums, own_made in self._each("Counting the outcomes", last, count, shares):
            sums[taken] += own_sums
            for name, tally in own_made.items():
                made[name] += tally
        return np.einsum("ckt,ktr->ckr", sums[:, :-1], self._to_results), made

    def _showdowns(self, rows: slice, strengths: Strengths) -> tuple[Counts, Ints]:
        """For some rows of the last level: the dealer's three counts, and each cell's kind."""
        shape, last, endings = self._shape, self._grids[-1], self._endings
        if shape.is_holdem:
            ranker, qualifying = (
                ranker_of(shape.rules.player_hand.ranking),
                endings.kernel.qualifying,
            )
            counts = counts_on_boards(
                ranker.table, ranker.ranking.size, qualifying, last.boards[rows]
            )
        elif shape.rules.dealer_hand:
            counts = self._swept[rows]
        else:
            counts = np.zeros((*strengths.shape, 3), np.int32)
            counts[..., WEAKER] = 1
        # The strength of a cell that cannot be dealt is -1, which picks the extra kind.
        kinds = induction.looked_up(self._own_kinds, strengths)
        for hand, part in endings.parts.items():
            if hand != shape.rules.player_hand:
                kinds += part.take(last.strengths_of(hand, rows)) * (strengths != IMPOSSIBLE)
        return counts, kinds

    @cached_property
    def _own_kinds(self) -> Ints:
        return np.append(self._endings.parts[self._shape.rules.player_hand], self._endings.count)

    @cached_property
    def _swept(self) -> Counts:
        return swept_counts(self._shape, self._endings.kernel.qualifying, self._workers)

    def _each(self, stage: str, grid: Grid, work: Callable[[S], T], shards: list[S]) -> Iterator[T]:
        is_long = grid is self._grids[-1] and self._shape.is_slow
        for done, result in enumerate(self._workers.map(work, shards, threads=True), start=1):
            yield result
            if is_long:
                self._progress(stage, done, len(shards))


def grids_of(shape: GameShape) -> list[Grid]:
    grids: list[Grid] = []
    for level in shape.levels:
        grids.append(Grid(shape, level, grids[-1] if grids else None))
    return grids


def reach_at(grid: Grid, above: Reach | None, strategy: Strategy, made: dict[str, Ints]) -> Reach:
    """Of a whole level, after its decisions. Their tallies are put in `made`."""
    made |= grid.blank_tallies()
    reach = np.empty((len(grid.boards), grid.level.courses, len(grid.columns)), np.uint16)
    parents = induction.packed(above)
    for rows in _pieces(grid):
        reach[rows] = grid.reach(rows, grid.strengths(rows), parents, strategy, made)
    return reach


def _pieces(grid: Grid) -> list[slice]:
    """Few enough rows at a time that their values stay in the processor's cache."""
    step = max(1, _VALUES_AT_ONCE // (comb(DECK, len(grid.level.columns)) * grid.level.courses))
    return [slice(first, first + step) for first in range(0, len(grid.boards), step)]
