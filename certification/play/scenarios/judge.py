"""Judge one scenario.

It is always played with the values that it was written for, against its written results. Where
the spec has other values it is played with those too, against its family's scenario model.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from certification.core.family import scenario_model_of
from certification.core.findings import Verdict
from certification.core.interface.driver import Facts, play_steps
from certification.core.wording import listed
from certification.play.scenarios.generated import GeneratedScenario, offered_to
from certification.play.scenarios.reference import STOPS, ReferenceDriver
from specs.families import FAMILIES
from specs.model import Scenario, ScenarioStep, Spec, Value
from specs.settings import scenario_limits_of, show_value, values_of, with_values

_AMOUNTS_WON = {"win_minor", "wins_minor", "returns_minor", "paid_minor"}
_ABSENT = object()


@dataclass(frozen=True)
class ScenarioResult:
    scenario: Scenario
    verdict: Verdict
    faults: tuple[str, ...] = ()
    edited: dict[str, Value] = field(default_factory=dict)
    """The spec's values that it was checked against in place of the written ones."""
    applied: frozenset[str] = frozenset()
    """The behaviours that the engine applied in it."""
    lines: frozenset[str] = frozenset()
    """The pay lines that it paid."""

    @property
    def generated(self) -> bool:
        return isinstance(self.scenario, GeneratedScenario)

    @property
    def label(self) -> str:
        if self.generated:
            return "generated"
        if not self.edited:
            return "as written"
        values = (f"{name}={show_value(value)}" for name, value in self.edited.items())
        return f"checked against edited {listed(values)}"


def run_scenario(spec: Spec, scenario: Scenario) -> ScenarioResult:
    spec = offered_to(spec, scenario)
    values, named = values_of(spec), scenario.depends_on | scenario.under
    if unusable := [name for name in named if values.get(name, "jackpot") == "jackpot"]:
        fault = f"it names {listed(unusable)}, for which this spec has no value"
        return ScenarioResult(scenario, "inconclusive", (fault,))

    written_for = written_values(spec, scenario)
    driver = ReferenceDriver(with_values(spec, written_for))
    as_written = play_steps(driver, scenario.steps)
    faults = list(broken_expectations(scenario.steps, as_written))
    if faults and (rule := _refusal_of_a_withdrawn_bet(spec, as_written)):
        fault = f"it makes a bet that this spec does not offer ({rule}), so remove it"
        return ScenarioResult(scenario, "inconclusive", (fault,))

    actual = values | scenario.under
    edited = {
        name: actual[name] for name in actual if written_for.get(name, actual[name]) != actual[name]
    }
    observed = as_written
    if edited:
        edited_spec = with_values(spec, scenario.under)
        driver = ReferenceDriver(edited_spec)
        observed = play_steps(driver, scenario.steps)
        due = play_steps(scenario_model_of(edited_spec), scenario.steps)
        faults += _differences(scenario.steps, due, observed)
        if observed == as_written:  # The limits that all scenarios share did not matter here.
            edited = {name: value for name, value in edited.items() if name in named}

    verdict: Verdict = "fail" if faults else "pass"
    applied, lines = frozenset(driver.applied()), _lines_paid(scenario, observed)
    return ScenarioResult(scenario, verdict, tuple(faults), edited, applied, lines)


def _refusal_of_a_withdrawn_bet(spec: Spec, observed: list[Facts]) -> str | None:
    """The rules of a withdrawn bet are the only ones that the engine cites and a spec may lack."""
    required = set(FAMILIES[spec.family].cited_rules(spec))
    refusals = (facts["refused"] for facts in observed if "refused" in facts)
    return next((rule for rule in refusals if rule not in required), None)


def written_values(spec: Spec, scenario: Scenario) -> dict[str, Value]:
    """Those that its expected results hold for, whatever the spec has."""
    shared = {} if isinstance(scenario, GeneratedScenario) else scenario_limits_of(spec)
    return shared | scenario.depends_on | scenario.under


def broken_expectations(steps: Sequence[ScenarioStep], observed: list[Facts]) -> Iterator[str]:
    """A step must be accepted unless it expects otherwise, and show all that it expects."""
    expected = [step.get("expect", {}) for step in steps]
    shown = [
        {name: value for name, value in facts.items() if name in expect or name in STOPS}
        for expect, facts in zip(expected, observed, strict=True)
    ]
    return _differences(steps, expected, shown)


def _differences(
    steps: Iterable[ScenarioStep], expected: list[Facts], found: list[Facts]
) -> Iterator[str]:
    def show(facts: Facts, name: str) -> str:
        return json.dumps(facts[name]) if name in facts else "none"

    for number, (step, wanted, got) in enumerate(zip(steps, expected, found, strict=True), start=1):
        for name in wanted | got:
            if wanted.get(name, _ABSENT) != got.get(name, _ABSENT):
                yield (
                    f"step {number} ({step['move']}), {name}: expected {show(wanted, name)}, found"
                    f" {show(got, name)}"
                )


def _lines_paid(scenario: Scenario, observed: list[Facts]) -> frozenset[str]:
    """A line counts only where the step also says what money it expects."""
    paid: set[str] = set()
    for step, facts in zip(scenario.steps, observed, strict=True):
        if not _AMOUNTS_WON.isdisjoint(step.get("expect", {})):
            lines = facts.get("lines", ())
            pairs = lines.items() if isinstance(lines, dict) else (("base", x) for x in lines)
            paid |= {f"{wager}.{line}" for wager, line in pairs}
    return frozenset(paid)
