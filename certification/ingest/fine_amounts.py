"""Amounts that are finer than the minor unit: which are the dust of floating point, and which true.

Every amount here is in minor units, and keeps the digits that it was written with.
"""

import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

DUST = Decimal("0.0001")
"""An amount this near a whole one is taken for it, as 0.30000000000000004 and 19.999999 are."""
DUST_AT_ZERO = Decimal("1e-8")
"""Less is allowed there, since 0.000001 may be a whole stake in a token."""

DOUBLE_ERROR = 2.0**-48
"""The share of an amount by which a few sums in double precision can leave it out."""
MOST_DOUBLE_ERROR = 0.01
"""However large the amounts are, no more than this is put down to that."""

_MINOR_UNIT = Decimal(1)
_SINGLE_ERROR = Decimal(2) ** -22
_LEAST_PLACES_OF_A_SINGLE = 3


def without_dust(amount: Decimal, scale: int) -> Decimal:
    """`scale` is the minor units in the unit that the file counts in."""
    whole = Decimal(round(amount))
    if abs(amount - whole) <= (DUST if whole else DUST_AT_ZERO):
        return whole
    # Single precision cannot hold 33.35, and a file may write what it holds instead: 33.34999847.
    if _places(amount) >= _LEAST_PLACES_OF_A_SINGLE and _is_the_single_of(whole, amount, scale):
        return whole
    return amount


def may_be_single_precision(found: Decimal, due: int) -> bool:
    """Sums in single precision stray so far that they cannot be told from a true difference."""
    return found % 1 != 0 and abs(found - due) < min(_MINOR_UNIT, abs(found) * _SINGLE_ERROR)


def nearest_whole(amount: Decimal) -> int:
    return math.floor(amount + Decimal("0.5"))


class Balances:
    """Before and after a round. Each is in parts, where the round has a row for each movement."""

    def __init__(self, before: Sequence[Decimal], after: Sequence[Decimal], scale: int) -> None:
        self.before, self.after = sum(before, Decimal()), sum(after, Decimal())
        self._parts, self._scale = [*before, *after], scale
        moves = [*after, *(-part for part in before)]
        self._moved_without_dust = sum(without_dust(part, scale) for part in moves)

    def moved_by(self, amount_minor: int) -> bool:
        """Exactly, as far as the digits that they are written with can show."""
        if self._moved_without_dust == amount_minor:
            return True
        largest = float(max(abs(self.before), abs(self.after)))
        allowed = Decimal(min(largest * DOUBLE_ERROR, MOST_DOUBLE_ERROR)) + self._rounding()
        return abs(self.after - self.before - amount_minor) <= allowed

    def may_have_moved_by(self, amount_minor: int) -> bool:
        """Whether they miss it by so little that rounding could be the cause, as well as a skim."""
        missed = abs(self.after - self.before - amount_minor)
        last_digit = _unit(max(map(_places, self._parts)))
        if missed <= min(last_digit, DUST):
            return True
        largest = max(abs(part) for part in self._parts)
        are_singles = all(_is_the_single_of(part, part, self._scale) for part in self._parts)
        return are_singles and missed < min(_MINOR_UNIT, largest * _SINGLE_ERROR)

    def _rounding(self) -> Decimal:
        """A file that keeps so many digits in all writes 100.12346 after 99.123456.

        Where both are rounded at one place, they lose the same, and so nothing is allowed.
        """
        digits = max(len(part.as_tuple().digits) for part in self._parts)
        places = {digits - part.adjusted() - 1 for part in self._parts if part}
        if len(places) < 2 or min(places) < 1:
            return Decimal()
        return (_unit(min(places)) + _unit(max(places))) / 2 * (len(self._parts) // 2)


def _is_the_single_of(amount: Decimal, written: Decimal, scale: int) -> bool:
    """Whether single precision holds the amount as one that is written so."""
    single = Decimal(float(np.float32(amount / scale))) * scale
    return abs(written - single) <= _unit(_places(written)) / 2


def _places(amount: Decimal) -> int:
    return -int(amount.as_tuple().exponent)


def _unit(places: int) -> Decimal:
    return Decimal(1).scaleb(-places)
