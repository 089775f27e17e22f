from itertools import permutations

import numpy as np
import pytest
from scipy.stats import kstest

from rng.battery.decks import DECK_TESTS, card_by_position, runs
from rng.battery.family import holm


def fair_decks(generator, count, size):
    return generator.permuted(np.tile(np.arange(size, dtype=np.uint8), (count, 1)), axis=1)


@pytest.mark.parametrize("test", DECK_TESTS.values())
def test_p_values_are_uniform_on_fair_decks(test):
    generator = np.random.default_rng(1)
    p_values = [test(fair_decks(generator, 600, 52)).p_value for _ in range(1000)]
    assert kstest(p_values, "uniform").pvalue > 0.01


def test_runs_are_standardised_over_every_order_of_a_small_deck():
    scores = [runs(np.array([order], dtype=np.uint8)).value for order in permutations(range(6))]
    assert np.mean(scores) == pytest.approx(0, abs=1e-12)
    assert np.var(scores) == pytest.approx(1)


def test_too_good_a_fit_is_rejected():
    rotations = np.array([np.roll(np.arange(52), shift) for shift in range(520)], dtype=np.uint8)
    assert card_by_position(rotations).p_value < 1e-9


def test_holm_on_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.6]) == [1, 1]
