"""The exact odds of each stage of a recorded round, given the cards that came before it."""

from math import comb

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import Ints, boards_in
from certification.families.table.maths.holdem import counts_against
from certification.families.table.maths.main_game import MainGame
from certification.families.table.maths.ranks import Strengths, ranker_of
from certification.families.table.maths.sets import DECK, Deals, classes_of, classify, every_set
from certification.families.table.maths.showdowns import swept_counts, to_results
from certification.families.table.maths.strategy import cells_of
from rng.compiled import compiled
from specs.families.table.rules import Hand, Places

Chances = NDArray[np.float64]

_MOST_CARDS_TURNED = {0: 5, 1: 5, 2: 5, 3: 4, 4: 3, 5: 2, 6: 1, 7: 0}
"""By the cards already seen. With more, the table of odds would take too long to fill."""
_HANDS_AT_ONCE = 2**20


class HandOdds:
    """What a hand becomes when the rest of its cards are turned, if no others have been seen."""

    def __init__(self, seen: Places, hand: Hand, outcome_of: Ints) -> None:
        """`outcome_of` is by strength."""
        self._seen, self._outcome_of = seen, outcome_of
        self._ranker, self._classes = ranker_of(hand.ranking), classes_of(len(seen))
        self._turned = every_set(len(hand.places) - len(seen))
        self._ways = comb(DECK - len(seen), len(hand.places) - len(seen))
        self._counts = np.zeros((len(self._classes.boards), outcome_of.max() + 1), np.int32)
        self._is_counted = np.zeros(len(self._counts), np.bool_)

    @staticmethod
    def can_count(seen: Places, hand: Hand) -> bool:
        return len(hand.places) - len(seen) <= _MOST_CARDS_TURNED[len(seen)]

    def chances(self, deals: Deals) -> Chances:
        """By round and outcome. A class of hands is counted when it is first met."""
        classes, _ = classify(self._classes, boards_in(deals, self._seen))
        new = np.unique(classes[~self._is_counted[classes]])
        step = max(1, _HANDS_AT_ONCE // len(self._turned))
        for first in range(0, len(new), step):
            some = new[first : first + step]
            strengths = self._ranker.of_each_pair(self._classes.boards[some], self._turned)
            self._counts[some] = _tallied(strengths, self._outcome_of, self._counts.shape[1])
        self._is_counted[new] = True
        return self._counts.take(classes, axis=0) / self._ways


@compiled
def _tallied(strengths: Strengths, outcome_of: Ints, outcomes: int) -> Ints:
    counts = np.zeros((len(strengths), outcomes), np.int64)
    for row in range(len(strengths)):
        for strength in strengths[row]:
            if strength >= 0:
                counts[row, np.uint64(outcome_of[strength])] += 1
    return counts


def showdown_chances(game: MainGame, deals: Deals) -> Chances:
    """By round and result, given every card but the dealer's hidden ones."""
    shape, hand, qualifying = game.shape, game.rules.player_hand, game.kernel.qualifying
    ranker = ranker_of(hand.ranking)
    if shape.is_holdem:
        boards, hers = boards_in(deals, shape.last.rows), boards_in(deals, shape.last.columns)
        counts = counts_against(ranker.table, hand.ranking.size, qualifying, boards, hers)
    else:
        swept = swept_counts(shape, qualifying, game.options.workers)
        counts = swept[tuple(cells_of(shape.last, deals))]
    terms = np.column_stack([counts, np.ones(len(counts))])
    if_not, if_so = to_results(shape.showdowns).astype(np.float64)
    qualifies = ranker.of(boards_in(deals, hand.places)) >= qualifying
    chances: Chances = np.where(qualifies[:, None], terms @ if_so, terms @ if_not)
    return chances / shape.showdowns
