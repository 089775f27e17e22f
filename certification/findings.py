"""The one result type that every check returns."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, get_args

import msgspec

Verdict = Literal["pass", "fail", "inconclusive", "not_assessed", "not_applicable"]


class Finding(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    verdict: Verdict
    message: str
    """What was found, and its cause."""
    remedy: str = ""
    decision_rule: str = ""
    evidence: dict[str, Any] = {}
    game: str = ""
    clause: str = ""
    source: str = ""
    """Whose evidence it is: rules, reference, log or supplier."""
    path: str = ""
    """A place in a spec."""
    line: int | None = None
    round_id: str | None = None


def overall(findings: Iterable[Finding]) -> Verdict:
    verdicts = {finding.verdict for finding in findings}
    if "fail" in verdicts:
        return "fail"
    return "pass" if "pass" in verdicts and "inconclusive" not in verdicts else "inconclusive"


def scope(findings: Sequence[Finding]) -> dict[str, int]:
    """How many checks reached each verdict."""
    return {x: sum(finding.verdict == x for finding in findings) for x in get_args(Verdict)}


def judgement(findings: Sequence[Finding]) -> dict[str, Any]:
    """The JSON keys of every command that judges."""
    return {
        "verdict": overall(findings),
        "scope": scope(findings),
        "findings": msgspec.to_builtins(list(findings)),
    }
