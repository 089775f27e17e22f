"""CSV and its kin. The delimiter is the one under which most headers are known."""

import csv
from collections.abc import Iterable, Iterator

from certification.ingest.grid import GridRow, grid_rows
from certification.ingest.rows import MAX_TITLE_ROWS, Row, Wanted, field_too_long
from certification.ingest.source import Source

_DELIMITERS = ",;\t|:^~ "


def delimited_rows(source: Source, preview: str, wanted: Wanted) -> Iterator[Row]:
    top = [line[:5000] for line in preview.split("\n", 2 * MAX_TITLE_ROWS)[: 2 * MAX_TITLE_ROWS]]

    def score(delimiter: str) -> tuple[int, int]:
        rows = (
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for line in top
        )
        return max((wanted.score(cells), min(2, len(cells))) for cells in rows)

    delimiter = max(_DELIMITERS, key=score)
    swallowed: set[int] = set()
    grid = _grid(source.text_lines(), delimiter, source.name, swallowed)
    for row in grid_rows(grid, wanted, source.name):
        if row.line in swallowed:
            row = Row(row.line, row.cells, "a quote in it is left open, and takes in the next rows")
        yield row


def _grid(
    lines: Iterable[str], delimiter: str, name: str, swallowed: set[int]
) -> Iterator[GridRow]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A note may run over several lines, but would hardly have a row's worth of delimiters.
            if reader.line_num > line and any("\n" in x and x.count(delimiter) > 5 for x in cells):
                swallowed.add(line)
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise field_too_long(name, line) from None
