"""Linear complexity: the length of the shortest linear recurrence that gives a sequence of bits.

This is Berlekamp and Massey's method. In place of its two polynomials it keeps their products with
the sequence, whose next bit is the discrepancy, so that a step is one pass of plain logic. Short
sequences go 64 abreast. A long one goes by itself, since it can then skip half of the steps.
"""

import numpy as np

from rng.battery.bits.kernels import Bits, Ints, Words
from rng.compiled import compiled, inlined

_WORD = 64


def of_short_sequences(rows: Bits) -> Ints:
    count, length = rows.shape
    groups = np.pad(rows, ((0, -count % _WORD), (0, 0))).reshape(-1, _WORD, length)
    abreast = _packed(groups.transpose(0, 2, 1)).reshape(-1, length)
    return np.concatenate([_of_64_abreast(words) for words in abreast])[:count]


def of_long_sequences(rows: Bits) -> Ints:
    length = rows.shape[1]
    # The spare words at each end let a shifted copy be read with no test of its bounds.
    padded = np.pad(rows, ((0, 0), (_WORD, 2 * _WORD + -length % _WORD)))
    complexities = []
    for current in _packed(padded).reshape(len(rows), -1):
        earlier = current.copy()
        earlier[0] = 1 << _WORD - 1
        complexities.append(_of_one(np.concatenate([current, earlier]), length))
    return np.array(complexities)


def _packed(bits: Bits) -> Words:
    return np.packbits(np.ascontiguousarray(bits), bitorder="little").view("<u8")


@compiled
def _of_64_abreast(words: Words) -> Ints:
    current, earlier = words.copy(), np.empty(len(words), np.uint64)
    earlier[0] = ~np.uint64(0)
    for index in range(1, len(words)):  # Assigning to a slice would take seconds to compile.
        earlier[index] = words[index - 1]
    lengths = np.zeros(_WORD, np.int64)
    for step in range(len(words)):
        wrong, grows = current[step], np.uint64(0)
        for lane in range(_WORD):
            longer = wrong >> np.uint64(lane) & np.uint64(2 * lengths[lane] <= step)
            grows |= longer << np.uint64(lane)
            lengths[lane] = step + 1 - lengths[lane] if longer else lengths[lane]
        ahead = current[step:]
        for index in range(len(ahead)):
            now, then = ahead[index], earlier[index]
            ahead[index], earlier[index] = now ^ then & wrong, then ^ (now ^ then) & grows
    return lengths


@compiled
def _of_one(products: Words, length: int) -> int:
    """The current product is the first half of `products`, and the earlier one the second.

    Each is read from a place of its own, so that neither has to be moved along.
    """
    complexity, place = 0, _WORD
    earlier_place = len(products) // 2 * _WORD + _WORD - 1
    for step in range(length):
        if products[place // _WORD] >> np.uint64(place % _WORD) & np.uint64(1):
            if 2 * complexity <= step:
                complexity = step + 1 - complexity
                place, earlier_place = earlier_place, place
            spare = place % _WORD
            bits = spare + length - step
            _add_from(products, place // _WORD, earlier_place - spare, bits)
        place += 1
    return complexity


@inlined
def _add_from(products: Words, first_word: int, first_bit: int, bits: int) -> None:
    total, added = products[first_word:], products[first_bit // _WORD :]
    shift = np.uint64(first_bit % _WORD)
    rest = np.uint64(_WORD - 1) - shift
    for index in range((bits + _WORD - 1) // _WORD):
        total[index] ^= added[index] >> shift | added[index + 1] << np.uint64(1) << rest
