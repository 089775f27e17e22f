"""What explains the faults of a history, and which findings it takes the place of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from certification.audit.causes.changes import explanations
from certification.audit.causes.history import SettledHistory
from certification.core.findings import Finding
from certification.core.progress import Progress
from certification.core.results.explanation import Explanation
from specs.model import Spec, Value
from specs.settings import show_value


@dataclass
class Diagnosis:
    explanations: list[Explanation] = field(default_factory=list)
    matches: list[str] = field(default_factory=list)
    """Each change that would by itself make every round right, as NAME=VALUE."""
    has_wrong_rounds: bool = False

    def add_the_meter(self, changes: Sequence[tuple[str, Value]]) -> None:
        """Each of these would by itself explain all of the meter's faults."""
        if not self.has_wrong_rounds:
            self.matches = [f"{name}={show_value(value)}" for name, value in changes]

    def applied_to(self, checks: Sequence[Finding]) -> list[Finding]:
        """Its own findings, and then the audit's other checks in their light."""
        return [*self._findings(), *checks]

    def _findings(self) -> Iterator[Finding]:
        if self.matches:
            what = "round is settled" if self.has_wrong_rounds else "meter moves"
            yield Finding(
                "history.explanation",
                "fail",
                f"The history matches {' or '.join(self.matches)}: with that one change, every"
                f" {what} rightly.",
                "Have the supplier publish that, or correct its game.",
            )


def diagnose(history: SettledHistory, progress: Progress) -> Diagnosis:
    sample = history.settlement.sample
    if not sample.has_wrong_rounds:
        return Diagnosis()
    progress("Looking for an explanation", 0, 1)

    def conforms(spec: Spec) -> bool:
        return not history.settle(spec, history.batches()).sample.has_wrong_rounds

    wrong = [(x.mapping, x.row) for x in sample.rows() if x.kind.is_wrong]
    changes = explanations(history.spec, wrong, conforms)
    return Diagnosis([], [f"{name}={show_value(value)}" for name, value in changes], True)
