"""A verdict for each clause of a standard, from named evidence and with whose evidence it is."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from certification.findings import Finding, Verdict, overall
from specs.standard import Clause, Standard

_SOURCE_OF_CHECK = {
    "history": "supplier",
    "sample": "supplier",
    "supplier": "supplier",
    "log.given": "log",
    "log": "reference",
    "rng": "reference",
    "run": "reference",
    "scenarios": "reference",
    "rtp.simulation": "reference",
}
"""Any other is about the published rules."""


def attributed(finding: Finding, game: str, standard: Standard) -> Finding:
    sources = (y for x, y in _SOURCE_OF_CHECK.items() if f"{finding.id}.".startswith(f"{x}."))
    clause = next((clause.id for clause in standard.clauses if clause.cites(finding.id)), "")
    return replace(finding, game=game, clause=clause, source=next(sources, "rules"))


def judge_clauses(standard: Standard, findings: Sequence[Finding]) -> list[dict[str, Any]]:
    """Of one game's attributed findings."""
    return [
        _judge(clause, [x for x in findings if clause.cites(x.id)]) for clause in standard.clauses
    ]


def _judge(clause: Clause, cited: list[Finding]) -> dict[str, Any]:
    # The reference engine, and a log in its format, can never pass a supplier's product.
    whose = "supplier" if clause.concerns == "product" else "rules"
    own = [finding for finding in cited if finding.source == whose]
    reference = [finding for finding in cited if finding.source in ("reference", "log")]
    own.sort(key=lambda finding: (finding.verdict != "fail", finding.verdict != "inconclusive"))
    verdicts = {finding.verdict for finding in own}
    verdict: Verdict = "not_assessed"
    reason = ""
    if verdicts & {"fail", "inconclusive"}:
        verdict = overall(own)
    elif verdicts == {"not_applicable"}:
        verdict, reason = "not_applicable", own[0].message
    elif clause.needs:
        reason = f"It needs {clause.needs}."
    elif not own:
        reason = (
            "No data from the supplier was given." if whose == "supplier" else "No check applies."
        )
    elif "not_assessed" in verdicts:
        reason = "Some of its checks could not be made."
    else:
        verdict = "pass"
    return {
        "id": clause.id,
        "requirement": clause.requirement,
        "verdict": verdict,
        "source": whose,
        "evidence": list(dict.fromkeys(finding.id for finding in own)),
        "reason": reason,
        "reference_verdict": overall(reference) if reference else None,
        "reference_evidence": list(dict.fromkeys(finding.id for finding in reference)),
    }
