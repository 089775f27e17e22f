import os
import subprocess
import sys
import threading
import time
from functools import partial
from itertools import count

import psutil
import pytest

from certification.core.workers import Workers, usable_cores
from specs.errors import InputError

SLEEPS = "import time; time.sleep(600)"
DIES = "import os; os.kill(os.getpid(), 9)"
DIES_WHILE_SENDING = """
import os, pickle
os.write(1, pickle.dumps(bytes(1000))[:500])
os.kill(os.getpid(), 9)
"""
PARENT = """
from certification.core.workers import Workers
work = ["0", "print('begun', flush=True) or __import__('time').sleep(600)"]
list(Workers(2).map(eval, work, first=0))
"""


@pytest.fixture
def new_children():
    before = set(psutil.Process().children())
    return lambda: set(psutil.Process().children()) - before


def where(shard):
    return os.getpid(), threading.get_ident()


@pytest.mark.parametrize("threads", [False, True])
def test_results_come_in_order(threads):
    assert list(Workers(3).map(abs, range(0, -40, -1), threads=threads)) == list(range(40))


@pytest.mark.parametrize("threads", [False, True])
def test_an_error_in_a_shard_is_raised_in_the_caller(threads):
    with pytest.raises(ValueError, match="no number"):
        list(Workers(2).map(int, ["1", "no number"], threads=threads))


def test_what_a_worker_prints_does_not_spoil_its_result():
    assert list(Workers(2).map(eval, ["print('noise') or 7"], first=0)) == [7]


@pytest.mark.parametrize("program", [DIES, DIES_WHILE_SENDING], ids=["working", "sending"])
def test_a_killed_worker_gets_one_message_and_the_others_are_ended(program, new_children):
    with pytest.raises(InputError, match="A worker process was killed"):
        list(Workers(2).map(exec, [program, SLEEPS], first=0))
    assert not new_children()


def test_workers_end_with_a_caller_that_stops_early(new_children):
    results = Workers(2).map(time.sleep, [0, 600, 600, 600], first=0)
    next(results)
    results.close()
    assert not new_children()


def test_workers_end_with_a_parent_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", PARENT], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline().strip() == b"begun"
        parent.kill()
        # The workers share this pipe, so it ends only when they have all gone.
        assert parent.communicate(timeout=120)[1] == b""


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_ctrl_c_at_any_step_of_the_caller_ends_the_work():
    def interrupt(steps, last, frame, event, argument):
        # These are the moments at which Python looks for signals.
        if event in ("call", "c_return") and next(steps) == last:
            raise KeyboardInterrupt

    for last in count():
        steps = count()
        try:
            sys.setprofile(partial(interrupt, steps, last))
            results = list(Workers(2).map(abs, [-1, -2, -3], threads=True))
            sys.setprofile(None)
        except (KeyboardInterrupt, RuntimeError):  # `threading` may lose track of its own lock.
            continue
        break
    assert (results, last > 50) == ([1, 2, 3], True)


def test_one_job_does_everything_in_the_calling_thread():
    with Workers(1).begun(where, [1, 2]) as results:
        places = [*results(), *Workers(1).map(where, [1, 2], threads=True, first=0)]
    assert places == [where(0)] * 4


def test_begun_work_goes_on_without_its_caller(tmp_path):
    with Workers(2).begun(os.mkdir, [tmp_path / "made"]) as results:
        while not (tmp_path / "made").exists():
            time.sleep(0.01)
        assert results() == [None]


def test_what_is_left_of_begun_work_is_shared_out():
    begun, last_is_done = threading.Event(), threading.Event()

    def work(shard):
        if shard == 0:
            begun.set()
            assert last_is_done.wait(120)
        if shard == 9:
            last_is_done.set()
        return -shard

    with Workers(2).begun(work, range(10), threads=True) as results:
        begun.wait()
        assert results() == [0, -1, -2, -3, -4, -5, -6, -7, -8, -9]


def test_begun_work_that_is_never_asked_for_is_ended(new_children):
    with Workers(2).begun(exec, [SLEEPS]):
        assert new_children()
    assert not new_children()


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system has no affinity")
def test_the_default_number_of_jobs_follows_the_affinity():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)
