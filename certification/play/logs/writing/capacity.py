"""The limit on a log's numbers. RFC 8785 has none from 2^53 up, where other tools would round."""

import re

from certification.play.logs.format.ledger import Ledger
from game.money import MICRO_PER_MINOR, Books
from game.seat import Seat
from specs.errors import InputError
from specs.model import Spec

LARGEST_NUMBER = 2**53 - 1

_ALL_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"0" * 9)
_AS_LONG = b"0" * len(str(LARGEST_NUMBER))
_TEXT_OR_NUMBER = re.compile(rb'"(?:[^"\\]|\\.)*"|(\d+)')


class LogFullError(InputError):
    def __init__(self, log: str) -> None:
        super().__init__(
            f"{log} is full: one of its amounts would reach 2^53, which JSON cannot hold exactly."
            " Nothing written is lost. Seal it with `cardcert recover`, and go on in a new log."
        )


def check_the_floor(spec: Spec) -> None:
    """Before a log is made."""
    floor_micro = Seat.at(spec, 0).books.meter_micro
    if floor_micro > LARGEST_NUMBER:
        floor = spec.currency.format(floor_micro // MICRO_PER_MINOR)
        most = spec.currency.format(LARGEST_NUMBER // MICRO_PER_MINOR)
        raise InputError(
            f"{spec.id} cannot be logged: its jackpot's floor is {floor},"
            f" and a log's meter holds up to {most}."
        )


def could_be_sealed(ledger: Ledger, after: Books, moved_minor: int) -> bool:
    """Whether the totals would fit after a record that moves so much and leaves these books."""
    largest = max(after.meter_micro, abs(after.house_micro), ledger.turnover_minor + moved_minor)
    return largest <= LARGEST_NUMBER


def fits(line: bytes) -> bool:
    if _AS_LONG not in line.translate(_ALL_DIGITS_ALIKE):  # the quick answer for nearly every line
        return True
    return all(int(digits or 0) <= LARGEST_NUMBER for digits in _TEXT_OR_NUMBER.findall(line))
