"""What the audit makes of one history."""

from typing import NamedTuple

from certification.core.account import Account, concluded
from tests.certification.audit.fairness import exports


class Verdict(NamedTuple):
    failed: bool
    inconclusive: bool
    """Only if nothing failed."""
    cause: str
    """The leading departure's test, or else the first finding that did not pass."""


def verdict_on(game, rounds):
    fairness = exports.judged(game, rounds)
    failed = exports.failed(fairness)
    findings = concluded(fairness.findings, Account("history")).findings
    doubts = [x.id for x in findings if x.verdict == "inconclusive"]
    departures = fairness.summary.departures if fairness.summary else []
    leading = [x.test for x in departures if (x.verdict == "fail") == bool(failed)]
    causes = [*leading, *failed, *doubts] if failed or doubts else [""]
    return Verdict(bool(failed), bool(doubts and not failed), causes[0].removeprefix("history."))
