"""A worker process, which never outlives its parent and never leaves it waiting.

Each has pipes of its own, so one that dies at any moment is seen as the end of a file. The pools of
the standard library and of loky share one pipe, and wait for ever for the rest of a message.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, TypeVar, cast

from specs.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_PROGRAM = (
    "import gc, sys; gc.set_threshold(int(sys.argv[1])); sys.path[:] = sys.argv[2:];"
    f" from {__name__} import serve; serve()"
)


class WorkerProcess:
    def __init__(self) -> None:
        command = [sys.executable, "-c", _PROGRAM, str(gc.get_threshold()[0]), *sys.path]
        # Ctrl-C is the parent's to handle, and does not reach a process in another group.
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    def call(self, work: Callable[[T], R], shard: T) -> R:
        request = pickle.dumps((work, shard))
        try:
            _send(request, self._requests)
            answer = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise InputError(
                "A worker process was killed before it had finished, perhaps for lack of memory."
                " Run the command again, with a smaller --jobs if memory is short."
            ) from None
        result, error = pickle.loads(answer)
        if error is not None:
            raise error
        return cast(R, result)

    def end(self) -> None:
        """A call that is waiting for its answer then fails."""
        self._process.kill()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):  # Closing tries to send the rest of a request.
            self._requests.close()


def serve() -> None:
    """The whole life of a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Windows, Ctrl-C reaches it all the same.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests,), daemon=True).start()
    with suppress(OSError):
        while True:
            _send(_answer(requests.get()), answers)
    os._exit(1)


def _listen(requests: SimpleQueue[bytes]) -> None:
    """The pipe ends when the parent does, and so then does this process, even in mid-shard."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(1)


def _answer(request: bytes) -> bytes:
    try:
        work, shard = pickle.loads(request)
        return pickle.dumps((work(shard), None))
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


def _send(message: bytes, pipe: IO[bytes]) -> None:
    """A message is pickled once more, so that trouble with the pipe is told from any other."""
    pickle.dump(message, pipe)
    pipe.flush()
