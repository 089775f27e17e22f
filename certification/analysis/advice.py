"""The best way to play any game, by its family's policy."""

from msgspec.structs import astuple

from certification.core.family import analyse, policy_of
from certification.core.interface.policy import Policy
from certification.core.interface.solve_options import SolveOptions
from game.families import engine_for
from game.round import Move, State
from specs.model import Spec


def policy_for(spec: Spec, options: SolveOptions = SolveOptions()) -> Policy:
    return policy_of(analyse(spec, options))


def best_move(spec: Spec, state: State) -> Move:
    """Where no move is better than another, the plainest: nobody has chosen to risk a win."""
    if ranked := policy_for(spec).ranked_moves(state):
        return ranked[0].move
    return engine_for(spec).legal_moves(state).first


def is_same_choice(move: Move, other: Move) -> bool:
    """The order in which cards were picked out makes no difference."""
    return type(move) is type(other) and _unordered(move) == _unordered(other)


def _unordered(move: Move) -> list[object]:
    return [set(part) if isinstance(part, tuple) else part for part in astuple(move)]
