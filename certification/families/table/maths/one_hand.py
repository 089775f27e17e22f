"""What each choice is worth on one hand, by playing out every way in which the deal can go on."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from certification.analysis.maths.boards import Ints
from certification.families.table.maths.cases import Endings
from certification.families.table.maths.choices import NO_OPTION, Fork
from certification.families.table.maths.completions import (
    WHOLE_DECK,
    blocks_of,
    filled,
    filled_in_batches,
    ways_to_fill,
)
from certification.families.table.maths.grid import hand_so_far
from certification.families.table.maths.kernel import results_of, strengths_in
from certification.families.table.maths.payouts import Flags
from certification.families.table.maths.sets import Deals
from specs.families.table.rules import RESULTS, Places, TableRules

MOST_DEALS = 12_000_000


class PlayedOut:
    """From one decision on. It takes any game, if no more than `MOST_DEALS` can follow."""

    def __init__(self, endings: Endings, fork: Fork, deck: Sequence[int] = WHOLE_DECK) -> None:
        self._endings, self._deck, rules = endings, deck, endings.kernel.rules
        self._forks = endings.kernel.forks[rules.decisions.index(fork.decision) :]
        self._hands = [*endings.parts, rules.dealer_hand]
        seen: list[Places] = [each.decision.seen for each in self._forks]
        seen.append(tuple(range(rules.cards_dealt)))
        self._blocks = [
            blocks_of(set(after) - set(before), self._hands) for before, after in pairwise(seen)
        ]
        """For each decision: the cards that are turned after it, and before the next."""
        every_block = [block for blocks in self._blocks for block in blocks]
        self.deals = ways_to_fill(every_block, len(deck) - len(seen[0]))

    def values(self, deal: Deals) -> list[Fraction]:
        """By course after the decision, in antes. `deal` is one row, with the cards seen."""
        (totals,) = self._totals(deal, 0)
        return [Fraction(total, self.deals * self._endings.nets[1]) for total in totals.tolist()]

    def _totals(self, deals: Deals, step: int) -> Ints:
        """By deal and course."""
        seen, blocks = self._forks[step].decision.seen, self._blocks[step]
        if step + 1 == len(self._forks):
            batches = filled_in_batches(deals, seen, blocks, self._deck)
            return np.concatenate([self._settled(x, len(deals[rows])) for rows, x in batches])
        longer, fork = filled(deals, seen, blocks, self._deck), self._forks[step + 1]
        offered = self._totals(longer, step + 1)[:, fork.options]
        is_open = open_options(self._endings.kernel.rules, fork, longer)
        best = np.where(is_open, offered, offered[..., :1]).max(axis=2)
        return np.asarray(best.reshape(len(deals), -1, len(fork.before)).sum(axis=1))

    def _settled(self, deals: Deals, groups: int) -> Ints:
        endings, kernel = self._endings, self._endings.kernel
        strengths = strengths_in(deals, self._hands)
        results = results_of(kernel.rules, strengths, kernel.qualifying)
        ended = (endings.kinds(strengths) * len(RESULTS) + results).reshape(groups, -1)
        nets = endings.nets[0].reshape(len(kernel.courses), -1)
        ended += np.arange(groups)[:, None] * nets.shape[1]
        counts = np.bincount(ended.ravel(), minlength=groups * nets.shape[1])
        return counts.reshape(groups, -1) @ nets.T


def open_options(rules: TableRules, fork: Fork, deals: Deals) -> Flags:
    """By deal, course and option: whether the hand so far allows it."""
    hand = hand_so_far(rules, fork.decision.seen)
    strengths = strengths_in(deals, [hand])[hand]
    return np.asarray((fork.options != NO_OPTION) & (strengths[:, None, None] >= fork.needs))
