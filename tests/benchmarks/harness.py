"""Time whole processes, and lay the figures beside their targets."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


@dataclass(frozen=True)
class Row:
    work: str
    figure: str
    target: str = ""
    peak_mb: float | None = None
    beside: str = ""


def peak_mb(child):
    """Of a process and its workers together, sampled until it ends."""
    peak_bytes, start = 0, time.perf_counter()
    while child.returncode is None:
        with suppress(psutil.Error):
            process = psutil.Process(child.pid)
            family = [process, *process.children(recursive=True)]
            peak_bytes = max(peak_bytes, sum(each.memory_info().rss for each in family))
        time.sleep(0.03 if time.perf_counter() - start < 2 else 0.25)
    return peak_bytes / 2**20


def cardcert(*arguments, repeats=1, exits=(0,)):
    """The quickest of some runs: on a shared machine, noise only ever adds."""
    command, costs = [sys.executable, "-m", "certification", *map(str, arguments)], []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        with ThreadPoolExecutor(1) as watcher:
            peak = watcher.submit(peak_mb, child)
            child.wait()
            seconds = time.perf_counter() - start
        if child.returncode not in exits:
            raise subprocess.CalledProcessError(child.returncode, command)
        costs.append(Cost(seconds, peak.result()))
    return min(costs, key=lambda cost: cost.seconds)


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
