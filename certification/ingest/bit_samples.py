"""Bits from a file: raw bytes, one bit a byte, text of 0 and 1, hex or base64."""

import base64
import io
import re
from collections.abc import Iterator
from typing import Literal

import numpy as np

from certification.ingest.source import Source
from rng.battery.tails import Array
from specs.errors import InputError

Encoding = Literal["raw", "bit-per-byte", "binary", "hex", "base64"]

ENCODING_NAMES: dict[Encoding, str] = {
    "raw": "raw bytes, high bit first",
    "bit-per-byte": "one bit a byte",
    "binary": "text of 0 and 1",
    "hex": "hex",
    "base64": "base64",
}

_BLOCK = 125_000
_ENOUGH_TO_GUESS_FROM = 4_096
_FILLER = r"\s,;\"'"
_WORD = re.compile(f"[^{_FILLER}]+")
_NOT_A_DIGIT = {
    "binary": re.compile(f"[^01{_FILLER}]"),
    "hex": re.compile(f"[^0-9a-fA-F{_FILLER}]"),
    "base64": re.compile(f"[^0-9a-zA-Z+/_={_FILLER}-]"),
}
_DIGIT_VALUES = np.full(256, 255, np.uint8)
_DIGIT_VALUES[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]
_UNPADDED_ENDS = {2: "AQgw", 3: "AEIMQUYcgkosw048"}
"""By digits past the last group of four: the last digits whose spare bits are zero."""


def encoding_of(source: Source) -> Encoding | None:
    """None for text that is not plainly bits. Decimal numbers are never taken for hex."""
    preview = source.preview()
    if preview is None:
        is_unpacked = len(source.start()) >= 16 and set(source.start()) == {0, 1}
        return "bit-per-byte" if is_unpacked else "raw"
    start = preview[:_ENOUGH_TO_GUESS_FROM]
    if not _NOT_A_DIGIT["binary"].search(start):
        return "binary"
    words = _WORD.findall(start.replace("0x", ""))
    if not _NOT_A_DIGIT["hex"].search("".join(words)) and re.search("[a-fA-F]", start):
        # Words of unequal length have lost their leading zeros, unless they are wrapped lines.
        lengths = {len(word) for word in words[:-1]}
        return None if len(lengths) > 1 and max(lengths) <= 16 else "hex"
    if not _NOT_A_DIGIT["base64"].search(start) and _look_like_base64(_WORD.findall(start)):
        return "base64"
    return "raw" if len(set(start)) < 5 and not re.search(r"[\s0-9]", start) else None


def _look_like_base64(words: list[str]) -> bool:
    """Half of base64 is letters that no card or number has, and a title holds only a few."""
    digits = "".join(words)
    others = re.findall("[befgilmnopruvwxyz]", digits, re.IGNORECASE)
    is_prose = len({len(word) for word in words[:-1]}) > 2
    return len(set(digits)) > 40 and 3 * len(others) > len(digits) and not is_prose


def bits_of(source: Source, encoding: Encoding) -> Iterator[Array]:
    """In pieces of any length, one bit to a byte."""
    if encoding == "raw":
        while block := source.stream.read(_BLOCK):
            yield np.unpackbits(np.frombuffer(block, np.uint8))
    elif encoding == "bit-per-byte":
        yield from _unpacked_bits(source)
    elif encoding == "base64":
        for block in _base64_bytes(source):
            yield np.unpackbits(np.frombuffer(block, np.uint8))
    else:
        for text in _checked_text(source, encoding):
            digits = _DIGIT_VALUES[np.frombuffer(text.encode("ascii", "ignore"), np.uint8)]
            digits = digits[digits < 16]
            if encoding == "hex":
                digits = np.unpackbits(digits[:, None], axis=1)[:, 4:].ravel()
            yield digits


def first_bytes(source: Source, encoding: Encoding) -> bytes:
    """What the start of a text spells, without reading on."""
    text = (source.preview() or "")[:_BLOCK].encode()
    pieces = bits_of(Source(io.BytesIO(text), source.name, None, None), encoding)
    return np.packbits(np.concatenate([np.zeros(0, np.uint8), *pieces])).tobytes()


def _unpacked_bits(source: Source) -> Iterator[Array]:
    done = 0
    while block := source.stream.read(_BLOCK):
        bits = np.frombuffer(block, np.uint8)
        if bits.max() > 1:
            at = int(np.argmax(bits > 1))
            raise InputError(
                f"{source.name}, byte {done + at + 1:,}: {bits[at]} is neither 0 nor 1, so the file"
                " is not one bit a byte. Eight bits a byte are --encoding raw."
            )
        done += len(block)
        yield bits


def _checked_text(source: Source, encoding: Encoding) -> Iterator[str]:
    read, line = source.text().read, 1
    while text := read(_BLOCK):
        if encoding == "hex":
            while text.endswith("0") and len(text) < 2 * _BLOCK and (more := read(1)):
                text += more  # so that no 0x is cut in two
            text = text.replace("0x", "")
        if odd := _NOT_A_DIGIT[encoding].search(text):
            line += text.count("\n", 0, odd.start())
            raise InputError(f"{source.name}, line {line}: {odd[0]!r} is no {encoding} digit.")
        line += text.count("\n")
        yield text


def _base64_bytes(source: Source) -> Iterator[bytes]:
    """One long text, or many short ones. The spare bits that end each are no part of the sample."""
    between_words = "=" if _are_unpadded_tokens(source.preview() or "") else ""
    waiting = ""
    for text in _checked_text(source, "base64"):
        *ended, waiting = (waiting + re.sub(f"[{_FILLER}]+", between_words, text)).split("=")
        whole_groups = len(waiting) // 4 * 4
        yield b"".join(map(_decoded, [*ended, waiting[:whole_groups]]))
        waiting = waiting[whole_groups:]
    yield _decoded(waiting)


def _are_unpadded_tokens(preview: str) -> bool:
    """Lines of one wrapped text would end in any digit."""
    words = _WORD.findall(preview)[:-1][:100]
    ends_a_text = [word[-1] in _UNPADDED_ENDS.get(len(word) % 4, "") for word in words]
    return len(words) >= 10 and all(ends_a_text)


def _decoded(digits: str) -> bytes:
    if len(digits) % 4 == 1:  # The text was cut short, and one digit is less than a byte.
        digits = digits[:-1]
    return base64.urlsafe_b64decode(digits + "==")
