"""The files in a folder, in the order in which a person would list them."""

import re
from collections.abc import Callable
from pathlib import Path

from specs.errors import InputError

MAX_FILES = 100_000
"""In one folder with all its subfolders, or in one zip file."""


def natural_order(name: str) -> list[tuple[list[str | int], str]]:
    """Of a name with its folders. Numbers go by their size, so day-2 comes before day-10."""
    order = []
    for part in name.split("/"):
        pieces = enumerate(re.split("([0-9]{1,100})", part.casefold()))
        order.append(([int(piece) if at % 2 else piece for at, piece in pieces], part))
    return order


def files_in(folder: Path, is_left_out: Callable[[str], bool] = lambda name: False) -> list[str]:
    """By their names within it, following links.

    A subfolder that is left out is one name, and so is one that is empty, which ends in a slash.
    """
    names, entries = list[str](), 0
    waiting = [("", frozenset([folder.resolve()]))]
    while waiting:
        within, above = waiting.pop()
        entries_before = entries
        try:
            for path in (folder / within).iterdir():
                if (entries := entries + 1) > MAX_FILES:
                    raise too_many_files(str(folder))
                name = within + path.name
                if is_left_out(name) or not path.is_dir():
                    names.append(name)
                elif (real := path.resolve()) in above or real in folder.resolve().parents:
                    raise InputError(f"{path} is a link to a folder that it is in. Remove it.")
                else:
                    waiting.append((f"{name}/", above | {real}))
        except OSError as error:
            raise InputError(f"Cannot read {folder / within}: {error.strerror}.") from None
        if within and entries == entries_before:
            names.append(within)
    return sorted(names, key=natural_order)


def too_many_files(name: str) -> InputError:
    return InputError(f"{name} holds more than the limit of {MAX_FILES:,} files and folders.")
