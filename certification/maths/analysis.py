"""The interface of a spec's exact figures. Each is worked out when it is first asked for."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from certification.family import family_of
from certification.maths.assumptions import WagerInputs, assumed_inputs
from certification.maths.declared import Comparison
from certification.progress import Progress, quietly
from certification.results.par import ParSheet, WagerFigures
from certification.workers import Workers
from specs.model import DeclaredReturn, Spec, Value


@dataclass(frozen=True)
class SolveOptions:
    hands: int | None = None
    """In a game of many hands. The default is the fewest."""
    slow_solve: bool = True
    """Without it, a figure that needs the family's slow solve is None."""
    all_readings: bool = False
    """Whether to value a reading even if that needs the slow solve once more."""
    use_cache: bool = True
    progress: Progress = quietly
    coins: int | None = None
    """In a game that is bet in coins. The default is the most."""
    workers: Workers = Workers()


@dataclass(frozen=True)
class Wager:
    kind: Literal["main", "side", "double"]
    inputs: WagerInputs
    fixed_prizes: bool = False
    """It pays sums, not odds, so its return rises in step with them."""
    has_raises: bool = False
    """The player may add to it after seeing cards."""


class LowestReturn(NamedTuple):
    """Bounds on the return of a wager's worst bet. They are equal where it is known exactly."""

    least: Fraction
    most: Fraction
    detail: str = ""
    """A clause that says which bet that is, where it makes a difference."""
    remedy: str = ""
    """What to do if that bet alone returns too little, where no cap is the cause."""


class Blend(NamedTuple):
    """The largest side bet on the smallest main bet, which is the mix that it drags down most."""

    side_minor: int
    main_minor: Fraction
    main_rtp: Fraction

    def rtp(self, side_rtp: Fraction) -> Fraction:
        returned_minor = side_rtp * self.side_minor + self.main_rtp * self.main_minor
        return returned_minor / (self.side_minor + self.main_minor)


class TopAward(NamedTuple):
    line: str
    chance: Fraction


class Measure(NamedTuple):
    """The return that shows what a reading is worth: one wager's, or that of a mix of wagers."""

    id: str
    wager: str


class Analysis(ABC):
    """A method gives None for what needs a slow solve that was left out."""

    def __init__(self, spec: Spec, wagers: dict[str, Wager]) -> None:
        self.spec = spec
        self.wagers = wagers

    @property
    def cached(self) -> bool:
        """Whether any figure so far came from the cache."""
        return False

    def why_unsolved(self, wager: str) -> str:
        """A sentence, for a wager that no exact method covers. Its figures are None too."""
        return ""

    @abstractmethod
    def rtp(self, measure: str) -> Fraction | None:
        """Of a wager, or of a measure's id, at optimal play."""

    @abstractmethod
    def rtp_under(self, setting: str, value: Value, measure: str) -> Fraction | None:
        """The same, with one of the spec's values changed."""

    @abstractmethod
    def measure_of(self, reading: str) -> Measure: ...

    @abstractmethod
    def lowest_return(self, wager: str) -> LowestReturn | None:
        """Of a main or side bet."""

    def blend(self, side_bet: str) -> Blend | None:
        return None

    @abstractmethod
    def top_award(self, wager: str) -> TopAward | None: ...

    def compare(self, declared: DeclaredReturn) -> Comparison | None:
        rtp = self.rtp(declared.wager)
        return None if rtp is None else Comparison(declared, rtp)

    def bets_covered(self, declared: DeclaredReturn) -> set[Hashable]:
        """Two figures that share one of these are claims about the same bet."""
        return {declared.wager}

    def undeclared(self) -> str:
        """In words, the bets of the main game that no declared return covers."""
        return ""

    @abstractmethod
    def figures(self, wager: str) -> WagerFigures | None:
        """The wager's part of the PAR sheet."""

    def extended(self, sheet: ParSheet) -> ParSheet:
        """With the figures that belong to no one wager."""
        return sheet

    def assumed_inputs(self, wager: str) -> list[str]:
        others = [each.inputs for each in self.wagers.values()]
        return assumed_inputs(self.spec, self.wagers[wager].inputs, others)


def analyse(spec: Spec, options: SolveOptions = SolveOptions()) -> Analysis:
    return family_of(spec).analysis(spec, options)
