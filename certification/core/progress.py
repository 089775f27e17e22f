"""How long work tells its caller where it has got to."""

import time
from collections.abc import Callable

from certification.core.wording import counted

Progress = Callable[[str, int, int], None]
"""An activity, and how much of it is done out of how much."""

_WHOLE = 1_000
_SECONDS_TO_JUDGE_BY = 3
_SECONDS_IN_ROUND_FIGURES = 5


def quietly(activity: str, done: int, total: int) -> None:
    pass


class WholeRun:
    """Tells each activity's progress as a part of the whole run's, which never goes back."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._start = self._end = self._done = 0

    def next_part(self, percent: float) -> None:
        """The activities that follow take about this much of the run's time."""
        self._start, self._end = self._end, self._end + int(percent * _WHOLE / 100)

    def __call__(self, activity: str, done: int, total: int) -> None:
        reached = self._start + (self._end - self._start) * done // max(1, total)
        self._done = max(self._done, reached)
        self._progress(activity, self._done, _WHOLE)


class TimeLeft:
    """By the pace so far. A count that goes back, or is out of another total, starts afresh."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._began_at, self._done_then = clock(), 0
        self._done = self._total = 0

    def in_words(self, done: int, total: int) -> str:
        """It is blank until there is something to go by."""
        if total != self._total or done < self._done:
            self._began_at, self._done_then = self._clock(), done
        self._done, self._total = done, total
        seconds = self._clock() - self._began_at
        if seconds < _SECONDS_TO_JUDGE_BY or not self._done_then < done < total:
            return ""
        left = seconds * (total - done) / (done - self._done_then)
        return f"{100 * done // total}%, about {_roughly(left)} left"


def _roughly(seconds: float) -> str:
    if seconds < 90:
        steps = max(1, round(seconds / _SECONDS_IN_ROUND_FIGURES))
        return counted(steps * _SECONDS_IN_ROUND_FIGURES, "second")
    if seconds < 90 * 60:
        return counted(round(seconds / 60), "minute")
    return f"{seconds / 3_600:.1f} hours"
