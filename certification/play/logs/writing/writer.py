"""One process's hold on a log: it follows what others write, and adds its own records."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from certification.core.workers import Workers
from certification.play.logs.format.ledger import Ledger
from certification.play.logs.format.lines import LogError, decoded, is_torn, line_of
from certification.play.logs.format.records import NO_PREVIOUS, Header, Record, Repair, Seal, sha256
from certification.play.logs.format.rounds import MoveEntry
from certification.play.logs.read_ahead import read_ahead
from certification.play.logs.verifier import Fault, Verifier
from certification.play.logs.writing.capacity import LogFullError, check_the_floor, fits
from certification.play.logs.writing.log_file import LogFile
from specs.errors import InputError
from specs.model import Spec

Clock = Callable[[datetime | None], datetime]
"""The time of the next record, given that of the last."""

_HEADER_START = b'{"format_version":1,"previous":"' + NO_PREVIOUS.encode()


def wall_clock(latest: datetime | None) -> datetime:
    return datetime.now(UTC)


def simulated_clock(latest: datetime | None) -> datetime:
    """A second a record, so that the same play writes the same bytes."""
    return latest + timedelta(seconds=1) if latest else datetime(2000, 1, 1, tzinfo=UTC)


class Writer:
    ledger: Ledger

    def __init__(
        self,
        path: Path,
        spec: Spec | None,
        clock: Clock,
        durable: bool,
        mend: bool,
        workers: Workers,
    ) -> None:
        """With a spec, the log is made if need be. If `durable`, each record is synced."""
        self.path, self._spec, self._clock, self._durable = path, spec, clock, durable
        if spec:
            check_the_floor(spec)
        self.file = LogFile(path, create=spec is not None)
        self.repairs: list[Repair] = []
        """Those that this writer made."""
        self._holding, self._mend, self._workers = False, mend, workers
        self._start_again()
        try:
            with self.locked():
                pass
        except BaseException:
            self.file.close()
            raise

    def _start_again(self) -> None:
        self._verifier: Verifier | None = None
        """There is none until the header is read."""
        self._offset = self._lines = 0
        self._latest: str | None = None
        self._in_step = True

    @contextmanager
    def locked(self) -> Iterator[Ledger]:
        """Nobody else writes meanwhile, and the ledger is up to date."""
        if self._holding:
            yield self.ledger
            return
        with self.file.locked():
            self._holding = True
            try:
                self.catch_up()
                yield self.ledger
            finally:
                self._holding = False

    @property
    def head(self) -> str:
        return self._verifier.head if self._verifier else NO_PREVIOUS

    @property
    def sealed(self) -> bool:
        return self._verifier is not None and self._verifier.sealed

    @property
    def loaded_spec(self) -> Spec:
        """The one that this program was started with, or else the one in the log."""
        return self._spec or self.ledger.spec

    def now(self) -> datetime:
        return self._clock(datetime.fromisoformat(self._latest) if self._latest else None)

    def append(self, record: Record) -> None:
        stamp = {} if isinstance(record, Seal) else {"time": f"{self.now():%Y-%m-%dT%H:%M:%SZ}"}
        line = line_of(replace(record, previous=self.head, **stamp))
        if not fits(line):
            raise LogFullError(str(self.path))
        if self._verifier:
            # Read back first: what cannot be read must never be written.
            record = decoded(line, str(self.path), self._lines + 1, self._verifier.decoder)
        self.file.append(line + b"\n", self._offset, self._durable)
        self._take(line + b"\n", record)

    def catch_up(self) -> None:
        """Read what others have written, and mend what a crash has left."""
        if not self._in_step:
            self._start_again()
        line = torn = b""
        try:
            for line, record in self._new_lines():
                if not record and is_torn(line) and (self._lines or self._is_a_torn_header(line)):
                    torn = line
                else:
                    self._take(line, record)
        except LogError as error:
            raise InputError(
                f"{self.path}, line {self._lines + 1}: {error}. Nothing is added to a log that does"
                " not add up: see `cardcert replay`."
            ) from None
        if torn and not self._mend:
            raise InputError(f"{self.path} ends in a torn line. Run `cardcert recover` first.")
        if torn:
            self.file.keep_aside(torn)
        elif line and not line.endswith(b"\n"):
            self.file.append(b"\n", self._offset, self._durable)
            self._offset += 1
        if self._verifier is None:
            if self._spec is None:
                raise InputError(f"{self.path} is not a cardcert log: it is empty.")
            self.append(Header(1, self._spec.document(), self._spec.sha256()))
        if torn:
            # Written over the torn bytes, so that no crash can remove them and leave no record.
            self.repairs.append(Repair(len(torn), sha256(torn)))
            self.append(self.repairs[-1])
            self.file.cut(self._offset)

    def _new_lines(self) -> Iterator[tuple[bytes, MoveEntry | None]]:
        """The header must be taken before the rest can be read, since it says what the game is."""
        if (unread := self.file.size - self._offset) == 0:
            return
        lines = self.file.lines_from(self._offset, self._lines + 1)
        while self._verifier is None and (line := next(lines, None)):
            yield line, None
        if self._verifier:
            yield from read_ahead(lines, self._lines + 1, unread, self._verifier, self._workers)

    def _is_a_torn_header(self, line: bytes) -> bool:
        return self._spec is not None and _HEADER_START.startswith(line[: len(_HEADER_START)])

    def _take(self, raw: bytes, record: Record | MoveEntry | None) -> None:
        self._in_step = False  # until the end, so that Ctrl-C cannot leave half a record applied
        if line := raw.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n"):
            if self._verifier:
                self._verifier.add(line, self._lines + 1, record)
            else:
                self._verifier = self._begin(line)
            self._latest = getattr(self._verifier.latest, "time", self._latest)
        self._offset += len(raw)
        self._lines += 1
        self._in_step = True

    def _begin(self, line: bytes) -> Verifier:
        verifier = Verifier(line, self._lines + 1, str(self.path), _stop, deal_again=False)
        spec = verifier.ledger.spec
        if self._spec and self._spec.sha256() != verifier.ledger.spec_sha256:
            other = "another version of it" if spec.id == self._spec.id else spec.id
            raise InputError(
                f"{self.path} is not a log of this {self._spec.id} but of {other}. Name a new log."
            )
        self.ledger = verifier.ledger
        return verifier


def _stop(fault: Fault) -> NoReturn:
    if fault.check == "log.chain":
        raise LogError("it does not follow from the line before")
    raise LogError(fault.reason)
