"""What a simulation adds up."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt

import numpy as np

from certification.core.interface.policy import Integers, PlayedInBulk


@dataclass
class RunningTotals:
    rounds: int = 0
    staked_minor: int = 0
    returned_minor: int = 0
    # These are the sums of squares and products that the standard error needs.
    staked_squared: float = 0.0
    staked_by_returned: float = 0.0
    returned_squared: float = 0.0
    lines: Counter[tuple[str, int]] = field(default_factory=Counter)

    @classmethod
    def of(cls, rounds: PlayedInBulk) -> "RunningTotals":
        staked = rounds.staked_minor.astype(np.float64)
        returned = rounds.returned_minor.astype(np.float64)
        lines: Counter[tuple[str, int]] = Counter()
        for wager, places in rounds.lines.items():
            for place, count in enumerate(np.bincount(places).tolist()):
                lines[wager, place] = count
        # A dot product would add in an order that depends on the machine, as would its last digits.
        return cls(
            len(staked),
            _whole_sum(rounds.staked_minor),
            _whole_sum(rounds.returned_minor),
            float((staked * staked).sum()),
            float((staked * returned).sum()),
            float((returned * returned).sum()),
            lines,
        )

    def add(self, other: "RunningTotals") -> None:
        self.rounds += other.rounds
        self.staked_minor += other.staked_minor
        self.returned_minor += other.returned_minor
        self.staked_squared += other.staked_squared
        self.staked_by_returned += other.staked_by_returned
        self.returned_squared += other.returned_squared
        self.lines.update(other.lines)

    @property
    def rtp(self) -> float | None:
        return self.returned_minor / self.staked_minor if self.staked_minor else None

    @property
    def standard_error(self) -> float | None:
        """Of `rtp`, as a ratio of two sums over independent rounds."""
        if (rtp := self.rtp) is None or self.rounds < 2:
            return None
        residuals = (
            self.returned_squared - 2 * rtp * self.staked_by_returned + rtp**2 * self.staked_squared
        )
        return sqrt(max(0.0, residuals) * self.rounds / (self.rounds - 1)) / self.staked_minor


def _whole_sum(values: Integers) -> int:
    """The high and low halves are summed apart, so that neither can overflow."""
    return (int((values >> 32).sum()) << 32) + int((values & 0xFFFFFFFF).sum())
