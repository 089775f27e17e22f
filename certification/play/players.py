"""A seeded player of any game, whose aim is to try every legal move, not to win."""

import random
from collections.abc import Callable

from game.families import engine_for
from game.round import Move, State
from specs.model import Spec

Player = Callable[[State], Move]
"""The move to make in a state."""


class RandomPlayer:
    def __init__(self, spec: Spec, seed: str) -> None:
        self._engine = engine_for(spec)
        self._chance = random.Random(seed)

    def __call__(self, state: State) -> Move:
        return self._engine.legal_moves(state).pick(self._chance.choice)
