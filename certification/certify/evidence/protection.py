"""What no command may write over or into, whatever its options."""

import re
from pathlib import Path

from certification.certify.evidence.manifest import MANIFEST, RESULTS, SOURCE
from specs.errors import InputError

_HEADER_BYTES = 1024
# A signature says which bytes it covers, and PDF allows neither compression nor encryption of that.
_SIGNED_BYTES = re.compile(rb"/ByteRange\s*\[")


def has_a_signature(pdf: bytes) -> bool:
    """This holds of a damaged file too, which a parser would refuse."""
    return _SIGNED_BYTES.search(pdf) is not None


def refuse_if_signed(path: Path) -> None:
    """A signed PDF is known by its content, whatever it has been named."""
    if not path.is_file():
        return
    try:
        with path.open("rb") as file:
            start = file.read(_HEADER_BYTES)
            is_signed = b"%PDF-" in start and has_a_signature(start + file.read())
    except OSError as error:
        raise InputError(f"Cannot read {path}, so it is not replaced: {error.strerror}.") from None
    if is_signed:
        raise InputError(f"{path} is signed, and is never replaced. Write somewhere else.")


def refuse_inside_evidence(option: str, path: Path, but_for: Path | None = None) -> None:
    for folder in path.resolve().parents:
        is_evidence = all((folder / name).is_file() for name in (MANIFEST, RESULTS, SOURCE))
        if is_evidence and not (but_for and but_for.resolve() == folder):
            raise InputError(
                f"{option} {path}: a file added to the evidence fails `verify`. Put it outside."
            )
