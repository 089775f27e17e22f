"""The events that move money, and the books that they move it in."""

from typing import Literal

from msgspec import Struct

from game.round import Event

MICRO_PER_MINOR = 10_000
"""The meter counts millionths of a pound, so any rate in basis points adds to it exactly."""

Wallet = Literal["real", "bonus"]


class Staked(Event, frozen=True, tag="staked"):
    wager: str
    amount_minor: int
    """Below 0 for a bet that the player takes back, which then counts as never staked."""


class Paid(Event, frozen=True, tag="paid"):
    """All that goes back to the player. A round has exactly one, even of nothing."""

    wallet: Wallet
    amount_minor: int


class Contributed(Event, frozen=True, tag="contributed"):
    amount_micro: int


class JackpotAwarded(Event, frozen=True, tag="jackpot_awarded"):
    award_minor: int
    meter_before_micro: int
    meter_after_micro: int


MoneyEvent = Staked | Paid | Contributed | JackpotAwarded


class Voided(Struct, frozen=True):
    """A round undone. The refund comes first, and then the win is taken back from its wallet."""

    refund_minor: int
    wallet: Wallet
    reversed_minor: int
    debt_minor: int
    """The part of `reversed_minor` that the wallet could not cover."""
    meter_before_micro: int
    meter_after_micro: int


class Books(Struct, frozen=True):
    """One player's wallets, the jackpot meter, and the house, which balances them."""

    real_minor: int = 0
    bonus_minor: int = 0
    meter_micro: int = 0
    house_micro: int = 0
    debt_minor: int = 0


def post(books: Books, event: Event | Voided) -> Books:
    """The books after an event. Every movement is to or from the house."""
    match event:
        case Staked():
            return _from_house(books, real_minor=-event.amount_minor)
        case Paid(wallet="real"):
            return _from_house(books, real_minor=event.amount_minor)
        case Paid():
            return _from_house(books, bonus_minor=event.amount_minor)
        case Contributed():
            return _from_house(books, meter_micro=event.amount_micro)
        case JackpotAwarded():
            # The house holds the award until it is paid, and tops the meter up to its floor.
            change = event.meter_after_micro - event.meter_before_micro
            return _from_house(books, meter_micro=change)
        case Voided():
            taken_minor = event.reversed_minor - event.debt_minor
            return _from_house(
                books,
                real_minor=event.refund_minor - taken_minor * (event.wallet == "real"),
                bonus_minor=-taken_minor * (event.wallet == "bonus"),
                meter_micro=event.meter_after_micro - event.meter_before_micro,
                debt_minor=event.debt_minor,
            )
    return books


def _from_house(
    books: Books,
    real_minor: int = 0,
    bonus_minor: int = 0,
    meter_micro: int = 0,
    debt_minor: int = 0,
) -> Books:
    return Books(
        books.real_minor + real_minor,
        books.bonus_minor + bonus_minor,
        books.meter_micro + meter_micro,
        books.house_micro - (real_minor + bonus_minor - debt_minor) * MICRO_PER_MINOR - meter_micro,
        books.debt_minor + debt_minor,
    )
