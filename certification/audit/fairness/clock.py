"""When each round was played, as factors: the time of day, the date, or a stretch of play."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from certification.audit.fairness.factors import Coded, Factor
from certification.audit.fairness.weights import FACTORS
from certification.core.interface.odds import Array
from certification.ingest.times import DAY, NO_MINUTE, NO_TIME

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MOST_STEPS = 4_096
_LEAST_STEP = 50


def of_the_time_of_day(minutes: Array) -> Iterator[Coded]:
    """On the clock as the history writes it, from the minutes since midnight."""
    unknown = minutes == NO_MINUTE

    def of_day(first: int, last: int) -> str:
        return f"{first:02}:00 to {last + 1:02}:00"

    def of_hour(first: int, last: int) -> str:
        return f"{5 * first} to {5 * last + 5}"

    codes = np.where(unknown, 24, minutes // 60).astype(np.uint8)
    name, weight = "the hour of the day", FACTORS["hour"]
    yield Coded(Factor("hour", name, 24, "cyclic", of_day, "from {}", weight), codes)
    codes = np.where(unknown, 12, minutes % 60 // 5).astype(np.uint8)
    phrase = "from {} minutes past the hour"
    yield Coded(Factor("minute", "the minute of the hour", 12, "cyclic", of_hour, phrase), codes)


def of_the_calendar(times: Array) -> Iterator[Coded]:
    # A block has few days, so each is worked out once.
    encoded = pa.array(times // DAY).dictionary_encode()
    days, day_of = encoded.dictionary.to_numpy(), encoded.indices.to_numpy()
    unknown = days == NO_TIME // DAY

    def of_week(first: int, last: int) -> str:
        return _DAYS[first] + f" to {_DAYS[last]}" * (first != last)

    def of_month(first: int, last: int) -> str:
        return f"{first + 1}" + f" to {last + 1}" * (first != last)

    # The first of January 1970 was a Thursday.
    codes = np.where(unknown, 7, (days + 3) % 7).astype(np.uint8)
    name = "the day of the week"
    yield Coded(Factor("weekday", name, 7, "cyclic", of_week, "on {}"), codes.take(day_of))
    dates = days.view("M8[D]")
    codes = np.where(unknown, 31, (dates - dates.astype("M8[M]")).view(np.int64)).astype(np.uint8)
    name, phrase, weight = "the day of the month", "on day {} of the month", FACTORS["date"]
    yield Coded(Factor("date", name, 31, "cyclic", of_month, phrase, weight), codes.take(day_of))


class Stretches:
    """For a change that starts or ends at an unknown time. Rounds that tie stay together."""

    def __init__(self, rounds: int) -> None:
        self._step = max(_LEAST_STEP, 100 * -(-rounds // (100 * _MOST_STEPS)) * (rounds > 2e5))
        levels = (rounds - 1) // self._step + 1
        self._rounds = np.zeros(levels, np.int64)
        self._opened, self._closed = np.full((2, levels), NO_TIME)
        name, phrase = "the order of play", "in the order of play, in completed rounds {}"
        weight = FACTORS["stretch"]
        self._factor = Factor("stretch", name, levels, "sequential", self._span, phrase, weight)

    def next_block(self, earlier: Array, times: Array | None) -> Coded:
        codes = (earlier // self._step).astype(np.uint16)
        firsts = np.flatnonzero(np.append(True, codes[1:] != codes[:-1]))
        levels, ends = codes[firsts], np.append(firsts[1:], len(codes))
        if times is not None:
            is_new = self._rounds[levels] == 0
            self._opened[levels[is_new]] = times[firsts[is_new]]
            self._closed[levels] = times[ends - 1]
        self._rounds[levels] += ends - firsts
        return Coded(self._factor, codes)

    def _span(self, first: int, last: int) -> str:
        words = f"{self._rounds[:first].sum() + 1:,} to {self._rounds[: last + 1].sum():,}"
        present = first + np.flatnonzero(self._rounds[first : last + 1])
        opened, closed = self._opened[present[0]], self._closed[present[-1]]
        ends = np.array([min(opened, closed), closed])
        if NO_TIME in ends:
            return words
        since, until = (str(x).replace("T", " ") for x in ends.view("M8[us]").astype("M8[m]"))
        return f"{words} ({since} to {until})"
