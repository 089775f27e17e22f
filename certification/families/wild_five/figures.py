"""What Wild Five adds to a PAR sheet."""

from msgspec import Struct

from certification.core.results.par import WagerFigures

TOP_STAKES = "top_stakes"
"""Not a wager: the main game and Wild 5 together, at their largest stakes and under the cap."""


class MainOutcome(Struct, kw_only=True):
    line: str
    play_multiple: int
    dealer_qualifies: bool | None
    """None on a fold."""
    net_antes: int
    combinations: int
    probability: float


class MainGameFigures(WagerFigures, kw_only=True):
    """Amounts are in antes."""

    ev_per_ante: float
    ev_per_ante_exact: str
    house_edge: float
    antes_wagered: float
    hands_folded: int
    fold_rate: float
    play_rates: dict[str, float]
    stand_rate: float
    dealer_qualifies: float
    outcomes: list[MainOutcome]


class Wild7Figures(WagerFigures, kw_only=True):
    rtp_under_cap: float | None = None
    """Given only if the cap cuts a prize whatever else is staked."""
