"""The ways in which a round can end, with the money that each comes to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from operator import mul
from typing import NamedTuple, Self

import numpy as np

from certification.analysis.maths.boards import Ints
from certification.families.table.maths.choices import UnsolvedError
from certification.families.table.maths.kernel import Kernel
from certification.families.table.maths.payouts import Flags, Payouts, kinds_among
from certification.families.table.maths.ranks import Strengths, ranker_of
from specs.families.table.rules import MAIN, RESULTS, Hand

_MOST_CASES = 2_000_000
_MOST_MONEY = 2**58


class CaseAmounts(NamedTuple):
    """By wager, and by case."""

    unit: int
    """One ante, or the side bet's stake."""
    stakes: dict[str, Ints]
    returns: dict[str, Ints]

    @property
    def staked(self) -> Ints:
        return np.asarray(sum(self.stakes.values()))

    @property
    def returned(self) -> Ints:
        return np.asarray(sum(self.returns.values()))


@dataclass(frozen=True)
class CountedCases:
    """Of the main game or of one side bet. Each array has an entry for each case."""

    payouts: Payouts
    results: Ints
    folded: Flags
    outcomes: dict[str, Ints]
    units: dict[str, Ints]
    """Each stake, in antes. A side bet's is 1."""
    counts: Ints
    """The equally likely deals that end so."""

    def counted(self, counts: Ints) -> Self:
        """Just those that happen."""
        kept = np.flatnonzero(counts)
        outcomes, units = ({x: y[kept] for x, y in z.items()} for z in (self.outcomes, self.units))
        return type(self)(
            self.payouts, self.results[kept], self.folded[kept], outcomes, units, counts.flat[kept]
        )

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    def mean(self, values: Ints | Flags, power: int = 1) -> Fraction:
        """In Python's integers, since the sum may pass 64 bits."""
        powers = (value**power for value in values.tolist())
        return Fraction(sum(map(mul, self.counts.tolist(), powers)), self.total)

    def at(self, stake_minor: int, magnified: int = 1) -> CaseAmounts:
        """Rounded as the rules say, and before any cap."""
        unit = stake_minor * magnified
        stakes = {wager: units * unit for wager, units in self.units.items()}
        return CaseAmounts(
            unit, stakes, self.payouts.returned_minor(self.outcomes, stakes, magnified)
        )

    @cached_property
    def exact(self) -> CaseAmounts:
        """Magnified until nothing needs rounding. A fixed prize is set against the least stake."""
        payouts, stake_minor = self.payouts, 1
        wagers = [schedule.wager for schedule in payouts.schedules.values()]
        if any(wager.fixed_prizes for wager in wagers):
            stake_minor = wagers[0].min_minor or payouts.rules.ante_min_minor
        top_pay = max(pay for each in payouts.schedules.values() for pay in each.pays) + 10_000
        base = max(10 * stake_minor, payouts.rules.currency.minor_per_unit)
        if 2 * top_pay * base * payouts.denominator > _MOST_MONEY:
            raise UnsolvedError("Its pays have no common denominator that fits in 64 bits.")
        return self.at(stake_minor, payouts.denominator)

    @cached_property
    def lines(self) -> Ints:
        return self.payouts.line_places(self.outcomes, self.units, self.results, self.folded)

    @cached_property
    def wagered(self) -> Fraction:
        return self.mean(self.exact.staked) / self.exact.unit

    @cached_property
    def rtp(self) -> Fraction:
        return self.mean(self.exact.returned) / self.mean(self.exact.staked)

    @property
    def ev(self) -> Fraction:
        return (self.rtp - 1) * self.wagered

    @property
    def variance(self) -> Fraction:
        nets = self.exact.returned - self.exact.staked
        return self.mean(nets, power=2) / self.exact.unit**2 - self.ev**2

    def line_chances(self) -> dict[str, Fraction]:
        return {x: self.mean(self.lines == place) for place, x in enumerate(self.payouts.lines)}


class Endings:
    """Sorts deals into kinds that the main game and some side bets all pay alike.

    A kind also says whether the player's hand would qualify, were it the dealer's.
    """

    def __init__(self, kernel: Kernel, names: Iterable[str] = (MAIN,)) -> None:
        self.kernel, own = kernel, kernel.rules.player_hand
        qualifies = np.arange(len(ranker_of(own.ranking).values)) >= kernel.qualifying
        traits: dict[Hand, list[Ints | Flags]] = {own: [qualifies]}
        for name in names:
            for schedule in kernel.payouts[name].schedules.values():
                traits.setdefault(schedule.wager.hand, []).append(schedule.kinds)
                if his := schedule.wager.dealer_hand:
                    traits.setdefault(his, []).append(schedule.dealer_kinds)
        found = {hand: kinds_among(each) for hand, each in traits.items()}
        self.count = prod(len(examples) for _, examples in found.values())
        self.shape = (len(kernel.courses), self.count, len(RESULTS))
        if prod(self.shape) > _MOST_CASES:
            raise UnsolvedError(f"A round can end in more than {_MOST_CASES:,} ways.")
        self.parts: dict[Hand, Ints] = {}
        """By hand and strength. A deal's kind is the sum of these."""
        self.examples: dict[Hand, Strengths] = {}
        """By hand and kind: a strength that the hand may have."""
        step = 1
        for hand, (kinds, examples) in found.items():
            self.parts[hand] = kinds * step
            places = np.arange(self.count) // step % len(examples)
            self.examples[hand] = examples[places].astype(np.int16)
            step *= len(examples)
        self.qualifies: Flags = qualifies[self.examples[own]]

    def kinds(self, strengths: Mapping[Hand, Strengths]) -> Ints:
        return np.asarray(sum(part.take(strengths[hand]) for hand, part in self.parts.items()))

    def cases(self, name: str = MAIN) -> CountedCases:
        """One for each course, kind and result, yet to be counted."""
        kernel = self.kernel
        courses, kinds, results = np.indices(self.shape).reshape(3, -1)
        strengths = {hand: examples[kinds] for hand, examples in self.examples.items()}
        payouts, folded, once = kernel.payouts[name], kernel.folded[courses], np.ones_like(kinds)
        units = {x: y[courses] for x, y in kernel.antes.items()} if name == MAIN else {name: once}
        outcomes = payouts.outcomes(results, strengths, folded)
        return CountedCases(payouts, results, folded, outcomes, units, once)

    @cached_property
    def nets(self) -> tuple[Ints, int]:
        """The main game's net result by course, kind and result, and what stands for one ante."""
        money = self.cases().exact
        nets = money.returned - money.staked
        common = int(np.gcd.reduce(nets, initial=money.unit))
        return (nets // common).reshape(self.shape), money.unit // common
