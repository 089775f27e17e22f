"""Deal again the rounds that lie within some lines of a log, before the ledger has reached them."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from certification.play.logs.bulk_cards import cards_in_bulk
from certification.play.logs.format.rounds import MoveEntry, entry_of
from certification.play.logs.format.skimming import Skimmed, holds_events
from certification.play.logs.redeal import UNPLAYABLE
from game.card_source import CardSource, KeyedCards
from game.engine import Command, Engine
from game.money import MICRO_PER_MINOR, JackpotAwarded
from game.round import Event


class _Turn(Struct):
    logged: Skimmed
    balance_minor: int
    """The last that the player was shown. It is a guess, which the ledger tests."""
    events: Sequence[Event] = ()
    """Those that the engine gives."""


def dealt_ahead(engine: Engine[Any], moves: list[Skimmed], in_bulk: bool) -> dict[int, MoveEntry]:
    """By line, the entries of the moves that come out as they were logged."""
    rounds = list(_whole_rounds(moves))
    keys = [bytes.fromhex(turns[-1].logged.record.key or "") for turns in rounds]
    sources = cards_in_bulk(keys) if in_bulk else map(KeyedCards, keys)
    played: list[_Turn] = []
    for turns, cards in zip(rounds, sources, strict=True):
        if _play(engine, turns, cards):
            played += turns

    entries = {}
    for turn in played:
        record = turn.logged.record
        if holds_events(record, turn.events):
            entries[turn.logged.line] = entry_of(record, turn.events, turn.balance_minor)
    return entries


def _whole_rounds(moves: list[Skimmed]) -> Iterator[list[_Turn]]:
    under_way: dict[int, list[_Turn]] = {}
    shown_minor: dict[str, int] = {}
    for move in moves:
        record = move.record
        if record.opening is not None:
            under_way[record.round] = []
        if record.round in under_way:
            under_way[record.round].append(_Turn(move, shown_minor.get(record.player, 0)))
            if record.key:
                yield under_way.pop(record.round)
        shown_minor[record.player] = record.shown.real_minor


def _play(engine: Engine[Any], turns: list[_Turn], cards: CardSource) -> bool:
    """Fills in their events. It gives False for a round that must be left to the verifier."""
    state, purchasing = engine.idle, True
    for turn in turns:
        record = turn.logged.record
        if record.opening is not None:
            purchasing = record.opening.purchasing
        meter_micro = record.shown.meter_minor * MICRO_PER_MINOR
        command = Command(turn.logged.move, turn.balance_minor, meter_micro, purchasing)
        try:
            turn.events = engine.decide(state, command, cards)
        except UNPLAYABLE:
            return False
        # A jackpot needs the exact meter, which is not shown.
        if record.forced or JackpotAwarded in map(type, turn.events):
            return False
        if record.key is None:
            for event in turn.events:
                state = engine.evolve(state, event)
    return True
