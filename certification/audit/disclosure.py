"""Whether the rule sheet tells the player all that it must."""

from certification.findings import Finding
from certification.wording import counted, listed
from specs.model import Defect, Spec
from specs.settings import settings_of

_MALFUNCTION_RULES = {
    "malfunction.voids": "that a malfunction voids the round",
    "malfunction.refund": "that a void refunds every stake",
}
_OMISSION = "Fails if the spec had to assume what the sheet does not give."


def check_disclosure(spec: Spec) -> list[Finding]:
    # A defect that names a check is left to that check, so that mending the game mends both.
    noted = [_noted(x) for x in spec.defects if x.severity == "finding" and not x.computed_by]
    if spec.sheet is None:
        message = "The spec names no rule sheet, so what players are told could not be judged."
        mend = "Record the published sheet, and give each value its basis in it."
        return [Finding("rules.sheet", "inconclusive", message, mend, path="$.sheet"), *noted]
    return [_stated(spec, "pay"), _stated(spec, "limit"), _malfunction(spec), *noted]


def _stated(spec: Spec, kind: str) -> Finding:
    settings = [setting for setting in settings_of(spec).values() if setting.kind == kind]
    missing = [setting.name for setting in settings if setting.sheet_basis == "assumed"]
    total = counted(len(settings), kind)
    if not missing:
        message = f"The sheet gives all {total}."
        return Finding(f"rules.{kind}s_stated", "pass", message, decision_rule=_OMISSION)
    part = "The pay table is missing or incomplete" if kind == "pay" else "Limits are missing"
    return Finding(
        f"rules.{kind}s_stated",
        "fail",
        f"{part}: the sheet does not give {len(missing)} of the {total}, so {listed(missing)}"
        " had to be assumed.",
        "Publish the whole pay table." if kind == "pay" else "State each of these in the rules.",
        _OMISSION,
        {"assumed": missing},
    )


def _malfunction(spec: Spec) -> Finding:
    given = {rule.id for rule in spec.rules if rule.basis != "assumed"}
    if unsaid := [words for rule, words in _MALFUNCTION_RULES.items() if rule not in given]:
        message = f"The sheet does not say {', or '.join(unsaid)}."
        mend = "Define a malfunction, and say that it voids the round and refunds every stake."
        return Finding("rules.malfunction", "fail", message, mend, _OMISSION)
    message = f"The sheet says {listed(_MALFUNCTION_RULES.values())}."
    return Finding("rules.malfunction", "pass", message, decision_rule=_OMISSION)


def _noted(defect: Defect) -> Finding:
    return Finding(
        f"defect.{defect.id}",
        "fail",
        defect.text,
        defect.remedy,
        "Recorded in the spec from a reading of the sheet, not computed.",
        {"sheet_lines": list(defect.sheet_lines)},
    )
