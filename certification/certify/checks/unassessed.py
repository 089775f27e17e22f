"""What a certification needs and this run did not look at, so that no verdict hides it."""

from collections.abc import Iterator, Sequence

from certification.core.findings import Finding
from certification.core.wording import counted
from specs.model import Spec

_FROM_THE_SUPPLIER = {
    "sheet.": ("sheet.hash", "The rule sheet was not given, so the spec's word is taken for it."),
    "history.": ("supplier.game", "No hand history from the supplier's own game was examined."),
    "sample.cards": ("sample.cards", "No sample of the supplier's deals of this game was tested."),
    "sample.bits": ("sample.bits", "No sample of the supplier's raw bits was tested."),
}


def unassessed(spec: Spec, findings: Sequence[Finding]) -> Iterator[Finding]:
    if rules := [rule.id for rule in spec.rules if rule.tested_by == "screen"]:
        message = f"Not seen on the supplier's screen: {counted(len(rules), 'rule')}."
        yield Finding("rules.screen", "not_assessed", message, evidence={"rules": rules})
    theirs = [finding for finding in findings if finding.source != "reference"]
    for start, (check, message) in _FROM_THE_SUPPLIER.items():
        if not any(finding.id.startswith(start) for finding in theirs):
            yield Finding(check, "not_assessed", message)
