"""Every player hand against every dealer hand and community pair, with card removal.

Fix the community pair, and take the dealer's hands from weakest to strongest while counting how
many so far contain each small set of cards. When the sweep reaches a player's strength,
inclusion-exclusion on those counts gives the weaker dealer hands that share no card with hers.
Her strength depends only on the four cards kept, so all her discards go through as one vector.

Renaming the suits changes nothing, so 182 sweeps serve all 1,378 pairs: a player hand meets
the other pairs of a class by being renamed.
"""

from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from certification.analysis.maths.boards import (
    BIT_OF_CARD,
    DECK_SIZE,
    RENAMINGS,
    Ints,
    subset_index,
    suit_classes,
)
from certification.analysis.maths.strength import strength, strengths
from certification.core.progress import Progress
from certification.core.workers import Workers
from certification.families.wild_five.maths.dealer import DealerHands, dealer_hands
from certification.families.wild_five.maths.showdowns import (
    BELOW,
    COUNTS,
    OPTIONS,
    UNQUALIFIED,
    UP_TO,
    Counts,
    Ladder,
    Scale,
)
from certification.families.wild_five.maths.subset_counts import (
    SubsetCounts,
    add_group,
    count_apart,
    count_apart_by_discard,
    no_hands,
)
from rng.compiled import compiled, inlined
from specs.families.wild_five.rules import WildFiveRules

_MAX_WORKERS = 4  # each has tallies of its own, of about 100 MB


class _Tallies(NamedTuple):
    discarding: Counts
    """By class of four kept cards, band, count and discard."""
    standing: Counts
    """By class of hand and count."""


class _Players(NamedTuple):
    kept: Ints
    """The cards of each class of four."""
    hands: Ints
    """The cards of each class of five, by rising level."""
    first_hand: Ints
    """Where each level starts in `hands`."""


def count_showdowns(
    rules: WildFiveRules, scale: Scale, progress: Progress, workers: Workers
) -> Counts:
    """By class of player hand and option: the three counts of each band in turn."""
    fours, fives, pairs = (suit_classes(size, 1) for size in (4, 5, 2))
    ladder = scale.ladder
    dealt = ladder.number_of[strengths(fives.boards)]
    by_level, first_hand = _sort_by_level(ladder.levels[dealt], ladder.levels[-1] + 1)
    players = _Players(fours.cards, fives.cards[by_level], first_hand)
    dealers = dealer_hands(rules)

    workers = Workers(min(_MAX_WORKERS, workers.count))
    idle: SimpleQueue[_Tallies] = SimpleQueue()
    for _ in range(workers.count):
        shape = (len(fours.cards), scale.band_count, COUNTS, DECK_SIZE)
        idle.put(_Tallies(np.zeros(shape, np.int32), np.zeros((len(dealt), COUNTS), np.int32)))

    def sweep(community: Ints) -> None:
        tallies = idle.get()
        try:
            renamings = _renamings_onto(community)
            _sweep(community, renamings, dealers, players, ladder, no_hands(), tallies)
        finally:
            idle.put(tallies)

    for done, _ in enumerate(workers.map(sweep, pairs.cards, threads=True), start=1):
        progress("Solving the main game", done, len(pairs.cards))

    total = idle.get()
    while not idle.empty():
        for whole, part in zip(total, idle.get(), strict=True):
            whole += part
    standing = total.standing[np.argsort(by_level)]
    return _by_hand(total.discarding, standing, ladder.bands[dealt])


def _renamings_onto(community: Ints) -> Ints:
    """For each pair in this one's class, a renaming that turns it into this one."""
    _, distinct = np.unique(subset_index(RENAMINGS[:, community]), return_index=True)
    return np.argsort(RENAMINGS[distinct], axis=1)


def _by_hand(discarding: Counts, standing: Counts, dealt_bands: Ints) -> Counts:
    hands = suit_classes(5, 1).cards
    class_of, renaming_of = suit_classes(4, 1).members
    undo = np.argsort(RENAMINGS, axis=1)
    counts = np.zeros((len(hands), OPTIONS, *discarding.shape[1:3]), dtype=np.int32)
    for position in range(5):
        kept = subset_index(np.delete(hands, position, axis=1))
        discard = undo[renaming_of[kept], hands[:, position]]
        counts[:, 1 + position] = discarding[class_of[kept], :, :, discard]
    # Whether the dealer qualifies does not depend on how the player's five cards are played.
    standing[:, UNQUALIFIED] = counts[:, 1, :, UNQUALIFIED].sum(axis=1)
    counts[np.arange(len(hands)), 0, dealt_bands] = standing
    return counts.reshape(len(hands), OPTIONS, -1)


