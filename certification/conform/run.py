"""`conform`: each part in turn, as far as the adapter's abilities and its good behaviour allow."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from certification.conform.adapter import AdapterError, Launcher, quoted
from certification.conform.audited import findings_of_the_audit, with_the_stakes_named
from certification.conform.causes import PartFindings, finding_of
from certification.conform.debits import wrong_debits
from certification.conform.difference import Difference
from certification.conform.explaining import explain
from certification.conform.own_cards import Unforced, play_unforced
from certification.conform.recovery import strike_every_point
from certification.conform.scenarios import play_scenarios
from certification.conform.search import ROUNDS, search
from certification.conform.sequences import follow_up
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
from certification.core.results.explanation import Explanation
from certification.core.wording import counted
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
    solve: bool = True
    """Whether that audit may run a family's slow solve, without which it misses many a rig."""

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
    findings, game, unforced = [], None, Unforced()
    sequences, unsteady = PartFindings(spec, "sequence"), set[int]()
    with (
        transcript.open("wb") as file,
        closing(Launcher(options.command, file, options.seconds)) as launcher,
    ):
        try:
            game = SupplierGame(spec, launcher)
            if "stack" in game.can or "own_cards" in game.can:
                unforced = _play(game, parts, options, history, progress)
            else:
                findings.append(_NO_CARDS)
                _stop(parts, "the adapter gives no cards", options)
        except AdapterError as error:
            remedy = "Have the supplier mend its adapter. This is no fault of the game's."
            findings.append(Finding("conform.adapter", "inconclusive", str(error), remedy))
            _stop(parts, "the adapter failed", options)
        if game and not options.only:
            sequences, unsteady = follow_up(game, parts, progress)

    progress("Looking for the cause", 0, 1)
    causes = _causes(game, unsteady) if game else []
    explanations = [explanation for explanation, _ in causes]
    findings += [*map(finding_of, explanations), *sequences.findings]
    for outcome in parts.values():
        outcome.trace_to(causes)
        outcome.point_to(sequences)
        if stop := outcome.stop:
            message = f"Stopped early, since {stop.why}. Not tried: {stop.not_tried}."
            outcome.leaves_out(
                f"{PARTS[stop.part][1]}. {message}", "stopped" * bool(outcome.findings)
            )
        findings += outcome.findings
    found = [each for outcome in (sequences, *parts.values()) for each in outcome.disagreements]
    if unforced.recorded:
        audited, of_rounds = _audited(spec, history, options, progress)
        if of_rounds:
            findings = [x for x in findings if (x.id, x.verdict) != ("conform.own_cards", "pass")]
        findings += findings_of_the_audit(audited, of_rounds, unforced, len(causes), bool(found))
    if found:
        scenarios = msgspec.to_builtins({"scenarios": [each.scenario for each in found]})
        disagreements.write_bytes(f"{pretty(scenarios)}\n".encode())
    tested = _described(game) if game else None
    is_ours = tested and tested.is_reference
    findings = [replace(x, source="reference" if is_ours else "supplier") for x in findings]
    return Conformance(
        verdict=overall(findings),
        scope=scope(findings),
        findings=findings,
        spec=identity(spec),
        game=tested,
        seed=options.seed,
        requests=launcher.requests,
        tried={part: outcome.tried for part, outcome in parts.items()},
        disagreements=found,
        explanations=explanations,
        stopped_early=[outcome.stop for outcome in parts.values() if outcome.stop],
        files=[path.name for path in (transcript, history, disagreements) if path.exists()],
    )


def _play(
    game: SupplierGame,
    parts: dict[str, PartFindings],
    options: ConformOptions,
    history: Path,
    progress: Progress,
) -> Unforced:
    """Fills each part's findings."""
    scenarios = options.only or (every_scenario(game.spec) if "stack" in game.can else [])
    seed, unforced = options.seed, Unforced()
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
            unforced = play_unforced(game, outcome, options.rounds, seed, history, progress)
        else:
            outcome.leaves_out(f"{subject}: no rounds were asked for.")
        outcome.has_ended = True
    return unforced


def _stop(parts: dict[str, PartFindings], why: str, options: ConformOptions) -> None:
    """Each part that has not ended says what it leaves untried."""
    for part, outcome in parts.items():
        if outcome.has_ended:
            continue
        not_tried = "the whole of this part"
        if outcome.tried and part == "own_cards":
            left = f"{options.rounds - outcome.tried:,} of {counted(options.rounds, 'round')}"
            not_tried = f"the last {left}, and the audit of any"
        elif outcome.tried:
            not_tried = f"all after the first {counted(outcome.tried, 'trial')}"
        outcome.stops(why, not_tried)


def _described(game: SupplierGame) -> GameUnderTest:
    hello = game.hello
    version = quoted(str(hello.version))
    return GameUnderTest(quoted(hello.name), version, list(game.can), hello.reference)


def _causes(game: SupplierGame, unsteady: set[int]) -> list[tuple[Explanation, list[Difference]]]:
    """The differences with those numbers come and go, so no change of the rules explains them."""
    steady = [x for _, x in game.played if x and x.number not in unsteady]
    causes = list(wrong_debits(game.spec, steady, game.journal))
    told = unsteady | {each.number for _, alike in causes for each in alike}
    left = [(trial, x) for trial, x in game.played if not x or x.number not in told]
    return [*causes, *explain(game.spec, left)]


def _audited(
    spec: Spec, history: Path, options: ConformOptions, progress: Progress
) -> tuple[list[Finding], set[str]]:
    """The audit's findings, and the ids of those that are of wrong rounds."""
    from certification.audit.history.audit import Options, audit
    from certification.ingest.mapping import Mapping

    # One player had every deal to herself, so that no live table can explain a repeat.
    alone = Mapping(constants={"player": "tester"})
    auditing = Options(mapping=alone, solve=options.solve, use_cache=options.use_cache)
    result = audit(replace(spec, live_dealer=False), [history], auditing, options.workers, progress)
    of_rounds = {f"history.{each.cause}" for each in result.summary.causes}
    return with_the_stakes_named(result.grouped_findings(), result.summary), of_rounds
