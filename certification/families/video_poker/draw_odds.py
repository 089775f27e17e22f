"""The odds of a draw, with losing hands told apart by the best line that they just missed."""

from functools import lru_cache

import numpy as np

from certification.audit.fairness.hand_classes import classes_of, in_class_order
from certification.core.interface.odds import Array
from certification.families.video_poker.maths.holds import HOLD_ALL, all_deals
from rng.compiled import compiled
from specs.model import Condition, Deck

_SIGNS = np.where(np.bitwise_count(np.arange(HOLD_ALL + 1)) % 2, -1, 1).astype(np.int32)


class DrawOdds:
    """A hand's kind is its pay line, or the best line that one other card would give a loser."""

    def __init__(self, deck: Deck, conditions: tuple[Condition, ...]) -> None:
        deals, count = all_deals(deck, conditions), len(conditions)
        self._jokers, self.weights = deck.jokers, deals.weights
        small_sets = len(deals.containing) - count - 1
        lines = deals.parts[:, HOLD_ALL].astype(np.int64) - small_sets
        best_within = (deals.containing > 0).argmax(axis=1)
        fours = [HOLD_ALL ^ 1 << place for place in range(5)]
        short_of = best_within[deals.parts[:, fours]].min(axis=1)
        numbers = np.where(lines < count, lines, count + short_of)
        kinds = np.union1d(np.arange(count), numbers)
        self.kind_of_class = np.searchsorted(kinds, numbers)
        self.lines = np.minimum(kinds, count)
        """By kind: its place in the pay table, which for a loser is the one after the last."""
        self.short_of = np.where(kinds < count, count, kinds - count)
        """By kind: the line that it just missed, or the place after the last."""

        totals: Array = np.zeros(small_sets * len(kinds))
        for hold in range(HOLD_ALL):
            cells = deals.parts[:, hold].astype(np.int64) * len(kinds) + self.kind_of_class
            totals += np.bincount(cells, deals.weights, len(totals))
        totals = totals.reshape(small_sets, -1)
        sets_in_class = totals.sum(axis=1) / deals.containing[:small_sets].sum(axis=1)
        containing = np.vstack([np.rint(totals / sets_in_class[:, None]), np.eye(len(kinds))])
        self._containing, self._parts = containing.astype(np.int32), deals.parts.copy()
        self._parts[:, HOLD_ALL] = small_sets + self.kind_of_class

    def kinds(self, hands: Array) -> Array:
        return np.asarray(self.kind_of_class[classes_of(hands, self._jokers)])

    def share_of(self, kinds: Array) -> float:
        """Of all five-card hands."""
        return float(self.weights[np.isin(self.kind_of_class, kinds)].sum() / self.weights.sum())

    def chances(self, dealt: Array, held: Array) -> Array:
        """By deal and kind. `held` has a flag for each card."""
        classes, cards = in_class_order(dealt, self._jokers)
        parts = np.take(self._parts, classes, axis=0)
        return _chances(dealt, held, cards, parts, self._containing)


@compiled
def _chances(dealt: Array, held: Array, cards: Array, parts: Array, containing: Array) -> Array:
    """The hands that contain a hold and none of its discards, by inclusion and exclusion."""
    chances = np.empty((len(dealt), containing.shape[1]))
    draws = np.empty(containing.shape[1], np.int32)
    for row in range(len(dealt)):
        kept = hold = 0
        for place in range(5):
            kept |= int(held[row, place]) << dealt[row, place]
        for place in range(5):
            hold |= (kept >> cards[row, place] & 1) << place
        draws[:] = containing[parts[row, hold]]
        extra = discards = HOLD_ALL ^ hold
        while extra:
            hands, sign = containing[parts[row, hold | extra]], _SIGNS[extra]
            for kind in range(len(draws)):
                draws[kind] += sign * hands[kind]
            extra = extra - 1 & discards
        each = 1 / draws.sum()
        for kind in range(len(draws)):
            chances[row, kind] = min(1.0, draws[kind] * each)
    return chances


@lru_cache(maxsize=2)
def draw_odds(deck: Deck, conditions: tuple[Condition, ...]) -> DrawOdds:
    return DrawOdds(deck, conditions)
