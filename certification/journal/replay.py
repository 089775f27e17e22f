"""Deal a log's rounds again from their keys, and compare every card and amount."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

import msgspec

from certification.findings import Finding
from certification.journal.records import (
    LOG_FORMAT_VERSION,
    NO_PREVIOUS,
    Header,
    Move,
    Record,
    Seal,
    sha256,
)
from certification.wording import counted
from game.card_source import KeyedCards
from game.codec import decode_move, encode_event
from game.errors import RuleError
from game.seat import Seat
from rng.keys import child_key
from rng.stream import KEY_BYTES
from specs.errors import InputError
from specs.json_text import canonical
from specs.loader import spec_from_document

_CHECK = "log.replay"
_RULE = "Fails on the first record that breaks the chain or differs from the round dealt again."


class _MismatchError(Exception):
    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


def replay(lines: Iterable[bytes]) -> Finding:
    replayer: _Replayer | None = None
    decoder = msgspec.json.Decoder(Record)
    head, record = NO_PREVIOUS, None
    for number, line in enumerate(lines, start=1):
        try:
            after_seal = isinstance(record, Seal)
            record = decoder.decode(line)
            _expect("hash of the line before", head, record.previous)
            if replayer is None and isinstance(record, Header):
                replayer = _Replayer(record)
            elif replayer is None or after_seal or isinstance(record, Header):
                raise _MismatchError("this record is out of place")
            elif isinstance(record, Move):
                replayer.take(record, number)
            else:
                replayer.seal(record)
        except (_MismatchError, msgspec.DecodeError, InputError) as error:
            at = getattr(error, "line", None) or number
            round_id = str(record.round) if isinstance(record, Move) else None
            message = f"Line {at} of the log does not replay: {error}."
            mend = "Treat the log as altered, or the game that wrote it as faulty."
            return Finding(_CHECK, "fail", message, mend, _RULE, line=at, round_id=round_id)
        head = sha256(line.rstrip(b"\r\n"))

    if replayer is None or not replayer.rounds:
        return Finding(_CHECK, "inconclusive", "The log holds no whole round.", "", _RULE)
    evidence = {"rounds": replayer.rounds, "head_sha256": head}
    if not isinstance(record, Seal):
        message = "The log does not end in a seal, so its end may have been cut off."
        return Finding(_CHECK, "inconclusive", message, "Obtain the whole log.", _RULE, evidence)
    message = (
        f"{counted(replayer.rounds, 'logged round')} of the reference engine were dealt again from"
        " their keys. Every card and amount agrees."
    )
    return Finding(_CHECK, "pass", message, "", _RULE, evidence)


class _Replayer:
    def __init__(self, header: Header) -> None:
        _expect("format", LOG_FORMAT_VERSION, header.format_version)
        spec = spec_from_document(header.spec, "its spec")
        _expect("hash of the spec", spec.sha256(), header.spec_sha256)
        self.rounds = 0
        self._seat = Seat.at(spec, header.balance_minor)
        self._seed_commitment = header.seed_commitment
        self._open_round: list[tuple[int, Move]] = []
        self._keys = hashlib.sha256()

    def take(self, record: Move, line: int) -> None:
        """A round's moves wait until the last of them reveals its key."""
        _expect("round", self.rounds + 1, record.round)
        self._open_round.append((line, record))
        if not record.key:
            return
        key = _key(record.key)
        _expect("key commitment", sha256(key), self._open_round[0][1].key_commitment)
        for at, logged in self._open_round:
            try:
                move = decode_move(self._seat.engine.moves, logged.move)
                self._seat, events = self._seat.play(move, KeyedCards(key))
                _expect("events", [encode_event(event) for event in events], logged.events)
                _expect("end of the round", not self._seat.in_round, bool(logged.key))
            except (_MismatchError, RuleError, InputError) as error:
                raise _MismatchError(str(error), at) from None
        self._keys.update(key)
        self._open_round.clear()
        self.rounds += 1

    def seal(self, seal: Seal) -> None:
        _expect("moves of an unfinished round", 0, len(self._open_round))
        _expect("rounds", self.rounds, seal.rounds)
        _expect("books", self._seat.books, seal.books)
        seed_key, derived = _key(seal.seed_key), hashlib.sha256()
        _expect("seed commitment", sha256(seed_key), self._seed_commitment)
        for number in range(1, self.rounds + 1):
            derived.update(child_key(seed_key, number))
        if derived.digest() != self._keys.digest():
            raise _MismatchError("the rounds' keys did not all come from the committed seed")


def _key(text: str) -> bytes:
    if not re.fullmatch(f"[0-9a-f]{{{2 * KEY_BYTES}}}", text):
        raise _MismatchError(f"a key must be {2 * KEY_BYTES} hex digits")
    return bytes.fromhex(text)


def _expect(what: str, expected: Any, found: Any) -> None:
    if canonical(expected) == canonical(found):
        return
    # Narrow a long difference down to its first part.
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for index, pair in enumerate(zip(expected, found, strict=True)):
            _expect(f"{what}[{index}]", *pair)
    if isinstance(expected, dict) and isinstance(found, dict) and expected.keys() == found.keys():
        for key in expected:
            _expect(f"{what}.{key}", expected[key], found[key])
    shown = (canonical(value).decode()[:200] for value in (expected, found))
    raise _MismatchError("{}: expected {}, found {}".format(what, *shown))
