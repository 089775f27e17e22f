"""Many rounds' shuffles at once: the same cards as `sampling.shuffled`, only faster.

ChaCha20 runs here on a batch of keys side by side, which the compiler turns into SIMD.
"""

import numpy as np
from numpy.typing import NDArray

from rng.compiled import compiled
from rng.keys import DEAL, Use, child_key, child_keys
from rng.sampling import shuffled
from rng.stream import WORD_VALUES, words

Words = NDArray[np.uint32]
"""Word `w` of lane `l` is at `w * _LANES + l`."""

_LANES = 64
_ROUNDS_PER_CALL = 4_096  # few enough that their keys reuse memory, and stay in the cache
_WORDS_PER_BLOCK = 32
_CONSTANTS = np.frombuffer(b"expand 32-byte k", dtype="<u4")


def shuffles(
    key: bytes, first_round: int, rounds: int, size: int, use: Use = DEAL, count: int | None = None
) -> NDArray[np.uint8]:
    """One row a round: the first `count` of the numbers below `size`, as shuffled for `use`."""
    decks = np.empty((rounds, count or size), dtype=np.uint8)
    for start in range(0, rounds, _ROUNDS_PER_CALL):
        batch = decks[start : start + _ROUNDS_PER_CALL]
        round_keys = np.frombuffer(child_keys(key, first_round + start, len(batch)), dtype="<u4")
        for row in np.flatnonzero(_shuffle_rows(round_keys, use, size, batch)):
            use_key = child_key(child_key(key, first_round + start + int(row)), use)
            batch[row] = shuffled(range(size), words(use_key), count or size)
    return decks


@compiled
def _shuffle_rows(
    round_keys: Words, use: int, size: int, decks: NDArray[np.uint8]
) -> NDArray[np.bool_]:
    """Fill `decks`, and mark the rows that ran out of words."""
    rounds, count = decks.shape
    swaps = np.uint64(min(count, size - 1))
    blocks = 1 if swaps <= _WORDS_PER_BLOCK // 2 else 2  # so a shuffle of 53 can reject twelve
    deck = np.empty(size, dtype=np.uint8)
    unfinished = np.zeros(rounds, dtype=np.bool_)
    keys = np.zeros(8 * _LANES, dtype=np.uint32)
    stream = np.empty(32 * _LANES, dtype=np.uint32)
    bounds = np.arange(size, 0, -1).astype(np.uint64)
    accepted = np.uint64(WORD_VALUES) - np.uint64(WORD_VALUES) % bounds
    # Multiplying by this and dropping 32 bits divides any 16-bit word exactly.
    reciprocals = np.uint64(2**32) // bounds + np.uint64(1)
    for start in range(0, rounds, _LANES):
        lanes = min(_LANES, rounds - start)
        for lane in range(lanes):
            for word in range(8):
                keys[word * _LANES + lane] = round_keys[(start + lane) * 8 + word]
        _blocks(keys, use // 2, stream)
        for index in range(8 * _LANES):
            keys[index] = stream[use % 2 * 8 * _LANES + index]
        for block in range(blocks):
            _blocks(keys, block, stream[block * 16 * _LANES :])
        for lane in range(lanes):
            for card in range(size):
                deck[card] = card
            position = np.uint64(0)
            for read in range(blocks * _WORDS_PER_BLOCK):
                pair = stream[(read >> 1) * _LANES + lane]
                drawn = np.uint64(pair >> (read & 1) * 16 & 0xFFFF)
                if drawn < accepted[position]:
                    quotient = drawn * reciprocals[position] >> np.uint64(32)
                    chosen = position + drawn - quotient * bounds[position]
                    deck[position], deck[chosen] = deck[chosen], deck[position]
                    position += np.uint64(1)
                    if position >= swaps:
                        break
            else:
                unfinished[start + lane] = True
            for place in range(count):
                decks[start + lane, place] = deck[place]
    return unfinished


@compiled
def _blocks(keys: Words, counter: int, out: Words) -> None:
    """Block `counter` of each lane's key, under the zero nonce."""
    for lane in range(_LANES):
        for word in range(4):
            out[word * _LANES + lane] = _CONSTANTS[word]
            out[(12 + word) * _LANES + lane] = counter if word == 0 else 0
    for index in range(8 * _LANES):
        out[4 * _LANES + index] = keys[index]
    for _ in range(10):
        for lane in range(_LANES):
            _quarter_round(out, lane, 0, 4, 8, 12)
            _quarter_round(out, lane, 1, 5, 9, 13)
            _quarter_round(out, lane, 2, 6, 10, 14)
            _quarter_round(out, lane, 3, 7, 11, 15)
            _quarter_round(out, lane, 0, 5, 10, 15)
            _quarter_round(out, lane, 1, 6, 11, 12)
            _quarter_round(out, lane, 2, 7, 8, 13)
            _quarter_round(out, lane, 3, 4, 9, 14)
    for lane in range(_LANES):
        for word in range(4):
            out[word * _LANES + lane] += _CONSTANTS[word]
        out[12 * _LANES + lane] += counter
    for index in range(8 * _LANES):
        out[4 * _LANES + index] += keys[index]


@compiled
def _quarter_round(state: Words, lane: int, i: int, j: int, k: int, m: int) -> None:
    i, j, k, m = i * _LANES + lane, j * _LANES + lane, k * _LANES + lane, m * _LANES + lane
    a, b, c, d = state[i], state[j], state[k], state[m]
    a = np.uint32(a + b)
    d = _rotate(np.uint32(d ^ a), 16)
    c = np.uint32(c + d)
    b = _rotate(np.uint32(b ^ c), 12)
    a = np.uint32(a + b)
    d = _rotate(np.uint32(d ^ a), 8)
    c = np.uint32(c + d)
    b = _rotate(np.uint32(b ^ c), 7)
    state[i], state[j], state[k], state[m] = a, b, c, d


@compiled
def _rotate(word: np.uint32, bits: int) -> np.uint32:
    return np.uint32(np.uint32(word << bits) | np.uint32(word >> 32 - bits))
