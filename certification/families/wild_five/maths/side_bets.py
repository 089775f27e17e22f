"""Wild 5 and Wild 7, over every hand."""

from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from certification.analysis.maths.boards import (
    BIT_OF_CARD,
    JOKER_BIT,
    Ints,
    class_boards,
    suit_classes,
)
from certification.analysis.maths.strength import (
    CATEGORIES,
    CATEGORY_SHIFT,
    first_hit,
    meets,
    run_masks,
    strengths,
)
from certification.analysis.maths.wager import NOTHING, Odds, PayOutcome
from specs.families.wild_five.rules import SEVEN_CARD_STRAIGHT_FLUSH, WildFiveRules, whole_pay
from specs.model import PayLine

_RUN_OF_SEVEN = 1 << 24
"""Marks a strength, above its category, when all seven cards are a straight flush."""
_STRAIGHT_FLUSH = CATEGORIES.index("straight_flush") << CATEGORY_SHIFT
_KIND_SHIFT = 12
"""A pay line sees only a strength's kind: its mark, its category and its first two ranks."""
_KINDS = 2 * _RUN_OF_SEVEN >> _KIND_SHIFT
_BOARDS_AT_A_TIME = 2**17


def wild_5_odds(rules: WildFiveRules) -> Odds:
    hands, table = suit_classes(5, 1), rules.pay_tables["wild_5"]
    lines = lines_of(strengths(hands.boards), table)
    return _odds(table, lines, hands.weights, [Fraction(whole_pay(line) + 1) for line in table])


def wild_7_odds(rules: WildFiveRules) -> Odds:
    (marked, weights), table = _seven_card_hands(), rules.pay_tables["wild_7"]
    returns = [Fraction(wild_7_return_minor(rules, x), rules.wild_7_price_minor) for x in table]
    return _odds(table, lines_of(marked, table), weights, returns)


def wild_7_lines_after(rules: WildFiveRules, wild_5_line: int) -> tuple[int, ...]:
    """Over the hands on one Wild 5 line, each with every community pair."""
    return _lines_after(rules.pay_tables["wild_5"], wild_5_line, rules.pay_tables["wild_7"])


@cache
def _lines_after(
    wild_5: tuple[PayLine, ...], line: int, wild_7: tuple[PayLine, ...]
) -> tuple[int, ...]:
    hands = suit_classes(5, 1)
    rows = np.flatnonzero(lines_of(strengths(hands.boards), wild_5) == line)
    pairs = np.array([first | second for first, second in combinations(BIT_OF_CARD.tolist(), 2)])
    by_kind = np.zeros(_KINDS)
    for some in np.array_split(rows, len(rows) // 500 + 1):
        hand, pair = np.nonzero(hands.boards[some, None] & pairs == 0)
        marked = marked_strengths(hands.boards[some][hand] | pairs[pair])
        by_kind += np.bincount(marked >> _KIND_SHIFT, hands.weights[some][hand], _KINDS)
    lines = _line_of_each_kind(wild_7)
    return tuple(np.bincount(lines, by_kind, len(wild_7) + 1).astype(np.int64).tolist())


def wild_7_return_minor(rules: WildFiveRules, line: PayLine) -> int:
    stake_back_minor = rules.wild_7_price_minor if rules.wild_7_stake == "returned" else 0
    return whole_pay(line) * rules.currency.minor_per_unit + stake_back_minor


def lines_of(marked: Ints, table: tuple[PayLine, ...]) -> Ints:
    """Each strength's place in a pay table, or the number of lines if it hits none."""
    return _line_of_each_kind(table).take(marked >> _KIND_SHIFT)


@lru_cache(maxsize=16)
def _line_of_each_kind(table: tuple[PayLine, ...]) -> Ints:
    marked = np.arange(_KINDS) << _KIND_SHIFT
    if not table:
        return np.zeros_like(marked)
    plain = marked & _RUN_OF_SEVEN - 1
    return first_hit(
        [
            marked != plain
            if line.when.category == SEVEN_CARD_STRAIGHT_FLUSH
            else meets(plain, line.when)
            for line in table
        ]
    )


def marked_strengths(sevens: Ints) -> Ints:
    """The strengths of seven-card boards, with runs of seven marked."""
    marked = strengths(sevens)
    strong = np.flatnonzero(marked >= _STRAIGHT_FLUSH)
    marked[strong[np.isin(sevens[strong], _runs_of_seven())]] |= _RUN_OF_SEVEN
    return marked


@cache
def _runs_of_seven() -> Ints:
    runs = []
    for run in (run << 16 * suit for run in run_masks(7) for suit in range(4)):
        runs += [run, *(run ^ 1 << bit | JOKER_BIT for bit in range(64) if run >> bit & 1)]
    return np.array(runs)


@cache
def _seven_card_hands() -> tuple[Ints, Ints]:
    """Each kind of marked strength, with its number of hands."""
    boards, weights = class_boards(7, 1)
    hands = np.zeros(_KINDS, np.int64)
    for start in range(0, len(boards), _BOARDS_AT_A_TIME):
        some = slice(start, start + _BOARDS_AT_A_TIME)
        np.add.at(hands, marked_strengths(boards[some]) >> _KIND_SHIFT, weights[some])
    occurring = np.flatnonzero(hands)
    return occurring << _KIND_SHIFT, hands[occurring]


def _odds(table: tuple[PayLine, ...], lines: Ints, weights: Ints, returns: list[Fraction]) -> Odds:
    ids = [*(line.id for line in table), NOTHING]
    counts = [int(weights[lines == index].sum()) for index in range(len(ids))]
    return Odds(tuple(map(PayOutcome, ids, counts, [*returns, Fraction()])))
