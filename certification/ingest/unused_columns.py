"""What some cells of a history's unused columns look like. It serves only to suggest their use."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from certification.core.interface.layout import Layout
from certification.ingest.header_likeness import words_of
from certification.ingest.rows import Samples
from certification.ingest.values import NOTHING

_MOST_COLUMNS, _MOST_CELLS, _LONGEST_CELL = 100, 5_000, 100
_FEW = 30
"""So many values can be set against each other one by one."""
_LEAST_LONG_ID = 1_000_000
_OF_AN_ID = {"id", "no", "number", "ref", "reference", "nonce"}
_OF_A_RESULT = {"result", "outcome", "win", "won", "winnings", "payout", "profit", "net", "ggr"}
_OF_A_RESULT |= {"hand", "rank", "qualifies", "qualified", "after", "closing"}


@dataclass
class _Column:
    cells: list[str] = field(default_factory=list)
    """Those that are filled, thinned out evenly whenever they grow too many."""
    same_cards: int = 0
    other_cards: int = 0
    """Of the rows whose value came before in their run: those with that row's cards, and others."""

    def add(self, cells: Sequence[str], cards: Sequence[set[str]]) -> None:
        cells = [cell.strip()[:_LONGEST_CELL] for cell in cells]
        self.cells += [cell for cell in cells if cell.lower() not in NOTHING]
        if len(self.cells) > _MOST_CELLS:
            del self.cells[::2]
        if len(cells) != len(cards):
            return
        cards_with: dict[str, set[str]] = {}
        for cell, own in zip(cells, cards, strict=True):
            if cell.lower() in NOTHING or not own:
                continue
            if earlier := cards_with.get(cell):
                agree = own <= earlier or earlier <= own  # A fold may show fewer.
                self.same_cards += agree
                self.other_cards += not agree
            cards_with[cell] = own


class UnusedColumns:
    """Of all the files of a history, since a column may vary only from one file to the next."""

    def __init__(self, layout: Layout) -> None:
        self._shared = [holder.column for holder in layout.holders if holder.places][-1]
        """A column of cards that the players at a table share."""
        self._columns: dict[str, _Column] = defaultdict(_Column)

    def add(self, unused: Samples, used: Samples) -> None:
        """For a run of rows."""
        texts = (text.strip().lower()[:_LONGEST_CELL] for text in used.get(self._shared, ()))
        cards = [set() if text in NOTHING else set(re.findall(r"\w\w?", text)) for text in texts]
        for header, cells in unused.items():
            if header in self._columns or len(self._columns) < _MOST_COLUMNS:
                self._columns[header].add(cells, cards)

    def worth_testing_by(self) -> list[str]:
        """Those with a few values or with amounts, unless they sound like a round's result."""
        worth = []
        for header, column in self._columns.items():
            words, values = words_of(header[:_LONGEST_CELL]), len(set(column.cells))
            are_few = values <= min(_FEW, len(column.cells) / 2)
            are_amounts = _OF_AN_ID.isdisjoint(words[-1:]) and _are_amounts(column.cells)
            if values > 1 and (are_few or are_amounts) and _OF_A_RESULT.isdisjoint(words):
                worth.append(header)
        return worth

    def likeliest_deal_id(self) -> str | None:
        """The one under which most rows share their cards, if hardly any fail to."""
        fitting = {
            header: column.same_cards
            for header, column in self._columns.items()
            if column.same_cards > 10 * column.other_cards and len(set(column.cells)) > 1
        }
        return max(fitting, key=fitting.__getitem__, default=None)


def _are_amounts(cells: Sequence[str]) -> bool:
    """Numbers that neither count the rows off nor are as long as an id or a time."""
    try:
        numbers = [float(cell) for cell in cells]
    except ValueError:
        return False
    if not numbers or not all(map(math.isfinite, numbers)):
        return False
    rises = sum(earlier < later for earlier, later in pairwise(numbers))
    falls = sum(earlier > later for earlier, later in pairwise(numbers))
    is_in_order = 10 * min(rises, falls) < max(rises, falls)
    return not is_in_order and sorted(numbers)[len(numbers) // 2] < _LEAST_LONG_ID
