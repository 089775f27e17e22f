"""The evidence folder. Files are written aside and moved in last, so a broken run leaves none."""

import errno
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from unicodedata import normalize

import msgspec
from filelock import FileLock, Timeout

from certification.certify.evidence.manifest import MANIFEST, REPORT, RESULTS, files_in, respelt
from certification.certify.evidence.protection import refuse_if_signed, refuse_inside_evidence
from specs.errors import InputError

STAGING_PREFIX = ".unfinished-"
LOCK = ".cardcert.lock"


class _Listing(msgspec.Struct):
    files: dict[str, str]


_LISTING = msgspec.json.Decoder(_Listing)


@contextmanager
def evidence_folder(out: Path, overwrite: bool) -> Iterator[Path]:
    """A folder to write into, whose files reach `out` only if the block ends well."""
    refuse_inside_evidence("--out", out)
    try:
        created = not out.exists()
        out.mkdir(parents=True, exist_ok=True)
        try:
            with _staging_folder(out) as staging:
                _earlier_evidence(out, overwrite)
                yield staging
                _move_in(staging, out, overwrite)
        finally:
            if created and not any(out.iterdir()):
                out.rmdir()
    except InputError as error:  # The message must name the user's file, not our copy of it.
        copies = rf"\S*{re.escape(STAGING_PREFIX)}\w+[/\\]inputs[/\\]"
        raise InputError(re.sub(copies, "", str(error))) from None
    except FileExistsError:
        raise InputError(f"{out} is a file. Give --out a folder.") from None
    except OSError as error:
        if error.errno == errno.ENOSPC and _is_fuller(Path(tempfile.gettempdir()), out):
            raise
        raise InputError(f"Cannot write the evidence to {out}: {error.strerror}.") from None


@contextmanager
def _staging_folder(out: Path) -> Iterator[Path]:
    """One run at a time holds the lock, so any other such folder is a killed run's."""
    lock = FileLock(out / LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another run is writing to {out}. Wait for it, or give --out another folder."
        ) from None
    # This is not from mkdtemp, since on Windows its files would stay readable by their owner alone.
    staging = out / f"{STAGING_PREFIX}{os.getpid()}"
    try:
        for abandoned in out.glob(f"{STAGING_PREFIX}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        staging.mkdir()
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        with suppress(OSError):  # Windows keeps a file that is open, and its release removes it.
            (out / LOCK).unlink()
        lock.release()


def _is_fuller(scratch: Path, out: Path) -> bool:
    """A write that fails does not say which file it was to."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    return shutil.disk_usage(scratch).free < shutil.disk_usage(nearest).free


def _move_in(staging: Path, out: Path, overwrite: bool) -> None:
    # Asked again, because files may have been put there in the meantime.
    earlier, new = _earlier_evidence(out, overwrite), files_in(staging)
    replaced = {normalize("NFC", name) for name in earlier}
    for name in new:
        if (out / name).exists() and normalize("NFC", name) not in replaced:
            raise InputError(f"{out / name} is in the way, and is no part of the earlier evidence.")
    # The report goes first, since a viewer may have locked it, and comes last.
    for name in sorted(earlier, key=lambda name: (name != REPORT, name == RESULTS)):
        (out / name).unlink()
    for name in sorted(new, key=lambda name: (name == REPORT, name != RESULTS)):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).replace(out / name)


def _earlier_evidence(out: Path, overwrite: bool) -> list[str]:
    """The files to replace. Whatever else a user keeps in the folder stays."""
    if all(path.name.startswith(".") for path in out.iterdir()):
        return []
    refuse_if_signed(out / REPORT)
    try:
        recorded = _LISTING.decode((out / RESULTS).read_bytes()).files
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        raise InputError(
            f"{out} holds files that are not a finished cardcert run. Give --out a new or empty"
            " folder."
        ) from None
    if not overwrite:
        raise InputError(
            f"{out} holds earlier evidence. Give --out a new folder, or --overwrite to replace it."
        )
    present = files_in(out)
    names = {RESULTS, REPORT, MANIFEST, *respelt(recorded, present)}
    return [name for name in present if name in names]
