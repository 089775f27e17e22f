"""What an engine is asked: a player's move, with what lies outside the round."""

from dataclasses import dataclass
from typing import Generic, TypeVar

MoveT = TypeVar("MoveT", covariant=True)


@dataclass(frozen=True, slots=True)
class Command(Generic[MoveT]):
    move: MoveT
    balance_minor: int
    """Real money only: nothing else can be staked."""
    meter_micro: int = 0
    purchasing: bool = True
