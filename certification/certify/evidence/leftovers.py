"""Files that programs leave in an evidence folder of their own accord."""

import re
from pathlib import Path, PurePosixPath

from certification.certify.evidence.folder import LOCK, STAGING_PREFIX

_OF_FILE_MANAGERS = {".ds_store", ".localized", "icon\r", "desktop.ini", "thumbs.db", "ehthumbs.db"}
_LOCK_OF_A_LOG = re.compile(r"\.(lock|seat-[0-9a-f]{8})\Z")
# A killed `certify` leaves its staging folder, and a killed `report` the PDF that it was writing.
_UNFINISHED = re.compile(rf"{re.escape(STAGING_PREFIX)}\w+/.+|\.[^/]+\.pdf\.\d+")


def leftovers_among(folder: Path, names: list[str]) -> list[str]:
    """`names` are all of the folder's files."""
    known = {".", *names, *(PurePosixPath(name).parent.as_posix() for name in names)}
    leftovers = []
    for name in names:
        path = folder / name
        if path.is_symlink() or not path.is_file():
            continue
        is_an_empty_lock = _is_a_lock(name, known) and path.stat().st_size == 0
        if is_an_empty_lock or _UNFINISHED.fullmatch(name) or _is_a_file_manager_s(name, known):
            leftovers.append(name)
    return leftovers


def _is_a_lock(name: str, known: set[str]) -> bool:
    locked = _LOCK_OF_A_LOG.sub("", name)
    return name == LOCK or (locked != name and locked in known)


def _is_a_file_manager_s(name: str, known: set[str]) -> bool:
    path = PurePosixPath(name.removeprefix("__MACOSX/"))
    # On a foreign disk or in a zip file, a Mac keeps the attributes of X in ._X.
    owner = path.parent / path.name.removeprefix("._")
    holds_attributes = path.name.startswith("._") and owner.as_posix() in known
    return holds_attributes or owner.name.lower() in _OF_FILE_MANAGERS
