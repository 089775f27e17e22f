"""What a spec's maximum payout takes off the winnings of rounds, and what that costs a wager."""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np

from certification.analysis.maths.boards import Ints
from certification.core.interface.analysis import LowestReturn
from certification.core.results.par import TopStakes
from certification.core.wording import percent


class AtTopStakes(NamedTuple):
    """One wager's means for one round, in minor units, with every wager at its maximum."""

    staked: Fraction
    uncapped: Fraction
    """What comes back before the cut."""
    least_cut: Fraction
    most_cut: Fraction

    @property
    def lowest_return(self) -> LowestReturn:
        least = (self.uncapped - self.most_cut) / self.staked
        most = (self.uncapped - self.least_cut) / self.staked
        bounds = " to ".join(dict.fromkeys(map(percent, (least, most))))
        return LowestReturn(least, most, f", and {bounds} under the cap at top stakes")

    def figures(self) -> TopStakes:
        cuts, lowest = (float(self.least_cut), float(self.most_cut)), self.lowest_return
        return TopStakes(float(self.staked), cuts, (float(lowest.least), float(lowest.most)))


def least_rtp_together(wagers: Iterable[AtTopStakes]) -> Fraction:
    staked = returned = Fraction()
    for wager in wagers:
        staked += wager.staked
        returned += wager.uncapped - wager.most_cut
    return returned / staked


def cut_from(nets_minor: Iterable[Ints], max_payout: str, max_payout_minor: int) -> Ints | int:
    """In all, from each wager's net result in each round. A loss offsets no other wager's win."""
    if max_payout == "none":
        return 0
    if max_payout == "per_round":
        nets_minor = [reduce(np.add, (np.maximum(net, 0) for net in nets_minor))]
    return sum(np.maximum(net - max_payout_minor, 0) for net in nets_minor)
