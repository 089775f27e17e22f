"""An audit's faults as findings, rows and totals. There may be millions, so they are streamed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO

from certification.audit.causes.diagnosis import (
    ACROSS_ROWS,
    EXPLANATION,
    MAPPING,
    TO_MEND,
    Diagnosis,
    check_of,
    to_answer,
)
from certification.audit.history.fault_words import (
    CAUSES,
    PARTS_OF_A_FAULT,
    explained,
    finding_of,
    verdict_of,
)
from certification.audit.settling.fault_store import UNREADABLE, FaultStore, Placed
from certification.core.findings import Finding, Scope, Verdict, overall, scope
from certification.core.results.audit import AuditSummary, CauseSummary
from certification.core.results.explanation import STANDS_FOR, Explanation
from certification.core.wording import counted
from certification.report.spreadsheets import write_csv
from certification.report.table import Cell, Number

_MOVE_MONEY = ("paid", "refund")


@dataclass(frozen=True)
class Audit:
    summary: AuditSummary
    store: FaultStore
    checks: list[Finding]
    """Those that are about no one round."""
    diagnosis: Diagnosis

    @property
    def _names(self) -> list[str]:
        return [file.name for file in self.summary.files]

    def write_faults(self, file: BinaryIO) -> None:
        write_csv(file, self._fault_rows())

    def findings(self) -> Iterator[Finding]:
        """Each fault that was itemised, then one for those of each cause that were only counted."""
        names = self._names
        for placed in self.store.faults():
            yield finding_of(placed, names, self.diagnosis)
        for cause in self.summary.causes:
            if cause.counted:
                message = f"{cause.about}: {counted(cause.counted, 'more finding')}, not itemised."
                evidence = {"cause": cause.cause, "counted": cause.counted}
                yield Finding(f"history.{cause.cause}", cause.verdict, message, evidence=evidence)
        yield from self.checks

    def grouped_findings(self) -> list[Finding]:
        """With one for each cause, in place of its rounds' and its explanation's."""
        checks = (x for x in self.checks if x.id not in (EXPLANATION, MAPPING))
        return [*map(self._of_a_cause, self.summary.causes), *checks]

    def _of_a_cause(self, cause: CauseSummary) -> Finding:
        money, totals = self.summary.spec.currency.format, counted(cause.count, "finding")
        if cause.overpaid_minor:
            totals += f", {money(cause.overpaid_minor)} overpaid"
        if cause.underpaid_minor:
            totals += f", {money(cause.underpaid_minor)} underpaid"
        totals += "."
        if cause.counted:
            totals += f" Of those, {cause.counted:,} were counted and not itemised."
        first = f" First: {cause.first}" if cause.first else ""
        check, (_, remedy) = f"history.{cause.cause}", CAUSES[cause.cause]
        rule = f" (rule {cause.rule})" if cause.rule else ""
        for each in self.summary.explanations:
            if each.says == cause.says:
                message = f"{each.says} {each.support} {cause.about}{rule}: {totals}{first}"
                remedy = to_answer(each) if each.is_a_question else TO_MEND
                others = [check_of(each)]
                others += (f"history.{name}" for name in cause.also)
                return Finding(check, cause.verdict, message, remedy, evidence={STANDS_FOR: others})
        if cause.cause == "paid" and not cause.rule and cause.first:
            totals += " The total is wrong, and these rounds do not show which part of it."
        if cause.regularity:
            totals += f" {cause.regularity}"
        if self.diagnosis.misread and cause.verdict == "fail" and cause.cause in _MOVE_MONEY:
            totals += " They are wrong however the file is read, but the sums rest on that."
        if self.diagnosis.card_order and cause.verdict == "fail" and cause.cause == "paid":
            totals += " The sort does not explain them, but the sums may rest on it."
        if self.diagnosis.is_barely_read and cause.cause not in (UNREADABLE, *ACROSS_ROWS):
            totals += " So few rows could be read that even those may have been misread."
            remedy = "Mend the rows that cannot be read, and audit again."
        return Finding(check, cause.verdict, f"{cause.about}{rule}: {totals}{first}", remedy)

    def _fault_rows(self) -> Iterator[Sequence[Cell]]:
        yield ("file", "line", "round_id", "verdict", *PARTS_OF_A_FAULT)
        names = self._names
        for placed in self.store.faults():
            (_, file, line, round_id, fault), explanation = explained(placed, self.diagnosis)
            verdict = verdict_of(fault.cause, explanation, self.diagnosis)
            said = [fault.cause, fault.rule, fault.expected, fault.found]
            yield [
                names[file],
                Number(line),
                round_id,
                verdict,
                *said,
                Number(fault.at_stake_minor),
            ]
        for cause in self.summary.causes:
            if cause.counted:
                more = f"{counted(cause.counted, 'more finding')}, counted and not itemised"
                yield ["", "", "", cause.verdict, cause.cause, cause.rule, "", more, ""]


@dataclass
class _Group:
    """The faults that have one explanation, or else one cause and one rule."""

    explanation: Explanation | None
    rule: str
    first: Placed | None
    causes: Counter[str] = field(default_factory=Counter)
    counted: int = 0
    over_minor: int = 0
    under_minor: int = 0

    def add(self, cause: str, faults: int, over_minor: int, under_minor: int) -> None:
        self.causes[cause] += faults
        if cause in _MOVE_MONEY and not (self.explanation and self.explanation.is_a_question):
            self.over_minor += over_minor
            self.under_minor += under_minor


def causes_of(store: FaultStore, names: list[str], diagnosis: Diagnosis) -> list[CauseSummary]:
    """Those that are explained come first, and then the commonest."""
    causes = []
    for group in _groups(store, diagnosis):
        explanation = group.explanation
        # A wrong pay shows in the win and in what follows from it, and the money tells the most.
        cause, *also = sorted(group.causes, key=lambda x: (x not in _MOVE_MONEY, -group.causes[x]))
        summary = CauseSummary(
            cause=cause,
            about=CAUSES[cause][0],
            rule=group.rule,
            verdict=verdict_of(cause, explanation, diagnosis),
            count=group.causes.total(),
            overpaid_minor=group.over_minor,
            underpaid_minor=group.under_minor,
            first=finding_of(group.first, names, diagnosis).message if group.first else "",
            says=explanation.says if explanation else "",
            also=also,
            counted=group.counted,
            regularity=diagnosis.regularity if cause == "paid" else "",
        )
        causes.append(summary)
    return sorted(causes, key=lambda x: (not x.says, -x.count, x.cause, x.rule))


def _groups(store: FaultStore, diagnosis: Diagnosis) -> list[_Group]:
    groups: dict[tuple[str, str], _Group] = {}

    def group_of(
        explanation: Explanation | None, cause: str, rule: str, first: Placed | None
    ) -> _Group:
        key = (explanation.says, "") if explanation else (cause, rule)
        if key not in groups:
            rule = explanation.rule if explanation and explanation.shown else rule
            groups[key] = _Group(explanation, rule, first)
        return groups[key]

    for stored in store.groups():
        cause, over_minor, under_minor = stored.cause, stored.over_minor, stored.under_minor
        for placed in store.faults(stored):
            explanation = diagnosis.explanation_of(cause, placed.row)
            group = group_of(explanation, cause, stored.rule, placed)
            group.first = min(group.first or placed, placed, key=lambda x: (x.file, x.line))
            amount_minor = placed.fault.at_stake_minor
            over, under = max(0, amount_minor), max(0, -amount_minor)
            group.add(cause, 1, over, under)
            over_minor, under_minor = over_minor - over, under_minor - under
        if stored.counted:
            group = group_of(diagnosis.explanation_of_the_counted(cause), cause, stored.rule, None)
            group.add(cause, stored.counted, over_minor, under_minor)
            group.counted += stored.counted
    return list(groups.values())


def judged_with(checks: list[Finding], causes: list[CauseSummary]) -> tuple[Verdict, Scope]:
    """Each fault of a round counts as a check of its own."""
    counts = scope(checks)
    for cause in causes:
        counts[cause.verdict] += cause.count
    if counts["fail"]:
        return "fail", counts
    return "inconclusive" if counts["inconclusive"] else overall(checks), counts
