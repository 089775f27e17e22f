"""Check a log from end to end: its chain, its books, its keys, and every card and amount."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from certification.findings import Finding, judgement
from certification.identity import identity
from certification.ingest.source import Source, opened
from certification.journal import records
from certification.journal.ledger import Ledger
from certification.journal.lines import LogError, is_torn, read_header, read_record
from certification.journal.records import MAX_LINE_BYTES, NO_PREVIOUS, Record, sha256
from certification.journal.redeal import mismatches
from certification.journal.rounds import ByRound, Round
from certification.progress import Progress, quietly
from certification.wording import counted, listed
from certification.workers import Workers
from specs.errors import InputError
from specs.model import Spec

MAX_FAULTS = 100
_ROUNDS_PER_SHARD = 1_000
_SHARDS_BEFORE_WORKERS = 3
_ALTERED = "Treat the log as altered, or the game that wrote it as faulty."
_RULE = (
    "Fails if a record breaks the chain, the books or a commitment, or differs from the round dealt"
    " again. A log with no final seal, an open round or a hidden seed is inconclusive."
)


@dataclass
class Replay:
    """What a log was found to hold."""

    file: dict[str, Any] = field(default_factory=dict)
    ledger: Ledger | None = None
    findings: list[Finding] = field(default_factory=list)
    head: str = NO_PREVIOUS
    forced_rounds: int = 0
    resumptions: int = 0
    repairs: int = 0
    voids_by_cause: dict[str, int] = field(default_factory=dict)
    one_at_a_time: bool = True
    """Whether each round ended, its void included, before the next began."""

    def result(self) -> dict[str, Any]:
        totals = msgspec.structs.asdict(self.ledger.totals()) if self.ledger else {}
        return judgement(self.findings) | {
            "file": self.file,
            "spec": identity(self.ledger.spec) if self.ledger else None,
            "rounds": totals.pop("rounds", 0),
            "voids": totals.pop("voids", 0),
            "voids_by_cause": self.voids_by_cause,
            "resumptions": self.resumptions,
            "repairs": self.repairs,
            "forced_rounds": self.forced_rounds,
            "test": bool(self.forced_rounds or (self.ledger and self.ledger.any_fixed_seed)),
            "head_sha256": self.head,
            "totals": totals,
        }


def replay(
    path: Path,
    *,
    head: str | None = None,
    keep: ByRound[Round] | None = None,
    only: int | None = None,
    workers: Workers = Workers(),
    progress: Progress = quietly,
) -> Replay:
    """`keep` is given every round, or `only` that one."""
    with opened(path) as source:
        reader = _Reader(source, head, keep, only, progress)
        for found in workers.map(mismatches, reader.shards(), first=_SHARDS_BEFORE_WORKERS):
            for reason, line, number in found:
                reader.fault("log.round", reason, line, number)
        reader.replay.file = source.identity()
    reader.conclude()
    return reader.replay


class _Reader:
    def __init__(
        self,
        source: Source,
        expected_head: str | None,
        keep: ByRound[Round] | None,
        only: int | None,
        progress: Progress,
    ) -> None:
        self.replay = Replay()
        self._source, self._expected_head, self._progress = source, expected_head, progress
        self._keep, self._only = keep, only
        self._faults: list[Finding] = []
        self._reading_faults = self._line = 0
        self._line_of_expected_head: int | None = None
        self._last: Record | None = None
        self._torn = self._stopped = False

    def fault(self, check: str, reason: str, line: int, number: int | None) -> None:
        self._reading_faults += check != "log.round"
        if len(self._faults) < 10 * MAX_FAULTS:
            place = f"Line {line:,}" + (f", round {number}" if number else "")
            round_id = str(number) if number else None
            message = f"{place}: {reason}."
            self._faults.append(
                Finding(check, "fail", message, _ALTERED, _RULE, line=line, round_id=round_id)
            )

    def shards(self) -> Iterator[tuple[Spec, bytes]]:
        batch: list[Round] = []
        for ended in self._ended_rounds():
            self._store(ended)
            if ended.key:
                self.replay.forced_rounds += ended.forced
                batch.append(ended)
            if len(batch) == _ROUNDS_PER_SHARD and self.replay.ledger:
                self._progress("Replaying", self._source.bytes_read, self._source.size or 0)
                yield self.replay.ledger.spec, msgspec.json.encode(batch)
                batch = []
        if ledger := self.replay.ledger:
            yield ledger.spec, msgspec.json.encode(batch)
            for still_open in ledger.open.values():
                self._store(still_open)

    def _store(self, played: Round) -> None:
        if self._keep is not None and self._only in (None, played.number):
            self._keep[played.number] = played

    def _ended_rounds(self) -> Iterator[Round]:
        for number, raw in enumerate(self._source.lines(MAX_LINE_BYTES), start=1):
            if not (line := raw.rstrip(b"\r\n")):
                continue
            if self._line and is_torn(raw):
                self._torn = True
                return
            record = None
            try:
                ledger = self.replay.ledger
                record = self._read(line, number)
                if ledger:
                    yield from self._apply(ledger, record, number)
            except LogError as error:
                self.fault("log.record", str(error), number, getattr(record, "round", None))
                self._stopped = True
            if self._stopped or self._reading_faults >= MAX_FAULTS:
                self._stopped = True
                return
        if not self._line:
            raise InputError(f"{self._source.name} is not a cardcert log: it is empty.")

    def _read(self, line: bytes, number: int) -> Record:
        replay, record = self.replay, None
        if replay.ledger is None:
            record, spec = read_header(line, self._source.name)
            replay.ledger = Ledger(spec, lambda *fault: self.fault("log.record", *fault))
        read = record or read_record(line, self._source.name, number)
        if read.previous != replay.head:
            reason = (
                "the chain is broken. The line before was changed, or a record was removed,"
                f" repeated or moved: expected the hash {replay.head}, found {read.previous}"
            )
            of_round = getattr(self._last, "round", None) or getattr(read, "round", None)
            self.fault("log.chain", reason, number, of_round)
        replay.head, self._line, self._last = sha256(line), number, read
        if replay.head == self._expected_head:
            self._line_of_expected_head = number
        return read

    def _apply(self, ledger: Ledger, record: Record, line: int) -> list[Round]:
        replay, ended = self.replay, ledger.apply(record, line)
        if isinstance(record, records.Move | records.Void):
            replay.one_at_a_time &= record.round == ledger.rounds
        if isinstance(record, records.Void):
            replay.voids_by_cause[record.cause] = replay.voids_by_cause.get(record.cause, 0) + 1
            if not ended and self._keep is not None and (kept := self._keep.get(record.round)):
                kept.void = record
                self._store(kept)
        replay.resumptions += isinstance(record, records.Resume)
        replay.repairs += isinstance(record, records.Repair)
        return ended

    def conclude(self) -> None:
        faults = sorted(self._faults, key=lambda finding: finding.line or 0)
        findings = faults[:MAX_FAULTS]
        if self._stopped or len(faults) > MAX_FAULTS:
            message = f"Nothing is reported of the log after line {findings[-1].line:,}."
            findings.append(Finding("log.rest", "not_assessed", message))
        if not self._stopped and (ledger := self.replay.ledger):
            findings += [*self._doubts(ledger), self._head()]
            if not faults and ledger.rounds:
                findings = [*_passes(ledger), *findings]
        self.replay.findings = findings

    def _doubts(self, ledger: Ledger) -> Iterator[Finding]:
        def doubt(check: str, message: str, remedy: str, number: int | None = None) -> Finding:
            round_id = str(number) if number else None
            return Finding(check, "inconclusive", message, remedy, _RULE, round_id=round_id)

        if not ledger.rounds:
            yield doubt("log.round", "The log holds no round.", "Play some.")
        if self._torn or not isinstance(self._last, records.Seal):
            end = "ends in an unfinished line" if self._torn else "does not end in a seal"
            remedy = "Obtain the whole log. After a crash, run `cardcert recover`."
            yield doubt("log.seal", f"The log {end}, so its end may have been cut off.", remedy)
        else:
            yield Finding("log.seal", "pass", "The log ends in a seal.", "", _RULE)
        for played in list(ledger.open.values())[:MAX_FAULTS]:
            message = f"Round {played.number} is still open, so its cards cannot be checked yet."
            remedy = "Let its player finish it, or run `cardcert recover --finish`."
            yield doubt("log.open_round", message, remedy, played.number)
        if hidden := [seed for seed in ledger.seeds.values() if seed.rounds]:
            names = listed(f"{x.record.seed}{' (lost)' * x.lost}" for x in hidden)
            rounds = counted(sum(seed.rounds for seed in hidden), "round")
            message = f"Seed {names} is not revealed, so the keys of {rounds} are not proven."
            remedy = "Run `cardcert recover` beside the log's secret, or with its --seed."
            yield doubt("log.seeds", message, remedy)
        if self.replay.forced_rounds:
            message = f"The cards of {counted(self.replay.forced_rounds, 'round')} were forced."
            yield Finding(
                "log.forced", "not_assessed", f"{message} They show nothing of the shuffle."
            )

    def _head(self) -> Finding:
        expected, line = self._expected_head, self._line_of_expected_head
        if expected is None:
            message = "No expected head hash was given, so a full rewrite would not show."
            return Finding("log.head", "not_assessed", message)
        if expected == self.replay.head:
            return Finding("log.head", "pass", "The log ends in the expected head hash.", "", _RULE)
        if line:
            message = f"The expected head is line {line:,}. It vouches for none of the later lines."
            return Finding(
                "log.head", "inconclusive", message, "Obtain the latest head hash.", _RULE
            )
        message = f"The log's head hash: expected {expected}, found {self.replay.head}."
        return Finding("log.head", "fail", message, "Treat the log as cut off or rewritten.", _RULE)


def _passes(ledger: Ledger) -> Iterator[Finding]:
    totals, money = ledger.totals(), ledger.spec.currency.format
    messages = {
        "log.chain": "Each line holds the hash of the line before.",
        "log.record": (
            f"The books reconcile: {money(totals.staked_minor)} staked, {money(totals.paid_minor)}"
            f" paid, {money(totals.refunded_minor)} refunded and {money(totals.reversed_minor)}"
            " reversed."
        ),
    }
    if dealt := ledger.rounds - len(ledger.open) - len(ledger.unkeyed):
        messages["log.round"] = (
            f"Every card and amount agrees in {counted(dealt, 'round')} dealt again."
        )
    if not any(seed.rounds for seed in ledger.seeds.values()):
        messages["log.seeds"] = "Every round's key comes from a seed committed before it."
    for check, message in messages.items():
        yield Finding(check, "pass", message, "", _RULE)
