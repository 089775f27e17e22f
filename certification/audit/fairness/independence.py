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


def shared_cards(layout: Layout, holder: Holder, rounds: Rounds, tested: Array) -> Iterator[Part]:
    """`holder` comes once for each hand of a draw."""
    finals, pool = rounds.repeated_cards(holder.column), len(layout.deck) - layout.cards_dealt
    rows = np.flatnonzero(tested & (finals.counts > 1))
    hands, held = finals.counts[rows], (rounds.cards(holder.keeps)[rows] != NO_CARD).sum(axis=1)
    drawn = holder.size - held
    mean = drawn**2 / pool
    variance = mean * (pool - drawn) ** 2 / (pool * (pool - 1))
    neighbours, pairs = hands - 1, hands * (hands - 1) // 2
    if not (least := float(neighbours @ mean)):
        return
    if least < _SHARED_FOR_A_NORMAL_TAIL:
        yield TooShort(_SHARED_FOR_A_NORMAL_TAIL / least)
        return
    with_the_last, with_any = _shared(finals.values, finals.starts[rows], hands)
    yield z_test(float(with_any - pairs @ (mean + held)), float(pairs @ variance))
    # An export that sorts the hands puts like with like, so of neighbours only too few can count.
    score = float((with_the_last - neighbours @ (mean + held)) / (neighbours @ variance) ** 0.5)
    yield Statistic(score, float(ndtr(score)))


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
