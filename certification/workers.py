"""Deterministic shards of work behind one executor: this process, local ones, or a cluster."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from specs.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_WAITING_PER_WORKER = 3
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    """Where shards run. Results come in order, so they never depend on it."""

    jobs: int | None = 1
    """Local workers. None is one for each core."""
    scheduler: str | None = None
    """The address of a Dask cluster to use in their place."""

    def map(
        self, work: Callable[[T], R], shards: Iterable[T], *, threads: bool = False, first: int = 1
    ) -> Iterator[R]:
        """Reads `shards` only as workers need them.

        The `first` run here, which spares a small job the cost of starting workers. `threads` is
        for compiled work, which lets go of the interpreter's lock.
        """
        shards, jobs = iter(shards), self.jobs or os.cpu_count() or 1
        if not self.scheduler:
            yield from map(work, shards if jobs == 1 else islice(shards, first))
        with self._executor(jobs, threads) as (executor, count):
            waiting: deque[Future[R]] = deque()
            try:
                for shard in shards:
                    waiting.append(executor.submit(work, shard))
                    if len(waiting) > _WAITING_PER_WORKER * count:
                        yield waiting.popleft().result()
                while waiting:
                    yield waiting.popleft().result()
            finally:
                for future in waiting:
                    future.cancel()

    @contextmanager
    def _executor(self, jobs: int, threads: bool) -> Iterator[tuple[Executor, int]]:
        if self.scheduler:
            with _cluster(self.scheduler) as client:
                yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))
        elif threads:
            with ThreadPoolExecutor(jobs) as pool:
                yield pool, jobs
        else:
            # Forking would copy the progress bar's thread and its locks.
            context = multiprocessing.get_context("spawn")
            with ProcessPoolExecutor(
                jobs, context, _follow_the_parent, gc.get_threshold()
            ) as processes:
                yield processes, jobs


def _follow_the_parent(*thresholds: int) -> None:
    """Ctrl-C is the parent's to handle, and a parent that is killed leaves no workers behind."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*thresholds)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('--scheduler needs Dask: install cardcert with ".[cluster]".') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # one message is enough
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {address}: cannot connect. {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"--scheduler {address}: it has no workers.") from None
        try:
            yield client
        except Exception as error:
            if isinstance(error, CancelledError | KilledWorker) or client.status != "running":
                raise InputError(f"--scheduler {address}: the cluster was lost.") from None
            raise
