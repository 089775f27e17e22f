"""Times as people write them, to the hour: enough to put rounds into periods."""

import re
from collections.abc import Collection
from datetime import datetime, timedelta

_CLOCK = re.compile(
    r"(?<![0-9:+])([0-9]{1,2}):[0-9]{2}(?::[0-9]{2})?(?:[.,][0-9]+)?\s*([ap]\.?m\b)?", re.IGNORECASE
)
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_EXCEL_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)


def hour_token(text: str) -> str:
    """The same for all of an hour. Whether day or month comes first is settled later."""
    text = text.strip()
    if iso := _ISO.match(text):
        return iso[0].replace("T", "@")
    if clock := _CLOCK.search(text):
        hour = int(clock[1]) % 12 + 12 * (clock[2][0] in "pP") if clock[2] else int(clock[1])
        year = re.search(r" [12][0-9]{3}$", text[clock.start() :])  # as in Sat Mar 14 09:00:25 2026
        return f"{text[: clock.start()].rstrip('T, ')[:40]}{year[0] if year else ''}@{hour}"
    if compact := re.fullmatch(
        r"((?:19|20)[0-9]{2})([01][0-9])([0-3][0-9])(?:[T _]?([0-9]{2})[0-9]{4}Z?)?", text
    ):
        return f"{compact[1]}-{compact[2]}-{compact[3]}@{int(compact[4] or 0)}"
    if re.fullmatch(r"([0-9]{5}|[0-9]{10}|[0-9]{13})([.,][0-9]+)?", text):
        count = float(text.replace(",", "."))
        moment = (
            _EXCEL_EPOCH + timedelta(days=count + 1e-8)
            if count < 1e6
            else _UNIX_EPOCH + timedelta(seconds=count / (1000 if count > 1e11 else 1))
        )
        return f"{moment:%Y-%m-%d}@{moment.hour}"
    return f"{text[:40]}@0" if re.search("[0-9].*[0-9]{2}", text) else ""


def hours_of(tokens: Collection[str], order: str | None) -> dict[str, datetime] | None:
    """Of the tokens that can be read. None if they read both ways round, and differently."""
    day_first, month_first = (
        {token: moment for token in tokens if (moment := _moment(token, first))}
        for first in (True, False)
    )
    if order or day_first == month_first:
        return month_first if order == "month_first" else day_first
    return None if len(day_first) == len(month_first) else max(day_first, month_first, key=len)


def _moment(token: str, day_first: bool) -> datetime | None:
    date, _, hour = token.rpartition("@")
    numbers = re.findall("[0-9]+", date)
    words = re.findall("[a-z]{3,}", date.lower())
    named = [_MONTHS.index(word[:3]) + 1 for word in words if word[:3] in _MONTHS]
    try:
        if named:
            day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
            month = str(named[0])
        elif len(numbers[0]) == 4:
            year, month, day = numbers
        else:
            day, month, year = numbers
            if not (day_first or "." in date):  # nobody puts the month first with dots
                day, month = month, day
        return datetime(int(year) + 2000 * (len(year) == 2), int(month), int(day), int(hour))
    except (ValueError, IndexError, OverflowError):
        return None
