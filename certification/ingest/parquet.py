"""The rows of a Parquet file, under the wanted columns. A row's number is its line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import jmespath
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from jmespath.exceptions import JMESPathError

from certification.core.interface.rounds import Flags
from certification.ingest.cell_batch import (
    CellBatch,
    Texts,
    are_filled,
    bytes_of,
    has_one_longer,
    lengths_of,
    repeated,
    texts_of,
    where,
)
from certification.ingest.columns import DOUBT
from certification.ingest.json_cells import Picker, samples_of, scalars_of
from certification.ingest.parquet_file import ParquetFile
from certification.ingest.rows import MAX_FIELD_LENGTH, UNUSED, Samples
from certification.ingest.source import Source
from certification.ingest.table import SourceTable
from certification.ingest.typed_cells import as_amounts, as_json, as_texts, is_a_list, plain
from specs.errors import InputError

_SAMPLES = 20
_MAX_DEPTH = 6
_EXACT_IN_32_BITS = 2**17
"""From here up, neighbouring floats of that size are more than a cent apart."""


class _Field(NamedTuple):
    """Where a column is in the file."""

    steps: list[str]
    """The name of one of the file's columns, and then of each field within it."""
    stored_as: str
    """The dotted path of what must be read for it."""


def parquet_batches(source: Source, table: SourceTable) -> Iterator[CellBatch]:
    file = ParquetFile(source)
    if max(map(_depth_of, file.schema.types), default=0) > _MAX_DEPTH:
        raise InputError(f"{source.name} is nested more than {_MAX_DEPTH} deep.")
    columns, others = _Columns(file, table), _WholeRows(file)
    line = 1
    for stored in file.batches(columns.paths):
        with file.reading(line):
            batch = CellBatch.at(np.arange(line, line + len(stored)), columns.of(stored))
        for texts in batch.columns.values():
            if has_one_longer(texts, MAX_FIELD_LENGTH):
                raise file.field_too_long(line + int(lengths_of(texts).argmax()))
            _, bounds = bytes_of(texts)
            file.count_as_unpacked(int(bounds[-1] - bounds[0]))
        line += len(stored)
        source.share_read = (line - 1) / max(1, file.rows)
        if (is_blank := _are_blank(batch)).any():
            for blank in batch.lines[is_blank].tolist():
                if any(cells := others.cells_on(blank)):
                    table.set_aside(blank, cells, "with nothing in the columns that are read")
            batch = batch[np.flatnonzero(~is_blank)]
        yield batch


class _Columns:
    """Each is a column of the file, a field within one, or the result of an expression."""

    def __init__(self, file: ParquetFile, table: SourceTable) -> None:
        self._wanted, self._schema = table.wanted, file.schema
        self._picker = Picker(table.wanted)
        self._fields: dict[str, _Field] = {}
        self._searched: dict[str, list[str]] = {}
        """The columns that an expression gives, each with those of the file that it names."""
        named = set(map(table.wanted.column_of, file.schema.names))
        for column, path in table.wanted.paths.items():
            if column not in named and table.wanted.column_of(path) not in named - {None}:
                self._find(column, path)

        with file.reading(1):
            first = next(file.batches(most_rows=max(_SAMPLES, table.wanted.rows_to_glimpse)), None)
            samples = _samples_in(first[:_SAMPLES]) if first else {}
        samples = samples or dict.fromkeys(file.schema.names, ())
        within = {x: cells for x, cells in samples.items() if x not in file.schema.names}
        if "currency" not in (*named, *self._fields) and (inner := table.currency_among(within)):
            self._picker.take("currency", inner)
            self._find("currency", inner)
        on_a_path = {field.steps[0] for field in self._fields.values()}
        on_a_path.update(*self._searched.values())
        headers = [x for x in file.schema.names if table.wanted.column_of(x) or x not in on_a_path]
        found = table.columns(headers, samples, [*self._fields, *self._searched])
        if first and table.rows_to_glimpse:
            with suppress(UnicodeDecodeError):  # No suggestion is worth refusing the file for.
                table.glimpse(_samples_in(first))
        self._fields |= {y: _Field([x], x) for x, y in zip(headers, found, strict=True) if y}
        for name, path in table.kept.items():
            steps = [path] if path in file.schema.names else path.split(".")
            if field := _field_at(file.schema, steps):
                self._fields[name] = field
        self.paths = [field.stored_as for field in self._fields.values()]
        self.paths += [name for names in self._searched.values() for name in names]

    def _find(self, column: str, path: str) -> None:
        if field := _field_at(self._schema, path.split(".")):
            self._fields[column] = field
            return
        words = re.findall(r"\w+", path) + re.findall('"([^"]*)"', path)
        names = [name for name in self._schema.names if name in words]
        # A plain path that leads nowhere is a missing column, and not a blank one.
        if names and not re.fullmatch(r"[\w.]+", path):
            with suppress(JMESPathError, RecursionError):
                jmespath.compile(path)
                self._searched[column] = names

    def of(self, stored: pa.RecordBatch) -> dict[str, Texts]:
        cells: dict[str, Texts] = {}
        for column, field in self._fields.items():
            values = _values_at(stored, field.steps)
            if column not in self._wanted.amounts:
                cells[column] = as_texts(values)
                continue
            cells[column] = as_amounts(values)
            if pa.types.is_float32(values.type):
                is_rough = abs(values.to_numpy(zero_copy_only=False)) >= _EXACT_IN_32_BITS
                doubt = f"its {column} is too large for the 32-bit float in which it is stored"
                cells[DOUBT] = where(is_rough, doubt, cells.get(DOUBT, repeated("", len(values))))
        if self._searched:
            names = list({name for names in self._searched.values() for name in names})
            items = _objects_of(stored.select(names))
            rows = [self._picker.cells(self._picker.values(item)) for item in items]
            cells |= {x: texts_of([row.get(x, "") for row in rows]) for x in self._searched}
        return cells


