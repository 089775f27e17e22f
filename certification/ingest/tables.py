"""Any table, told apart by its content and not by its name."""

import re
from collections.abc import Iterator

from certification.ingest.delimited import delimited_rows
from certification.ingest.json_rows import json_rows
from certification.ingest.rows import Row, Wanted
from certification.ingest.source import Source
from specs.errors import InputError

_JSON = re.compile(r'\s*(\{\s*"|\[\s*[{\]])')


def table_rows(source: Source, wanted: Wanted) -> Iterator[Row]:
    if source.start().startswith(b"PK\x03\x04"):
        from certification.ingest.workbook import workbook_rows

        return workbook_rows(source, wanted)
    if (preview := source.preview()) is None:
        raise InputError(f"{source.name} is not a table. Save it as CSV, XLSX or JSON.")
    if not preview.strip():
        raise InputError(f"{source.name} is empty.")
    return (json_rows if _JSON.match(preview) else delimited_rows)(source, preview, wanted)


def plain_name(header: str) -> str:
    """Without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, header.casefold()))
