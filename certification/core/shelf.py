"""What was worked out for each block of a spool, kept on disk for a later pass."""

import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa


class Packed(NamedTuple):
    """A value as compressed bytes. The workers pack and unpack these, and so share that work."""

    sizes: list[int]
    parts: list[bytes]
    """Its pickle, and then the content of each array, which is so spared a copy."""

    @classmethod
    def of(cls, value: object) -> "Packed":
        arrays: list[pickle.PickleBuffer] = []
        pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL, buffer_callback=arrays.append)
        parts = [memoryview(pickled), *(array.raw() for array in arrays)]
        return cls(list(map(len, parts)), [pa.compress(x, "lz4", asbytes=True) for x in parts])

    def value(self) -> Any:
        each = zip(self.parts, self.sizes, strict=True)
        pickled, *arrays = (pa.decompress(part, size, "lz4") for part, size in each)
        return pickle.loads(pickled, buffers=arrays)


class Shelf:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._sizes: list[tuple[list[int], list[int]]] = []

    def add(self, packed: Packed) -> None:
        with self._path.open("ab") as file:
            file.writelines(packed.parts)
        self._sizes.append((packed.sizes, list(map(len, packed.parts))))

    def __iter__(self) -> Iterator[Packed]:
        with self._path.open("rb") as file:
            for sizes, packed_sizes in self._sizes:
                yield Packed(sizes, list(map(file.read, packed_sizes)))

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)
