"""Where each row comes from: its place, its id, and the names that it carries."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from certification.core.interface.rounds import BY, Flags, Integers
from certification.ingest.cell_batch import (
    CellBatch,
    Texts,
    flags,
    lengths_of,
    repeated,
    scalar,
    trimmed,
    where,
)

NUMBER = "\0"
"""Where the number stands in the pattern of an id."""
NO_NUMBER = -1

_MAX_ID_LENGTH = 200
_MAX_DIGITS = 18
_NUMBERED = rf"(?s)^(?P<before>.*?)(?P<number>[0-9]{{1,{_MAX_DIGITS}}})(?P<after>[^0-9]*)$"
_SAFE_TO_SHOW = r"^[\w-]*[0-9][\w-]*(\.0+)?$"
"""Any other cell of a damaged row could be personal data, such as an email address."""
_WITH_A_FRACTION = r"^([0-9]+)[.,]0{1,2}$"
_IN_THOUSANDS = "^[1-9][0-9]{0,2}(?:[,' \u00a0\u202f.][0-9]{3})+$"


def origins_of(cells: CellBatch, readable: Flags) -> dict[str, Any]:
    """As columns of `AuditedRounds`."""
    ids = trimmed(cells.columns["round_id"])
    are_plain = len(ids) and not pc.ascii_is_decimal(ids).false_count
    if are_plain and lengths_of(ids).max() <= _MAX_DIGITS:
        series, numbers = repeated(NUMBER, len(ids)), ids.cast(pa.int64()).to_numpy()
    else:
        # The cells of a damaged row may have shifted, and an unread one must never be shown.
        is_foreign = ~readable & ~flags(pc.match_substring_regex(ids, _SAFE_TO_SHOW))
        ids = plain_ids(where(is_foreign, "", ids))
        series, numbers = _divided(ids)
    columns = {"file": cells.files, "line": cells.lines}
    columns |= {"round_id": ids, "series": series, "number": numbers}
    for name in ("player", "meter_id", *(x for x in cells.columns if x.startswith(BY))):
        columns[name] = _names(trimmed(cells.column(name)))
    return columns


def _names(texts: Texts) -> pa.DictionaryArray:
    """A blank cell has none."""
    return pc.if_else(lengths_of(texts) > 0, texts, pa.scalar(None, texts.type)).dictionary_encode()


def plain_ids(ids: Texts) -> Texts:
    """Without what a spreadsheet adds to a number."""
    ids = pc.utf8_slice_codeunits(trimmed(ids), 0, _MAX_ID_LENGTH)
    for pattern, (old, new) in (
        (_WITH_A_FRACTION, (_WITH_A_FRACTION, r"\1")),
        (_IN_THOUSANDS, ("[^0-9]", "")),
    ):
        if (are_dressed := pc.match_substring_regex(ids, pattern)).true_count:
            ids = pc.if_else(are_dressed, pc.replace_substring_regex(ids, old, new), ids)
    return ids


def _divided(ids: Texts) -> tuple[Texts, Integers]:
    parts = pc.extract_regex(ids, _NUMBERED)
    before, number, after = parts.flatten()
    series = pc.binary_join_element_wise(before, after, scalar(NUMBER))
    numbers = number.cast(pa.int64()).fill_null(NO_NUMBER).to_numpy()
    return pc.coalesce(series, ids), numbers
