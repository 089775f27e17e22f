"""What the audit of a meter is given, and what it gives back."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.core.findings import Finding
from specs.meter import MeterRules
from specs.model import Value

Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
Money = Callable[[int], str]

NOT_RECORDED = -(2**63)
"""In place of a reading or a time."""
UNNAMED = -1
"""In place of the code of a player, a meter or a currency."""


@dataclass(frozen=True)
class MeterRounds:
    """Every row of a history, in the order of its files."""

    staked_minor: Integers
    """On the wager that feeds the meter."""
    reading_minor: Integers
    """The meter, rounded down, with the round's own contribution and before its award."""
    slack_minor: Integers
    """For a reading that is only implied by a share that was won: how much higher it could be."""
    award_minor: Integers
    void: Flags
    forced: Flags
    readable: Flags
    in_doubt: Flags
    """Whether a fault in the round leaves it unknown what the round did to the meter."""
    repeated: Flags
    """Whether its id came before."""
    currency: Codes
    """Its place among the spec's currencies."""
    meter: Codes
    player: Codes
    instant: Integers
    """In microseconds."""
    id_order: Integers
    """The rows, sorted by the series and the number of their ids."""
    ids_missing: Integers
    """How many ids are missing just below the round's own."""
    ids_are_numbered: bool
    ids_are_one_series: bool
    ids_are_shared: bool
    """Whether other games take their ids from the same series."""
    rows_lost: int
    """Rows that were given and never read."""
    is_an_extract: bool


class MeterFault(NamedTuple):
    row: int
    rule: str
    expected: str
    found: str
    error_minor: int
    """What was found, less what was expected."""


@dataclass
class MeterAudit:
    findings: list[Finding] = field(default_factory=list)
    faults: list[MeterFault] = field(default_factory=list)
    exercised: Counter[str] = field(default_factory=Counter)
    """How often each rule was put to the test."""
    changes: list[tuple[str, Value]] = field(default_factory=list)
    """Each of these settings would by itself explain all the faults."""


class Outcome(IntEnum):
    """Where two orders of the same rounds differ, the earlier outcome here stands."""

    WRONG = auto()
    SUSPECT = auto()
    RIGHT = auto()
    UNSURE = auto()
    TOO_SHORT = auto()
    DISORDERED = auto()


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    checked: Counter[str] = field(default_factory=Counter)
    """How many movements were checked, by rule."""
    faults: list[MeterFault] = field(default_factory=list)
    explanations: list[MeterRules] = field(default_factory=list)
    """Other rules, each with one setting changed, under which the meter is right."""
    unseen: float = 0
    """Where rounds overlap: the largest lasting error that could be missed, in micro units."""
    edge: int = 0
    """A larger error could lie within so many rounds of an end of the history."""
    breaks: int = 0
    """Where an order fits exactly: how often a reading could not be held to the one before."""
