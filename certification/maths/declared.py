"""A declared return against the computed one, at the precision that was declared."""

from dataclasses import dataclass
from fractions import Fraction

from certification.maths.analysis import Analysis, VideoPokerAnalysis
from certification.wording import counted
from specs.model import DeclaredReturn


@dataclass(frozen=True)
class Comparison:
    declared: DeclaredReturn
    rtp: Fraction
    basis: str = ""
    """The bet that `rtp` is for, where that makes a difference."""

    @property
    def computed_percent(self) -> str:
        """Rounded half up to as many decimals as the declared figure has."""
        decimals = len(self.declared.percent.partition(".")[2])
        units, rest = divmod(int(self.rtp * 100 * 10**decimals + Fraction(1, 2)), 10**decimals)
        return f"{units}.{rest:0{decimals}}" if decimals else str(units)

    @property
    def agrees(self) -> bool:
        return Fraction(self.computed_percent) == Fraction(self.declared.percent)


def compare(analysis: Analysis, declared: DeclaredReturn) -> Comparison | None:
    """None if that wager was left out of the analysis."""
    if isinstance(analysis, VideoPokerAnalysis):
        hands = max(declared.hands, analysis.rules.hands_min)
        rtp, jackpot = analysis.base(hands).odds.rtp, analysis.rules.jackpot
        if jackpot is None:
            return Comparison(declared, rtp)
        basis = f"{counted(hands, 'hand')} at the top price, with the jackpot at its floor"
        if declared.with_contributions:
            rtp += Fraction(jackpot.contribution_basis_points, 10_000)
            basis += " and contributions added"
        return Comparison(declared, rtp, basis)
    solved = analysis.rtp(declared.wager)
    return None if solved is None else Comparison(declared, solved)
