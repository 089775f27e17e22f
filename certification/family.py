"""The interface of a game family, and their registry.

Shared code reaches a family only through this, and never asks which one it has. A family is
loaded on first use, and loads each of its parts only when that is asked for, so that a short
command does not wait for numba or Textual.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from certification.layout import Layout
from game.round import Move
from specs.families import FAMILIES
from specs.model import Spec

if TYPE_CHECKING:
    from certification.advice import Adviser
    from certification.checks.subject import Check
    from certification.conform.edges import Edges
    from certification.description import Description
    from certification.drills.stages import Stage
    from certification.driver import Driver
    from certification.maths.analysis import Analysis, SolveOptions
    from certification.maths.offered import OfferedWager
    from certification.recording import Recording, Settling
    from certification.report.par_tables import ParLayout
    from certification.report.table import Table
    from certification.scenarios.maker import ScenarioMaker
    from certification.selftest.planted import Planted
    from certification.sheets.terms import SheetTerms
    from certification.simulation.player import OptimalPlayer
    from certification.table.live import LiveTable


class Family(ABC):
    slow_solve: ClassVar[str] = ""
    """The part of its maths that `--quick` leaves out, in words."""

    def part(self, name: str) -> Any:
        """One of the family's modules."""
        return import_module(f"{type(self).__module__.rpartition('.')[0]}.{name}")

    @abstractmethod
    def analysis(self, spec: Spec, options: SolveOptions) -> Analysis:
        """The exact figures of each wager."""

    @abstractmethod
    def offered_wager(self, analysis: Any, wager: str) -> OfferedWager | None:
        """What each bet on a wager may pay, for `monitor`. None if its analysis cannot say."""

    @abstractmethod
    def par_layout(self) -> ParLayout:
        """How those figures are laid out."""

    @abstractmethod
    def adviser(self, spec: Spec) -> Adviser[Any]:
        """The best way to play one hand."""

    @abstractmethod
    def optimal_player(self) -> type[OptimalPlayer[Any]]:
        """What `simulate` bets and how it plays, with the kernel that settles it in bulk."""

    @abstractmethod
    def scenario_model(self, spec: Spec) -> Driver:
        """What a scenario should show, worked out without the engine."""

    @abstractmethod
    def scenario_maker(self) -> type[ScenarioMaker]:
        """The cards and moves of generated scenarios."""

    @abstractmethod
    def sheet_terms(self) -> SheetTerms:
        """How its rule sheets speak of its limits."""

    def game_tables(self, spec: Spec) -> list[Table]:
        """The spec's key `game` in words, for a family that has one."""
        return []

    @abstractmethod
    def describe(self, spec: Spec) -> Description[Any]:
        """A round that has yet to be dealt, to which its moves are then added."""

    def history_format(self, spec: Spec) -> Any:
        from types import SimpleNamespace

        from certification.ingest.columns import columns_of

        return SimpleNamespace(columns=columns_of(spec))

    @abstractmethod
    def checks(self) -> Mapping[str, Check]:
        """Its own checks by name. One with the name of a shared check takes that one's place."""

    @abstractmethod
    def stages(self, spec: Spec) -> list[Stage]:
        """Every state that a round can be in, for faults to strike."""

    @abstractmethod
    def edges(self) -> type[Edges]:
        """The rounds among which `conform` searches for a disagreement."""

    @abstractmethod
    def planted(self) -> Mapping[str, Planted]:
        """Suppliers for `selftest` to audit, honest and not."""

    @abstractmethod
    def table(self) -> type[LiveTable[Any]]:
        """What the taps and keys do in `play`, with the board that shows it."""


@cache
def family_named(name: str) -> Family:
    family: Family = import_module(f"certification.families.{name}.family").FAMILY
    return family


def family_of(spec: Spec) -> Family:
    return family_named(spec.family)


def every_family() -> list[Family]:
    return [family_named(name) for name in FAMILIES]


def layout_of(spec: Spec) -> Layout:
    layout: Layout = family_of(spec).part("layout").layout(spec)
    return layout


def opening_move(spec: Spec, layout: Layout, stakes: Mapping[str, int]) -> Move:
    """The move that places these stakes and counts, each under the name of its column."""
    move: Move = family_of(spec).part("layout").opening_move(layout, stakes)
    return move


def opening_stakes(spec: Spec, layout: Layout, move: Move) -> dict[str, int]:
    """What `opening_move` was given. There are none for any other move."""
    stakes: dict[str, int] = family_of(spec).part("layout").opening_stakes(layout, move)
    return stakes


def recording_of(spec: Spec) -> Recording:
    recording: Recording = family_of(spec).part("recording").Recording(spec)
    return recording


def settling_of(spec: Spec) -> Settling:
    settling: Settling = family_of(spec).part("settling").Settling(spec)
    return settling
