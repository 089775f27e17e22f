"""Deal again the rounds that lie within some lines of a log, before the ledger has reached them."""

from collections.abc import Iterator
from typing import Any

from certification.play.logs.bulk_cards import cards_in_bulk
from certification.play.logs.format.rounds import MoveEntry, entry_of
from certification.play.logs.format.skimming import Skimmed, holds_events
from certification.play.logs.redeal import UNPLAYABLE
from game.card_source import CardSource, KeyedCards
from game.engine import Command, Engine
from game.money import MICRO_PER_MINOR


def dealt_ahead(engine: Engine[Any], moves: list[Skimmed], in_bulk: bool) -> dict[int, MoveEntry]:
    """By line, the entries of the moves that come out as they were logged."""
    rounds = list(_whole_rounds(moves))
    keys = [bytes.fromhex(in_round[-1].record.key or "") for in_round in rounds]
    sources = cards_in_bulk(keys) if in_bulk else map(KeyedCards, keys)
    played: list[Skimmed] = []
    for in_round, cards in zip(rounds, sources, strict=True):
        if _play(engine, in_round, cards):
            played += in_round

    entries = {}
    for move in played:
        record = move.record
        if holds_events(record, move.events):
            entries[move.line] = entry_of(record, move.events, move.balance_minor)
    return entries


def _whole_rounds(moves: list[Skimmed]) -> Iterator[list[Skimmed]]:
    under_way: dict[int, list[Skimmed]] = {}
    shown_minor: dict[str, int] = {}
    for move in moves:
        record = move.record
        if record.opening is not None:
            under_way[record.round] = []
        if record.round in under_way:
            # This guess at the balance is tested by the ledger.
            move.balance_minor = shown_minor.get(record.player, 0)
            under_way[record.round].append(move)
            if record.key:
                yield under_way.pop(record.round)
        shown_minor[record.player] = record.shown.real_minor


def _play(engine: Engine[Any], in_round: list[Skimmed], cards: CardSource) -> bool:
    """Fills in their events. It gives False for a round that must be left to the verifier."""
    state, purchasing = engine.idle, True
    for move in in_round:
        record = move.record
        if record.opening is not None:
            purchasing = record.opening.purchasing
        meter_micro = record.shown.meter_minor * MICRO_PER_MINOR
        command = Command(move.move, move.balance_minor, meter_micro, purchasing)
        try:
            move.events = engine.decide(state, command, cards)
        except UNPLAYABLE:
            return False
        if record.forced:
            return False
        if record.key is None:
            for event in move.events:
                state = engine.evolve(state, event)
    return True
