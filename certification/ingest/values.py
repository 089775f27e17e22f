"""Amounts and cards as people write them. What could mean two things is refused."""

import re
from decimal import Decimal
from functools import lru_cache

from certification.ingest.mapping import Mapping
from certification.ingest.rows import Numeral
from game.cards import Cards, parse_cards
from specs.errors import InputError

NOTHING = frozenset({"", "-", "\u2013", "\u2014", "none", "null", "n/a", "na", "nan", "[]", "\\n"})
"""Ways to write that a cell is empty."""

_USUAL = re.compile(r"[0-9]{1,12}(\.[0-9]{2})?")
_TO_THE_PENNY = re.compile(r"[0-9]{4,12}\.[0-9]{2}")
_CURRENCY = r"(?:(?:US)?[£$€]|GBP|USD|EUR|CHF)"
_DRESSED = re.compile(
    rf"([-(]?) ?{_CURRENCY}? ?([-+]?) ?([0-9.,' ]*[0-9][.,]?|-) ?{_CURRENCY}? ?([-)]?)",
    re.IGNORECASE,
)
_LOOK_ALIKES = str.maketrans("\u00a0\u202f\u2009\u2019\u2212", "   '-")
_GROUPED = re.compile(r"[0-9]*|[1-9][0-9]{0,2}([.,' ])(?:[0-9]{2,3}\1)*[0-9]{3}")
_SCIENTIFIC = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?[eE][-+]?[0-9]{1,2}")
_TWO_MEANINGS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_MAX_DIGITS = 15
_NOISE = Decimal("0.0001")

_RANK_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANK_OF_WORD = dict(
    zip((*_RANK_WORDS, "jack", "queen", "king", "ace"), "23456789TJQKA", strict=True)
)
_SPELLED_OUT = re.compile(r"(\w+)[ _-]of[ _-]([cdhs])(?:lubs|iamonds|earts|pades)", re.IGNORECASE)
_SUIT_FIRST = re.compile(r"(?<![^\s,;|/-])([cdhs♣♦♥♠])(10|[2-9tjqka])(?![^\s,;|/-])", re.IGNORECASE)
_WRAPPING = str.maketrans(dict.fromkeys("[]()\"'\u200b\ufeff", " "))


class UnreadableError(Exception):
    """The message says why, and what would settle it."""


def decimal_mark(text: str) -> str | None:
    """The one that an amount plainly has."""
    match = None if isinstance(text, Numeral) else re.search(r"([.,])[0-9]{1,2}\D*$", text)
    return match[1] if match else None


def number(text: str, decimal: str | None) -> Decimal:
    """`decimal` is the file's decimal mark, where that is known."""
    if _USUAL.fullmatch(text):
        return Decimal(text)
    plain = text.translate(_LOOK_ALIKES).strip().removeprefix("'").removeprefix("=").strip('"')
    if isinstance(text, Numeral) and len(text) < 40 and not re.search("[eE].{4}", text):
        return _bounded(text, Decimal(text))
    if _SCIENTIFIC.fullmatch(plain):
        return _bounded(text, Decimal(plain.replace(",", ".")))
    if not (match := _DRESSED.fullmatch(plain)) or len(plain) > 60:
        raise UnreadableError(f"{text[:30]!r} is not a number" if plain else "it is blank")
    digits, negative = match[3].strip(), any(x in ("-", "(") for x in match.group(1, 2, 4))
    if digits == "-":  # zero, in an accountant's format
        return Decimal()
    mark = max(".,", key=digits.rfind)
    if _TWO_MEANINGS.fullmatch(digits):
        if decimal is None:
            raise UnreadableError(
                f'{text!r} could be thousands or decimals: give the mapping file a "decimal"'
            )
        mark = decimal
    whole, _, fraction = digits.partition(mark) if digits.count(mark) == 1 else (digits, "", "")
    if not (_GROUPED.fullmatch(whole) and re.fullmatch("[0-9]*", fraction)):
        raise UnreadableError(f"{text[:30]!r} is not a number")
    value = Decimal(f"0{re.sub('[^0-9]', '', whole)}.{fraction}")
    return _bounded(text, -value if negative else value)


def _bounded(text: str, value: Decimal) -> Decimal:
    if abs(value) >= 10**_MAX_DIGITS // 100:
        raise UnreadableError(f"{text[:30]!r} is too large")
    return value


@lru_cache(maxsize=2**14, typed=True)
def _whole(text: str, decimal: str | None, scale: int, round_down: bool) -> int:
    value = number(text, decimal) * scale
    nearest = round(value)
    if abs(value - nearest) <= _NOISE:  # a spreadsheet's 0.30000000000000004
        return nearest
    if round_down:
        return int(value)
    unit = " of pence or cents" if scale > 1 else ""
    raise UnreadableError(f"{text[:30]!r} is not a whole number{unit}")


class Reader:
    """Of one file's cells."""

    def __init__(self, mapping: Mapping) -> None:
        self._decimal, self._scale = mapping.decimal, 1 if mapping.amounts == "minor" else 100
        self._numbered = mapping.cards.cards() if mapping.cards else None

    def amount_minor(self, text: str, round_down: bool = False) -> int:
        if self._scale == 100 and _TO_THE_PENNY.fullmatch(text):
            return int(text.replace(".", ""))  # a meter seldom repeats, so no cache would help
        return _whole(text, self._decimal, self._scale, round_down)

    def count(self, text: str) -> int:
        return _whole(text, self._decimal, 1, False)

    def cards(self, text: str) -> Cards:
        if self._numbered is None:
            try:
                return parse_cards(text)
            except InputError:
                pass
        plain = text.translate(_WRAPPING).strip()
        if plain.lower() in NOTHING:
            return ()
        if re.fullmatch(r"[0-9\s,;|/.]+", plain):
            return self._by_number(plain)
        plain = _SPELLED_OUT.sub(lambda x: _RANK_OF_WORD.get(x[1].lower(), x[1]) + x[2], plain)
        try:
            return parse_cards(_SUIT_FIRST.sub(r"\2\1", plain))
        except InputError as error:
            raise UnreadableError(str(error).partition(". Write")[0]) from None

    def _by_number(self, text: str) -> Cards:
        if self._numbered is None:
            raise UnreadableError(
                'its cards are numbers: give the mapping file their numbering, as "cards"'
            )
        try:
            return tuple(self._numbered[int(x[:9])] for x in re.findall(r"(?<![.0-9])[0-9]+", text))
        except KeyError as error:
            raise UnreadableError(f"{error} is no card in the mapping file's numbering") from None
