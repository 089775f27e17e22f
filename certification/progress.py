"""How long work tells its caller where it has got to."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""A stage, and how much of it is done out of how much."""


def quietly(stage: str, done: int, total: int) -> None:
    pass
