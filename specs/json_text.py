"""JSON as text: strict reading, canonical bytes, and a layout that people can edit."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from specs.errors import InputError, Problem

Json = dict[str, Any]

MAX_DEPTH = 20
_LINE_WIDTH = 100
_CANONICAL = msgspec.json.Encoder(order="sorted")


class TooDeepError(InputError):
    pass


class _Object(dict[str, Any]):
    """Remembers repeated keys, of which a parser silently keeps the last."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.repeated = [key for key, n in Counter(key for key, _ in pairs).items() if n > 1]


def parse(text: str, source: str) -> tuple[Any, list[Problem]]:
    """The document, and a problem for each key that an object repeats."""
    if not text.strip():
        raise InputError(f"{source} is empty.")
    try:
        document = json.loads(text, object_pairs_hook=_Object)
        return document, list(_repeated_keys(document, ()))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{source} is not JSON: {place}: {_syntax_cause(error)}.") from None
    except RecursionError:
        raise TooDeepError(f"{source} is nested deeper than the limit of {MAX_DEPTH}.") from None
    except ValueError:
        raise InputError(f"{source} holds a number with thousands of digits.") from None


def _syntax_cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if before.endswith(",") and after.startswith(("}", "]")):
        return "remove the comma before this bracket"
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if after.startswith(("\u201c", "\u201d", "'")):
        return 'use straight double quotes (")'
    return error.msg.removesuffix(" at")


def _repeated_keys(value: Any, place: tuple[str | int, ...]) -> Iterator[Problem]:
    if len(place) > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, _Object):
        for key in value.repeated:
            path = json_path((*place, key))
            yield Problem("duplicate_key", path, "This key is given twice.", "Keep only one.")
        for key, child in value.items():
            yield from _repeated_keys(child, (*place, key))
    elif isinstance(value, list):
        for index, child in enumerate(value):
            yield from _repeated_keys(child, (*place, index))


def json_path(place: Iterable[str | int]) -> str:
    return "$" + "".join(
        f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{json.dumps(step)}]"
        for step in place
    )


def canonical(value: Any) -> bytes:
    """RFC 8785 bytes, given ASCII keys, no floats and integers below 2^53."""
    return _CANONICAL.encode(value)


def pretty(value: Any, indent: int = 0, used: int = 0) -> str:
    """Indented JSON that keeps on one line whatever fits there."""
    flat = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if indent + used + len(flat) < _LINE_WIDTH or not isinstance(value, dict | list | tuple):
        return flat
    inner = indent + 2
    if isinstance(value, dict):
        keys = [f"{pretty(str(key))}: " for key in value]
        children, brackets = list(value.values()), "{}"
    else:
        keys, children, brackets = [""] * len(value), list(value), "[]"
    rows = (
        " " * inner + key + pretty(child, inner, len(key))
        for key, child in zip(keys, children, strict=True)
    )
    return brackets[0] + "\n" + ",\n".join(rows) + "\n" + " " * indent + brackets[1]
