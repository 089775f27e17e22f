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
        (1, 200, 65, 0),
        (1, 3, 100, 0),
        (1, 200, 256, 0),
        (1, 0, 52, 0),
    ],
)
def test_bulk_shuffles_are_the_plain_ones(first, rounds, size, use):
    assert bulk.shuffles(KEY, first, rounds, size, use).tolist() == plain(first, rounds, size, use)


@pytest.mark.parametrize(("size", "count"), [(257, None), (416, 6)])
def test_more_cards_than_a_byte_holds_are_refused(size, count):
    with pytest.raises(ValueError, match=f"at most 256 cards, not {size}"):
        bulk.shuffles(KEY, 1, 10, size, count=count)


def test_a_row_that_runs_out_of_words_is_shuffled_the_plain_way(monkeypatch):
    monkeypatch.setattr(bulk, "_SPARE_WORDS", 0)
    assert bulk.shuffles(KEY, 1, 500, 64).tolist() == plain(1, 500, 64, 0)


def test_every_word_chooses_its_remainder_or_is_rejected():
    lanes = bulk._LANES
    chosen, rejected = np.empty((1, lanes), np.uint8), np.empty(lanes, np.uint8)
    for bound in range(1, 257):
        places, rejections = [], []
        for stream in np.arange(2**16, dtype=np.uint32).reshape(-1, lanes):
            bulk._choose(stream, bound, chosen, rejected)
            places.append(chosen[0].copy())
            rejections.append(rejected.copy())
        assert (np.concatenate(places) == np.arange(2**16) % bound).all()
        assert np.flatnonzero(rejections).tolist() == list(range(2**16 // bound * bound, 2**16))
