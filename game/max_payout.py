"""What a maximum payout takes off the wagers of a round."""

from collections.abc import Iterable


def cuts_minor(nets_minor: Iterable[int], max_payout: str, max_payout_minor: int) -> list[int]:
    """payout.maximum: the cap is on winnings, and stakes come back on top.

    A cap on the round is used up by the wagers in the order given. A loss makes no room under it.
    """
    cuts, room_minor = [], max_payout_minor
    for net_minor in nets_minor:
        winnings_minor = max(0, net_minor)
        cuts.append(max(0, winnings_minor - room_minor))
        if max_payout == "per_round":
            room_minor -= winnings_minor - cuts[-1]
    return cuts
