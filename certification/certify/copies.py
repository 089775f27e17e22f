"""Copies of a user's files, in the evidence or in a scratch folder."""

import re
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from certification.ingest.folders import files_in
from specs.errors import InputError


def copied(path: Path, folder: Path, place: str, taken: Collection[str] = ()) -> Path:
    copy = folder / re.sub(r"[^\w .,()+=-]", "_", path.name)[-100:]
    while copy.exists() or copy.name in taken:
        copy = copy.with_name(f"_{copy.name}")
    try:
        if path.is_dir():
            _copy_a_folder(path, copy)
        else:
            with path.open("rb") as source, copy.open("wb") as kept:
                shutil.copyfileobj(source, kept)
    except OSError as error:
        raise InputError(f"Cannot copy {path} into {place}: {error.strerror}.") from None
    return copy


def _copy_a_folder(folder: Path, copy: Path) -> None:
    """Its files keep their names, which findings cite and the list of hashes must be able to."""
    copy.mkdir()
    for name in files_in(folder):
        if not name.isprintable() or "\\" in name:
            raise InputError(f"Cannot keep a copy of {name!r} in {folder}. Give it a plainer name.")
        if not name.endswith("/"):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, copy / name)


def under_names_of_their_own(histories: Sequence[Path], scratch: Path) -> list[Path]:
    """Findings cite a file by its name, and it is read more than once, which a pipe cannot be."""
    by_name: dict[str, Path] = {}
    for path in histories:
        if not path.exists():
            raise InputError(f"--history {path}: there is no such file.")
        is_a_pipe = not (path.is_file() or path.is_dir())
        if is_a_pipe or path.name in by_name or not path.name.isprintable():
            path = copied(path, scratch, "a scratch folder", by_name)
        by_name[path.name] = path
    return list(by_name.values())
