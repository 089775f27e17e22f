"""What a family gives so that its recorded rounds can be settled again, in two separate ways.

A `Recording` turns one round into moves for the engine, and reads the result from its events. A
`Settling` settles many rounds at once with the kernel of the maths. Reading the rounds, their
limits and whether their cards are possible are shared, and follow from the `Layout`.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
import pyarrow as pa
from msgspec import Struct
from numpy.typing import NDArray

from certification.core.interface.rounds import NO_CARD, Flags, Integers, Rounds, Small
from game.cards import JOKER, Cards
from game.round import Event, Move, Step

EventT = TypeVar("EventT", bound=Event)

_BIT_OF_CARD = np.array([*(1 << card for card in range(JOKER + 1)), 0])
"""The last is that of `NO_CARD`."""


class Fault(NamedTuple):
    cause: str
    rule: str
    expected: str
    found: str
    at_stake_minor: int = 0
    """For a wrong amount, found less expected. Otherwise the round's stake."""
    due_on_each: str = ""
    """For a wrong total of several wagers: what each was due, in words."""


class FaultError(Exception):
    """A fault that leaves nothing more of its round to check."""

    def __init__(self, cause: str, rule: str, expected: str, found: str) -> None:
        self.fault = Fault(cause, str(rule), expected, found)


class RecordedRound(Struct):
    """One row of a history, under the columns of its layout. Nothing in it is known to be legal."""

    stakes: dict[str, int]
    """With the counts."""
    cards: dict[str, Cards] = {}
    """Of each holder in the deal, each choice, and each reported card that the file has."""
    repeated_cards: dict[str, list[Cards]] = {}
    win_minor: int | None = None
    """Before any double, if it is reported."""


class RoundResult(Struct, kw_only=True):
    """What the engine made of a recorded round."""

    folded: bool = False
    win_minor: int
    """Before any double."""
    win_rule: str
    """The rule to name if that is wrong, or none if the sum could be wrong by any of several."""
    due_by_wager: Sequence[tuple[str, int]] = ()
    """What each wager returns, by its name in words, if the round has more than one."""
    double_rule: str = ""
    """The rule to name if only what followed is wrong."""
    winning_wagers: Sequence[str] = ()
    """Those that hit a pay line."""
    meter_share: Fraction = Fraction(1)
    """The part of the meter that this bet can win."""
    faults: Sequence[Fault] = ()
    """In the cards that the history reports."""
    outcomes: Mapping[str, Any]
    """The values of the round's `outcome` columns."""


class Recording(Protocol):
    """For a spec in one currency."""

    outcome_types: Mapping[str, pa.DataType]
    made_up_moves: Mapping[type[Move], str]
    """The moves whose details a history does not record, each in the words that are known."""

    def moves_of(self, recorded: RecordedRound) -> Sequence[Move]:
        """Those after the opening one. A round that they leave open ends by its plainest move."""

    def result_of(
        self, recorded: RecordedRound, steps: Sequence[Step], meter_minor: int
    ) -> RoundResult: ...


class Signature(NamedTuple):
    """Traits of how each round went. Rounds that share them all apply the same rules.

    The engine can then say which rules those are by playing one round of each kind. A family may
    give several, each for some of its rules, so that there are fewer kinds to play.
    """

    traits: Sequence[NDArray[Any]]
    rules: tuple[str, ...] = ("",)
    """How their ids begin. A rule belongs to the first signature that names it."""


class Settled(NamedTuple):
    """What a kernel made of some rounds. Each array has an entry for each round."""

    is_settled: Flags
    """False where the choices are illegal, or only the engine can tell how the round ends."""
    folded: Flags
    due_minor: Integers
    outcomes: Mapping[str, Any]
    """The `outcome` columns, as the family's `Recording` gives them."""
    reported: Mapping[str, NDArray[Any]]
    """What each of the layout's reported columns should hold."""
    signatures: Sequence[Signature]


class Settling(Protocol):
    """For a spec in one currency."""

    def settle(self, rounds: Rounds) -> Settled:
        """Their stakes are within the limits, and the cards that they show are possible."""


def only(kind: type[EventT], step: Step) -> EventT:
    """The one event of a kind that the step is known to have."""
    return next(event for event in step.events if isinstance(event, kind))


def cards_present(cards: Small) -> Integers:
    """Each row as one integer, with a bit for each card of which it has a copy."""
    bits = np.zeros(len(cards), np.int64)
    for column in cards.T:
        bits |= _BIT_OF_CARD.take(column)
    return bits


def with_stand_ins(deals: Small) -> NDArray[np.uint8]:
    """With spare cards for those that a fold does not show, which change nothing in it."""
    deals, used = deals.copy(), cards_present(deals)
    for column in deals.T:
        rows = np.flatnonzero(column == NO_CARD)
        lowest_spare = ~used[rows] & used[rows] + 1
        column[rows] = np.bitwise_count(lowest_spare - 1)
        used[rows] |= lowest_spare
    return deals.view(np.uint8)
