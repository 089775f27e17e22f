"""Where voids strike long rounds most, the rounds that are left are not quite a fair sample.

They lack some of the better hands, so a failure stands only if that could not explain it.
"""

from msgspec.structs import replace
from scipy.special import ndtr, ndtri

from certification.analysis.randomness.decision import ALPHA
from certification.audit.fairness.findings import Fairness
from certification.audit.fairness.voids import Voids
from certification.core.findings import Finding
from certification.core.results.battery import JudgedTest

_UNMOVED = ("voids", "repeats")
"""The questions that no choice of voids could make a fair game fail."""
_LEAST_P_VALUE = 1e-300
_REMEDY = "Have the operator show why each round was voided, or obtain a period with fewer voids."


def allowing_for(voids: Voids, fairness: Fairness) -> Fairness:
    """What the voids could explain is inconclusive, and keeps its figures."""
    doubted, standing = set(), set()
    for test in fairness.tests:
        if test.verdict == "fail":
            question = test.id.partition(".")[0]
            if question in _UNMOVED or _survives(test, voids.shift):
                standing.add(question)
            else:
                test.verdict = "inconclusive"
                doubted.add(question)
    doubted -= standing
    findings = [_judged_again(each, voids, doubted) for each in fairness.findings]
    for departure in fairness.summary.departures if fairness.summary else ():
        if departure.test.partition(".")[0] in doubted:
            departure.verdict = "inconclusive"
    for band in fairness.returns:
        if band.verdict == "fail" and "return" in doubted:
            band.verdict = "inconclusive"
    return fairness._replace(findings=findings)


def _survives(test: JudgedTest, shift: float) -> bool:
    """Whether it still fails, with the same weight, once its standard score is less by `shift`."""
    if not shift:
        return True
    p_value, adjusted = (max(_LEAST_P_VALUE, x or 0) for x in (test.p_value, test.adjusted_p_value))
    return bool(ndtr(ndtri(p_value) + shift) * adjusted / p_value <= ALPHA)


def _judged_again(finding: Finding, voids: Voids, doubted: set[str]) -> Finding:
    if finding.verdict != "fail":
        return voids.doubt if voids.doubt and finding.id == voids.doubt.id else finding
    if finding.id.removeprefix("history.") not in doubted:
        return finding
    message = (
        f"{finding.message} That is no failure, since voids are not counted, and they may have"
        " fallen most on long rounds, which hold other hands than short ones."
    )
    return replace(finding, verdict="inconclusive", message=message, remedy=_REMEDY)
