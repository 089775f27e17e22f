"""Whether the game's past must be taken from a little further back.

Where rounds are numbered or timed as they end, a win takes longer and lets more of other players'
rounds in before it. If the history shows that, the game's past is taken as it stood at the
player's previous round, or a good many rounds back if that is later.
"""

import numpy as np

from certification.audit.fairness.carried import Steps
from certification.audit.fairness.sequence import LONGEST_ROUND, PlayOrder
from certification.core.interface.odds import Array

SAFE_LAG = 30
_CRITICAL_SCORE = 3
"""In standard deviations, for the covariance of a win with the wait before its round."""


class Waits:
    """The sums that show whether winning rounds come after longer waits."""

    def __init__(self) -> None:
        self._products = np.zeros((4, 4))

    def add(self, waits: Array, paid_minor: Array, staked_minor: Array) -> None:
        columns = np.ones(len(waits)), np.log1p(waits, dtype=np.float32)
        table = np.array([*columns, paid_minor > 0, paid_minor > staked_minor])
        self._products += table @ table.T

    @property
    def follow_wins(self) -> bool:
        sums, rounds = self._products[0], self._products[0, 0]
        covariance = self._products / rounds - np.outer(sums, sums) / rounds**2
        # Waits that are all alike leave only the error of rounding.
        spreads = np.sqrt(max(covariance[1, 1], 1e-9) * covariance.diagonal()[2:].clip(1e-9))
        return bool((np.abs(covariance[1, 2:]) * rounds**0.5 > _CRITICAL_SCORE * spreads).any())


def waits_by_the_clock(order: PlayOrder) -> Waits:
    """For a history that names no player."""
    waits, steps_of = Waits(), Steps()
    for rounds in order.sample.blocks("instant", "paid_minor", "staked_minor"):
        steps = steps_of(rounds.instant).clip(0, LONGEST_ROUND) // 100_000
        steps = np.pad(steps, (len(rounds) - len(steps), 0))
        waits.add(steps, rounds.paid_minor, rounds.staked_minor)
    return waits


def surely_known(earlier: Array, waits: Array) -> Array:
    """For each round: how many had ended, if its player's last was so many `waits` before it."""
    return np.asarray((earlier - (waits.astype(np.int64) - 1).clip(0, SAFE_LAG)).clip(0))
