"""Stacked rounds one after another with no reset, for a fault that depends on earlier rounds."""

from collections.abc import Iterable

from certification.conform.difference import Difference
from certification.conform.supplier_game import SupplierGame
from certification.conform.trial import Trial
from specs.model import ScenarioStep


def play_in_one_session(
    game: SupplierGame, rounds: Iterable[list[ScenarioStep]]
) -> tuple[int, Difference | None]:
    """How many were played, and the difference that ended them, if one did.

    Each loses its illegal moves, which might be legal after another round, and its `given`, so that
    the balance follows the play. One that the balance cannot pay for is left out.
    """
    trial, played = Trial(game), 0
    with trial.judged():
        for steps in rounds:
            moves, staked_minor = _legal_moves_of(game, steps)
            if moves and staked_minor <= trial.reference.seat.books.real_minor:
                played += 1
                for step in moves:
                    trial.play(step)
            # A larger jackpot may have left a choice open that the round did not have by itself.
            if trial.reference.seat.in_round or trial.is_over:
                break
    return played, trial.difference


def _legal_moves_of(
    game: SupplierGame, steps: list[ScenarioStep]
) -> tuple[list[ScenarioStep], int]:
    """With all that they stake. There are none if the round does not end."""
    reference, moves, staked_minor = game.new_reference(), [], 0
    for step in steps:
        due = reference.answer(step)
        if "refused" not in due:
            moves.append({key: step[key] for key in step if key != "given"})
            staked_minor += max(0, due.get("staked_minor", 0))
    return [] if reference.seat.in_round else moves, staked_minor
