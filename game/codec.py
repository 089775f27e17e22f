"""Moves and events as JSON values, for scenarios and logs."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, get_args

import msgspec

from game.cards import Card, Cards, parse_cards, show_cards
from specs.errors import InputError


@cache
def _kind(class_name: str) -> str:
    """QuickReplay is written quick_replay."""
    return re.sub("(?<=.)(?=[A-Z])", "_", class_name).lower()


def encode(value: Any) -> Any:
    """A dataclass becomes an object, and cards their names."""
    if isinstance(value, Card):
        return str(value)
    if isinstance(value, tuple):
        is_cards = not value or isinstance(value[0], Card)
        return show_cards(value) if is_cards else [encode(item) for item in value]
    if is_dataclass(value):
        return {field.name: encode(getattr(value, field.name)) for field in fields(value)}
    return value


def encode_move(move: object) -> dict[str, Any]:
    return {"move": _kind(type(move).__name__), **encode(move)}


def encode_event(event: object) -> dict[str, Any]:
    return {"event": _kind(type(event).__name__), **encode(event)}


def decode_move(moves: Any, data: Mapping[str, Any]) -> Any:
    """One of the union `moves`. Keys that are no part of the move are left to the caller."""
    cls = next((x for x in get_args(moves) if _kind(x.__name__) == data.get("move")), None)
    if cls is None:
        raise InputError(f"This game has no move {data.get('move')!r}.")
    try:
        given = (field for field in fields(cls) if field.name in data)
        return cls(**{field.name: _decode_value(field.type, data[field.name]) for field in given})
    except (TypeError, ValueError) as error:
        raise InputError(f"The move {data['move']} is malformed: {error}.") from None


def _decode_value(wanted: Any, value: Any) -> Any:
    if wanted == Cards:
        return parse_cards(msgspec.convert(value, str))
    if wanted == Card | None:
        if value is None:
            return None
        (card,) = parse_cards(msgspec.convert(value, str))
        return card
    return msgspec.convert(value, wanted)
