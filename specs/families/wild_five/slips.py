"""Wrong ways to settle a Wild Five showdown, as faulty games have them.

No spec may state one. The search for the cause of wrong rounds tries each as a reading.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

QUALIFYING_RANK = "qualifying_rank"
"""Its value is the least leading rank with which the lowest qualifying category will do."""
OUTRANKED = "outranked"
"""Its value is a category that loses to the one below it."""
UNQUALIFIED = "unqualified"
"""Its value is WAGER:RESULTS. RESULTS are what the wager takes a win, a tie and a loss for, when
the dealer does not qualify: "ante:win,tie,tie" is an Ante that can win and cannot lose."""
RESULTS = ("win", "tie", "loss")


class Slips(NamedTuple):
    qualifying_rank: int
    """From 2 to 14, or 0."""
    outranked: str
    unqualified: Mapping[tuple[str, str], str]
    """By wager and result: the result by which it is settled against an unqualified dealer."""

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """From a spec's readings."""
        wager, _, results = values.get(UNQUALIFIED, "").partition(":")
        taken_for = zip(RESULTS, results.split(","), strict=True) if wager else ()
        return cls(
            int(values.get(QUALIFYING_RANK, 0)),
            values.get(OUTRANKED, ""),
            {(wager, result): other for result, other in taken_for},
        )
