"""Moves and events as JSON values, for scenarios and logs."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

import msgspec

from game.cards import Card, Cards, parse_cards, show_cards
from specs.errors import InputError


@cache
def _kind(class_name: str) -> str:
    """QuickReplay is written quick_replay."""
    return re.sub("(?<=.)(?=[A-Z])", "_", class_name).lower()


@cache
def classes_by_kind(union: Any) -> dict[str, Any]:
    return {_kind(cls.__name__): cls for cls in get_args(union)}


def encode(value: Any) -> Any:
    """A move or event becomes an object, and cards their names."""
    if isinstance(value, Card):
        return value.name
    if isinstance(value, tuple):
        is_cards = not value or isinstance(value[0], Card)
        return show_cards(value) if is_cards else [encode(item) for item in value]
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.asdict(value).items()
        return {name: x if type(x) in (int, str) else encode(x) for name, x in fields}
    return value


def encode_move(move: object) -> dict[str, Any]:
    return {"move": _kind(type(move).__name__), **encode(move)}


def encode_event(event: object) -> dict[str, Any]:
    return {"event": _kind(type(event).__name__), **encode(event)}


def decode_move(moves: Any, data: Mapping[str, Any]) -> Any:
    """One of the union `moves`. Keys that are no part of the move are left to the caller."""
    cls = classes_by_kind(moves).get(data.get("move", ""))
    if cls is None:
        raise InputError(f"This game has no move {data.get('move')!r}.")
    try:
        types = cls.__annotations__.items()
        return cls(**{name: _decode_value(x, data[name]) for name, x in types if name in data})
    except (TypeError, ValueError) as error:
        raise InputError(f"The move {data['move']} is malformed: {error}.") from None


def _decode_value(wanted: Any, value: Any) -> Any:
    if type(value) is wanted:
        return value
    if wanted == Cards:
        return parse_cards(msgspec.convert(value, str))
    if wanted == Card | None:
        if value is None:
            return None
        (card,) = parse_cards(msgspec.convert(value, str))
        return card
    return msgspec.convert(value, wanted)
