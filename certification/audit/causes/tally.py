"""Which of all the rounds are wrong under one theory, and what a change does to that."""

from dataclasses import dataclass
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from certification.audit.causes.changes import Case
from certification.core.interface.rounds import Integers

NO_LAST_PLACE = 2**62


@dataclass(frozen=True)
class Tally(Generic[Case]):
    sample: list[Case]
    """A few of the wrong rounds, the commonest kinds first."""
    places: Integers
    """Of the wrong rounds that were itemised, rising."""
    causes: NDArray[np.object_]
    """Of the first fault of each."""
    unread: Integers
    """The places of the rows that could not be read."""
    counted: int = 0
    """The wrong rounds that were only counted, which come after those."""

    @property
    def wrong(self) -> int:
        return len(self.places) + self.counted

    @property
    def last_known(self) -> int:
        """Up to this place, every wrong round is itemised."""
        if not self.counted:
            return NO_LAST_PLACE
        return int(self.places[-1]) if len(self.places) else -1


@dataclass(frozen=True)
class Effect:
    """Of a change, on every round."""

    mended_places: Integers
    mended_later: int
    """At least so many of the wrong rounds that were only counted."""
    mends_all_later: bool
    broken_places: Integers
    """Of the right rounds that it makes wrong."""
    broken_later: int
    alike: int
    """The wrong rounds that have the same sorts of fault as those that it mends."""

    @classmethod
    def between(cls, before: Tally[Case], after: Tally[Case]) -> "Effect":
        not_right = np.union1d(after.places, after.unread)
        judged_again = before.places[before.places <= after.last_known]
        mended = np.setdiff1d(judged_again, not_right)
        newly = np.setdiff1d(not_right, np.union1d(before.places, before.unread))
        broken = newly[newly <= before.last_known]
        # Past the rounds that were itemised, there are only the two counts to compare.
        were_later = before.wrong - len(judged_again)
        are_later = after.counted + len(newly) - len(broken)
        causes = set(before.causes[np.searchsorted(before.places, mended)])
        return cls(
            mended_places=mended,
            mended_later=max(0, were_later - are_later),
            mends_all_later=not are_later,
            broken_places=broken,
            broken_later=max(0, are_later - were_later),
            alike=sum(cause in causes for cause in before.causes) + before.counted,
        )

    @property
    def mended(self) -> int:
        return len(self.mended_places) + self.mended_later

    @property
    def broken(self) -> int:
        return len(self.broken_places) + self.broken_later
