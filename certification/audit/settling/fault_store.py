"""Every fault of an audit, in a temporary database, since there may be millions."""

import sqlite3
import sys
import weakref
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from certification.audit.settling.audited_rounds import storable
from certification.audit.settling.origins import plain_ids
from certification.core.interface.recording import Fault
from certification.core.interface.rounds import Flags
from certification.ingest.cell_batch import Texts, flags, texts_of

UNREADABLE = "unreadable"
OF_THE_PAY = ("paid", "refund")
"""The causes whose money is totalled when they are only counted."""
MOST_ITEMISED = 100_000


class Placed(NamedTuple):
    row: int
    """Among all that were read. Several may be on one line of JSON."""
    file: int
    line: int
    round_id: str
    fault: Fault


class FaultGroup(NamedTuple):
    cause: str
    rule: str
    rounds: int
    over_minor: int
    under_minor: int
    counted: int = 0
    """How many of the rounds were only counted. If all were, the group has no fault to show."""


class FaultStore:
    def __init__(self, itemises_all: bool = False, sought: str | None = None) -> None:
        """The faults of the round whose id is `sought` are itemised, however many come before."""
        self.limit = sys.maxsize if itemises_all else MOST_ITEMISED
        """How many a check need itemise. It may count the rest."""
        self.rounds_counted = 0
        """The wrong rounds whose own faults were only counted."""
        self._sought = plain_ids(texts_of([] if sought is None else [sought]))
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute(
            f"CREATE TABLE faults (place, file, line, round_id, {', '.join(Fault._fields)})"
        )
        self._database.execute("CREATE TABLE counts (cause, rule, rounds, over, under)")
        weakref.finalize(self, self._database.close)

    @property
    def seeks_a_round(self) -> bool:
        return len(self._sought) > 0

    def are_sought(self, ids: Texts) -> Flags:
        if not self.seeks_a_round:
            return np.zeros(len(ids), np.bool_)
        return flags(pc.equal(ids, self._sought[0]))

    def add_faults(self, faults: Iterable[Placed]) -> None:
        rows = (
            (*x[:4], *x.fault[:4], storable(x.fault.at_stake_minor), x.fault.due_on_each)
            for x in faults
        )
        self._database.executemany("INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def add_count(self, cause: str, rounds: int, over_minor: int = 0, under_minor: int = 0) -> None:
        """For faults that are not itemised. Only the engine names a rule, so they have none."""
        if rounds:
            count = cause, rounds, float(over_minor), float(under_minor)
            self._database.execute("INSERT INTO counts VALUES (?, '', ?, ?, ?)", count)

    def itemise_after_all(self, placed: Placed) -> None:
        """For a fault that has been counted."""
        self.add_faults([placed])
        cause = placed.fault.cause
        over_minor = placed.fault.at_stake_minor if cause in OF_THE_PAY else 0
        self.add_count(cause, -1, -max(over_minor, 0), -max(-over_minor, 0))

    def forget(self, rows: Iterable[int]) -> None:
        self._database.execute("CREATE INDEX IF NOT EXISTS by_place ON faults (place)")
        self._database.executemany("DELETE FROM faults WHERE place = ?", ((x,) for x in rows))

    def faults(self, group: FaultGroup | None = None) -> Iterator[Placed]:
        only = "WHERE cause = ? AND rule = ?" if group else ""
        query = f"SELECT * FROM faults {only} ORDER BY file, line, place, rowid"
        for row, file, line, round_id, *fault in self._database.execute(
            query, group[:2] if group else ()
        ):
            yield Placed(row, file, line, round_id, Fault(*fault))

    def groups(self) -> list[FaultGroup]:
        """With the faults that were only counted."""
        query = """SELECT cause, rule, sum(rounds), total(over), total(under), sum(counted) FROM (
                SELECT cause, rule, 1 AS rounds, max(at_stake_minor, 0) AS over,
                    max(-at_stake_minor, 0) AS under, 0 AS counted FROM faults
                UNION ALL SELECT *, rounds FROM counts
            ) GROUP BY cause, rule HAVING sum(rounds) ORDER BY sum(rounds) DESC, cause, rule"""
        return [
            FaultGroup(cause, rule, rounds, int(over), int(under), counted)
            for cause, rule, rounds, over, under, counted in self._database.execute(query)
        ]
