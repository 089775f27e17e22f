"""JSON Lines, and JSON with its rows in a list wherever that lies. Both are read as streams."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from certification.ingest.json_cells import (
    DECODER,
    TOO_DEEP,
    Item,
    NestedTooDeepError,
    Picker,
    item_of,
    notice_currencies,
    samples_of,
    scalars_of,
)
from certification.ingest.json_walker import Walker
from certification.ingest.remarks import is_a_remark
from certification.ingest.rows import MAX_FIELD_LENGTH, MAX_TITLE_ROWS, Row, field_too_long
from certification.ingest.source import Source
from certification.ingest.table import SourceTable

_OBJECTS_FOR_THE_HEADER = 1_000


def json_rows(source: Source, preview: str, start: int, table: SourceTable) -> Iterator[Row]:
    """Titles may stand before the `start` of the JSON."""
    picker = Picker(table.wanted)
    if table.wanted.list_path is None and _is_by_line(preview[start:], picker):
        items = _by_line(source, picker, table)
    else:
        for line, text in enumerate(preview[:start].split("\n"), start=1):
            if text.strip():
                table.set_aside(line, [text], "before the JSON")
        items = Walker(source, start, picker, table).rows()
    first = list(islice(items, _OBJECTS_FOR_THE_HEADER))
    first = _with_their_currency(first, picker, table)
    # An exporter may leave out a key that is empty, and that is not the same as not recording it.
    blank = dict.fromkeys(_columns_in(first, table), "")
    for name, path in table.kept.items():
        picker.take(name, path)
    if table.kept:
        first = [x if x.problem else item_of(x.line, x.whole, picker) for x in first]
    for item in chain(first, items):
        try:
            cells = blank | picker.cells(item.values)
        except NestedTooDeepError:
            yield Row(item.line, blank, TOO_DEEP)
            continue
        if max(map(len, cells.values())) > MAX_FIELD_LENGTH:
            raise field_too_long(source.name, item.line)
        yield Row(item.line, cells, item.problem)


def _with_their_currency(items: list[Item], picker: Picker, table: SourceTable) -> list[Item]:
    """It may be under another name, or deeper down, as in `bet.currency`."""
    if any("currency" in item.values for item in items):
        return items
    samples = samples_of(item.whole for item in items)
    unused = {path: cells for path, cells in samples.items() if not table.wanted.column_of(path)}
    if not (path := table.currency_among(unused)):
        return items
    picker.take("currency", path)
    table.headers["currency"] = path
    return [x if x.problem else item_of(x.line, x.whole, picker) for x in items]


def _columns_in(items: list[Item], table: SourceTable) -> list[str]:
    wanted = table.wanted
    columns = list({column: None for item in items for column in item.values})
    objects = [item.whole for item in items if isinstance(item.whole, dict)]
    keys = {key: None for each in objects for key in each}
    on_a_path = set(re.findall(r"\w+", " ".join(wanted.paths.values())))
    on_a_path.add(table.headers.get("currency", ""))
    headers = [key for key in keys if wanted.column_of(key) or key not in on_a_path]
    table.columns(headers, samples_of(objects), found_by_path=columns)
    if table.rows_to_glimpse:
        table.glimpse(samples_of(objects, table.rows_to_glimpse))
    return columns


def _line_as_item(line: int, text: str, picker: Picker) -> Item:
    try:
        return item_of(line, DECODER.decode(text), picker)
    except RecursionError:
        return Item(line, None, {}, TOO_DEEP)
    except ValueError as error:
        return Item(line, None, {}, f"it is not JSON: {getattr(error, 'msg', error)}")


def _is_by_line(preview: str, picker: Picker) -> bool:
    top = [line.strip() for line in preview.split("\n", MAX_TITLE_ROWS)[:MAX_TITLE_ROWS]]
    if top[0].startswith("[") or top[0].endswith(("[", "{", ",")):
        return False
    return any(picker.is_a_row(_line_as_item(0, line, picker).values) for line in top)


def _by_line(source: Source, picker: Picker, table: SourceTable) -> Iterator[Item]:
    for line, text in enumerate(source.text_lines(), start=1):
        if not text.strip():
            continue
        item = _line_as_item(line, text, picker)
        if isinstance(item.whole, dict):  # It may describe the export, with its currency, say.
            is_a_row = not item.values.keys().isdisjoint(table.wanted.required)
            cells = [] if is_a_row else scalars_of(item.whole)
        else:
            is_a_row, cells = "{" in text or not is_a_remark([text]), [text]
        if is_a_row:
            yield item
        else:
            table.set_aside(line, cells, "with none of the rows' keys")
            notice_currencies(item.whole, table)
