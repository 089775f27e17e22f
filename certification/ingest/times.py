"""Times as people write them. Whether the day or the month comes first is settled at the end."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from certification.ingest.cell_batch import Texts, distinct

NO_TIME = np.iinfo(np.int64).min
"""Viewed as datetime64, this is NaT."""
NO_MINUTE = -1
SECOND = 1_000_000
DAY = 86_400 * SECOND

DateOrder = Literal["day_first", "month_first"]


class Moment(NamedTuple):
    day_first: int = NO_TIME
    month_first: int = NO_TIME
    """Microseconds since 1970, if the day comes first and if the month does."""
    zone_minutes: int = 0
    minute_of_day: int = NO_MINUTE


_UNKNOWN = Moment()
_CLOCK = re.compile(
    r"(?<![0-9:+])([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?(?:[.,:]([0-9]+))?\s*([ap]\.?m\b\.?)?"
    r"(?:\s*(?:GMT|UTC)?([-+])([01][0-9]):?([0-5][0-9])?(?![0-9]))?",
    re.IGNORECASE,
)
_COMPACT = re.compile(
    r"((?:19|20)[0-9]{2})-?([01][0-9])-?([0-3][0-9])"
    r"(?:[T _]?([0-9]{2})(?:([0-9]{2})([0-9]{2}))?Z?)?"
)
_COUNT = re.compile(r"([0-9]{5}|(?:1[0-9]|2[01])[0-9]{8}(?:[0-9]{3}){0,2})(?:[.,]([0-9]+))?")
"""Unix time is taken only up to 2039, since 2603140900 is more likely 14 March 2026 at nine."""
_TICKS = {5: DAY, 10: SECOND, 13: 1_000, 16: 1}
"""By its digits: a spreadsheet's days, or Unix time in seconds or their parts."""
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_UNIX_EPOCH = date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH = (date(1899, 12, 30).toordinal() - _UNIX_EPOCH) * DAY


@dataclass(frozen=True)
class Times:
    """A column of times as they are written, read both ways round."""

    day_first: NDArray[np.int64]
    month_first: NDArray[np.int64]
    zone_minutes: NDArray[np.int16]
    minute_of_day: NDArray[np.int16]

    @classmethod
    def of(cls, texts: Texts) -> "Times":
        with suppress(pa.ArrowInvalid):  # Arrow reads the usual form many times as fast.
            _in_iso_form(texts[:1])  # It is slow to refuse a whole column, so one cell goes first.
            usual = _in_iso_form(texts)
            return cls(usual, usual, np.zeros(len(texts), np.int16), minutes_of_day(usual))
        values, places = distinct(texts)
        moments = np.array(list(map(moment_of, values.to_pylist())), np.int64)
        day_first, month_first, zones, minutes = moments.reshape(-1, 4)[places].T
        return cls(day_first, month_first, zones.astype(np.int16), minutes.astype(np.int16))

    def read(self, order: DateOrder | None) -> NDArray[np.int64] | None:
        """None if they read both ways round, and differently."""
        dates = Dates()
        dates.add(self)
        if (order := order or dates.order()) is None:
            return None
        return self.month_first if order == "month_first" else self.day_first


