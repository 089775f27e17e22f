"""Any table, told apart by its content and not by its name."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from certification.core.account import Account
from certification.ingest.cell_batch import CellBatch, batches_of, repeated
from certification.ingest.delimited import delimited_batches, delimiter_of
from certification.ingest.json_rows import json_rows
from certification.ingest.rows import MAX_TITLE_ROWS, NoTableError, Row, Wanted
from certification.ingest.source import Source
from certification.ingest.table import SourceTable

_JSON = re.compile(r'^[ \t]*(\{\s*"[^"]|\[\s*(\{\s*"|\]\s*\Z|\{\s*\}))', re.MULTILINE)
_PARQUET = re.compile(rb"PAR[1E].{0,60}?[\x00-\x08\x15]", re.DOTALL)
"""Its mark, plain or encrypted, and then what no text has. A header may start with PARENT."""


def tables_in(
    source: Source, wanted: Wanted, account: Account
) -> Iterator[tuple[SourceTable, Iterator[CellBatch]]]:
    """Each with its rows. Whatever else the file holds is entered in the account."""
    tables: Iterator[tuple[SourceTable, Iterator[CellBatch]]]
    start, is_text = source.start(), False
    if start.startswith(b"PK\x03\x04"):
        from certification.ingest.workbook import workbook_tables

        tables = ((x, batches_of(rows)) for x, rows in workbook_tables(source, wanted, account))
    elif _PARQUET.match(start):
        from certification.ingest.parquet import parquet_batches

        typed = SourceTable(source, wanted, account)
        tables = iter([(typed, parquet_batches(source, typed))])
    else:
        text, is_text = SourceTable(source, wanted, account), True
        tables = iter([(text, _text_batches(source, text))])
    for table, batches in tables:
        yield table, _with_its_partitions(table, batches) if table.partitions else batches
        table.account_for_the_strays(lambda column, figure: False)  # Any that the caller has left.
        if is_text and source.encoding_taken:
            account.note(source.encoding_taken, table.name)


def _with_its_partitions(table: SourceTable, batches: Iterator[CellBatch]) -> Iterator[CellBatch]:
    for batch in batches:
        lacking = table.partitions.keys() - batch.columns.keys()
        yield batch.having({x: repeated(table.partitions[x], len(batch)) for x in sorted(lacking)})


def rows_in(batches: Iterator[CellBatch]) -> Iterator[Row]:
    return (row for batch in batches for row in batch.rows())


def _text_batches(source: Source, table: SourceTable) -> Iterator[CellBatch]:
    if (preview := source.preview()) is None:
        raise NoTableError(f"{source.name} is not a table. Save it as CSV, XLSX, JSON or Parquet.")
    if not preview.strip():
        raise NoTableError(f"{source.name} is empty.")
    if start := _JSON.search(preview):
        titles = preview[: start.start()]
        is_short = titles.strip().count("\n") < MAX_TITLE_ROWS
        if is_short and delimiter_of(titles, table.wanted)[1] < 3:
            return batches_of(json_rows(source, preview, start.start(), table))
    return delimited_batches(source, preview, table)


def plain_name(header: str) -> str:
    """Without case, spaces or punctuation, and however its accents or wide letters are stored."""
    return "".join(filter(str.isalnum, normalize("NFKC", header).casefold()))
