"""Who a report is by and for, from options or a small config file."""

import tomllib
from pathlib import Path
from typing import Any, Literal

import msgspec

from specs.errors import InputError, checked_text
from specs.files import decode, read_bytes
from specs.json_text import parse

_MAX_LENGTH, _MAX_LINES = 500, 6
_JOINERS = dict.fromkeys((0x200C, 0x200D))  # unprintable, but part of Persian and Indic spelling


class Details(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    laboratory: str | None = None
    customer: str | None = None
    author: str | None = None
    paper: Literal["a4", "letter"] = "a4"


def details_from(config: Path | None, **given: str | None) -> Details:
    """What is given overrides the file, which is TOML or JSON."""
    values: Any = {}
    try:
        if config:
            text = decode(read_bytes(config), str(config))
            values = (
                parse(text, str(config))[0]
                if text.lstrip().startswith("{")
                else tomllib.loads(text)
            )
        values |= {name: text for name, text in given.items() if text is not None}
        if isinstance(values.get("paper"), str):
            values["paper"] = values["paper"].lower()
        details = msgspec.convert(values, Details)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        keys = ", ".join(Details.__struct_fields__)
        raise InputError(f"{config or 'The options'}: {error}. The keys are {keys}.") from None
    for name in ("laboratory", "customer", "author"):
        if (text := getattr(details, name)) is not None:
            checked_text(f"The {name}", " ".join(text.translate(_JOINERS).split()), _MAX_LENGTH)
            if len(text) > _MAX_LENGTH or len(text.splitlines()) > _MAX_LINES:
                raise InputError(
                    f"The {name} may have {_MAX_LENGTH} characters, on {_MAX_LINES} lines at most."
                )
    return details
