"""One block of a spool as a file: Arrow's format, with its whole numbers made narrow first.

Most are small, or rise by small steps. Narrow ones are compressed several times as fast, and a
month of rounds then needs half the disk.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import ipc

_AS_IT_IS, _ABOVE, _STEPS = b"as it is", b"above", b"steps"


def write_block(path: Path, block: pa.RecordBatch) -> None:
    fields, columns = [], []
    for name, column in zip(block.schema.names, block.columns, strict=True):
        form, base = _AS_IT_IS, 0
        if column.type == pa.int64() and not column.null_count:
            form, base, column = _narrowed(column)
        fields.append(pa.field(name, column.type, metadata={"form": form, "base": str(base)}))
        columns.append(column)
    schema, options = pa.schema(fields), ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with ipc.new_file(str(path), schema, options=options) as file:
        file.write_batch(pa.record_batch(columns, schema=schema))


def read_block(path: Path, places: Sequence[int]) -> dict[str, pa.Array]:
    """The columns at those places."""
    options = ipc.IpcReadOptions(included_fields=sorted(places), use_threads=False)
    with pa.OSFile(str(path)) as file:
        block = ipc.open_file(file, options=options).get_batch(0)
    columns = {}
    for field, column in zip(block.schema, block.columns, strict=True):
        if (form := field.metadata[b"form"]) != _AS_IT_IS:
            numbers = column.to_numpy().astype(np.int64)
            if form == _STEPS:
                np.cumsum(numbers, out=numbers)
            numbers += int(field.metadata[b"base"])
            column = pa.array(numbers)
        columns[field.name] = column
    return columns


def _narrowed(column: pa.Array) -> tuple[bytes, int, pa.Array]:
    numbers = column.to_numpy()
    least = int(numbers.min())
    kind = np.min_scalar_type(int(numbers.max()) - least)
    if kind.itemsize > 1 and (numbers[1:] >= numbers[:-1]).all():
        steps = np.diff(numbers, prepend=least).view(np.uint64)
        return _STEPS, least, pa.array(steps.astype(np.min_scalar_type(int(steps.max()))))
    return _ABOVE, least, pa.array((numbers - least).astype(kind))
