"""Deal a logged round again from its key, and play its recorded moves through the engine."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from certification.logs.bulk_cards import cards_in_bulk
from certification.logs.format.lines import difference
from certification.logs.format.rounds import Round
from certification.logs.verifier import Fault
from game.card_source import CardSource, ForcedCards, KeyedCards
from game.cards import Cards, parse_cards
from game.codec import encode
from game.engine import Command, Engine
from game.errors import RuleError
from game.families import engine_for
from game.round import Move, State
from game.seat import AMPLE_MINOR
from rng.keys import Use
from specs.errors import InputError
from specs.model import Spec


class MismatchError(Exception):
    """The arguments are a reason, a line and a round."""


class Redealt(NamedTuple):
    """Where a round stands after one of its moves."""

    state: State
    forced: dict[Use, Cards]
    """For every use so far: the cards that were forced, often none."""


class Shard(NamedTuple):
    """Rounds that have ended and whose keys are known, as JSON for a worker to deal again."""

    spec: bytes
    rounds: bytes
    in_bulk: bool
    """Whether the log is so long that it pays to load the compiled shuffle."""


def redeal(engine: Engine[Any], played: Round, shuffles: CardSource) -> Iterator[Redealt]:
    """Raises MismatchError at the first move that does not come out as it was logged."""
    state, cards, purchasing = engine.idle, ForcedCards(shuffles, {}), played.opening.purchasing
    for logged in played.moves:
        play = logged.play
        command = Command(play.move, logged.real_minor, logged.meter_micro, purchasing)
        try:
            for use, names in play.forced.items():
                cards.forced.setdefault(Use(int(use)), parse_cards(names))
            events = engine.decide(state, command, cards)
            for event in events:
                state = engine.evolve(state, event)
            reason = None
            if events != play.events:
                due, found = list(map(encode, events)), list(map(encode, play.events))
                reason = difference("events", due, found)
        except (RuleError, InputError, ValueError) as error:
            reason = f"its move cannot be played: {error}"
        if reason:
            raise MismatchError(reason, logged.line, played.number)
        yield Redealt(state, cards.forced)


def faults_in(shard: Shard) -> list[Fault]:
    engine, rounds = _engine(shard.spec), msgspec.json.decode(shard.rounds, type=list[Round])
    keys = [bytes.fromhex(played.key or "") for played in rounds]
    sources = cards_in_bulk(keys) if shard.in_bulk else map(KeyedCards, keys)
    faults = []
    for played, cards in zip(rounds, sources, strict=True):
        try:
            for _ in redeal(engine, played, cards):
                pass
            if not played.moves and (void := played.void) and void.move is not None:
                _check_failed_deal(engine, played, void.move, cards)
        except MismatchError as error:
            faults.append(Fault("log.round", *error.args))
    return faults


@lru_cache(maxsize=1)  # A worker unpacks the spec and builds its engine only once.
def _engine(spec: bytes) -> Engine[Any]:
    return engine_for(msgspec.json.decode(spec, type=Spec))


def _check_failed_deal(engine: Engine[Any], played: Round, deal: Move, cards: CardSource) -> None:
    """It had no effect, but it must have been a deal that the game would take."""
    try:
        engine.decide(engine.idle, Command(deal, AMPLE_MINOR), cards)
    except RuleError as error:
        reason = f"its move cannot be played: {error}"
        raise MismatchError(reason, played.line, played.number) from None
