"""The result of `audit`, but for its findings, which may be millions and are streamed."""

from msgspec import UNSET, Struct, UnsetType

from certification.core.findings import Scope, Verdict
from certification.core.identity import FileIdentity, SpecIdentity
from certification.core.results.battery import JudgedTest
from certification.core.results.dispute import Dispute
from certification.core.results.explanation import Explanation
from certification.core.results.fairness import FairnessSummary
from specs.model import Currency, Value


class Exercised(Struct):
    exercised: dict[str, int]
    """With the number of rounds."""
    not_exercised: list[str]


class RulesExercised(Exercised):
    not_tracked: list[str]


class HistoryCoverage(Struct):
    rules: RulesExercised
    pay_lines: Exercised


class ReturnInBand(Struct):
    by: str
    """How the rounds were grouped: all, wager, stake or period."""
    group: str
    rounds: int
    staked_minor: int
    returned_minor: int
    rtp: float
    expected_rtp: float
    band: tuple[float, float]
    verdict: Verdict


class CauseSummary(Struct, omit_defaults=True):
    """All the faults that have one cause and break one rule."""

    cause: str
    about: str
    rule: str
    verdict: Verdict
    count: int
    overpaid_minor: int
    underpaid_minor: int
    first: str
    says: str = ""
    """The change of rules that explains them, if one was found."""
    also: list[str] = []
    """The other sorts of fault that the same change explains."""
    counted: int = 0
    """How many of them were counted and not itemised."""
    regularity: str = ""
    """The one sum or share by which every wrong total is out, if no change explains them."""


class CurrencyTotals(Struct):
    """The rounds in one currency that is not the spec's first."""

    currency: Currency
    in_spec: bool
    rounds: int
    staked_minor: int
    paid_minor: int


class AuditSummary(Struct, kw_only=True, omit_defaults=True):
    verdict: Verdict
    scope: Scope
    spec: SpecIdentity
    files: list[FileIdentity]
    notes: list[str]
    extract: bool
    rounds: int
    voids: int
    unreadable: int
    forced: int
    screened: int | UnsetType = UNSET
    """The rounds that the kernel alone cleared. This and the next are unset in release 1.0."""
    settled_by_engine: int | UnsetType = UNSET
    staked_minor: int
    paid_minor: int
    """This and the stakes are of the rounds in the spec's first currency, without the voids."""
    other_currencies: list[CurrencyTotals] = []
    matches: list[str]
    explanations: list[Explanation] = []
    assumed: dict[str, Value]
    readings: dict[str, Value]
    coverage: HistoryCoverage
    tests: list[JudgedTest]
    returns: list[ReturnInBand]
    overpaid_minor: int
    underpaid_minor: int
    causes: list[CauseSummary]
    faults_counted: int = 0
    """Those that came after so many others that they were not itemised. The causes include them."""
    detectable_rtp_loss: float | UnsetType | None = UNSET
    """The least loss of return that would show nine times in ten, if it came from dealing a share
    of all winning rounds again. None if no share would show, and unset in release 1.0."""
    fairness: FairnessSummary | None = None
    exported_by_cardcert: int = 0
    """The rounds that are marked as played by cardcert's own engine."""
    round: Dispute | None = None
    """The one that `--round` asked for."""
    faults_file: str = ""
    """In an evidence folder: the file that lists every fault."""
