"""`cardcert conform`."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from certification.cli import options
from certification.cli.outputs import check_output, writing
from certification.cli.terminal import (
    conclude,
    print_findings,
    print_identity,
    print_table,
    progress_display,
    say,
)
from certification.conform.secrecy import password_withdrawn
from certification.core.results.conform import DEFAULT_ROUNDS, DEFAULT_SECONDS, Conformance
from certification.core.wording import counted, listed
from certification.core.workers import Workers
from certification.report.cause_tables import explanation_tables

_SCENARIOS_PRINTED, _STEPS_PRINTED = 3, 16


def conform(
    name: options.SpecName,
    game: Annotated[str, typer.Option(metavar="COMMAND", help="Starts the supplier's adapter.")],
    rounds: Annotated[
        int, typer.Option(metavar="N", min=0, max=10**8, help="To play on the game's own cards.")
    ] = DEFAULT_ROUNDS,
    seed: options.Seed = None,
    scenario: Annotated[
        Path | None, options.file("Play only these: an earlier run's, say.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to wait for one answer.")
    ] = DEFAULT_SECONDS,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the transcript, history and disagreements."),
    ] = None,
    overwrite: options.Overwrite = False,
    jobs: options.Jobs = None,
    readings: options.Readings = None,
    pays: options.Pays = None,
    as_json: options.AsJson = False,
) -> None:
    """Test a supplier's running game, through its adapter. Exits by the verdict."""
    spec = options.spec_from(name, readings, pays)
    with password_withdrawn(), TemporaryDirectory() as folder:
        with progress_display() as progress:
            from certification.conform import run
            from certification.conform.scenario_file import load_scenarios
            from rng.keys import fresh_seed

            only = load_scenarios(scenario, spec) if scenario else ()
            asked = run.ConformOptions(
                game, seed or fresh_seed(), rounds, timeout, only, workers=Workers(jobs)
            )
            outputs = [out / each for each in run.file_names(spec.id)] if out else []
            if out:
                run.make_folder(out)
            for path in outputs:
                check_output("--out", path, overwrite, [Path(name), scenario])
            result = run.conform(spec, asked, Path(folder), spec.id, progress)
        for path in outputs:
            if path.name in result.files:
                with Path(folder, path.name).open("rb") as made, writing(path) as file:
                    shutil.copyfileobj(made, file)
            else:
                path.unlink(missing_ok=True)  # An earlier run's would pass for this one's.
    result.files = [str(path) for path in outputs if path.name in result.files]
    conclude(result, as_json, _print)


def _print(result: Conformance) -> None:
    print_identity(result.spec)
    if game := result.game:
        say(f"Game: {game.name}, version {game.version}. It can: {listed(game.can) or 'nothing'}.")
    say(f"Seed: {result.seed}")
    for table in explanation_tables(result.explanations):
        print_table(table)
    print_findings(result.findings, most=40)
    simplest = sorted(result.disagreements, key=lambda x: x.part not in ("sequence", "search"))
    for each in simplest[:_SCENARIOS_PRINTED]:
        say(f"{each.scenario.id}:")
        if len(each.scenario.steps) > _STEPS_PRINTED:
            say(f"  {counted(len(each.scenario.steps) - _STEPS_PRINTED, 'step')}, and then:")
        for step in each.scenario.steps[-_STEPS_PRINTED:]:
            say(f"  {json.dumps({key: step[key] for key in step if key != 'expect'})}")
    if result.disagreements and not result.files:
        say("--out DIR writes every disagreement as a scenario, with the transcript.")
