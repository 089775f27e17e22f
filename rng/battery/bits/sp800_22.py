"""The 15 tests of NIST SP 800-22 on one stream, with the NIST program's parameters.

Its formulas are too quick to reject far out in the tails, where a battery decides. So beside each
p-value as published stands a corrected one of the same counts, which holds there. Most are from a
G-test or a square-root transform.
"""

from collections.abc import Callable
from functools import cached_property
from math import erfc, log, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtr, xlogy

from rng.battery.bits import chances, complexity, kernels, spectrum
from rng.battery.bits.chances import TEMPLATE_BITS
from rng.battery.bits.kernels import EXCURSION_STATES, VARIANT_STATES, Bits, Ints
from rng.battery.tails import Array, g_test

STREAM_BITS = 1_000_000
_LEAST_CYCLES = 500


class Values(NamedTuple):
    statistics: list[float]
    p_values: list[float]
    corrected: list[float]


class Stream:
    """With the counts that several tests share."""

    def __init__(self, bits: Bits, nist: bool) -> None:
        self.bits, self.length, self.nist = bits, len(bits), nist

    def blocks(self, length: int) -> Bits:
        return self.bits[: self.length // length * length].reshape(-1, length)

    @cached_property
    def walk(self) -> tuple[int, int, int, Ints, Ints]:
        return kernels.walk(self.bits)

    @cached_property
    def _sixteens(self) -> Ints:
        return kernels.windows(np.concatenate([self.bits, self.bits[:15]]), 16)

    def patterns(self, length: int) -> Ints:
        """Counted round the end of the stream."""
        counts: Ints = self._sixteens.reshape(1 << length, -1).sum(axis=1)
        return counts


def _one(statistic: float, p_value: float, corrected: float | None = None) -> Values:
    return Values([statistic], [p_value], [p_value if corrected is None else corrected])


def _all(parts: list[Values]) -> Values:
    return Values(*([x for part in column for x in part] for column in zip(*parts, strict=True)))


def _two_sided(z: float) -> float:
    return erfc(abs(z) / sqrt(2))


def _chi_square(value: float, freedom: int) -> Values:
    return _one(value, float(chdtrc(freedom, max(0.0, value))))


def _classes(observed: Array, class_chances: Array) -> Values:
    expected = observed.sum() * class_chances
    pearson = float(((observed - expected) ** 2 / expected).sum())
    corrected = g_test(observed, class_chances / class_chances.sum()).p_value
    return _one(pearson, float(chdtrc(len(observed) - 1, pearson)), corrected)


def _clipped(values: Ints, low: int, high: int) -> Ints:
    return np.bincount(values.clip(low, high) - low, minlength=high - low + 1)


def frequency(stream: Stream) -> Values:
    z = stream.walk[2] / sqrt(stream.length)
    return _one(z, _two_sided(z))


def block_frequency(stream: Stream) -> Values:
    ones = stream.blocks(128).sum(axis=1, dtype=np.int64)
    return _chi_square(float(((ones - 64) ** 2).sum()) / 32, len(ones))


def cumulative_sums(stream: Stream) -> Values:
    lowest, highest, last, *_ = stream.walk

    def beyond(reach: int) -> Values:
        z, terms = reach / sqrt(stream.length), np.arange(stream.length // reach // 2 + 2)
        p_value = 4 * float(((-1.0) ** terms * ndtr(-(2 * terms + 1) * z)).sum())
        return _one(reach, min(1.0, max(0.0, p_value)))

    return _all([beyond(max(highest, -lowest)), beyond(max(highest - last, last - lowest))])


def runs(stream: Stream) -> Values:
    length, ones = stream.length, (stream.walk[2] / stream.length + 1) / 2
    count, both = 1 + int(np.count_nonzero(stream.bits[1:] != stream.bits[:-1])), ones * (1 - ones)
    p_value = _two_sided((count - 2 * length * both) / (2 * sqrt(length) * both)) if both else 0.0
    return _one(count, p_value if abs(ones - 0.5) <= 2 / sqrt(length) else 0.0, p_value)


def longest_run(stream: Stream) -> Values:
    longest, _ = kernels.runs_of_ones(stream.blocks(chances.LONGEST_RUN_BLOCK), 1)
    return _classes(_clipped(longest, 10, 16), chances.longest_run(stream.nist))


def rank(stream: Stream) -> Values:
    matrices = np.packbits(stream.blocks(1024), axis=1).view(np.uint32)
    return _classes(_clipped(32 - kernels.ranks(matrices), 0, 2), chances.rank())


def dft(stream: Stream) -> Values:
    length = stream.length
    low = spectrum.peaks_below(stream.bits, log(20) * length)
    z = (low - 0.95 * length / 2) / sqrt(length * 0.95 * 0.05 / (4 if stream.nist else 3.8))
    return _one(z, _two_sided(z))


def non_overlapping_template(stream: Stream) -> Values:
    blocks, patterns = stream.blocks(stream.length // 8)[:8], 2**TEMPLATE_BITS
    counts = np.array([kernels.windows(x, TEMPLATE_BITS)[chances.templates()] for x in blocks])
    mean = (blocks.shape[1] - TEMPLATE_BITS + 1) / patterns
    variance = blocks.shape[1] * (1 / patterns - (2 * TEMPLATE_BITS - 1) / patterns**2)
    pearson = ((counts - mean) ** 2).sum(axis=0) / variance
    corrected = 2 * (xlogy(counts, counts / mean) - counts + mean).sum(axis=0) * mean / variance
    return Values(pearson.tolist(), chdtrc(8, pearson).tolist(), chdtrc(8, corrected).tolist())


def overlapping_template(stream: Stream) -> Values:
    _, hits = kernels.runs_of_ones(stream.blocks(chances.OVERLAPPING_BLOCK), TEMPLATE_BITS)
    return _classes(_clipped(hits, 0, 5), chances.overlapping(stream.nist))


def universal(stream: Stream) -> Values:
    length, mean, variance = 7, 6.1962507, 3.125
    logs = np.log2(kernels.distances(stream.bits, length)[10 * 2**length :])
    factor = 0.7 - 0.8 / length + (4 + 32 / length) * len(logs) ** (-3 / length) / 15
    z = (float(logs.mean()) - mean) / (factor * sqrt(variance / len(logs)))
    return _one(float(logs.mean()), _two_sided(z), _two_sided(z / 1.02))


def approximate_entropy(stream: Stream) -> Values:
    shares = [stream.patterns(length) / stream.length for length in (10, 11)]
    shorter, longer = (float(xlogy(x, x).sum()) for x in shares)
    return _chi_square(2 * stream.length * (log(2) - shorter + longer), 2**10)


def random_excursions(stream: Stream) -> Values:
    by_cycle = stream.walk[4]
    states = [x for x in range(-EXCURSION_STATES, EXCURSION_STATES + 1) if x]
    if by_cycle[0].sum() < _LEAST_CYCLES:
        return Values([], [], [])
    return _all(
        [_classes(by_cycle[x + EXCURSION_STATES], chances.visits_in_a_cycle(x)) for x in states]
    )


def random_excursions_variant(stream: Stream) -> Values:
    visits, cycles = stream.walk[3].tolist(), int(stream.walk[4][0].sum())

    def of(state: int) -> Values:
        count, spread = visits[state + VARIANT_STATES], sqrt(4 * abs(state) - 2)
        # The count is skewed, and its square root is much nearer to normal.
        corrected = _two_sided(2 * (sqrt(count) - sqrt(cycles)) / spread)
        return _one(count, _two_sided((count - cycles) / sqrt(cycles) / spread), corrected)

    if cycles < _LEAST_CYCLES:
        return Values([], [], [])
    return _all([of(state) for state in range(-VARIANT_STATES, VARIANT_STATES + 1) if state])


def serial(stream: Stream) -> Values:
    whole, less_one, less_two = (
        float((stream.patterns(x) ** 2).sum()) * 2**x / stream.length for x in (16, 15, 14)
    )
    second = whole - 2 * less_one + less_two
    return _all([_chi_square(whole - less_one, 2**15), _chi_square(second, 2**14)])


def linear_complexity(stream: Stream) -> Values:
    lengths = complexity.of_short_sequences(stream.blocks(500))
    return _classes(_clipped(lengths, 247, 253), chances.linear_complexity(stream.nist))


TESTS: tuple[Callable[[Stream], Values], ...] = (
    frequency,
    block_frequency,
    cumulative_sums,
    runs,
    longest_run,
    rank,
    dft,
    non_overlapping_template,
    overlapping_template,
    universal,
    approximate_entropy,
    random_excursions,
    random_excursions_variant,
    serial,
    linear_complexity,
)
"""In the NIST program's order. Each is reported under its own name."""
