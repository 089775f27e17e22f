"""A Dask cluster as an executor, if all of its workers run this version of cardcert."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from threading import Thread
from typing import Any, TypeVar

from specs.errors import InputError

R = TypeVar("R")

_CONNECT_SECONDS = 10
_SECONDS_BETWEEN_LOOKS = 0.5


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """With its number of threads."""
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
            yield _SameVersion(client), max(1, sum(client.nthreads().values()))
        except Exception as error:
            if isinstance(error, CancelledError | KilledWorker) or client.status != "running":
                raise InputError(f"--scheduler {address}: the cluster was lost.") from None
            raise


class _SameVersion(Executor):
    """Workers are asked at the start, and again with each shard, since more may join."""

    def __init__(self, client: Any) -> None:
        self._version = version("cardcert")
        self._executor: Executor = client.get_executor(pure=False)
        # This asks through the standard library, which any worker has. One that has just been
        # lost cannot answer, and is given no work either.
        for worker, theirs in client.run(version, "cardcert", on_error="return").items():
            if isinstance(theirs, PackageNotFoundError):
                raise InputError(f"--scheduler: the worker at {worker} does not have cardcert.")
            if isinstance(theirs, str):
                _refuse_another_version(f"the worker at {worker}", theirs, self._version)
        self._waiting: set[Future[Any]] = set()
        Thread(target=self._end_the_waiting_with, args=(client,), daemon=True).start()

    def submit(self, work: Callable[..., R], /, *args: Any, **kwargs: Any) -> Future[R]:
        future = self._executor.submit(_on_a_worker, self._version, work, *args, **kwargs)
        self._waiting.add(future)
        future.add_done_callback(self._waiting.discard)
        return future

    def _end_the_waiting_with(self, client: Any) -> None:
        """Dask can forget a future that is submitted just as it loses its scheduler."""
        while client.status == "running":
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        time.sleep(_CONNECT_SECONDS + 1)  # By then it has given up, and ended all that it knows of.
        for future in self._waiting.copy():
            with suppress(InvalidStateError):
                future.set_exception(CancelledError())


def _on_a_worker(ours: str, work: Callable[..., R], *args: Any, **kwargs: Any) -> R:
    _refuse_another_version("a worker that joined later", version("cardcert"), ours)
    return work(*args, **kwargs)


def _refuse_another_version(worker: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise InputError(
            f"--scheduler: {worker} runs cardcert {theirs}, and this is {ours}. Install the same"
            " version on every worker."
        )
