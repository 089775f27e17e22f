"""Which of a history's rounds can be tested without selection bias."""

from typing import NamedTuple

import numpy as np

from certification.core.interface.rounds import Flags, Integers, Rounds
from certification.core.wording import counted

LEAST_ROUNDS = 1_000
A_SOUND_EXPORT = "Obtain an export that has every round whole, with its cards in the order dealt."


class Sample(NamedTuple):
    """The rounds to test."""

    mask: Flags
    usable: Flags
    """Those and the voids."""
    left_out: int = 0
    """The rounds that could not be tested. Every count is allowed to be wrong by so many."""
    why_only_deals: str = ""

    @property
    def rows(self) -> Integers:
        return np.flatnonzero(self.mask)

    @property
    def only_deals(self) -> bool:
        return bool(self.why_only_deals)


class NoSample(NamedTuple):
    why: str
    is_short: bool = False
    """A short history may pass on its payouts. One that is long enough has to be tested."""


def negligible(count: int, rounds: int) -> bool:
    """Whether so few rounds, however they were picked, could hardly move a test of so many."""
    return bool(count <= 0.1 * rounds**0.5)


def sample_of(rounds: Rounds, usable: Flags) -> Sample | NoSample:
    """What is left when many rounds are dropped may be biased."""
    complete = ~rounds.forced & ~rounds.void
    flawed = complete & (~rounds.readable | rounds.faulty)
    played, dealt = (usable & complete & x for x in (rounds.played, rounds.dealt))
    unplayed, undealt = (int((flawed & ~x).sum()) for x in (played, dealt))
    if (count := int(dealt.sum())) < LEAST_ROUNDS:
        why = f"it needs {LEAST_ROUNDS:,} rounds of random play, and has {count:,}"
        return NoSample(why, is_short=True)
    if negligible(unplayed, count) and played.sum() >= LEAST_ROUNDS - unplayed:
        return Sample(played, usable, unplayed)
    biased = (
        f"{counted(unplayed, 'round')} could not be read or played through, and the rest may be"
        " a biased remainder"
    )
    if negligible(undealt, count):
        return Sample(dealt, usable, undealt, biased)
    return NoSample(biased)
