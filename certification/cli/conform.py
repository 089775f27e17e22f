"""`cardcert conform`."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from certification.cli.options import (
    EXIT_CODES,
    AsJson,
    Jobs,
    Overwrite,
    Pays,
    Readings,
    Seed,
    SpecName,
    specs_from,
)
from certification.cli.outputs import check_output, writing
from certification.cli.terminal import (
    print_findings,
    print_identity,
    print_json,
    print_verdict,
    progress_display,
    say,
)
from certification.conform.secrecy import password_withdrawn
from certification.core.results.conform import DEFAULT_ROUNDS, DEFAULT_SECONDS, Conformance
from certification.core.wording import listed

_SCENARIOS_PRINTED = 3


def conform(
    name: SpecName,
    game: Annotated[str, typer.Option(metavar="COMMAND", help="Starts the supplier's adapter.")],
    rounds: Annotated[
        int, typer.Option(metavar="N", min=0, max=10**8, help="To play on the game's own cards.")
    ] = DEFAULT_ROUNDS,
    seed: Seed = None,
    scenario: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Play only these: an earlier run's, say.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to wait for one answer.")
    ] = DEFAULT_SECONDS,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the transcript, history and disagreements."),
    ] = None,
    overwrite: Overwrite = False,
    jobs: Jobs = None,
    readings: Readings = None,
    pays: Pays = None,
    as_json: AsJson = False,
) -> None:
    """Test a supplier's running game, through its adapter. Exits by the verdict."""
    (spec,) = specs_from([name], readings, pays)
    with password_withdrawn(), tempfile.TemporaryDirectory() as folder:
        with progress_display() as progress:
            from certification.conform import run
            from certification.conform.scenario_file import load_scenarios
            from certification.core.workers import Workers
            from rng.keys import fresh_seed

            only = load_scenarios(scenario, spec) if scenario else ()
            options = run.ConformOptions(
                game, seed or fresh_seed(), rounds, timeout, only, workers=Workers(jobs)
            )
            outputs = [out / each for each in run.file_names(spec.id)] if out else []
            if out:
                run.make_folder(out)
            for path in outputs:
                check_output("--out", path, overwrite, [Path(name), *filter(None, [scenario])])
            result = run.conform(spec, options, Path(folder), spec.id, progress)
        for path in outputs:
            if path.name in result.files:
                with Path(folder, path.name).open("rb") as made, writing(path) as file:
                    shutil.copyfileobj(made, file)
            else:
                path.unlink(missing_ok=True)  # An earlier run's would pass for this one's.
    result.files = [str(path) for path in outputs if path.name in result.files]
    if as_json:
        print_json(result)
    else:
        _print(result)
    raise typer.Exit(EXIT_CODES[result.verdict])


def _print(result: Conformance) -> None:
    print_identity(result.spec)
    if game := result.game:
        say(f"Game: {game.name}, version {game.version}. It can: {listed(game.can) or 'nothing'}.")
    say(f"Seed: {result.seed}")
    print_findings(result.findings, most=40)
    simplest = sorted(result.disagreements, key=lambda each: each.part != "search")
    for each in simplest[:_SCENARIOS_PRINTED]:
        say(f"{each.scenario.id}:")
        for step in each.scenario.steps:
            say(f"  {json.dumps({key: step[key] for key in step if key != 'expect'})}")
    if result.disagreements and not result.files:
        say("--out DIR writes every disagreement as a scenario, with the transcript.")
    print_verdict(result)
