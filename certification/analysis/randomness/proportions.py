"""NIST's own verdict on the proportion of streams that pass, as its program gives it."""

from collections.abc import Iterable
from math import sqrt

from certification.core.findings import Verdict
from certification.core.results.battery import JudgedTest, NistProportions, ProportionRow

_STREAM_ALPHA = 0.01


def nist_proportions(tests: Iterable[JudgedTest]) -> NistProportions:
    rows = []
    for test in tests:
        if test.streams and test.proportion_passing:
            least, most = accepted_counts(test.streams)
            passing = [round(share * test.streams) for share in test.proportion_passing]
            outside = sum(not least <= count <= most for count in passing)
            rows.append(ProportionRow(test.id, test.streams, least, most, passing, outside))
    verdict: Verdict = "fail" if any(row.outside for row in rows) else "pass"
    return NistProportions(verdict if rows else "not_assessed", rows)


def accepted_counts(streams: int) -> tuple[int, int]:
    """Three standard deviations each way (SP 800-22, 4.2.1). The program rounds both ends down."""
    spread = 3 * sqrt((1 - _STREAM_ALPHA) * _STREAM_ALPHA / streams)
    least, most = (
        int((1 - _STREAM_ALPHA - spread) * streams),
        int((1 - _STREAM_ALPHA + spread) * streams),
    )
    return least, min(most, streams)
