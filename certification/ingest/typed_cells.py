"""Columns that their file has typed, as the text that JSON or a workbook would give for them."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from certification.core.interface.rounds import Flags, Integers
from certification.ingest.cell_batch import (
    Texts,
    bytes_of,
    distinct,
    flags,
    lengths_of,
    repeated,
    scalar,
    texts_of,
    where,
)
from certification.ingest.columns import PARTS
from certification.ingest.json_cells import text_of
from certification.ingest.rows import numeral

_TEXT = pa.large_string()
_PRINTABLE_UTF_8 = (
    r"^([\t\n\r -~]|[\xc2-\xdf][\x80-\xbf]|[\xe1-\xec][\x80-\xbf]{2})*$"  # The bytes of characters.
)
_QUICKER_ONE_BY_ONE = 200
_HEX_DIGITS = np.frombuffer(bytes(range(256)).hex().encode(), np.uint16)


def as_texts(column: pa.Array) -> Texts:
    """A null is blank."""
    texts = _with_nulls(plain(column))
    return texts.fill_null(scalar("")) if texts.null_count else texts


def as_amounts(column: pa.Array) -> Texts:
    """A list is to be added up, and an empty one is 0."""
    if not is_a_list(column := plain(column)):
        return as_texts(column)
    parts, bounds = _parts_of(column)
    texts = _joined(as_texts(parts), bounds, scalar(PARTS))
    return where((np.diff(bounds) == 0) & flags(column.is_valid()), "0", texts)


def as_json(column: pa.Array) -> pa.Array:
    """With only the types that JSON has."""
    kind = (column := plain(column)).type
    if is_a_list(column):
        parts, bounds = _parts_of(column)
        return pa.LargeListArray.from_arrays(bounds, as_json(parts), mask=column.is_null())
    if pa.types.is_struct(kind):
        fields = list(map(as_json, column.flatten()))
        return pa.StructArray.from_arrays(fields, [x.name for x in kind], mask=column.is_null())
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return _with_nulls(column).cast(pa.float64())
    return column if pa.types.is_integer(kind) or kind == pa.bool_() else _with_nulls(column)


def plain(column: pa.Array) -> pa.Array:
    """Without the dictionary or the extension in which it may be wrapped."""
    if isinstance(column, pa.ExtensionArray):
        return plain(column.storage)
    return plain(column.dictionary_decode()) if pa.types.is_dictionary(column.type) else column


def is_a_list(column: pa.Array) -> bool:
    return pa.types.is_nested(column.type) and not pa.types.is_struct(column.type)


def _with_nulls(column: pa.Array) -> pa.Array:
    kind = column.type
    if is_a_list(column):
        return _of_lists(column)
    if pa.types.is_struct(kind):
        return _of_objects(column)
    if pa.types.is_floating(kind):
        return _each_distinct(column, _of_floats)
    if pa.types.is_decimal(kind) and kind.scale > 0:
        return _each_distinct(column, _of_decimals)
    if pa.types.is_timestamp(kind):
        return _of_timestamps(column)
    if "binary" in str(kind):
        return _of_bytes(column.cast(pa.large_binary()))
    texts = column.cast(_TEXT)
    if "string" in str(kind):
        texts.validate(full=True)  # Arrow takes the file's word that its text is UTF-8.
    return texts


def _each_distinct(column: pa.Array, written: Callable[[pa.Array], Texts]) -> pa.Array:
    """Most columns of amounts have few values, and it is quicker to find those than to write."""
    if pa.types.is_float16(column.type):
        column = column.cast(pa.float32())
    encoded = column.dictionary_encode()
    return written(encoded.dictionary).take(encoded.indices)


def _of_floats(values: pa.Array) -> Texts:
    if pa.types.is_float32(values.type):  # Widened as a number, its 0.1 would be 0.100000001.
        values = values.cast(_TEXT).cast(pa.float64())
    numbers = values.to_numpy()
    if len(numbers) < _QUICKER_ONE_BY_ONE:
        return texts_of(list(map(numeral, numbers.tolist())))
    with np.errstate(all="ignore"):
        rounded = np.round(numbers, 4) + 0.0  # The sum makes 0 of -0.
        is_short = (abs(rounded - numbers) <= abs(numbers) * 4e-16) & (abs(numbers) < 1e9)
        is_whole = (numbers == np.floor(numbers)) & (abs(numbers) <= 2**53)
    texts = _to_four_places(pa.array(rounded).cast(_TEXT))
    whole = pa.array(np.where(is_whole, numbers, 0).astype(np.int64)).cast(_TEXT)
    texts = pc.if_else(is_whole, whole, texts)
    others = ~(is_short | is_whole)
    return _replaced(texts, others, list(map(numeral, numbers[others].tolist())))


def _of_decimals(values: pa.Array) -> Texts:
    texts = values.cast(_TEXT)
    has_an_exponent = flags(pc.match_substring(texts, "E"))
    in_full = [f"{Decimal(text):f}" for text in texts.filter(has_an_exponent).to_pylist()]
    texts = _replaced(texts, has_an_exponent, in_full)
    return _to_four_places(pc.ascii_rtrim(pc.ascii_rtrim(texts, "0"), "."))


def _to_four_places(numbers: Texts) -> Texts:
    """As `numeral` writes a fraction, so that its point cannot be taken to mark thousands."""
    point = pc.find_substring(numbers, ".").to_numpy()
    lacking = np.where(point < 0, 0, np.maximum(0, point + 5 - lengths_of(numbers)))
    zeros = pc.binary_repeat(scalar("0"), lacking)
    return pc.binary_join_element_wise(numbers, zeros, scalar(""))


def _replaced(texts: Texts, chosen: Flags, others: list[str]) -> Texts:
    return pc.replace_with_mask(texts, chosen, texts_of(others)) if others else texts


def _of_timestamps(column: pa.Array) -> pa.Array:
    """As the clock in their own zone shows them, with its offset unless that is UTC."""
    column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    in_utc = column.cast(pa.timestamp("us"))
    if column.type.tz in (None, "UTC"):
        return in_utc.cast(_TEXT)
    local = pc.local_timestamp(column)
    offsets = _each_distinct(pc.minutes_between(in_utc, local), _of_offsets)
    return pc.binary_join_element_wise(local.cast(_TEXT), offsets, scalar(""))


def _of_offsets(minutes: pa.Array) -> Texts:
    return texts_of(
        [f"{'-' if x < 0 else '+'}{abs(x) // 60:02}:{abs(x) % 60:02}" for x in minutes.to_pylist()]
    )


def _of_bytes(column: pa.Array) -> pa.Array:
    """Some warehouses keep text as bytes. Any others are given in hex, and 16 of them as a UUID."""
    is_text = pc.match_substring_regex(column, _PRINTABLE_UTF_8)
    if not is_text.false_count:
        return column.cast(_TEXT)
    content, bounds = bytes_of(column)
    buffers = pa.py_buffer(bounds * 2), pa.py_buffer(_HEX_DIGITS[content])
    digits = pa.LargeStringArray.from_buffers(len(column), *buffers)
    uuids = digits
    for place in (20, 16, 12, 8):
        uuids = pc.binary_replace_slice(uuids, place, place, "-")
    digits = pc.if_else(np.diff(bounds) == 16, uuids, digits)
    return pc.if_else(is_text, column, digits.cast(pa.large_binary())).cast(_TEXT)


def _parts_of(lists: pa.Array) -> tuple[pa.Array, Integers]:
    """The parts of them all, with where each list begins and where the last one ends."""
    if pa.types.is_map(lists.type):
        lists = lists.cast(pa.list_(pa.struct([lists.type.key_field, lists.type.item_field])))
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    return plain(lists.flatten()), np.append(0, np.cumsum(lengths, dtype=np.int64))


def _joined(parts: Texts, bounds: Integers, separators: Any) -> Texts:
    return pc.binary_join(pa.LargeListArray.from_arrays(bounds, parts), separators)


def _of_lists(column: pa.Array) -> Texts:
    """Spaces divide cards, and bars divide hands."""
    parts, bounds = _parts_of(column)
    texts = as_texts(parts)
    lengths = lengths_of(texts)
    if not lengths.all():
        texts = where(lengths == 0, "-", texts)
    if is_a_list(parts):
        return _joined(texts, bounds, scalar("|"))
    if lengths.max(initial=0) <= 2:
        return _joined(texts, bounds, scalar(" "))
    is_a_group = flags(pc.match_substring_regex(texts, "[ >]|.{6}"))
    has_a_group = np.diff(np.append(0, np.cumsum(is_a_group))[bounds]) > 0
    return _joined(texts, bounds, where(has_a_group, "|", repeated(" ", len(column))))


def _of_objects(column: pa.Array) -> Texts:
    """Cards have few spellings, so each distinct one is read as it is in JSON."""
    fields = {x.name.lower(): part for x, part in zip(column.type, column.flatten(), strict=True)}
    if "cards" in fields:
        return as_texts(fields["cards"])
    keys = pc.binary_join_element_wise(*map(as_texts, fields.values()), scalar(PARTS))
    _, places = distinct(keys)
    _, firsts = np.unique(places, return_index=True)
    return texts_of(list(map(text_of, as_json(column.take(firsts)).to_pylist()))).take(places)
