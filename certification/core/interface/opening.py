"""The move that opens a round, declared as data so that shared code can both make and read it."""

from collections.abc import Mapping
from dataclasses import dataclass

from game.round import Move


@dataclass(frozen=True)
class OpeningMove:
    kind: type[Move]
    fields: Mapping[str, str | tuple[str, ...]]
    """By field of that move: the column of the stake or count that it holds.

    A field that is given a tuple of columns is a dict, with an entry for each stake that is placed.
    """

    def move(self, stakes: Mapping[str, int]) -> Move:
        """It places these stakes and counts, by their columns. One that is left out is 0."""
        values: dict[str, int | dict[str, int]] = {}
        for field, held in self.fields.items():
            if isinstance(held, str):
                values[field] = stakes.get(held, 0)
            else:
                values[field] = {column: stakes[column] for column in held if stakes.get(column)}
        return self.kind(**values)

    def stakes(self, move: Move) -> dict[str, int]:
        """Those that a move places, by their columns. There are none unless it opens a round."""
        if not isinstance(move, self.kind):
            return {}
        stakes: dict[str, int] = {}
        for field, held in self.fields.items():
            if isinstance(held, str):
                # A wager that matches the ante may share its column, which is still the ante's.
                stakes.setdefault(held, getattr(move, field))
            else:
                stakes |= getattr(move, field)
        return stakes
