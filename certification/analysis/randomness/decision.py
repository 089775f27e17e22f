"""One decision from all the tests of a battery, by Holm's method."""

from collections.abc import Sequence

from certification.core.account import narrowing
from certification.core.findings import Finding, Verdict
from certification.core.results.battery import JudgedTest
from rng.battery.multiple_testing import holm
from rng.battery.result import Result

ALPHA = 0.01
"""The significance level of a run: the family-wise error rate of all its tests."""


def rule(alpha: float = ALPHA) -> str:
    return (
        f"All the tests are judged together at {100 - 100 * alpha:g}% (Holm), so a fair source"
        f" fails at most once in {1 / alpha:,.0f} runs. A fault too slight for the sample passes,"
        " and passing never shows that a source is unpredictable."
    )


def judged(results: Sequence[Result], alpha: float = ALPHA) -> list[JudgedTest]:
    """Each result with its adjusted p-value and verdict."""
    adjusted = iter(holm([result.p_value for result in results if result.p_value is not None]))
    tests = []
    for result in results:
        p_value = None if result.p_value is None else next(adjusted)
        verdict: Verdict = "not_assessed" if result.needs else "not_applicable"
        if p_value is not None:
            verdict = "fail" if p_value <= alpha else "pass"
        tests.append(
            JudgedTest(
                result.id,
                verdict,
                result.sample_size,
                result.statistic,
                result.p_value,
                p_value,
                list(result.p_values),
                result.needs,
                result.statistics,
                result.streams,
                result.proportion_passing,
                result.uniformity_p_values,
            )
        )
    return tests


def p_in_words(p_value: float) -> str:
    return "p < 1e-300" if p_value < 1e-300 else f"p = {p_value:.2g}"


def finding_for(test: JudgedTest, unit: str) -> Finding:
    name, verdict = test.id, test.verdict
    decisive = test.confirmation or test
    if verdict == "not_assessed":
        return narrowing(f"rng.{name}", f"{name} needs {test.needs:,} {unit}.")
    if verdict == "inconclusive":
        message = f"{name} raised an alarm, and did not apply to the fresh sample."
    elif verdict == "not_applicable":
        why = "the walk has too few cycles" if unit == "bits" else f"it says nothing of such {unit}"
        message = f"{name} does not apply: {why}."
    else:
        message = (
            f"{name} {'fails' if verdict == 'fail' else 'passes'} on {test.sample_size:,}"
            f" {unit}: adjusted {p_in_words(decisive.adjusted_p_value or 0)}."
        )
    remedy = "Mend the generator or the way that it is scaled." if verdict == "fail" else ""
    return Finding(f"rng.{name}", verdict, message, remedy)
