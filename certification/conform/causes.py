"""Differences as findings, each with a scenario that shows it again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import asdict

from certification.conform.difference import Difference
from certification.conform.reference_game import FAULTS
from certification.core.findings import Finding
from certification.core.results.conform import Disagreement
from certification.core.results.explanation import STANDS_FOR, Explanation
from certification.core.wording import counted, listed
from certification.play.scenarios.generated import GeneratedScenario
from certification.play.scenarios.reference import played
from specs.links import rules_linked_to
from specs.model import Scenario, Spec
from specs.settings import in_currency

_REMEDY = (
    "Have the supplier correct its game, or the spec if that misstates the rules. `cardcert conform"
    " --scenario` plays the disagreement again."
)
_PARTS_IN_WORDS = {
    "scenarios": "the scenarios",
    "search": "the search",
    "own_cards": "the game's own cards",
}


def the_same_cause(causes: int) -> str:
    return "The same cause shows" if causes == 1 else "The same causes show"


def finding_of(explanation: Explanation) -> Finding:
    message, evidence = (
        f"{explanation.says} {explanation.support}",
        {"changes": explanation.changes},
    )
    return Finding("conform.explanation", "fail", message, _REMEDY, evidence=evidence)


@dataclass
class PartFindings:
    """Of one part of the run. It fills as the part goes, so an adapter that dies loses nothing."""

    spec: Spec
    part: str
    tried: int = 0
    findings: list[Finding] = field(default_factory=list)
    disagreements: list[Disagreement] = field(default_factory=list)
    _grounds: list[tuple[Finding, Sequence[Difference]]] = field(default_factory=list)
    """Of each disagreement: its finding, and the differences that it stands for."""

    def add(self, cause: str, difference: Difference, alike: Sequence[Difference]) -> None:
        """`difference` is the simplest that shows what all of those do."""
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
                count=len(alike),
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
        self._grounds.append((self.findings[-1], alike))

    def trace_to(self, causes: Sequence[tuple[Explanation, list[Difference]]]) -> None:
        """The findings that follow wholly from these causes give way to one that points to them."""
        cause_of = {id(each): told.says for told, differences in causes for each in differences}
        traced = []
        for disagreement, (finding, alike) in zip(self.disagreements, self._grounds, strict=True):
            if all(id(each) in cause_of for each in alike):
                disagreement.explained_by = cause_of[id(alike[0])]
                traced.append((disagreement, finding))
        if not traced:
            return
        count = sum(disagreement.count for disagreement, _ in traced)
        names = listed((disagreement.scenario.id for disagreement, _ in traced), most=3)
        message = (
            f"{the_same_cause(len(causes))} in {counted(count, 'trial')} of"
            f" {_PARTS_IN_WORDS[self.part]}, such as {names}."
        )
        check, *also = dict.fromkeys(finding.id for _, finding in traced)
        others = [x for x in self.findings if all(x is not finding for _, finding in traced)]
        self.findings = [
            Finding(check, "fail", message, _REMEDY, evidence={STANDS_FOR: also}),
            *others,
        ]

    def add_by_kind(self, where: str, differences: Iterable[tuple[str, Difference]]) -> None:
        """Each comes with the name of where it showed. The shortest stands for its kind."""
        kinds = defaultdict(list)
        for name, difference in differences:
            kinds[difference.kind].append((name, difference))
        for alike in kinds.values():
            alike.sort(key=lambda each: len(each[1].steps))
            names = listed(dict.fromkeys(name for name, _ in alike), most=3)
            self.add(
                f"The game departs from the spec {where} {names}",
                alike[0][1],
                [x for _, x in alike],
            )

    def passes(self, message: str) -> None:
        """A part that tried nothing, or that found a disagreement, does not pass."""
        if self.tried and not self.disagreements:
            self.findings.append(Finding(f"conform.{self.part}", "pass", message))

    def leaves_out(self, message: str, what: str = "") -> None:
        check = ".".join(filter(None, ["conform", self.part, what]))
        self.findings.append(Finding(check, "not_assessed", message))

    def doubts(self, message: str, remedy: str = "") -> None:
        self.findings.append(Finding(f"conform.{self.part}", "inconclusive", message, remedy))
