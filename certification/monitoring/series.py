"""One series of totals, held against its bands in every period and every run of periods."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from certification.maths.offered import SLOPES, Floats
from certification.monitoring.bands import (
    FALSE_ALARMS,
    Bands,
    Mixes,
    RunningCumulants,
    Stretches,
    over,
    running,
    stretches,
)
from certification.monitoring.totals import Total
from certification.results.monitor import Stretch

Side = Literal["below", "above"]

_MISSED = 0.1


class Entry(NamedTuple):
    """A row, with the bets that it may hold."""

    total: Total
    mixes: Mixes
    may_hold_doubles: bool = False
    gift_minor: float = 0
    """What other rows put into a jackpot that they cannot win, and this one can."""


@dataclass(frozen=True)
class _Runs:
    stretches: Stretches
    bands: Bands
    rtp: Floats


class Chart:
    def __init__(self, entries: Sequence[Entry], share: float, shortfall: float) -> None:
        """`share` is its part of the false alarms, and `shortfall` what poor play should cost."""
        self._share, self._shortfall = share, shortfall
        periods = sorted({entry.total.period for entry in entries})
        self._labels = [period.label for period in periods]
        place_of = {period: place for place, period in enumerate(periods)}
        by_mixes = defaultdict(list)
        for entry in entries:
            by_mixes[entry.mixes].append(entry)

        sums, cumulants = np.zeros((len(periods), 4)), np.zeros((len(periods), len(SLOPES)))
        for mixes, alike in by_mixes.items():
            places = [place_of[entry.total.period] for entry in alike]
            figures = [(x.total.rounds, x.total.staked_minor, x.total.paid_minor) for x in alike]
            rounds, staked, paid = np.array(figures, np.float64).T
            gifts = [entry.gift_minor for entry in alike]
            np.add.at(sums, places, np.column_stack([rounds, staked, paid, staked * mixes.rtp]))
            own = mixes.cumulants(rounds, staked) + np.outer(gifts, SLOPES.clip(min=0))
            np.add.at(cumulants, places, own)
        self._sums, self._ledger = running(sums), RunningCumulants(sums[:, 1], cumulants)
        self._runs = [self._judged(each) for each in stretches(len(periods), share)]

    def _judged(self, runs: Stretches) -> _Runs:
        bands, sums = self._ledger.bands(runs), over(self._sums, runs)
        low, least_due = ((x - self._shortfall).clip(min=0) for x in (bands.low, bands.least_due))
        return _Runs(runs, bands._replace(low=low, least_due=least_due), sums[:, 2] / sums[:, 1])

    def periods(self) -> list[Stretch]:
        return [self._stretch(self._runs[0], place) for place in range(len(self._labels))]

    def running(self) -> list[Stretch]:
        return [self._stretch(self._runs[1], place) for place in range(len(self._labels))]

    def worst(self, side: Side) -> Stretch | None:
        """Measured in widths of its own side of the band."""
        furthest, found = 1.0, None
        for runs in self._runs:
            low, high, least_due, most_due = runs.bands
            due, limit = (least_due, low) if side == "below" else (most_due, high)
            widths = (runs.rtp - due) / np.where(limit == due, np.inf, limit - due)
            if widths[place := int(widths.argmax())] > furthest:
                furthest, found = widths[place], (runs.stretches, place)
        if found is None:
            return None
        # A fault that lasts has cost money in every period that shows it, and not just the worst.
        worst, place = found
        first, last = int(worst.first[place]), int(worst.last[place])
        outside = {at for at, each in enumerate(self.periods()) if each.position == side}
        while first - 1 in outside:
            first -= 1
        while last + 1 in outside:
            last += 1
        whole = Stretches(np.array([first]), np.array([last]), worst.alpha[place : place + 1])
        stretch = self._stretch(self._judged(whole), 0)
        return stretch if stretch.position == side else self._stretch(self._judged(worst), place)

    def fall(self) -> tuple[Stretch, Stretch] | None:
        """The periods before and after the plainest fall, each taken against what it was due."""
        count = len(self._labels)
        if not len(cuts := np.arange(1, count)):
            return None
        alpha = np.full(len(cuts), FALSE_ALARMS * self._share / len(cuts))
        before = self._judged(Stretches(np.zeros_like(cuts), cuts - 1, alpha))
        after = self._judged(Stretches(cuts, np.full_like(cuts, count - 1), alpha))
        drop = (before.rtp - before.bands.most_due) - (after.rtp - after.bands.most_due)
        luck = np.hypot(
            before.bands.high - before.bands.most_due, after.bands.least_due - after.bands.low
        )
        # The mix of bets may have changed too, from the best that fits to the worst.
        room = luck + after.bands.most_due - after.bands.least_due
        with np.errstate(all="ignore"):
            widths = np.nan_to_num(drop / room)
        if widths[place := int(widths.argmax())] <= 1:
            return None
        return self._stretch(before, place), self._stretch(after, place)

    def detectable(self, in_a_period: bool) -> tuple[float | None, float]:
        """The loss and the gain that would take nine in ten of any mix outside the band."""
        runs = self._runs[0 if in_a_period else 1]
        usual = self._ledger.bands(runs.stretches, each_side=_MISSED)
        low, high = float(runs.bands.low[-1]), float(runs.bands.high[-1])
        loss = float(usual.high[-1]) - self._shortfall - low
        return loss if low else None, high - float(usual.low[-1]) + self._shortfall

    def _stretch(self, runs: _Runs, place: int) -> Stretch:
        first, last = int(runs.stretches.first[place]), int(runs.stretches.last[place])
        rounds, staked, paid, best = (self._sums[last + 1] - self._sums[first]).tolist()
        low, high, least_due, most_due = (float(x[place]) for x in runs.bands)
        rtp = paid / staked
        return Stretch(
            first=self._labels[first],
            last=self._labels[last],
            rounds=round(rounds),
            staked_minor=round(staked),
            paid_minor=round(paid),
            rtp=rtp,
            expected_rtp=best / staked - self._shortfall,
            due=(least_due, most_due),
            band=(low, high),
            position="below" if rtp < low else "above" if rtp > high else "inside",
        )
