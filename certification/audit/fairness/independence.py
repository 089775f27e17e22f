"""Whether a round's hands each draw from a deck of their own, by the cards that they share.

The new cards that two hands share are hypergeometric, and their sum over the history gets a z-test.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from certification.core.interface.layout import Holder, Layout
from certification.core.interface.odds import Array
from certification.core.interface.rounds import NO_CARD, Rounds
from rng.battery.tails import Part, Statistic, TooShort, z_test
from rng.compiled import compiled

_SHARED_FOR_A_NORMAL_TAIL = 300


class SharedCards:
    def __init__(self) -> None:
        self._sums = np.zeros(6)
        self._column = ""

    def add(self, layout: Layout, rounds: Rounds) -> None:
        for holder in layout.holders:
            if holder.repeats == "hand" and holder.keeps:
                self._sums += _sums_of(layout, holder, rounds)
                self._column = holder.column

    def merge(self, other: "SharedCards") -> None:
        self._sums += other._sums
        self._column = self._column or other._column

    def parts(self) -> Iterator[Part]:
        least, of_pairs, their_variance, of_neighbours, variance, _ = self._sums.tolist()
        if not least:
            return
        if least < _SHARED_FOR_A_NORMAL_TAIL:
            yield TooShort(_SHARED_FOR_A_NORMAL_TAIL / least)
            return
        yield z_test(of_pairs, their_variance)
        # An export that sorts the hands puts like with like, so of neighbours only too few count.
        score = of_neighbours / variance**0.5
        yield Statistic(score, float(ndtr(score)))

    def words(self) -> str:
        due, of_pairs, their_variance, of_neighbours, variance, of_pairs_due = self._sums.tolist()
        excess, which = of_neighbours, "each hand and the next"
        if abs(of_pairs) / their_variance**0.5 >= -of_neighbours / variance**0.5:
            due, excess, which = of_pairs_due, of_pairs, "every two hands"
        return (
            f"{which} of a round in the column {self._column} had {due + excess:,.0f} drawn cards"
            f" in common, where {due:,.0f} were due."
        )


def _sums_of(layout: Layout, holder: Holder, rounds: Rounds) -> Array:
    """What neighbours should share, two excesses each with its variance, and what all should."""
    finals, pool = rounds.repeated_cards(holder.column), len(layout.deck) - layout.cards_dealt
    hands, held = finals.counts, (rounds.cards(holder.keeps) != NO_CARD).sum(axis=1)
    drawn = holder.size - np.arange(holder.size + 1)
    mean = drawn**2 / pool
    variance = mean * (pool - drawn) ** 2 / (pool * (pool - 1))
    # These are by the number of cards held.
    neighbours, pairs = (
        np.bincount(held, each, len(drawn)) for each in (hands - 1, hands * (hands - 1) // 2)
    )
    usual = mean + holder.size - drawn
    with_the_last, with_any = _shared(finals.values, finals.starts, hands)
    of_pairs = [with_any - pairs @ usual, pairs @ variance]
    of_neighbours = [with_the_last - neighbours @ usual, neighbours @ variance]
    return np.array([neighbours @ mean, *of_pairs, *of_neighbours, pairs @ mean])


@compiled
def _shared(finals: Array, starts: Array, hands: Array) -> tuple[int, int]:
    """The cards in common, held ones included: of each hand with the last, and of every two."""
    with_the_last = with_any = 0
    times = np.zeros(64, np.uint16)
    for row in range(len(starts)):
        times[:], last = 0, 0
        for hand in range(starts[row], starts[row] + hands[row]):
            cards = 0
            for place in range(finals.shape[1]):
                card = np.uint8(finals[hand, place])
                with_the_last += last >> int(card) & 1
                with_any += int(times[card])
                times[card] += 1
                cards |= 1 << int(card)
            last = cards
    return with_the_last, with_any
