"""What `monitor` makes of an operator's totals. A return is a share of what was staked."""

from typing import Literal

from msgspec import Struct

from certification.core.findings import Judgement
from certification.core.identity import FileIdentity, SpecIdentity
from specs.model import Currency


class WindowReturn(Struct):
    """The return of one period, or of several in a row, beside its band."""

    first: str
    last: str
    rounds: int
    """0 if some of its totals do not count them."""
    staked_minor: int
    paid_minor: int
    rtp: float
    expected_rtp: float
    """At best play with no double and any jackpot at its floor, or as `--expected-rtp` moves it."""
    due: tuple[float, float]
    """The mean return of the worst mix of bets that fits these totals, and of the best."""
    band: tuple[float, float]
    position: Literal["below", "inside", "above"]


class Series(Struct):
    """One wager in one currency, as a whole or at one stake or number of hands or coins."""

    name: str
    wager: str
    currency: Currency
    by: Literal["wager", "stake", "hands", "coins"]
    value: int | None
    """The stake in minor units, or the count."""
    judges_too_little: bool
    periods: list[WindowReturn]
    running: list[WindowReturn]
    """From the first period to each one."""
    worst_below: WindowReturn | None
    worst_above: WindowReturn | None
    """The run of periods that is furthest outside its band, with any neighbours that are too."""
    detectable_rtp_loss: float | None
    detectable_rtp_gain: float
    """Lasting through all the periods, these would be caught at least nine times in ten."""
    detectable_rtp_loss_in_a_period: float | None
    detectable_rtp_gain_in_a_period: float
    """The same, for the latest period alone."""
    narrowed_by: list[str]
    """The columns by which to split the totals for a narrower band."""
    fall: tuple[WindowReturn, WindowReturn] | None = None
    """The earlier periods and the later, if the later returned less by more than luck allows."""

    @property
    def has_failed(self) -> bool:
        return bool(self.worst_above or (self.worst_below and self.judges_too_little))


class MonitorResult(Judgement, kw_only=True):
    spec: SpecIdentity
    files: list[FileIdentity]
    headline: str
    expected_rtp: float | None
    """As it was given."""
    periods: list[str]
    series: list[Series]
    notes: list[str]
