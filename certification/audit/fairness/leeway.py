"""How far an export's order of play may be wrong, and whether a departure survives that.

Clocks differ between tables, and a win is often timed when it is paid. A later round can then pass
for an earlier one, and what players do after a win looks like what the game did before it.
"""

from typing import NamedTuple

import numpy as np

from certification.audit.fairness.saddlepoint import EXCESS, VARIANCE, log_tails
from certification.audit.fairness.sequence import LONGEST_ROUND, PlayOrder
from certification.core.interface.odds import Array
from certification.ingest.times import SECOND

MOST_LAG = 20_000
"""In rounds. So many others come between that no one player's could show through them."""
_SCATTER = 2_654_435_761
"""A large prime, whose multiples give neighbouring rounds unlike errors."""
_A_SIGN = 3e-5
"""A p-value. A sign of disorder only ever turns a failure into a doubt."""
_A_HABIT = 5
"""In standard deviations."""
LATE_WINS = "rounds seem to be timed or numbered later or earlier by their results"
CHANGED_PLACES = "the stakes look as if some rounds had changed places"


class Leeway(NamedTuple):
    """The errors that are allowed for, in microseconds. By default there are none."""

    game: int = 0
    """A round's past has only the game's rounds that were timed so long before it."""
    player: int = 0
    clock: int = 0
    """Each round that paid is taken to have been dealt so much earlier than it was timed."""
    by_table: bool = False
    """Whether a player's past has only her rounds at the same table."""
    why: str = ""
    only_the_sure: bool = False
    """Whether a round that has another of the player's within the error is left out instead."""

    @property
    def are_wins_late(self) -> bool:
        """Whether the order itself may follow the results."""
        return bool(self.clock and self.game)

    @classmethod
    def of(cls, order: PlayOrder, tables: int, sign: str) -> "Leeway":
        """`sign` is what shows that the rounds are out of order, if anything does."""
        if sign == LATE_WINS and order.ids_stand_alone:
            return cls(clock=LONGEST_ROUND, why=sign)
        if sign:
            return cls(LONGEST_ROUND, LONGEST_ROUND, LONGEST_ROUND, tables > 1, sign)
        # Numbered ids establish the order, and so do the times of one clock.
        if order.by != "times" or tables == 1:
            return cls()
        if tables:
            return cls(game=LONGEST_ROUND, by_table=True, why="the tables' clocks may differ")
        why = "only the times give that order, and they may come from several clocks"
        return cls(LONGEST_ROUND, LONGEST_ROUND, why=why)


class Lag:
    """For rounds that come in runs, of the whole game or of one player each, in order of play."""

    def __init__(self, error: int) -> None:
        self._error, self._count = error // SECOND, 0
        self._keys = np.zeros(0, np.int64)

    def surely_known(self, known: Array, starts: Array, moments: Array) -> Array:
        """Of the `known` first rounds: how many still came first, if a time may be so far out.

        `starts` has the place at which each round's run began.
        """
        if not self._error:
            return known
        # One number sorts them by run and then by time, so that one search serves all the runs.
        own = starts << 33 | (moments // SECOND).clip(0, 2**33 - 1)
        keys = np.maximum.accumulate(np.append(self._keys, own))
        # The error is spread over as much again, since wins may be timed in batches.
        places = np.arange(self._count, self._count + len(own))
        errors = self._error + places * _SCATTER % self._error
        found = np.searchsorted(keys, keys[-len(own) :] - errors)
        surely = self._count - len(self._keys) + found
        self._keys, self._count = keys[-MOST_LAG:], self._count + len(own)
        return np.asarray(surely.clip(np.maximum(starts, known - MOST_LAG), known))


def times_follow_results(moments: Array, short: int) -> bool:
    """From the sums by the pause before a round, of which the first so many levels are `short`.

    A delay of wins takes them from some short pauses and gives them to others.
    """
    running, total = np.cumsum([0 * moments[0], *moments[:short]], axis=0), moments.sum(axis=0)
    starts, ends = np.triu_indices(short + 1, 1)
    excess, variance, third = np.moveaxis(running[ends] - running[starts], -1, 0)
    # What strays only as much as all rounds do, or only beside the rest, has some other cause.
    share = variance / total[:, VARIANCE].clip(1e-9)
    apart = (excess - share * total[:, EXCESS]) / np.sqrt((1 - share).clip(1e-9))
    least = np.sign(excess) * np.minimum(np.abs(excess), np.sign(excess) * apart).clip(0)
    return bool(log_tails(np.stack([least, variance, third], axis=-1)).min() < np.log(_A_SIGN))


class StakeHabits:
    """Whether players raise their stakes after a win, or after a loss."""

    def __init__(self) -> None:
        self._sums = np.zeros((3, 3))

    def add(self, changes: Array, had_won: Array) -> None:
        """`changes` is 1 for a stake above the player's last, and -1 for one below."""
        table = np.array([np.ones(len(changes)), changes, had_won])
        self._sums += table @ table.T

    @property
    def after_a_win(self) -> int:
        """1 if they plainly raise them after a win, -1 if after a loss, and otherwise 0."""
        rounds = max(1, self._sums[0, 0])
        covariance = self._sums - np.outer(self._sums[0], self._sums[0]) / rounds
        score = covariance[1, 2] / np.sqrt((covariance[1, 1] * covariance[2, 2] + 1) / rounds)
        return int(np.sign(score)) if abs(score) > _A_HABIT else 0
