"""Every way to play one hand, by going through every dealer hand and community pair.

It uses no inclusion-exclusion and no symmetry, so it is also the check on the sweep.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import (
    BIT_OF_CARD,
    DECK_SIZE,
    JOKER,
    Ints,
    bits_in,
    board_of,
)
from certification.analysis.maths.strength import strength, strengths
from certification.core.workers import Workers
from certification.families.wild_five.maths.dealer import DealerHands, dealer_hands
from certification.families.wild_five.maths.showdowns import (
    BELOW,
    COUNTS,
    FOLD_NET_ANTES,
    OPTIONS,
    SHOWDOWNS,
    UNQUALIFIED,
    UP_TO,
    Counts,
    Ladder,
    Scale,
    scale_of,
    total_net_antes,
)
from rng.compiled import compiled
from specs.families.wild_five.rules import WildFiveRules

_RANKS = 14
"""The joker is the last."""
_SUIT_TALLY = np.array([1 << 4 * (card % 4) for card in range(JOKER)] + [0x1111])
"""Summed over cards, this counts each suit in one hex digit. The joker counts for every suit."""
_THREE_IN_EACH_SUIT, _EIGHT_IN_ANY_SUIT = 0x3333, 0x8888


class _Likeness(NamedTuple):
    """Of each group of dealer hands, to save ranking the same ranks again and again."""

    kinds: NDArray[np.uint16]
    """Groups of one kind end equally strong, unless they make a flush."""
    suits: NDArray[np.uint16]
    """A tally that starts from three, so that five of a suit set the top bit of its digit."""


class Way(NamedTuple):
    multiple: int
    """The Play in antes: 0 to fold."""
    discard: int | None
    ev: Fraction


_every_dealer_hand = lru_cache(maxsize=1)(dealer_hands)


def prepare_tables(rules: WildFiveRules) -> None:
    """Do now what every hand will need."""
    scale_of(rules)
    _every_dealer_hand(rules)


def ranked_ways(
    rules: WildFiveRules, hand: Sequence[int], workers: Workers = Workers()
) -> list[Way]:
    """Best first, and equal ones in the order of `best_plays`."""
    scale = scale_of(rules)
    net = total_net_antes(rules, scale, count_one_hand(rules, scale, hand, workers))
    ways = [Way(0, None, Fraction(FOLD_NET_ANTES))]
    for size, multiple in enumerate(rules.play_multiples):
        for option, discard in enumerate([None, *sorted(hand)]):
            ways.append(Way(multiple, discard, Fraction(int(net[option, size]), SHOWDOWNS)))
    return sorted(ways, key=lambda way: -way.ev)


def count_one_hand(
    rules: WildFiveRules, scale: Scale, hand: Sequence[int], workers: Workers = Workers()
) -> Counts:
    """By option: the three counts of each band in turn."""
    board, every = board_of(hand), _every_dealer_hand(rules)
    possible = every.kept & board == 0
    dealers = DealerHands(*(column[possible] for column in every))
    dealers.fifth_cards[:] &= ~sum(1 << card for card in hand)
    kept = np.array([board, *(board ^ board_of([card]) for card in sorted(hand))])
    likeness = _likeness(dealers, scale.ladder)

    def against(community: tuple[int, int]) -> Counts:
        counts = np.zeros((OPTIONS, scale.band_count, COUNTS), dtype=np.int32)
        _count(kept, *community, dealers, likeness, scale.ladder, counts)
        return counts

    pairs = combinations((card for card in range(DECK_SIZE) if card not in hand), 2)
    by_pair = list(workers.local.map(against, pairs, threads=True))
    total: Counts = np.sum(by_pair, axis=0, dtype=np.int32)
    return total.reshape(OPTIONS, -1)


def _likeness(dealers: DealerHands, ladder: Ladder) -> _Likeness:
    cards = dealers.four_cards.astype(np.int64)
    kinds = cards // 4 @ _RANKS ** np.arange(4)
    suits = _SUIT_TALLY[cards].sum(axis=1) + _THREE_IN_EACH_SUIT
    # A dealer who stands takes no community card, so his strength is all that matters.
    standing = strengths(dealers.kept[dealers.stands])
    kinds[dealers.stands] = _RANKS**4 + ladder.number_of[standing].astype(np.int64)
    suits[dealers.stands] = 0
    return _Likeness(kinds.astype(np.uint16), suits.astype(np.uint16))


@compiled
def _count(
    kept: Ints,
    first: int,
    second: int,
    dealers: DealerHands,
    likeness: _Likeness,
    ladder: Ladder,
    counts: Counts,
) -> None:
    shared = BIT_OF_CARD[first] | BIT_OF_CARD[second]
    in_play = ~(1 << first | 1 << second)
    weaker_than = np.zeros(ladder.levels[-1] + 2, dtype=np.int64)
    shared_suits = _SUIT_TALLY[first] + _SUIT_TALLY[second]
    level_of_kind = np.full(_RANKS**4 + len(ladder.levels), -1, dtype=np.int16)
    boards, stands, fifth_cards = dealers.kept, dealers.stands, dealers.fifth_cards
    kinds, suits = likeness
    for group in range(len(boards)):
        if not boards[group] & shared:
            is_flush = (suits[group] + shared_suits) & _EIGHT_IN_ANY_SUIT
            level = level_of_kind[kinds[group]]
            if is_flush or level < 0:
                final = boards[group] if stands[group] else boards[group] | shared
                level = ladder.levels[ladder.number_of[strength(final)]]
                if not is_flush:
                    level_of_kind[kinds[group]] = level
            weaker_than[np.uint64(level + 1)] += bits_in(fifth_cards[group] & in_play)
    weaker_than = np.cumsum(weaker_than)
    for option in range(OPTIONS):
        number = ladder.number_of[strength(kept[option] | (shared if option else 0))]
        level, band = ladder.levels[number], ladder.bands[number]
        counts[option, band, BELOW] = weaker_than[level]
        counts[option, band, UP_TO] = weaker_than[level + 1]
        counts[option, band, UNQUALIFIED] = weaker_than[ladder.qualifying_level]
