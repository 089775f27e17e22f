"""The evidence folder. Files are written aside and moved in last, so a broken run leaves none."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from specs.errors import InputError

RESULTS = "results.json"
REPORT = "report.pdf"
_STAGING_PREFIX = ".unfinished-"


@contextmanager
def evidence_folder(out: Path, overwrite: bool) -> Iterator[Path]:
    """A folder to write into, whose files reach `out` only if the block ends well."""
    try:
        created = not out.exists()
        out.mkdir(parents=True, exist_ok=True)
        _earlier_evidence(out, overwrite)
        try:
            with tempfile.TemporaryDirectory(prefix=_STAGING_PREFIX, dir=out) as staging:
                yield Path(staging)
                _move_in(Path(staging), out, overwrite)
        finally:
            if created and not any(out.iterdir()):
                out.rmdir()
    except FileExistsError:
        raise InputError(f"{out} is a file. Give --out a folder.") from None
    except OSError as error:
        raise InputError(f"Cannot write the evidence to {out}: {error.strerror}.") from None


def _move_in(staging: Path, out: Path, overwrite: bool) -> None:
    # Asked again, because another run may have finished there in the meantime.
    earlier = _earlier_evidence(out, overwrite)
    new = sorted(staging.iterdir(), key=lambda path: (path.name == RESULTS, path.name == REPORT))
    for path in (out / path.name for path in new):
        if path.exists() and path not in earlier:
            raise InputError(f"{path} is in the way, and is no part of the earlier evidence.")
    # The report goes first: it is the file that a viewer may have locked.
    for path in sorted(earlier, key=lambda path: (path.name != REPORT, path.name == RESULTS)):
        path.unlink()
    for path in new:
        path.replace(out / path.name)


def _earlier_evidence(out: Path, overwrite: bool) -> list[Path]:
    """The files to replace. Whatever else a user keeps in the folder stays."""
    present = [path for path in out.iterdir() if not path.name.startswith(".")]
    if not present:
        return []
    try:
        names = {RESULTS, *json.loads((out / RESULTS).read_bytes())["files"]}
    except (OSError, ValueError, LookupError, TypeError):
        raise InputError(
            f"{out} holds files that are not a finished cardcert run."
            " Give --out a new or empty folder."
        ) from None
    if not overwrite:
        raise InputError(
            f"{out} holds earlier evidence. Give --out a new folder, or --overwrite to replace it."
        )
    return [path for path in present if path.name in names]
