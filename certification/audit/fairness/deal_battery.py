"""The RNG battery on the first cards, and tests of their order unless the export sorts them."""

from collections.abc import Iterator
from itertools import combinations
from math import factorial

import numpy as np
from scipy.special import chdtrc

from certification.core.interface.odds import Array
from rng.battery.draws import sample
from rng.battery.draws.form import Form
from rng.battery.tails import Part, Statistic, uniformity_test

# The battery's other tests compare a round with the next, and so need the order of play.
_TESTS_OF_ANY_ORDER = (
    *("chi_square", "duplicates", "neighbours", "triples", "interplay_correlation"),
    *("fixed_points", "descents", "recovered_draws"),
)


def battery_parts(
    cards: Array, deck_size: int, is_sorted: bool, in_order_of_play: bool
) -> Iterator[tuple[str, Part]]:
    width = cards.shape[1]
    for result in sample.results_of(
        sample.tally_rows(cards, Form(deck_size, width, sorted=is_sorted))
    ):
        if (in_order_of_play or result.id in _TESTS_OF_ANY_ORDER) and result.p_value is not None:
            yield f"deal.{result.id}", Statistic(result.statistic or 0, result.p_value)
    if not is_sorted:
        yield from (("deal.pairs", part) for part in _pairs(cards, deck_size))
    if not is_sorted and 1 < width <= 5:
        # Whatever the cards are, each of their orders is as likely as another.
        orders, columns = np.zeros(len(cards), np.int64), np.ascontiguousarray(cards.T)
        for place in range(1, width):
            orders = orders * (place + 1) + (columns[:place] > columns[place]).sum(axis=0)
        if isinstance(
            part := uniformity_test(np.bincount(orders, None, factorial(width))), Statistic
        ):
            yield "deal.order", part


def _pairs(cards: Array, deck_size: int) -> Iterator[Part]:
    """For each two places: the table of which card comes with which, where a poor shuffle shows."""
    columns, cells = np.ascontiguousarray(cards.T, np.int64), deck_size * (deck_size - 1)
    mean = len(cards) / cells
    # With few rounds to a cell Pearson's sum is more skewed, so its chi-square distribution is
    # scaled to match the skew, with fewer degrees of freedom.
    scale = 1 + 0.5 / mean
    freedom = (cells - 1) / scale**2
    for first, second in combinations(columns, 2):
        table = np.bincount(first * deck_size + second)
        excess = float(table @ table) / mean - len(cards) - (cells - 1)
        yield Statistic(excess, float(chdtrc(freedom, max(0.0, freedom + excess / scale))))
