"""Whether an export has sorted its rows or its cards. A test must not blame the game for that."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from certification.audit.fairness.arranged import hands_sorted_by, is_sorted
from certification.audit.fairness.carried import Trend
from certification.audit.fairness.sample import Sample
from certification.audit.fairness.sequence import PlayOrder, order_by_ids, order_by_times
from certification.audit.fairness.survey import Players, Survey, bet_columns, result_columns
from certification.core.interface.odds import Array, NullModel
from certification.core.interface.rounds import NO_CARD, Rounds
from certification.core.scratch import Scratch

_ROUNDS_FOR_ROWS, _ROUNDS_FOR_HANDS = 8_192, 60_000
"""So many, spread over the history, are enough to show each kind of sort."""
_SIGN_TEST_LIMIT = 3
"""In roots of the number of steps, which is about five standard deviations."""
_MOST_AUTOCORRELATION = 0.25
"""Of one round's being won with the next's."""


class Sorting(NamedTuple):
    """What an export has done to rounds that are taken in some order."""

    order: PlayOrder
    rows_by: str
    """What the rows seem to have been sorted by before they were numbered, if that matters."""
    hands_by: str
    """What the first cards are arranged by, so that their order cannot be tested."""
    columns: list[str]
    """The sorted ones among those whose odds need their order, so that only deals can be tested."""


def order_of(sample: Sample, survey: Survey, scratch: Scratch) -> PlayOrder:
    """The ids give it, unless the times contradict them or the results run in their order."""
    by_ids = order_by_ids(sample, survey, scratch)
    if by_ids and not _run_by_result(by_ids.sample):
        return by_ids
    return order_by_times(sample, survey, scratch)


def sorting_of(model: NullModel, order: PlayOrder, players: Players) -> Sorting:
    spread = order.sample.spread(_ROUNDS_FOR_HANDS)
    return Sorting(
        order,
        rows_by=_rows_sorted_by(model, order.sample, spread, players) if order.rests_on_ids else "",
        hands_by=hands_sorted_by(model, spread),
        columns=[x for x in model.ordered_columns if is_sorted(spread.cards(x))],
    )


def _run_by_result(sample: Sample) -> bool:
    """In real play a result rises about as often as it falls, and seldom stays the same."""
    trends = [Trend(), Trend(), Trend()]
    for rounds in sample.blocks("paid_minor", "staked_minor"):
        paid, staked = rounds.paid_minor, rounds.staked_minor
        for trend, results in zip(
            trends, (paid, paid - staked, paid / staked.clip(1)), strict=True
        ):
            trend.add(results)
    return any(
        4 * min(x.rises, x.falls) < max(x.rises, x.falls) or x.changes < sample.rounds // 20
        for x in trends
    )


def _rows_sorted_by(model: NullModel, sample: Sample, spread: Rounds, players: Players) -> str:
    if _follow_their_results(model, sample):
        return "their results"
    bets: dict[str, Trend] = defaultdict(Trend)
    changes_of_player, last_player = -1, object()
    balances = [name for name in sample.spool.names if name == "balances_minor"]
    for rounds in sample.blocks("player", *balances, *bet_columns(sample.spool)):
        names = rounds.batch["player"]
        changes_of_player += int(np.count_nonzero(np.diff(names.indices.fill_null(-1))))
        changes_of_player += names[0].as_py() != last_player
        last_player = names[-1].as_py()
        for bet in model.bets(rounds):
            bets[bet.name].add(bet.values)
        if balances:
            for when, values in zip(("before", "after"), rounds.balances_minor.T, strict=True):
                bets[f"the balance {when} each round"].add(values)
    # Of the rounds whose player had played before, most come straight after one of theirs.
    if (
        players.number > 1
        and 2 * (sample.rounds - 1 - changes_of_player) > sample.rounds - players.number
    ):
        return "player"
    for name, trend in bets.items():
        if bool(trend.rises) != bool(trend.falls):
            return name
    step = -(-len(spread) // _ROUNDS_FOR_ROWS)
    for cards in _leading_cards(model, spread[np.arange(0, len(spread), step)]):
        ranks = cards[cards != NO_CARD] // 4
        if 2 * (np.diff(ranks) == 0).sum() > len(ranks):
            return "their cards"
    return ""


def _follow_their_results(model: NullModel, sample: Sample) -> bool:
    """A difference-sign test finds a sort in small groups, and autocorrelation one in large."""
    returns, kinds_of_win, wins = Trend(), (Trend(), Trend()), np.zeros(2)
    for rounds in sample.blocks(*result_columns(sample.spool)):
        paid, staked = rounds.paid_minor, rounds.staked_minor
        returns.add(paid / staked.clip(1))
        for kind, won in enumerate((model.wins_minor(rounds) > 0, paid > staked)):
            kinds_of_win[kind].add(won)
            wins[kind] += np.count_nonzero(won)
    if abs(returns.rises - returns.falls) > _SIGN_TEST_LIMIT * returns.changes**0.5:
        return True
    # Two rounds in turn differ less often than chance gives, by the share of their correlation.
    by_chance = 2 * wins * (1 - wins / sample.rounds)
    changes = np.array([trend.changes for trend in kinds_of_win])
    return bool((changes < (1 - _MOST_AUTOCORRELATION) * by_chance).any())


def _leading_cards(model: NullModel, rounds: Rounds) -> Iterator[Array]:
    """The cards by which a cell could be sorted: one in any place, its lowest or its highest."""
    cards = model.first_cards(rounds)
    yield from (*cards.T, cards.min(axis=1), cards.max(axis=1))
    if (chosen := model.chosen(rounds)) is not None:
        yield cards[np.arange(len(cards)), chosen.argmax(axis=1)][chosen.any(axis=1)]
    for draw in model.draws(rounds[rounds.played]) if rounds.played.any() else ():
        firsts = slice(None) if draw.trials is None else np.cumsum(draw.trials) - draw.trials
        cards = draw.cards[firsts]
        yield from (*cards.T, cards.min(axis=1), cards.max(axis=1))
