"""The tests for a predictable generator. They are costly, and need only how a sample opens."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rng.battery.bits import complexity
from rng.battery.bits.kernels import Bits
from rng.battery.bits.lattice import MOST_BITS, lattice
from rng.battery.multiple_testing import bonferroni
from rng.battery.result import Result, from_parts

OPENING_BITS = MOST_BITS

_LANE_WORDS = 48_000
"""A recurrence shows in twice its length, and the Mersenne Twister's has 19,937 terms."""
_LEAST_LANE_WORDS = 512


class OpeningTests(NamedTuple):
    lanes: Result
    lattice: Result


def examine_opening(packed: Bits, word_bits: int | None = None) -> OpeningTests:
    """`word_bits` is the width of the generator's outputs, where that is known."""
    packed = packed[: OPENING_BITS // 8]
    widths = [32, 64] if word_bits in (None, 32, 64) else [32, 64, word_bits]
    return OpeningTests(
        _lanes(packed, widths), from_parts("lattice", 8 * len(packed), lattice(packed))
    )


def strongest(openings: Sequence[OpeningTests]) -> OpeningTests:
    """Each test's smallest p-value, with a Bonferroni correction for the number of openings."""
    found = []
    for results in zip(*openings, strict=True):
        if p_values := [result.p_value for result in results if result.p_value is not None]:
            best = next(result for result in results if result.p_value == min(p_values))
            found.append(replace(best, p_value=bonferroni(p_values)))
        else:
            found.append(results[0])
    return OpeningTests(*found)


def _lanes(packed: Bits, widths: list[int]) -> Result:
    """One bit of each word of a linear generator is a short linear recurrence."""
    bits = np.unpackbits(packed[: 8 * _LANE_WORDS])
    found, used = [], 0
    for width in widths:
        words = bits[: width * min(_LANE_WORDS, len(bits) // width)].reshape(-1, width)
        if len(words) >= _LEAST_LANE_WORDS:
            used = max(used, width * len(words))
            least = int(complexity.of_long_sequences(words.T).min())
            # About 2^(2L + 1) / 3 sequences have a complexity of L or less.
            found.append((min(1.0, width * 2.0 ** min(2, 2 * least + 1 - len(words)) / 3), least))
    if not found:
        return Result("lane_complexity", 8 * len(packed), needs=min(widths) * _LEAST_LANE_WORDS)
    p_values = tuple(p_value for p_value, _ in found)
    return Result("lane_complexity", used, min(found)[1], p_values, bonferroni(p_values))
