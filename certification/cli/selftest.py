"""`cardcert selftest`."""

from typing import Annotated

import typer

from certification.cli import options
from certification.cli.terminal import conclude, print_findings, progress_display
from certification.core.findings import Judgement, overall, scope
from certification.core.workers import Workers


class SelftestResult(Judgement, kw_only=True):
    seed: str


def selftest(
    calibrate: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=10,
            max=10**6,
            help="Instead, count false alarms on N fair samples of each kind.",
        ),
    ] = None,
    seed: Annotated[str, typer.Option(metavar="TEXT", help="For all the samples.")] = "selftest",
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Plant known faults, and show which check catches each. Exits by the verdict."""
    with progress_display() as progress:
        from certification.analysis.randomness import power
        from certification.certify.selftest.games import check_planted_games
        from certification.certify.selftest.planted import check_planted

        workers = Workers(jobs)
        if calibrate:
            findings = [
                power.calibrate(
                    about, run, [f"{seed}/{about}/{n}" for n in range(calibrate)], workers, progress
                )
                for about, run in power.FAIR_SAMPLES.items()
            ]
        else:
            findings = [
                *power.check_controls(seed, workers, progress),
                *check_planted(seed, workers, progress),
                *check_planted_games(seed, workers, progress),
            ]
    result = SelftestResult(
        verdict=overall(findings), scope=scope(findings), findings=findings, seed=seed
    )
    conclude(result, as_json, lambda _: print_findings(findings, most=len(findings)))
