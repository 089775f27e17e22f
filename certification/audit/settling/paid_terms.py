"""What a history's `paid` holds, which the mapping file may set apart for voids and free bets.

All else in an audit takes `paid` to be the total that the rules send back, stakes included.
"""

from typing import NamedTuple, TypeVar

from certification.core.interface.rounds import Integers
from certification.ingest.mapping import Mapping, PaidIs

Amount = TypeVar("Amount", int, Integers)


class PaidTerms(NamedTuple):
    """For one kind of round."""

    paid_is: PaidIs
    is_debited: bool
    """Whether the stakes leave the player's balance."""
    keeps_stakes: bool
    """Whether the house keeps the stakes that come back, as it may where it paid them."""

    @classmethod
    def of(cls, mapping: Mapping, void: bool, free: bool) -> "PaidTerms":
        usual = mapping.paid_is or "total"
        if void:
            # A row for a refund is the refund itself, whatever the rows for wins hold.
            paid_is = "total" if mapping.transactions else mapping.void_paid_is or usual
            return cls(paid_is, is_debited=True, keeps_stakes=False)
        if not free:
            return cls(usual, is_debited=True, keeps_stakes=False)
        return cls(
            "winnings" if mapping.free_bet_stakes == "kept" else usual,
            is_debited=False,
            keeps_stakes=mapping.free_bet_stakes in ("kept", "deducted"),
        )

    @property
    def needs_the_stakes_back(self) -> bool:
        return self.paid_is == "winnings" or not self.is_debited

    @property
    def hides_the_stakes_back(self) -> bool:
        """Then only the balances can show that they reached the player."""
        return self.paid_is == "winnings" and not self.keeps_stakes

    def left_out(self, staked: Amount, stakes_back: Amount) -> Amount:
        """What must be added to `paid`, as it is written, to give the total."""
        if self.paid_is == "net":
            return staked
        return stakes_back * (self.paid_is == "winnings")

    def debit(self, staked: Amount) -> Amount:
        return staked * self.is_debited

    def credit(self, total: Amount, stakes_back: Amount) -> Amount:
        return total - stakes_back * self.keeps_stakes
