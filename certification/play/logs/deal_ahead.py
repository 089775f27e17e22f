"""Deal again the rounds that lie within some lines of a log, before the ledger has reached them.

A line is right if it is, byte for byte, what the writer makes of the engine's events. So the events
in it need not be read. Each step is done for all the rounds before the next, which is quicker.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from certification.play.logs.bulk_cards import cards_in_bulk
from certification.play.logs.format.lines import line_with, moves_among
from certification.play.logs.format.records import Played
from certification.play.logs.format.rounds import MoveEntry, entry_of
from certification.play.logs.redeal import UNPLAYABLE, Replayer
from game.card_source import KeyedCards
from game.engine import Engine
from game.money import MICRO_PER_MINOR, JackpotAwarded
from game.round import Event


class _Move(Struct):
    number: int
    line: bytes
    record: Played
    """With its events unread."""
    real_minor: int
    """A guess at the player's balance: the last that they were shown. The verifier knows it."""
    events: Sequence[Event] = ()
    """Those that the engine gives."""


def dealt_ahead(
    engine: Engine[Any], lines: dict[int, bytes], in_bulk: bool
) -> dict[int, MoveEntry]:
    """By line, the entries of the rounds that come out as they were logged."""
    rounds = list(_whole_rounds(lines, engine.spec.family))
    keys = [bytes.fromhex(moves[-1].record.key or "") for moves in rounds]
    sources = cards_in_bulk(keys) if in_bulk else map(KeyedCards, keys)
    played = []
    for moves, cards in zip(rounds, sources, strict=True):
        if _play(moves, Replayer(engine, cards)):
            played.append(moves)

    entries = {}
    for moves in list(filter(_is_as_logged, played)):
        for move in moves:
            entries[move.number] = entry_of(move.record, move.events, move.real_minor)
    return entries


def _whole_rounds(lines: dict[int, bytes], family: str) -> Iterator[list[_Move]]:
    under_way: dict[int, list[_Move]] = {}
    shown_minor: dict[str, int] = {}
    for number, record in moves_among(lines, family, skim=True).items():
        if record.opening is not None:
            under_way[record.round] = []
        if record.round in under_way:
            move = _Move(number, lines[number], record, shown_minor.get(record.player, 0))
            under_way[record.round].append(move)
            if record.key:
                yield under_way.pop(record.round)
        shown_minor[record.player] = record.shown.real_minor


def _play(moves: list[_Move], replayer: Replayer) -> bool:
    """Fills in their events. False if the round must be left to the verifier."""
    for move in moves:
        meter_micro = move.record.shown.meter_minor * MICRO_PER_MINOR
        try:
            move.events = replayer.play(move.record, move.real_minor, meter_micro)
        except UNPLAYABLE:
            return False
        # A jackpot needs the exact meter, which is not shown.
        if move.record.forced or JackpotAwarded in map(type, move.events):
            return False
    return True


def _is_as_logged(moves: list[_Move]) -> bool:
    return all(line_with(move.record, move.events) == move.line for move in moves)
