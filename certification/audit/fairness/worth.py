"""What each class of first cards is worth, as these players play them.

It is estimated from the odds that rounds had when they were decided, and never from results. It is
cross-fitted: each round gets the estimates from the other half of the history, so that its residual
has a mean of 0.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from certification.audit.fairness.carried import padded_sum
from certification.audit.fairness.events import DealTerm, Residuals
from certification.core.interface.odds import Array, NullModel
from certification.core.interface.rounds import Rounds

ROUND = "round"
"""The stage whose events are the ways in which a whole round can end."""
_PRIOR_ROUNDS = 3
_HALVES = 2


class BlockResiduals(NamedTuple):
    """What the later passes need of each round in a block."""

    stages: dict[str, Residuals]
    covariates: dict[str, list[Array]]
    """By stage, with a value for each of its rows."""
    stakes: Array
    """The level of the stake that opened it."""
    stakes_minor: Array
    own_currency: Array
    amounts: Array
    """Staked, returned and expected, without the wagers that have bands of their own."""
    classes: Array
    """One number for its stratum, its half of the history and its class of first cards."""

    @property
    def values(self) -> list[Array]:
        """What is valued: the expected gain for each unit staked, and each ending's chance."""
        staked, _, expected = self.amounts
        return [(expected - staked) / self.stakes_minor, *self.stages[ROUND].counted.chances.T]


def deal_classes(model: NullModel, rounds: Rounds, deals: Array, first: int) -> Array:
    """`first` is the position of these rounds in the order of play."""
    halves = (np.random.PCG64(0).advance(first).random_raw(len(deals)) % _HALVES).astype(np.int64)
    classes = (model.strata(rounds) * _HALVES + halves) * len(model.deals.counts) + deals
    return np.asarray(classes, np.int32)


class WorthSums:
    def __init__(self) -> None:
        self.sums: Array = np.zeros((0, 1))
        """By class: its rounds, and then the sum of each value."""
        self.least: Array = np.array(np.inf)
        self.most: Array = np.array(-np.inf)

    def add(self, block: BlockResiduals) -> None:
        if ROUND in block.stages:
            other, values, classes = WorthSums(), block.values, block.classes.astype(np.int64)
            other.sums = np.column_stack([np.bincount(classes, x) for x in (None, *values)])
            other.least = np.array([each.min() for each in values])
            other.most = np.array([each.max() for each in values])
            self.merge(other)

    def merge(self, other: "WorthSums") -> None:
        self.sums = padded_sum(self.sums, other.sums)
        self.least = np.minimum(self.least, other.least)
        self.most = np.maximum(self.most, other.most)


class DealWorth:
    """Each table has an entry for each class."""

    def __init__(self, summed: WorthSums, deal_chances: Array) -> None:
        of_a_stratum = _HALVES * len(deal_chances)
        sums = np.pad(summed.sums, [(0, -len(summed.sums) % of_a_stratum), (0, 0)])
        counts, *by_value = sums.T.reshape(sums.shape[1], -1, _HALVES, len(deal_chances))[
            :, :, ::-1
        ]
        usual, above = [], []
        for each, least, most in zip(by_value, summed.least, summed.most, strict=True):
            worth = _shrunk_means(each, counts).clip(least, most)
            usual.append(np.broadcast_to((worth @ deal_chances)[..., None], worth.shape))
            above.append(worth - usual[-1])
        self._gain_above_usual = above[0].ravel().astype(np.float32)
        self.usual_wins = usual[1].ravel().astype(np.float32)
        """The chance of a win before the deal, with the round's bets."""
        by_event = []
        for lead in above[1:]:
            spreads = ((lead**power @ deal_chances)[..., None] for power in (2, 3))
            by_event.append(np.stack(np.broadcast_arrays(lead, *spreads), axis=-1).reshape(-1, 3))
        self._moments = np.stack(by_event, axis=1)

    def stages_of(self, block: BlockResiduals) -> dict[str, Residuals]:
        """Adds what the first cards did for each round to what its later stages did."""
        _, returned, expected = block.amounts
        of_deal = self._gain_above_usual.take(block.classes) * block.stakes_minor
        of_deal *= block.own_currency
        of_round = of_deal + (returned - expected) * block.own_currency
        term = DealTerm(self._moments, block.classes)
        return block.stages | {
            "deal": replace(block.stages["deal"], surplus_minor=of_deal),
            ROUND: replace(block.stages[ROUND], surplus_minor=of_round, deal_term=term),
        }


def _shrunk_means(sums: Array, counts: Array) -> Array:
    """By stratum, half and class. One with few rounds is shrunk to its mean over all the strata."""
    of_stratum = sums.sum(axis=2, keepdims=True) / counts.sum(axis=2, keepdims=True).clip(1)
    above = sums - counts * of_stratum
    of_class = above.sum(axis=0) / (counts.sum(axis=0) + 0.5)
    return np.asarray(of_stratum + (above + _PRIOR_ROUNDS * of_class) / (counts + _PRIOR_ROUNDS))
