"""Delimited text cut into records by Arrow, a block at a time, each with its line number.

Arrow takes only records of one width, and counts records where people count lines.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from certification.core.interface.rounds import Integers
from certification.ingest.cell_batch import Texts, bytes_of, lengths_of
from certification.ingest.grid import GridRow
from certification.ingest.rows import field_too_long
from certification.ingest.source import MAX_LINE_LENGTH, Source, line_too_long
from specs.errors import InputError

MAX_COLUMNS = 16_384
"""As many as a spreadsheet has."""


@dataclass(frozen=True)
class Block:
    """Whole lines, without the empty ones."""

    text: bytes
    lines: Integers

    def __add__(self, other: Block) -> Block:
        if not self.text:
            return other
        return Block(self.text + other.text, np.concatenate([self.lines, other.lines]))

    def split(self, line: int) -> tuple[Block, Block]:
        """What comes before that line, and the rest."""
        count = int(np.searchsorted(self.lines, line))
        end = int(_ends_of_lines(self.text)[count - 1]) if count else 0
        return Block(self.text[:end], self.lines[:count]), Block(
            self.text[end:], self.lines[count:]
        )


NO_LINES = Block(b"", np.zeros(0, np.int64))


@dataclass(frozen=True)
class Records:
    lines: Integers
    columns: list[Texts]
    """Of the records that have the expected width."""
    others: list[GridRow]
    long_lines: set[int]
    """Where records begin that run over several lines."""

    def grid(self, rows: Integers) -> list[GridRow]:
        """Those rows of the columns, with all the other records, in order."""
        if not len(rows):
            return self.others
        cells = zip(*(column.take(rows).to_pylist() for column in self.columns), strict=True)
        return sorted(
            [*zip(self.lines[rows].tolist(), map(list, cells), strict=True), *self.others]
        )


class RecordReader:
    def __init__(self, source: Source, delimiter: str) -> None:
        self._source, self._delimiter = source, delimiter
        self.unended_line: int | None = None
        """The last one, once it has been read, if nothing shows that it is whole."""

    def blocks(self) -> Iterator[Block]:
        rest, line = b"", 1
        for more in self._source.blocks():
            end = more.rfind(b"\n") + 1
            whole = rest + memoryview(more)[:end] if end else b""
            rest = more[end:] if end else rest + more
            ends = _ends_of_lines(whole)
            if len(ends) and (widest := np.diff(ends, prepend=0)).max() > MAX_LINE_LENGTH:
                raise line_too_long(self._source.name, line + int(widest.argmax()), MAX_LINE_LENGTH)
            if len(rest) > MAX_LINE_LENGTH:
                raise line_too_long(self._source.name, line + len(ends), MAX_LINE_LENGTH)
            if whole and not whole.isspace():
                yield self._filled_lines(whole, ends, line)
            line += len(ends)
        if rest.strip():
            is_closed_by_a_quote = rest.endswith(b'"') and rest.count(b'"') % 2 == 0
            self.unended_line = None if is_closed_by_a_quote else line
            yield self._filled_lines(rest + b"\n", np.array([len(rest) + 1]), line)

    def whole_records(self, blocks: Iterator[Block], width: int) -> Iterator[Records]:
        """A quoted cell may run on into the next block, so such a block keeps its last record."""
        rest = NO_LINES
        for block in blocks:
            block, rest = rest + block, NO_LINES
            records = self.records(block, width)
            if b'"' in block.text:
                last = max([*records.lines[-1:].tolist(), *(x for x, _ in records.others[-1:])])
                rest = block.split(last)[1]
                if len(rest.text) > MAX_LINE_LENGTH:
                    raise field_too_long(self._source.name, last)
                count = int(np.searchsorted(records.lines, last))
                records = Records(
                    records.lines[:count],
                    [column[:count] for column in records.columns],
                    [row for row in records.others if row[0] != last],
                    records.long_lines - {last},
                )
            yield records
        yield self.records(rest, width)

    def records(self, block: Block, width: int) -> Records:
        columns, skipped = self._parsed(block.text, width)
        is_other = np.zeros(len(columns[0]) + len(skipped), np.bool_)
        is_other[[each.number - 1 for each in skipped]] = True
        breaks = np.zeros(len(is_other), np.int64)
        if len(is_other) != len(block.lines):
            breaks[is_other] = [each.text.count("\n") for each in skipped]
            breaks[~is_other] = sum(pc.count_substring(x, "\n").to_numpy() for x in columns)
        lines = block.lines[np.arange(len(breaks)) + np.cumsum(breaks) - breaks]

        by_width = defaultdict(list)
        for line, each in zip(lines[is_other].tolist(), skipped, strict=True):
            if each.actual_columns > MAX_COLUMNS:
                raise InputError(
                    f"{self._source.name}, line {line}: past the limit of {MAX_COLUMNS:,} columns."
                )
            by_width[each.actual_columns].append((line, each.text))
        others: list[GridRow] = []
        for own_width, alike in by_width.items():
            text = "".join(f"{text}\n" for _, text in alike).encode()
            cells = zip(*(x.to_pylist() for x in self._parsed(text, own_width)[0]), strict=True)
            others += zip((line for line, _ in alike), map(list, cells), strict=True)
        return Records(lines[~is_other], columns, sorted(others), set(lines[breaks > 0].tolist()))

    def _parsed(self, text: bytes, width: int) -> tuple[list[Texts], list[Any]]:
        """The columns of the records of that width, and Arrow's account of the others."""
        names, skipped = list(map(str, range(width))), []
        if not text:
            return [pa.array([], pa.large_string())] * width, []

        def skip(record: Any) -> str:
            skipped.append(record)
            return "skip"

        table = csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
            csv.ParseOptions(
                delimiter=self._delimiter, newlines_in_values=True, invalid_row_handler=skip
            ),
            csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.large_string())
            ),
        )
        # The text is one block, and to combine a column's only chunk would be to copy it.
        columns = table.columns
        return [x.chunk(0) if x.num_chunks == 1 else x.combine_chunks() for x in columns], skipped

    def _filled_lines(self, text: bytes, ends: Integers, first_line: int) -> Block:
        bounds = pa.py_buffer(np.concatenate([[0], ends]))
        lines = pa.LargeStringArray.from_buffers(len(ends), bounds, pa.py_buffer(text))
        # An export that was pasted on the end of another brings its own byte order mark.
        blank = f" \t\n\ufeff{self._delimiter}"
        first_bytes = np.frombuffer(text, np.uint8)[np.append(0, ends[:-1])]
        is_filled = ~np.isin(np.arange(256), list(blank.encode()))[first_bytes]
        is_filled[~is_filled] = lengths_of(pc.utf8_ltrim(lines.filter(~is_filled), blank)) > 0
        if not is_filled.all():
            content, places = bytes_of(lines.filter(is_filled))
            text = content[: places[-1]].tobytes()
        text = text.replace("\ufeff".encode(), b"") if not text.isascii() else text
        if self._delimiter == " ":
            text = re.sub(b"(?m)^ +|(?<= ) +", b"", text)
        elif b'"' in text:  # To Arrow, a quote after a space is an ordinary character.
            delimiter = self._delimiter.encode()
            text = re.sub(re.escape(delimiter) + b' +"', delimiter + b'"', text)
        return Block(text, first_line + np.flatnonzero(is_filled))


def _ends_of_lines(text: bytes) -> Integers:
    return np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
