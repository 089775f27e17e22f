"""What video poker adds to a PAR sheet."""

from msgspec import Struct, field

from certification.core.results.par import ParSheet, WagerFigures

WORST_BET = "worst_bet"
"""A measure: the lowest return of any bet."""


class PriceFigures(Struct):
    currency: str
    price_minor: int
    price: str
    rtp: float
    rtp_exact: str


class ConfigurationFigures(Struct, omit_defaults=True):
    """At the top price, with the holds that are best for these coins and hands."""

    coins: int
    hands: int
    rtp: float
    rtp_exact: str
    other_prices: list[PriceFigures] = []
    """Those that return something else, through rounding or a currency's own jackpot."""


class HandCountFigures(Struct, kw_only=True):
    """The holds are optimal for this number of hands. Variances are in a hand's stake squared."""

    hands: int
    rtp: float
    rtp_exact: str
    variance: float
    variance_exact: str
    covariance: float
    round_variance: float


class JackpotFigures(Struct, kw_only=True):
    floor_minor: int
    cycle_rounds: float | None
    break_even_meter_minor: int | None
    rtp_with_contributions: float


class BaseGameFigures(WagerFigures, kw_only=True):
    hands: int
    covariance: float
    round_variance: float
    hand_counts: list[HandCountFigures]
    jackpot: JackpotFigures | None = None
    coins: int | None = None
    """Those that the figures are for, in a game that is bet in coins."""
    configurations: list[ConfigurationFigures] = field(default_factory=list)


class VideoPokerSheet(ParSheet):
    configurations: list[ConfigurationFigures] = field(default_factory=list)
