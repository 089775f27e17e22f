"""How long work tells its caller where it has got to."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""An activity, and how much of it is done out of how much."""

_WHOLE = 1_000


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
