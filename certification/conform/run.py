"""`conform`: each part in turn, as far as the adapter's abilities and its good behaviour allow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from certification.conform.adapter import AdapterError, quoted, running
from certification.conform.causes import PartFindings
from certification.conform.own_cards import play_unforced
from certification.conform.recovery import strike_every_point
from certification.conform.scenarios import play_scenarios
from certification.conform.search import ROUNDS, search
from certification.conform.supplier_game import SupplierGame
from certification.core.findings import Finding, overall, scope
from certification.core.identity import identity
from certification.core.progress import Progress, quietly
from certification.core.results.conform import (
    DEFAULT_ROUNDS,
    DEFAULT_SECONDS,
    Conformance,
    GameUnderTest,
)
from certification.core.workers import Workers
from certification.play.scenarios.generated import every_scenario
from specs.errors import InputError
from specs.json_text import pretty
from specs.model import Scenario, Spec

PARTS = {
    "scenarios": ("stack", "The scenarios"),
    "interruption": ("interrupt", "Interruptions"),
    "void": ("malfunction", "Voids"),
    "search": ("stack", "The search for disagreement"),
    "own_cards": ("own_cards", "The game's own cards"),
}
"""Each with the ability that it needs, and its subject."""


@dataclass(frozen=True)
class ConformOptions:
    command: str
    seed: str
    rounds: int = DEFAULT_ROUNDS
    seconds: float = DEFAULT_SECONDS
    only: Sequence[Scenario] = ()
    """Scenarios to play in place of the whole run."""
    searched: int = ROUNDS
    use_cache: bool = True
    workers: Workers = Workers()
    """For the audit of the rounds that were played."""

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= 3600:
            raise InputError(
                f"--timeout {self.seconds:g}: give more than 0 seconds, and at most 3600."
            )
        if self.rounds < 0:
            raise InputError(f"--rounds {self.rounds}: give 0 or more.")


def make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"--out {out}: cannot make that folder: {error.strerror}.") from None


def file_names(name: str) -> tuple[str, str, str]:
    return f"{name}.transcript.jsonl", f"{name}.own-cards.csv", f"{name}.disagreements.json"


def conform(
    spec: Spec, options: ConformOptions, folder: Path, name: str, progress: Progress = quietly
) -> Conformance:
    """Its files go into the folder, and their names begin with `name`."""
    transcript, history, disagreements = (folder / each for each in file_names(name))
    run, findings, tested = _Run(spec, options, history, progress), [], None
    with transcript.open("wb") as file, running(options.command, file, options.seconds) as adapter:
        try:
            game = SupplierGame(spec, adapter)
            hello = game.hello
            tested = GameUnderTest(
                quoted(hello.name), quoted(str(hello.version)), list(game.can), hello.reference
            )
            findings += run.play(game)
        except AdapterError as error:
            remedy = "Have the supplier mend its adapter. This is no fault of the game's."
            findings.append(Finding("conform.adapter", "inconclusive", str(error), remedy))
            run.stopped()
    findings += (finding for outcome in run.outcomes.values() for finding in outcome.findings)
    findings += run.audited()
    found = [each for outcome in run.outcomes.values() for each in outcome.disagreements]
    if found:
        scenarios = msgspec.to_builtins({"scenarios": [each.scenario for each in found]})
        disagreements.write_bytes(f"{pretty(scenarios)}\n".encode())
    is_ours = tested and tested.is_reference
    findings = [replace(x, source="reference" if is_ours else "supplier") for x in findings]
    return Conformance(
        verdict=overall(findings),
        scope=scope(findings),
        findings=findings,
        spec=identity(spec),
        game=tested,
        seed=options.seed,
        requests=adapter.requests,
        tried={part: outcome.tried for part, outcome in run.outcomes.items()},
        disagreements=found,
        files=[path.name for path in (transcript, history, disagreements) if path.exists()],
    )


class _Run:
    def __init__(
        self, spec: Spec, options: ConformOptions, history: Path, progress: Progress
    ) -> None:
        self._spec, self._options, self._history, self._progress = spec, options, history, progress
        self.outcomes = {
            x: PartFindings(spec, x) for x in (["scenarios"] if options.only else PARTS)
        }
        self._recorded = 0

    def play(self, game: SupplierGame) -> list[Finding]:
        options, progress = self._options, self._progress
        if not {"stack", "own_cards"}.intersection(game.can):
            message = "The adapter can neither stack cards nor tell its own, so no round is judged."
            remedy = "Have the supplier add stack or own_cards to it."
            self.stopped()
            return [Finding("conform.adapter", "inconclusive", message, remedy)]
        scenarios = options.only or (every_scenario(self._spec) if "stack" in game.can else [])

        def own_cards(outcome: PartFindings) -> None:
            if not options.rounds:
                outcome.leaves_out("The game's own cards: no rounds were asked for.")
                return
            self._recorded = play_unforced(
                game, outcome, options.rounds, options.seed, self._history, progress
            )

        def voids(outcome: PartFindings) -> None:
            resumes = "interrupt" in game.can and not self.outcomes["interruption"].disagreements
            strike_every_point(game, outcome, "malfunction", options.seed, resumes)

        plays: dict[str, Callable[[PartFindings], None]] = {
            "scenarios": lambda x: play_scenarios(game, x, scenarios),
            "interruption": lambda x: strike_every_point(game, x, "interrupt", options.seed),
            "void": voids,
            "search": lambda x: search(
                game, x, scenarios, options.seed, progress, options.searched
            ),
            "own_cards": own_cards,
        }
        progress("Playing scenarios and faults", 0, 1)
        for part, outcome in self.outcomes.items():
            ability, subject = PARTS[part]
            if ability in game.can:
                plays[part](outcome)
            else:
                outcome.leaves_out(f"{subject}: the adapter lacks {ability}.")
        return []

    def stopped(self) -> None:
        for part, outcome in self.outcomes.items():
            if not outcome.findings:
                outcome.leaves_out(f"{PARTS[part][1]}: the run stopped short.")

    def audited(self) -> list[Finding]:
        if not self._recorded:
            return []
        from certification.audit.history.audit import Options, audit

        # A slow solve would buy nothing with so few rounds as the default.
        solve = self._options.rounds > DEFAULT_ROUNDS
        options = Options(solve=solve, use_cache=self._options.use_cache)
        result = audit(self._spec, [self._history], options, self._options.workers, self._progress)
        return [replace(x, id=f"conform.{x.id}") for x in result.grouped_findings()]
