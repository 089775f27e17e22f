"""A supplier's adapter as a child process: a line out, a line back, and never an endless wait.

Only its answers, which are JSON, may reach a file or a finding. Its command and whatever else it
writes may hold the supplier's credentials, so they go no further than the terminal.
"""

import codecs
import json
import logging
import os
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import BinaryIO

import msgspec

from certification.conform.command import words_of
from certification.conform.leftovers import Leftovers, fresh_mark, start_watchdog
from certification.conform.secrecy import environment_without_secrets
from certification.core.wording import harmless, on_one_line
from specs.errors import InputError
from specs.json_text import Json

_LONGEST_ANSWER = 2**18
_ERROR_BYTES_KEPT = 2_000
_SECONDS_TO_LEAVE = 1

# Unless a program says otherwise, a logger's warnings go to standard error.
_TERMINAL = logging.getLogger("cardcert")


class AdapterError(Exception):
    """The adapter broke the protocol. That says nothing of the game behind it."""


def quoted(text: str, most: int = 300) -> str:
    return harmless(on_one_line(text if len(text) <= most else f"{text[:most]}..."))


def fit_to_keep(line: bytes) -> str:
    if line.strip() and not _is_json(line):
        return "a line that is not JSON"
    return line.decode(errors="replace").strip()


def _is_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def _show(heading: str, output: bytes) -> None:
    """Each line is marked, so that none can pass for one of ours."""
    if lines := output.decode(errors="replace").strip().splitlines():
        marked = [f"  | {harmless(line.expandtabs(4))}" for line in lines]
        _TERMINAL.warning("\n".join([heading, *marked]))


class Adapter:
    def __init__(
        self,
        process: subprocess.Popen[bytes],
        leftovers: Leftovers,
        transcript: BinaryIO,
        seconds: float,
    ) -> None:
        self._process, self._leftovers = process, leftovers
        self._transcript, self._seconds = transcript, seconds
        self.requests, self._is_stopped = 0, False
        self._request, self._line, self._errors = "", b"", b""
        self._to_send: SimpleQueue[bytes] = SimpleQueue()
        self._received: SimpleQueue[bytes] = SimpleQueue()
        # Any of the three pipes can block, so only these threads touch them.
        self._listener = threading.Thread(target=self._keep_errors, daemon=True)
        self._listener.start()
        threading.Thread(target=self._exchange, daemon=True).start()

    def ask(self, request: Json) -> bytes:
        self._request = json.dumps(request)
        self.requests += 1
        self._to_send.put(f"{self._request}\n".encode())
        line = None
        with suppress(Empty):
            line = self._received.get(timeout=self._seconds)
        self._line = line or b""
        said = json.dumps(fit_to_keep(line) if line else None)
        self._transcript.write(f'{{"request": {self._request}, "answer": {said}}}\n'.encode())
        if line is None and self._process.poll() is None:
            raise self.error(f"gave no whole line within {self._seconds:g} seconds")
        if not line:
            with suppress(subprocess.TimeoutExpired):
                code = self._process.wait(_SECONDS_TO_LEAVE)
                raise self.error(f"ended with exit code {code}, and gave no answer")
            raise self.error("closed its input or output")
        if len(line) > _LONGEST_ANSWER:
            raise self.error(f"wrote more than {_LONGEST_ANSWER:,} bytes on one line")
        return line

    def error(self, what: str, request: Json | None = None) -> AdapterError:
        """It is stopped first, so that the last of its error output has arrived."""
        self.stop()
        if not _is_json(self._line):
            _show("In place of an answer, the adapter wrote:", self._line[:_ERROR_BYTES_KEPT])
        _show("The adapter's error output ends:", self._errors)
        ending = "It wrote no error output."
        if self._errors.strip():
            ending = "Its error output went to the terminal, and is not kept."
        asked = quoted(json.dumps(request) if request else self._request)
        return AdapterError(f"The adapter {what}. The request was {asked}. {ending}")

    def stop(self) -> None:
        """With whatever it has started. It may first leave by itself, as its input closes."""
        if self._is_stopped:
            return
        self._is_stopped = True
        try:
            self._leftovers.note()
            self._to_send.put(b"")
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_SECONDS_TO_LEAVE)
        finally:
            self._leftovers.kill()
        self._process.wait()
        self._listener.join(_SECONDS_TO_LEAVE)

    def _exchange(self) -> None:
        assert self._process.stdin
        assert self._process.stdout
        with suppress(OSError), self._process.stdout as answers, self._process.stdin as requests:
            while request := self._to_send.get():
                requests.write(request)
                requests.flush()
                self._received.put(answers.readline(_LONGEST_ANSWER + 1))
        self._received.put(b"")

    def _keep_errors(self) -> None:
        assert self._process.stderr
        with self._process.stderr as errors:
            while more := os.read(errors.fileno(), 2**16):
                self._errors = (self._errors + more)[-_ERROR_BYTES_KEPT:]


def _start(command: str, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    try:
        if not (words := words_of(command)):
            raise InputError("--game is empty. Give the command that starts the adapter.")
        pipe = subprocess.PIPE
        return subprocess.Popen(
            words, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
        )
    except ValueError as error:
        raise InputError(f"--game {quoted(command)}: {error}.") from None
    except OSError as error:
        raise InputError(f"--game: cannot start {quoted(words[0])}: {error.strerror}.") from None


@contextmanager
def _running(command: str, transcript: BinaryIO, seconds: float) -> Iterator[Adapter]:
    """It has a session of its own, which no signal to us reaches, so a watchdog stands by."""
    mark, environment = fresh_mark(), environment_without_secrets()
    with start_watchdog(mark, environment) as watchdog:
        process = _start(command, environment | {mark: "1"})
        assert watchdog.stdin
        watchdog.stdin.write(b"%d\n" % process.pid)
        adapter = Adapter(process, Leftovers(process.pid, mark, watchdog.pid), transcript, seconds)
        try:
            yield adapter
        finally:
            adapter.stop()


class Launcher:
    """Starts the adapter as often as it is asked to. Only one runs at a time."""

    def __init__(self, command: str, transcript: BinaryIO, seconds: float) -> None:
        self._command, self._transcript, self._seconds = command, transcript, seconds
        self._started: list[Adapter] = []
        self._current = ExitStack()

    @property
    def adapter(self) -> Adapter:
        return self._started[-1]

    @property
    def requests(self) -> int:
        return sum(adapter.requests for adapter in self._started)

    def start(self) -> None:
        self.close()
        running = _running(self._command, self._transcript, self._seconds)
        self._started.append(self._current.enter_context(running))

    def close(self) -> None:
        self._current.close()
