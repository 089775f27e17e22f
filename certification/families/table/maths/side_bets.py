"""The exact odds of a side bet. If a fold forfeits it, the main game's best play is taken."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from math import lcm

import numpy as np

from certification.analysis.maths.boards import Ints, class_boards
from certification.families.table.maths.cases import CountedCases
from certification.families.table.maths.choices import UnsolvedError, has_folded
from certification.families.table.maths.completions import (
    blocks_of,
    filled_in_batches,
    ways_to_fill,
)
from certification.families.table.maths.kernel import strengths_in
from certification.families.table.maths.main_game import MainGame, depends_on_play
from certification.families.table.maths.payouts import Payouts, Schedule
from certification.families.table.maths.ranks import Strengths, ranker_of
from certification.families.table.maths.sets import DECK, Deals, cards_on, classes_of
from certification.families.table.maths.solver import grids_of, reach_at
from specs.families.table.rules import Hand, Places, TableRules, TableWager
from specs.families.table.vocabulary import Ranking

_MOST_DEALS = 80_000_000


def side_bet_cases(game: MainGame, bet: TableWager) -> CountedCases:
    rules = game.rules
    if not depends_on_play(rules, bet):
        return unconditional_cases(rules, bet)
    if bet.id in game.counted_with_it:
        return game.cases(bet.id)
    if bet.on_showdown:
        raise UnsolvedError(
            f"{bet.text} is settled by the showdown, and is paid on other cards than the player's,"
            " the board's, or the two together."
        )
    whole = unconditional_cases(rules, bet)
    schedule = whole.payouts.schedules[bet.id]
    chances = [whole.mean(whole.outcomes[bet.id] == x) for x in range(len(schedule.outcomes))]
    for forfeited in _forfeited(game, schedule):
        chances = [chance - lost for chance, lost in zip(chances, forfeited, strict=True)]
        chances[-1] += sum(forfeited)
    total = lcm(*(chance.denominator for chance in chances))
    return _cases(rules, bet, np.array([int(chance * total) for chance in chances]))


def unconditional_cases(rules: TableRules, bet: TableWager) -> CountedCases:
    """As if it stood on a fold. It is not for a bet on the showdown."""
    schedule = Payouts(rules, [bet]).schedules[bet.id]
    if bet.dealer_hand is None:
        hands = hands_by_strength(len(bet.hand.places), bet.hand.ranking)
        counts = np.zeros(len(schedule.outcomes), np.int64)
        np.add.at(counts, _outcomes(schedule, {bet.hand: np.arange(len(hands), dtype="i2")}), hands)
        return _cases(rules, bet, counts)
    first = max(blocks_of(_places(bet), [bet.hand, bet.dealer_hand]), key=len)
    classes = classes_of(len(first))
    deals = np.zeros((len(classes.boards), rules.cards_dealt), np.uint8)
    deals[:, first] = cards_on(classes.boards, len(first))
    return _cases(rules, bet, _outcome_counts(schedule, deals, first, classes.weights))


@cache
def hands_by_strength(cards: int, ranking: Ranking) -> Ints:
    ranker, (boards, weights) = ranker_of(ranking), class_boards(cards, 0)
    return np.bincount(ranker.of(boards), weights, len(ranker.values)).astype(np.int64)


def _places(bet: TableWager) -> set[int]:
    return {*bet.hand.places, *(bet.dealer_hand.places if bet.dealer_hand else ())}


def _cases(rules: TableRules, bet: TableWager, counts: Ints) -> CountedCases:
    """From a count for each outcome, of which the last is a fold."""
    outcomes, once = np.arange(len(counts)), np.ones_like(counts)
    folded, payouts = outcomes == len(counts) - 1, Payouts(rules, [bet])
    every = CountedCases(payouts, 0 * once, folded, {bet.id: outcomes}, {bet.id: once}, once)
    return every.counted(counts)


def _outcomes(schedule: Schedule, strengths: dict[Hand, Strengths]) -> Ints:
    count = len(strengths[schedule.wager.hand])
    return schedule.outcome(np.zeros(count, np.int64), strengths, np.zeros(count, np.bool_))


def _outcome_counts(schedule: Schedule, deals: Deals, known: Places, weights: Ints) -> Ints:
    """Over every way to fill the bet's other places."""
    bet, counts = schedule.wager, np.zeros(len(schedule.outcomes), np.int64)
    hands = [bet.hand, bet.dealer_hand]
    blocks = blocks_of(_places(bet) - set(known), hands)
    ways = ways_to_fill(blocks, DECK - len(known))
    if ways * len(deals) > _MOST_DEALS:
        raise UnsolvedError(f"{bet.text} rests on too many cards to count.")
    for rows, whole in filled_in_batches(deals, known, blocks):
        outcomes = _outcomes(schedule, strengths_in(whole, hands))
        counts += np.bincount(outcomes, weights[rows].repeat(ways), len(counts)).astype(np.int64)
    return counts


def _forfeited(game: MainGame, schedule: Schedule) -> Iterator[list[Fraction]]:
    """For each level with a fold: by outcome, the chance that it is folded away there."""
    bet, reach = schedule.wager, None
    folding = [x.id for x in game.rules.decisions if x.otherwise == "fold"]
    for grid in grids_of(game.shape):
        level, here = grid.level, [fork.decision.id for fork in grid.level.forks]
        if not folding:
            return
        if level.cells > _MOST_DEALS:
            raise UnsolvedError(f"{bet.text} can be forfeited on too many hands to count.")
        reach = reach_at(grid, reach, game.solution.strategy, {})
        folding = [name for name in folding if name not in here]
        courses = level.forks[-1].after
        folds = [n for n, x in enumerate(courses) if has_folded(x) and x[-1].decision in here]
        times = reach[:, folds].sum(axis=1, dtype=np.int64) * grid.weights[:, None]
        rows, columns = np.nonzero(times)
        if not len(rows):
            continue
        deals = np.zeros((len(rows), game.rules.cards_dealt), np.uint8)
        for places, boards in (
            (level.rows, grid.boards[rows]),
            (level.columns, grid.columns[columns]),
        ):
            if len(blocks_of(places, [bet.hand, bet.dealer_hand])) > 1:
                raise UnsolvedError(f"{bet.text} is on only a part of the cards seen at a fold.")
            deals[:, places] = cards_on(boards, len(places))
        counts = _outcome_counts(schedule, deals, level.rows + level.columns, times[rows, columns])
        folded = Fraction(
            int(times.sum()), int(reach.sum(axis=(1, 2), dtype=np.int64) @ grid.weights)
        )
        yield [folded * count / int(counts.sum()) for count in counts.tolist()]
