"""The one result type that every check returns."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeVar, get_args

import msgspec

Verdict = Literal["pass", "fail", "inconclusive", "not_assessed", "not_applicable"]
Scope = dict[Verdict, int]
"""How many checks reached each verdict."""
Source = Literal["", "rules", "reference", "log", "supplier", "review"]
T = TypeVar("T")

OBSERVATION = "observation"
"""A key of a finding's evidence: something that the lab should know, though it is no fault."""
FOR_A_PERSON = "for_a_person"
"""A key of an inconclusive finding's evidence: a review can settle it."""


class Finding(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    verdict: Verdict
    message: str
    """What was found, and its cause."""
    remedy: str = ""
    decision_rule: str = ""
    evidence: dict[str, Any] = {}
    """Each check has its own keys. Those that the report draws are in `results.evidence`."""
    game: str = ""
    clause: str = ""
    source: Source = ""
    """Whose evidence it is."""
    path: str = ""
    """A place in a spec."""
    line: int | None = None
    round_id: str | None = None

    def comes_from(self, check: str) -> bool:
        return is_under(self.id, check)

    def evidence_as(self, kind: type[T]) -> T:
        return msgspec.convert(self.evidence, kind)


class Judgement(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What the result of every command that judges begins with."""

    verdict: Verdict
    scope: Scope
    findings: list[Finding]


def is_under(name: str, check: str) -> bool:
    """A check stands for the findings under it too, as rtp.minimum does for each wager's."""
    return f"{name}.".startswith(f"{check}.")


def overall(findings: Iterable[Finding]) -> Verdict:
    verdicts = {finding.verdict for finding in findings}
    if "fail" in verdicts:
        return "fail"
    return "pass" if "pass" in verdicts and "inconclusive" not in verdicts else "inconclusive"


def scope(findings: Sequence[Finding]) -> Scope:
    return {x: sum(finding.verdict == x for finding in findings) for x in get_args(Verdict)}


def as_evidence(facts: msgspec.Struct, *, without: Iterable[str] = ()) -> dict[str, Any]:
    evidence: dict[str, Any] = msgspec.to_builtins(facts)
    for key in without:
        del evidence[key]
    return evidence
