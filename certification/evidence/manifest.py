"""The names of the evidence, and its hashes in the form that `sha256sum -c` reads."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

RESULTS, REPORT, MANIFEST = "results.json", "report.pdf", "SHA256SUMS"
SOURCE = "source.sha256"

_LITTER = {".ds_store", ".localized", "icon\r", "desktop.ini", "thumbs.db", "ehthumbs.db"}

Hashes = Mapping[str, str]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_in(folder: Path) -> list[str]:
    """All but folders: a link counts, wherever it leads."""
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def litter_among(names: list[str]) -> list[str]:
    """The files that Finder and Explorer make of their own accord."""
    known = {".", *names, *(PurePosixPath(name).parent.as_posix() for name in names)}
    litter = []
    for name in names:
        path = PurePosixPath(name.removeprefix("__MACOSX/"))
        # On a foreign disk or in a zip file, a Mac keeps the attributes of X in ._X.
        owner = (path.parent / path.name.removeprefix("._")).as_posix()
        if PurePosixPath(owner).name.lower() in _LITTER or (
            path.name[:2] == "._" and owner in known
        ):
            litter.append(name)
    return litter


def hashes_of(folder: Path) -> dict[str, str]:
    return {name: sha256_of(folder / name) for name in files_in(folder)}


def as_text(hashes: Hashes) -> bytes:
    return "".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes)).encode()


def from_text(content: bytes) -> dict[str, str] | None:
    """None unless every line is a hash and a name of its own."""
    lines = content.decode("utf-8-sig", "replace").splitlines()
    matches = [re.fullmatch("([0-9a-f]{64}) [ *](.+)", line) for line in lines if line]
    hashes = {match[2]: match[1] for match in matches if match}
    return hashes if len(hashes) == len(matches) else None
