"""Whether an export has sorted cards that were turned at different times.

The pays do not depend on their order, but the odds do. An honest up card would look like the lowest
of five, and nobody can tell what the player had seen when she chose.
"""

from itertools import permutations

import numpy as np

from certification.families.table.layout import COLUMN_OF_HOLDER
from certification.rounds import NO_CARD, Rounds, Small
from game.cards import RANK_NAMES
from specs.families.table.rules import TableRules

_LEAST_ROUNDS, _ROUNDS_LOOKED_AT = 100, 5_000
_NEARLY_ALL = 0.9
"""Even two cards are in any one order in under two rounds of three."""


def sorted_columns(rules: TableRules, rounds: Rounds) -> list[str]:
    found = []
    some = slice(None, None, max(1, len(rounds) // _ROUNDS_LOOKED_AT))
    for holder, places in rules.places.items():
        if any(0 < len(set(places) & set(each.seen)) < len(places) for each in rules.decisions):
            cards = rounds.cards(COLUMN_OF_HOLDER[holder])[some]
            whole = cards[cards.min(axis=1) != NO_CARD]
            if len(whole) >= _LEAST_ROUNDS and _is_sorted(whole):
                found.append(COLUMN_OF_HOLDER[holder])
    return found


def _is_sorted(cards: Small) -> bool:
    """By rank with the ace high or low, by name, or by the suits in any order."""
    ranks, suits = np.divmod(cards.astype(np.int64), 4)
    by_name = np.argsort(np.argsort(list(RANK_NAMES)))[ranks]
    by_suit = (np.array(order)[suits] for order in permutations(range(4)))
    for key in (ranks, (ranks + 1) % 13, by_name, *by_suit):
        steps = np.diff(key, axis=1)
        if max((steps >= 0).all(axis=1).mean(), (steps <= 0).all(axis=1).mean()) > _NEARLY_ALL:
            return True
    return False
