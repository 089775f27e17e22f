"""The rules of a jackpot's meter, whichever wager feeds it."""

from dataclasses import dataclass
from typing import Literal

from specs.model import Spec
from specs.pays import has_jackpot
from specs.settings import values_of

Reset = Literal["keep_remainder", "to_floor"]


@dataclass(frozen=True)
class MeterRules:
    floor_minor: int
    contribution_basis_points: int
    reset: Reset


def offers_jackpot(spec: Spec) -> bool:
    return any(has_jackpot(line.pay) for _, line in spec.pay_lines())


def meter_of(spec: Spec) -> MeterRules | None:
    """A game has a meter if one of its lines pays the jackpot."""
    if not offers_jackpot(spec):
        return None
    values = values_of(spec)
    return MeterRules(
        floor_minor=values["jackpot_floor_minor"],
        contribution_basis_points=values["jackpot_contribution_basis_points"],
        reset=values["jackpot_reset"],
    )
