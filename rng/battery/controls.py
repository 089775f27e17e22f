"""Positive controls: generators with known defects, kept to show that the battery finds them."""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cmp_to_key

import numpy as np
from numpy.random import Generator

from rng.battery.tails import Array

_CARDS = 52
_BOUNDS = np.arange(_CARDS, 1, -1)


@dataclass(frozen=True)
class Control:
    about: str
    make: Callable[[Generator, int], Array]
    """So many decks, or so many bits packed in bytes."""
    must_fail_at: int
    found_in: int
    """The measured size that fails nine times in ten, even if the deck's first order is unknown."""
    found_in_deals: int | None = None
    """The same, where only the first five cards are seen. None is over half a million."""
    unit: str = "decks"


def _swapped(count: int, swaps: Iterable[tuple[int, Array]]) -> Array:
    by_position = np.repeat(np.arange(_CARDS, dtype=np.uint8), count).reshape(_CARDS, count)
    cards, decks = by_position.ravel(), np.arange(count)
    for position, chosen in swaps:
        places = chosen * count + decks
        cards[places], by_position[position] = by_position[position].copy(), cards.take(places)
    return np.ascontiguousarray(by_position.T)


def _from_the_back(indices: Array) -> Array:
    """Durstenfeld's shuffle, with a row of indices for each deck."""
    return _swapped(len(indices), zip((_BOUNDS - 1).tolist(), indices.T, strict=False))


def _any_position(fair: Generator, count: int) -> Array:
    return _swapped(count, enumerate(fair.integers(_CARDS, size=(_CARDS, count))))


def _sattolo(fair: Generator, count: int) -> Array:
    return _from_the_back(fair.integers(_BOUNDS - 1, size=(count, _CARDS - 1)))


def _random_comparator(fair: Generator, count: int) -> Array:
    coin = random.Random(int(fair.integers(2**63)))
    by_chance = cmp_to_key(lambda one, other: 2 * coin.getrandbits(1) - 1)
    return np.array([sorted(range(_CARDS), key=by_chance) for _ in range(count)], np.uint8)


def _last_swap_skipped(fair: Generator, count: int) -> Array:
    return _from_the_back(fair.integers(_BOUNDS[:-1], size=(count, _CARDS - 2)))


def _sort_on_bytes(fair: Generator, count: int) -> Array:
    return fair.integers(256, size=(count, _CARDS)).argsort(kind="stable").astype(np.uint8)


def _seven_riffles(fair: Generator, count: int) -> Array:
    # Seven riffles undo a stable sort on seven random bits.
    undone = fair.integers(2**7, size=(count, _CARDS)).argsort(kind="stable")
    return undone.argsort().astype(np.uint8)


def _congruential(states: Array, multiplier: int, increment: int, bits: int) -> Iterator[Array]:
    for _ in _BOUNDS:
        states = (states * multiplier + increment) & (2**bits - 1)
        yield states


def _one_stream(fair: Generator, count: int, multiplier: int, increment: int) -> Array:
    """A 31-bit congruential generator that runs on from deck to deck."""
    steps, modulus = len(_BOUNDS), 2**31
    leap = pow(multiplier, steps, modulus)
    offset = increment * sum(pow(multiplier, step, modulus) for step in range(steps))
    starts = [int(fair.integers(modulus)) | 1]
    while len(starts) < count:
        starts.append((starts[-1] * leap + offset) % modulus)
    return np.array(list(_congruential(np.array(starts), multiplier, increment, 31))).T


def _low_bits(fair: Generator, count: int) -> Array:
    return _from_the_back(_one_stream(fair, count, 1_103_515_245, 12_345) % _BOUNDS)


def _consecutive_seeds(fair: Generator, count: int) -> Array:
    seeds = fair.integers(2**31) + np.arange(count)
    outputs = np.array(list(_congruential(seeds, 214_013, 2_531_011, 31))).T >> 16
    return _from_the_back(outputs % _BOUNDS)


def _byte_modulo(fair: Generator, count: int) -> Array:
    return _from_the_back(fair.integers(256, size=(count, _CARDS - 1)) % _BOUNDS)


def _randu(fair: Generator, count: int) -> Array:
    return _from_the_back(_one_stream(fair, count, 65_539, 0) * _BOUNDS >> 31)


