"""How a showdown can end, and what each ending is worth.

A way to play a hand is first counted by band: the player's final Bonus line, and whether that
hand would qualify. For each band three counts of the dealer's hands say all that matters.
"""

from dataclasses import dataclass
from functools import cache
from math import comb
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import DECK_SIZE, Ints, suit_classes
from certification.analysis.maths.strength import CATEGORIES, CATEGORY_SHIFT, strengths
from certification.families.wild_five.maths.dealer import qualifying_strength
from certification.families.wild_five.maths.side_bets import lines_of
from rng.compiled import compiled
from specs.families.wild_five.rules import WildFiveRules, whole_pay
from specs.kickers import ranks_compared

COMMUNITY_PAIRS = comb(DECK_SIZE - 5, 2)
SHOWDOWNS = COMMUNITY_PAIRS * comb(DECK_SIZE - 7, 5)
"""The community pairs and dealer hands that one player hand can meet. It fits in 31 bits."""
OPTIONS = 6
"""Stand, or discard one of the five cards in rising order."""
BELOW, UP_TO, UNQUALIFIED = range(3)
"""The three counts: weaker dealer hands, those no stronger, and those that do not qualify."""
COUNTS = 3
FOLD_NET_ANTES = -2
RESULTS: tuple[Literal["win", "tie", "loss"], ...] = ("loss", "tie", "win")

Counts = NDArray[np.int32]


class Ending(NamedTuple):
    result: Literal["win", "tie", "loss"]
    qualified: bool
    line: int | None = None
    """The Bonus line of a win, if it has one."""


class Ladder(NamedTuple):
    """Every strength, numbered in rising order, with what the rules make of it."""

    number_of: NDArray[np.int16]
    levels: Ints
    """Hands on one level tie."""
    bands: Ints
    qualifying_level: int


@dataclass(frozen=True, eq=False)
class Scale:
    ladder: Ladder
    endings: tuple[Ending, ...]
    to_endings: Ints
    """From counts by band to counts by ending, but for the last: all that remains."""

    @property
    def band_count(self) -> int:
        return len(self.to_endings) // COUNTS


def _levels(kickers: str) -> Ints:
    keys = []
    for strength in every_strength().tolist():
        height = strength >> CATEGORY_SHIFT
        ranks = [strength >> shift & 15 for shift in range(CATEGORY_SHIFT - 4, -1, -4)]
        distinct = tuple(dict.fromkeys(filter(None, ranks)))
        keys.append((height, ranks_compared(kickers, CATEGORIES[height], distinct)))
    level_of = {key: level for level, key in enumerate(sorted(set(keys)))}
    return np.array([level_of[key] for key in keys])


def _outranked(levels: Ints, height: int) -> Ints:
    """With the category of this height put under the one below it."""
    heights = every_strength() >> CATEGORY_SHIFT
    heights = heights - (heights == height) + (heights == height - 1)
    return np.unique(heights * len(levels) + levels, return_inverse=True)[1]


def scale_of(rules: WildFiveRules) -> Scale:
    every, table = every_strength(), rules.pay_tables["bonus"]
    qualifies = every >= qualifying_strength(rules)
    kinds, bands = np.unique(lines_of(every, table) * 2 + qualifies, return_inverse=True)
    levels = every >> CATEGORY_SHIFT if rules.ties == "category" else np.arange(len(every))
    if rules.kickers and rules.ties != "category":
        levels = _levels(rules.kickers)
    if rules.slips.outranked:
        levels = _outranked(levels, CATEGORIES.index(rules.slips.outranked))

    lines = [*range(len(table)), None]
    endings = [Ending("win", qualified, line) for line in lines for qualified in (True, False)]
    endings += [Ending("tie", True), Ending("tie", False), Ending("loss", False)]
    to_endings = np.zeros((len(kinds), COUNTS, len(endings)), dtype=np.int64)
    for band, kind in enumerate(kinds.tolist()):
        line = lines[kind // 2]
        if kind % 2:  # a hand that would qualify beats every hand that does not
            shares = {
                Ending("win", False, line): (0, 0, 1),
                Ending("win", True, line): (1, 0, -1),
                Ending("tie", True): (-1, 1, 0),
            }
        else:
            shares = {
                Ending("win", False, line): (1, 0, 0),
                Ending("tie", False): (-1, 1, 0),
                Ending("loss", False): (0, -1, 1),
            }
        for ending, share in shares.items():
            to_endings[band, :, endings.index(ending)] = share
    number_of = np.zeros(every[-1] + 1, dtype=np.int16)
    number_of[every] = np.arange(len(every))
    return Scale(
        Ladder(number_of, levels, bands, int(levels[qualifies].min())),
        (*endings, Ending("loss", True)),
        to_endings.reshape(-1, len(endings)),
    )


def by_ending(scale: Scale, by_band: Ints, hands: int) -> list[int]:
    """From the three counts of each band in turn, summed over some player hands."""
    counted: list[int] = (by_band @ scale.to_endings).tolist()
    return [*counted, hands * SHOWDOWNS - sum(counted)]


def total_net_antes(rules: WildFiveRules, scale: Scale, by_band: Counts) -> Ints:
    """Summed over all showdowns. The last axis turns from counts by band to Play sizes."""
    net = np.array(
        [[sum(net_antes(rules, x, size)) for size in rules.play_multiples] for x in scale.endings]
    )
    worth = scale.to_endings @ (net[:-1] - net[-1])
    totals = _product(by_band.reshape(-1, len(worth)), np.ascontiguousarray(worth.T))
    totals += SHOWDOWNS * net[-1]
    return totals.reshape(*by_band.shape[:-1], -1)


@compiled
def _product(rows: Counts, columns: Ints) -> Ints:
    """numpy's own product of integers would first copy all the counts into 64 bits."""
    products = np.empty((len(rows), len(columns)), np.int64)
    for row in range(len(rows)):
        for column in range(len(columns)):
            total = 0
            for term in range(rows.shape[1]):
                total += rows[row, term] * columns[column, term]
            products[row, column] = total
    return products


def net_antes(rules: WildFiveRules, ending: Ending, multiple: int) -> tuple[int, int, int]:
    """What Ante, Play and Bonus each win or lose, in antes and before any cap."""
    nets = _as_written(rules, ending, multiple)
    if ending.qualified or not rules.slips.unqualified:
        return nets
    by_result = {
        str(x): _as_written(rules, Ending(x, True, ending.line), multiple) for x in RESULTS
    }
    ante, play, bonus = (
        by_result.get(rules.slips.unqualified.get((wager, ending.result), ""), nets)[place]
        for place, wager in enumerate(("ante", "play", "bonus"))
    )
    return ante, play, bonus


def _as_written(rules: WildFiveRules, ending: Ending, multiple: int) -> tuple[int, int, int]:
    if ending.result == "tie" or (not ending.qualified and rules.unqualified_dealer == "all_push"):
        return 0, 0, 0
    if ending.result == "loss":
        return -1 if ending.qualified else 0, -multiple, -1
    ante, play = (whole_pay(rules.pay_tables[wager][0]) for wager in ("ante", "play"))
    bonus = 0 if ending.line is None else whole_pay(rules.pay_tables["bonus"][ending.line])
    return ante if ending.qualified else 0, play * multiple, bonus


@cache
def every_strength() -> Ints:
    return np.unique(strengths(suit_classes(5, 1).boards))
