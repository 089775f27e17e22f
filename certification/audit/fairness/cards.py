"""How often each card came, among those that were left in the deck at the time.

The most extreme card is tested with a Bonferroni correction. All cards together, and all ranks, get
a chi-square test whose quadratic form uses the exact hypergeometric covariance.
"""

from collections.abc import Iterator

import numpy as np

from certification.audit.fairness.card_words import most_surprising, of_each_card
from certification.audit.fairness.saddlepoint import log_tails
from certification.core.interface.odds import Array, Draw
from rng.battery.tails import LEAST_EXPECTED, Part, Statistic, chi_square_test
from rng.compiled import compiled

_OBSERVED, _EXPECTED, _VARIANCE, _THIRD, _DIAGONAL, _COVARIANCE = range(6)
_TOO_EVEN = 0.6
"""The mean square of the cards' standard scores is about 1, and below this in too good a fit."""


class CardCounts:
    """At each stake: the sums that give each card's moments and each pair's covariance."""

    def __init__(self, deck_size: int, stakes: int) -> None:
        self._size = deck_size
        # The last place holds what every card is given. A card that was gone has it taken back.
        self._sums = np.zeros((stakes, deck_size + 1, 6))
        self._both_gone = np.zeros((stakes, deck_size, deck_size))
        self.rows = np.zeros(stakes, np.int64)

    def add(self, draw: Draw, trials: Array, stakes: Array) -> tuple[Array, Array]:
        """Give, for each row, how many cards a trial drew, and a hash of all that were drawn."""
        self.rows += np.bincount(stakes, minlength=len(self.rows))
        gone, cards = (np.ascontiguousarray(x, np.int8) for x in (draw.gone, draw.cards))
        return _count(gone, cards, trials, stakes, self._sums, self._both_gone)

    def merge(self, other: "CardCounts") -> None:
        self._sums += other._sums
        self._both_gone += other._both_gone
        self.rows += other.rows

    def parts(self, stakes: slice) -> Iterator[Part]:
        sums, both_gone = self._sums[stakes].sum(axis=0), self._both_gone[stakes].sum(axis=0)
        every, sums = sums[-1], sums[:-1] + sums[-1]
        excess, expected = sums[:, _OBSERVED] - sums[:, _EXPECTED], sums[:, _EXPECTED]
        if not expected.any():
            return
        tails = log_tails(np.column_stack([excess, sums[:, _VARIANCE], sums[:, _THIRD]]))
        card = int(tails.min(axis=1).argmin())
        score = excess[card] / max(sums[card, _VARIANCE], 1e-9) ** 0.5
        yield Statistic(score, min(1.0, tails.size * float(np.exp(tails.min()))))
        if expected[expected > 1e-6].min() < 5 * LEAST_EXPECTED:
            return
        of_a_pair = sums[:, _COVARIANCE]
        # Two cards covary in the trials from which neither was gone.
        covariance = (
            np.diag(sums[:, _DIAGONAL])
            - of_a_pair
            - of_a_pair[:, None]
            + every[_COVARIANCE]
            - both_gone
        )
        by_rank = np.arange(self._size)[:, None] // 4 == np.arange(14)
        for grouping in (np.eye(self._size), by_rank.astype(float)):
            # The covariance is singular, so the form uses its pseudo-inverse.
            variances, directions = np.linalg.eigh(grouping.T @ covariance @ grouping)
            free = variances > variances.max() * 1e-7
            value = ((excess @ grouping @ directions[:, free]) ** 2 / variances[free]).sum()
            yield chi_square_test(float(value), int(free.sum()))

    def words(self, stakes: slice, cards: str) -> str:
        """The most extreme card, rank or suit. `cards` says which were counted."""
        sums = self._sums[stakes].sum(axis=0)
        seen, due, variance = (sums[:-1] + sums[-1])[:, [_OBSERVED, _EXPECTED, _VARIANCE]].T
        said = most_surprising(
            of_each_card(seen, due, f"was {{}} of the {seen.sum():,.0f} {cards}")
        )
        if ((seen - due) ** 2).sum() < _TOO_EVEN * variance.sum():
            return f"the cards came more evenly than chance gives. Even at the most, {said}"
        return said


@compiled
def mixed(value: int) -> int:
    """A hash of 64 bits that no two values share."""
    bits = np.uint64(value)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ bits >> np.uint64(31))  # type: ignore[return-value]


@compiled
def _count(
    gone: Array, cards: Array, trials: Array, stakes: Array, sums: Array, both_gone: Array
) -> tuple[Array, Array]:
    counts, hashes = np.zeros(len(gone), np.int64), np.zeros(len(gone), np.int64)
    left, trial, terms = both_gone.shape[1] - gone.shape[1], 0, np.zeros(6)
    for row in range(len(gone)):
        at_stake, pairs, out = sums[stakes[row]], both_gone[stakes[row]], 0
        for card in gone[row]:
            out |= 1 << card
        for _ in range(trials[row]):
            drawn = counts[row] = 0
            for place in range(cards.shape[1]):
                card = cards[trial, place]
                is_new = ~out >> card & 1
                at_stake[card, _OBSERVED] += is_new
                drawn |= is_new << card
                counts[row] += is_new
            hashes[row] += mixed(drawn)
            trial += 1
        chance = counts[row] / left
        terms[_EXPECTED] = trials[row] * chance
        terms[_VARIANCE] = terms[_EXPECTED] * (1 - chance)
        terms[_THIRD] = terms[_VARIANCE] * (1 - 2 * chance)
        terms[_DIAGONAL] = terms[_VARIANCE] * left / (left - 1)
        terms[_COVARIANCE] = of_a_pair = terms[_DIAGONAL] / left
        for term in range(_EXPECTED, 6):
            at_stake[-1, term] += terms[term]
        for first in range(gone.shape[1]):
            card = np.uint8(gone[row, first])
            for term in range(_EXPECTED, 6):
                at_stake[card, term] -= terms[term]
            for second in range(gone.shape[1]):
                pairs[card, np.uint8(gone[row, second])] += of_a_pair
    return counts, hashes
