"""The rows of a history that are no rounds: its notes, and its totals, which must add up."""

import re
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from certification.ingest.cell_batch import CellBatch, are_filled, flags
from certification.ingest.columns import BALANCES, METER, PARTS, Columns
from certification.ingest.merging import AMOUNT, KIND
from certification.ingest.remarks import TOTAL, is_a_figure, is_a_remark, is_blank
from certification.ingest.rows import Row
from certification.ingest.table import ROWS, SourceTable
from certification.ingest.values import UnreadableError, number

_BATCHES_APART = 8
_AN_ID = r"\s*[^\s0-9]*[0-9]\S*\s*"


class TotalRows:
    """Of one table. A total may stand above or below any run of rows that other totals bound."""

    def __init__(self, table: SourceTable, columns: Columns) -> None:
        self._table, self._cards = table, columns.cards
        self._amounts = [x for x in (*columns.amounts, AMOUNT) if x not in (*BALANCES, METER)]
        self._places = max(2, columns.layout.currency.decimals)
        self._totals: list[Row] = []
        self._runs: list[dict[str, Any]] = [{}]
        """Before each total and after the last: how often each column has each of its amounts."""
        self._lengths = [0]

    def taken_from(self, batch: CellBatch) -> CellBatch:
        """Gives the rows that are left."""
        is_doubtful = ~are_filled(batch.column(self._cards[0])) & ~are_filled(batch.column(KIND))
        if pc.ascii_is_decimal(ids := batch.columns["round_id"]).false_count:
            is_doubtful |= ~flags(pc.match_substring_regex(ids, f"^{_AN_ID}$"))
        places, taken, start = np.flatnonzero(is_doubtful), [], 0
        for place, row in zip(places.tolist(), batch[places].rows(), strict=True):
            if self._takes(row):
                self._add(batch, start, place)
                taken.append(place)
                start = place + 1
                if self._figures(row):
                    self._totals.append(row)
                    self._runs.append({})
                    self._lengths.append(0)
                else:
                    self._table.pass_over_a_remark(row.line, row.from_the_file().values())
        self._add(batch, start, len(batch))
        return batch[np.delete(np.arange(len(batch)), taken)] if taken else batch

    def account_for_the_totals(self, decimal: str | None) -> None:
        """After the last row, when the file's decimal mark is known."""
        if not (self._totals or self._table.strays):
            return
        read = _Amounts(decimal, self._places)
        running = {ROWS: list(map(Decimal, accumulate(self._lengths, initial=0)))}
        for column in self._amounts:
            sums = (_sum(run, column, read) for run in self._runs)
            running[column] = list(accumulate(sums, initial=Decimal()))
        sums_between = _SumsBetween(running, read)
        self._table.account_for_the_strays(sums_between.is_the_whole_sum)
        for place, row in enumerate(self._totals, start=1):
            if all(sums_between.add_up(place, *figure) for figure in self._figures(row).items()):
                self._table.pass_over_a_total(row.line, row.from_the_file().values())
            else:
                cause = "A row has no cards, and is not the total of the rounds beside it."
                self._table.leave_unjudged(row.line, cause)

    def _takes(self, row: Row) -> bool:
        cells = {x: text.strip() for x, text in row.from_the_file().items() if not is_blank(text)}
        if row.problem or "status" in cells or any(map(_has_cards, map(cells.get, self._cards))):
            return False
        if not self._figures(row):
            return is_a_remark(list(cells.values()))
        return not re.fullmatch(_AN_ID, cells.get("round_id", "")) or any(
            map(TOTAL.search, cells.values())
        )

    def _figures(self, row: Row) -> dict[str, str]:
        return {x: row.cells[x] for x in self._amounts if is_a_figure(row.cells.get(x, ""))}

    def _add(self, batch: CellBatch, start: int, end: int) -> None:
        """Few histories have totals, so the cells are only counted here, and read if one has."""
        self._lengths[-1] += end - start
        for column in self._amounts:
            if column in batch.columns and start < end:
                counts = self._runs[-1].setdefault(column, [])
                counts.append(pa.table(batch.columns[column][start:end].value_counts()))
                # They are merged whenever they have doubled, so a long file takes no more room.
                if len(counts) > _BATCHES_APART and sum(map(len, counts)) > 2 * len(counts[0]):
                    groups = pa.concat_tables(counts).group_by("values", use_threads=False)
                    merged = groups.aggregate([("counts", "sum")])
                    counts[:] = [
                        pa.table({"values": merged["values"], "counts": merged["counts_sum"]})
                    ]


class _Amounts(NamedTuple):
    decimal: str | None
    places: int
    """Those of the currency, or of a penny if it has fewer."""

    @property
    def least(self) -> Decimal:
        return Decimal(1).scaleb(-self.places)

    def value(self, text: str) -> Decimal:
        """Rounded, since a spreadsheet's sums are off in their last digits."""
        parts = (number(part, self.decimal) for part in text.split(PARTS))
        return round(sum(parts, Decimal()), self.places + 1)


class _SumsBetween:
    """`running` has each column's sum at the start, at each total, and at the end."""

    def __init__(self, running: dict[str, list[Decimal]], read: _Amounts) -> None:
        self._running, self._read = running, read
        self._bounds = {column: set(sums) for column, sums in running.items()}

    def add_up(self, place: int, column: str, text: str) -> bool:
        """Whether it is the sum or count of a run that ends or starts there, or the mean."""
        sums, rows = self._running[column], self._running[ROWS]
        try:
            figure = self._read.value(text)
        except UnreadableError:
            return False
        if figure == 0:  # Every place has a run of no rows beside it, which shows nothing.
            return not sums[-1] or (
                sums[place] == sums[place - 1] and rows[place] > rows[place - 1]
            )
        if rows[-1] and abs(figure - sums[-1] / rows[-1]) < self._read.least:
            return True
        return any(
            self._running[each][place] + sign * figure in self._bounds[each]
            for each in self._running  # A total is not always put under its own column.
            for sign in (-1, 1)
        )

    def is_the_whole_sum(self, column: str | None, text: str) -> bool:
        """A total of what is no amount, such as "Total player", is not for us to check."""
        wholes = [sums[-1] for name, sums in self._running.items() if column in (None, name)]
        read = self._read._replace(decimal=self._read.decimal or ".")
        try:
            return not wholes or read.value(text) in wholes
        except UnreadableError:
            return False


def _has_cards(text: str | None) -> bool:
    return bool(text and re.search(r"(?i)[0-9tjqka][cdhs♣♦♥♠]\b|[♣♦♥♠]|[0-9]\W+[0-9]", text))


def _sum(run: dict[str, Any], column: str, read: _Amounts) -> Decimal:
    total = Decimal()
    for counts in run.get(column, ()):
        for text, count in zip(*(part.to_pylist() for part in counts.columns), strict=True):
            # A blank adds nothing, and any other cell that is no number is a finding of its own.
            with suppress(UnreadableError):
                total += count * read.value(text)
    return total
