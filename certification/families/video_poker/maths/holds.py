"""Where each hold of each deal can end, without playing out a single draw.

Count once the hands on each line that contain each set of up to four cards. The draws to a hold
are the hands that contain it and none of its discards, which is inclusion-exclusion on those.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import comb, lcm
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import BINOMIAL, JOKER, Ints, suit_classes
from certification.families.video_poker.maths.lines import lines_of
from rng.compiled import compiled
from specs.model import Condition, Deck

HOLDS = 32
"""A hold is a bit mask over a deal's five cards, in rising order."""
HOLD_ALL = HOLDS - 1
CARDS_HELD = np.bitwise_count(np.arange(HOLDS)).astype(np.int64)
_SIGN = (-1) ** CARDS_HELD

Parts = NDArray[np.uint16]


@dataclass(frozen=True, eq=False)
class Deals:
    """Deals up to suits. Nothing here depends on the pays."""

    deck: Deck
    conditions: tuple[Condition, ...]
    weights: Ints
    parts: Parts
    """By deal and hold: the row of `containing` for the cards held."""
    containing: Ints
    """By row and line: the hands that contain those cards. The last line is no line."""
    draws: int
    """A common denominator for all holds."""
    scale: Ints
    """By cards held: what one real draw counts for, out of `draws`."""

    def only(self, hand: Sequence[int]) -> Self:
        return self.of(np.array([sorted(hand)], dtype=np.int64))

    def of(self, cards: Ints) -> Self:
        """Just these deals, each in rising order."""
        parts = _parts_of(cards, self.deck)
        parts[:, HOLD_ALL] = _whole_hand_rows(cards, self.deck, self.conditions)
        return replace(self, weights=np.ones(len(cards), dtype=np.int64), parts=parts)

    def draws_by_line(self, holds: Ints) -> Ints:
        """With one hold for each deal: its own draws that end on each line."""
        return _draws_by_line(self.parts, holds, self.containing)

    def line_counts(self, holds: Ints) -> list[int]:
        """With one hold for each deal: the draws that end on each line, out of `draws` a deal."""
        signed = _signed_weights(self.parts, self.weights, holds, self.scale, len(self.containing))
        counts: list[int] = (signed @ self.containing).tolist()
        return counts


@lru_cache(maxsize=4)
def all_deals(deck: Deck, conditions: tuple[Condition, ...]) -> Deals:
    classes = suit_classes(5, deck.jokers)
    sets_in_class = _small_sets(deck.jokers).weights
    parts = _parts_of(classes.cards, deck)
    parts[:, HOLD_ALL] = _whole_hand_rows(classes.cards, deck, conditions)

    width = len(conditions) + 1
    totals = _add_up(parts, classes.weights, len(sets_in_class), width)
    # A whole hand is contained in itself alone, so one row a line serves them all.
    containing = np.vstack([totals // sets_in_class[:, None], np.eye(width, dtype=np.int64)])
    ways = [comb(JOKER + deck.jokers - 5, 5 - held) for held in range(6)]
    draws = lcm(*ways)
    return Deals(
        deck, conditions, classes.weights, parts, containing, draws, draws // np.array(ways)
    )


class _SmallSets(NamedTuple):
    """The classes of all sets of up to four cards, in one numbering."""

    class_of: Ints
    first_of_size: Ints
    weights: Ints


@cache
def _small_sets(jokers: int) -> _SmallSets:
    sizes = [suit_classes(size, jokers) for size in range(5)]
    first_class = np.cumsum([0, *(len(size.weights) for size in sizes)])
    class_of = [size.members[0] + first_class[size.size] for size in sizes]
    return _SmallSets(
        np.concatenate(class_of),
        np.cumsum([0, *map(len, class_of)]),
        np.concatenate([size.weights for size in sizes]),
    )


def _parts_of(hands: Ints, deck: Deck) -> Parts:
    small_sets = _small_sets(deck.jokers)
    return _classify_parts(hands, small_sets.class_of, small_sets.first_of_size)


def _whole_hand_rows(hands: Ints, deck: Deck, conditions: tuple[Condition, ...]) -> Ints:
    return len(_small_sets(deck.jokers).weights) + lines_of(hands, deck, conditions)


@compiled
def _classify_parts(hands: Ints, class_of: Ints, first_of_size: Ints) -> Parts:
    parts = np.empty((len(hands), HOLDS), dtype=np.uint16)
    index = np.zeros(HOLDS, dtype=np.int64)
    for deal in range(len(hands)):
        for position in range(5):
            bit = 1 << position
            for hold in range(bit, 2 * bit):
                index[hold] = index[hold - bit] + BINOMIAL[hands[deal, position], CARDS_HELD[hold]]
        for hold in range(HOLD_ALL):
            parts[deal, hold] = class_of[first_of_size[CARDS_HELD[hold]] + index[hold]]
    return parts


@compiled
def _add_up(parts: Parts, weights: Ints, classes: int, width: int) -> Ints:
    totals = np.zeros((classes, width), dtype=np.int64)
    for deal in range(len(parts)):
        line = parts[deal, HOLD_ALL] - classes
        for hold in range(HOLD_ALL):
            totals[parts[deal, hold], line] += weights[deal]
    return totals


@compiled
def _draws_by_line(parts: Parts, holds: Ints, containing: Ints) -> Ints:
    draws = np.zeros((len(holds), containing.shape[1]), dtype=np.int64)
    for deal, hold in enumerate(holds):
        extra = discards = HOLD_ALL ^ hold
        for _ in range(1 << CARDS_HELD[discards]):
            for line in range(containing.shape[1]):
                draws[deal, line] += _SIGN[extra] * containing[parts[deal, hold | extra], line]
            extra = extra - 1 & discards
    return draws


@compiled
def _signed_weights(parts: Parts, weights: Ints, holds: Ints, scale: Ints, rows: int) -> Ints:
    """How often inclusion-exclusion adds each row, less how often it subtracts it."""
    signed = np.zeros(rows, dtype=np.int64)
    for deal, hold in enumerate(holds):
        weight = weights[deal] * scale[CARDS_HELD[hold]]
        extra = discards = HOLD_ALL ^ hold
        for _ in range(1 << CARDS_HELD[discards]):
            signed[parts[deal, np.uint8(hold | extra)]] += weight * _SIGN[np.uint8(extra)]
            extra = extra - 1 & discards
    return signed
