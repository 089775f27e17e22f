"""Whole columns of amounts, read at once.

Each cell is read just as `values.Reader` reads it, or else is said to be unread. A compiled loop
reads the usual ones. Any other is handed to the `Reader`, once for each distinct cell.
"""

import math
import re
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from certification.core.interface.rounds import NO_AMOUNT, Flags, Integers
from certification.ingest.cell_batch import Texts, bytes_of, distinct
from certification.ingest.column_values import LARGEST, UNREAD, looked_up
from certification.ingest.columns import PARTS
from certification.ingest.currencies import Currencies
from certification.ingest.fine_amounts import DUST, DUST_AT_ZERO
from certification.ingest.values import NOTHING, Reader, UnreadableError
from rng.compiled import compiled, inlined

Bytes = NDArray[np.uint8]

_FINE_PLACES = 15
FINE_PER_MINOR: int = 10**_FINE_PLACES
_DUST, _DUST_AT_ZERO = int(DUST * FINE_PER_MINOR), int(DUST_AT_ZERO * FINE_PER_MINOR)
_POWERS = 10 ** np.arange(_FINE_PLACES)
_MOST_WHOLE_DIGITS, _MOST_BYTES = 13, 40
_ZERO, _POINT, _COMMA, _MINUS, _PLUS, _SMALL_E, _LARGE_E = b"0.,-+eE"


