"""What a certification needs and this run did not look at, so that no verdict hides it."""

from collections.abc import Iterator

from certification.findings import Finding
from certification.wording import counted
from specs.model import Spec

_ALWAYS = {
    "supplier.game": "No data from the supplier's own game was examined, only its rules.",
    "standard.other_clauses": "Clauses that no finding cites were not examined.",
}
_BY_RULE = {
    "screen": ("rules.screen", "on what the screen shows"),
}


def unassessed(spec: Spec) -> Iterator[Finding]:
    for method, (check, subject) in _BY_RULE.items():
        if rules := [rule.id for rule in spec.rules if rule.tested_by == method]:
            message = f"Not exercised: {counted(len(rules), 'rule')} {subject}."
            yield Finding(check, "not_assessed", message, evidence={"rules": rules})
    for check, message in _ALWAYS.items():
        yield Finding(check, "not_assessed", message)
