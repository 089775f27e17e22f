"""The main game at best play: solved once, and kept."""

import hashlib
from fractions import Fraction
from functools import cached_property
from io import BytesIO
from typing import Any

import numpy as np

from certification.analysis.maths import cache
from certification.core.interface.solve_options import SolveOptions
from certification.families.table.maths.cases import CountedCases, Endings
from certification.families.table.maths.choices import Fork, UnsolvedError
from certification.families.table.maths.kernel import Kernel
from certification.families.table.maths.one_hand import MOST_DEALS, PlayedOut
from certification.families.table.maths.sets import Deals
from certification.families.table.maths.shape import GameShape
from certification.families.table.maths.solver import Solution, Solver, check_size
from certification.families.table.maths.strategy import Strategy, cells_of
from specs.families.table.rules import MAIN, TableRules, TableWager

_LEAST_CELLS_STORED = 5_000_000
_SOLUTIONS_KEPT = 8
_solutions: dict[bytes, Solution] = {}


def depends_on_play(rules: TableRules, bet: TableWager) -> bool:
    can_fold = any(decision.otherwise == "fold" for decision in rules.decisions)
    return bet.on_showdown or (can_fold and not bet.stands_on_fold)


class MainGame:
    """Whatever needs a solver raises `UnsolvedError` for a game that has none."""

    def __init__(
        self, rules: TableRules, options: SolveOptions = SolveOptions(), bold: bool = False
    ) -> None:
        """Of two choices that are worth the same, `bold` play takes the one that stakes more."""
        self.rules, self.options, self._bold = rules, options, bold
        self.cached = False

    @cached_property
    def kernel(self) -> Kernel:
        return Kernel(self.rules)

    @cached_property
    def shape(self) -> GameShape:
        return GameShape.of(self.rules, self.kernel.forks)

    @cached_property
    def counted_with_it(self) -> list[str]:
        """The side bets that depend on the play, and whose cards the solver tells apart."""
        rules, shape = self.rules, self.shape
        return [x.id for x in rules.side_bets if depends_on_play(rules, x) and shape.can_settle(x)]

    @cached_property
    def endings(self) -> Endings:
        endings = Endings(self.kernel, [MAIN, *self.counted_with_it])
        check_size(self.shape, endings)
        return endings

    @cached_property
    def key(self) -> bytes:
        """All that the solution depends on."""
        rules, nets = self.rules, self.endings.nets[0]
        played = rules.places, rules.decisions, rules.qualifies_with, list(self.endings.parts)
        digest = hashlib.sha256(repr((played, nets.shape, self._bold)).encode())
        for table in (nets, *self.endings.parts.values()):
            digest.update(table.tobytes())
        return digest.digest()

    @cached_property
    def solution(self) -> Solution:
        is_stored = self.shape.last.cells >= _LEAST_CELLS_STORED
        solution = _solutions.get(self.key) if self.options.use_cache else None
        if not solution and is_stored and self.options.use_cache:
            solution = _unpacked(self.shape, cache.load(self.key))
        self.cached = is_stored and solution is not None
        if not solution:
            solution = Solver(self.shape, self.endings, self.options, self._bold).solve()
            if is_stored:
                cache.store(self.key, _packed(solution))
        if len(_solutions) >= _SOLUTIONS_KEPT and self.key not in _solutions:
            del _solutions[next(iter(_solutions))]
        _solutions[self.key] = solution
        return solution

    def cases(self, name: str = MAIN) -> CountedCases:
        return self.endings.cases(name).counted(self.solution.counts)

    def values(self, fork: Fork, deal: Deals) -> list[Fraction]:
        """In antes, by course after a decision. `deal` is one row, with the cards seen by then."""
        played_out = PlayedOut(self._main_endings, fork)
        if played_out.deals <= MOST_DEALS:
            return played_out.values(deal)
        name, levels = fork.decision.id, self.shape.levels
        if name not in self.solution.values:
            raise UnsolvedError(f"Too many deals can follow {name} to value its choices.")
        level = self.shape.level_of(fork)
        (row,), (column,) = cells_of(levels[level], deal)
        deals = self.shape.deals_after(level) * self.endings.nets[1]
        return [Fraction(x, deals) for x in self.solution.values[name][row, :, column].tolist()]

    @cached_property
    def _main_endings(self) -> Endings:
        endings = Endings(self.kernel)
        if int(np.abs(endings.nets[0]).max()) * MOST_DEALS >= 2**63:
            raise UnsolvedError("Its pays are too finely divided to add up in 64 bits.")
        return endings


def _packed(solution: Solution) -> bytes:
    arrays: dict[str, Any] = {"words": solution.strategy.words, "counts": solution.counts}
    arrays |= {f"made.{name}": each for name, each in solution.made.items()}
    arrays |= {f"values.{name}": each for name, each in solution.values.items()}
    np.savez(file := BytesIO(), **arrays)
    return file.getvalue()


def _unpacked(shape: GameShape, stored: bytes | None) -> Solution | None:
    if stored is None:
        return None
    arrays = np.load(BytesIO(stored))
    made, values = (
        {name.removeprefix(kind): arrays[name] for name in arrays if name.startswith(kind)}
        for kind in ("made.", "values.")
    )
    return Solution(Strategy(shape, arrays["words"]), arrays["counts"], made, values)
