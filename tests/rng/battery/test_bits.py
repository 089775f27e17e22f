import hashlib
import json
from functools import cache
from itertools import groupby
from math import isqrt
from pathlib import Path

import numpy as np
import pytest

from rng.battery.bits import chances, complexity, kernels, sample, spectrum

BITS = np.random.default_rng(0).integers(2, size=6_400, dtype=np.uint8)
TEXT = "".join(map(str, BITS))
ANSWERS = json.loads(Path(__file__).with_name("sp800_22_answers.json").read_bytes())

# SP 800-22 rev 1a, appendix B, for the first million bits of e: each test's place and p-value.
APPENDIX_B = {
    "frequency": (0, 0.953749),
    "block_frequency": (0, 0.211072),
    "cumulative_sums": (1, 0.724266),
    "runs": (0, 0.561917),
    "longest_run": (0, 0.718945),
    "rank": (0, 0.306156),
    "dft": (0, 0.847187),
    "non_overlapping_template": (0, 0.078790),
    "overlapping_template": (0, 0.110434),
    "universal": (0, 0.282568),
    "approximate_entropy": (0, 0.700073),
    "random_excursions": (4, 0.786868),
    "random_excursions_variant": (8, 0.826009),
    "serial": (0, 0.766182),
    "linear_complexity": (0, 0.826335),
}


