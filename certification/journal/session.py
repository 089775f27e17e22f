"""Play rounds from a seed, writing each move to a log."""

from typing import BinaryIO

from msgspec.structs import replace

from certification.journal.records import (
    LOG_FORMAT_VERSION,
    NO_PREVIOUS,
    Header,
    Move,
    Record,
    Seal,
    sha256,
)
from game.card_source import KeyedCards
from game.codec import encode_event, encode_move
from game.seat import Seat
from rng.keys import child_key, seed_key
from specs.json_text import canonical
from specs.model import Spec


class Session:
    def __init__(self, spec: Spec, seed: str, balance_minor: int, log: BinaryIO) -> None:
        self.seat = Seat.at(spec, balance_minor)
        self.rounds = 0
        """How many have ended."""
        self.head = NO_PREVIOUS
        self._seed_key, self._log = seed_key(seed), log
        commitment = sha256(self._seed_key)
        self._append(
            Header(LOG_FORMAT_VERSION, spec.document(), spec.sha256(), commitment, balance_minor)
        )

    def play(self, move: object) -> None:
        """A refused move raises, and is not logged."""
        number = self.rounds + 1
        key = child_key(self._seed_key, number)
        seat, events = self.seat.play(move, KeyedCards(key))
        self._append(
            Move(
                number,
                encode_move(move),
                [encode_event(event) for event in events],
                key_commitment="" if self.seat.in_round else sha256(key),
                key="" if seat.in_round else key.hex(),
            )
        )
        self.seat = seat
        self.rounds += not seat.in_round

    def seal(self) -> None:
        if self.seat.in_round:
            raise RuntimeError("a seal reveals the seed, so it must wait for the round to end")
        self._append(Seal(self.rounds, self._seed_key.hex(), self.seat.books))

    def _append(self, record: Record) -> None:
        line = canonical(replace(record, previous=self.head))
        self._log.write(line + b"\n")
        self.head = sha256(line)
