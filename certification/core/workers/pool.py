"""Local workers: threads, each of which does its shards itself or has a process do them.

Ctrl-C can strike between any two steps of the main thread. Inside a `concurrent.futures.Future` it
can leave a lock taken, and tidying up then hangs. Everything here passes through `SimpleQueue`,
whose steps cannot be cut in two.
"""

import atexit
import operator
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, Generic, NamedTuple, TypeVar

from certification.core.workers.processes import WorkerProcess

T = TypeVar("T")
R = TypeVar("R")


class Pending(Generic[R]):
    """A shard's result, which can be taken once."""

    def __init__(self) -> None:
        self.outcome: SimpleQueue[R | BaseException] = SimpleQueue()

    def done(self) -> bool:
        return not self.outcome.empty()

    def result(self) -> R:
        outcome = self.outcome.get()
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome


class _Task(NamedTuple):
    work: Callable[[Any], Any]
    shard: Any
    pending: Pending[Any]


class Pool:
    """A worker starts only when those that there are all have a shard in hand."""

    def __init__(self, size: int, threads: bool) -> None:
        self._size, self._needs_processes = size, not threads
        self._tasks: SimpleQueue[_Task | None] = SimpleQueue()
        self._threads: list[Thread] = []
        self._processes: list[WorkerProcess] = []
        self._idle: SimpleQueue[None] = SimpleQueue()
        # A pool inside a generator that was never finished is still open when Python ends.
        atexit.register(self.close)

    def submit(self, work: Callable[[T], R], shard: T) -> Pending[R]:
        if len(self._threads) < self._size and not self._take_an_idle_worker():
            self._start_a_worker()
        pending: Pending[R] = Pending()
        self._tasks.put(_Task(work, shard, pending))
        return pending

    def withdraw(self) -> list[Pending[Any]]:
        """Takes back the shards that no worker has begun. Their results will never come."""
        withdrawn = []
        with suppress(Empty):
            while task := self._tasks.get_nowait():
                withdrawn.append(task.pending)
        return withdrawn

    def close(self) -> None:
        """A process is stopped in mid-shard. A thread cannot be, and is waited for."""
        self.withdraw()
        for _ in range(max(self._size, len(self._threads))):
            self._tasks.put(None)
        while self._processes:
            self._processes.pop().end()
        while self._threads:
            self._threads.pop().join()
        atexit.unregister(self.close)

    def _take_an_idle_worker(self) -> bool:
        with suppress(Empty):
            self._idle.get_nowait()
            return True
        return False

    def _start_a_worker(self) -> None:
        call: Callable[..., Any] = operator.call
        if self._needs_processes:
            self._processes.append(WorkerProcess())
            call = self._processes[-1].call
        thread = Thread(target=self._serve, args=(call,), daemon=True)
        thread.start()
        self._threads.append(thread)

    def _serve(self, call: Callable[..., Any]) -> None:
        while task := self._tasks.get():
            try:
                task.pending.outcome.put(call(task.work, task.shard))
            except BaseException as error:
                task.pending.outcome.put(error)
            if len(self._threads) < self._size:
                self._idle.put(None)