def _small_seeds(fair: Generator, count: int) -> Array:
    """A good generator, whose every output is a hash of a 32-bit seed and a count."""
    seeds = fair.integers(2**32, size=count, dtype=np.uint64)

    def below(bound: int) -> Array:
        mixed = seeds << 8 | bound
        for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            mixed = (mixed ^ mixed >> 29) * np.uint64(multiplier)
        return np.asarray((mixed >> 32).astype(np.int64) * bound >> 32)

    return _swapped(count, ((bound - 1, below(bound)) for bound in _BOUNDS.tolist()))


def _mersenne_twister(fair: Generator, bits: int) -> Array:
    return np.frombuffer(random.Random(int(fair.integers(2**63))).randbytes(bits // 8), np.uint8)


def _xorshift128(fair: Generator, bits: int) -> Array:
    words = fair.integers(1, 2**32, size=4).tolist()
    while len(words) < bits // 32 + 4:
        mixed = words[-4] ^ words[-4] << 11 & 0xFFFFFFFF
        words.append(words[-1] ^ words[-1] >> 19 ^ mixed ^ mixed >> 8)
    return np.array(words[4:], "<u4").view(np.uint8)


def _states(fair: Generator, count: int, multiplier: int, increment: int) -> Array:
    """Of a congruential generator modulo 2^64, whose low bits are those of any smaller one."""
    powers = np.cumprod(np.full(count, multiplier, np.uint64))
    sums = np.cumsum(powers) - powers + np.uint64(1)
    return np.asarray(powers * fair.integers(2**64, dtype=np.uint64) + sums * np.uint64(increment))


def _java_random(fair: Generator, bits: int) -> Array:
    """As `nextBytes` writes them: the top 32 of 48 bits, lowest byte first."""
    states = _states(fair, bits // 32, 0x5DEECE66D, 11)
    return (states >> np.uint64(16)).astype("<u4").view(np.uint8)


def _top_bytes(fair: Generator, bits: int) -> Array:
    states = _states(fair, bits // 8, 6_364_136_223_846_793_005, 1_442_695_040_888_963_407)
    return (states >> np.uint64(56)).astype(np.uint8)


def _repeated_block(fair: Generator, bits: int) -> Array:
    sample, block = fair.integers(2, size=bits, dtype=np.uint8), 8_000
    first, second = fair.integers(bits // 2 - block, size=2) + np.array([0, bits // 2])
    sample[second : second + block] = sample[first : first + block]
    return np.packbits(sample)


def _of_bits(about: str, make: Callable[[Generator, int], Array], found_in: int) -> Control:
    return Control(about, make, 10_000_000, found_in, unit="bits")


CONTROLS = {
    "any_position": Control("Swap each card with any position", _any_position, 3_000, 1_000, 1_000),
    "sattolo": Control("Sattolo's off-by-one", _sattolo, 3_000, 1_000, 1_000),
    "random_comparator": Control(
        "Sort with a random comparator", _random_comparator, 3_000, 1_000, 1_000
    ),
    "last_swap_skipped": Control("The last swap skipped", _last_swap_skipped, 3_000, 1_000, 1_000),
    "sort_on_bytes": Control("Sort on 8-bit keys", _sort_on_bytes, 3_000, 2_000, 20_000),
    "seven_riffles": Control("Seven riffles", _seven_riffles, 3_000, 5_000, 10_000),
    "low_bits": Control("Low bits of an LCG", _low_bits, 3_000, 1_000, 1_000),
    "consecutive_seeds": Control(
        "Consecutive seeds into an LCG", _consecutive_seeds, 3_000, 1_000, 50_000
    ),
    "byte_modulo": Control("One byte modulo the range", _byte_modulo, 20_000, 5_000, 20_000),
    "randu": Control("RANDU, high bits", _randu, 100_000, 2_000),
    "small_seeds": Control("A random 32-bit seed for each deck", _small_seeds, 300_000, 200_000),
    "mersenne_twister": _of_bits("Mersenne Twister", _mersenne_twister, 1_300_000),
    "xorshift128": _of_bits("xorshift128", _xorshift128, 20_000),
    "java_random": _of_bits("java.util.Random", _java_random, 100_000),
    "top_bytes": _of_bits("The top byte of a 64-bit LCG", _top_bytes, 100_000),
    "repeated_block": _of_bits("One repeated block of 1 kB", _repeated_block, 20_000),
}
