"""A quick reading of the moves whose lines are, byte for byte, as the writer would write them.

It takes no line that `read_record` would refuse, and never says what is wrong with one.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

import msgspec
from msgspec import Raw, Struct

from certification.play.logs.format.lines import UNDECODABLE, LogError, check_the_stamp
from certification.play.logs.format.records import MoveRecord
from game.codec import as_written, read_cards
from game.families import ENGINES
from game.round import Event, Move
from specs.json_text import canonical

_RECORD = msgspec.json.Decoder(MoveRecord[Raw, Raw])
_MOVES_REMEMBERED = 8_192


class Skimmed(Struct, gc=False):
    line: int
    record: MoveRecord[Raw, Raw]
    """Its events are still text, since they may be known without reading them."""
    move: Move
    balance_minor: int = 0
    events: Sequence[Event] = ()
    """If it is played again: what it leads to, with that balance."""


def skim(lines: Sequence[bytes], first_line: int, family: str) -> Iterator[Skimmed]:
    for number, line in enumerate(lines, first_line):
        try:
            record = _RECORD.decode(line)
            check_the_stamp(record)
            move = _move(family, bytes(record.move))
        except (*UNDECODABLE, LogError):
            continue
        if move is not None and canonical(record) == line.rstrip(b"\r\n"):
            yield Skimmed(number, record, move)


def holds_events(record: MoveRecord[Raw, Raw], events: Sequence[Event]) -> bool:
    return Raw(canonical(list(map(as_written, events)))) == record.events


def events_in(record: MoveRecord[Raw, Raw], family: str) -> list[Event] | None:
    try:
        events: list[Event] = _decoders(family)[1].decode(record.events)
    except UNDECODABLE:
        return None
    return events if holds_events(record, events) else None


@lru_cache(_MOVES_REMEMBERED)
def _move(family: str, text: bytes) -> Move | None:
    move: Move = _decoders(family)[0].decode(text)
    return move if canonical(as_written(move)) == text else None


@cache
def _decoders(family: str) -> list[msgspec.json.Decoder[Any]]:
    """Of a move, and of its events."""
    engine = ENGINES[family]
    kinds = engine.moves, list[engine.events]  # type: ignore[name-defined]
    return [msgspec.json.Decoder(kind, dec_hook=read_cards) for kind in kinds]
