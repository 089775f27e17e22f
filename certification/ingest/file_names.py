"""What the name of a file says, and the name by which a result tells it from the others."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from os.path import abspath
from pathlib import Path
from urllib.parse import unquote

from certification.ingest.source import STANDARD_INPUT

_BOOKKEEPING = (
    *("_SUCCESS", "_metadata", "_common_metadata", "_started_*", "_committed_*", "*.crc"),
    *("*_$folder$", ".DS_Store", "._*", "__MACOSX", "Thumbs.db", "desktop.ini", "~$*"),
)
"""What a warehouse or a desktop leaves beside the data."""
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def names_apart(paths: Sequence[Path]) -> list[str]:
    """Each has as many of its folders as it takes to tell it from those of the same name."""
    wholes = [Path(abspath(path)).parts[1:] for path in paths]  # noqa: PTH100
    namesakes = defaultdict(set)
    for parts in wholes:
        namesakes[parts[-1:]].add(parts)
    depths = {}
    for name, alike in namesakes.items():
        depths[name] = 1
        while len({parts[-depths[name] :] for parts in alike}) < len(alike):
            depths[name] += 1
    return [
        "standard input" if path == STANDARD_INPUT else "/".join(parts[-depths[parts[-1:]] :])
        for path, parts in zip(paths, wholes, strict=True)
    ]


def is_among(name: str, patterns: Collection[str]) -> bool:
    """Whether one is the file's name or a folder's, with or without the folders above it."""
    for pattern in patterns:
        pattern = pattern.replace("\\", "/").strip("/")
        if f"/{pattern}/" in f"/{name}/":
            return True
        if "*" in pattern:
            parts, size = name.split("/"), pattern.count("/") + 1
            runs = ("/".join(parts[at : at + size]) for at in range(len(parts) - size + 1))
            if any(fnmatchcase(run, pattern) for run in runs):
                return True
    return False


def is_bookkeeping(name: str) -> bool:
    return is_among(name, _BOOKKEEPING)


def partitions_in(path: str) -> dict[str, str]:
    """A warehouse takes a column out of its files, and names their folders as in currency=EUR."""
    partitions = {}
    for folder in Path(path).parent.parts:
        header, equals, value = map(unquote, folder.partition("="))
        if equals:
            partitions[header] = "" if value == _NO_PARTITION else printable(value)
    return partitions


def printable(name: str) -> str:
    """A file's name need not be in UTF-8."""
    return name.encode(errors="backslashreplace").decode()
