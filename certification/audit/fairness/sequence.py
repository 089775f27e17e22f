"""The order in which a history's rounds were played, as far as it can be proved.

The order of a file is never taken for it. An export may be sorted by anything, and a test that
took a later round for an earlier one would blame the game for what players do after a win.
"""

from typing import NamedTuple

import numpy as np

from certification.audit.fairness.sample import negligible
from certification.core.interface.odds import Array
from certification.core.interface.rounds import UNNAMED, Rounds
from certification.ingest.times import NO_TIME

_LONGEST_ROUND = 600_000_000
"""In microseconds: how far ids given at the deal may disagree with times taken at the end."""
_SAFE_LAG = 30
_CRITICAL_SCORE = 3
"""In standard deviations, for the covariance of a win with the wait before its round."""


class PlayOrder(NamedTuple):
    rows: Array
    """The rounds, earliest first. Those that cannot be told apart are in a random order."""
    earlier: Array
    """For each of those: how many rounds are known to have come before it."""
    by: str
    """What gives the order: "ids", "times" or nothing."""
    timed: bool
    """Whether the times are complete enough to test against."""
    rests_on_ids: bool = False
    """Whether most rounds are put after the one before by their ids alone."""


def order_by_ids(rounds: Rounds, rows: Array) -> PlayOrder | None:
    """None if the ids are not numbered, or if the times contradict them."""
    if (rounds.id_order[rows] < 0).any():
        return None
    rows = rows[np.argsort(rounds.id_order[rows], kind="stable")]
    instants = rounds.instant[rows]
    if not _agree(instants[instants != NO_TIME]):
        return None
    timed = _is_timed(instants)
    steps = np.diff(instants)
    rests_on_ids = not timed or bool(2 * np.count_nonzero(steps == 0) > len(steps))
    return PlayOrder(rows, np.arange(len(rows), dtype=np.int32), "ids", timed, rests_on_ids)


def order_by_times(rounds: Rounds, rows: Array) -> PlayOrder:
    instants = rounds.instant[rows]
    has_time = instants != NO_TIME
    shuffled = np.random.default_rng(0).permutation(len(rows))
    if not _is_timed(instants) or instants[has_time].min() == instants.max():
        return PlayOrder(rows[shuffled], np.zeros(len(rows), np.int64), "", timed=False)
    instants = np.where(has_time, instants, instants.max())
    by_time = shuffled[np.argsort(instants[shuffled], kind="stable")]
    in_order = instants[by_time]
    return PlayOrder(rows[by_time], np.searchsorted(in_order, in_order), "times", timed=True)


def newest_first(rounds: Rounds, order: PlayOrder) -> PlayOrder:
    """The order of play if the ids ran backwards, as far as the times allow it."""
    rows = order.rows[::-1]
    if order.timed:
        rows = rows[np.argsort(rounds.instant[rows], kind="stable")]
    return order._replace(rows=rows)


def _is_timed(instants: Array) -> bool:
    """A time that is given only for some results, such as that of a payout, would reveal them."""
    return negligible(int((instants == NO_TIME).sum()), len(instants))


def _agree(instants: Array) -> bool:
    """Whether times, in the order of their ids, rise but for rounds that overlap."""
    if not len(instants):
        return True
    in_order = np.sort(instants)
    allowed = min(_LONGEST_ROUND, (in_order[-1] - in_order[0]) // 100)
    return bool((np.abs(instants - in_order) <= allowed).mean() >= 0.95)


def by_player(players: Array) -> Array:
    """A stable sort by player. It narrows the codes, since short ones sort several times faster."""
    return np.argsort(players.astype(np.min_scalar_type(-int(players.max()) - 1)), kind="stable")


def surely_known(rounds: Rounds, order: PlayOrder) -> Array:
    """For each round: how many of the game's rounds had ended when it was dealt.

    Where rounds are numbered or timed as they end, a win takes longer and lets more of other
    players' rounds in before it. If the history shows that, the game's past is taken as it stood at
    the player's previous round, or a good many rounds back if that is later.
    """
    players, places = rounds.player.codes[order.rows], np.arange(len(order.rows))
    if players.min() < players.max():
        rows, previous = by_player(players), np.full(len(places), -_SAFE_LAG)
        own, earlier = players[rows], order.earlier[rows]
        # Rounds that tie are in a random order, so none of them counts as another's previous.
        is_new = (np.diff(own, prepend=-2) != 0) | (np.diff(earlier, prepend=-1) != 0)
        last = np.maximum.accumulate(np.where(is_new, places, 0)) - 1
        again = (last >= 0) & (own[last] == own)
        previous[rows[again]] = earlier[last[again]]
        waits = np.minimum(order.earlier - previous, _SAFE_LAG)
    elif order.timed and players[0] == UNNAMED:
        instants, previous = rounds.instant[order.rows], places - _SAFE_LAG
        waits = np.diff(instants, prepend=instants[0]).clip(0, _LONGEST_ROUND) // 100_000
    else:
        return order.earlier
    paid, staked = rounds.paid_minor[order.rows], rounds.staked_minor[order.rows]
    lengths = np.log1p(waits, dtype=np.float32)
    lengths -= lengths.mean()
    for won in (paid > 0, paid > staked):
        spread = (won.var() * float(lengths @ lengths)) ** 0.5
        if abs(float(lengths @ (won - won.mean()))) > _CRITICAL_SCORE * spread:
            lagged: Array = np.maximum(previous + 1, order.earlier - _SAFE_LAG)
            return lagged.clip(0, order.earlier)
    return order.earlier
