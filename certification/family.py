"""The interface of a game family, and their registry.

Shared code reaches a family only through this, and never asks which one it has. A family is
loaded on first use, and loads each of its parts only when that is asked for, so that a short
command does not wait for numba or Textual.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from certification.layout import Layout
from game.round import Move
from specs.families import FAMILIES
from specs.model import Spec

if TYPE_CHECKING:
    from certification.checks.subject import Check
    from certification.driver import Driver
    from certification.recording import Recording, Settling
    from certification.report.table import Table
    from certification.selftest.planted import Planted
    from certification.sheets.terms import SheetTerms


class Family:
    def __init__(self, name: str) -> None:
        self._name, self._title = name, name.title().replace("_", "")

    def part(self, name: str) -> Any:
        """One of the family's modules."""
        return import_module(f"certification.families.{self._name}.{name}")

    @property
    def slow_solve(self) -> str:
        """The part of its maths that `--quick` leaves out, in words."""
        return str(self.part("layout").SLOW_SOLVE)

    def adviser(self, spec: Spec) -> Any:
        return getattr(self.part("player"), f"{self._title}Adviser")(spec)

    def scenario_model(self, spec: Spec) -> Driver:
        model: Driver = getattr(self.part("maths.scenario_model"), f"{self._title}Model")(spec)
        return model

    def sheet_terms(self) -> SheetTerms:
        terms: SheetTerms = getattr(self.part("sheet_terms"), f"{self._title}Terms")()
        return terms

    def game_tables(self, spec: Spec) -> list[Table]:
        if not spec.game:
            return []
        return list(self.part("spec_tables").game_tables(spec))

    def history_format(self, spec: Spec) -> Any:
        from types import SimpleNamespace

        from certification.ingest.columns import columns_of

        return SimpleNamespace(columns=columns_of(spec))

    def checks(self) -> Mapping[str, Check]:
        return dict(self.part("checks").CHECKS)

    def planted(self) -> Mapping[str, Planted]:
        return dict(self.part("planted").PLANTED)


@cache
def family_named(name: str) -> Family:
    return Family(name)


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
