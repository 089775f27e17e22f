import numpy as np
import pytest

from rng import bulk
from rng.keys import child_key, seed_key
from rng.sampling import shuffled
from rng.stream import words

KEY = seed_key("bulk")


def plain(first, rounds, size, use):
    keys = (child_key(child_key(KEY, number), use) for number in range(first, first + rounds))
    return [shuffled(range(size), words(key), size) for key in keys]


@pytest.mark.parametrize(
    ("first", "rounds", "size", "use"),
    [
        (1, 17_000, 53, 0),  # more than one batch
        (2, 130, 52, 1001),
        (5, 63, 47, 2),
        (2**32 - 40, 80, 52, 0),
        (1, 200, 65, 0),  # a single rejected word sends a row to the plain code
        (1, 3, 100, 0),
        (1, 0, 52, 0),
    ],
)
def test_bulk_shuffles_are_the_plain_ones(first, rounds, size, use):
    assert bulk.shuffles(KEY, first, rounds, size, use).tolist() == plain(first, rounds, size, use)


def test_the_reciprocal_divides_every_word_exactly():
    every_word = np.arange(2**16, dtype=np.uint64)
    for bound in range(2, 257):
        assert (every_word * (2**32 // bound + 1) >> 32 == every_word // bound).all()
