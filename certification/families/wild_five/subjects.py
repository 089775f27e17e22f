"""What the fairness tests ask about Wild Five, beyond its deal."""

from specs.model import Spec


def subjects(spec: Spec) -> dict[str, str]:
    return {
        "dealer": "The dealer's cards",
        "community": "The community cards",
        "side_bets": "The side bets",
    }
