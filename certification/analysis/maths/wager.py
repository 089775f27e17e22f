"""A wager's exact odds: its outcomes, how often each comes, and what each returns."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

NOTHING = "nothing"


@dataclass(frozen=True)
class PayOutcome:
    line: str
    combinations: int
    returned: Fraction
    """All that comes back, for each unit staked."""


@dataclass(frozen=True)
class Odds:
    """The combinations are equally likely, and cover every case."""

    outcomes: tuple[PayOutcome, ...]

    @cached_property
    def combinations(self) -> int:
        return sum(outcome.combinations for outcome in self.outcomes)

    def probability(self, outcome: PayOutcome) -> Fraction:
        return Fraction(outcome.combinations, self.combinations)

    @cached_property
    def rtp(self) -> Fraction:
        return self._moment(1)

    @property
    def variance(self) -> Fraction:
        return self._moment(2) - self.rtp**2

    @property
    def hit_rate(self) -> Fraction:
        hits = sum(outcome.combinations for outcome in self.outcomes if outcome.returned)
        return Fraction(hits, self.combinations)

    def chances(self) -> dict[str, Fraction]:
        return {outcome.line: self.probability(outcome) for outcome in self.outcomes}

    def _moment(self, power: int) -> Fraction:
        total = sum(outcome.combinations * outcome.returned**power for outcome in self.outcomes)
        return Fraction(total, self.combinations)


def exact(value: Fraction) -> str:
    """The whole fraction, which JSON gives beside a figure's float."""
    return f"{value.numerator}/{value.denominator}"
