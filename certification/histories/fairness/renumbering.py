"""Whether a history's ids may have been given after its rows were sorted.

Where times do not bear the ids out, a sort can make a fair game look as if it followed its own
results. A cheat can leave the same signs, so they turn a failure into a doubt and never a pass.
"""

from collections.abc import Callable, Iterator

import numpy as np

from certification.account import narrowing
from certification.findings import Finding
from certification.histories.fairness.dealing import Dealing
from certification.histories.fairness.sequence import PlayOrder, order_of
from certification.histories.fairness_tests import Fairness
from certification.rounds import NO_CARD, Rounds
from rng.battery.tails import Array

_SEQUENCE = "history.adaptation.sequence"
_REMEDY = "Obtain an export with the exact time of each round."
_ROUNDS_LOOKED_AT = 8_192
_TELLING = 3
"""In roots of the number of steps, which is about five standard deviations."""
_ALIKE = 0.25
"""The correlation of one round's being won with the next's."""


def judged_in_order(
    judge: Callable[[PlayOrder], Fairness], dealing: Dealing, rounds: Rounds, rows: Array
) -> Fairness:
    """A failure that needs the order of the ids stands only if no sort would explain it."""
    order = order_of(rounds, rows)
    fairness = judge(order)
    if not _rests_on_ids(rounds, order):
        return fairness
    sort = _sign_of_a_sort(dealing, rounds, order.rows)
    doubt = f"the rows seem to have been sorted by {sort} before they were numbered"
    if not _failures(fairness):
        if sort:
            message = f"Whether the deal follows earlier results, or changes over time: {doubt}."
            fairness.findings.append(narrowing(_SEQUENCE, message, _REMEDY))
        return fairness
    if not sort:
        if _failures(judge(_newest_first(rounds, order))):
            return fairness
        doubt = "nothing is amiss if the rows were numbered from the newest to the oldest"
    return _with_doubts(judge(order_of(rounds, rows, use_ids=False)), fairness, doubt)


def _failures(fairness: Fairness) -> dict[str, Finding]:
    return {finding.id: finding for finding in fairness.findings if finding.verdict == "fail"}


def _with_doubts(proved: Fairness, by_ids: Fairness, doubt: str) -> Fairness:
    """What fails only in the order of the ids is inconclusive, and is still shown."""
    doubted = {x: y for x, y in _failures(by_ids).items() if x not in _failures(proved)}
    for place, finding in enumerate(proved.findings):
        if failure := doubted.get(finding.id):
            message = (
                f"{failure.message} That takes the ids for the order of play. It is no failure,"
                f" since no times prove that order, and {doubt}."
            )
            proved.findings[place] = Finding(finding.id, "inconclusive", message, _REMEDY)
    assert proved.summary
    assert by_ids.summary
    for departure in by_ids.summary.departures:
        if f"history.{departure.test.partition('.')[0]}" in doubted:
            departure.verdict = "inconclusive"
            proved.summary.departures.append(departure)
    return proved


def _rests_on_ids(rounds: Rounds, order: PlayOrder) -> bool:
    """Whether most rounds are put after the one before by their ids alone."""
    if order.by != "ids":
        return False
    return not order.timed or bool((np.diff(rounds.instant[order.rows]) == 0).mean() > 0.5)


def _newest_first(rounds: Rounds, order: PlayOrder) -> PlayOrder:
    """The order of play if the ids ran backwards, as far as the times allow it."""
    rows = order.rows[::-1]
    if order.timed:
        rows = rows[np.argsort(rounds.instant[rows], kind="stable")]
    return order._replace(rows=rows)


def _sign_of_a_sort(dealing: Dealing, rounds: Rounds, rows: Array) -> str:
    """What rows in this order seem to have been sorted by, or nothing."""
    if _follow_their_results(dealing, rounds, rows):
        return "their results"
    players = rounds.player.codes[rows]
    count = len(np.unique(players))
    # Of the rounds whose player had played before, most come straight after one of theirs.
    if count > 1 and 2 * (np.diff(players) == 0).sum() > len(rows) - count:
        return "player"
    for bet in dealing.bets(rounds):
        steps = np.diff(bet.values[rows])
        if (steps > 0).any() != (steps < 0).any():
            return bet.name
    some = rounds[rows[:: -(-len(rows) // _ROUNDS_LOOKED_AT)]]
    for cards in _leading_cards(dealing, some):
        cards = cards[cards != NO_CARD]
        if 2 * (np.diff(cards) == 0).sum() > len(cards):
            return "their cards"
    return ""


def _follow_their_results(dealing: Dealing, rounds: Rounds, rows: Array) -> bool:
    """A sort within small groups leaves more falls than rises, and one in large groups, runs."""
    paid, staked = rounds.paid_minor[rows], rounds.staked_minor[rows]
    steps = np.sign(np.diff(paid / staked.clip(1)))
    if abs(steps.sum()) > _TELLING * np.count_nonzero(steps) ** 0.5:
        return True
    for won in (dealing.wins(rounds)[rows] > 0, paid > staked):
        excess = won - won.mean()
        if excess[1:] @ excess[:-1] > _ALIKE * (excess @ excess):
            return True
    return False


def _leading_cards(dealing: Dealing, rounds: Rounds) -> Iterator[Array]:
    """The first card of each of a round's cells, by which a spreadsheet would sort it."""
    cards = dealing.first_cards(rounds)
    yield cards[:, 0]
    if (chosen := dealing.chosen(rounds)) is not None:
        yield cards[np.arange(len(cards)), chosen.argmax(axis=1)][chosen.any(axis=1)]
    for draw in dealing.draws(rounds[rounds.played]) if rounds.played.any() else ():
        firsts = slice(None) if draw.times is None else np.cumsum(draw.times) - draw.times
        yield draw.cards[firsts, 0]
