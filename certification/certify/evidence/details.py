"""Who a report is by and for, and what was delivered, from options or a small config file."""

import warnings
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace
from PIL import Image, ImageOps

from certification.certify.evidence.manifest import files_in, sha256_of
from certification.certify.evidence.settings_file import read_settings
from certification.core.identity import FileIdentity
from specs.errors import InputError, checked_text

_MAX_LENGTH, _MAX_LINES = 500, 6
_MAX_LABEL = 60
_MAX_BUILD_FILES = 5_000
_LOGO_PIXELS = (600, 240)
_JOINERS = dict.fromkeys((0x200C, 0x200D))  # Persian and Indic spelling needs these two.


class DeliveredFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=1000)]
    bytes: Annotated[int, msgspec.Meta(ge=0, le=2**53)]
    sha256: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]


class Details(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    laboratory: str | None = None
    customer: str | None = None
    author: str | None = None
    paper: Literal["a4", "letter"] = "a4"
    supplier: str | None = None
    game_version: str | None = None
    reference: str | None = None
    accreditation: str | None = None
    logo: str | None = None
    """A path."""
    build: tuple[DeliveredFile, ...] = ()
    """As a run recorded them, so that it can be repeated without the files."""

    def delivered(self) -> list[FileIdentity]:
        return [FileIdentity(each.name, each.bytes, each.sha256) for each in self.build]


def details_from(config: Path | None, build: Sequence[Path] = (), **given: str | None) -> Details:
    """What is given overrides the file."""
    values = read_settings(config) if config else {}
    if config and isinstance(values.get("logo"), str):
        values["logo"] = str(config.parent / values["logo"])
    values |= {name: text for name, text in given.items() if text is not None}
    if isinstance(values.get("paper"), str):
        values["paper"] = values["paper"].lower()
    try:
        details = msgspec.convert(values, Details)
    except msgspec.ValidationError as error:
        keys = ", ".join(Details.__struct_fields__)
        raise InputError(f"{config or 'The options'}: {error}. The keys are {keys}.") from None
    for name in ("laboratory", "customer", "author", "supplier", "accreditation"):
        if (text := getattr(details, name)) is not None:
            checked_lines(f"The {name}", text, _MAX_LENGTH, _MAX_LINES)
    for name in ("game_version", "reference"):
        if (text := getattr(details, name)) is not None:
            checked_text(f"The {name.replace('_', ' ')}", text, _MAX_LABEL)
    return replace(details, build=tuple(_hashed(build))) if build else details


def checked_lines(what: str, text: str, most: int, most_lines: int) -> str:
    checked_text(what, " ".join(text.translate(_JOINERS).split()), most)
    if len(text) > most or len(text.splitlines()) > most_lines:
        lines = "one line" if most_lines == 1 else f"{most_lines} lines at most"
        raise InputError(f"{what} may have {most:,} characters, on {lines}.")
    return "\n".join(text.strip().expandtabs(1).splitlines())


def _hashed(paths: Sequence[Path]) -> Iterator[DeliveredFile]:
    """A folder stands for every file in it."""
    files: list[tuple[str, Path]] = []
    for path in paths:
        if not path.is_dir():
            files.append((path.name, path))
        elif inside := [x for x in files_in(path) if not (path / x).is_dir()]:
            files += [(f"{path.resolve().name}/{name}", path / name) for name in inside]
        else:
            raise InputError(f"--build {path} is a folder with no files.")
    if len(files) > _MAX_BUILD_FILES:
        raise InputError(f"--build names more than {_MAX_BUILD_FILES:,} files. Give an archive.")
    for name, path in files:
        if not path.is_file():
            raise InputError(f"--build {path}: there is no such file.")
        try:
            readable = name.encode(errors="replace").decode()
            yield DeliveredFile(readable, path.stat().st_size, sha256_of(path))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def logo_png(path: Path) -> bytes:
    """Small, and on white, so that the results can carry it."""
    try:
        with (
            warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning),
            Image.open(path, formats=("PNG", "JPEG")) as opened,
        ):
            image = (ImageOps.exif_transpose(opened) or opened).convert("RGBA")
    except (Image.DecompressionBombWarning, Image.DecompressionBombError):
        raise InputError(f"The logo {path} has too many pixels. Give a smaller copy.") from None
    except (OSError, ValueError, SyntaxError):
        raise InputError(f"The logo {path} is not a PNG or JPEG image that can be read.") from None
    image.thumbnail(_LOGO_PIXELS)
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    on_white.convert("RGB").save(content := BytesIO(), "PNG")
    return content.getvalue()
