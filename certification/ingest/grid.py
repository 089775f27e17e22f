"""Rows from a grid of cells, which may have titles above its header and gaps between its rows."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter

from certification.ingest.rows import MAX_FIELD_LENGTH, MAX_TITLE_ROWS, Row, Wanted, field_too_long
from certification.wording import counted

GridRow = tuple[int, list[str]]
"""A line number and its cells."""


def grid_rows(grid: Iterable[GridRow], wanted: Wanted, source: str) -> Iterator[Row]:
    filled = (row for row in grid if any(map(str.strip, row[1])))
    top = list(islice(filled, MAX_TITLE_ROWS))
    at = max(range(len(top)), key=lambda index: wanted.score(top[index][1]), default=0)
    header = top[at][1] if top else []
    columns = wanted.columns(header, source)
    while len(columns) > 1 and not header[len(columns) - 1].strip():
        columns.pop()
    used = [(column, index) for index, column in enumerate(columns) if column]
    names, pick = [column for column, _ in used], itemgetter(*(index for _, index in used), 0)
    width, needed = len(columns), used[-1][1] + 1

    # A title has a cell or two. Anything as full as the header may be data, out of its place.
    full = [
        (line, cells) for line, cells in top[:at] if _filled(cells) > max(3, len(used) * 2 // 3)
    ]
    yield from (Row(line, {}, "it stands above the header") for line, _ in full)
    if titles := at - len(full):
        wanted.notes.append(f"Passed over {counted(titles, 'line')} above the header.")
    for line, cells in chain(top[at + 1 :], filled):
        problem = ""
        if len(cells) != width:
            if len(cells) < needed or any(map(str.strip, cells[len(header) :])):
                problem = f"it has {counted(len(cells), 'field')}, and the header has {width}"
            cells = cells + [""] * (width - len(cells))
        if max(map(len, cells)) > MAX_FIELD_LENGTH:
            raise field_too_long(source, line)
        if cells[used[0][1]] != header[used[0][1]] or cells[:width] != header[:width]:
            yield Row(line, dict(zip(names, pick(cells), strict=False)), problem)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))
