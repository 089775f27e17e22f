"""Deterministic shards of work behind one executor: this process, local ones, or a cluster."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

# Every command loads this module, so the executors are loaded only when they are used.
if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

    from certification.core.workers.pool import Pending, Pool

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
    def local(self) -> Workers:
        """For work whose shards share memory, and so cannot go to a cluster."""
        return Workers(self.jobs)

    def map(
        self, work: Callable[[T], R], shards: Iterable[T], *, threads: bool = False, first: int = 1
    ) -> Iterator[R]:
        """Reads `shards` only as workers need them.

        The `first` run here, which spares a small job the cost of starting workers. `threads` is
        for compiled work, which lets go of the interpreter's lock.
        """
        shards = iter(shards)
        if not self.scheduler:
            yield from map(work, shards if self.count == 1 else islice(shards, first))
        with self._executor(threads) as (executor, count):
            waiting: deque[Future[R] | Pending[R]] = deque()
            for shard in shards:
                waiting.append(executor.submit(work, shard))
                while len(waiting) > _WAITING_PER_WORKER * count or (waiting and waiting[0].done()):
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()

    @contextmanager
    def begun(
        self, work: Callable[[T], R], shards: Sequence[T], *, threads: bool = False
    ) -> Iterator[Callable[[], list[R]]]:
        """One local worker starts on the shards, while the caller gets on with something else.

        It gives a function, to be called once, that shares out what is left among threads and
        returns all the results. With only one job, nothing is done until then.
        """
        if self.count == 1:
            yield lambda: [work(shard) for shard in shards]
            return
        with closing(_pool(1, threads)) as pool:
            pending = {pool.submit(work, shard): shard for shard in shards}

            def results() -> list[R]:
                left = pool.withdraw()
                rest = self.local.map(work, [pending[x] for x in left], threads=True)
                done_here = dict(zip(left, rest, strict=True))
                return [done_here[x] if x in done_here else x.result() for x in pending]

            yield results

    @contextmanager
    def _executor(self, threads: bool) -> Iterator[tuple[Executor | Pool, int]]:
        """With its number of workers. Work that is still waiting at the end is dropped."""
        if self.scheduler:
            from certification.core.workers.cluster import cluster

            with cluster(self.scheduler) as (executor, count):
                yield executor, count
        else:
            with closing(_pool(self.count, threads)) as pool:
                yield pool, self.count


def _pool(size: int, threads: bool) -> Pool:
    from certification.core.workers.pool import Pool

    return Pool(size, threads)
