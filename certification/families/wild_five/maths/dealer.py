"""The dealer's way, for every hand that he can be dealt."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import (
    BINOMIAL,
    BIT_OF_CARD,
    DECK_SIZE,
    JOKER,
    JOKER_BIT,
    RANKS_IN,
    Ints,
    suit_of,
)
from certification.analysis.maths.by_hand import MARKS
from certification.analysis.maths.strength import (
    CATEGORIES,
    CATEGORY_SHIFT,
    rank_number,
    run_masks,
    strength,
)
from rng.compiled import compiled, inlined
from specs.families.wild_five.rules import WildFiveRules

STANDS = -1
_ACTIONS = ("stand", "discard_singleton", "keep_flush_draw", "keep_straight_draw")
_STAND, _DISCARD_SINGLETON, _KEEP_FLUSH_DRAW, _KEEP_STRAIGHT_DRAW = range(len(_ACTIONS))
_ABOVE_EVERY_RANK = 15

# These are tuples, since numba would count references to arrays for each of three million hands.
_Numbers = tuple[int, ...]
_Steps = tuple[tuple[int, int, int], ...]


class DealerHands(NamedTuple):
    """All of them, in groups that share four cards and always end equally strong."""

    four_cards: NDArray[np.uint8]
    fifth_cards: Ints
    """A bit for each card that makes the four a hand of this group."""
    kept: Ints
    """The board that he keeps: the four, or all five if he stands."""
    stands: NDArray[np.bool_]


def dealer_hands(rules: WildFiveRules) -> DealerHands:
    return DealerHands(*_group_hands(*_way(rules)))


def dealer_discard(rules: WildFiveRules, hand: Ints) -> int:
    return _discard(tuple(sorted(map(int, hand))), *_way(rules))[0]


def dealer_keeps(rules: WildFiveRules, hands: Ints) -> Ints:
    """For hands in rising order: a bit for each card that he keeps, and above them his step."""
    return _keeps(hands, *_way(rules))


def qualifying_strength(rules: WildFiveRules) -> int:
    height = CATEGORIES.index(rules.dealer.qualifies_with)
    return height << CATEGORY_SHIFT | rules.slips.qualifying_rank << CATEGORY_SHIFT - 4


def _way(rules: WildFiveRules) -> tuple[_Steps, _Numbers]:
    """The steps as rows of numbers, and the runs that count as outside straights."""
    steps = []
    for step in rules.dealer.way:
        categories = sum(1 << CATEGORIES.index(name) for name in step.categories or CATEGORIES)
        below = step.below if rules.high_singleton == "stand" else None
        limit = rank_number(below) if below else _ABOVE_EVERY_RANK
        steps.append((_ACTIONS.index(step.action), categories, limit))
    # He stands if no step fits. Saying so also spares numba a way with no steps.
    steps.append((_STAND, (1 << len(CATEGORIES)) - 1, _ABOVE_EVERY_RANK))
    runs = run_masks(4) if rules.outside_straight == "any_four" else run_masks(4)[1:-1]
    return tuple(steps), tuple(runs)


@compiled
def _ranks_in(board: int) -> int:
    return suit_of(board, 0) | suit_of(board, 1) | suit_of(board, 2) | suit_of(board, 3)


@inlined
def _five(hand: Ints) -> _Numbers:
    return hand[0], hand[1], hand[2], hand[3], hand[4]


@compiled
def _discard(hand: _Numbers, steps: _Steps, runs: _Numbers) -> tuple[int, int]:
    """The card that goes from a hand in rising order, or STANDS, and the step that decides."""
    board = 0
    for card in hand:
        board |= BIT_OF_CARD[card]
    category = strength(board) >> CATEGORY_SHIFT
    joker = 1 if board & JOKER_BIT else 0
    for step, (action, categories, below) in enumerate(steps):
        if not categories >> category & 1:
            continue
        if action == _STAND:
            return STANDS, step
        choice, suited_after_choice = STANDS, 0
        for card in hand:
            if card == JOKER or (choice != STANDS and card // 4 > choice // 4):
                break
            kept = board ^ BIT_OF_CARD[card]
            ranks = _ranks_in(kept)
            suited = 2  # fewer than three of a suit can never become a flush
            for suit in range(4):
                suited = max(suited, RANKS_IN[suit_of(kept, suit)] + joker)
            fits = False
            if action == _DISCARD_SINGLETON:
                fits = not ranks >> card // 4 & 1 and card // 4 + 2 < below
            elif action == _KEEP_FLUSH_DRAW:
                fits = suited == 4
            else:
                for run in runs:
                    fits |= RANKS_IN[ranks & run] + joker == 4
            if fits and suited > suited_after_choice:
                choice, suited_after_choice = card, suited
        if choice != STANDS or action == _DISCARD_SINGLETON:
            return choice, step
    return STANDS, len(steps)


@compiled
def _keeps(hands: Ints, steps: _Steps, runs: _Numbers) -> Ints:
    kept = np.zeros(len(hands), dtype=np.int64)
    for row, hand in enumerate(hands):
        discard, step = _discard(_five(hand), steps, runs)
        kept[row] = step << MARKS
        for position in range(5):
            kept[row] |= (hand[position] != discard) << position
    return kept


@compiled
def _group_hands(
    steps: _Steps, runs: _Numbers
) -> tuple[NDArray[np.uint8], Ints, Ints, NDArray[np.bool_]]:
    # The groups that discard come first, each at the `subset_index` of its four cards.
    size = BINOMIAL[DECK_SIZE, 4]
    room = size + BINOMIAL[DECK_SIZE, 5]
    four_cards = np.zeros((room, 4), dtype=np.uint8)
    fifth_cards, kept = np.zeros(room, dtype=np.int64), np.zeros(room, dtype=np.int64)
    hand = np.arange(5)
    for _ in range(BINOMIAL[DECK_SIZE, 5]):
        discard, _ = _discard(_five(hand), steps, runs)
        fifth = hand[4] if discard == STANDS else discard
        group = board = place = 0
        for card in hand:
            if card != fifth:
                place += 1
                group += BINOMIAL[card, place]
                board |= BIT_OF_CARD[card]
        if discard == STANDS:
            group, board = size, board | BIT_OF_CARD[fifth]
            size += 1
        for place in range(4):
            four_cards[group, place] = hand[place + (hand[place] >= fifth)]
        fifth_cards[group] |= 1 << fifth
        kept[group] = board
        _advance(hand)
    used = np.flatnonzero(fifth_cards[:size])
    return four_cards[used], fifth_cards[used], kept[used], used >= BINOMIAL[DECK_SIZE, 4]


@inlined
def _advance(hand: Ints) -> None:
    """To the next hand in the order of `subset_index`."""
    place = 0
    while place < 4 and hand[place] + 1 == hand[place + 1]:
        hand[place] = place
        place += 1
    hand[place] += 1
