"""What an engine is asked: a player's move, with what lies outside the round."""

from typing import Generic, TypeVar

from msgspec import Struct

MoveT = TypeVar("MoveT", covariant=True)


class Command(Struct, Generic[MoveT], frozen=True):
    move: MoveT
    balance_minor: int
    """Real money only: nothing else can be staked."""
    meter_micro: int = 0
    purchasing: bool = True
