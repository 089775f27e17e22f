"""Have workers do ahead of the verifier what needs no earlier line. They report no faults.

They call the functions that it would have called: `read_record` on each line, and `redeal` on each
round that lies within a block. Whatever fails here is left for the verifier to do in its turn.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from certification.core.workers import Workers
from certification.play.logs.bulk_cards import cards_in_bulk
from certification.play.logs.format.lines import LogError, decoder_for, read_record
from certification.play.logs.format.records import MoveRecord, Played
from certification.play.logs.format.rounds import MoveEntry, entry_of
from certification.play.logs.redeal import Assumed, MismatchError, redeal
from certification.play.logs.verifier import Verifier
from game.card_source import KeyedCards
from game.engine import Engine
from game.families import engine_for
from game.money import MICRO_PER_MINOR, JackpotAwarded
from specs.errors import InputError
from specs.json_text import canonical
from specs.model import Spec

_BLOCK_BYTES = 1_000_000
# Less than so much of a log is done before workers could start, or before numba could load.
_BYTES_WORTH_WORKERS = 8_000_000
_BYTES_WORTH_BULK = 50_000_000


class _Block(NamedTuple):
    spec: bytes
    first_line: int
    lines: list[bytes]
    deal_again: bool
    in_bulk: bool


def read_ahead(
    lines: Iterable[bytes], first_line: int, size: int, verifier: Verifier, workers: Workers
) -> Iterator[tuple[bytes, MoveEntry | None]]:
    """Each line, with its entry if it is a move. `size` is their bytes, as far as that is known."""
    waiting: deque[list[bytes]] = deque()
    unreadable: list[InputError] = []

    def blocks() -> Iterator[_Block]:
        number = first_line
        try:
            for count, some in enumerate(_in_blocks(lines)):
                waiting.append(some)
                in_bulk = max(size, count * _BLOCK_BYTES) > _BYTES_WORTH_BULK
                spec = canonical(verifier.ledger.spec)
                yield _Block(spec, number, some, verifier.deals_again, in_bulk)
                number += len(some)
        except InputError as error:
            unreadable.append(error)  # It waits its turn, so that it cannot hide an earlier fault.

    first = 0 if size > _BYTES_WORTH_WORKERS else _BYTES_WORTH_WORKERS // _BLOCK_BYTES
    for entries in workers.map(_entries_in, blocks(), first=first):
        decoded = msgspec.json.decode(entries, type=list[MoveEntry | None])
        yield from zip(waiting.popleft(), decoded, strict=True)
    if unreadable:
        raise unreadable[0]


def _in_blocks(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    block: list[bytes] = []
    size = 0
    try:
        for line in lines:
            block.append(line)
            size += len(line)
            if size >= _BLOCK_BYTES:
                yield block
                block, size = [], 0
    except InputError:
        yield block
        raise
    if block:
        yield block


def _entries_in(block: _Block) -> bytes:
    """As JSON, which is many times quicker than a pickle."""
    engine = _engine(block.spec)
    decoder = decoder_for(engine.spec.family)
    moves: dict[int, Played] = {}
    for number, line in enumerate(block.lines, block.first_line):
        try:
            record = read_record(line.rstrip(b"\r\n"), "", number, decoder)
        except (LogError, InputError):
            continue
        if isinstance(record, MoveRecord):
            moves[number] = record
    entries = {number: entry_of(record) for number, record in moves.items()}

    if block.deal_again:
        _deal_again(engine, list(_whole_rounds(moves, entries)), entries, block.in_bulk)
    numbers = range(block.first_line, block.first_line + len(block.lines))
    return msgspec.json.encode(list(map(entries.get, numbers)))


def _deal_again(
    engine: Engine[Any], rounds: list[list[Assumed]], entries: dict[int, MoveEntry], in_bulk: bool
) -> None:
    keys = [bytes.fromhex(moves[-1].record.key or "") for moves in rounds]
    sources = cards_in_bulk(keys) if in_bulk else map(KeyedCards, keys)
    for moves, cards in zip(rounds, sources, strict=True):
        with suppress(MismatchError):
            list(redeal(engine, moves, cards))
            entries[moves[-1].line].agreed_given = [(move.line, move.real_minor) for move in moves]


def _whole_rounds(
    moves: dict[int, Played], entries: dict[int, MoveEntry]
) -> Iterator[list[Assumed]]:
    """A player's balance is guessed to be the last that they were shown. The verifier knows."""
    under_way: dict[int, list[Assumed]] = {}
    shown_minor: dict[str, int] = {}
    for line, record in moves.items():
        if record.opening:
            under_way[record.round] = []
        if JackpotAwarded in map(type, entries[line].money):
            under_way.pop(record.round, None)  # It alone needs the exact meter, which is not shown.
        if record.round in under_way:
            meter_micro = record.shown.meter_minor * MICRO_PER_MINOR
            move = Assumed(line, record, shown_minor.get(record.player, 0), meter_micro)
            under_way[record.round].append(move)
            if record.key:
                yield under_way.pop(record.round)
        shown_minor[record.player] = record.shown.real_minor


@lru_cache(maxsize=1)  # A worker unpacks the spec and builds its engine only once.
def _engine(spec: bytes) -> Engine[Any]:
    return engine_for(msgspec.json.decode(spec, type=Spec))
