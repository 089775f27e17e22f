"""Zip files, whose members are streamed. Nothing is ever written under a member's name."""

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from certification.ingest.folders import MAX_FILES, natural_order, too_many_files
from certification.ingest.source import Source, check_unpacked_size
from specs.errors import InputError

_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_PARTS_OF_A_DOCUMENT = {"xl/workbook.xml", "[Content_Types].xml", "mimetype"}
_LEAST_HEADER_BYTES = 30
_IS_ENCRYPTED = 0x1
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


class Archive:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive, self._name = archive, name

    def members(self, is_left_out: Callable[[str], bool], packed_bytes: int) -> list[ZipInfo]:
        """In their natural order. All that is past a limit is refused before any is read."""
        entries = self._archive.infolist()
        if len(entries) > MAX_FILES:
            raise too_many_files(self._name)
        for one, other in pairwise(sorted(entries, key=lambda entry: entry.header_offset)):
            if one.header_offset + _LEAST_HEADER_BYTES + one.compress_size > other.header_offset:
                raise InputError(
                    f"{self._name} is a zip file whose entries overlap, as {name_of(one)} and"
                    f" {name_of(other)} do. Obtain a sound one."
                )
        members = [entry for entry in entries if not name_of(entry).endswith("/")]
        if any(entry.file_size for entry in entries if name_of(entry).endswith("/")):
            raise InputError(f"{self._name} is a zip file that is damaged: a folder has content.")
        wanted = [member for member in members if not is_left_out(name_of(member))]
        check_unpacked_size(self._name, packed_bytes, sum(x.file_size for x in wanted))
        for member in wanted:
            path = f"{self._name}/{name_of(member)}"
            if member.flag_bits & _IS_ENCRYPTED:
                raise InputError(f"{path} is encrypted. Unpack it first, with its password.")
            # zipfile sets no bound on what a few bytes of bzip2 or LZMA unpack to in memory.
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise InputError(f"{path} is not packed by Deflate. Unpack it first.")
        return sorted(members, key=lambda member: natural_order(name_of(member)))

    @contextmanager
    def opened(self, member: ZipInfo) -> Iterator[IO[bytes]]:
        path = f"{self._name}/{name_of(member)}"
        with _refusing_damage(path):
            file = self._archive.open(member)
        with file:
            yield io.BufferedReader(_Member(file, path))


class _Member(io.RawIOBase):
    """Its damage shows only as it is read, and must not be taken for a fault of its reader's."""

    def __init__(self, file: IO[bytes], path: str) -> None:
        self._file, self._path = file, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _refusing_damage(self._path):
            block = self._file.read(len(buffer))
        buffer[: len(block)] = block
        return len(block)


def archive_in(source: Source) -> Archive | None:
    """None unless it is a zip file. A workbook is one too, and is told by its parts."""
    if not source.start().startswith(_MARKS):
        return None
    try:
        archive = ZipFile(source.whole())
    except (*_DAMAGE, OSError):
        raise InputError(
            f"{source.name} is a zip or XLSX file that is damaged or cut short."
        ) from None
    is_a_document = not _PARTS_OF_A_DOCUMENT.isdisjoint(archive.namelist())
    return None if is_a_document else Archive(archive, source.name)


def name_of(member: ZipInfo) -> str:
    """Some Windows programs divide folders with a backslash."""
    return member.filename.replace("\\", "/").removeprefix("./")


@contextmanager
def _refusing_damage(path: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError):
        raise InputError(f"{path} is damaged or cut short in its zip file.") from None
