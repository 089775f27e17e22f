"""A two-stage test, for data that we generate: a rejection gets exactly one fresh sample."""

from collections.abc import Callable, Mapping

from certification.analysis.randomness.decision import judged
from certification.core.results.battery import JudgedTest
from rng.battery.result import Result

OUTRIGHT = 1e-9
"""A p-value below this fails without a second sample."""


def two_stage_rule(alpha: float) -> str:
    return (
        f"All tests on generated data are judged together at {100 - 100 * alpha:g}% (Holm). A test"
        f" fails at once below p = {OUTRIGHT:g}, or else if one fresh sample rejects it again. A"
        f" fair generator needs that second sample at most once in {1 / alpha:,.0f} runs, and fails"
        f" at most about once in {1 / alpha**2:,.0f}. A fault that one sample finds with"
        " probability q is reported with probability at least q squared."
    )


def confirmed(
    sample: Callable[[int], Mapping[str, list[Result]]], alpha: float
) -> dict[str, list[JudgedTest]]:
    """By subject: its tests. One that raised an alarm carries its second run as `confirmation`."""

    def run(number: int) -> list[tuple[str, JudgedTest]]:
        results = [(subject, each) for subject, tests in sample(number).items() for each in tests]
        tests = judged([result for _, result in results], alpha)
        return [(subject, test) for (subject, _), test in zip(results, tests, strict=True)]

    first = run(1)
    alarms = [test.verdict == "fail" and (test.p_value or 0) >= OUTRIGHT for _, test in first]
    if any(alarms):
        for alarm, (_, test), (_, again) in zip(alarms, first, run(2), strict=True):
            # A second run that does not apply has cleared nothing.
            if alarm:
                test.verdict = again.verdict if again.p_value is not None else "inconclusive"
                test.confirmation = again
    by_subject: dict[str, list[JudgedTest]] = {}
    for subject, test in first:
        by_subject.setdefault(subject, []).append(test)
    return by_subject
