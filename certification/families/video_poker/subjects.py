"""What the fairness tests ask about video poker, beyond its deal."""

from specs.model import Spec


def subjects(spec: Spec) -> dict[str, str]:
    return {
        "draws": "The draws",
        "independence": "The independence of a round's hands",
        "double": "The doubles",
    }
