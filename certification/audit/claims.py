"""A claim about the published game cannot be settled on values that its sheet does not give."""

from collections.abc import Sequence

from msgspec.structs import replace

from certification.findings import Finding
from certification.wording import listed


def resting_on(finding: Finding, assumed: Sequence[str]) -> Finding:
    if not assumed or finding.verdict not in ("pass", "fail"):
        return finding
    return replace(
        finding,
        verdict="inconclusive",
        message=f"{finding.message} That would {finding.verdict}, but it rests on assumed values"
        f" ({listed(assumed, most=3)}), so it settles nothing about the published game.",
        remedy=f"Have the supplier state those values, and certify again. {finding.remedy}".strip(),
        evidence=finding.evidence | {"assumed": list(assumed), "as_assumed": finding.verdict},
    )
