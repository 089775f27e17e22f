"""Differences as findings, each with a scenario that shows it again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from certification.conform.difference import Difference
from certification.conform.reference_game import FAULTS, RESET
from certification.conform.scenario_file import SavedScenario
from certification.core.findings import Finding
from certification.core.results.conform import Disagreement, Stop
from certification.core.results.explanation import STANDS_FOR, Explanation
from certification.core.wording import counted, listed
from certification.play.scenarios.reference import played
from specs.links import rules_linked_to
from specs.model import Spec
from specs.settings import in_currency

_REMEDY = (
    "Have the supplier correct its game, or the spec if that misstates the rules. `cardcert conform"
    " --scenario` plays the disagreement again."
)
_PARTS_IN_WORDS = {
    "scenarios": "the scenarios",
    "search": "the search",
    "own_cards": "the game's own cards",
    "interruption": "the interruptions",
    "void": "the voids",
}


def the_same_cause(causes: int) -> str:
    return "The same cause shows" if causes == 1 else "The same causes show"


def finding_of(explanation: Explanation) -> Finding:
    message, evidence = (
        f"{explanation.says} {explanation.support}",
        {"changes": explanation.changes},
    )
    return Finding("conform.explanation", "fail", message, _REMEDY, evidence=evidence)


class Ground(NamedTuple):
    """A disagreement, its finding, and the differences that it stands for."""

    disagreement: Disagreement
    finding: Finding
    simplest: Difference
    alike: Sequence[Difference]


@dataclass
class PartFindings:
    """Of one part of the run. It fills as the part goes, so an adapter that dies loses nothing."""

    spec: Spec
    part: str
    tried: int = 0
    findings: list[Finding] = field(default_factory=list)
    grounds: list[Ground] = field(default_factory=list)
    unsteady: list[Difference] = field(default_factory=list)
    """Those that were seen here, but that no one round shows again. `sequences` tells of them."""
    has_ended: bool = False
    stop: Stop | None = None

    @property
    def disagreements(self) -> list[Disagreement]:
        return [ground.disagreement for ground in self.grounds]

    def add(
        self,
        cause: str,
        difference: Difference,
        alike: Sequence[Difference],
        restarts: bool = False,
        recurs: bool = True,
    ) -> None:
        """`difference` is the simplest that shows what all of those do."""
        name = f"{self.part.replace('_', '-')}-{len(self.grounds) + 1}"
        steps = list(difference.steps)
        while resets := [x for x, step in enumerate(steps) if step["move"] == RESET["move"]]:
            steps = steps[resets[-1] + 1 :]
        moves = [step for step in steps if step["move"] not in FAULTS]
        applied = played(in_currency(self.spec, difference.currency), moves).applied()
        scenario = SavedScenario(
            id=name,
            text=f"{cause}. {difference}",
            rules=rules_linked_to(self.spec, applied),
            steps=tuple(difference.steps),
            currency="" if difference.currency == self.spec.currency.code else difference.currency,
            restarts=restarts,
            recurs=recurs,
        )
        disagreement = Disagreement(
            part=self.part,
            cause=cause,
            count=len(alike),
            fact=difference.fact,
            expected=difference.expected,
            found=difference.found,
            scenario=scenario,
        )
        check = f"conform.{self.part}"
        if len(moves) == len(steps) or self.part == "sequence":
            check += f".{difference.subject}"
        message = (
            f"{scenario.text} The scenario {name} {'shows it' if recurs else 'has what was seen'}."
        )
        self.findings.append(Finding(check, "fail", message, _REMEDY))
        self.grounds.append(Ground(disagreement, self.findings[-1], difference, alike))

    def withdraw(self, number: int) -> None:
        """Takes back the disagreement whose simplest difference has that number."""
        ground = next(each for each in self.grounds if each.simplest.number == number)
        self.grounds = [each for each in self.grounds if each is not ground]
        self.findings = [each for each in self.findings if each is not ground.finding]
        self.unsteady += ground.alike

    def point_to(self, sequences: "PartFindings") -> None:
        """Says where the unsteady differences are told."""
        if not self.unsteady:
            return
        errors = {each.error for each in self.unsteady}
        alike = (x.disagreement for x in sequences.grounds if x.simplest.error in errors)
        message = (
            f"In {counted(len(self.unsteady), 'trial')} of {_PARTS_IN_WORDS[self.part]}, the game"
            f" departs from the spec as in {listed((x.scenario.id for x in alike), most=3)}."
        )
        if self.part in ("interruption", "void"):
            self.doubts(f"{message} It may have nothing to do with the {self.part}.")
        else:
            check = f"conform.{self.part}.{self.unsteady[0].subject}"
            self.findings.append(Finding(check, "fail", message, _REMEDY))

    def trace_to(self, causes: Sequence[tuple[Explanation, list[Difference]]]) -> None:
        """The findings that follow wholly from these causes give way to one that points to them."""
        cause_of = {each.number: told.says for told, differences in causes for each in differences}
        traced, numbers = [], set[int]()
        for disagreement, finding, _, alike in self.grounds:
            if all(each.number in cause_of for each in alike):
                disagreement.explained_by = cause_of[alike[0].number]
                numbers.update(each.number for each in alike)
                traced.append((disagreement, finding))
        if not traced:
            return
        count = len(numbers)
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
        if self.tried and not self.grounds and not self.unsteady:
            self.findings.append(Finding(f"conform.{self.part}", "pass", message))

    def leaves_out(self, message: str, what: str = "") -> None:
        check = ".".join(filter(None, ["conform", self.part, what]))
        self.findings.append(Finding(check, "not_assessed", message))

    def stops(self, why: str, not_tried: str) -> None:
        """`why` is a clause, and `not_tried` a noun."""
        self.stop = Stop(self.part, why, not_tried)

    def doubts(self, message: str, remedy: str = "") -> None:
        self.findings.append(Finding(f"conform.{self.part}", "inconclusive", message, remedy))
