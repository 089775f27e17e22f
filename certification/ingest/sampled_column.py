"""What the first few cells under one header look like. It serves only to suggest a mapping."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import TypeVar

from certification.ingest.times import NO_TIME, moment_of
from certification.ingest.values import NOTHING, Reader, UnreadableError, number, without_arrows
from game.cards import Cards

T = TypeVar("T")

UNSUITED, POSSIBLE, LIKELY, PLAIN = 0.0, 0.15, 0.5, 0.9
"""How well cells suit a column. A header's own likeness, of up to 1, is added to these."""

_LONGEST_CELL = 4_000
_MOST_WORDS = 8


def mostly(facts: Iterable[object]) -> bool:
    """A void, a total or a fault among the first rows must not spoil a suggestion."""
    found = list(map(bool, facts))
    return bool(found) and sum(found) >= 0.8 * len(found)


class SampledColumn:
    def __init__(self, header: str, cells: Sequence[str], read: Reader) -> None:
        self.header, self._read = header, read
        self.cells = [cell.strip()[:_LONGEST_CELL] for cell in cells]
        self.filled = [cell for cell in self.cells if cell.lower() not in NOTHING]

    @cached_property
    def amounts(self) -> list[Decimal]:
        """By row, with 0 for any cell that is none. It is empty unless most of them are."""
        amounts = self._each(lambda cell: number(cell, self._read.decimal or "."))
        return [amount or Decimal() for amount in amounts]

    @cached_property
    def cards(self) -> list[Cards]:
        """By row likewise."""
        hands = self._each(lambda cell: self._read.cards(without_arrows(cell)), also=("stand",))
        return [hand or () for hand in hands] if any(hands) else []

    @cached_property
    def sizes(self) -> list[int]:
        """By row: how many cards it has, even if they are numbers that nothing explains yet."""
        if self.cards:
            return list(map(len, self.cards))
        lists = [re.findall(r"[^][\s,;|>(){}'\"]+", cell) for cell in self.cells]
        are_short = (re.fullmatch(r"\w?[0-9]{1,3}\w?|\w\w", x) for words in lists for x in words)
        is_of_cards = mostly(are_short) and len({x for words in lists for x in words}) > 6
        are_lists = max(map(len, lists), default=0) > 1 and not self.amounts
        return list(map(len, lists)) if is_of_cards and are_lists else []

    @cached_property
    def are_times(self) -> bool:
        """A number is one only if it is as long as Unix time."""
        moments = (moment_of(x) for x in self.filled if len(x) >= 8)
        dated = sum(max(x.day_first, x.month_first) != NO_TIME for x in moments)
        return 0 < 0.8 * len(self.filled) <= dated

    @cached_property
    def words(self) -> list[str]:
        """The few that it has, if it has little else."""
        words = [cell for cell in self.filled if re.fullmatch(r"[^\W\d].{0,29}|[0-9]\s?[xX]", cell)]
        is_few = len(set(words)) <= _MOST_WORDS and 2 * len(words) >= len(self.filled)
        return list(dict.fromkeys(words)) if is_few and not (self.cards or self.amounts) else []

    @cached_property
    def could_be_ids(self) -> bool:
        are_plain = mostly(re.fullmatch(r"[\w#:/@.-]+", cell) for cell in self.filled)
        are_whole = all(amount > 0 and amount % 1 == 0 for amount in self.amounts)
        has_decimals = any(re.search(r"[.,][0-9]{2}$", cell) for cell in self.filled)
        return are_plain and are_whole and not (self.cards or (self.amounts and has_decimals))

    @cached_property
    def are_all_different(self) -> bool:
        return len(set(self.filled)) == len(self.cells)

    def _each(self, read: Callable[[str], T], also: Sequence[str] = ()) -> list[T | None]:
        values: list[T | None] = []
        are_read = []
        for cell in self.cells:
            values.append(None)
            if cell.lower() not in (*NOTHING, *also):
                with suppress(UnreadableError):
                    values[-1] = read(cell)
                are_read.append(values[-1] is not None)
        return values if mostly(are_read) else []