class Dates:
    """What the dates of a history show of whether the day or the month comes first."""

    def __init__(self) -> None:
        self.read: dict[DateOrder, int] = {"day_first": 0, "month_first": 0}
        """How many can be read each way."""
        self._differ = False
        self._first_and_last_days: set[int] = set()

    def add(self, times: Times) -> None:
        by_day = times.day_first[times.day_first != NO_TIME]
        self.read["day_first"] += len(by_day)
        self.read["month_first"] += int(np.count_nonzero(times.month_first != NO_TIME))
        self._differ |= not np.array_equal(times.day_first, times.month_first)
        if len(by_day):
            days = [*self._first_and_last_days, by_day.min() // DAY, by_day.max() // DAY]
            self._first_and_last_days = {min(days), max(days)}

    def order(self) -> DateOrder | None:
        """None if they read both ways round, and differently."""
        by_day, by_month = self.read["day_first"], self.read["month_first"]
        if by_month > by_day:
            return "month_first"
        # No test of a single day's play depends on which day that was.
        is_one_day = by_day > 1 and len(self._first_and_last_days) == 1
        return "day_first" if by_day > by_month or is_one_day or not self._differ else None


def _in_iso_form(texts: Texts) -> NDArray[np.int64]:
    return np.asarray(pc.ascii_rtrim(texts, "Z").cast(pa.timestamp("us")).cast(pa.int64()))


def minutes_of_day(time: NDArray[np.int64]) -> NDArray[np.int16]:
    return np.where(time == NO_TIME, NO_MINUTE, _minute_of(time)).astype(np.int16)


def _minute_of(time: Any) -> Any:
    return time % DAY // (60 * SECOND)


def in_utc(time: NDArray[np.int64], zone_minutes: NDArray[np.int16]) -> NDArray[np.int64]:
    return np.where(time == NO_TIME, NO_TIME, time - zone_minutes.astype(np.int64) * 60 * SECOND)


def moment_of(text: str) -> Moment:
    text = text.strip()[:80]
    if clock := _CLOCK.search(text):
        hour, minute, second, fraction, half, sign, zone_hours, zone_minutes = clock.groups("")
        hours = int(hour) % 12 + 12 * (half[0] in "pP") if half else int(hour)
        if hours > 24 or int(minute) > 59:
            return _UNKNOWN
        seconds = (hours * 60 + int(minute)) * 60 + int(second or 0)
        zone = int(f"{sign}1") * (int(zone_hours) * 60 + int(zone_minutes or 0)) if sign else 0
        day = text[: clock.start()].rstrip("T, ")
        if year := re.search(" [12][0-9]{3}$", text[clock.end() - 1 :]):
            day += year[0]  # as in Sat Mar 14 09:00:25 2026
        return _on(day, seconds * SECOND + int(fraction[:6].ljust(6, "0")), zone)
    if compact := _COMPACT.fullmatch(text):
        hours, minutes, seconds = map(int, compact.groups("0")[3:])
        day = "-".join(compact.groups()[:3])
        return _on(day, ((hours * 60 + minutes) * 60 + seconds) * SECOND, 0)
    if count := _COUNT.fullmatch(text):
        tick = _TICKS[len(count[1])]
        part = float(f"0.{count[2] or 0}") * tick
        moment = int(count[1]) * tick + round(part)
        if tick == DAY:  # a spreadsheet keeps its days to about a millisecond
            moment = _SPREADSHEET_EPOCH + round(moment, -3)
        return Moment(moment, moment, 0, _minute_of(moment))
    dated = _on(text, 0, 0)
    return _UNKNOWN if dated.day_first == dated.month_first == NO_TIME else dated


def _on(day: str, into_the_day: int, zone_minutes: int) -> Moment:
    one, other = (NO_TIME if x is None else x * DAY + into_the_day for x in _days(day))
    return Moment(one, other, zone_minutes, _minute_of(into_the_day))


@lru_cache(maxsize=2**12)
def _days(text: str) -> tuple[int | None, int | None]:
    return _day(text, day_first=True), _day(text, day_first=False)


def _day(text: str, day_first: bool) -> int | None:
    numbers = re.findall("[0-9]+", text)
    words = re.findall("[a-z]{3,}", text.lower())
    named = [_MONTHS.index(word[:3]) + 1 for word in words if word[:3] in _MONTHS]
    try:
        if named:
            day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
            month = str(named[0])
        elif len(numbers[0]) == 4:
            year, month, day = numbers
        else:
            day, month, year = numbers
            if not (day_first or "." in text):  # nobody puts the month first with dots
                day, month = month, day
        in_full = int(year) + 2000 * (len(year) == 2)
        return date(in_full, int(month), int(day)).toordinal() - _UNIX_EPOCH
    except (ValueError, IndexError, OverflowError):
        return None
