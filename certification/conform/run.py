"""`conform`: each part in turn, as far as the adapter's abilities and its good behaviour allow."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from certification.conform.adapter import AdapterError, quoted, running
from certification.conform.causes import PartFindings, finding_of, the_same_cause
from certification.conform.explaining import explain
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
from certification.core.results.explanation import STANDS_FOR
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
_NO_CARDS = Finding(
    "conform.adapter",
    "inconclusive",
    "The adapter can neither stack cards nor tell its own, so no round is judged.",
    "Have the supplier add stack or own_cards to it.",
)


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
    parts = {x: PartFindings(spec, x) for x in (["scenarios"] if options.only else PARTS)}
    findings, tested, recorded, played = [], None, 0, []
    with transcript.open("wb") as file, running(options.command, file, options.seconds) as adapter:
        try:
            game = SupplierGame(spec, adapter)
            hello, played = game.hello, game.played
            tested = GameUnderTest(
                quoted(hello.name), quoted(str(hello.version)), list(game.can), hello.reference
            )
            if "stack" in game.can or "own_cards" in game.can:
                recorded = _play(game, parts, options, history, progress)
            else:
                findings.append(_NO_CARDS)
        except AdapterError as error:
            remedy = "Have the supplier mend its adapter. This is no fault of the game's."
            findings.append(Finding("conform.adapter", "inconclusive", str(error), remedy))
    has_stopped = bool(findings)
    progress("Looking for the cause", 0, 1)
    causes = explain(spec, played)
    explanations = [explanation for explanation, _ in causes]
    findings += map(finding_of, explanations)
    for part, outcome in parts.items():
        outcome.trace_to(causes)
        if has_stopped and not outcome.findings:
            outcome.leaves_out(f"{PARTS[part][1]}: the run stopped short.")
        findings += outcome.findings
    if recorded:
        findings += _audited(spec, history, options, progress, len(causes))
    found = [each for outcome in parts.values() for each in outcome.disagreements]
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
        tried={part: outcome.tried for part, outcome in parts.items()},
        disagreements=found,
        explanations=explanations,
        files=[path.name for path in (transcript, history, disagreements) if path.exists()],
    )


def _play(
    game: SupplierGame,
    parts: dict[str, PartFindings],
    options: ConformOptions,
    history: Path,
    progress: Progress,
) -> int:
    """Fills each part's findings, and gives the number of rounds that the history holds."""
    scenarios = options.only or (every_scenario(game.spec) if "stack" in game.can else [])
    seed, recorded = options.seed, 0
    progress("Playing scenarios and faults", 0, 1)
    for part, outcome in parts.items():
        ability, subject = PARTS[part]
        if ability not in game.can:
            outcome.leaves_out(f"{subject}: the adapter lacks {ability}.")
        elif part == "scenarios":
            play_scenarios(game, outcome, scenarios)
        elif part == "interruption":
            strike_every_point(game, outcome, "interrupt", seed)
        elif part == "void":
            resumes = "interrupt" in game.can and not parts["interruption"].disagreements
            strike_every_point(game, outcome, "malfunction", seed, resumes)
        elif part == "search":
            search(game, outcome, scenarios, seed, progress, options.searched)
        elif options.rounds:
            recorded = play_unforced(game, outcome, options.rounds, seed, history, progress)
        else:
            outcome.leaves_out(f"{subject}: no rounds were asked for.")
    return recorded


def _audited(
    spec: Spec, history: Path, options: ConformOptions, progress: Progress, causes: int
) -> list[Finding]:
    from certification.audit.history.audit import Options, audit
    from certification.ingest.mapping import Mapping

    # A slow solve would buy nothing with so few rounds as the default.
    solve = options.rounds > DEFAULT_ROUNDS
    # One player had every deal to herself, so that no live table can explain a repeat.
    alone = Mapping(constants={"player": "tester"})
    auditing = Options(alone, solve=solve, use_cache=options.use_cache)
    result = audit(replace(spec, live_dealer=False), [history], auditing, options.workers, progress)
    findings = []
    for each in result.grouped_findings():
        if STANDS_FOR in each.evidence and (causes or each.verdict != "fail"):
            # The trials have told of these rounds, and this history cannot have been misread.
            lead = the_same_cause(causes) if causes else "The game's departures show"
            message = f"{lead} in the audit of its own cards."
            each = Finding(each.id, "fail", message, evidence=each.evidence)
        findings.append(replace(each, id=f"conform.{each.id}"))
    return findings
