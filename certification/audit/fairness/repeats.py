"""Rounds that come again, as they do when a generator starts afresh from an old seed.

These are collision tests: the count of repeats is held against the upper tail of a Poisson count.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, pdtrc

from certification.core.interface.odds import Array, Draw

_ODD = np.int64(0x5851F42D4C957F2D)
_RARITIES = (1e-3, 1e-5, 1e-8)


class Repeat(NamedTuple):
    """The rounds that repeat an earlier one in some way."""

    words: str
    observed: int
    expected: float
    example: tuple[int, int] | None
    """Two rounds that are alike."""

    @property
    def p_value(self) -> float:
        return float(pdtrc(self.observed - 1, self.expected)) if self.observed else 1.0


class Fingerprints:
    """A hash of each round's first cards, and of all the cards that followed from the same deck."""

    def __init__(self, first_cards: Array, deck_size: int) -> None:
        self._deck_size, self._deals = deck_size, comb(deck_size, first_cards.shape[1])
        self._dealt = np.zeros(len(first_cards), np.int64)
        for column in first_cards.T:
            self._dealt |= np.int64(1) << column
        self._alike = self._dealt.copy()
        """Rounds share this if they had the same first cards, and then drew as many cards."""
        self._drawn = np.zeros_like(self._dealt)
        self._log_chance = np.zeros(len(first_cards), np.float32)

    def add(self, draw: Draw, rows: Array, trials: Array, counts: Array, hashes: Array) -> None:
        # Whether a round comes to a later draw depends on the cards of the one before. Two rounds
        # that both did are likelier to match, so only the first draw makes rounds alike.
        sizes, alike = trials << 8 | counts, self._alike[rows]
        self._alike[rows] = np.where(alike == self._dealt[rows], alike * _ODD + sizes, alike)
        self._drawn[rows] = (self._drawn[rows] * _ODD + sizes) * _ODD + hashes
        left = self._deck_size - draw.gone.shape[1]
        ways = np.log([comb(left, count) for count in range(draw.cards.shape[1] + 1)])
        # A round's hands may be listed in any order, and so they may match in any.
        orders = gammaln(np.arange(trials.max() + 1) + 1)
        self._log_chance[rows] += np.minimum(0, orders[trials] - trials * ways[counts])

    def repeats(self, orders: dict[str, Array]) -> Iterator[Repeat]:
        """`orders` are those in which a run of deals might come again, each with its words."""
        count = len(self._dealt)
        pairs = count * (count - 1) / 2
        # So long as there are many more deals than rounds, repeats are near to a Poisson count.
        if count < self._deals:
            expected = count + self._deals * np.expm1(count * np.log1p(-1 / self._deals))
            yield _repeated("rounds had the first cards of another", self._dealt, float(expected))
        for whose, order in orders.items():
            yield from self._runs(whose, order, pairs)
        yield from self._whole_rounds()

    def _runs(self, whose: str, order: Array, pairs: float) -> Iterator[Repeat]:
        dealt = runs = self._dealt[order]
        for length in (2, 3, 4):
            runs = runs[:-1] * _ODD
            runs += dealt[length - 1 :]
            expected = pairs * (self._deals**-length + 2.0**-64)
            if expected < 0.1:  # Runs overlap, so that more than a few would come in clumps.
                words = f"runs of {length} deals in {whose} had the first cards of another"
                yield _repeated(words, runs, expected, order)

    def _whole_rounds(self) -> Iterator[Repeat]:
        """Of the rounds that began alike, those that ended alike.

        The less likely matches are also tested apart, so that common ones cannot hide them.
        """
        order = np.argsort(self._alike)
        same = np.append(False, np.diff(self._alike[order]) == 0)
        shared = same | np.append(same[1:], False)
        order, same = order[shared], same[shared]
        places = np.arange(len(order))
        earlier = places - np.maximum.accumulate(np.where(same, 0, places))
        chances = np.exp(self._log_chance[order].astype(float))
        whole = self._alike[order] * _ODD + self._drawn[order]
        for rarity in _RARITIES:
            rare = chances <= rarity
            expected = float(earlier[rare] @ chances[rare])
            yield _repeated("rounds had every card of another", whole[rare], expected, order[rare])


def _repeated(words: str, keys: Array, expected: float, rows: Array | None = None) -> Repeat:
    in_order = np.sort(keys)
    again = in_order[1:][in_order[1:] == in_order[:-1]]
    if not len(again):
        return Repeat(words, 0, expected, None)
    places = np.flatnonzero(keys == again[0])[:2]
    first, second = (places if rows is None else rows[places]).tolist()
    return Repeat(words, len(again), expected, (first, second))
