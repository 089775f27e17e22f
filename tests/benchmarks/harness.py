"""Time whole processes, and lay the figures beside those of release 2.0."""

import atexit
import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
RELEASE = "8d73bd2"
SLOWEST = 1.15
"""The most that any work may take, as a multiple of that release's time."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float
    processor_seconds: float = 0.0
    """User and system time, workers included, which a busy machine disturbs less."""
    scratch_mb: float = 0.0
    """The most by which the temporary folder's disk filled, so other work must not write to it."""
    exit_code: int = 0


@dataclass(frozen=True)
class Row:
    work: str
    figure: str
    target: str = ""
    peak_mb: float | None = None
    beside: str = ""


def print_table(rows):
    print("| Work | Figure | Target | Peak memory | Beside it |\n|---|---:|---|---:|---|")
    for row in rows:
        peak = f"{row.peak_mb:,.0f} MB" if row.peak_mb else ""
        print(f"| {row.work} | {row.figure} | {row.target} | {peak} | {row.beside} |", flush=True)


def peaks_mb(child):
    """The memory of a process and its workers together, and their disk, sampled until it ends."""
    peak_bytes, start = 0, time.perf_counter()
    # A look at the folder would miss the temporary files that have no name.
    free_bytes = [shutil.disk_usage(tempfile.gettempdir()).free]
    while child.returncode is None:
        with suppress(psutil.Error):
            process = psutil.Process(child.pid)
            family = [process, *process.children(recursive=True)]
            peak_bytes = max(peak_bytes, sum(each.memory_info().rss for each in family))
        free_bytes.append(shutil.disk_usage(tempfile.gettempdir()).free)
        time.sleep(0.03 if time.perf_counter() - start < 2 else 0.25)
    return peak_bytes / 2**20, (free_bytes[0] - min(free_bytes)) / 2**20


@cache
def source_of(commit):
    """A commit of this repository, unpacked for as long as the benchmarks run."""
    archive = subprocess.run(
        ["git", "archive", "--format=zip", commit], cwd=ROOT, capture_output=True
    )
    if archive.returncode:
        sys.exit(f"The benchmarks need a clone whose history holds {commit}.")
    folder = Path(tempfile.mkdtemp(prefix=f"cardcert-{commit}-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder


def python(*arguments, release=None, cache_folder=None, repeats=1, exits=(0,)):
    """The quickest of some runs: on a shared machine, noise only ever adds.

    `release` is a commit to run in place of today's code. It has a cache of its own, which starts
    empty, so run it once before timing anything that compiles.
    """
    source = source_of(release) if release else ROOT
    environment = os.environ | {"PYTHONPATH": str(source)}
    if cache_folder or release:
        environment["CARDCERT_CACHE_DIR"] = str(cache_folder or source / "cache")
    # Without -P, the code in the current folder would be found first.
    command = [sys.executable, "-P", *map(str, arguments)]
    return quickest(_run(command, environment, exits) for _ in range(repeats))


def cardcert(*arguments, **options):
    return python("-m", "certification", *arguments, **options)


def both(*arguments, repeats=1, run=cardcert, **options):
    """The costs of today's code and of the release. They take turns, so as to share any noise."""
    turns = [
        (run(*arguments, **options), run(*arguments, release=RELEASE, **options))
        for _ in range(repeats)
    ]
    return quickest(now for now, _ in turns), quickest(then for _, then in turns)


def quickest(costs):
    return min(costs, key=lambda cost: cost.seconds)


def _run(command, environment, exits):
    start, used = time.perf_counter(), _seconds_used_by_children()
    child = subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    with ThreadPoolExecutor(1) as watcher:
        peaks = watcher.submit(peaks_mb, child)
        child.wait()
        seconds = time.perf_counter() - start
    if child.returncode not in exits:
        raise subprocess.CalledProcessError(child.returncode, command)
    peak_mb, scratch_mb = peaks.result()
    return Cost(seconds, peak_mb, _seconds_used_by_children() - used, scratch_mb, child.returncode)


def _seconds_used_by_children():
    times = os.times()
    return times.children_user + times.children_system


def compared(work, costs, slowest=SLOWEST, rounds=None, more=""):
    """A row from the two costs that `both` gives. With `rounds`, its figure is their rate."""
    now, then = costs
    figure = f"{rounds / now.seconds:,.0f}/s" if rounds else f"{now.seconds:.2f} s"
    ratio = now.seconds / then.seconds
    beside = f"{ratio:.2f} of its {then.seconds:.2f} s" + " (**missed**)" * (ratio > slowest)
    if then.processor_seconds:  # Windows does not count it.
        beside += f", {now.processor_seconds / then.processor_seconds:.2f} by processor time"
    beside += f", {then.peak_mb:,.0f} MB. {more}"
    return Row(work, figure, f"{slowest:.2f} of release 2.0", now.peak_mb, beside.strip())


def growth(costs, of_a_tenth):
    return f"{costs[0].seconds / of_a_tenth[0].seconds:.1f} times the time of a tenth"


def seconds_for(function, repeats=3):
    """In this process, and the quickest of some calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)
