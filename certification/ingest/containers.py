"""Kinds of file whose bytes must never be taken for a generator's own.

Packing makes rigged output look random, and a container's headers make fair output look rigged.
These are refused even from a pipe, or under a name that says that they are raw.
"""

import re

from certification.ingest.source import is_deflated, is_gzip
from specs.errors import InputError

_SURELY_NO_ACCIDENT = 512
_UNPACK = "Unpack it first."
_OR_COLUMN = "Unpack it first, or for a workbook give --column."
_EXPORT = "Save its values as text or as raw bytes."
# Each mark is of four bytes or more, so that under one fair sample in 100 million starts with any.
_MARKS = (
    (rb"PK(\x03\x04|\x05\x06|\x07\x08)", "a zip file or a workbook", _OR_COLUMN),
    (rb"\xfd7zXZ\x00|\x5d\x00\x00.{8}(\x00\x00|\xff\xff)", "an xz or lzma file", _UNPACK),
    (rb"BZh[1-9]1AY&SY", "a bzip2 file", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a zstd file", _UNPACK),
    (rb"\x04\x22\x4d\x18", "an lz4 file", _UNPACK),
    (rb"LZIP\x01", "an lzip file", _UNPACK),
    (rb"7z\xbc\xaf\x27\x1c", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a\x07", "a RAR archive", _UNPACK),
    (rb"MSCF\x00{4}", "a cabinet archive", _UNPACK),
    (rb".{257}ustar", "a tar archive", _UNPACK),
    (rb"Salted__|age-encryption\.org/", "an encrypted file", "Decrypt it first."),
    (rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old or encrypted Office file", _EXPORT),
    (rb"%PDF-", "a PDF", _EXPORT),
    (rb"\x89PNG\r\n|\xff\xd8\xff...(JFIF|Exif)", "a picture", _EXPORT),
    (rb"\x93NUMPY|\x89HDF\r\n|MATLAB \d|PAR1|ARROW1|SQLite format", "a data file", _EXPORT),
)


def refuse_a_container(name: str, start: bytes) -> None:
    if is_gzip(start):
        raise InputError(f"{name} is gzipped twice, or gzipped and then spelt out. {_UNPACK}")
    if len(start) > _SURELY_NO_ACCIDENT and is_deflated(start):
        raise InputError(f"{name} is a zlib file, and not a generator's output. {_UNPACK}")
    for mark, kind, advice in _MARKS:
        if re.match(mark, start, re.DOTALL):
            raise InputError(f"{name} is {kind}, and not a generator's output. {advice}")
