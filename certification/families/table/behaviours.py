"""The behaviours of a table game that a scenario shows, and a history cannot."""

from collections.abc import Sequence

from certification.play.scenarios.reference import PlayedMove


def also_applied(moves: Sequence[PlayedMove]) -> set[str]:
    """Those of one round that the engine's `rules_applied` leaves out."""
    return {"deal.order", "deal.face_down"}
