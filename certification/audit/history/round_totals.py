"""What the rounds of a history come to, taken one by one."""

from collections.abc import Iterator

import numpy as np

from certification.audit.settling.audited_rounds import AuditedRounds
from certification.core.account import narrowing
from certification.core.findings import Finding
from certification.core.interface.rounds import NO_AMOUNT, Flags, Integers
from certification.core.results.audit import CurrencyTotals
from certification.core.wording import counted, listed, on_one_line
from certification.ingest.currencies import Currencies
from specs.model import Spec

_RULE = (
    "Each round is settled again from its recorded cards and choices, and must agree to the penny."
)


def total(amounts_minor: Integers) -> int:
    """In two halves, since a million absurd amounts would overflow."""
    high, low = np.divmod(amounts_minor, 2**25)
    return int(high.sum()) * 2**25 + int(low.sum())


def of_rounds(settled: AuditedRounds) -> Iterator[Finding]:
    if not settled.faulty.any():
        if (settled.played & ~settled.void).any():
            read = counted(_count(settled.readable), "round")
            message = f"Every stake, move, card and amount is right in {read}."
            yield Finding("history.rounds", "pass", message, "", _RULE)
        else:
            message = "No complete round could be read."
            yield Finding("history.rounds", "inconclusive", message, "Obtain some.", _RULE)
    voids = settled.void & settled.readable
    if voids.any() and not (voids & settled.faulty).any():
        message = f"Every stake is refunded in {counted(_count(voids), 'void')}."
        yield Finding("history.refund", "pass", message)
    elif not settled.void.any():
        yield narrowing("history.refund", "Refunds: the history has no void.")
    if unchecked := _count(settled.award_unchecked):
        message = (
            f"With no meter recorded, {counted(unchecked, 'jackpot award')} could be checked"
            " only against the floor."
        )
        yield narrowing("history.awards", message)
    if elsewhere := _count(settled.paid_elsewhere):
        message = (
            f"{counted(elsewhere, 'win')} did not reach the recorded balance, and may have gone to"
            " the bonus wallet, which the history does not show."
        )
        yield narrowing("history.bonus_wallet", message, "Obtain that wallet's record.")
    with_balances = _count(settled.balances_minor[:, 0] != NO_AMOUNT) - elsewhere
    if with_balances and not settled.faulty.any():
        message = (
            f"The balance moves by the stake and the pay in {counted(with_balances, 'round')}."
        )
        yield Finding("history.balance", "pass", message)


def totals_apart(spec: Spec, settled: AuditedRounds) -> list[CurrencyTotals]:
    """For every currency but the spec's first."""
    currencies, totals = Currencies(spec), []
    for code, name in enumerate(settled.currency.names):
        if (rounds := settled.currency.codes == code).any():
            totals.append(
                CurrencyTotals(
                    currency=currencies.shown_by((name,)),
                    in_spec=name in spec.currencies(),
                    rounds=_count(rounds),
                    staked_minor=total(settled.staked_minor[rounds & ~settled.void]),
                    paid_minor=total(settled.paid_minor[rounds & ~settled.void]),
                )
            )
    return totals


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
