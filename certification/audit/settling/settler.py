"""One recorded round, settled again by the engine and held against its amounts and its balances."""

import re
from contextlib import suppress
from math import ceil

from msgspec import Struct

from certification.audit.settling.exercised import OF_A_VOID
from certification.audit.settling.playing import PlayedRound, RoundPlayer, StandIns
from certification.audit.settling.recorded_cards import cards_by_place
from certification.audit.settling.row_reader import RowReader
from certification.core.interface.recording import Fault, FaultError, RecordedRound, RoundResult
from certification.core.interface.rounds import BY
from certification.ingest.columns import BALANCES, DOUBT, FORCED, METER, PARTS
from certification.ingest.mapping import Mapping
from certification.ingest.rows import CUT, SHIFTED, Row
from certification.ingest.values import NotRecordedError, Reader, UnreadableError
from game.cards import misfit
from game.round import Step
from specs.model import Currency, Spec

_STATUSES = dict.fromkeys(("complete", "completed", "settled", "finished", ""), "complete")
_STATUSES |= dict.fromkeys(("void", "voided", "cancelled", "canceled"), "void")
_FORCED = dict.fromkeys(("yes", "y", "true", "1"), True)
_FORCED |= dict.fromkeys(("no", "n", "false", "0", ""), False)

_LABELS = ("time", "player", "status", "currency", FORCED, BY)
"""A round is settled no differently if the end of one of these is lost."""


class CheckedRow(Struct):
    """All that one row came to."""

    staked_minor: int = 0
    paid_minor: int = 0
    due_minor: int | None = None
    """What the engine pays. For a void, what the round would have paid, if that can be told."""
    due_is_unknown: bool = False
    """It rests on a jackpot, a fixed prize or a cap, which the spec lacks in this currency."""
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
    recorded: RecordedRound | None = None
    """Its stakes, cards and choices, if they could be read."""
    result: RoundResult | None = None
    """If it could be played through."""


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


