"""From each rule, pay line and value of a spec to the evidence for it, as JSON."""

from typing import Any

import msgspec

from certification.audit.coverage import Coverage, verdict_of
from certification.audit.scenarios import ScenarioResult
from certification.findings import Finding
from specs.model import Spec


def traceability(spec: Spec, coverage: Coverage, replayed: Finding) -> dict[str, Any]:
    def tested(results: list[ScenarioResult]) -> dict[str, Any]:
        return {"verdict": verdict_of(results), "scenarios": [x.scenario.id for x in results]}

    def untested(method: str) -> dict[str, Any]:
        verdict = replayed.verdict if method == "replay" else "not_assessed"
        return {"verdict": verdict, "scenarios": []}

    plain = msgspec.to_builtins
    return {
        "rules": [
            plain(rule)
            | {"tested_by": rule.tested_by}
            | (
                tested(coverage.rules[rule.id])
                if rule.id in coverage.rules
                else untested(rule.tested_by)
            )
            for rule in spec.rules
        ],
        "pay_lines": [
            plain(line) | {"id": name} | tested(coverage.lines[name])
            for name, line in spec.pay_lines()
        ],
        "limits": plain(spec.limits),
        "readings": plain(spec.readings),
        "defects": plain(spec.defects),
        "scenarios": [
            {"id": x.scenario.id, "verdict": x.verdict, "label": x.label, "edited": x.edited}
            for x in coverage.results
        ],
    }
