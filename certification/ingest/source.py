"""A user's file or standard input as a stream: unpacked, measured and hashed on the way."""

import codecs
import gzip
import hashlib
import io
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from certification.core.identity import FileIdentity
from specs.errors import InputError
from specs.files import Decoded, decoded

STANDARD_INPUT = Path("-")
MAX_UNPACKING = 200
"""A packed file may grow this many times, past its first `UNPACKED_FREELY_BYTES`."""
UNPACKED_FREELY_BYTES = 64_000_000

MAX_LINE_LENGTH = 1_000_000

_HIGH_BYTES = bytes(range(0x80, 0x100))
_SEQUENCE_OF_UTF_8 = re.compile(b"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}")
_BYTES_TO_JUDGE_BY = 1 << 18
_NO_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_BUFFER_BYTES = 1 << 20
_BLOCK_BYTES = 1 << 21
_GZIP = b"\x1f\x8b\x08"


class _Counted(io.RawIOBase):
    """Reads through to a file, and keeps its length and its hash."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.bytes_read, self.digest = file, 0, hashlib.sha256()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._file.read(len(buffer))
        buffer[: len(block)] = block
        self.bytes_read += len(block)
        self.digest.update(block)
        return len(block)


class Allowance:
    """The limit on unpacking, for all that is packed within one folder or zip file together."""

    def __init__(self, name: str, packed_bytes: int) -> None:
        """If `packed_bytes` is 0 they are not known, and only each file's own limit holds."""
        self._name, self.packed_bytes, self._unpacked_bytes = name, packed_bytes, 0

    def spend(self, unpacked_bytes: int) -> None:
        self._unpacked_bytes += unpacked_bytes
        if self.packed_bytes:
            check_unpacked_size(self._name, self.packed_bytes, self._unpacked_bytes)


def _unpacked(
    packed: IO[bytes], stored: _Counted, name: str, allowance: Allowance
) -> Iterator[bytes]:
    try:
        with gzip.GzipFile(fileobj=packed) as file:
            while block := file.read(_BUFFER_BYTES):
                yield block
                check_unpacked_size(name, stored.bytes_read, file.tell())
                allowance.spend(len(block))
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(f"{name} is a gzip file that is damaged or cut short.") from None


def check_unpacked_size(name: str, packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > max(UNPACKED_FREELY_BYTES, MAX_UNPACKING * packed_bytes):
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKING} times its size."
            " If it is real data, unpack it first."
        )