@compiled
def _sort_by_level(levels: Ints, level_count: int) -> tuple[Ints, Ints]:
    """The indexes by rising level and where each level starts. A negative level is left out."""
    first = np.zeros(level_count + 2, dtype=np.int64)
    for level in levels:
        if level >= 0:
            first[level + 2] += 1
    for level in range(level_count):
        first[level + 2] += first[level + 1]
    order = np.empty(first[-1], dtype=np.int64)
    for index, level in enumerate(levels):
        if level >= 0:
            order[first[level + 1]] = index
            first[level + 1] += 1
    return order, first[:-1]


@compiled
def _sweep(
    community: Ints,
    renamings: Ints,
    dealers: DealerHands,
    players: _Players,
    ladder: Ladder,
    subsets: SubsetCounts,
    tallies: _Tallies,
) -> None:
    shared = BIT_OF_CARD[community[0]] | BIT_OF_CARD[community[1]]
    in_play = ~(1 << community[0] | 1 << community[1])
    level_count = len(players.first_hand) - 1

    group_levels = np.full(len(dealers.kept), -1)
    for group, board in enumerate(dealers.kept):
        if not board & shared:
            final = board if dealers.stands[group] else board | shared
            group_levels[group] = ladder.levels[ladder.number_of[strength(final)]]
    groups, first_group = _sort_by_level(group_levels, level_count)

    # A draw is a class of four kept cards under one renaming.
    draw_levels = np.full(len(players.kept) * len(renamings), -1)
    draw_bands = np.zeros_like(draw_levels)
    for draw in range(len(draw_levels)):
        board = 0
        for place in range(4):
            card = players.kept[draw // len(renamings), place]
            board |= BIT_OF_CARD[renamings[draw % len(renamings), card]]
        if not board & shared:
            number = ladder.number_of[strength(board | shared)]
            draw_levels[draw], draw_bands[draw] = ladder.levels[number], ladder.bands[number]
    draws, first_draw = _sort_by_level(draw_levels, level_count)

    table = (players, renamings, draw_bands, in_play, subsets, tallies, np.empty(64, np.int32))
    for level in range(level_count):
        if level == ladder.qualifying_level:
            _tally_draws(np.flatnonzero(draw_levels >= 0), UNQUALIFIED, table)
        level_draws = draws[first_draw[level] : first_draw[level + 1]]
        level_groups = groups[first_group[level] : first_group[level + 1]]
        _tally_draws(level_draws, BELOW, table)
        _tally_stands(level, BELOW, BELOW if len(level_groups) else UP_TO, table)
        for group in level_groups:
            add_group(subsets, dealers.four_cards[group], dealers.fifth_cards[group] & in_play)
        _tally_draws(level_draws, UP_TO, table)
        if len(level_groups):
            _tally_stands(level, UP_TO, UP_TO, table)


_Table = tuple[_Players, Ints, Ints, int, SubsetCounts, _Tallies, Counts]


@inlined
def _tally_draws(draws: Ints, count: int, table: _Table) -> None:
    players, renamings, bands, in_play, subsets, tallies, by_discard = table
    for draw in draws:
        kept_class, renaming = draw // len(renamings), renamings[draw % len(renamings)]
        kept = players.kept[kept_class]
        a, b, c, d = renaming[kept[0]], renaming[kept[1]], renaming[kept[2]], renaming[kept[3]]
        count_apart_by_discard(subsets, a, b, c, d, in_play, by_discard)
        tally = tallies.discarding[kept_class, bands[draw], count]
        for discard in range(DECK_SIZE):
            tally[discard] += by_discard[np.uint64(renaming[discard])]


@inlined
def _tally_stands(level: int, first_count: int, last_count: int, table: _Table) -> None:
    players, renamings, _, in_play, subsets, tallies, _ = table
    hands = players.hands
    for hand in range(players.first_hand[level], players.first_hand[level + 1]):
        total = 0
        for each in range(len(renamings)):
            a, b = renamings[each, hands[hand, 0]], renamings[each, hands[hand, 1]]
            c, d = renamings[each, hands[hand, 2]], renamings[each, hands[hand, 3]]
            e = renamings[each, hands[hand, 4]]
            if not (1 << a | 1 << b | 1 << c | 1 << d | 1 << e) & ~in_play:
                total += count_apart(subsets, a, b, c, d, e)
        for count in range(first_count, last_count + 1):
            tallies.standing[hand, count] += total
