"""The processes that an adapter has started, even those that have left its process group.

This file is also the watchdog's program, so it imports nothing else of cardcert's.
"""

import os
import secrets
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress

import psutil

_SECONDS_BETWEEN_LOOKS = 0.5


def fresh_mark() -> str:
    """The name of an environment variable that only one adapter and its offspring will have."""
    return f"CARDCERT_ADAPTER_{secrets.token_hex(8).upper()}"


class Leftovers:
    """The adapter's pid is None if cardcert was killed before it could tell the watchdog."""

    def __init__(self, adapter_pid: int | None, mark: str, watchdog_pid: int) -> None:
        self._adapter_pid, self._mark = adapter_pid, mark
        # The watchdog starts just before the adapter, so no older process can be the adapter's.
        self._earliest = psutil.Process(watchdog_pid).create_time()
        self._adapter: psutil.Process | None = None
        self._noted: set[psutil.Process] = set()
        if adapter_pid:
            with suppress(psutil.NoSuchProcess):
                self._adapter = psutil.Process(adapter_pid)

    def note(self) -> None:
        """While the adapter lives, its descendants are known even if they lack the mark."""
        if self._adapter:
            with suppress(psutil.Error):
                self._noted.update([self._adapter, *self._adapter.children(recursive=True)])

    def kill(self) -> None:
        if self._adapter_pid and sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._adapter_pid, signal.SIGKILL)
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                is_new = process.create_time() >= self._earliest
                if process in self._noted or (is_new and self._mark in process.environ()):
                    process.kill()


def start_watchdog(mark: str, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """Write it the adapter's pid. It kills the leftovers when its input closes.

    The system closes that pipe however cardcert ends, even by a signal that cannot be caught.
    """
    return subprocess.Popen(
        [sys.executable, "-P", __file__, mark],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=environment,
        start_new_session=True,
    )


def _watch(mark: str) -> None:
    line = sys.stdin.readline()
    leftovers = Leftovers(int(line) if line else None, mark, os.getpid())
    until_closed = threading.Thread(target=sys.stdin.read)
    until_closed.start()
    # An adapter may leave as soon as cardcert does, and its children could not then be traced.
    while until_closed.is_alive():
        leftovers.note()
        until_closed.join(_SECONDS_BETWEEN_LOOKS)
    leftovers.note()
    leftovers.kill()


if __name__ == "__main__":
    _watch(sys.argv[1])
