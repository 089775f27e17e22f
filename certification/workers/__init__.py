"""Deterministic shards of work behind one executor: this process, local ones, or a cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from certification.workers.cluster import cluster
from certification.workers.processes import process_pool

T = TypeVar("T")
R = TypeVar("R")

_WAITING_PER_WORKER = 3


def usable_cores() -> int:
    """The cores that this process may run on, which can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    """Where shards run. Results come in order, so they never depend on it."""

    jobs: int | None = 1
    """Local workers. None is one for each core."""
    scheduler: str | None = None
    """The address of a Dask cluster to use in their place."""

    @property
    def count(self) -> int:
        """Of local workers."""
        return self.jobs or usable_cores()

    @property
    def local(self) -> "Workers":
        """For work whose shards share memory, and so cannot go to a cluster."""
        return Workers(self.jobs)

    def map(
        self, work: Callable[[T], R], shards: Iterable[T], *, threads: bool = False, first: int = 1
    ) -> Iterator[R]:
        """Reads `shards` only as workers need them.

        The `first` run here, which spares a small job the cost of starting workers. `threads` is
        for compiled work, which lets go of the interpreter's lock.
        """
        shards, jobs = iter(shards), self.count
        if not self.scheduler:
            yield from map(work, shards if jobs == 1 else islice(shards, first))
        with self._executor(jobs, threads) as (executor, count):
            waiting: deque[Future[R]] = deque()
            for shard in shards:
                waiting.append(executor.submit(work, shard))
                if len(waiting) > _WAITING_PER_WORKER * count:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()

    @contextmanager
    def _executor(self, jobs: int, threads: bool) -> Iterator[tuple[Executor, int]]:
        """With its number of workers. Work that is still waiting at the end is dropped."""
        if self.scheduler:
            with cluster(self.scheduler) as (executor, count):
                yield executor, count
        elif threads:
            pool = ThreadPoolExecutor(jobs)
            try:
                yield pool, jobs
            finally:
                pool.shutdown(cancel_futures=True)
        else:
            with process_pool(jobs) as executor:
                yield executor, jobs
