"""What must be known of a whole sample, in any order, before its rounds can be put into groups."""

import re
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from certification.audit.fairness.factors import MOST_NAMES, ValuesSeen
from certification.audit.fairness.sample import Sample, negligible
from certification.core.interface.odds import Array, Covariate, NullModel
from certification.core.interface.rounds import NO_AMOUNT, OUTCOME, STAKE, Rounds
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.core.wording import counted
from certification.ingest.remarks import ERROR_CELL
from certification.ingest.times import NO_MINUTE, NO_TIME, SECOND

TimedAt = Literal["start", "end"] | None

_DEAL_STAKED = "deal_staked_minor"
_HOUR, _TEN_MINUTES = 3_600 * SECOND, 600 * SECOND
NO_NAME = re.compile(rf"{ERROR_CELL.pattern}|\W+|[0-9][.,][0-9]+E\+[0-9]+")


def bet_columns(spool: Spool) -> list[str]:
    """All that a model's `bets` may read."""
    return ["staked_minor", *(x for x in spool.names if x.startswith(STAKE) or x == _DEAL_STAKED)]


def bets_of(model: NullModel, rounds: Rounds) -> list[Covariate]:
    """At a live table, the game knows what all the players have staked on a deal."""
    bets = model.bets(rounds)
    if rounds.has(_DEAL_STAKED):
        name, money = "all that the table staked before the deal", model.layout.currency.format
        bets.append(Covariate("deal_staked", name, rounds.column(_DEAL_STAKED), money))
    return bets


def result_columns(spool: Spool) -> list[str]:
    """All that a model's `wins_minor` may read, and what was staked and paid."""
    amounts = [x.name for x in spool.schema if x.name.startswith(OUTCOME) and x.type == pa.int64()]
    return ["staked_minor", "paid_minor", "due_minor", *amounts]


class Survey:
    def __init__(self, model: NullModel, sample: Sample, timed_at: TimedAt = None) -> None:
        self.timed_at = timed_at
        """As the auditor has stated it."""
        self.timeless = self.minuteless = 0
        """The rounds that have no time, and those that have not even a time of day."""
        self.hours: Array = np.zeros(0, "M8[h]")
        """Those in which rounds were played, on the clock as it is written."""
        self.is_coarse = True
        """Whether the times give only such things as the hour or the day."""
        self.bets: list[ValuesSeen] = []
        extremes: list[int] = []
        for rounds in sample.blocks("time", "instant", "minute_of_day", *bet_columns(sample.spool)):
            is_timed = rounds.time != NO_TIME
            self.timeless += len(rounds) - int(is_timed.sum())
            self.minuteless += int((rounds.minute_of_day == NO_MINUTE).sum())
            if is_timed.any():
                hours = pa.array(rounds.time[is_timed] // _HOUR).unique().to_numpy()
                self.hours = np.union1d(self.hours, hours.view("M8[h]"))
                instants = rounds.instant[is_timed]
                self.is_coarse = self.is_coarse and not (instants % _TEN_MINUTES).any()
                extremes += int(instants.min()), int(instants.max())
            seen = list(map(ValuesSeen.of, bets_of(model, rounds)))
            self.bets = list(map(ValuesSeen.joined, self.bets, seen)) or seen
        self.first_instant, self.last_instant = min(extremes, default=0), max(extremes, default=0)
        # A time that is given only for some results, such as that of a payout, would reveal them.
        self.is_timed = negligible(self.timeless, sample.rounds)
        self.has_balances = _has_balances(sample)


def _has_balances(sample: Sample) -> bool:
    """In nearly every round, for the same reason. One that does not add up may not be the first."""
    if "balances_minor" not in sample.spool.names:
        return False
    lacking = 0
    for rounds in sample.blocks("balances_minor", "paid_minor", "staked_minor"):
        before, after = rounds.balances_minor.T
        adds_up = np.abs(after - before - rounds.paid_minor + rounds.staked_minor) <= 1
        lacking += int(np.count_nonzero((before == NO_AMOUNT) | ~adds_up))
        if not negligible(lacking, sample.rounds):
            return False
    return True


class Players(NamedTuple):
    number: int = 1
    """The rounds that have no name count as one player's."""
    busiest: tuple[str, ...] = ()
    """The names that have the most rounds."""
    named_rounds: int = 0
    why_not: str = ""
    """Why the names cannot be used."""

    @classmethod
    def of(cls, sample: Sample, scratch: Scratch) -> "Players":
        query = """SELECT player, count(*), bool_and(paid_minor > 0) FROM rounds
            GROUP BY player ORDER BY 2 DESC, player"""
        blocks = (x.batch for x in sample.blocks("player", "paid_minor"))
        busiest: list[str] = []
        count, named, lost, all_were_paid = 0, 0, 0, True
        for name, rounds, were_paid in scratch.rows(query, rounds=blocks):
            count += 1
            if name is not None:
                named, all_were_paid = named + rounds, all_were_paid and were_paid
                lost += rounds if NO_NAME.fullmatch(name) else 0
                if len(busiest) < MOST_NAMES:
                    busiest.append(name)
        # If the player was joined in from a table of payouts, a name reveals the result.
        if 0 < named < sample.rounds and all_were_paid:
            return cls(why_not="only rounds that paid name their player")
        if not negligible(lost, sample.rounds):
            return cls(
                why_not=f"in {counted(lost, 'round')} it is masked, rounded or an error cell"
            )
        return cls(count, tuple(busiest), named)
