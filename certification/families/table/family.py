"""Where each part of the table games is found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from certification.family import Family
from specs.model import Spec

if TYPE_CHECKING:
    from certification.checks.subject import Check
    from certification.drills.stages import Stage
    from certification.families.table.describe import TableRound
    from certification.families.table.edges import TableEdges
    from certification.families.table.maths.analysis import TableAnalysis
    from certification.families.table.maths.scenario_model import TableModel
    from certification.families.table.outlines import TableMaker
    from certification.families.table.par_tables import TableLayout
    from certification.families.table.player import TableAdviser, TablePlayer
    from certification.families.table.sheet_terms import TableTerms
    from certification.families.table.table import TableGameTable
    from certification.maths.analysis import SolveOptions
    from certification.maths.offered import OfferedWager
    from certification.report.table import Table
    from certification.selftest.planted import Planted


class TableGames(Family):
    slow_solve = "the main game of a Hold'em table game"

    def analysis(self, spec: Spec, options: SolveOptions) -> TableAnalysis:
        from certification.families.table.maths.analysis import TableAnalysis

        return TableAnalysis(spec, options)

    def offered_wager(self, analysis: TableAnalysis, wager: str) -> OfferedWager | None:
        from certification.families.table.maths.offered import offered_wager

        return offered_wager(analysis, wager)

    def par_layout(self) -> TableLayout:
        from certification.families.table.par_tables import TableLayout

        return TableLayout()

    def adviser(self, spec: Spec) -> TableAdviser:
        from certification.families.table.player import TableAdviser

        return TableAdviser(spec)

    def optimal_player(self) -> type[TablePlayer]:
        from certification.families.table.player import TablePlayer

        return TablePlayer

    def scenario_model(self, spec: Spec) -> TableModel:
        from certification.families.table.maths.scenario_model import TableModel

        return TableModel(spec)

    def scenario_maker(self) -> type[TableMaker]:
        from certification.families.table.outlines import TableMaker

        return TableMaker

    def sheet_terms(self) -> TableTerms:
        from certification.families.table.sheet_terms import TableTerms

        return TableTerms()

    def game_tables(self, spec: Spec) -> list[Table]:
        from certification.families.table.spec_tables import game_tables
        from specs.families.table.vocabulary import game_of

        return game_tables(game_of(spec))

    def describe(self, spec: Spec) -> TableRound:
        from certification.families.table.describe import TableRound

        return TableRound(spec)

    def checks(self) -> dict[str, Check]:
        from certification.families.table.checks import CHECKS

        return CHECKS

    def stages(self, spec: Spec) -> list[Stage]:
        from certification.families.table.stages import stages_of

        return stages_of(spec)

    def edges(self) -> type[TableEdges]:
        from certification.families.table.edges import TableEdges

        return TableEdges

    def planted(self) -> dict[str, Planted]:
        from certification.families.table.planted import PLANTED

        return PLANTED

    def table(self) -> type[TableGameTable]:
        from certification.families.table.table import TableGameTable

        return TableGameTable


FAMILY = TableGames()
