"""Files that a command is asked to write. None replaces another unasked, or is left half done."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from certification.certify.evidence.protection import refuse_if_signed, refuse_inside_evidence
from certification.cli.terminal import tell
from certification.ingest.folders import files_in
from specs.errors import InputError


def check_output(
    option: str,
    path: Path | None,
    overwrite: bool,
    inputs: Sequence[Path | None] = (),
    own_evidence: Path | None = None,
) -> None:
    """Call it before the work, so that a long run is not wasted.

    No evidence folder may be written in, but for `own_evidence`.
    """
    if path is None or path.is_char_device() or path.is_fifo():
        return
    if not path.parent.is_dir():
        raise InputError(f"{option} {path}: there is no folder {path.parent}.")
    if path.is_dir():
        raise InputError(f"{option} {path}: that is a folder. Name a file.")
    refuse_if_signed(path)
    if path.exists() and any(each.exists() and path.samefile(each) for each in _files_of(inputs)):
        raise InputError(f"{option} {path}: that is the input. Name another file.")
    refuse_inside_evidence(option, path, but_for=own_evidence)
    if path.exists() and not overwrite:
        raise InputError(f"{option} {path}: the file exists. Give --overwrite to replace it.")


def _files_of(inputs: Sequence[Path | None]) -> Iterator[Path]:
    for path in filter(None, inputs):
        yield from (path / name for name in files_in(path)) if path.is_dir() else [path]


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    is_a_stream = path.is_char_device() or path.is_fifo()
    partial = path if is_a_stream else path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("wb") as file:
            yield file
        if not is_a_stream:
            refuse_if_signed(path)  # One may have been put there while the command ran.
            partial.replace(path)
            tell(f"Wrote {path}")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if not is_a_stream and partial.exists():
            partial.unlink()


def write_file(path: Path, content: bytes) -> None:
    with writing(path) as file:
        file.write(content)
