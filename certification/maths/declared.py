"""A declared return against the computed one, at the precision that was declared."""

from dataclasses import dataclass
from fractions import Fraction

from certification.maths.analysis import Analysis, VideoPokerAnalysis
from specs.model import DeclaredReturn


@dataclass(frozen=True)
class Comparison:
    declared: DeclaredReturn
    rtp: Fraction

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
        return Comparison(declared, analysis.base(hands).odds.rtp)
    rtp = analysis.rtp(declared.wager)
    return None if rtp is None else Comparison(declared, rtp)
