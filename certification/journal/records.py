"""The records of a log. Each is one line of canonical JSON, with the hash of the line before."""

import hashlib
from typing import Any

import msgspec

from game.money import Books

LOG_FORMAT_VERSION = 1
NO_PREVIOUS = "0" * 64


class _Record(
    msgspec.Struct,
    frozen=True,
    kw_only=True,
    tag=str.lower,
    forbid_unknown_fields=True,
    omit_defaults=True,
):
    previous: str = ""


class Header(_Record, frozen=True):
    format_version: int
    spec: dict[str, Any]
    spec_sha256: str
    seed_commitment: str
    balance_minor: int


class Move(_Record, frozen=True):
    """A round's first move commits to its key, and its last reveals it."""

    round: int
    move: dict[str, Any]
    events: list[dict[str, Any]]
    key_commitment: str = ""
    key: str = ""


class Seal(_Record, frozen=True):
    rounds: int
    seed_key: str
    books: Books


Record = Header | Move | Seal


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
