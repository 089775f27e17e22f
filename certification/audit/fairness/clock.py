"""When each round was played, as factors: the time of day, a stretch, or every nth round."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from certification.audit.fairness.factors import Factor
from certification.audit.fairness.saddlepoint import EXCESS, VARIANCE
from certification.audit.fairness.weights import FACTORS
from certification.core.interface.odds import Array
from certification.ingest.times import DAY, NO_MINUTE, NO_TIME

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MOST_STEPS = 4_096
_LEAST_STEP = 50
_CYCLES = (*range(51, 101), 128, 150, 200, 250, 256, 500, 1_000)
"""The lengths of cycle that are tried, each with all its divisors."""


def of_the_time_of_day(minutes: Array) -> Iterator[Factor]:
    """On the clock as the history writes it, from the minutes since midnight."""
    unknown = minutes == NO_MINUTE

    def of_day(first: int, last: int) -> str:
        return f"{first:02}:00 to {last + 1:02}:00"

    def of_hour(first: int, last: int) -> str:
        return f"{5 * first} to {5 * last + 5}"

    codes = np.where(unknown, 24, minutes // 60).astype(np.uint8)
    yield Factor(
        "hour", "the hour of the day", codes, 24, "cyclic", of_day, "from {}", FACTORS["hour"]
    )
    codes = np.where(unknown, 12, minutes % 60 // 5).astype(np.uint8)
    phrase = "from {} minutes past the hour"
    yield Factor("minute", "the minute of the hour", codes, 12, "cyclic", of_hour, phrase)


def of_the_calendar(times: Array) -> Iterator[Factor]:
    days, unknown = times // DAY, times == NO_TIME

    def of_week(first: int, last: int) -> str:
        return _DAYS[first] + f" to {_DAYS[last]}" * (first != last)

    def of_month(first: int, last: int) -> str:
        return f"{first + 1}" + f" to {last + 1}" * (first != last)

    # The first of January 1970 was a Thursday.
    codes = np.where(unknown, 7, (days + 3) % 7).astype(np.uint8)
    yield Factor("weekday", "the day of the week", codes, 7, "cyclic", of_week, "on {}")
    dates = days.view("M8[D]")
    codes = np.where(unknown, 31, (dates - dates.astype("M8[M]")).view(np.int64)).astype(np.uint8)
    phrase = "on day {} of the month"
    yield Factor(
        "date", "the day of the month", codes, 31, "cyclic", of_month, phrase, FACTORS["date"]
    )


def of_stretches(earlier: Array, times: Array | None) -> Factor:
    """For a change that starts or ends at an unknown time. Rounds that tie stay together."""
    step = max(_LEAST_STEP, 100 * -(-len(earlier) // (100 * _MOST_STEPS)) * (len(earlier) > 2e5))
    codes = (earlier // step).astype(np.uint16)

    # Only the first and last time of each step are kept.
    bounds = np.searchsorted(codes, np.arange(int(codes[-1]) + 2))
    opened = None if times is None else times[bounds[:-1]]
    closed = None if times is None else times[bounds[1:] - 1]

    def span(first: int, last: int) -> str:
        words = f"{bounds[first] + 1:,} to {bounds[last + 1]:,}"
        if opened is None or closed is None:
            return words
        ends = np.array([min(opened[first], closed[last]), closed[last]])
        if NO_TIME in ends:
            return words
        since, until = (str(x).replace("T", " ") for x in ends.view("M8[us]").astype("M8[m]"))
        return f"{words} ({since} to {until})"

    name, phrase = "the order of play", "in the order of play, in completed rounds {}"
    return Factor(
        "stretch", name, codes, int(codes[-1]) + 1, "sequential", span, phrase, FACTORS["stretch"]
    )


def of_a_cycle(factor_id: str, whose: str, places: Array, moments: Array) -> Factor:
    """Every nth round, for the n that looks worst. All the n that were tried share one weight."""
    excess = np.bincount(places, moments[:, EXCESS]).astype(np.float32)
    variance = float(moments[:, VARIANCE].sum(dtype=float))
    scores = {}
    for longest in _CYCLES:
        whole = len(excess) // longest * longest
        sums = np.ones(whole // longest, np.float32) @ excess[:whole].reshape(-1, longest)
        for length in _divisors(longest):
            worst = np.abs(sums.reshape(-1, length).sum(axis=0)).max()
            scores[length] = worst**2 / (variance / length + 10)
    length = max(scores, key=scores.__getitem__)

    def span(first: int, _last: int) -> str:
        return f"{first + 1}, {first + 1 + length}, {first + 1 + 2 * length} and so on"

    name, phrase = f"the place in a cycle of {whose} rounds", f"in {whose} rounds {{}}"
    weight = FACTORS["cycle"] / len(scores)
    codes = (places % length).astype(np.uint16)
    return Factor(factor_id, name, codes, length, "nominal", span, phrase, weight)


@cache
def _divisors(length: int) -> list[int]:
    return [x for x in range(2, length + 1) if length % x == 0]
