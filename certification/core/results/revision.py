"""The result of `spec diff`, which `certify --previous` puts in the report."""

from typing import Any

from msgspec import Struct

from certification.core.findings import Verdict
from certification.core.identity import SpecIdentity


class SpecChange(Struct):
    path: str
    old: Any
    new: Any
    """Either is null for a part that only the other spec has."""
    words: str


class BetChange(Struct):
    bet: str
    rtp_old: float | None
    rtp_new: float | None


class WagerChange(Struct):
    """A return is null where that spec lacks the wager or the bet, or --quick left it out."""

    rtp_old: float | None
    rtp_new: float | None
    bets: list[BetChange]
    """Where they return otherwise: each number of coins, and the worst bet."""


class Retest(Struct):
    scenarios: list[str]
    clauses: list[str]


class SpecDiff(Struct, kw_only=True):
    old: SpecIdentity
    new: SpecIdentity
    version_old: str
    version_new: str
    changes: list[SpecChange]
    wagers: dict[str, WagerChange]
    retest: Retest


class Superseded(Struct, kw_only=True):
    """The earlier report of a game, and what has changed since."""

    report_id: str
    reference: str
    results_sha256: str
    created: str
    laboratory: str | None
    verdict: Verdict
    diff: SpecDiff
