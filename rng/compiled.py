"""Compile hot loops with numba, cached where a stale, damaged or read-only cache costs only time.

Each function has a folder of its own in the cache, with a checksum of all that numba wrote there.
A folder that does not match its checksum is emptied, so damaged machine code is never run.
"""

import hashlib
import os
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload, register_jitable
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., object])

_OPTIONS = {"nogil": True, "error_model": "numpy"}
_CHECKSUM_FILE = "checksum"
_setting_up = threading.Lock()


def compiled(function: F) -> F:
    """Compile on first call. The result releases the GIL, so threads can share its work."""
    machine_code = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal machine_code
        with _setting_up:
            if machine_code is None:
                machine_code = _MachineCode(function)
        return machine_code.run(arguments)

    # Compiled callers get the function itself, and it is cached as a part of them. Without a word
    # on inlining, it would inherit its caller's.
    options = _OPTIONS | {"forceinline": False}
    overload(call, jit_options=options, strict=False)(lambda *arguments: function)
    return cast(F, call)


def inlined(function: F) -> F:
    """For a part of an inner loop, which is copied into the compiled code that calls it."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


class _MachineCode:
    """One function, compiled or loaded from the cache for each set of types that it is given."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._folder = _checked_folder(function)
        self._versions = 0
        # numba has one setting for its folder, which the program that imports us may use too.
        host_setting, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(self._folder)
        try:
            self._dispatcher = numba.njit(function, cache=bool(self._folder), **_OPTIONS)
        finally:
            numba.config.CACHE_DIR = host_setting

    def run(self, arguments: tuple[Any, ...]) -> Any:
        try:
            result = self._dispatcher(*arguments)
        except OSError:
            # The code could not be saved, as on a full disk. It is compiled, but has not run yet.
            result = self._dispatcher(*arguments)
        if self._folder and self._versions != len(self._dispatcher.overloads):
            self._versions = len(self._dispatcher.overloads)
            _write_checksum(self._folder)
        return result


def _checked_folder(function: Callable[..., object]) -> Path | None:
    """The function's folder in the cache, emptied if it is damaged."""
    # numba watches only the function's own file, and would miss a changed helper or constant.
    packages = function.__module__.split(".")[:-1]
    source = source_digest(packages[0], "maths" if "maths" in packages else packages[:2][-1])
    # Two installations of the same source do not share their code.
    place = hashlib.sha256(os.fsencode(function.__code__.co_filename)).hexdigest()
    folder = cache_folder("compiled", source[:16], f"{function.__name__}-{place[:8]}")
    if folder is None or _matches_checksum(folder):
        return folder
    try:
        for path in _stored_files(folder):
            path.unlink(missing_ok=True)
    except OSError:
        return None
    return folder


def _stored_files(folder: Path) -> list[Path]:
    return sorted(x for x in folder.rglob("*") if x.is_file() and x.name != _CHECKSUM_FILE)


def _checksum(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for path in _stored_files(folder):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.digest()


def _matches_checksum(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUM_FILE).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _write_checksum(folder: Path) -> None:
    if not _matches_checksum(folder):
        with suppress(OSError):
            (folder / _CHECKSUM_FILE).write_bytes(_checksum(folder))


def cache_folder(*parts: str) -> Path | None:
    """A folder in the user's cache, or None where nothing can be written."""
    root = os.environ.get("CARDCERT_CACHE_DIR") or user_cache_path("cardcert", appauthor=False)
    folder = Path(root, *parts)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@cache
def source_digest(package: str, folder: str) -> str:
    """A hash of the Python files under every folder of that name in a package.

    Each family's `maths` is built on the shared one, and so they all go stale together.
    """
    root = Path(str(files(package)))
    digest = hashlib.sha256()
    for path in sorted(root.rglob("*.py")):
        if folder in path.relative_to(root.parent).parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()
