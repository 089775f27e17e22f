"""What the rounds must show before a change is told as their cause."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol

from certification.audit.causes.changes import Case, Change, Judge, Theory
from certification.audit.causes.rivals import WrongTotal
from certification.audit.causes.tally import Effect, Tally

MOST_WRONG = 150
"""Of the sample, that are judged under a change."""
_MENDED_FOR_EACH_STRAY = 10
"""A stray fault may fall on a round that the cause touches too."""


class Evidence(Protocol[Case]):
    """Rounds that can be judged again under other theories."""

    right: list[Case]
    """A varied few of those that are right under the spec."""
    passes: int
    """How many more times it is worth settling all the rounds."""

    def judge_under(self, theory: Theory) -> Judge[Case]: ...

    def tally(self, theory: Theory) -> Tally[Case]:
        """It uses up a pass."""

    def misreadings(self, theory: Theory) -> Iterable[Change]: ...

    def wrong_total(self, theory: Theory, case: Case) -> WrongTotal | None:
        """None if the round is wrong in another way, or itself shows what each wager returned."""

    def reach(self, effect: Effect) -> str:
        """What sets apart the rounds that belie a change, in words. Blank if nothing does."""


@dataclass
class Cause(Generic[Case]):
    changes: list[Change]
    """The smallest that mend its rounds. The rounds do not tell them apart."""
    mended: list[Case]
    """Some of its rounds."""
    effect: Effect
    after: Tally[Case]
    reach: str
    """Where the rounds that belie it are, if it holds in only a part of the history."""
    larger: list[Change] = field(default_factory=list)
    """Less likely changes, which mend them too."""
    confirmed: list[Change] = field(default_factory=list)
    """Those of both lists that were tried on every round."""
    other_wagers: list[str] = field(default_factory=list)
    """In words. The changes are all to one wager, but an error on any of these would fit too."""

    @property
    def is_a_misreading(self) -> bool:
        return bool(self.changes[0].to_confirm)


def borne_out(
    evidence: Evidence[Case], theory: Theory, tally: Tally[Case], causes: Sequence[Cause[Case]]
) -> list[Cause[Case]]:
    """The most of these, from the first, that the whole history bears out together.

    `theory` and `tally` are those from before any of them.
    """
    kept = list(causes)
    while kept and not kept[0].is_a_misreading and _are_belied(evidence, theory, tally, kept):
        kept.pop()
    # A fault that no change describes may still look like one, in a few of its rounds.
    if kept and 2 * sum(x.effect.mended for x in kept) < kept[0].effect.alike:
        return []
    return kept


def _are_belied(
    evidence: Evidence[Case], theory: Theory, tally: Tally[Case], causes: Sequence[Cause[Case]]
) -> bool:
    last = causes[-1]
    together = Effect.between(tally, last.after)
    if together.broken > (last.effect.broken if last.reach else 0):
        return True
    # A wrong round belies them too, if they alter what it is due and it is still wrong.
    before, after = map(evidence.judge_under, (theory, last.changes[0].theory))
    left = [(error, after(x)) for x in last.after.sample[:MOST_WRONG] if (error := before(x))]
    altered = sum(error != later for error, later in left)
    in_all = altered * (last.after.wrong - together.broken) / max(1, len(left))
    return in_all * _MENDED_FOR_EACH_STRAY > together.mended
