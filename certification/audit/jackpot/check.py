"""Whether each jackpot meter of a history keeps to its floor, and moves as it should."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from certification.audit.jackpot.gap import PENNY
from certification.audit.jackpot.readings import Orders
from certification.audit.jackpot.rounds import (
    NOT_RECORDED,
    UNNAMED,
    Flags,
    Integers,
    MeterAudit,
    MeterFault,
    MeterRounds,
    Money,
    Outcome,
    Verdict,
)
from certification.audit.jackpot.verdict import judge
from certification.core.account import narrowing
from certification.core.findings import Finding
from certification.core.wording import counted
from specs.meter import MeterRules, meter_of
from specs.model import Spec, Value
from specs.settings import in_every_currency

_CHECK = "history.meter"

_UNSURE = Finding(
    _CHECK,
    "inconclusive",
    "The meter cannot be followed: rounds that overlap or were left open may explain its readings,"
    " but so may an error.",
    "Obtain the meter's own ledger, or a longer history with its players and times, and the rounds"
    " that were open when it began and ended.",
)
_TOO_SHORT = Finding(
    _CHECK,
    "inconclusive",
    "The meter's readings fit no order of the rounds, and are too few to tell overlap from an"
    " error.",
    "Obtain a longer history, or the meter's own ledger.",
)
_DISORDERED = Finding(
    _CHECK,
    "inconclusive",
    "No order of the rounds can be established in which the meter could be followed.",
    "Obtain each round's time, and a meter_id if there are several meters. If this is only some of"
    " the rounds, give --extract.",
)


def audit_meters(spec: Spec, rounds: MeterRounds) -> MeterAudit:
    """There is a meter for each currency and each meter id."""
    audit = MeterAudit()
    is_shown = rounds.reading_minor != NOT_RECORDED
    audit.exercised["jackpot.floor"] += int(is_shown.sum())
    orders = Orders(rounds)
    verdicts: list[Verdict] = []
    changes: list[list[tuple[str, Value]]] = []
    unseen: list[str] = []
    for currency, offered in enumerate(in_every_currency(spec)):
        rules, money = meter_of(offered), offered.currency.format
        assert rules
        is_in_currency = rounds.currency == currency
        audit.faults += _below_the_floor(rounds, is_shown & is_in_currency, rules, money)
        if rounds.is_an_extract:
            continue
        judged = [
            judge(orders.of(rows, unplaced), rules, money)
            for rows, unplaced in _meters(rounds, is_in_currency)
            if np.count_nonzero(is_shown[rows]) > 1
        ]
        verdicts += judged
        changes += [_changes(rules, each.explanations) for each in judged if each.faults]
        if unseen_minor := ceil(max((each.unseen for each in judged), default=0) / PENNY):
            unseen.append(money(unseen_minor))

    for verdict in verdicts:
        audit.faults += verdict.faults
        audit.exercised.update(+verdict.checked)
    if changes:
        audit.changes = [each for each in changes[0] if all(each in other for other in changes)]
    if rounds.is_an_extract or is_shown.sum() < 2:
        why = "this is an extract" if rounds.is_an_extract else "it is not recorded"
        audit.findings = [_not_assessed(why)]
    else:
        audit.findings = list(_findings(rounds, verdicts, unseen))
    return audit


def _below_the_floor(
    rounds: MeterRounds, members: Flags, rules: MeterRules, money: Money
) -> Iterator[MeterFault]:
    expected = f"{money(rules.floor_minor)} or more"
    for row in np.flatnonzero(members & (rounds.reading_minor < rules.floor_minor)).tolist():
        found_minor = int(rounds.reading_minor[row])
        error_minor = found_minor - rules.floor_minor
        yield MeterFault(row, "jackpot.floor", expected, money(found_minor), error_minor)


def _meters(rounds: MeterRounds, is_in_currency: Flags) -> Iterator[tuple[Integers, int]]:
    """Each one's rows in a currency, and how many more rounds could be of any meter."""
    may_be_in_any = ~rounds.readable | (rounds.currency == UNNAMED)
    members = ~rounds.forced & (is_in_currency | may_be_in_any)
    if (rounds.meter == UNNAMED).all():
        yield np.flatnonzero(members), 0
        return
    # The id of a meter cannot be trusted in a row that cannot be read.
    unplaced = int(np.count_nonzero(members & (~rounds.readable | (rounds.meter == UNNAMED))))
    rows = np.flatnonzero(members & (rounds.meter != UNNAMED))
    rows = rows[np.argsort(rounds.meter[rows], kind="stable")]
    for of_one_meter in np.split(rows, np.flatnonzero(np.diff(rounds.meter[rows])) + 1):
        yield of_one_meter, unplaced


def _changes(rules: MeterRules, others: list[MeterRules]) -> list[tuple[str, Value]]:
    """The setting in which each of the others differs."""
    return [
        ("jackpot_reset", other.reset)
        if other.reset != rules.reset
        else ("jackpot_contribution_basis_points", other.contribution_basis_points)
        for other in others
    ]


def _findings(rounds: MeterRounds, verdicts: list[Verdict], unseen: list[str]) -> Iterator[Finding]:
    """A meter that is wrong needs none, since its faults are reported with their rounds."""
    outcomes = {verdict.outcome for verdict in verdicts}
    if Outcome.DISORDERED in outcomes and rounds.ids_are_shared:
        # The shared ids have a finding of their own, with the option that settles it.
        yield _not_assessed("it has stakes in it that are not in this history")
    elif Outcome.DISORDERED in outcomes:
        yield _DISORDERED
    elif outcomes & {Outcome.SUSPECT, Outcome.UNSURE}:
        yield _UNSURE
    elif Outcome.TOO_SHORT in outcomes:
        yield _TOO_SHORT
    elif Outcome.WRONG not in outcomes:
        yield _passed(verdicts, unseen)


def _passed(verdicts: list[Verdict], unseen: list[str]) -> Finding:
    pairs = sum(verdict.checked.total() for verdict in verdicts)
    if not pairs:
        return _not_assessed("no two rounds of random play follow one another")
    subject = f"Each of {len(verdicts)} meters" if len(verdicts) > 1 else "The meter"
    message = f"{subject} moves as it should between {counted(pairs, 'pair')} of rounds."
    if breaks := sum(verdict.breaks for verdict in verdicts):
        message += (
            f" An error of any size could not have been seen at {counted(breaks, 'break')} in the"
            " history, such as a missing round or an award that shares its time with other rounds."
        )
    if unseen:
        edge = counted(max(verdict.edge for verdict in verdicts), "round")
        message += (
            f" Rounds overlap, so a lasting error of up to {' or '.join(unseen)} could not have"
            f" been seen. Nor could a larger one in a single reading, within {edge} of either end"
            " of the history, or near a break in it."
        )
    return Finding(_CHECK, "pass", message)


def _not_assessed(why: str) -> Finding:
    return narrowing(_CHECK, f"The meter's movement: {why}.")
