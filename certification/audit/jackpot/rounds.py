"""What the audit of a meter is given, and what it gives back."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.audit.jackpot.faults import Counted, MeterFault
from certification.audit.jackpot.swings import Swings
from certification.core.findings import Finding
from certification.core.interface.rounds import Column, Rounds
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
"""In place of the code of a player or a currency."""


class MeterRounds(Rounds):
    """Some rows of a history. They also have `void`, `forced`, `readable` and `instant`."""

    row = Column[Integers]()
    """It counts up as the rows are given, and a fault names its round by it."""
    place = Column[Integers]()
    """In the order of the files."""
    id_key = Column[Integers]()
    """It sorts the rows by their ids, if those are numbered or are of one series."""
    ids_missing = Column[Integers]()
    """How many ids are missing just below the round's own."""
    gaps_below = Column[Integers]()
    """How many gaps the history's one series of ids has below this round. The audit adds it."""
    staked_minor = Column[Integers]()
    """On the wager that feeds the meter."""
    reading_minor = Column[Integers]()
    """The meter, rounded down, with the round's own contribution and before its award."""
    slack_minor = Column[Integers]()
    """For a reading that is only implied by a share that was won: how much higher it could be."""
    award_minor = Column[Integers]()
    in_doubt = Column[Flags]()
    """Whether a fault in the round leaves it unknown what the round did to the meter."""
    repeated = Column[Flags]()
    """Whether its id came before."""
    currency_place = Column[Codes]()
    """Among the spec's currencies."""
    meter_name = Column[Any]()
    """Arrow's strings, which are empty for a meter with no name."""
    player_name = Column[Any]()
    """Arrow's strings, or nulls."""


class History(NamedTuple):
    """What is known of all the rows together."""

    ids_are_numbered: bool
    ids_are_one_series: bool
    ids_are_shared: bool
    """Whether other games take their ids from the same series."""
    rows_lost: int
    """Rows that were given and never read."""
    is_an_extract: bool


@dataclass
class MeterAudit:
    findings: list[Finding] = field(default_factory=list)
    faults: list[MeterFault] = field(default_factory=list)
    counted: Counted = field(default_factory=Counted)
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
    is_exact: bool = False
    """Whether the meter was followed to the penny."""
    excused: int = 0
    """How many rises were put down to rounds whose place is unknown."""
    cost: float = 0
    """How badly the order fits. Of two orders of the same rounds, the cheaper is the likelier."""
    swings: Swings = field(default_factory=Swings)
    windows: int = 0
    """How many it was judged in, if the rounds were too many to judge at once."""
    is_edge_inside: bool = False
    """Whether the `edge` of a window reaches beyond what its neighbour shares with it."""
    counted: Counted = field(default_factory=Counted)
    """The faults of its windows for which there was no room."""
