"""What one test made of one sample."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil

from rng.battery.multiple_testing import bonferroni
from rng.battery.stretch import RepeatedStretch
from rng.battery.tails import Part, Statistic, TooShort


@dataclass(frozen=True)
class Result:
    id: str
    sample_size: int
    statistic: float | None = None
    p_values: tuple[float, ...] = ()
    p_value: float | None = None
    """The one that stands for the test in the battery's decision. None if it did not run."""
    needs: int | None = None
    """The sample size that it would run at. None if it ran, or does not apply."""
    statistics: list[float] | None = None
    """One for each of `p_values`."""
    # Of a test that ran on each of several streams of bits.
    streams: int | None = None
    proportion_passing: list[float] | None = None
    uniformity_p_values: list[float] | None = None
    stretch: RepeatedStretch | None = None
    """One that a test of repeats found twice."""


def from_parts(test: str, sample_size: int, parts: Iterable[Part]) -> Result:
    every = list(parts)
    if ran := [part for part in every if isinstance(part, Statistic)]:
        p_values = tuple(float(part.p_value) for part in ran)
        statistic = float(min(ran, key=lambda part: part.p_value).value)
        statistics = [float(part.value) for part in ran]
        return Result(
            test, sample_size, statistic, p_values, bonferroni(p_values), None, statistics
        )
    factor = min((part.factor for part in every if isinstance(part, TooShort)), default=None)
    return Result(test, sample_size, needs=ceil(max(1, sample_size) * factor) if factor else None)
