"""What a table game adds to a PAR sheet."""

from msgspec import Struct

from certification.core.results.par import WagerFigures

TOP_STAKES = "top_stakes"
"""Not a wager: all of them together, at their largest stakes and under the maximum payout."""
WORST_STAKE = "worst_stake"
"""Not a wager: the one that rounding costs most, at the stake where it does."""


class RoundOutcome(Struct):
    line: str
    antes_staked: float
    net_antes: float
    combinations: int
    probability: float


class WagerPart(Struct):
    """One wager of the main game. Amounts are means for a round, in antes."""

    antes_staked: float
    ev_per_ante: float
    lines: dict[str, float]
    """The chance that it is placed and ends so."""


class StrategyRule(Struct):
    after: str
    """The choices made before."""
    hands: str
    on_the_board: bool
    """The board alone makes the hand's category."""
    play: dict[str, float]
    """The share of these hands for each choice. With more than one, the other cards decide."""
    probability: float


class DecisionFigures(Struct):
    id: str
    combinations: int
    """Of the cards that are face up by then."""
    counts: dict[str, int]
    """Of those, how many lead to each choice here."""
    rates: dict[str, float]
    strategy: list[StrategyRule]


class TableFigures(WagerFigures, kw_only=True):
    house_edge: float
    """The mean loss, for one ante or for each unit of a side bet."""
    lowest_rtp: float
    """At the stake that rounding, a fixed prize or the maximum payout costs most, staked alone."""
    lowest_at_minor: int


class TableMainFigures(TableFigures, kw_only=True):
    """Amounts are in antes."""

    ev_per_ante: float
    ev_per_ante_exact: str
    antes_wagered: float
    fold_rate: float
    dealer_qualifies: float | None
    """Over all deals, the folded ones too."""
    parts: dict[str, WagerPart]
    outcomes: list[RoundOutcome]
    decisions: list[DecisionFigures]