class Source:
    """`stream` is the content, unpacked if it was gzip. The rest is about the file as stored."""

    def __init__(
        self,
        file: IO[bytes],
        name: str,
        size: int | None,
        encoding: str | None,
        label: str = "",
        allowance: Allowance | None = None,
    ) -> None:
        """`encoding` is that of its text, if the user has given it."""
        self.label = label or Path(name).name
        """A refusal gives its `name`, which is a path. A result, which others read, gives this."""
        self.allowance = allowance or Allowance(name, 0)
        self.name, self.size, self._encoding = name, size, encoding
        self._is_guessed = False
        self.share_read: float | None = None
        """How far its reader has got, if that reads a `whole` and not the stream."""
        self._file, self._start = file, b""
        self._whole: IO[bytes] | None = None
        self._stored = _Counted(file)
        self._buffered = io.BufferedReader(self._stored, _BUFFER_BYTES)
        self.stream: io.BufferedReader[Any] = self._buffered
        self.was_gzipped = is_gzip(self.start())
        if self.was_gzipped:
            blocks = _unpacked(self.stream, self._stored, name, self.allowance)
            self.stream = io.BufferedReader(_Joined(blocks), _BUFFER_BYTES)

    def start(self) -> bytes:
        """Up to a megabyte, which stays to be read."""
        return self._start or self.stream.peek()

    @property
    def bytes_read(self) -> int:
        if self.share_read is None or self.size is None:
            return self._stored.bytes_read
        return round(self.share_read * self.size)

    def whole(self) -> IO[bytes]:
        """The content as a file to seek in. What comes packed or by a pipe is copied for that."""
        if self._whole is None:
            start = self.start()
            if self._file.seekable() and self.size and not self.was_gzipped:
                self.identity()
                self._whole = self._file
            else:
                self._whole = tempfile.TemporaryFile()  # noqa: SIM115
                shutil.copyfileobj(self.stream, self._whole, _BUFFER_BYTES)
            self._start = start
            self.share_read = 0.0
        self._whole.seek(0)
        return self._whole

    def close(self) -> None:
        if self._whole and self._whole is not self._file:
            self._whole.close()

    def identity(self) -> FileIdentity:
        """Of the whole file, so this reads whatever is left of it."""
        while self._whole is not self._file and self._buffered.read(_BUFFER_BYTES):
            pass
        return FileIdentity(self.label, self._stored.bytes_read, self._stored.digest.hexdigest())

    @cached_property
    def _opening(self) -> Decoded | None:
        start = self.start()
        if self._encoding:
            return Decoded(self._encoding, start.decode(self._encoding, "ignore").lstrip("\ufeff"))
        if len(start) > _BYTES_TO_JUDGE_BY:  # It must not be cut in the middle of a character.
            start = start[:_BYTES_TO_JUDGE_BY].rstrip(_HIGH_BYTES)
            start = start[: len(start) // 2 * 2]
        return decoded(start)

    @property
    def _whole_encoding(self) -> str | None:
        """One that holds for the whole file, as the user's does and as UTF-16 must."""
        opening = self._opening
        is_wide = opening and opening.encoding.startswith("utf_16")
        return opening.encoding if opening and (is_wide or self._encoding) else None

    @property
    def encoding_taken(self) -> str:
        """In words, once the text has been read. There is nothing to say of UTF-8."""
        if self._is_guessed:
            return (
                "The text is not UTF-8, and was read as Windows-1252 (cp1252). If names look"
                ' garbled, give its "encoding" in a mapping file, such as "cp1251".'
            )
        return f"The text was read as {self._whole_encoding}." if self._whole_encoding else ""

    def preview(self) -> str | None:
        """How the content starts, unless it is no text."""
        text = self._opening and self._opening.text
        if text is None or len(_NO_TEXT.findall(text[:4096])) * 50 > len(text[:4096]):
            return None
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def _in_utf_8(self) -> Iterator[bytes]:
        """Each block is judged by itself, since a file may be ASCII for its first megabytes."""
        blocks = iter(partial(self.stream.read, _BLOCK_BYTES), b"")
        if encoding := self._whole_encoding:
            yield from map(str.encode, codecs.iterdecode(blocks, encoding, "replace"))
            return
        rest = b""
        for block in blocks:
            block = rest + block
            end = len(block.rstrip(_HIGH_BYTES)) or len(block)
            yield self._as_utf_8(block[:end])
            rest = block[end:]
        yield self._as_utf_8(rest)

    def _as_utf_8(self, block: bytes) -> bytes:
        if block.isascii():
            return block
        with suppress(UnicodeDecodeError):
            block.decode()
            return block
        # Exports that were pasted together may differ from one line to the next.
        if _SEQUENCE_OF_UTF_8.search(block) and len(lines := block.splitlines(keepends=True)) > 1:
            halves = lines[: len(lines) // 2], lines[len(lines) // 2 :]
            return b"".join(self._as_utf_8(b"".join(half)) for half in halves)
        self._is_guessed = True
        return block.decode("cp1252", "replace").encode()

    def blocks(self) -> Iterator[bytes]:
        """The text in UTF-8 with plain line ends, cut anywhere between two characters."""
        after_a_return = False
        for block in filter(None, self._in_utf_8()):
            block = block.removeprefix(b"\n" if after_a_return else codecs.BOM_UTF8)
            after_a_return = block.endswith(b"\r")
            yield _with_plain_line_ends(block) if b"\r" in block else block

    def text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BufferedReader(_Joined(self.blocks())), "utf-8", newline="\n")

    def text_lines(self) -> Iterator[str]:
        read, number = self.text().readline, 0
        while line := read(MAX_LINE_LENGTH + 1):
            number += 1
            if len(line) > MAX_LINE_LENGTH:
                raise line_too_long(self.name, number, MAX_LINE_LENGTH)
            yield line

    def lines(self, max_bytes: int) -> Iterator[bytes]:
        """With their ends, and with no byte order mark. UTF-16 comes out as UTF-8."""
        read = self.stream.readline
        if self._whole_encoding:
            read = io.BufferedReader(_Joined(self.blocks())).readline
        elif self.start().startswith(codecs.BOM_UTF8):
            self.stream.read(len(codecs.BOM_UTF8))
        number = 0
        while line := read(max_bytes + 1):
            number += 1
            if len(line) > max_bytes:
                raise line_too_long(self.name, number, max_bytes)
            yield line


def _with_plain_line_ends(block: bytes) -> bytes:
    """Where every return comes before a line feed, it is much quicker just to drop them."""
    text = np.frombuffer(block, np.uint8)
    if ((text[:-1] == ord("\r")) & (text[1:] != ord("\n"))).any():
        return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return block.replace(b"\r", b"") + b"\n" * block.endswith(b"\r")


class _Joined(io.RawIOBase):
    """Blocks as one stream."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._block = filter(None, blocks), io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._block.readinto(buffer):
            return count
        self._block = io.BytesIO(next(self._blocks, b""))
        return self._block.readinto(buffer)


def line_too_long(name: str, number: int, max_bytes: int) -> InputError:
    return InputError(f"{name}, line {number}: longer than the limit of {max_bytes:,} bytes.")


def is_gzip(start: bytes) -> bool:
    return start.startswith(_GZIP) and is_deflated(start)


def is_deflated(start: bytes) -> bool:
    """As gzip and zlib pack. Random bytes may begin as those do, but never go on to unpack."""
    try:
        zlib.decompressobj(wbits=zlib.MAX_WBITS | 32).decompress(start[:512])
    except zlib.error:
        return False
    return True


def is_a_pipe(path: Path) -> bool:
    return path == STANDARD_INPUT or not path.is_file()


@contextmanager
def stored_in(path: Path) -> Iterator[IO[bytes]]:
    if path == STANDARD_INPUT:
        yield sys.stdin.buffer
        return
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        yield file


@contextmanager
def opened(path: Path, encoding: str | None = None) -> Iterator[Source]:
    with stored_in(path) as file:
        name, size = "standard input", None
        if path != STANDARD_INPUT:
            name, size = str(path), path.stat().st_size or None
        with closing(Source(file, name, size, encoding)) as source:
            yield source
