"""The ways in which a file names a currency or a token: by code, by symbol or in words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cache

from babel import Locale
from babel.numbers import get_currency_name, get_territory_currencies

_CODES_OF_SYMBOL = {
    "£": "GBP GIP EGP",
    "$": "USD CAD AUD NZD MXN SGD HKD ARS CLP COP TWD",
    "€": "EUR",
    "¥": "JPY CNY",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "₴": "UAH",
    "₪": "ILS",
    "₱": "PHP",
    "₦": "NGN",
    "฿": "THB",
    "kr": "SEK NOK DKK ISK",
    "zł": "PLN",
    "Kč": "CZK",
    "Ft": "HUF",
    "lei": "RON",
}
_OTHER_NAMES = {"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD"}
_OTHER_NAMES |= {"HK$": "HKD", "S$": "SGD", "MX$": "MXN", "R$": "BRL", "STERLING": "GBP"}
_OTHER_NAMES |= {"826": "GBP", "840": "USD", "978": "EUR", "BITCOIN": "BTC"}
_TOKENS = ("BTC", "MBTC", "UBTC", "BCH", "ETH", "LTC", "DOGE", "XRP", "TRX", "BNB", "USDT", "USDC")
"""These are known wherever they stand. Any other is known by its label or its place."""
_MORE_OFTEN_WORDS = ("ALL", "TOP")
"""These are the lek and the pa'anga only where a label says so."""
_IN_USE_SINCE = date(2020, 1, 1)

_SYMBOL = r"(?:[A-Z]{1,2})?\$|[£¥฿\u20a0-\u20cf]"
MARK = rf"{_SYMBOL}|{'|'.join(filter(str.isalpha, _CODES_OF_SYMBOL))}|m?[A-Z]{{3,5}}"
MARK += "|(?i:gbp|usd|eur|chf)"
"""A pattern for a currency as it stands beside an amount."""

_LABEL = r"(?:currency|währung|waehrung|devise|moneda|moeda|valuta|(?<![a-z])(?:ccy|curr?))"
_LABEL += r"[\W_]?(?:code|name|id|iso|symbol|type)?"
_ENDS_IN_A_LABEL = re.compile(rf"{_LABEL}\W*$", re.IGNORECASE)
_AFTER_A_LABEL = re.compile(
    rf"{_LABEL}\"?\s{{0,9}}[:=,;\t][\s\"]{{0,9}}([^\t,;.\"()]{{1,30}})", re.IGNORECASE
)
_CODE = r"m?[A-Z]{2,5}"
_HINT = r"(?i:currenc|token|asset|coin|crypto)"
"""After such a word, capitals are a token's code. Anything else might be a session's token."""
_CODE_AFTER_A_HINT = re.compile(rf"{_HINT}\w{{0,9}}(?: is)?\W{{1,3}}({_CODE})\b")
_UNIT_OF_THE_AMOUNTS = re.compile(
    r"(?:amounts|values|figures|sums|denominated)(?:(?: \w+)? in|:) (\w+ coins|\w+)", re.IGNORECASE
)
_IN_A_HEADER = re.compile(r" ?[(\[] ?(?:in )?([^\s()\[\]]{1,5}) ?[)\]]|[ _]([^\s_]{1,5})$")


def codes_meant_by(mark: str) -> set[str]:
    """A mark that we do not know stands for itself."""
    if mark in _CODES_OF_SYMBOL:
        return set(_CODES_OF_SYMBOL[mark].split())
    code = _OTHER_NAMES.get(mark.upper(), mark.upper())
    return {code} if code in _codes() else _codes_by_name().get(mark.lower(), {code})


def is_a_currency(text: str) -> bool:
    """Whether it is a code or a symbol that we know, and nothing more."""
    text = text.strip()
    if text in _CODES_OF_SYMBOL or re.fullmatch(_SYMBOL, text):
        return True
    return text.upper() in _codes() and text.upper() not in _MORE_OFTEN_WORDS


