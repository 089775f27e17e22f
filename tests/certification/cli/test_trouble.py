"""Trouble with the machine is never a verdict or a traceback."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from certification.cli.trouble import stopping_on_signals
from tests.certification.audit.history.support import honest, written

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and /proc")

COMMAND = [sys.executable, "-m", "certification"]


def ended(arguments, **streams):
    # Users' output is buffered, and then fails at other moments than when it is not.
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    streams = {"stderr": subprocess.PIPE} | streams
    return subprocess.run([*COMMAND, *arguments.split()], env=buffered, text=True, **streams)


def wait_until(has_happened, process):
    while not has_happened():
        assert process.poll() is None
        time.sleep(0.01)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [("spec list", 0), ("spec check wild-five-amended --json", 0), ("spec show nothing", 2)],
)
def test_closed_pipes_change_no_exit_code(arguments, code, closed_pipe):
    assert ended(arguments, stdout=closed_pipe, stderr=closed_pipe).returncode == code


@pytest.mark.parametrize("arguments", ["--help", "audit --help"])
def test_help_into_a_closed_pipe_is_no_failure(arguments, closed_pipe):
    run = ended(arguments, stdout=closed_pipe)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize(
    ("arguments", "stream", "code", "said"),
    [
        ("rng test -", 0, 2, "cardcert: standard input is empty."),
        ("spec list", 1, 2, "cardcert: Standard output is closed."),
        ("spec show nothing", 2, 2, ""),
    ],
)
def test_a_stream_that_was_never_open(arguments, stream, code, said):
    run = ended(arguments, preexec_fn=lambda: os.close(stream))
    assert run.returncode == code
    assert run.stderr.startswith(said)


@pytest.mark.parametrize("arguments", ["spec list", "spec list --json", "audit --help"])
def test_a_full_standard_output_gets_one_line(arguments):
    with Path("/dev/full").open("w") as full:
        run = ended(arguments, stdout=full)
    message = "cardcert: Cannot write to standard output: No space left on device.\n"
    assert (run.returncode, run.stderr) == (2, message)


@pytest.mark.parametrize(
    ("error", "code", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), 2, "the scratch folder"),
        (OSError(errno.EIO, "Input/output error", "a.json"), 2, "a.json: Input/output error."),
        (MemoryError(), 2, "not enough memory"),
        (EOFError(), 70, "a fault in cardcert"),
    ],
)
def test_what_no_command_caught_is_named(error, code, words, cardcert, monkeypatch):
    def failing(*arguments):
        raise error

    monkeypatch.setattr("certification.cli.spec.print_table", failing)
    run = cardcert("spec", "list")
    assert (run.code, "Traceback" in run.err) == (code, code == 70)
    assert words in run.err


@pytest.mark.slow
def test_a_terminated_run_leaves_nothing_behind(tmp_path):
    command = [*COMMAND, "certify", "jacks-or-better"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
        wait_until(lambda: any(tmp_path.glob("*/.unfinished-*")), run)
        run.terminate()
        said = run.communicate(timeout=120)[1]
    assert (run.returncode, "Traceback" in said, list(tmp_path.iterdir())) == (143, False, [])


def children_of(process):
    listed = [task.read_text() for task in Path(f"/proc/{process.pid}/task").glob("*/children")]
    return " ".join(listed).split()


@pytest.mark.slow
@pytest.mark.parametrize("seconds_later", [0, 0.03, 0.1, 0.3, 1])
def test_ctrl_c_while_workers_start_ends_the_command_quietly(seconds_later, tmp_path):
    history = written(honest("deuces-wild", 12_000), tmp_path / "history.csv")
    command = [*COMMAND, "audit", "deuces-wild", history, "--engine-only", "--jobs", "2"]
    streams = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    # A test run that a shell started in the background ignores Ctrl-C, and a child inherits that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    run = subprocess.Popen(command, start_new_session=True, **streams)
    signal.signal(signal.SIGINT, before)
    with run:
        wait_until(lambda: children_of(run), run)
        time.sleep(seconds_later)
        os.killpg(run.pid, signal.SIGINT)
        try:
            said = run.communicate(timeout=60)[1]
        finally:
            run.kill()
    assert (run.returncode, "Traceback" in said) == (130, False)


def test_a_signal_that_a_finaliser_swallows_still_stops_the_command():
    class Swallowing:
        def __del__(self):
            signal.raise_signal(signal.SIGTERM)

    def work_on():
        with stopping_on_signals():
            Swallowing()
            for _ in range(6_000):
                time.sleep(0.01)

    with pytest.raises(SystemExit, match="143"):
        work_on()
