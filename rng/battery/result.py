"""What one test made of one sample."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from rng.battery.tails import Part, Statistic, TooShort, smallest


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
    detail: dict[str, Any] = field(default_factory=dict)


def from_parts(test: str, sample_size: int, parts: Iterable[Part]) -> Result:
    every = list(parts)
    if ran := [part for part in every if isinstance(part, Statistic)]:
        p_values = tuple(float(part.p_value) for part in ran)
        statistic = float(min(ran, key=lambda part: part.p_value).value)
        detail = {"statistics": [float(part.value) for part in ran]}
        return Result(test, sample_size, statistic, p_values, smallest(p_values), None, detail)
    factor = min((part.factor for part in every if isinstance(part, TooShort)), default=None)
    return Result(test, sample_size, needs=ceil(max(1, sample_size) * factor) if factor else None)
