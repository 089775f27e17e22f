"""Periods as operators write them, put in the order of time."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from certification.ingest.mapping import Mapping
from certification.ingest.times import DAY, NO_TIME, moment_of
from specs.errors import InputError

_MONTH_NAMES = (
    "jan ene gen sty",
    "feb fev lut",
    "mar maer mrz mrt maa",
    "apr avr abr kwi",
    "may mai mei mag maj",
    "jun juin giu cze",
    "jul juil lug lip",
    "aug aou ago sie",
    "sep set wrz",
    "oct okt ott out paz",
    "nov lis",
    "dec dez dic des gru",
)
"""How they begin in the languages of the larger markets."""
_YEAR = r"((?:19|20)[0-9]{2})"
_RANGE = re.compile(r"\s+(?:to|-|\u2013|bis)\s+|\.\.|(?<=-[0-9]{2})/(?=[0-9]{4}-)")
_EPOCH = datetime(1970, 1, 1)
_NO_YEAR = 4
_YEARS = range(1900, 2100)
"""Outside these, a date is a system's way to write "never" or "still open"."""


class Period(NamedTuple):
    start: datetime
    """A period that is only numbered, or has no year, starts long before any real one."""
    label: str
    months: int = 0
    days: int = 0
    """Its length, in whichever of the two it is whole. A date has none."""

    @property
    def length(self) -> int:
        """In days, near enough to tell the longer of two kinds."""
        return 31 * self.months + self.days

    @property
    def has_a_year(self) -> bool:
        return self.start.year >= _YEARS.start


def periods_of(texts: Iterable[str], mapping: Mapping, source: str) -> dict[str, Period]:
    """Of one file. A text that is no period is left out."""
    found, dated = {}, {}
    for text in set(texts):
        start = _RANGE.split(text.strip().strip("'\"="))[0]
        if period := _named(start):
            found[text] = period
        elif (moments := _readings(start)) != (NO_TIME, NO_TIME):
            dated[text] = moments
    if dated:
        way = _date_order(list(dated.values()), mapping, source)
        for text, moments in dated.items():
            if moments[way] != NO_TIME:
                moment = _EPOCH + timedelta(microseconds=moments[way])
                found[text] = Period(moment, f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00"))
    return _round_the_year(found)


def _readings(text: str) -> tuple[int, int]:
    """With the day first, and with the month first."""
    first, end = ((datetime(x, 1, 1) - _EPOCH).days * DAY for x in (_YEARS.start, _YEARS.stop))
    one, other = (x if first <= x < end else NO_TIME for x in moment_of(text)[:2])
    return one, other


def is_only_words(text: str) -> bool:
    """As the label of a total is, in any language, and as the name of a month is not."""
    return bool(text) and not re.search("[0-9]", text) and _named(text) is None


def as_months(periods: Iterable[Period]) -> dict[Period, Period]:
    """Dates that are all a month's first or last day stand for their months."""
    same = {period: period for period in periods}
    days = [x for x in same if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", x.label)]
    if all(1 in (x.start.day, (x.start + timedelta(days=1)).day) for x in days):
        same |= {x: _month(x.start.year, x.start.month) for x in days}
    return same


def is_within(part: Period, whole: Period) -> bool:
    if part.length >= whole.length:
        return False
    if whole.months:
        return 0 <= _count(part) - _count(whole) < whole.months
    return 0 <= (part.start - whole.start).days < whole.days


def months_missing(periods: set[Period]) -> list[str]:
    """Between the first and the last, if they are all months."""
    if {period.months for period in periods} != {1}:
        return []
    counts = set(map(_count, periods))
    gaps = (x for x in range(min(counts), max(counts)) if x not in counts)
    return [_month(x // 12, x % 12 + 1).label for x in gaps]


def _count(period: Period) -> int:
    """Of the months before the one in which it starts."""
    return period.start.year * 12 + period.start.month - 1


def _named(text: str) -> Period | None:
    """Anything but a whole date."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    numbers, words = re.findall("[0-9]+", plain), re.findall("[a-z]+", plain)
    if match := re.fullmatch(rf"{_YEAR}([0-9]{{2}})", plain):
        numbers = list(match.groups())
    if len(numbers) > 2 or any(len(number) > 4 for number in numbers):
        return None
    years = [x for x in numbers if re.fullmatch(_YEAR, x)]
    others = [int(x) for x in numbers if x not in years]
    try:
        if month := _month_named(words):
            if not numbers:
                return Period(datetime(_NO_YEAR, month, 1), f"{date(2000, month, 1):%b}")
            if len(numbers) > 1:
                return None
            return _month(int(years[0]) if years else 2000 + others[0], month)
        if len(numbers) == 2 and not years and len(numbers[1]) == 2:
            part, year = others if others[0] <= 12 or words else others[::-1]
            years, others = [str(2000 + year)], [part]
        if len(years) == len(others) == 1:
            return _part_of_a_year(int(years[0]), others[0], words)
    except ValueError:
        return None
    if len(numbers) != 1:
        return None
    if years:
        return None if set(words) - {"fy", "year"} else _year(int(years[0]))
    return Period(datetime.min + timedelta(minutes=others[0]), text.strip()[:20])


def _month_named(words: list[str]) -> int | None:
    for number, beginnings in enumerate(_MONTH_NAMES, start=1):
        if any(word.startswith(tuple(beginnings.split())) for word in words):
            return number
    return None


def _part_of_a_year(year: int, number: int, words: list[str]) -> Period:
    if {"q", "qtr", "quarter"} & set(words):
        return Period(datetime(year, 3 * number - 2, 1), f"{year}-Q{number}", 3)
    if {"h", "half"} & set(words):
        return Period(datetime(year, 6 * number - 5, 1), f"{year}-H{number}", 6)
    if {"w", "wk", "week", "kw", "cw"} & set(words):
        return Period(datetime.fromisocalendar(year, number, 1), f"{year}-W{number:02}", days=7)
    return _month(year, number)


def _month(year: int, month: int) -> Period:
    return Period(datetime(year, month, 1), f"{year}-{month:02}", 1)


def _year(year: int) -> Period:
    return Period(datetime(year, 1, 1), str(year), 12)


def _date_order(moments: list[tuple[int, int]], mapping: Mapping, source: str) -> int:
    """0 if the day comes first, and 1 if the month does."""
    if mapping.dates:
        return int(mapping.dates == "month_first")
    readings = list(zip(*moments, strict=True))
    unread = [reading.count(NO_TIME) for reading in readings]
    if readings[0] == readings[1] or unread[0] != unread[1]:
        return unread.index(min(unread))
    for way, reading in enumerate(readings):
        days = {(_EPOCH + timedelta(microseconds=x)).day for x in reading if x != NO_TIME}
        if days == {1}:
            return way
    raise InputError(
        f"{source}: its dates could have the day or the month first."
        f" {mapping.asking_for('dates')}, as day_first or month_first."
    )


def _round_the_year(periods: dict[str, Period]) -> dict[str, Period]:
    """Months with no year begin after their longest gap, so that January may follow December."""
    months = sorted({x.start.month for x in periods.values() if x.start.year == _NO_YEAR})
    if not months:
        return periods
    first = months[max(range(len(months)), key=lambda at: (months[at] - months[at - 1]) % 12)]
    return {
        text: x._replace(start=x.start.replace(year=_NO_YEAR + 1))
        if x.start.year == _NO_YEAR and x.start.month < first
        else x
        for text, x in periods.items()
    }
