"""A sample of bits, taken a stream at a time.

Over several streams, each test is judged by a Bonferroni correction over its smallest p-value, and
by NIST's second-level tests: the proportion of streams that pass, and the uniformity of p-values.
"""

from collections import defaultdict
from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from rng.battery.bits import kernels
from rng.battery.bits.duplicates import Duplicates, Marks
from rng.battery.bits.kernels import Bits
from rng.battery.bits.openings import OPENING_BITS, OpeningTests, examine_opening, strongest
from rng.battery.bits.sp800_22 import STREAM_BITS, TESTS, Stream, Values
from rng.battery.multiple_testing import bonferroni
from rng.battery.result import Result, from_parts
from rng.battery.tails import Array, Statistic, binomial_at_least, g_test

_STREAMS_JUDGED_TOGETHER = 1_000
"""With many more, the second-level tests would reject the first level's approximations."""
_STREAMS_FOR_UNIFORMITY = 55
_STREAM_ALPHA = 0.01
"""The significance level at which SP 800-22 says that one stream passes."""

_LEAST_BITS = {
    "frequency": 1_000,
    "block_frequency": 12_800,
    "cumulative_sums": 1_000,
    "runs": 1_000,
    "longest_run": 750_000,
    "rank": 200_000,
    "dft": 100_000,
    "non_overlapping_template": 200_000,
    "overlapping_template": STREAM_BITS,
    "universal": 904_960,
    "approximate_entropy": 200_000,
    "random_excursions": STREAM_BITS,
    "random_excursions_variant": STREAM_BITS,
    "serial": 2**19,
    "linear_complexity": STREAM_BITS,
}


class Examined(NamedTuple):
    length: int
    values: dict[str, Array]
    """By test: a row each of statistics, p-values and corrected p-values."""
    marks: Marks
    start: Bits
    """Packed, and only as much as is part of the sample's opening."""


def run_all(bits: Bits, nist: bool) -> dict[str, Values]:
    """A short stream gets those of the tests that it is long enough for."""
    stream = Stream(bits, nist)
    return {x.__name__: x(stream) for x in TESTS if len(bits) >= _LEAST_BITS[x.__name__]}


def examine(packed: Bits, length: int, number: int, nist: bool) -> Examined:
    bits = np.unpackbits(packed, count=length)
    values = run_all(bits, nist)
    start = packed[: length // 8 if number * STREAM_BITS < OPENING_BITS else 0].copy()
    marks = Marks(*kernels.after_marks(bits))
    return Examined(length, {name: np.array(x) for name, x in values.items()}, marks, start)


def results_of(
    parts: Iterable[Examined | OpeningTests], word_bits: int | None = None
) -> list[Result]:
    """Of a sample's streams in order, and of any openings in it besides the first."""
    by_test: dict[str, list[Array]] = defaultdict(list)
    duplicates, starts, length = Duplicates(), [np.zeros(0, np.uint8)], 0
    openings, left_over = [], []
    for part in parts:
        if isinstance(part, OpeningTests):
            openings.append(part)
            continue
        is_left_over = length > 0 and part.length < STREAM_BITS
        length += part.length
        duplicates.add(part.marks, part.length)
        if len(part.start):
            starts.append(part.start)
        if is_left_over and part.values:
            left_over.append(_of_the_left_over(part))
        elif not is_left_over:
            for name, values in part.values.items():
                by_test[name] += [values] if values.size else []
    results = []
    for name in (test.__name__ for test in TESTS):
        if name in by_test:
            results.append(_over_streams(name, by_test[name], min(length, STREAM_BITS)))
        else:
            results.append(Result(name, length, needs=_LEAST_BITS[name]))
    opening = strongest([examine_opening(np.concatenate(starts), word_bits), *openings])
    return [*results, opening.lanes, duplicates.result(), opening.lattice, *left_over]


def _of_the_left_over(part: Examined) -> Result:
    """SP 800-22 compares only whole streams, so the bits after the last are a test of their own."""
    statistics, _, corrected = np.hstack([values for values in part.values.values() if values.size])
    return from_parts("left_over_bits", part.length, map(Statistic, statistics, corrected))


def _over_streams(test: str, streams: list[Array], stream_bits: int) -> Result:
    if not streams:  # The walk had too few cycles for a test of excursions.
        return Result(test, 0)
    statistics, p_values, corrected = np.stack(streams, axis=1)
    worst = np.unravel_index(corrected.argmin(), corrected.shape)
    checks = [corrected.min(axis=0) * len(streams)]
    proportions = uniformity = None
    if len(streams) > 1:
        groups = np.array_split(p_values, ceil(len(streams) / _STREAMS_JUDGED_TOGETHER))
        failing = [
            binomial_at_least((x < _STREAM_ALPHA).sum(axis=0), len(x), _STREAM_ALPHA)
            for x in groups
        ]
        checks.append(np.min(failing, axis=0) * len(groups))
        proportions = (p_values >= _STREAM_ALPHA).mean(axis=0).tolist()
        if len(streams) >= _STREAMS_FOR_UNIFORMITY:
            even = np.array([[_uniformity(column) for column in group.T] for group in groups])
            published, of_uniformity = even.min(axis=0).T * len(groups)
            checks.append(of_uniformity)
            uniformity = np.minimum(1, published).tolist()
    combined = np.minimum(1, np.min(checks, axis=0) * len(checks)).tolist()
    shown = p_values[0].tolist() if len(streams) == 1 else combined
    size = len(streams) * stream_bits
    return Result(
        test,
        size,
        float(statistics[worst]),
        tuple(shown),
        bonferroni(combined),
        streams=len(streams) if len(streams) > 1 else None,
        proportion_passing=proportions,
        uniformity_p_values=uniformity,
    )


def _uniformity(p_values: Array) -> tuple[float, float]:
    """As published, and corrected."""
    counts = np.bincount(np.minimum(9, p_values * 10).astype(int), minlength=10)
    expected = len(p_values) / 10
    pearson = float(((counts - expected) ** 2).sum()) / expected
    published = float(chdtrc(9, pearson))
    return published, max(published, g_test(counts, np.full(10, 0.1)).p_value)
