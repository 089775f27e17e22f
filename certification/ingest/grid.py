"""Rows from a grid of cells, which may have titles above its header and gaps between its rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from certification.core.wording import counted
from certification.ingest.currency_names import currencies_in
from certification.ingest.remarks import could_hold_data, is_a_remark, rows_taken_in
from certification.ingest.rows import (
    MAX_FIELD_LENGTH,
    MAX_TITLE_ROWS,
    ROWS_IN_A_RUN,
    Row,
    Samples,
    Wanted,
    field_too_long,
)
from certification.ingest.table import SourceTable
from specs.errors import InputError

GridRow = tuple[int, list[str]]
"""A line number and its cells."""

_SAMPLES, _ROWS_IN_A_BLOCK = 20, 2_500


class Header:
    """The row, near the top of a grid, in which most of the wanted columns are named."""

    def __init__(self, top: Sequence[GridRow], table: SourceTable) -> None:
        self._table = table
        self.place = _place_of_header(top, table.wanted)
        self.line, self.cells = top[self.place] if top else (0, [])
        for line, cells in top[: self.place]:
            table.set_aside(line, cells, "above the header")
        samples = self.samples_in(top[self.place + 1 :][:_SAMPLES])
        columns = table.columns(self.cells, samples, line=self.line)
        while len(columns) > 1 and not self.cells[len(columns) - 1].strip():
            columns.pop()
        self.places = {column: at for at, column in enumerate(columns) if column}
        self.kept = {name: self.cells.index(header) for name, header in table.kept.items()}
        self.width, self.needed = len(columns), max(self.places.values()) + 1
        self.unnamed = [at for at, header in enumerate(self.cells) if not header.strip()]
        self._has_an_open_quote(self.line, self.cells)

    def samples_in(self, rows: Sequence[GridRow]) -> Samples:
        return {
            header: [cells[at] for _, cells in rows if at < len(cells)]
            for at, header in enumerate(self.cells)
        }

    def row(self, line: int, cells: list[str]) -> Row | None:
        """None if it is empty, repeats the header, or has been entered in the account."""
        if not _filled(cells):
            return None
        if max(map(len, cells)) > MAX_FIELD_LENGTH:
            raise field_too_long(self._table.path, line)
        if self._has_an_open_quote(line, cells) or self._is_a_header(line, cells):
            return None
        read = {column: cells[at] if at < len(cells) else "" for column, at in self.places.items()}
        if self._is_a_misfit(cells):
            if not is_a_remark(cells):
                fields = counted(len(cells), "field")
                return Row(line, read, f"it has {fields}, and the header has {self.width}")
            # A note need not fit the table, and a heading is for whoever takes the rows.
            self._table.notice(currencies_in("\t".join(cells)), f"on line {line}")
        if not _filled(read.values()):
            self._table.set_aside(line, cells, "with nothing in the columns that are read")
            return None
        beside = [cells[at] for at in self.unnamed if at < len(cells)]
        if any(beside) and could_hold_data(beside, least=3):
            self._table.leave_unjudged(line, "Cells with no header, beside a row, could hold data.")
        return Row(line, read | {x: cells[at] for x, at in self.kept.items() if at < len(cells)})

    def column_at(self, place: int) -> str | None:
        return next((column for column, at in self.places.items() if at == place), None)

    def _is_a_misfit(self, cells: list[str]) -> bool:
        return len(cells) < self.needed or bool(_filled(cells[len(self.cells) :]))

    def _has_an_open_quote(self, line: int, cells: list[str]) -> bool:
        if lost := rows_taken_in(cells, self._is_a_misfit(cells)):
            self._table.account.leave_unjudged(
                self._table.place(line),
                "A quote is left open, and takes in the rows after it.",
                "Close the quote, or obtain a sound export.",
                rows=lost + (line != self.line),
            )
        return bool(lost)

    def _is_a_header(self, line: int, cells: list[str]) -> bool:
        """Below one that puts the columns elsewhere, every row would be misread."""
        if cells[: self.width] == self.cells[: self.width]:
            if could_hold_data(cells[self.width :]):
                self._table.leave_unjudged(line, "The line of the header could hold data too.")
            return True
        if _filled(set(self.cells).intersection(cells)) < max(2, self.width / 2):
            return False
        raise InputError(
            f"{self._table.path}, line {line}: another header, which differs from that on line"
            f" {self.line}. Give each table as a file of its own."
        )


def grid_rows(grid: Iterable[GridRow], table: SourceTable) -> Iterator[Row]:
    rest = (row for row in grid if _filled(row[1]))
    top = list(islice(rest, MAX_TITLE_ROWS))
    header = Header(top, table)
    run: list[GridRow] = []
    for number, (line, cells) in enumerate(chain(top[header.place + 1 :], rest)):
        if row := header.row(line, cells):
            if number % _ROWS_IN_A_BLOCK < table.rows_to_glimpse:
                run.append((line, cells))
            yield row
        if len(run) == ROWS_IN_A_RUN:
            table.glimpse(header.samples_in(run))
            run = []
    table.glimpse(header.samples_in(run))


def _place_of_header(top: Sequence[GridRow], wanted: Wanted) -> int:
    """If next to no name is known, it is the first row that is about as full as any."""
    scores = [wanted.score(cells) for _, cells in top]
    if max(scores, default=0) >= min(2, len(wanted.required)):
        return scores.index(max(scores))
    counts = [_filled(cells) for _, cells in top]
    return next((at for at, count in enumerate(counts) if count * 3 > max(counts) * 2), 0)


def _filled(cells: Iterable[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))
