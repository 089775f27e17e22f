from collections import Counter
from contextlib import suppress
from itertools import permutations, product

import pytest

from rng.sampling import below, shuffled
from rng.stream import words


@pytest.mark.parametrize("bound", [*range(1, 54), 1000, 65_535, 65_536])
def test_the_scaler_is_unbiased_over_every_word(bound):
    every_word, results = iter(range(2**16)), Counter()
    with suppress(StopIteration):
        while True:
            results[below(bound, every_word)] += 1
    assert results == dict.fromkeys(range(bound), 2**16 // bound)


def test_a_rejected_word_is_followed_by_the_next():
    assert below(52, iter([65_520, 65_535, 53])) == 1


@pytest.mark.parametrize("bound", [0, -1, 65_537])
def test_a_bound_out_of_reach_is_refused(bound):
    with pytest.raises(ValueError, match="bound"):
        below(bound, iter([0]))


def test_each_sequence_of_draws_gives_a_different_order():
    every_sequence = product(*(range(left) for left in range(6, 1, -1)))
    orders = [tuple(shuffled(range(6), iter(draws), 6)) for draws in every_sequence]
    assert sorted(orders) == list(permutations(range(6)))


def test_stopping_early_gives_the_top_of_the_whole_shuffle():
    whole = shuffled(range(53), words(bytes(32)), 53)
    for count in range(54):
        assert shuffled(range(53), words(bytes(32)), count) == whole[:count]
