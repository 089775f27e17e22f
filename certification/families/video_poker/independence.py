"""Whether a round's hands each draw from a deck of their own, by the cards that they share."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from certification.rounds import NO_CARD, Rounds
from rng.battery.tails import Array, Part, Statistic, TooShort, normal
from rng.compiled import compiled

_SHARED_FOR_A_NORMAL_TAIL = 300


def shared_cards(rounds: Rounds, tested: Array, deck_size: int) -> Iterator[Part]:
    """Any two hands share new cards by the hypergeometric law."""
    rows = np.flatnonzero(tested & (rounds.stakes("hands") > 1))
    hands, held, pool = (
        rounds.stakes("hands")[rows],
        (rounds.cards("held") != NO_CARD)[rows].sum(axis=1),
        deck_size - 5,
    )
    mean = (5 - held) ** 2 / pool
    variance = mean * (pool - 5 + held) ** 2 / (pool * (pool - 1))
    neighbours, pairs = hands - 1, hands * (hands - 1) // 2
    if not (least := float(neighbours @ mean)):
        return
    if least < _SHARED_FOR_A_NORMAL_TAIL:
        yield TooShort(_SHARED_FOR_A_NORMAL_TAIL / least)
        return
    with_the_last, with_any = _shared(
        rounds.repeated_cards("final").values, rounds.repeated_cards("final").starts[rows], hands
    )
    yield normal(float(with_any - pairs @ (mean + held)), float(pairs @ variance))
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
            for place in range(5):
                card = np.uint8(finals[hand, place])
                with_the_last += last >> int(card) & 1
                with_any += int(times[card])
                times[card] += 1
                cards |= 1 << int(card)
            last = cards
    return with_the_last, with_any
