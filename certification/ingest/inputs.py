"""The files, folders, zip files and pipes that a command was given, as one file after another."""

import io
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from certification.ingest.file_names import is_among, names_apart
from certification.ingest.folders import files_in
from certification.ingest.source import STANDARD_INPUT, is_a_pipe, stored_in
from specs.errors import InputError


class File(NamedTuple):
    path: str
    """For a refusal."""
    name: str
    """For a result, which others will read."""
    size: int
    """As it is stored, or 0 if that is not known."""
    opened: Callable[[], AbstractContextManager[IO[bytes]]]
    was_named: bool = True
    """Otherwise it was found in a folder or a zip file."""
    unpacked_size: int | None = None
    """If it is in a zip file."""


class Inputs:
    """Folders are listed once, so every reading of them has the same files."""

    def __init__(
        self, paths: Sequence[Path], leave_out: Collection[str], keep_in: Path | None = None
    ) -> None:
        """A pipe can be read again only if there is a folder to keep it in."""
        self.groups: list[tuple[str, list[File]]] = []
        """Each path with its files."""
        for number, (path, name) in enumerate(zip(paths, names_apart(paths), strict=True)):
            if path != STANDARD_INPUT and path.is_dir():
                files = _files_of_a_folder(path, name, leave_out)
            elif is_a_pipe(path):
                pipe = _Pipe(path, keep_in and keep_in / f"pipe-{number}")
                files = [File(name if path == STANDARD_INPUT else str(path), name, 0, pipe.opened)]
            else:
                files = [File(str(path), name, path.stat().st_size, partial(stored_in, path))]
            self.groups.append((str(path), files))
        sizes = [file.size for _, files in self.groups for file in files]
        self.size = 0 if any(is_a_pipe(x) and not x.is_dir() for x in paths) else sum(sizes)
        """The bytes of them all as they are stored, or 0 if a pipe keeps that from being known."""


class _Pipe:
    def __init__(self, path: Path, copy: Path | None) -> None:
        self._path, self._copy = path, copy

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """It is copied as it is read, so that one that is no table is refused at once."""
        if self._copy and self._copy.exists():
            with self._copy.open("rb") as file:
                yield file
        elif self._copy:
            with stored_in(self._path) as file, self._copy.open("wb") as copy:
                yield io.BufferedReader(_Copied(file, copy))
        else:
            with stored_in(self._path) as file:
                yield file


class _Copied(io.RawIOBase):
    def __init__(self, file: IO[bytes], copy: IO[bytes]) -> None:
        self._file, self._copy = file, copy

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._file.read(len(buffer))
        buffer[: len(block)] = block
        return self._copy.write(block)


def _files_of_a_folder(folder: Path, name: str, leave_out: Collection[str]) -> list[File]:
    files = []
    for within in files_in(folder, lambda within: is_among(f"{name}/{within}", leave_out)):
        path, size = folder / within, 0
        if not (within.endswith("/") or is_among(f"{name}/{within}", leave_out)):
            if not path.is_file():  # To open a pipe or a device could be to wait for ever.
                raise InputError(f"{path} is no ordinary file, or is a link that leads to none.")
            size = path.stat().st_size
        files.append(File(str(path), f"{name}/{within}", size, partial(stored_in, path), False))
    return files
