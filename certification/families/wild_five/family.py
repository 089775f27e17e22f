"""Where each part of Wild Five is found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from certification.family import Family
from specs.model import Spec

if TYPE_CHECKING:
    from certification.checks.subject import Check
    from certification.drills.stages import Stage
    from certification.families.wild_five.describe import WildFiveRound
    from certification.families.wild_five.edges import WildFiveEdges
    from certification.families.wild_five.maths.analysis import WildFiveAnalysis
    from certification.families.wild_five.maths.scenario_model import WildFiveModel
    from certification.families.wild_five.outlines import WildFiveMaker
    from certification.families.wild_five.par_tables import WildFiveLayout
    from certification.families.wild_five.player import WildFiveAdviser, WildFivePlayer
    from certification.families.wild_five.sheet_terms import WildFiveTerms
    from certification.families.wild_five.table import WildFiveTable
    from certification.maths.analysis import SolveOptions
    from certification.maths.offered import OfferedWager
    from certification.selftest.planted import Planted


class WildFive(Family):
    slow_solve = "Wild Five's main game"

    def analysis(self, spec: Spec, options: SolveOptions) -> WildFiveAnalysis:
        from certification.families.wild_five.maths.analysis import WildFiveAnalysis
        from certification.families.wild_five.maths.main_game import Showdowns

        showdowns = (
            Showdowns(options.progress, options.use_cache, options.workers)
            if options.slow_solve
            else None
        )
        return WildFiveAnalysis(spec, showdowns, options.all_readings)

    def offered_wager(self, analysis: WildFiveAnalysis, wager: str) -> OfferedWager:
        from certification.families.wild_five.maths.offered import offered_wager

        return offered_wager(analysis, wager)

    def par_layout(self) -> WildFiveLayout:
        from certification.families.wild_five.par_tables import WildFiveLayout

        return WildFiveLayout()

    def adviser(self, spec: Spec) -> WildFiveAdviser:
        from certification.families.wild_five.player import WildFiveAdviser

        return WildFiveAdviser(spec)

    def optimal_player(self) -> type[WildFivePlayer]:
        from certification.families.wild_five.player import WildFivePlayer

        return WildFivePlayer

    def scenario_model(self, spec: Spec) -> WildFiveModel:
        from certification.families.wild_five.maths.scenario_model import WildFiveModel

        return WildFiveModel(spec)

    def scenario_maker(self) -> type[WildFiveMaker]:
        from certification.families.wild_five.outlines import WildFiveMaker

        return WildFiveMaker

    def sheet_terms(self) -> WildFiveTerms:
        from certification.families.wild_five.sheet_terms import WildFiveTerms

        return WildFiveTerms()

    def describe(self, spec: Spec) -> WildFiveRound:
        from certification.families.wild_five.describe import WildFiveRound

        return WildFiveRound(spec)

    def checks(self) -> dict[str, Check]:
        from certification.families.wild_five.checks import CHECKS

        return CHECKS

    def stages(self, spec: Spec) -> list[Stage]:
        from certification.families.wild_five.stages import stages_of

        return stages_of(spec)

    def edges(self) -> type[WildFiveEdges]:
        from certification.families.wild_five.edges import WildFiveEdges

        return WildFiveEdges

    def planted(self) -> dict[str, Planted]:
        from certification.families.wild_five.planted import PLANTED

        return PLANTED

    def table(self) -> type[WildFiveTable]:
        from certification.families.wild_five.table import WildFiveTable

        return WildFiveTable


FAMILY = WildFive()
