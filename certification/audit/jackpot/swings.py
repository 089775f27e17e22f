"""What a meter's gap does over a whole history, as far as one window of it needs to know.

A fault is proved only by a move that nothing else in the history undoes, and a stray reading only
if it is rare. A window that was judged by itself would blame a void whose reversal lies beyond it.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

RISE, FALL = 1, -1


@dataclass
class Swings:
    """Amounts are in micro units. With nothing in it, it changes no verdict."""

    directions: frozenset[int] = frozenset()
    """Those in which the gap moves by a penny or more."""
    greatest: Counter[tuple[int, int]] = field(default_factory=Counter)
    """The greatest step of the level, by its direction and the size of its blocks."""
    clear: Counter[int] = field(default_factory=Counter)
    """By direction, each window's greatest clear move, summed."""
    strays: int = 0
    added: int = 0
    """By all the stakes."""

    def add_move(self, direction: int, block_size: int, step: float, is_clear: bool) -> None:
        """Of one window."""
        self.greatest |= Counter({(direction, block_size): int(abs(step))})
        if is_clear:
            self.clear |= Counter({direction: int(abs(step))})

    def add_window(self, other: Swings) -> None:
        self.directions |= other.directions
        self.greatest |= other.greatest
        self.clear += other.clear
        self.strays += other.strays

    def towards(self, direction: int, block_size: int) -> int:
        """How far the level moves that way."""
        return max(self.greatest[direction, block_size], self.clear[direction])
