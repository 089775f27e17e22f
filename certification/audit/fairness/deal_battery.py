"""The RNG battery on the first cards, and tests of their order unless the export sorts them."""

from collections.abc import Iterator
from itertools import combinations, permutations
from math import comb, factorial

import numpy as np
from scipy.special import chdtrc

from certification.audit.fairness.card_words import most_extreme
from certification.audit.fairness.deal_words import DealWords
from certification.core.interface.odds import Array, NullModel
from rng.battery.draws import sample
from rng.battery.draws.form import Form
from rng.battery.tails import Part, Statistic, uniformity_test

# The battery's other tests compare a round with the next, and so need the order of play.
_TESTS_OF_ANY_ORDER = (
    *("chi_square", "duplicates", "neighbours", "triples", "interplay_correlation"),
    *("fixed_points", "descents", "recovered_draws"),
)
_MOST_CARDS_FOR_ORDERS = 5


class DealCounts:
    def __init__(self, model: NullModel, is_sorted: bool) -> None:
        width = len(model.layout.first_places)
        self._battery = sample.Tally(Form(model.deck_size, width, sorted=is_sorted))
        self._column = model.layout.holders[0].column
        self._pairs = np.zeros((comb(width, 2), model.deck_size**2), np.int64)
        """For each two places: which card came with which, where a poor shuffle shows."""
        has_orders = not is_sorted and 1 < width <= _MOST_CARDS_FOR_ORDERS
        self._orders = np.zeros(factorial(width) if has_orders else 0, np.int64)
        """Whatever the cards are, each of their orders is as likely as another."""

    def add(self, cards: Array, first: int) -> None:
        """`first` is their position in the order of play, which gives each batch its own seed."""
        self._battery.add(sample.tally_rows(cards, self._battery.form, first))
        columns, size = np.ascontiguousarray(cards.T), self._battery.form.size
        for table, (first, second) in zip(self._pairs, combinations(columns, 2), strict=False):
            table += np.bincount(first.astype(np.int16) * size + second, None, len(table))
        if len(self._orders):
            self._orders += np.bincount(_orders_of(columns), None, len(self._orders))

    def merge(self, other: "DealCounts") -> None:
        self._battery.add(other._battery)
        self._pairs += other._pairs
        self._orders += other._orders

    def parts(self, in_order_of_play: bool) -> Iterator[tuple[str, Part]]:
        for result in sample.results_of(self._battery):
            is_asked = in_order_of_play or result.id in _TESTS_OF_ANY_ORDER
            if is_asked and result.p_value is not None:
                yield f"deal.{result.id}", Statistic(result.statistic or 0, result.p_value)
        for table in () if self._battery.form.sorted else self._pairs:
            yield "deal.pairs", _of_pairs(table, self._battery.form.size)
        if len(self._orders) and isinstance(part := uniformity_test(self._orders), Statistic):
            yield "deal.order", part

    def words(self, test: str) -> str:
        """The most extreme count of those that it looks at."""
        if test != "deal.order":
            return DealWords(self._battery, self._pairs, self._column).of(test.partition(".")[2])
        extreme = most_extreme(self._orders, self._orders.mean())
        every = np.array(list(permutations(range(1, self._battery.form.width + 1))))
        (order,) = every[_orders_of(every.T) == extreme.cell[0]]
        return extreme.said(
            f"the first cards in the column {self._column} lay in the order"
            f" {' '.join(map(str, order))}, counting from the lowest by rank and then by suit from"
            f" clubs to spades, in {{}} of {self._orders.sum():,} rounds"
        ).sentence


def _orders_of(columns: Array) -> Array:
    """A number for the order of each round's cards, which are given place by place."""
    orders = np.zeros(columns.shape[1], np.uint8)
    for place in range(1, len(columns)):
        orders *= place + 1
        orders += (columns[:place] > columns[place]).sum(axis=0, dtype=np.uint8)
    return orders


def _of_pairs(table: Array, deck_size: int) -> Statistic:
    rounds, cells = int(table.sum()), deck_size * (deck_size - 1)
    mean = rounds / cells
    # With few rounds to a cell Pearson's sum is more skewed, so its chi-square distribution is
    # scaled to match the skew, with fewer degrees of freedom.
    scale = 1 + 0.5 / mean
    freedom = (cells - 1) / scale**2
    excess = float(table @ table) / mean - rounds - (cells - 1)
    return Statistic(excess, float(chdtrc(freedom, max(0.0, freedom + excess / scale))))
