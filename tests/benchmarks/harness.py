"""Time whole processes, and lay the figures beside their targets."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str


@dataclass(frozen=True)
class Row:
    work: str
    figure: str
    target: str = ""
    peak_mb: float | None = None
    beside: str = ""


def run(*arguments, repeats=1, exits=(0,)):
    """The quickest of some runs of Python: on a shared machine, noise only ever adds."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            output = child.stdout.read().decode()
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in exits:
            raise subprocess.CalledProcessError(child.returncode, command)
        seconds, cpu_seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        costs.append(Cost(seconds, cpu_seconds, usage.ru_maxrss / 1024, output))
    return min(costs, key=lambda cost: cost.seconds)


def cardcert(*arguments, **options):
    return run("-m", "certification", *arguments, **options)


def timed(work, target, cost, beside=""):
    return Row(work, f"{cost.seconds:.2f} s", target, cost.peak_mb, beside)


def seconds_for(function, repeats=3):
    """In this process, and the quickest of some calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)
