"""The ways in which an honest operator's times can be out of the order of play."""

from functools import partial

import numpy as np

from certification.core.interface.rounds import Rounds
from certification.ingest.times import minutes_of_day
from tests.certification.audit.fairness.casino import LARGE_WIN, seconds_taken

_SECOND = 1_000_000
_TABLES = 5


def timed(rounds, times):
    """The clock is in UTC."""
    return rounds.having({"time": times, "instant": times, "minute_of_day": minutes_of_day(times)})


def without(column, rounds):
    return Rounds(rounds.batch.drop_columns([column]))


def _later(rounds, seconds):
    return timed(rounds, rounds.time + seconds.astype(np.int64) * _SECOND)


def _delays(rounds, mean_seconds):
    return np.random.default_rng(int(rounds.paid_minor.sum())).exponential(
        mean_seconds, len(rounds)
    )


def wins_late(mean_seconds, rounds):
    return _later(rounds, _delays(rounds, mean_seconds) * rounds.column("won"))


def large_wins_late(mean_seconds, rounds):
    is_large = rounds.paid_minor >= LARGE_WIN * rounds.staked_minor
    return _later(rounds, _delays(rounds, mean_seconds) * is_large)


def at_their_end(rounds):
    return _later(rounds, seconds_taken(rounds.column("won")))


def clocks_apart(seconds, names_tables, rounds):
    """Each table's clock is right, or fast or slow by this much or by twice as much."""
    rounds = _later(rounds, seconds * (rounds.column("table").codes % 5 - 2))
    return rounds if names_tables else without("table", rounds)


TIMINGS = {
    "wins timed seconds late": (0, partial(wins_late, 30)),
    "wins timed minutes late": (0, partial(wins_late, 240)),
    "large wins timed minutes late": (0, partial(large_wins_late, 240)),
    "timed at the end": (0, at_their_end),
    **{
        f"clocks {gap} apart, tables {'named' if named else 'unnamed'}": (
            _TABLES,
            partial(clocks_apart, seconds, named),
        )
        for gap, seconds in {"seconds": 12, "minutes": 200, "an hour": 3_600}.items()
        for named in (True, False)
    },
}
"""Each is the number of tables that it needs, and an export."""
