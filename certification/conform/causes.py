"""Differences as findings, each with a scenario that shows it again."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import asdict

from certification.conform.reference_game import FAULTS
from certification.conform.trial import Difference
from certification.core.findings import Finding
from certification.core.results.conform import Disagreement
from certification.core.wording import listed
from certification.play.scenarios.generated import GeneratedScenario
from certification.play.scenarios.reference import played
from specs.links import rules_linked_to
from specs.model import Scenario, Spec
from specs.settings import in_currency

_REMEDY = (
    "Have the supplier correct its game, or the spec if that misstates the rules. `cardcert conform"
    " --scenario` plays the disagreement again."
)


@dataclass
class PartFindings:
    """Of one part of the run. It fills as the part goes, so an adapter that dies loses nothing."""

    spec: Spec
    part: str
    tried: int = 0
    findings: list[Finding] = field(default_factory=list)
    disagreements: list[Disagreement] = field(default_factory=list)

    def add(self, cause: str, difference: Difference, count: int) -> None:
        name = f"{self.part.replace('_', '-')}-{len(self.disagreements) + 1}"
        moves = [step for step in difference.steps if step["move"] not in FAULTS]
        applied = played(in_currency(self.spec, difference.currency), moves).applied()
        scenario = Scenario(
            id=name,
            text=f"{cause}. {difference}",
            rules=rules_linked_to(self.spec, applied),
            steps=tuple(difference.steps),
        )
        if difference.currency != self.spec.currency.code:
            scenario = GeneratedScenario(**asdict(scenario), currency=difference.currency)
        self.disagreements.append(
            Disagreement(
                part=self.part,
                cause=cause,
                count=count,
                fact=difference.fact,
                expected=difference.expected,
                found=difference.found,
                scenario=scenario,
            )
        )
        check = f"conform.{self.part}"
        if len(moves) == len(difference.steps):
            check += f".{difference.subject}"
        message = f"{scenario.text} The scenario {name} shows it."
        self.findings.append(Finding(check, "fail", message, _REMEDY))

    def add_by_kind(self, where: str, differences: Iterable[tuple[str, Difference]]) -> None:
        """Each comes with the name of where it showed. The shortest stands for its kind."""
        kinds = defaultdict(list)
        for name, difference in differences:
            kinds[difference.kind].append((name, difference))
        for alike in kinds.values():
            alike.sort(key=lambda each: len(each[1].steps))
            names = listed(dict.fromkeys(name for name, _ in alike), most=3)
            self.add(f"The game departs from the spec {where} {names}", alike[0][1], len(alike))

    def passes(self, message: str) -> None:
        """A part that tried nothing, or that found a disagreement, does not pass."""
        if self.tried and not self.disagreements:
            self.findings.append(Finding(f"conform.{self.part}", "pass", message))

    def leaves_out(self, message: str, what: str = "") -> None:
        check = ".".join(filter(None, ["conform", self.part, what]))
        self.findings.append(Finding(check, "not_assessed", message))

    def doubts(self, message: str, remedy: str = "") -> None:
        self.findings.append(Finding(f"conform.{self.part}", "inconclusive", message, remedy))
