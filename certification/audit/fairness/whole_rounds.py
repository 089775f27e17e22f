"""The sums that need the worth of the first cards, and so a pass of their own after the tally."""

from functools import partial
from typing import NamedTuple

import numpy as np

from certification.audit.fairness import cycles
from certification.audit.fairness.factors import Factor
from certification.audit.fairness.record import Levels, Record, RecordedBlock
from certification.audit.fairness.saddlepoint import EXCESS, VARIANCE
from certification.audit.fairness.worth import ROUND
from certification.core.interface.odds import Array

WINS, SHORTFALL, LOSS = "wins", "shortfall", "loss"


class WholeRounds(NamedTuple):
    sums: dict[str | tuple[str, str], Array]

    @classmethod
    def of(cls, record: Record, stakes: int, rtp: float) -> "WholeRounds":
        """`rtp` is what the choices that were made are worth."""
        sums: dict[str | tuple[str, str], Array] = {}
        places = [name for name in cycles.WHOSE if record.has(name)]
        for of_block in record.map(partial(_of_a_block, places, stakes, rtp), places, percent=5):
            for name, each in of_block.items():
                sums[name] = sums.get(name, 0) + each
        return cls(sums)

    @property
    def win_moments(self) -> Array:
        """Of the event that a round was won."""
        return self.sums[WINS]

    def rows(self, stage: str) -> Array:
        """By stake."""
        return self.sums["rows", stage]

    def surplus_minor(self, stage: str) -> Array | None:
        """By stake: what the stage brought back, less what it should have."""
        return self.sums.get(("surplus", stage))

    def worst_cycles(self) -> dict[Factor, Levels]:
        found = {}
        for name in cycles.WHOSE:
            if name in self.sums:
                factor = cycles.worst_cycle(name, self.sums[name], self.win_moments[VARIANCE])
                found[factor] = Levels(factor.levels, name, is_a_cycle=True)
        return found


def _of_a_block(
    places: list[str], stakes: int, rtp: float, block: RecordedBlock
) -> dict[str | tuple[str, str], Array]:
    residuals, sums = block.residuals, dict[str | tuple[str, str], Array]()
    for name, stage in block.stages.items():
        levels = residuals.stakes.take(stage.rows).astype(np.int64)
        sums["rows", name] = np.bincount(levels, None, stakes)
        if stage.surplus_minor is not None:
            sums["surplus", name] = np.bincount(levels, stage.surplus_minor, stakes)
    if not block.worth:
        return sums

    endings = block.stages[ROUND].only(slice(None), 0)
    moments, won = endings.moments()[:, 0], endings.counted.observed[:, 0] > 0
    sums[WINS] = np.array([each.sum(dtype=float) for each in moments.T])
    for name in places:
        sums[name] = cycles.sums_round_the_wheels(block.codes[name].to_numpy(), moments[:, EXCESS])
    # A game that deals a share of its winning rounds again moves the mean of anything by that share
    # of its covariance with winning. Large wins would make that of the return noisy, where expected
    # and small returns do not.
    usual_wins = block.worth.usual_wins.take(residuals.classes)
    staked, returned, expected = residuals.amounts * residuals.own_currency
    loss = (1 - usual_wins) * (expected - rtp * staked) - ~won * (returned - rtp * staked)
    for name, by_round in ((SHORTFALL, moments[:, EXCESS] * (won - usual_wins)), (LOSS, loss)):
        by_round = by_round.astype(float)
        sums[name] = np.array([len(by_round), by_round.sum(), np.square(by_round).sum()])
    return sums
