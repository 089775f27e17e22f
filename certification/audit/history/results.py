"""An audit's faults as findings, rows and totals. There may be millions, so they are streamed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from certification.audit.causes.diagnosis import Diagnosis
from certification.audit.settling.fault_store import UNREADABLE, FaultStore, Placed
from certification.core.findings import Finding, Scope, Verdict, overall, scope
from certification.core.results.audit import AuditSummary, CauseSummary
from certification.core.wording import counted, on_one_line
from certification.report.spreadsheets import write_csv
from certification.report.table import Cell, Number
from specs.json_text import Json

_CAUSES = {
    "paid": ("The amount paid", "Correct the pay, and settle the difference with the player."),
    "win": ("The win before doubling", "Correct the pay."),
    "refund": ("The refund on a void", "Refund every stake, once."),
    "stake": ("The stake", "Refuse stakes that the rules do not allow."),
    "staked": ("The amount debited", "Debit what the round stakes, once."),
    "balance": ("The balance after the round", "Reconcile the wallet with the stake and the pay."),
    "wallet": (
        "The balance after the round, which the stake did not leave",
        "Find out whether the stake was bonus money, and when the balances are noted.",
    ),
    "move": ("The player's move", "Refuse moves that the rules do not allow."),
    "card": ("The cards", "Find how these cards came about, and void the round."),
    "dealer_discard": ("The dealer's discard", "Make the dealer follow his published way."),
    "meter": ("The jackpot meter", "Reconcile the meter with the stakes and awards."),
    "repeated_id": ("The round's id", "Find out whether the round was settled twice."),
    "gap": ("The sequence", "Obtain the missing rounds, or give --extract if this is only a part."),
    UNREADABLE: ("Unreadable rows", "Mend the row, or say in a mapping file how it is written."),
}
_MOVE_MONEY = ("paid", "refund")
_COLUMNS_OF_A_FAULT = ("cause", "rule", "expected", "found", "at_stake_minor")


@dataclass(frozen=True)
class Audit:
    summary: AuditSummary
    store: FaultStore
    checks: list[Finding]
    """Those that are about no one round."""
    diagnosis: Diagnosis

    @property
    def _names(self) -> list[str]:
        return [file.name for file in self.summary.files]

    def write_faults(self, file: BinaryIO) -> None:
        write_csv(file, self._fault_rows())

    def findings(self) -> Iterator[Finding]:
        names = self._names
        for placed in self.store.faults():
            yield _finding(placed, names)
        yield from self.checks

    def grouped_findings(self) -> list[Finding]:
        """With one for each cause in place of one for each round."""
        money, grouped = self.summary.spec.currency.format, []
        for cause in self.summary.causes:
            rule = f" (rule {cause.rule})" if cause.rule else ""
            message = f"{cause.about}{rule}: {counted(cause.count, 'finding')}"
            if cause.overpaid_minor:
                message += f", {money(cause.overpaid_minor)} overpaid"
            if cause.underpaid_minor:
                message += f", {money(cause.underpaid_minor)} underpaid"
            message += f". First: {cause.first}"
            _, remedy = _CAUSES[cause.cause]
            grouped.append(Finding(f"history.{cause.cause}", cause.verdict, message, remedy))
        return [*grouped, *self.checks]

    def _fault_rows(self) -> Iterator[Sequence[Cell]]:
        yield ("file", "line", "round_id", "verdict", *_COLUMNS_OF_A_FAULT)
        names = self._names
        for _, file, line, round_id, fault in self.store.faults():
            place: list[Cell] = [names[file], Number(line), round_id, _verdict(fault.cause)]
            said = [fault.cause, fault.rule, fault.expected, fault.found]
            yield [*place, *said, Number(fault.at_stake_minor)]


def causes_of(store: FaultStore, names: list[str], diagnosis: Diagnosis) -> list[CauseSummary]:
    causes = []
    for group in store.groups():
        moves_money = group.cause in _MOVE_MONEY
        causes.append(
            CauseSummary(
                cause=group.cause,
                about=_CAUSES[group.cause][0],
                rule=group.rule,
                verdict=_verdict(group.cause),
                count=group.rounds,
                overpaid_minor=group.over_minor if moves_money else 0,
                underpaid_minor=group.under_minor if moves_money else 0,
                first=next((_finding(x, names).message for x in store.faults(group)), ""),
            )
        )
    return causes


def judged_with(checks: list[Finding], causes: list[CauseSummary]) -> tuple[Verdict, Scope]:
    """Each fault of a round counts as a check of its own."""
    counts = scope(checks)
    for cause in causes:
        counts[cause.verdict] += cause.count
    if counts["fail"]:
        return "fail", counts
    return "inconclusive" if counts["inconclusive"] else overall(checks), counts


def _finding(placed: Placed, names: list[str]) -> Finding:
    _, file, line, round_id, fault = placed
    about, remedy = _CAUSES[fault.cause]
    place = f"{names[file]}, line {line}" if len(names) > 1 else f"Line {line}"
    if round_id:
        place += f", round {round_id}"
    evidence: Json = {"file": names[file]}
    if fault.cause == UNREADABLE:
        message = f"{place} cannot be read: {fault.found}."
    else:
        message = f"{place}. {about}: expected {fault.expected}, found {fault.found}."
        if fault.due_on_each:
            message += f" Due: {fault.due_on_each}."
        evidence |= {name: getattr(fault, name) for name in _COLUMNS_OF_A_FAULT}
    check, verdict = f"history.{fault.cause}", _verdict(fault.cause)
    return Finding(
        check,
        verdict,
        on_one_line(message),
        remedy,
        "",
        evidence,
        line=line,
        round_id=round_id or None,
    )


def _verdict(cause: str) -> Verdict:
    return "inconclusive" if cause in (UNREADABLE, "wallet") else "fail"
