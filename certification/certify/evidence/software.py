"""Which cardcert made some evidence, and on what."""

import platform
import re
import zlib
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires, version
from importlib.resources import files
from pathlib import Path

from certification.certify.evidence.manifest import as_text, files_in, sha256_of
from certification.core.results.certification import Software
from certification.play.logs.format.records import sha256

_PACKAGES = ("certification", "game", "rng", "specs")
_SHIPPED = (".py", ".json", ".txt", ".ttf", ".tcss")


def source_hashes() -> bytes:
    hashes: dict[str, str] = {}
    for package in _PACKAGES:
        folder = Path(str(files(package)))
        hashes |= {
            f"{package}/{x}": sha256_of(folder / x)
            for x in files_in(folder)
            if x.endswith(_SHIPPED)
        }
    return as_text(hashes)


def software() -> Software:
    """The versions include those of the dependencies' own dependencies."""
    versions = {"python": platform.python_version(), "zlib": zlib.ZLIB_RUNTIME_VERSION}
    waiting = ["cardcert"]
    while waiting:
        if (name := waiting.pop()) not in versions:
            with suppress(PackageNotFoundError):  # A dependency may be for another platform.
                versions[name] = version(name)
                needs = (x for x in requires(name) or () if "extra" not in x.partition(";")[2])
                waiting += [re.split(r"[^\w.-]", x)[0].lower().replace("_", "-") for x in needs]
    return Software(sha256(source_hashes()), dict(sorted(versions.items())))
