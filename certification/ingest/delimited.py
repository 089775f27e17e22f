"""CSV and its kin. The delimiter is the one under which most headers are known."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow.compute as pc

from certification.core.interface.rounds import Flags, Integers
from certification.ingest.cell_batch import (
    CellBatch,
    are_filled,
    flags,
    has_one_longer,
    lengths_of,
    texts_of,
)
from certification.ingest.grid import Header
from certification.ingest.records import NO_LINES, Block, RecordReader, Records
from certification.ingest.rows import (
    CUT,
    MAX_FIELD_LENGTH,
    MAX_TITLE_ROWS,
    ROWS_IN_A_RUN,
    SHIFTED,
    Row,
    Wanted,
)
from certification.ingest.source import Source
from certification.ingest.table import SourceTable

_DELIMITERS = ",;\t|:^~ "
_LINES_AT_THE_TOP = 10 * MAX_TITLE_ROWS
_ROWS_TO_SHOW_A_HABIT = 3
_WITH_ITS_PENCE = re.compile(r"[.,][0-9]{2}\D*$")


def delimiter_of(preview: str, wanted: Wanted) -> tuple[str, int]:
    """The delimiter, and the most columns that one line names under it."""
    top = [x[:5000] for x in preview.lstrip().split("\n", 2 * MAX_TITLE_ROWS)[: 2 * MAX_TITLE_ROWS]]

    def named_in(line: str, delimiter: str) -> int:
        named = wanted.score([cell.strip(' "') for cell in line.split(delimiter)])
        # A header of several words, such as "Outcome Status", may have one or two of our names.
        return named if delimiter != " " or named >= min(3, len(wanted.required)) else 0

    # Most files open with their header, and then the lines below it need not be tried.
    *_, (second, _), (most, best) = sorted((named_in(top[0], x), x) for x in _DELIMITERS)
    if most >= max(3, len(wanted.required), 2 * second):
        return best, most

    def score(delimiter: str) -> tuple[int, int, int]:
        named = max(named_in(line, delimiter) for line in top)
        # If no header is known, it is the first that divides most of the lines.
        divided = sum(delimiter in line for line in top)
        return named, divided * 2 > len(top), divided > 0

    delimiter = max(_DELIMITERS, key=score)
    return delimiter, score(delimiter)[0]


def delimited_batches(source: Source, preview: str, table: SourceTable) -> Iterator[CellBatch]:
    delimiter, _ = delimiter_of(preview, table.wanted)
    reader = RecordReader(source, delimiter)
    blocks, start = reader.blocks(), NO_LINES
    while len(start.lines) < _LINES_AT_THE_TOP and (more := next(blocks, None)):
        start += more
    opening = reader.records(_top_of(start), width=1)
    top = [row for row in opening.grid(np.arange(len(opening.lines))) if "".join(row[1]).strip()]
    header = Header(top[:MAX_TITLE_ROWS], table)
    if not (below := top[header.place + 1 :]):
        return

    ((width, _),) = Counter(len(cells) for _, cells in below).most_common(1)
    width = max(width, header.needed)
    last_cells: list[str] = []
    for records in reader.whole_records(chain([start.split(below[0][0])[1]], blocks), width):
        rows = []
        is_odd = _are_odd(records, header)
        is_odd |= records.lines == reader.unended_line
        last_cells += records.columns[-1][-MAX_TITLE_ROWS:].to_pylist()
        del last_cells[:-MAX_TITLE_ROWS]
        for line, cells in records.grid(np.flatnonzero(is_odd)):
            if not (row := header.row(line, cells)):
                continue
            if line == reader.unended_line:
                above = last_cells[:-1] if len(cells) == width else []
                row = _unended(row, header.column_at(len(cells) - 1), above)
            if len(cells) != width:
                row = Row(line, row.cells | {SHIFTED: SHIFTED}, row.problem)
            rows.append(row)
        if table.rows_to_glimpse:
            _glimpse(records, np.flatnonzero(~is_odd), header, table)
        columns = {column: records.columns[at] for column, at in header.places.items()}
        columns |= {name: records.columns[at] for name, at in header.kept.items() if at < width}
        batch = CellBatch.at(records.lines, columns)
        if rows or is_odd.any():
            batch = CellBatch.joined([batch[np.flatnonzero(~is_odd)], CellBatch.of(rows)])
            batch = batch[np.argsort(batch.lines)]
        yield batch


def _glimpse(records: Records, sound: Integers, header: Header, table: SourceTable) -> None:
    """The runs are spread over the block, since the file may be sorted by an unused column."""
    step = max(ROWS_IN_A_RUN, len(sound) * ROWS_IN_A_RUN // table.rows_to_glimpse)
    for start in range(0, len(sound), step):
        rows = list(records.grid(sound[start : start + ROWS_IN_A_RUN]))
        table.glimpse(header.samples_in(rows))


def _top_of(block: Block) -> Block:
    if len(block.lines) <= _LINES_AT_THE_TOP:
        return block
    return block.split(int(block.lines[_LINES_AT_THE_TOP]))[0]


def _are_odd(records: Records, header: Header) -> Flags:
    """The rows that the header must look at one by one."""
    first = records.columns[min(header.places.values())]
    is_odd = ~are_filled(first) | flags(pc.is_in(first, texts_of(header.cells)))
    for surplus in records.columns[len(header.cells) :]:
        is_odd |= are_filled(surplus)
    if len(unnamed := [x for x in header.unnamed if x < len(records.columns)]) > 2:
        is_odd |= sum(are_filled(records.columns[at]) for at in unnamed) > 2
    for column in records.columns:
        if has_one_longer(column, MAX_FIELD_LENGTH):
            is_odd |= lengths_of(column) > MAX_FIELD_LENGTH
    if records.long_lines:
        is_odd |= np.isin(records.lines, list(records.long_lines))
    return is_odd


def _unended(row: Row, column: str | None, above: list[str]) -> Row:
    """`column` is the one in which the file ends, and `above` has the cells above it."""
    if column is None or row.problem:
        return row
    if _lacks_what_all_have(row.cells[column], above):
        return Row(row.line, row.cells, "the file ends in the middle of it")
    return Row(row.line, row.cells | {CUT: column})


def _lacks_what_all_have(cell: str, above: list[str]) -> bool:
    if len(above) < _ROWS_TO_SHOW_A_HABIT:
        return False
    if all(map(_WITH_ITS_PENCE.search, above)):
        return not _WITH_ITS_PENCE.search(cell)
    return all(map(str.strip, above)) and not cell.strip()
