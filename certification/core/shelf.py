"""What was worked out for each block of a spool, kept on disk for a later pass."""

import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa


class Packed(NamedTuple):
    """A value as compressed bytes. The workers pack and unpack these, and so share that work."""

    size: int
    content: bytes

    @classmethod
    def of(cls, value: object) -> "Packed":
        pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        return cls(len(pickled), pa.compress(pickled, "lz4", asbytes=True))

    def value(self) -> Any:
        return pickle.loads(pa.decompress(self.content, self.size, "lz4"))


class Shelf:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._sizes: list[tuple[int, int]] = []

    def add(self, packed: Packed) -> None:
        with self._path.open("ab") as file:
            file.write(packed.content)
        self._sizes.append((packed.size, len(packed.content)))

    def __iter__(self) -> Iterator[Packed]:
        with self._path.open("rb") as file:
            for size, packed_size in self._sizes:
                yield Packed(size, file.read(packed_size))

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)
