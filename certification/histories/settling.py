"""What every family shares in settling a recorded round again: its cells, faults and results."""

import re
from abc import ABC, abstractmethod
from functools import reduce
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from certification.histories.exercised import OF_A_VOID
from certification.ingest.columns import BALANCES, BY, DOUBT, FORCED, METER, PARTS
from certification.ingest.mapping import Mapping
from certification.ingest.rows import CUT, SHIFTED, Row
from certification.ingest.values import NOTHING, NotRecordedError, Reader, UnreadableError
from game.card_source import CardSource
from game.cards import HAND_SIZE, Cards, deck_with
from game.engine import Command
from game.errors import MalfunctionError, RefusedError
from game.families import engine_for
from game.money import MICRO_PER_MINOR
from game.round import Event, Move, State, Step
from specs.model import Currency, Spec
from specs.settings import in_currency

EventT = TypeVar("EventT", bound=Event)

_STATUSES = dict.fromkeys(("complete", "completed", "settled", "finished", ""), "complete")
_STATUSES |= dict.fromkeys(("void", "voided", "cancelled", "canceled"), "void")
_FORCED = dict.fromkeys(("yes", "y", "true", "1"), True)
_FORCED |= dict.fromkeys(("no", "n", "false", "0", ""), False)

_LABELS = ("time", "player", "status", "currency", FORCED, BY)
"""A round is settled no differently if the end of one of these is lost."""

NO_LIMIT_MINOR = 2**62


class Fault(NamedTuple):
    cause: str
    rule: str
    expected: str
    found: str
    at_stake_minor: int = 0
    """For a wrong amount, found less expected. Otherwise the round's stake."""


class FaultError(Exception):
    """A fault that leaves nothing more of its round to check."""

    def __init__(self, cause: str, rule: str, expected: str, found: str) -> None:
        self.fault = Fault(cause, str(rule), expected, found)


class StandIns(NamedTuple):
    """What a settler made up to play a step, since the row does not record it."""

    cards: Cards
    choice: str = ""
    """In words, if the move was made up too."""


class CheckedRow(Struct):
    """All that one row came to."""

    staked_minor: int = 0
    paid_minor: int = 0
    due_minor: int | None = None
    """What the engine pays. For a void, what the round would have paid, if that can be told."""
    win_due_minor: int = 0
    void: bool = False
    forced: bool = False
    faults: list[Fault] = []
    unreadable: str = ""
    exercised: set[str] = set()
    meter_minor: int | None = None
    award_minor: int = 0
    award_unchecked: bool = False
    meter_slack_minor: int = 0
    """For a meter that is only implied by its award: how much higher it could be."""
    dealt: bool = False
    """Whether the player's first cards are recorded and possible."""
    currency: str = ""
    """Its code, unless it is the spec's first."""
    balances_minor: tuple[int, int] | None = None
    """Before and after."""
    paid_elsewhere: bool = False
    """Its win is not in the balance, as when it goes to a bonus wallet."""
    steps: list[Step] = []
    """What the engine made of it, if it could be played through."""
    stand_ins: dict[int, StandIns] = {}
    """By the place of their step. An exhibit must not show them."""
    own: Any = None
    """The family's cards, choices and stakes, as far as they are possible."""


def is_void(status: str, mapping: Mapping) -> bool:
    word = status.strip().lower()
    statuses = _STATUSES | {x.strip().lower(): y for x, y in mapping.statuses.items()}
    if word not in statuses:
        raise UnreadableError(f"status: {word[:30]!r} is unknown. {mapping.asking_for('statuses')}")
    return statuses[word] == "void"


def is_forced(text: str) -> bool:
    if (word := text.strip().lower()) not in _FORCED:
        raise UnreadableError(f"{FORCED}: {word[:30]!r} is neither yes nor no")
    return _FORCED[word]


