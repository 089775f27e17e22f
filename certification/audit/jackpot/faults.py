"""A meter's faults: itemised up to a limit, and then counted and totalled."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class MeterFault(NamedTuple):
    row: int
    rule: str
    expected: str
    found: str
    error_minor: int
    """What was found, less what was expected."""


class Counted(NamedTuple):
    """The faults that are not itemised."""

    faults: int = 0
    over_minor: int = 0
    under_minor: int = 0

    def plus(self, other: Counted) -> Counted:
        return Counted(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


@dataclass
class Faults:
    room: int
    """For so many more to be itemised."""
    sought: frozenset[int] = frozenset()
    """The rows whose faults are itemised even when there is no room."""
    itemised: list[MeterFault] = field(default_factory=list)
    counted: Counted = field(default_factory=Counted)

    def add(self, faults: Iterable[MeterFault], counted: Counted | None = None) -> None:
        errors_minor = []
        for fault in faults:
            if self.room or fault.row in self.sought:
                self.itemised.append(fault)
                self.room = max(0, self.room - 1)
            else:
                errors_minor.append(fault.error_minor)
        over_minor = sum(error for error in errors_minor if error > 0)
        more = Counted(len(errors_minor), over_minor, over_minor - sum(errors_minor))
        self.counted = self.counted.plus(more).plus(counted or Counted())

    def trial(self) -> Faults:
        """An empty one with the same room, for an order of the rounds that may yet be rejected."""
        return Faults(self.room, self.sought)