class Settler:
    """Of one file's rounds in one currency.

    In one that the spec lacks, it checks only what holds in any: no limit, cap or fixed prize.
    """

    def __init__(self, spec: Spec, mapping: Mapping, currency: Currency) -> None:
        self._player = RoundPlayer(spec, currency)
        self._layout, self._engine = self._player.layout, self._player.engine
        self._mapping, self._read = mapping, Reader(mapping, currency)
        self._has_a_meter = self._player.has_limits and self._engine.meter_floor_minor is not None

    def settle(self, row: Row) -> CheckedRow:
        cells, checked = row.cells, CheckedRow()
        reader = RowReader(self._layout, self._read, cells)
        try:
            if row.problem:
                raise UnreadableError(row.problem)
            void = is_void(cells.get("status", ""), self._mapping)
            checked.void, checked.forced = void, is_forced(cells.get(FORCED, ""))
            if not cells["round_id"].strip():
                raise UnreadableError("round_id: it is blank")
            checked.paid_minor = reader.amount("paid")
            checked.recorded = recorded = RecordedRound(reader.stakes(void))
            checked.staked_minor = sum(self._layout.stakes_by_wager(recorded.stakes).values())
            if self._has_a_meter and reader.has(METER):
                checked.meter_minor = reader.amount(METER, round_down=True)
            if void:
                self._settle_a_void(checked, recorded, reader)
            else:
                self._settle_a_whole_round(checked, recorded, reader)
            self._compare_with_the_books(checked, reader)
            if checked.faults and reader.has(DOUBT):
                raise UnreadableError(cells[DOUBT])
            if self._a_cut_could_accuse(checked.faults, cells):
                raise UnreadableError(
                    "the file may end in the middle of it. If it is whole, end it with a line break"
                )
        except UnreadableError as error:
            why = row.problem or cells.get(SHIFTED) or str(error)
            return CheckedRow(unreadable=why, void=checked.void, forced=checked.forced)
        if not self._player.has_limits:
            checked.exercised = set()
        return checked

    def _read_the_cards(self, checked: CheckedRow, recorded: RecordedRound, row: RowReader) -> None:
        layout, first = self._layout, self._layout.holders[0]
        recorded.cards[first.column] = row.cards(first.column)
        by_place = cards_by_place(layout, recorded)
        cards = tuple(by_place[place] for place in layout.first_places if place in by_place)
        checked.dealt = (
            len(cards) == len(layout.first_places)
            and not (first.comes_whole and len(recorded.cards[first.column]) > first.size)
            and not misfit(cards, layout.deck)
        )
        row.read_the_rest(recorded, checked.void)

    def _settle_a_void(self, checked: CheckedRow, recorded: RecordedRound, row: RowReader) -> None:
        """It is judged on its refund alone, and played only to learn whether it would have won."""
        with suppress(FaultError, NotRecordedError):
            self._read_the_cards(checked, recorded, row)
            played = self._player.start(checked.meter_minor)
            result = self._player.play(played, recorded, row.cells)
            # What looks like a fold may be a void that came before that choice.
            if not result.folded:
                self._keep(checked, recorded, played, result)
        checked.exercised = set(OF_A_VOID)
        staked_minor = checked.staked_minor
        self._compare(checked, "refund", "malfunction.refund", staked_minor, checked.paid_minor)

    def _settle_a_whole_round(
        self, checked: CheckedRow, recorded: RecordedRound, row: RowReader
    ) -> None:
        self._read_the_cards(checked, recorded, row)
        played = self._player.start(checked.meter_minor)
        try:
            result = self._player.play(played, recorded, row.cells)
            if self._has_a_meter and checked.meter_minor is None and played.award_minor is not None:
                played = self._player.start(_implied_meter(checked, recorded, played, result))
                result = self._player.play(played, recorded, row.cells)
        except FaultError as error:
            checked.faults.append(error.fault._replace(at_stake_minor=checked.staked_minor))
            return
        finally:
            checked.award_minor = played.award_minor or 0
        self._keep(checked, recorded, played, result)
        checked.exercised = self._engine.rules_applied(played.steps)
        if checked.award_unchecked:
            checked.exercised.discard("jackpot.share")
        checked.faults += [x._replace(at_stake_minor=checked.staked_minor) for x in result.faults]
        if not checked.due_is_unknown:
            if recorded.win_minor is not None:
                self._compare(checked, "win", result.win_rule, result.win_minor, recorded.win_minor)
            rule = result.win_rule if checked.faults else result.double_rule or result.win_rule
            self._compare(checked, "paid", rule, played.due_minor, checked.paid_minor)

    def _keep(
        self, checked: CheckedRow, recorded: RecordedRound, played: PlayedRound, result: RoundResult
    ) -> None:
        checked.due_minor, checked.result = played.due_minor, result
        checked.steps, checked.stand_ins = played.steps, played.stand_ins
        if not self._player.has_limits:
            holds = self._holds_in_any_currency(checked, recorded, played, result)
            checked.due_is_unknown = not holds

    def _holds_in_any_currency(
        self, checked: CheckedRow, recorded: RecordedRound, played: PlayedRound, result: RoundResult
    ) -> bool:
        """A jackpot or a fixed prize does not, nor a win that a cap like the spec's could cut."""
        layout, due_minor = self._layout, played.due_minor
        if played.award_minor is not None:
            return False
        if any(layout.wager(name).fixed_prizes for name in result.winning_wagers):
            return False
        if (cap_minor := layout.max_payout_minor) is None:
            return True
        ante_minor = recorded.stakes[layout.ante.column]
        is_large = due_minor * layout.ante.offered[-1] > cap_minor * ante_minor
        return not is_large or checked.paid_minor >= due_minor

    def _a_cut_could_accuse(self, faults: list[Fault], cells: dict[str, str]) -> bool:
        """A file that ends with no line break may have lost the rest of its last cell."""
        if not (column := cells.get(CUT)):
            return False
        text = cells.get(column, "").strip()
        if text and (column.startswith(_LABELS) or self._read.has_all_its_decimals(text)):
            return False
        if column in ("round_id", METER):  # Their faults show only beside other rounds.
            return True
        if column != "paid" or PARTS in text:
            return bool(faults)
        dues = [_digits(fault.expected) for fault in faults if fault.cause in ("paid", "refund")]
        return any(x.startswith(_digits(text)) for due in dues for x in (due, due.lstrip("0")))

    def _compare_with_the_books(self, checked: CheckedRow, row: RowReader) -> None:
        """One slip is one fault, so the balances are judged only in a round that has no other."""
        if row.has("staked"):
            self._compare(checked, "staked", "", checked.staked_minor, abs(row.amount("staked")))
        if not all(map(row.has, BALANCES)):
            return
        before, after = map(row.amount, BALANCES)
        checked.balances_minor = before, after
        staked, paid = checked.staked_minor, checked.paid_minor
        if checked.faults or after == before - staked + paid:
            return
        if after == before - staked and self._engine.has_bonus_wallet and not checked.void:
            checked.paid_elsewhere = True
        elif after in (before, before + paid) or (0 <= before < staked and after in (0, paid)):
            # The stake may have been bonus money, wholly or once the balance ran out, or have left
            # before the balance was noted.
            self._compare(checked, "wallet", "", before - staked + paid, after)
        else:
            self._compare(checked, "balance", "", before - staked + paid, after)

    def _compare(self, checked: CheckedRow, cause: str, rule: str, due: int, found: int) -> None:
        if due != found:
            money = self._read.currency.format
            wagers = checked.result.due_by_wager if checked.result and cause == "paid" else ()
            on_each = ", ".join(f"{wager} {money(due_minor)}" for wager, due_minor in wagers)
            fault = Fault(cause, str(rule), money(due), money(found), found - due, on_each)
            checked.faults.append(fault)


def _implied_meter(
    checked: CheckedRow, recorded: RecordedRound, at_the_floor: PlayedRound, result: RoundResult
) -> int:
    """With no meter recorded, it takes the one, not below the floor, that explains the win."""
    win_minor = recorded.win_minor
    if win_minor is None:
        doubled = max(1, at_the_floor.due_minor // max(1, result.win_minor))
        win_minor = checked.paid_minor // doubled
    fixed_minor = result.win_minor - (at_the_floor.award_minor or 0)
    meter_minor = max(
        at_the_floor.meter_minor, ceil((win_minor - fixed_minor) / result.meter_share)
    )
    checked.award_unchecked = True
    if recorded.win_minor is not None or checked.paid_minor:
        checked.meter_minor, checked.meter_slack_minor = meter_minor, ceil(1 / result.meter_share)
    return meter_minor


def _digits(amount: str) -> str:
    return re.sub("[^0-9]", "", amount)
