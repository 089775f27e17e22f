"""Where each part of video poker is found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from certification.family import Family
from specs.model import Spec

if TYPE_CHECKING:
    from certification.checks.subject import Check
    from certification.drills.stages import Stage
    from certification.families.video_poker.describe import VideoPokerRound
    from certification.families.video_poker.edges import VideoPokerEdges
    from certification.families.video_poker.maths.analysis import VideoPokerAnalysis
    from certification.families.video_poker.maths.scenario_model import VideoPokerModel
    from certification.families.video_poker.outlines import VideoPokerMaker
    from certification.families.video_poker.par_tables import VideoPokerLayout
    from certification.families.video_poker.player import VideoPokerAdviser, VideoPokerPlayer
    from certification.families.video_poker.sheet_terms import VideoPokerTerms
    from certification.families.video_poker.table import VideoPokerTable
    from certification.maths.analysis import SolveOptions
    from certification.maths.offered import OfferedWager
    from certification.selftest.planted import Planted


class VideoPoker(Family):
    def analysis(self, spec: Spec, options: SolveOptions) -> VideoPokerAnalysis:
        from certification.families.video_poker.maths.analysis import VideoPokerAnalysis

        return VideoPokerAnalysis(spec, options.hands, options.coins)

    def offered_wager(self, analysis: VideoPokerAnalysis, wager: str) -> OfferedWager:
        from certification.families.video_poker.maths.offered import offered_wager

        return offered_wager(analysis, wager)

    def par_layout(self) -> VideoPokerLayout:
        from certification.families.video_poker.par_tables import VideoPokerLayout

        return VideoPokerLayout()

    def adviser(self, spec: Spec) -> VideoPokerAdviser:
        from certification.families.video_poker.player import VideoPokerAdviser

        return VideoPokerAdviser(spec)

    def optimal_player(self) -> type[VideoPokerPlayer]:
        from certification.families.video_poker.player import VideoPokerPlayer

        return VideoPokerPlayer

    def scenario_model(self, spec: Spec) -> VideoPokerModel:
        from certification.families.video_poker.maths.scenario_model import VideoPokerModel

        return VideoPokerModel(spec)

    def scenario_maker(self) -> type[VideoPokerMaker]:
        from certification.families.video_poker.outlines import VideoPokerMaker

        return VideoPokerMaker

    def sheet_terms(self) -> VideoPokerTerms:
        from certification.families.video_poker.sheet_terms import VideoPokerTerms

        return VideoPokerTerms()

    def describe(self, spec: Spec) -> VideoPokerRound:
        from certification.families.video_poker.describe import VideoPokerRound

        return VideoPokerRound(spec)

    def checks(self) -> dict[str, Check]:
        from certification.families.video_poker.checks import CHECKS

        return CHECKS

    def stages(self, spec: Spec) -> list[Stage]:
        from certification.families.video_poker.stages import stages_of

        return stages_of(spec)

    def edges(self) -> type[VideoPokerEdges]:
        from certification.families.video_poker.edges import VideoPokerEdges

        return VideoPokerEdges

    def planted(self) -> dict[str, Planted]:
        from certification.families.video_poker.planted import PLANTED

        return PLANTED

    def table(self) -> type[VideoPokerTable]:
        from certification.families.video_poker.table import VideoPokerTable

        return VideoPokerTable


FAMILY = VideoPoker()
