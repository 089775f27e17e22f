"""Shuffles for any list of round keys at once: the same cards as `sampling.shuffled`.

`rng.bulk` is quicker still, but a replay would spend longer in loading numba than in shuffling.
"""

import numpy as np
from numpy.typing import NDArray

from rng.keys import Use, child_key
from rng.sampling import check_bulk_size, shuffled
from rng.stream import KEY_BYTES, WORD_VALUES, words

Words = NDArray[np.uint32]
"""A row for each word, and a column for each key."""

_CONSTANTS = np.frombuffer(b"expand 32-byte k", dtype="<u4")
_TURNED = [np.roll(np.arange(4), -turn) for turn in range(4)]
_KEY_WORDS = 8
_DRAWS_PER_BLOCK = 32


def shuffles_of(round_keys: bytes, use: Use, size: int, count: int) -> NDArray[np.uint8]:
    """One row for each of the joined keys: the first `count` of the numbers below `size`."""
    check_bulk_size(size)
    keys = np.frombuffer(round_keys, dtype="<u4").reshape(-1, _KEY_WORDS).T
    counter, half = divmod(use, 2)  # A block holds the keys of two uses.
    use_keys = _block(keys, counter)[half * _KEY_WORDS :][:_KEY_WORDS]
    blocks = [_block(use_keys, number) for number in range(count // _DRAWS_PER_BLOCK + 1)]
    draws = np.ascontiguousarray(np.concatenate(blocks).T, dtype="<u4").view("<u2")

    rows = np.arange(len(draws))
    decks = np.tile(np.arange(size, dtype=np.uint8), (len(rows), 1))
    rejected = np.zeros(len(rows), dtype=np.bool_)
    for position in range(min(count, size - 1)):
        bound, drawn = size - position, draws[:, position].astype(np.intp)
        rejected |= drawn >= WORD_VALUES - WORD_VALUES % bound
        chosen = position + drawn % bound
        decks[:, position], decks[rows, chosen] = decks[rows, chosen], decks[:, position].copy()

    # A rejected word moves all the later ones along. That is rare enough to do the plain way.
    for row in np.flatnonzero(rejected):
        key = round_keys[row * KEY_BYTES : (row + 1) * KEY_BYTES]
        decks[row, :count] = shuffled(range(size), words(child_key(key, use)), count)
    return decks[:, :count]


def _block(keys: Words, counter: int) -> Words:
    """Block `counter` of each key's ChaCha20 stream, under the zero nonce."""
    start = np.zeros((16, keys.shape[1]), dtype=np.uint32)
    start[:4], start[4:12], start[12] = _CONSTANTS[:, None], keys, counter
    a, b, c, d = np.split(start.copy(), 4)
    for _ in range(10):
        # Turning the rows brings each diagonal into a column, and turning them back undoes that.
        for turn in (1, 3):
            _quarter_rounds(a, b, c, d)
            b, c, d = b[_TURNED[turn]], c[_TURNED[2]], d[_TURNED[4 - turn]]
    return np.concatenate([a, b, c, d]) + start


def _quarter_rounds(a: Words, b: Words, c: Words, d: Words) -> None:
    for total, added, mixed, bits in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
        total += added
        mixed ^= total
        carried = mixed >> 32 - bits
        mixed <<= bits
        mixed |= carried
