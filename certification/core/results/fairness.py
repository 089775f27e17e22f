"""What an audit found out about the fairness of a history's cards, beside its tests."""

from msgspec import Struct

from certification.core.findings import Verdict


class EventRate(Struct):
    """How often something came about in some of a history's rounds, and how often it should."""

    group: str
    trials: int
    seen: int
    due: float
    band: tuple[float, float]
    """The counts between which a fair game stays 99 times in 100."""
    marked: bool
    """Whether it is among the rounds that the finding speaks of."""


class Departure(Struct, kw_only=True):
    """Rounds that ended otherwise than their odds say, picked out by what was known beforehand."""

    test: str
    verdict: Verdict
    """Inconclusive for a lead from `--by`, and where the export does not establish it."""
    adjusted_p_value: float
    event: str
    """What was counted, such as "rounds won"."""
    factor: str
    """What the rounds were picked by."""
    where: str
    trials: int
    seen: int
    due: float
    cost_minor: int | None
    """What it cost the players, or below 0 what it gave them. None if no money hangs on it."""
    sentence: str
    rates: list[EventRate]
    """For each value of the factor, as the report charts them."""


class FairnessSummary(Struct, kw_only=True):
    rounds: int
    """Those whose cards were tested. With none, only the payouts were checked."""
    deals: int | None = None
    """With `deal_id`: how many the history has. Each counts as one round."""
    power: str
    """`detectable_rtp_loss` in words."""
    detectable_in_any_rounds: float | None = None
    """The same loss, if a game picks the rounds that it deals again, such as the largest bets."""
    rare_lines: list[str] = []
    """The pay lines that could have been left out of the game without its showing."""
    tested_against: list[str] = []
    departures: list[Departure] = []
