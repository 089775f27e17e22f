"""Trouble with the machine, and signals to stop. Neither is ever a verdict or a traceback."""

import errno
import signal
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from types import FrameType
from typing import Any

from certification.cli.terminal import writing_output
from specs.errors import InputError

_STOPPING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")
_FIRST_SIGNAL_CODE = 128  # A shell adds the signal's number to this.
_SECONDS_BEFORE_REPEATING = 0.1


@contextmanager
def naming_trouble() -> Iterator[None]:
    """Goes inside typer, which would answer a closed pipe or any EOFError with exit 1."""
    try:
        yield
    except MemoryError:
        raise InputError("There is not enough memory. A smaller --jobs needs less.") from None
    except OSError as error:
        # typer prints help by itself, and that may be what failed.
        if _reader_has_left() and error.errno == errno.EPIPE:
            sys.exit(0)
        raise InputError(_in_words(error)) from None
    except sqlite3.OperationalError as error:
        # The only database is the scratch file of an audit.
        advice = "TMPDIR names a folder with more room."
        raise InputError(f"Cannot keep the faults in a scratch file: {error}. {advice}") from None
    except EOFError as error:
        raise RuntimeError("Something that cardcert was reading ended early.") from error


def _reader_has_left() -> bool:
    """Any other trouble with standard output is raised."""
    with writing_output():
        sys.stdout.flush()
        return False
    return True


def _in_words(error: OSError) -> str:
    cause = error.strerror or str(error)
    if error.filename:
        return f"{error.filename}: {cause}."
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        from tempfile import gettempdir

        # Every file that a user asks for reports its own trouble, which leaves scratch files.
        return f"Cannot write to the scratch folder {gettempdir()}: {cause}. TMPDIR names another."
    return f"{cause}."


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Each unwinds the command as Ctrl-C does, so that it tidies up, and sets the exit code."""
    received: list[int] = []
    before: dict[int, Any] = {}
    report_unraisable = sys.unraisablehook

    def stop(number: int, frame: FrameType | None) -> None:
        received.append(number)
        raise KeyboardInterrupt

    def repeat_if_swallowed(unraisable: Any) -> None:
        # An exception that lands in a compiler's callback or a finaliser goes no further.
        if received and unraisable.exc_type is KeyboardInterrupt:
            again = Timer(_SECONDS_BEFORE_REPEATING, signal.raise_signal, [received[0]])
            again.daemon = True
            again.start()
        else:
            report_unraisable(unraisable)

    for number in signal.Signals:
        # A signal that is ignored, as under nohup, stays ignored.
        if number.name in _STOPPING_SIGNALS and signal.getsignal(number) != signal.SIG_IGN:
            before[number] = signal.signal(number, stop)
    sys.unraisablehook = repeat_if_swallowed
    try:
        yield
    except BaseException:
        # Whatever else went wrong after the signal was its doing.
        if received:
            sys.exit(_FIRST_SIGNAL_CODE + received[0])
        raise
    finally:
        sys.unraisablehook = report_unraisable
        for taken, handler in before.items():
            signal.signal(taken, handler)
