"""What the rounds of a history come to, taken one by one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from certification.audit.settling.audited_rounds import AuditedRounds, total
from certification.audit.settling.exercised import rounds_exercising, traced_names
from certification.core.account import narrowing
from certification.core.findings import Finding
from certification.core.interface.rounds import NO_AMOUNT, UNNAMED, Flags
from certification.core.results.audit import CurrencyTotals
from certification.core.spool import Spool
from certification.core.wording import counted, listed, on_one_line
from certification.ingest.currencies import Currencies
from specs.model import Spec

_RULE = (
    "Each round is settled again from its recorded cards and choices, and must agree to the penny."
)
_COLUMNS = (
    *("readable", "faulty", "played", "void", "forced", "by_engine", "award_unchecked"),
    *("paid_elsewhere", "balances_minor", "currency", "staked_minor", "paid_minor", "exercised"),
    "stakes_unseen",
)


@dataclass
class Money:
    """In one currency. The sums leave out the voids."""

    rounds: int = 0
    staked_minor: int = 0
    paid_minor: int = 0


class Totals:
    """Most are numbers of rounds."""

    def __init__(self, spec: Spec, rounds: Spool) -> None:
        self._spec, self._traced = spec, traced_names(spec)
        self.rounds = len(rounds)
        self.readable = self.faulty = self.complete = self.forced = self.by_engine = 0
        self.voids = self.refunds_seen = self.faulty_voids = 0
        self.awards_unchecked = self.paid_elsewhere = self.with_balances = self.stakes_unseen = 0
        self.money = Money()
        """In the spec's first currency."""
        self._other_money: dict[str, Money] = defaultdict(Money)
        self.exercised = Counter[str]()
        for block in rounds.only(*_COLUMNS).blocks():
            self._add(AuditedRounds(block))

    def _add(self, rounds: AuditedRounds) -> None:
        self.readable += _count(rounds.readable)
        self.faulty += _count(rounds.faulty)
        self.complete += _count(rounds.played & ~rounds.void)
        self.forced += _count(rounds.forced)
        self.by_engine += _count(rounds.by_engine)
        self.voids += _count(rounds.void)
        self.refunds_seen += _count(rounds.void & rounds.readable & ~rounds.stakes_unseen)
        self.faulty_voids += _count(rounds.void & rounds.faulty)
        self.awards_unchecked += _count(rounds.award_unchecked)
        self.paid_elsewhere += _count(rounds.paid_elsewhere)
        self.stakes_unseen += _count(rounds.stakes_unseen)
        self.with_balances += _count(rounds.balances_minor[:, 0] != NO_AMOUNT)
        self.exercised.update(rounds_exercising(self._traced, rounds.exercised))
        currency = rounds.currency
        for code in np.unique(currency.codes).tolist():
            money = self.money if code == UNNAMED else self._other_money[currency.names[code]]
            are_in_it = currency.codes == code
            money.rounds += _count(are_in_it)
            money.staked_minor += total(rounds.staked_minor[are_in_it & ~rounds.void])
            money.paid_minor += total(rounds.paid_minor[are_in_it & ~rounds.void])

    def other_currencies(self) -> list[CurrencyTotals]:
        currencies = Currencies(self._spec)
        return [
            CurrencyTotals(
                currency=currencies.shown_by((name,)),
                in_spec=name in self._spec.currencies(),
                rounds=money.rounds,
                staked_minor=money.staked_minor,
                paid_minor=money.paid_minor,
            )
            for name, money in sorted(self._other_money.items())
        ]


def of_rounds(totals: Totals) -> Iterator[Finding]:
    if not totals.faulty:
        if totals.complete:
            read = counted(totals.readable, "round")
            message = f"Every stake, move, card and amount is right in {read}."
            yield Finding("history.rounds", "pass", message, "", _RULE)
        else:
            message = "No complete round could be read."
            yield Finding("history.rounds", "inconclusive", message, "Obtain some.", _RULE)
    if totals.refunds_seen and not totals.faulty_voids:
        message = f"Every stake is refunded in {counted(totals.refunds_seen, 'void')}."
        yield Finding("history.refund", "pass", message)
    elif not totals.voids:
        yield narrowing("history.refund", "Refunds: the history has no void.")
    if unchecked := totals.awards_unchecked:
        message = (
            f"With no meter recorded, {counted(unchecked, 'jackpot award')} could be checked"
            " only against the floor."
        )
        yield narrowing("history.awards", message)
    if elsewhere := totals.paid_elsewhere:
        message = (
            f"{counted(elsewhere, 'win')} did not reach the recorded balance, and may have gone to"
            " the bonus wallet, which the history does not show."
        )
        yield narrowing("history.bonus_wallet", message, "Obtain that wallet's record.")
    if totals.stakes_unseen:
        message = (
            f"Whether the stakes came back in {counted(totals.stakes_unseen, 'round')}: `paid` has"
            " only the winnings, and no balance shows the rest."
        )
        yield narrowing("history.stakes_back", message, "Obtain the balances.")
    with_balances = totals.with_balances - elsewhere
    if with_balances and not totals.faulty:
        message = (
            f"The balance moves by the stake and the pay in {counted(with_balances, 'round')}."
        )
        yield Finding("history.balance", "pass", message)


def of_currencies(spec: Spec, totals: list[CurrencyTotals]) -> Iterator[Finding]:
    if others := [each for each in totals if not each.in_spec]:
        rounds = listed(f"{counted(x.rounds, 'round')} in {x.currency.code}" for x in others)
        message = (
            f"The history has {on_one_line(rounds)}, and the spec has limits only in"
            f" {listed(spec.currencies())}. Their cards, moves and multiples of the stake were"
            " checked, but no limit, cap, fixed prize or jackpot."
        )
        remedy = 'Give the spec that currency\'s limits, under "other_currencies".'
        yield Finding("history.currency", "inconclusive", message, remedy)


def _count(rounds: Flags) -> int:
    return int(np.count_nonzero(rounds))
