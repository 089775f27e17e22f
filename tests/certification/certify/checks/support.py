"""Run some of `certify`'s checks on a spec, without the rest of the pipeline."""

from pathlib import Path

from certification.certify.checks.registry import OF_OTHER_FINDINGS, checks_for
from certification.certify.checks.subject import Game, Run
from specs.standard import load_standard


def games_in_a_run(*specs, standard=None, seed="checks", folder=Path(), quick=False):
    run = Run(standard or load_standard(), seed, folder, quick)
    run.games = [Game(run, spec.id, spec) for spec in specs]
    return run.games


def game_of(spec, **options):
    (game,) = games_in_a_run(spec, **options)
    return game


def found_by(game, *starts):
    """The findings of the registered checks whose names start in one of these ways."""
    checks = checks_for(game.spec) | OF_OTHER_FINDINGS
    game.findings = []
    for start in starts:
        names = [name for name in checks if name.startswith(start)]
        assert names, f"no check's name starts with {start}"
        for name in names:
            game.findings += checks[name](game)
    return game.findings