class _WholeRows:
    """Every cell of the rows that are asked for, in order. Nothing is read until one is."""

    def __init__(self, file: ParquetFile) -> None:
        self._file, self._batches = file, file.batches()
        self._end = 1
        self._rows: list[dict[str, object]] = []

    def cells_on(self, line: int) -> list[str]:
        while line >= self._end:
            self._end += len(batch := next(self._batches))
            if line < self._end:
                with self._file.reading(line):
                    self._rows = _objects_of(batch)
        return [text.strip() for text in scalars_of(self._rows[line - self._end])]


def _are_blank(batch: CellBatch) -> Flags:
    is_blank = np.ones(len(batch), np.bool_)
    for column, texts in batch.columns.items():
        if is_blank.any() and not column.startswith(UNUSED):
            is_blank &= ~are_filled(texts)
    return is_blank


def _samples_in(batch: pa.RecordBatch) -> Samples:
    """A column that cannot be read is no reason to refuse the file, unless it is wanted."""
    samples: dict[str, Sequence[str]] = {}
    for place, name in enumerate(batch.schema.names):
        try:
            samples |= samples_of(_objects_of(batch.select([place])), len(batch))
        except pa.ArrowException:
            samples[name] = ()
    return samples


def _objects_of(batch: pa.RecordBatch) -> list[dict[str, object]]:
    columns = [as_json(column).to_pylist() for column in batch.columns]
    return [dict(zip(batch.schema.names, row, strict=True)) for row in zip(*columns, strict=True)]


def _depth_of(kind: pa.DataType) -> int:
    inner = (kind.field(at).type for at in range(kind.num_fields))
    return 1 + max(map(_depth_of, inner)) if kind.num_fields else 0


def _field_at(schema: pa.Schema, steps: list[str]) -> _Field | None:
    kind = pa.struct(schema)
    for count, step in enumerate(steps):
        if pa.types.is_map(kind) and kind.key_type == pa.string() and count == len(steps) - 1:
            return _Field(steps, ".".join(steps[:count]))
        if not pa.types.is_struct(kind) or kind.get_field_index(step) < 0:
            return None
        kind = kind.field(step).type
    return _Field(steps, ".".join(steps))


def _values_at(batch: pa.RecordBatch, steps: list[str]) -> pa.Array:
    values = plain(batch[steps[0]])
    for step in steps[1:]:
        if is_a_list(values):
            values = plain(pc.map_lookup(values, pa.scalar(step, pa.string()), "first"))
        else:
            values = plain(pc.struct_field(values, [values.type.get_field_index(step)]))
    return values
