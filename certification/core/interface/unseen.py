"""What the families share in saying how usual a choice was, and which cards it had not seen."""

import numpy as np

from certification.core.interface.odds import Array
from certification.core.interface.rounds import NO_CARD, Flags, Integers, Small


def above_the_usual(boldness: Array, hands: Integers) -> Array:
    """For choices that run from timid at 0 to bold at 1. `hands` has a class for each round."""
    usual = np.bincount(hands, boldness) / np.bincount(hands).clip(1)
    return np.asarray(boldness - usual[hands])


def rarity(choices: Integers, hands: Integers) -> Array:
    """For choices in no order: the share of such hands that were played otherwise."""
    alike = hands * (int(choices.max()) + 1) + choices
    return np.asarray(1 - np.bincount(alike)[alike] / np.bincount(hands)[hands])


def where_recorded(cards: Small, is_sure: Flags) -> Integers:
    """The rounds in which these cards can be tested, given those that were sure to turn them.

    The others count only if they all show them, since what an export shows may depend on the cards.
    """
    if cards.min(initial=0) != NO_CARD:
        return np.arange(len(cards))
    rows = np.flatnonzero(is_sure)
    return rows if cards.take(rows, axis=0).min(initial=0) != NO_CARD else rows[:0]