class Figures(NamedTuple):
    """Amounts that may be finer than the minor unit."""

    whole_minor: Integers
    """Rounded down, or `NO_AMOUNT` or `UNREAD`."""
    fine: Integers
    """The rest, of which `FINE_PER_MINOR` make one minor unit."""
    are_whole: Flags
    """But for dust."""

    @property
    def nearest_minor(self) -> Integers:
        return self.whole_minor + (self.fine >= FINE_PER_MINOR // 2)


def amounts_in(texts: Texts, read: Reader, currencies: Currencies, round_down: bool) -> Integers:
    """An amount that is marked as another currency is left unread."""

    def amount_minor(text: str) -> int:
        is_own = _own_marks(read).issuperset(currencies.marks_in(text))
        return read.amount_minor(text, round_down) if is_own else UNREAD

    figures = figures_in(texts, read, currencies)
    if not figures.fine.any():
        return figures.whole_minor
    amounts_minor = figures.nearest_minor
    if len(others := np.flatnonzero(~figures.are_whole)):
        amounts_minor[others] = looked_up(texts.take(others), amount_minor)
    return amounts_minor


def figures_in(texts: Texts, read: Reader, currencies: Currencies) -> Figures:
    whole_minor, fine = _plain_figures(texts, read)
    are_whole = _are_whole(whole_minor, fine)
    if len(others := np.flatnonzero(whole_minor == UNREAD)):
        values, places = distinct(texts.take(others))
        sums = _sums_of_parts(values, read, currencies)
        whole_minor[others], fine[others], are_whole[others] = (x.take(places) for x in sums)
    return Figures(whole_minor, fine, are_whole)


def _sums_of_parts(texts: Texts, read: Reader, currencies: Currencies) -> Figures:
    """A round that has several rows has several amounts in one cell."""
    divided = pc.split_pattern(texts, PARTS)
    bounds = divided.offsets.to_numpy()
    whole_minor, fine = _dressed_figures(divided.values, read, currencies)
    firsts, is_one_part = bounds[:-1], np.diff(bounds) == 1
    are_amounts = np.logical_and.reduceat(whole_minor > UNREAD, firsts)
    carried, rest = np.divmod(np.add.reduceat(fine, firsts), FINE_PER_MINOR)
    sums = np.add.reduceat(whole_minor, firsts) + carried
    are_read = is_one_part | (are_amounts & (np.diff(bounds) < 2**12) & (np.abs(sums) < LARGEST))
    are_whole = np.logical_and.reduceat(_are_whole(whole_minor, fine), firsts)
    return Figures(np.where(are_read, sums, UNREAD), rest * are_read, are_whole | ~are_read)


def _dressed_figures(
    texts: Texts, read: Reader, currencies: Currencies
) -> tuple[Integers, Integers]:
    mark = "|".join(map(re.escape, filter(None, _own_marks(read))))
    dressed = f"^ *(-?)(?:(?:{mark}) ?)?([0-9.,]+)(?: ?(?:{mark}))? *$"
    whole_minor, fine = _plain_figures(pc.replace_substring_regex(texts, dressed, r"\1\2"), read)
    others = np.flatnonzero(whole_minor == UNREAD)
    for place, text in zip(others, texts.take(others).to_pylist(), strict=True):
        if text.strip().lower() in NOTHING:
            whole_minor[place] = NO_AMOUNT
        elif _own_marks(read).issuperset(currencies.marks_in(text)):
            whole_minor[place], fine[place] = _odd_figure(text, read)
    return whole_minor, fine


def _odd_figure(text: str, read: Reader) -> tuple[int, int]:
    try:
        (exact,) = read.written_minor(text)
    except UnreadableError:
        return UNREAD, 0
    if abs(exact) >= LARGEST:
        return UNREAD, 0
    return divmod(math.floor(exact * FINE_PER_MINOR), FINE_PER_MINOR)


def _own_marks(read: Reader) -> set[str]:
    return {read.currency.symbol.strip(), read.currency.code}


def _are_whole(whole_minor: Integers, fine: Integers) -> Flags:
    """But for dust. Digits beyond `fine` are lost, so the very bounds are left to the `Reader`."""
    if not fine.any():
        return np.ones(len(fine), np.bool_)
    is_just_above = fine < np.where(whole_minor == 0, _DUST_AT_ZERO, _DUST)
    is_just_below = FINE_PER_MINOR - fine < np.where(whole_minor == -1, _DUST_AT_ZERO, _DUST)
    return is_just_above | is_just_below


def _plain_figures(texts: Texts, read: Reader) -> tuple[Integers, Integers]:
    return _read_figures(*bytes_of(texts), read.places, ord(read.decimal or "\0"))


@compiled
def _read_figures(
    content: Bytes, bounds: Integers, places: int, decimal: int
) -> tuple[Integers, Integers]:
    """`places` are those of the minor unit, and `decimal` is the file's mark if that is known."""
    whole_minor, fine = np.empty(len(bounds) - 1, np.int64), np.zeros(len(bounds) - 1, np.int64)
    for cell in range(len(whole_minor)):
        # Most cells are digits with up to two decimals, which one pass reads. Its places are
        # unsigned, so that the compiled code need not look for negative ones.
        at, end = np.uint64(bounds[cell]), np.uint64(bounds[cell + 1])
        value, decimals, length = 0, -1, bounds[cell + 1] - bounds[cell]
        while at < end:
            if _ZERO <= content[at] <= _ZERO + 9:
                value, decimals = value * 10 + content[at] - _ZERO, decimals + (decimals >= 0)
            elif content[at] == _POINT and decimals < 0:
                decimals = 0
            else:
                break
            at += np.uint64(1)
        if not length:
            whole_minor[cell] = NO_AMOUNT
        elif at == end and length + places <= 13 and decimals and decimals <= min(places, 2):
            whole_minor[cell] = value * _POWERS[places - max(decimals, 0)]
        else:
            whole_minor[cell], fine[cell] = _figure(
                content, bounds[cell], bounds[cell + 1], places, decimal
            )
    return whole_minor, fine


@compiled
def _figure(content: Bytes, start: int, end: int, places: int, decimal: int) -> tuple[int, int]:
    is_negative = content[start] == _MINUS
    start += is_negative
    digits_end, whole_digits = _shape(content, start, end, decimal)
    if not 0 < whole_digits <= min(_MOST_WHOLE_DIGITS, len(_POWERS) - places):
        return UNREAD, 0
    whole, rest, power = 0, 0, whole_digits + places
    for at in range(start, digits_end):
        if content[at] >= _ZERO:
            power -= 1
            if power >= 0:
                whole += (content[at] - _ZERO) * _POWERS[power]
            elif power >= -_FINE_PLACES:
                rest += (content[at] - _ZERO) * _POWERS[power + _FINE_PLACES]
    if is_negative:
        return (-whole - 1, FINE_PER_MINOR - rest) if rest else (-whole, 0)
    return whole, rest


@inlined
def _shape(content: Bytes, start: int, end: int, decimal: int) -> tuple[int, int]:
    """Where the digits end, and how many come before the point. That is 0 for an unusual cell."""
    at = _after_digits(content, start, end)
    digits = at - start
    if at == end or not digits or end - start > _MOST_BYTES:
        return at, digits * (at == end)
    mark = content[at]
    if mark not in (_POINT, _COMMA):
        return at, _with_exponent(content, at, end, digits)
    after = _after_digits(content, at + 1, end)
    may_be_a_group = after - at == 4 and digits <= 3 and content[start] != _ZERO
    if after == end:
        is_plain = after > at + 1 and (mark == decimal or not may_be_a_group)
        return end, digits * is_plain
    if content[after] not in (_POINT, _COMMA):
        return after, _with_exponent(content, after, end, digits) * (after > at + 1)
    # Groups of thousands are usual only where decimals follow them, as in 1,234.50.
    while may_be_a_group and after < end and content[after] == mark:
        at, after, digits = after, _after_digits(content, after + 1, end), digits + 3
        may_be_a_group = after - at == 4
    has_decimals = after + 1 < end and content[after] == _POINT + _COMMA - mark
    is_usual = may_be_a_group and has_decimals and _after_digits(content, after + 1, end) == end
    return end, (digits + 3) * is_usual


@inlined
def _with_exponent(content: Bytes, at: int, end: int, digits: int) -> int:
    """Only one that raises, since an amount that is lowered is seldom a balance."""
    if content[at] not in (_SMALL_E, _LARGE_E):
        return 0
    at += 1 + (at + 1 < end and content[at + 1] == _PLUS)
    if not 1 <= end - at <= 2 or _after_digits(content, at, end) != end:
        return 0
    tens = content[at] - _ZERO if end - at == 2 else 0
    return int(digits + 10 * tens + content[end - 1] - _ZERO)


@inlined
def _after_digits(content: Bytes, at: int, end: int) -> int:
    while at < end and _ZERO <= content[at] <= _ZERO + 9:
        at += 1
    return at
