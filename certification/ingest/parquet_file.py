"""A Parquet file as batches of some of its columns, within the limits on unpacking."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from certification.ingest.rows import MAX_FIELD_LENGTH, NoTableError
from certification.ingest.source import MAX_UNPACKING, UNPACKED_FREELY_BYTES, Source
from specs.errors import InputError

MAX_UNPACKING_OF_PARQUET = 1_000
"""More than gzip is allowed, since a column of few values packs to next to nothing."""

_ROWS_AT_A_TIME = 2**16
_BYTES_AT_A_TIME = 1 << 24
_BYTES_OF_A_VALUE = 8
_STREAMING = {"pre_buffer": False, "buffer_size": 1 << 18, "coerce_int96_timestamp_unit": "us"}
"""Without the first two, Arrow holds a whole row group in memory."""


class ParquetFile:
    def __init__(self, source: Source) -> None:
        self._file = file = source.whole()
        self._name, self._allowance = source.name, source.allowance
        self._longest: dict[tuple[int, str], int] = {}
        """By row group and leaf: the bytes of the longest text in its dictionary."""
        self._size, self._text_bytes = source.identity().bytes, 0
        with self.reading():
            self._parquet = parquet.ParquetFile(file, page_checksum_verification=True, **_STREAMING)
            self.schema: pa.Schema = self._parquet.schema_arrow
            self._metadata = self._parquet.metadata
            self._leaves: list[str] = [each.path for each in self._parquet.schema]
        self.rows: int = self._metadata.num_rows
        groups = map(self._metadata.row_group, range(min(1, self._metadata.num_row_groups)))
        if any(group.num_columns and group.column(0).file_path for group in groups):
            raise NoTableError(f"{self._name} is only an index of other Parquet files.")
        self._check_unpacked_size(self.rows * _BYTES_OF_A_VALUE)

    @contextmanager
    def reading(self, line: int = 0) -> Iterator[None]:
        """Arrow's errors become the user's. `line` is that of the first row at stake."""
        try:
            yield
        except (pa.ArrowException, OSError, UnicodeDecodeError, KeyError) as error:
            if "crypt" in str(error).lower():
                raise InputError(
                    f"{self._name} is an encrypted Parquet file. Obtain it without encryption."
                ) from None
            cause = str(error).strip().partition("\n")[0][:160].rstrip(".")
            place = f", at or after row {line:,}" if line else ""
            raise InputError(
                f"{self._name} is a Parquet file that is damaged or cut short{place}: {cause}."
            ) from None

    def count_as_unpacked(self, text_bytes: int) -> None:
        self._text_bytes += text_bytes
        self._check_unpacked_size(self._text_bytes)
        self._allowance.spend(text_bytes * MAX_UNPACKING // MAX_UNPACKING_OF_PARQUET)

    def _check_unpacked_size(self, unpacked_bytes: int) -> None:
        if unpacked_bytes > max(UNPACKED_FREELY_BYTES, MAX_UNPACKING_OF_PARQUET * self._size):
            raise InputError(
                f"{self._name} unpacks to more than the limit of {MAX_UNPACKING_OF_PARQUET:,}"
                " times its size for Parquet. If it is real data, save it as CSV."
            )

    def batches(
        self, paths: Sequence[str] | None = None, most_rows: int = _ROWS_AT_A_TIME
    ) -> Iterator[pa.RecordBatch]:
        """Of the columns or fields that have these dotted paths, or of them all."""
        starts = ("",) if paths is None else tuple(f"{path}." for path in paths)
        leaves = [at for at, leaf in enumerate(self._leaves) if f"{leaf}.".startswith(starts)]
        line, unpacked_bytes = 1, 0
        for number in range(self._metadata.num_row_groups):
            with self.reading(line):
                group = self._metadata.row_group(number)
                chunks = list(map(group.column, leaves))
                unpacked_bytes += sum(map(_unpacked_bytes, chunks))
                self._check_unpacked_size(unpacked_bytes)
                if not group.num_rows:
                    continue
                rows = _BYTES_AT_A_TIME // self._bytes_of_a_row(number, chunks, group.num_rows)
                size = max(1, min(rows, most_rows))
                batches = self._parquet.iter_batches(size, [number], paths, use_threads=False)
            while True:
                with self.reading(line):
                    batch = next(batches, None)
                if batch is None:
                    break
                yield batch
                line += len(batch)
        if line - 1 != self.rows:
            raise InputError(
                f"{self._name} is a Parquet file that is damaged: it lists {self.rows:,} rows, and"
                f" has {line - 1:,}."
            )

    def _bytes_of_a_row(self, group: int, chunks: Sequence[Any], rows: int) -> int:
        """A long text is stored once, but every row that has it is read with a copy of its own."""
        coded = [x for x in chunks if x.physical_type == "BYTE_ARRAY" and x.has_dictionary_page]
        copies = sum(x.num_values * self._longest_text(group, x.path_in_schema) for x in coded)
        return 1 + (copies + sum(map(_unpacked_bytes, chunks))) // rows

    def _longest_text(self, group: int, leaf: str) -> int:
        """The first row of a group comes with the whole of the column's dictionary."""
        if (group, leaf) not in self._longest:
            file = parquet.ParquetFile(
                self._file, metadata=self._metadata, read_dictionary=[leaf], **_STREAMING
            )
            first = next(file.iter_batches(1, [group], [leaf], use_threads=False), None)
            self._longest[group, leaf] = max(map(_longest_in, first.columns)) if first else 0
        return self._longest[group, leaf]

    def field_too_long(self, line: int) -> InputError:
        return InputError(
            f"{self._name}, row {line:,}: a field is longer than the limit of"
            f" {MAX_FIELD_LENGTH:,} characters."
        )


def _unpacked_bytes(chunk: Any) -> int:
    return int(max(chunk.total_uncompressed_size, chunk.num_values * _BYTES_OF_A_VALUE))


def _longest_in(column: pa.Array) -> int:
    if pa.types.is_struct(column.type):
        return max(map(_longest_in, column.flatten()))
    if pa.types.is_nested(column.type):
        return _longest_in(column.values)
    if pa.types.is_dictionary(column.type):
        return pc.max(pc.binary_length(column.dictionary)).as_py() or 0
    return 0
