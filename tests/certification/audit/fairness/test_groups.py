"""The groups that the scan tests: each is corrected for, and none that counts is skipped."""

from itertools import combinations
from math import comb

import numpy as np
import pytest

from certification.audit.fairness import weights
from certification.audit.fairness.factors import Factor
from certification.audit.fairness.groups import Group, candidates_of
from certification.audit.fairness.saddlepoint import log_tails


def factor(scale, levels):
    return Factor("f", "f", levels, scale, "{}-{}".format, "at {}")


def coin_tosses(levels, histories, tosses=400):
    """Each history stands in the place of an event."""
    heads = np.random.default_rng(0).binomial(tosses, 0.5, (levels, histories))
    return np.stack(np.broadcast_arrays(heads - tosses / 2, tosses / 4, 0), axis=-1)


def kinds_of(scale, moments):
    levels = len(moments)
    return candidates_of(factor(scale, levels), np.arange(levels), moments, np.ones(levels))


def test_the_tests_that_can_fail_a_game_share_the_whole_significance_level():
    kinds = (
        weights.TOO_FEW_WINS,
        weights.TOO_LITTLE_MONEY,
        weights.UNSEEN,
        weights.LAST_ROUND,
        weights.ADAPTATION,
        weights.TOTALS,
        weights.RARE_VOIDS,
    )
    assert sum(kinds) == pytest.approx(1)


@pytest.mark.parametrize("scale", ["nominal", "ordinal", "cyclic", "sequential"])
@pytest.mark.parametrize("levels", [2, 7, 24])
def test_fair_coins_raise_no_more_alarms_than_were_allowed(scale, levels):
    kinds = kinds_of(scale, coin_tosses(levels, 1_000))
    log_p = np.vstack([log_tails(x.sums).min(axis=2) - x.log_weights[:, None] for x in kinds])
    # Each side is allowed 5%, which is 100 alarms in all, give or take 10.
    assert (log_p.min(axis=0) < np.log(0.05)).sum() < 120


def test_the_lowest_set_of_each_size_is_found_and_is_corrected_for_all_of_that_size():
    moments = coin_tosses(8, 1)
    alone = kinds_of("nominal", moments)[1]
    for size in range(1, 8):
        least = min(moments[list(x), 0, 0].sum() for x in combinations(range(8), size))
        (places,) = alone.places(size - 1, 0)
        assert alone.sums[size - 1, 0, 0] == moments[places, 0, 0].sum() == least
        assert np.exp(alone.log_weights[size - 1]) * comb(8, size) == pytest.approx(0.1 / 7)


def test_a_group_is_put_in_words_by_its_runs_which_may_wrap_round_a_clock():
    hours = Group(factor("cyclic", 24), np.arange(24), np.array([23, 0, 1, 5, 9, 10]))
    assert hours.words() == "at 5-5, 9-10 and 23-1"
    assert np.flatnonzero(hours.levels()).tolist() == [0, 1, 5, 9, 10, 23]
