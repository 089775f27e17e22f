"""The names of the evidence, and its hashes in the form that `sha256sum -c` reads."""

import hashlib
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from unicodedata import normalize

RESULTS, REPORT, MANIFEST = "results.json", "report.pdf", "SHA256SUMS"
SOURCE = "source.sha256"
SESSION_LOG, DRILL_LOG = "{}.log.jsonl", "{}.faults.jsonl"
"""Every run writes both for each game, under the game's name."""

Hashes = Mapping[str, str]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_in(folder: Path) -> list[str]:
    """All but folders: a link counts, wherever it leads."""
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def respelt(recorded: Hashes, names: Collection[str]) -> dict[str, str]:
    """With each name as the disk has it. A Mac may store é as an e and an accent, or join them."""
    unclaimed = {normalize("NFC", name): name for name in names if name not in recorded}
    hashes = {}
    for name, digest in recorded.items():
        on_disk = name if name in names else unclaimed.pop(normalize("NFC", name), name)
        hashes[on_disk] = digest
    return hashes


def hashes_of(folder: Path) -> dict[str, str]:
    return {name: sha256_of(folder / name) for name in files_in(folder)}


def as_text(hashes: Hashes) -> bytes:
    return "".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes)).encode()


def manifest_in(folder: Path) -> dict[str, str] | None:
    """None if it is missing or damaged."""
    return from_text((folder / MANIFEST).read_bytes()) if (folder / MANIFEST).is_file() else None


def from_text(content: bytes) -> dict[str, str] | None:
    """None unless every line is a hash and a name of its own."""
    lines = content.decode("utf-8-sig", "replace").splitlines()
    matches = [re.fullmatch("([0-9a-f]{64}) [ *](.+)", line) for line in lines if line]
    hashes = {match[2]: match[1] for match in matches if match}
    return hashes if len(hashes) == len(matches) else None