class Settler(ABC):
    """Of one file's rounds in one currency."""

    def __init__(self, spec: Spec, mapping: Mapping, currency: Currency) -> None:
        self.has_limits = currency.code in spec.currencies()
        """If not, a family checks only what holds in any currency: no limit, cap or fixed prize."""
        self.spec = in_currency(spec, currency.code) if self.has_limits else spec
        self.money, self.read = currency.format, Reader(mapping, currency)
        self.engine, self._mapping = engine_for(self.spec), mapping
        self._cards = frozenset(deck_with(spec.deck.jokers))
        self.cells: dict[str, str] = {}

    def settle(self, row: Row) -> CheckedRow:
        self.cells, settled = row.cells, CheckedRow()
        try:
            if row.problem:
                raise UnreadableError(row.problem)
            void = is_void(self.cells.get("status", ""), self._mapping)
            settled.void, settled.forced = void, is_forced(self.cells.get(FORCED, ""))
            if not self.cells["round_id"].strip():
                raise UnreadableError("round_id: it is blank")
            settled.paid_minor = self.amount("paid")
            self.read_stakes(settled)
            if settled.void:
                self._void(settled)
            else:
                self._complete(settled)
            self._compare_with_the_books(settled)
            if settled.faults and self.has(DOUBT):
                raise UnreadableError(self.cells[DOUBT])
            if self._a_cut_could_accuse(settled.faults):
                raise UnreadableError(
                    "the file may end in the middle of it. If it is whole, end it with a line break"
                )
        except UnreadableError as error:
            why = row.problem or self.cells.get(SHIFTED) or str(error)
            return CheckedRow(unreadable=why, void=settled.void, forced=settled.forced)
        if not self.has_limits:
            settled.exercised = set()
        return settled

    def _a_cut_could_accuse(self, faults: list[Fault]) -> bool:
        """A file that ends with no line break may have lost the rest of its last cell."""
        if not (column := self.cells.get(CUT)):
            return False
        text = self.cells.get(column, "").strip()
        if text and (column.startswith(_LABELS) or self.read.has_all_its_decimals(text)):
            return False
        if column in ("round_id", METER):  # Their faults show only beside other rounds.
            return True
        if column != "paid" or PARTS in text:
            return bool(faults)
        dues = [_digits(fault.expected) for fault in faults if fault.cause in ("paid", "refund")]
        return any(x.startswith(_digits(text)) for due in dues for x in (due, due.lstrip("0")))

    def _compare_with_the_books(self, settled: CheckedRow) -> None:
        """One slip is one fault, so the balances are judged only in a round that has no other."""
        if self.has("staked"):
            debited_minor = abs(self.amount("staked"))
            self.compare(settled, "staked", "", settled.staked_minor, debited_minor)
        if not all(map(self.has, BALANCES)):
            return
        before, after = map(self.amount, BALANCES)
        settled.balances_minor = before, after
        staked, paid = settled.staked_minor, settled.paid_minor
        if settled.faults or after == before - staked + paid:
            return
        if after == before - staked and self.engine.has_bonus_wallet and not settled.void:
            settled.paid_elsewhere = True
        elif after in (before, before + paid) or (0 <= before < staked and after in (0, paid)):
            # The stake may have been bonus money, wholly or once the balance ran out, or have left
            # before the balance was noted.
            self.compare(settled, "wallet", "", before - staked + paid, after)
        else:
            self.compare(settled, "balance", "", before - staked + paid, after)

    def _complete(self, settled: CheckedRow) -> None:
        try:
            self.play(settled)
            return
        except FaultError as error:
            fault = error.fault
        except RefusedError as refusal:
            cause, found = self.refusal_as_fault(refusal)
            fault = Fault(
                cause, str(refusal.rule), f"a legal {cause}", f"{found}. {refusal.reason}"
            )
        except MalfunctionError as error:
            fault = Fault("card", str(error.rule), "cards that one deck can give", error.reason)
        settled.faults.append(fault._replace(at_stake_minor=settled.staked_minor))

    def _void(self, settled: CheckedRow) -> None:
        """Judged on its refund alone. It is played only to learn whether it would have won."""
        trial = replace(settled, faults=[])
        try:
            self.play(trial)
        except (FaultError, RefusedError, MalfunctionError, NotRecordedError):
            trial.due_minor = None
        settled.due_minor, settled.win_due_minor = trial.due_minor, trial.win_due_minor
        settled.exercised, settled.dealt, settled.steps = set(OF_A_VOID), trial.dealt, trial.steps
        self.compare(
            settled, "refund", "malfunction.refund", settled.staked_minor, settled.paid_minor
        )

    @abstractmethod
    def read_stakes(self, settled: CheckedRow) -> None: ...

    @abstractmethod
    def play(self, settled: CheckedRow) -> None:
        """Whatever stops the round is raised before `due_minor` or anything after it is set."""

    @abstractmethod
    def refusal_as_fault(self, refusal: RefusedError) -> tuple[str, str]:
        """Its cause, and what the row recorded."""

    def step(
        self, state: State, move: Move, cards: CardSource, meter_minor: int = 0
    ) -> tuple[State, Step]:
        """The next state, and what happened. A history has no wallets, so none is kept."""
        command = Command(move, NO_LIMIT_MINOR, meter_minor * MICRO_PER_MINOR)
        events = self.engine.decide(state, command, cards)
        return reduce(self.engine.evolve, events, state), Step(move, events)

    def is_a_hand(self, cards: Cards, size: int = HAND_SIZE) -> bool:
        return len(cards) == size == len(self._cards.intersection(cards))

    def compare(self, settled: CheckedRow, cause: str, rule: str, due: int, found: int) -> None:
        if due != found:
            settled.faults.append(
                Fault(cause, str(rule), self.money(due), self.money(found), found - due)
            )

    def has(self, column: str) -> bool:
        return self.cells.get(column, "").strip().lower() not in NOTHING

    def amount(self, column: str, round_down: bool = False) -> int:
        try:
            return self.read.amount_minor(self.cells[column], round_down)
        except UnreadableError as error:
            raise UnreadableError(f"{column}: {error}") from None

    def count(self, column: str) -> int:
        try:
            return self.read.count(self.cells[column])
        except UnreadableError as error:
            raise UnreadableError(f"{column}: {error}") from None

    def cards(self, column: str, text: str | None = None) -> Cards:
        text = self.cells[column] if text is None else text
        try:
            return self.read.cards(text)
        except UnreadableError as error:
            is_face_down = re.fullmatch(r"[\WxX]*", text)  # Such as "?? ??".
            kind = NotRecordedError if is_face_down else UnreadableError
            raise kind(f"{column}: {error}") from None


def _digits(amount: str) -> str:
    return re.sub("[^0-9]", "", amount)


def only(kind: type[EventT], step: Step) -> EventT:
    """The one event of a kind that the step is known to have."""
    return next(event for event in step.events if isinstance(event, kind))