def unit_of(header: str) -> tuple[str, str]:
    """The header without its unit, and the unit if that is a currency: Paid (EUR)."""
    if match := _IN_A_HEADER.search(header):
        unit, bare = match[1] or match[2], header[: match.start()] + header[match.end() :]
        if unit.upper() in ("UTC", "GMT"):
            return bare, ""
        # Capitals in brackets, after a header that is not in capitals, are some token's code.
        is_a_code = bool(match[1] and re.fullmatch("[A-Z]{2,5}", unit)) and not bare.isupper()
        if is_a_code or is_a_currency(unit):
            return bare, unit
    return header, ""


def gives_a_currency(header: str, cells: Iterable[str]) -> bool:
    """A column does so by its header, such as `Player CCY`, or by holding nothing else."""
    words = set(" ".join(cells).split())
    if not _ENDS_IN_A_LABEL.search(header):
        known = {word for word in words if is_a_currency(word) or _known_in(f"in {word}")}
        if re.search(_HINT, header):
            known |= {x for x in words if re.fullmatch(_CODE, x) or x.lower() in _codes_by_name()}
        return bool(known) and 2 * len(known) >= len(words)
    # Numbers are sums in some currency, unless there is only one, which is the currency's own.
    numbers = [word for word in words if re.search("[0-9]", word)]
    return not numbers or (len(words) == 1 and bool(re.fullmatch("[1-9][0-9]{0,2}", numbers[0])))


def currencies_in(text: str) -> list[str]:
    """All that a title or a note names, as in `Currency: GC`, `Sums in euros` or `EUR export`."""
    named = _known_in(text)
    for phrase in _AFTER_A_LABEL.findall(text):
        named += _known_in(f"in {phrase}") or phrase.split()[:1]
    if named:
        return named
    # In a text that is all in capitals, they are no sign of a code.
    codes = [] if text.isupper() else _CODE_AFTER_A_HINT.findall(text)
    for unit in _UNIT_OF_THE_AMOUNTS.findall(text):
        is_a_code = re.fullmatch(_CODE, unit) and not text.isupper()
        is_a_name = unit.lower() in _codes_by_name() or unit.upper() in _OTHER_NAMES
        if is_a_code or is_a_name or is_a_currency(unit) or " " in unit:
            codes.append(unit)
    return codes


def currencies_in_a_header(header: str) -> list[str]:
    """In any case and place, as in `EUR Paid`, `paidEur` or `stake_euros`."""
    words = re.findall("[A-Z]{2,}(?![a-z])|[A-Za-z][a-z]+", header)
    named = [x for x in words if is_a_currency(x) or x.lower() == "euro"]
    return named + currencies_in(header.replace("_", " "))


def _known_in(text: str) -> list[str]:
    marks = re.findall(rf"(?<![A-Za-z])(?:{_SYMBOL}|(?:zł|Kč|m?[A-Z]{{3,4}})(?![A-Za-z]))", text)
    named = list(filter(is_a_currency, marks))
    words = re.findall(r"[^\W\d_]+", text.lower())
    for at, word in enumerate(words):
        # In the singular, a word such as euro or real may be a part of anybody's name.
        is_a_unit = word.endswith("s") or (words[at - 1 : at] == ["in"] and word in ("euro", "yen"))
        phrases = [" ".join(words[at:end]) for end in (at + 3, at + 2) if end <= len(words)]
        named += [x for x in phrases + [word] * is_a_unit if x in _codes_by_name()][:1]
    return named


@cache
def _codes() -> frozenset[str]:
    in_use = (
        code
        for territory in Locale("en").territories
        for code in get_territory_currencies(str(territory), _IN_USE_SINCE, date.max)
    )
    return frozenset((*in_use, *_TOKENS))


@cache
def _codes_by_name() -> dict[str, set[str]]:
    """By each English name, such as "canadian dollars", and by its last word."""
    codes = defaultdict(set)
    for code in _codes().difference(_TOKENS):
        for count in (1, 2):
            name = get_currency_name(code, count, "en").lower()
            codes[name].add(code)
            codes[name.split()[-1]].add(code)
    return dict(codes)