def scaled_e(places):
    """e times 2 to the power of `places`."""

    def terms(first, last):
        """The sum of 1/((first + 1) ... n) for n up to last, as a fraction."""
        if last - first == 1:
            return 1, last
        (a, b), (c, d) = terms(first, (first + last) // 2), terms((first + last) // 2, last)
        return a * d + c, b * d

    top, bottom = terms(0, 70_000)
    return ((top + bottom) << places) // bottom


def scaled_pi(places):
    """By the Chudnovskys' series, each of whose terms gives 47 bits."""

    def terms(first, last):
        """Their ratios multiply to p/q, and they add up to t/q."""
        if last - first == 1:
            p = -(6 * first - 5) * (2 * first - 1) * (6 * first - 1)
            return p, first**3 * 640_320**3 // 24, p * (545_140_134 * first + 13_591_409)
        middle = (first + last) // 2
        (p, q, t), (later_p, later_q, later_t) = terms(first, middle), terms(middle, last)
        return p * later_p, q * later_q, t * later_q + p * later_t

    _, q, t = terms(1, places // 47 + 2)
    spare = 64
    root = isqrt(10_005 << 2 * (places + spare))
    return 426_880 * root * q // (13_591_409 * q + t) >> spare


@cache
def bits_of(constant):
    """The first million, of which two come before the point."""
    packed = {"e": scaled_e, "pi": scaled_pi}[constant](999_998).to_bytes(125_000)
    assert hashlib.sha256(packed).hexdigest() == ANSWERS[constant]["sha256"]
    return np.unpackbits(np.frombuffer(packed, np.uint8))


@pytest.mark.slow
def test_the_published_p_values_for_e():
    values = sample.run_all(bits_of("e"), nist=True)
    assert list(values) == list(APPENDIX_B)
    for test, (place, p_value) in APPENDIX_B.items():
        assert values[test].p_values[place] == pytest.approx(p_value, abs=2e-6), test


@pytest.mark.slow
@pytest.mark.parametrize("constant", ["e", "pi"])
def test_all_188_p_values_of_the_nist_program_and_the_four_corrected(constant):
    known, bits = ANSWERS[constant], bits_of(constant)
    found = [p for test in sample.run_all(bits, nist=True).values() for p in test.p_values]
    printed = [p for test in known["nist_program"].values() for p in test]
    assert len(printed) == 188
    assert found == pytest.approx(printed, abs=2e-6)
    exact = sample.run_all(bits, nist=False)
    for test, p_value in known["corrected"].items():
        assert exact[test].p_values[0] == pytest.approx(p_value, abs=2e-6), test


def test_windows_runs_and_marks_against_plain_code():
    starts = [int(TEXT[at : at + 5], 2) for at in range(len(TEXT) - 4)]
    assert kernels.windows(BITS, 5).tolist() == np.bincount(starts).tolist()
    runs = [[len(list(run)) for bit, run in groupby(block) if bit] for block in BITS.reshape(8, -1)]
    longest, filled = kernels.runs_of_ones(BITS.reshape(8, -1), 4)
    assert longest.tolist() == list(map(max, runs))
    assert filled.tolist() == [sum(max(0, run - 3) for run in block) for block in runs]
    marked = [at + 9 for at in range(len(TEXT) - 72) if TEXT.startswith("000000001", at)]
    assert kernels.after_marks(BITS)[0].tolist() == [int(TEXT[at : at + 64], 2) for at in marked]
    assert kernels.after_marks(BITS)[1].tolist() == marked
    assert kernels.words(BITS, 50).tolist() == [
        int(TEXT[at : at + 50], 2) for at in range(0, 6_400, 50)
    ]
    words = [TEXT[at : at + 4] for at in range(0, len(TEXT), 4)]
    back = [[*reversed(words[:at]), word].index(word) + 1 for at, word in enumerate(words)]
    assert kernels.distances(BITS, 4).tolist() == back


def test_ranks_against_the_size_of_the_span():
    matrices = np.random.default_rng(0).integers(2**8, size=(40, 8), dtype=np.uint32)
    for matrix, rank in zip(matrices.tolist(), kernels.ranks(matrices), strict=True):
        span = {0}
        for row in matrix:
            span |= {each ^ row for each in span}
        assert len(span) == 2**rank


def test_the_walk_against_plain_code():
    places = np.cumsum(2 * BITS.astype(int) - 1)
    lowest, highest, last, visits, by_cycle = kernels.walk(BITS)
    assert (lowest, highest, last) == (min(0, *places), max(0, *places), places[-1])
    assert visits.tolist() == [(places == state).sum() for state in range(-9, 10)]
    cycles = np.split(places, np.flatnonzero(places[:-1] == 0) + 1)
    assert (
        by_cycle[6].tolist()
        == np.bincount([min(5, (x == 2).sum()) for x in cycles], minlength=6).tolist()
    )


def berlekamp_massey(bits):
    current, earlier, length, gap = 1, 1, 0, 1
    for step in range(len(bits)):
        if sum(current >> lag & bits[step - lag] for lag in range(length + 1)) % 2:
            current, was = current ^ earlier << gap, current
            if 2 * length <= step:
                earlier, length, gap = was, step + 1 - length, 0
        gap += 1
    return length


@pytest.mark.parametrize("length", [1, 63, 64, 65, 150, 256, 700])
@pytest.mark.parametrize("method", [complexity.of_short_sequences, complexity.of_long_sequences])
def test_linear_complexities_against_the_textbook(method, length):
    rows = np.random.default_rng(length).integers(2, size=(70, length), dtype=np.uint8)
    rows[0], rows[1], rows[2] = 0, 1, np.arange(length) == length - 1
    rows[3, : length // 2] = 0
    rows[4] = np.resize(rows[4, :37], length)
    rows[4, length * 3 // 4] ^= 1
    assert method(rows).tolist() == [berlekamp_massey(row) for row in rows.tolist()]


@pytest.mark.parametrize("length", [997, 1_000, 1_002, 1_005, 2_500, 3_000, 6_400])
def test_peaks_against_one_whole_transform(length):
    squares = abs(np.fft.fft(BITS[:length] * 2.0 - 1))[: length // 2] ** 2
    for height in np.linspace(0.01, 5, 40) * length + 0.5:
        assert spectrum.peaks_below(BITS[:length], height) == (squares < height).sum()


def test_there_are_148_templates():
    assert len(chances.templates()) == 148


def results(packed):
    streams = np.split(packed, len(packed) // 125_000)
    return {
        x.id: x
        for x in sample.results_of(
            sample.examine(x, 10**6, n, False) for n, x in enumerate(streams)
        )
    }


@pytest.mark.slow
@pytest.mark.parametrize("pattern", [[0], [1], [0, 1], [1] * 200 + [0] * 200])
def test_a_pattern_fails_cleanly(pattern):
    found = results(np.packbits(np.resize(pattern, 2 * 10**6))).values()
    assert all(0 <= p <= 1 for result in found for p in result.p_values)
    assert np.isfinite([result.statistic for result in found if result.p_values]).all()
    assert sum(result.p_value < 1e-9 for result in found if result.p_values) >= 10


def test_the_second_level_finds_what_no_one_stream_shows():
    def test(p_values):
        return sample._over_streams("test", [np.full((3, 1), p) for p in p_values], 10**6)

    fair = np.random.default_rng(0).uniform(size=200)
    assert test(fair).p_value > 0.01
    assert test(np.where(fair < 0.1, 0.005, fair)).p_value < 1e-6  # too many fail
    assert test(0.3 + fair / 2).uniformity_p_values[0] < 1e-6
    assert test(0.3 + fair / 2).p_value < 1e-6
