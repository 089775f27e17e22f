"""An operator's totals, once they have been read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from certification.audit.monitoring.periods import Period
from certification.core.account import Account, Place
from certification.core.identity import FileIdentity
from certification.core.interface.analysis import Split
from specs.model import Currency

_ROUNDS_THAT_NEVER_TIE = 100
_UNITS_THAT_NEVER_TIE = 1_000


class Total(NamedTuple):
    place: Place
    table: int
    """Its file or sheet, counted in the order given. Two files may have one name."""
    period: Period
    currency: Currency
    wager: str
    """The spec's id for it, or else the name that the row gives."""
    split: Split
    rounds: int | None
    """None if its table does not count them."""
    staked_minor: int
    paid_minor: int
    site: str = ""
    is_contradicted: bool = False
    """Whether its revenue is not its stakes less what it says was paid."""

    @property
    def may_tie(self) -> bool:
        """Whether it is so small that another row may have the same figures by chance."""
        if self.rounds is None:
            return self.staked_minor < _UNITS_THAT_NEVER_TIE * self.currency.minor_per_unit
        return self.rounds < _ROUNDS_THAT_NEVER_TIE


@dataclass
class Totals:
    rows: list[Total] = field(default_factory=list)
    files: list[FileIdentity] = field(default_factory=list)
    account: Account = field(default_factory=lambda: Account("monitor.rows"))

    def pass_over(self, rows: Sequence[Total], what: str) -> None:
        for row in rows:
            self.account.pass_over(row.place, what)
        self._drop(rows)

    def leave_unjudged(self, rows: Sequence[Total], cause: str, remedy: str) -> None:
        if rows:
            self.account.leave_unjudged(rows[0].place, cause, remedy, len(rows))
            self._drop(rows)

    def _drop(self, rows: Sequence[Total]) -> None:
        if not rows:
            return
        dropped = set(map(id, rows))  # A copy may equal its original, if both are on one line.
        self.rows = [row for row in self.rows if id(row) not in dropped]
