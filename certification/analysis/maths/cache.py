"""Slow results, kept in the user's cache folder. Whatever goes wrong there costs only time."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from rng.compiled import cache_folder, source_digest

_ENTRIES_KEPT = 24
_DIGEST_BYTES = 32
_LENGTH_BYTES = 8


def load(inputs: bytes) -> bytes | None:
    """What was stored for these inputs by this very source, unless it is damaged."""
    if path := _path(inputs):
        with suppress(OSError):
            stored = path.read_bytes()
            digest, packed = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
            if digest == _digest(path, packed):
                length = int.from_bytes(packed[:_LENGTH_BYTES])
                return bytes(pa.decompress(packed[_LENGTH_BYTES:], length, "zstd", asbytes=True))
    return None


def store(inputs: bytes, result: bytes) -> None:
    if path := _path(inputs):
        packed = len(result).to_bytes(_LENGTH_BYTES) + pa.compress(result, "zstd", asbytes=True)
        with suppress(OSError):
            partial = path.with_suffix(f".{os.getpid()}")
            partial.write_bytes(_digest(path, packed) + packed)
            partial.replace(path)
            for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-_ENTRIES_KEPT]:
                old.unlink()


def _path(inputs: bytes) -> Path | None:
    key = hashlib.sha256(source_digest("certification", "maths").encode() + inputs).hexdigest()
    folder = cache_folder("results")
    return folder / key if folder else None


def _digest(path: Path, packed: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + packed).digest()
