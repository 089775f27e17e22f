"""What a family says about its deal, so that a history of it can be tested for fairness.

A family gives odds, and no tests: each stage of a round, with its outcomes and their exact chances
given the cards seen and the choices made so far. docs/fairness.md has the whole of it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from certification.rounds import Rounds
from rng.battery.tails import Array, Part


class OutcomeSet(NamedTuple):
    """Some of a stage's outcomes, which are counted together."""

    words: str
    """A clause with a place for the count, as in "players won {} doubles"."""
    outcomes: Array
    """A flag for each outcome."""
    among: Array | None = None
    """The outcomes that count as trials at all, if not all of them do."""
    suits_players: bool = True
    """Whether a cheat would want fewer of these. That side is tested more keenly."""

    @property
    def is_near_miss(self) -> bool:
        return self.among is not None and not self.suits_players


@dataclass(frozen=True)
class Outcomes:
    """How a stage can end. It is the same for every round."""

    id: str
    """One of the format's fairness subjects, or a name under one, such as dealer.pairs."""
    unit: str
    """What one trial is called, in the plural."""
    lines: Sequence[str]
    """Each outcome's pay line, or nothing. The best come first, and several may share a line."""
    events: Sequence[OutcomeSet]
    """The few that are tested against all that was known beforehand, the chief one first."""
    near_misses: Sequence[OutcomeSet] = ()
    """Each is counted among the losing outcomes. The first should take in the others."""


class Choice(NamedTuple):
    """A number that was settled before a stage's cards were seen."""

    id: str
    name: str
    """As it stands in "where the price was £5.00"."""
    values: Array
    show: Callable[[int], str] = str
    ordered: bool = True


class Award(NamedTuple):
    """A prize that is paid once in a round, however many of its trials reach the outcome."""

    outcome: int
    amount_minor: Array


class Money(NamedTuple):
    amounts_minor: Array
    """By row and outcome: what one trial brings back. One row may stand for all."""
    staked_minor: Array
    returned_minor: Array
    """As the history records it."""
    wager: str = ""
    """A name gives the wager a band of its own. The stages without one add up to the return."""
    award: Award | None = None


@dataclass(frozen=True)
class Stage:
    """One chance event, in those of some rounds that came to it."""

    outcomes: Outcomes
    rows: Array
    """The rounds, in rising order. One that came to it several times is there as often."""
    chances: Array
    """By row and outcome. One row may stand for all."""
    ended: Array
    """The outcome of each trial."""
    times: Array | None = None
    """Where a row has several independent trials, such as the hands of a draw: how many."""
    choices: Sequence[Choice] = ()
    """Those made since the deal, with a value for each row."""
    money: Money | None = None


class Draw(NamedTuple):
    """Cards that were drawn from what was left of a deck."""

    id: str
    rows: Array
    gone: Array
    """By row: the cards that could not come."""
    cards: Array
    """By trial. Any of `gone` among them were held, and are passed over."""
    times: Array | None = None
    own_deck_size: int = 0
    """Of a deck other than the one that the round was dealt from."""

    @property
    def is_from_the_dealt_deck(self) -> bool:
        """Whether it goes on from the round's earlier cards."""
        return bool(self.gone.shape[1]) and not self.own_deck_size


def trials_of(stage: Stage | Draw) -> Array:
    """How many each of its rows has."""
    if stage.times is None:
        return np.ones(len(stage.rows), np.int64)
    return stage.times.astype(np.int64)


class Dealing(ABC):
    """Its methods are given some thousands of rounds at a time."""

    deck_size: int
    wild_cards: Sequence[int] = ()
    winning: Literal["paid", "ahead"] = "ahead"
    """Whether a winning round is one that pays anything, or one that pays more than its stakes."""
    aside: str = ""
    """What a round's result leaves out, as in "before any double"."""

    @abstractmethod
    def first_cards(self, rounds: Rounds) -> Array:
        """What the player is dealt before any choice, in the order written."""

    @abstractmethod
    def deal(self, cards: Array) -> Stage:
        """The first cards' stage, with one row of chances.

        Its outcomes should tell promising hands from poor ones, in up to a few hundred classes.
        What each class is worth is learned from the history.
        """

    @abstractmethod
    def bets(self, rounds: Rounds) -> list[Choice]:
        """All that is chosen before the deal. The first is the stake, in minor units."""

    @abstractmethod
    def stages(self, rounds: Rounds) -> Iterator[Stage]:
        """Those after the deal, and side bets.

        The first that has money and no wager's name decides the round, and covers every round.
        """

    @abstractmethod
    def draws(self, rounds: Rounds) -> Iterator[Draw]:
        """All the cards after the first."""

    def kinds(self, rounds: Rounds) -> Array:
        """A small number for each round: those with the same bets are about as likely to win."""
        return np.zeros(len(rounds), np.int64)

    def chosen(self, rounds: Rounds) -> Array | None:
        """A flag for each first card that was held or discarded, which an export may sort by."""
        return None

    def kinds_as_played(self, rounds: Rounds) -> Array:
        """The same, with any choices that were made before a round could be voided."""
        return self.kinds(rounds)

    def wins(self, rounds: Rounds) -> Array:
        """What each round won before any double, or what a void would have."""
        return rounds.due_minor

    def why_only_deals(self, rounds: Rounds) -> str:
        """Why these rounds' later cards cannot be tested although they are recorded, if so."""
        return ""

    def more_parts(self, rounds: Rounds, tested: Array) -> Iterator[tuple[str, Part]]:
        """The family's own tests. It is given every round, and a flag for those to test."""
        yield from ()
