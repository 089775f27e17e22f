"""Whether every wrong total of a history is out by one sum, or by one share, as with a fee."""

from dataclasses import dataclass
from math import inf

import numpy as np

from certification.audit.settling.audited_rounds import AuditedRounds
from certification.core.interface.rounds import UNNAMED, Integers
from certification.core.spool import Spool
from specs.model import Currency

_LEAST_ROUNDS = 3
_COLUMNS = ("causes", "currency", "staked_minor", "due_minor", "paid_minor")
_MOST_DECIMALS = 2
"""Of a percentage."""


@dataclass
class _Share:
    """The shares of one amount that give every error so far, however they were rounded."""

    low: float = -inf
    high: float = inf

    @property
    def is_possible(self) -> bool:
        return self.low < self.high

    def narrow(self, errors_minor: Integers, amounts_minor: Integers) -> None:
        if (amounts_minor <= 0).any():
            self.high = -inf
        else:
            self.low = max(self.low, float(((errors_minor - 1) / amounts_minor).max()))
            self.high = min(self.high, float(((errors_minor + 1) / amounts_minor).min()))

    def percentage(self) -> float | None:
        """The roundest."""
        for decimals in range(_MOST_DECIMALS + 1) if self.is_possible else ():
            percent = round(50 * (self.low + self.high), decimals)
            if self.low < percent / 100 < self.high:
                return percent
        return None


def regularity_of(rounds: Spool, currency: Currency) -> str:
    """As a sentence, or blank if there is none."""
    count, sums_minor = 0, set[int]()
    shares = {x: _Share() for x in ("what was due", "the stakes", "the round's net win")}
    for block in map(AuditedRounds, rounds.only(*_COLUMNS).blocks()):
        codes = [code for code, x in enumerate(block.causes.names) if "paid" in x.split()]
        wrong = block[np.isin(block.causes.codes, codes)]
        if not len(wrong):
            continue
        count += len(wrong)
        errors_minor = wrong.paid_minor - wrong.due_minor
        sums_minor |= {int(errors_minor.min()), int(errors_minor.max())}
        amounts = wrong.due_minor, wrong.staked_minor, wrong.due_minor - wrong.staked_minor
        for share, amounts_minor in zip(shares.values(), amounts, strict=True):
            share.narrow(errors_minor, amounts_minor)
        is_regular = len(sums_minor) == 1 or any(x.is_possible for x in shares.values())
        if not is_regular or (wrong.currency.codes != UNNAMED).any():
            return ""
    if count < _LEAST_ROUNDS:
        return ""
    lead = f"Every wrong total is {'over' if min(sums_minor) > 0 else 'short'} by"
    if len(sums_minor) == 1:
        return f"{lead} {currency.format(abs(min(sums_minor)))}."
    for of_what, share in shares.items():
        if percent := share.percentage():
            return f"{lead} {abs(percent):g}% of {of_what}."
    return ""
