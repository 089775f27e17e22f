"""How the exact figures of a spec are to be solved."""

from dataclasses import dataclass

from certification.core.progress import Progress, quietly
from certification.core.workers import Workers


@dataclass(frozen=True)
class SolveOptions:
    hands: int | None = None
    """In a game of many hands. The default is the fewest."""
    slow_solve: bool = True
    """Without it, a figure that needs the family's slow solve is None."""
    all_readings: bool = False
    """Whether to value a reading even if that needs the slow solve once more."""
    use_cache: bool = True
    progress: Progress = quietly
    coins: int | None = None
    """In a game that is bet in coins. The default is the most."""
    workers: Workers = Workers()
