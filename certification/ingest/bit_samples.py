"""Bits from a file: raw bytes, text of 0 and 1, or hex."""

import re
from collections.abc import Iterator
from typing import Literal

import numpy as np

from certification.ingest.source import Source
from rng.battery.bits.sp800_22 import STREAM_BITS
from rng.battery.tails import Array
from specs.errors import InputError

Encoding = Literal["raw", "binary", "hex"]

_FILLER = r"\s,;\"'"
_NOT_A_DIGIT = {
    "binary": re.compile(f"[^01{_FILLER}]"),
    "hex": re.compile(f"[^0-9a-fA-F{_FILLER}]"),
}
_DIGIT_VALUES = np.full(256, 255, np.uint8)
_DIGIT_VALUES[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]


def encoding_of(preview: str | None) -> Encoding | None:
    """None for text that is not plainly bits. Decimal numbers are never taken for hex."""
    if preview is None:
        return "raw"
    start = preview[:4096]
    if not _NOT_A_DIGIT["binary"].search(start):
        return "binary"
    words = re.findall(f"[^{_FILLER}]+", start.replace("0x", ""))
    if not _NOT_A_DIGIT["hex"].search("".join(words)) and re.search("[a-fA-F]", start):
        # Words of unequal length have lost their leading zeros, unless they are wrapped lines.
        lengths = {len(word) for word in words[:-1]}
        return None if len(lengths) > 1 and max(lengths) <= 16 else "hex"
    return "raw" if len(set(start)) < 5 and not re.search(r"[\s0-9]", start) else None


def packed_streams(source: Source, encoding: Encoding) -> Iterator[tuple[Array, int]]:
    """Each with its length in bits. All but the last are whole streams."""
    if encoding == "raw":
        while block := source.stream.read(STREAM_BITS // 8):
            yield np.frombuffer(block, np.uint8), 8 * len(block)
        return
    waiting = np.zeros(0, np.uint8)
    for bits in _text_bits(source, encoding):
        waiting = np.concatenate([waiting, bits])
        while len(waiting) >= STREAM_BITS:
            yield np.packbits(waiting[:STREAM_BITS]), STREAM_BITS
            waiting = waiting[STREAM_BITS:]
    if len(waiting):
        yield np.packbits(waiting), len(waiting)


def _text_bits(source: Source, encoding: Encoding) -> Iterator[Array]:
    read, line = source.text().read, 1
    while text := read(STREAM_BITS):
        if encoding == "hex":
            while text.endswith("0") and len(text) < 2 * STREAM_BITS and (more := read(1)):
                text += more  # so that no 0x is cut in two
            text = text.replace("0x", "")
        if odd := _NOT_A_DIGIT[encoding].search(text):
            line += text.count("\n", 0, odd.start())
            raise InputError(f"{source.name}, line {line}: {odd[0]!r} is no {encoding} digit.")
        line += text.count("\n")
        digits = _DIGIT_VALUES[np.frombuffer(text.encode("ascii", "ignore"), np.uint8)]
        digits = digits[digits < 16]
        yield (
            digits
            if encoding == "binary"
            else np.unpackbits(digits[:, None], axis=1)[:, 4:].ravel()
        )
