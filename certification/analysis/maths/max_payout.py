"""What a spec's maximum payout takes off the winnings of rounds in bulk."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from certification.analysis.maths.boards import Ints


def cut_from(nets_minor: Iterable[Ints], max_payout: str, max_payout_minor: int) -> Ints | int:
    """In all, from each wager's net result in each round. A loss offsets no other wager's win."""
    if max_payout == "none":
        return 0
    if max_payout == "per_round":
        nets_minor = [reduce(np.add, (np.maximum(net, 0) for net in nets_minor))]
    return sum(np.maximum(net - max_payout_minor, 0) for net in nets_minor)
