import hashlib

import pytest

from rng.keys import child_key
from rng.many_keys import shuffles_of
from rng.sampling import shuffled
from rng.stream import words

# So many keys that some of them meet a rejected word.
KEYS = [hashlib.sha256(str(number).encode()).digest() for number in range(1_500)]


@pytest.mark.parametrize(
    ("use", "size", "count"),
    [(0, 53, 12), (1, 47, 5), (20, 48, 1), (1001, 52, 32), (0, 52, 52), (0, 256, 256)],
)
def test_they_are_the_shuffles_that_each_key_gives_alone(use, size, count):
    alone = [shuffled(range(size), words(child_key(key, use)), count) for key in KEYS]
    assert shuffles_of(b"".join(KEYS), use, size, count).tolist() == alone


@pytest.mark.parametrize(("size", "count"), [(257, 257), (416, 6)])
def test_more_cards_than_a_byte_holds_are_refused(size, count):
    with pytest.raises(ValueError, match=f"at most 256 cards, not {size}"):
        shuffles_of(KEYS[0], 0, size, count)
