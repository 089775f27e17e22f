import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np

from rng.battery.bits.sample import run_all
from rng.bulk import shuffles
from rng.keys import seed_key
from tests.benchmarks.harness import Row, both, compared, growth, seconds_for


def cpu_seconds(function):
    start = time.process_time()
    function()
    return time.process_time() - start


def beside_nistrng(bits, ours):
    if not find_spec("nistrng"):
        return "nistrng is not installed"
    import nistrng

    with warnings.catch_warnings(action="ignore"):
        sequence = np.resize(bits, 2**20).astype(np.int64)  # one of its tests needs 1,028,016
        theirs = cpu_seconds(
            lambda: nistrng.run_all_battery(sequence, nistrng.SP800_22R1A_BATTERY, False)
        )
    theirs *= len(bits) / len(sequence)
    return f"nistrng {theirs:.0f} s: {theirs / ours:,.0f} times ours"


def rows(folder):
    bits = np.random.default_rng(4).integers(2, size=10**6, dtype=np.uint8)
    ours = min(cpu_seconds(lambda: run_all(bits, nist=False)) for _ in range(10))
    yield Row(
        "SP 800-22, CPU time for a million bits",
        f"{ours:.3f} s",
        "",
        None,
        beside_nistrng(bits, ours),
    )

    key, count, starts = seed_key("bench"), 250_000, range(1, 4_000_000, 250_000)
    decks = np.tile(np.arange(52, dtype=np.uint8), (count, 1))
    theirs = count / seconds_for(lambda: np.random.default_rng().permuted(decks, axis=1))
    for cores in (1, 2):
        with ThreadPoolExecutor(cores) as pool:
            seconds = seconds_for(
                lambda: list(pool.map(lambda first: len(shuffles(key, first, count, 52)), starts))
            )
        rate = count * len(starts) / seconds
        beside = (
            f"numpy's `permuted`, one core, {theirs / 1e6:.1f} M/s: {theirs / rate:.2f} of ours"
        )
        yield Row(
            f"Secure shuffles of 52, {cores} of 2 cores", f"{rate / 1e6:.1f} M/s", "", None, beside
        )

    both("rng", "test", "--count", 2_000, exits=(0, 1))  # This compiles.
    tenth, whole = (
        both("rng", "test", "--count", count, "--seed", "bench", repeats=2)
        for count in (10**6, 10**7)
    )
    yield compared("Ten million decks dealt and tested", whole, more=growth(whole, tenth))
