"""Every fault of an audit, in a temporary database, since there may be millions."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from certification.audit.settling.audited_rounds import storable
from certification.core.interface.recording import Fault

UNREADABLE = "unreadable"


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


class FaultStore:
    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute(
            f"CREATE TABLE faults (place, file, line, round_id, {', '.join(Fault._fields)})"
        )
        weakref.finalize(self, self._database.close)

    def add_faults(self, faults: Iterable[Placed]) -> None:
        rows = ((*x[:4], *x.fault[:4], storable(x.fault.at_stake_minor)) for x in faults)
        self._database.executemany("INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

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
        query = """SELECT cause, rule, count(*),
            total(max(at_stake_minor, 0)), total(max(-at_stake_minor, 0))
            FROM faults GROUP BY cause, rule ORDER BY count(*) DESC, cause, rule"""
        return [
            FaultGroup(cause, rule, count, int(over), int(under))
            for cause, rule, count, over, under in self._database.execute(query)
        ]
