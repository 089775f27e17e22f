"""The rows of a history that are no rounds: its notes, and its totals, which must add up."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow.compute as pc

from certification.ingest.cell_batch import CellBatch, are_filled, flags
from certification.ingest.columns import BALANCES, METER, PARTS, Columns
from certification.ingest.merging import AMOUNT, KIND
from certification.ingest.remarks import ERROR_CELL, TOTAL, is_a_remark
from certification.ingest.rows import CUT, Row
from certification.ingest.table import Table
from certification.ingest.values import UnreadableError, number

_ROUNDS = "the count of rows"
_PLACES = Decimal("0.001")


class TotalRows:
    """Of one table. A total may stand above or below any run of rows that other totals bound."""

    def __init__(self, table: Table, columns: Columns) -> None:
        self._table, self._cards = table, columns.cards
        self._amounts = [x for x in (*columns.amounts, AMOUNT) if x not in (*BALANCES, METER)]
        self._totals: list[Row] = []
        self._runs: list[list[tuple[str, Any]]] = [[]]
        """Before each total and after the last: how often each column has each of its amounts."""
        self._lengths = [0]

    def taken_from(self, batch: CellBatch) -> CellBatch:
        """Gives the rows that are left."""
        is_doubtful = ~are_filled(batch.column(self._cards[0])) & ~are_filled(batch.column(KIND))
        if pc.ascii_is_decimal(ids := batch.columns["round_id"]).false_count:
            is_doubtful |= ~flags(pc.match_substring_regex(ids, r"^\s*\S*[0-9]\S*\s*$"))
        places, taken, start = np.flatnonzero(is_doubtful), [], 0
        for place, row in zip(places.tolist(), batch[places].rows(), strict=True):
            if self._takes(row):
                self._add(batch, start, place)
                taken.append(place)
                start = place + 1
                if self._figures(row):
                    self._totals.append(row)
                    self._runs.append([])
                    self._lengths.append(0)
                else:
                    self._table.pass_over(row.line, _texts(row))
        self._add(batch, start, len(batch))
        return batch[np.delete(np.arange(len(batch)), taken)] if taken else batch

    def account_for_the_totals(self, decimal: str | None) -> None:
        """After the last row, when the file's decimal mark is known."""
        if not self._totals:
            return
        running = {_ROUNDS: list(map(Decimal, accumulate(self._lengths, initial=0)))}
        for column in self._amounts:
            sums = (_sum(run, column, decimal) for run in self._runs)
            running[column] = list(accumulate(sums, initial=Decimal()))
        bounds = {column: set(sums) for column, sums in running.items()}

        def adds_up(place: int, column: str, text: str) -> bool:
            try:
                figure = _value(text, decimal)
            except UnreadableError:
                return False
            return any(
                running[each][place] + sign * figure in bounds[each]
                for each in (column, _ROUNDS)
                for sign in (-1, 1)
            )

        for place, row in enumerate(self._totals, start=1):
            if all(adds_up(place, *figure) for figure in self._figures(row).items()):
                self._table.pass_over(row.line, _texts(row), "totals that add up")
            else:
                self._table.account.leave_unjudged(
                    self._table.place(row.line),
                    "A row that has no cards seems to be a total, but the rounds do not add up to"
                    " it.",
                    "Obtain any rounds that are missing. If it sums something else, delete it.",
                )

    def _takes(self, row: Row) -> bool:
        cells = {column: text.strip() for column, text in row.cells.items() if column != CUT}
        if row.problem or cells.get("status") or any(map(_has_cards, map(cells.get, self._cards))):
            return False
        is_unnamed = not (cells["round_id"] or cells.get("time"))
        if self._figures(row):
            return is_unnamed or any(map(TOTAL.search, cells.values()))
        return is_a_remark(list(cells.values()))

    def _figures(self, row: Row) -> dict[str, str]:
        cells = {column: row.cells.get(column, "") for column in self._amounts}
        return {x: y for x, y in cells.items() if re.search("[0-9]", y) or ERROR_CELL.search(y)}

    def _add(self, batch: CellBatch, start: int, end: int) -> None:
        """Few histories have totals, so the amounts are only counted until one is found."""
        self._lengths[-1] += end - start
        for column in self._amounts:
            if column in batch.columns and start < end:
                self._runs[-1].append((column, batch.columns[column][start:end].value_counts()))


def _has_cards(text: str | None) -> bool:
    return bool(text and re.search(r"(?i)[0-9tjqka][cdhs♣♦♥♠]\b|[♣♦♥♠]|[0-9]\W+[0-9]", text))


def _texts(row: Row) -> list[str]:
    return [text for column, text in row.cells.items() if column != CUT]


def _sum(run: Sequence[tuple[str, Any]], column: str, decimal: str | None) -> Decimal:
    total = Decimal()
    for counts in (counts for name, counts in run if name == column):
        for text, count in zip(*(part.to_pylist() for part in counts.flatten()), strict=True):
            # A blank adds nothing, and any other cell that is no number is a finding of its own.
            with suppress(UnreadableError):
                total += count * _value(text, decimal)
    return total


def _value(text: str, decimal: str | None) -> Decimal:
    """Rounded, since a spreadsheet's sums are off in their last digits."""
    return sum((number(part, decimal) for part in text.split(PARTS)), Decimal()).quantize(_PLACES)
