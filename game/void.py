"""What it takes to undo a round: rules malfunction.voids and malfunction.refund."""

from msgspec import Struct
from msgspec.structs import replace

from game.money import Books, Contributed, JackpotAwarded, Paid, Staked, Voided, Wallet
from game.round import Event


class RoundMoney(Struct, frozen=True, array_like=True, gc=False):
    """All that one round has moved so far."""

    staked_minor: int = 0
    paid_minor: int = 0
    wallet: Wallet = "real"
    meter_change_micro: int = 0
    """Its contribution, less what its award really took off the meter."""


def tally(money: RoundMoney, event: Event) -> RoundMoney:
    match event:
        case Staked():
            return replace(money, staked_minor=money.staked_minor + event.amount_minor)
        case Paid():
            paid_minor = money.paid_minor + event.amount_minor
            return replace(money, paid_minor=paid_minor, wallet=event.wallet)
        case Contributed():
            return replace(money, meter_change_micro=money.meter_change_micro + event.amount_micro)
        case JackpotAwarded():
            removed_micro = event.meter_before_micro - event.meter_after_micro
            return replace(money, meter_change_micro=money.meter_change_micro - removed_micro)
    return money


def void(money: RoundMoney, books: Books, floor_micro: int) -> Voided:
    """Refunds go to real money, and no later round's award changes."""
    held_minor = books.bonus_minor
    if money.wallet == "real":
        held_minor = books.real_minor + money.staked_minor
    return Voided(
        refund_minor=money.staked_minor,
        wallet=money.wallet,
        reversed_minor=money.paid_minor,
        debt_minor=max(0, money.paid_minor - held_minor),
        meter_before_micro=books.meter_micro,
        meter_after_micro=max(floor_micro, books.meter_micro - money.meter_change_micro),
    )
