"""A control chart: one series of totals, held against its bands in every window of periods."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from certification.analysis.maths.offered import SLOPES, Floats
from certification.audit.monitoring.bands import (
    ALPHA,
    Bands,
    Mixes,
    RunningCumulants,
    Windows,
    over,
    running,
    windows_of,
)
from certification.audit.monitoring.totals import Total
from certification.core.results.monitor import WindowReturn

Side = Literal["below", "above"]

_TYPE_II_ERROR = 0.1


class Entry(NamedTuple):
    """A row, with the bets that it may hold."""

    total: Total
    mixes: Mixes
    may_hold_doubles: bool = False
    gift_minor: float = 0
    """What other rows put into a jackpot that they cannot win, and this one can."""


@dataclass(frozen=True)
class _Judged:
    windows: Windows
    bands: Bands
    rtp: Floats


class ControlChart:
    def __init__(self, entries: Sequence[Entry], weight: float, shortfall: float) -> None:
        """`weight` is its part of the significance level, and `shortfall` the cost of poor play."""
        self._weight, self._shortfall = weight, shortfall
        periods = sorted({entry.total.period for entry in entries})
        self._labels = [period.label for period in periods]
        place_of = {period: place for place, period in enumerate(periods)}
        by_mixes = defaultdict(list)
        for entry in entries:
            by_mixes[entry.mixes].append(entry)

        sums, cumulants = np.zeros((len(periods), 5)), np.zeros((len(periods), len(SLOPES)))
        for mixes, alike in by_mixes.items():
            places = [place_of[entry.total.period] for entry in alike]
            figures = [(x.total.rounds, x.total.staked_minor, x.total.paid_minor) for x in alike]
            rounds, staked, paid = np.array(figures, np.float64).T
            gifts = [entry.gift_minor for entry in alike]
            columns = [np.nan_to_num(rounds), staked, paid, staked * mixes.rtp, np.isnan(rounds)]
            np.add.at(sums, places, np.column_stack(columns))
            own = mixes.cumulants(rounds, staked) + np.outer(gifts, SLOPES.clip(min=0))
            np.add.at(cumulants, places, own)
        self._sums, self._cumulants = running(sums), RunningCumulants(sums[:, 1], cumulants)
        self._by_length = [self._judged(each) for each in windows_of(len(periods), weight)]

    def _judged(self, windows: Windows) -> _Judged:
        bands, sums = self._cumulants.bands(windows), over(self._sums, windows)
        low, least_due = ((x - self._shortfall).clip(min=0) for x in (bands.low, bands.least_due))
        return _Judged(
            windows, bands._replace(low=low, least_due=least_due), sums[:, 2] / sums[:, 1]
        )

    def periods(self) -> list[WindowReturn]:
        return [self._return_in(self._by_length[0], place) for place in range(len(self._labels))]

    def running(self) -> list[WindowReturn]:
        return [self._return_in(self._by_length[1], place) for place in range(len(self._labels))]

    def worst(self, side: Side) -> WindowReturn | None:
        """The window that lies furthest outside its band, in widths of that side of the band."""
        furthest, found = 1.0, None
        for judged in self._by_length:
            low, high, least_due, most_due = judged.bands
            due, limit = (least_due, low) if side == "below" else (most_due, high)
            widths = (judged.rtp - due) / np.where(limit == due, np.inf, limit - due)
            if widths[place := int(widths.argmax())] > furthest:
                furthest, found = widths[place], (judged.windows, place)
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
        whole = Windows(np.array([first]), np.array([last]), worst.alpha[place : place + 1])
        widened = self._return_in(self._judged(whole), 0)
        return widened if widened.position == side else self._return_in(self._judged(worst), place)

    def fall(self) -> tuple[WindowReturn, WindowReturn] | None:
        """The periods before and after the plainest fall, each taken against what it was due.

        This is a search for one change point, with a Bonferroni correction for all the cuts.
        """
        count = len(self._labels)
        if not len(cuts := np.arange(1, count)):
            return None
        alpha = np.full(len(cuts), ALPHA * self._weight / len(cuts))
        before = self._judged(Windows(np.zeros_like(cuts), cuts - 1, alpha))
        after = self._judged(Windows(cuts, np.full_like(cuts, count - 1), alpha))
        drop = (before.rtp - before.bands.most_due) - (after.rtp - after.bands.most_due)
        margin = np.hypot(
            before.bands.high - before.bands.most_due, after.bands.least_due - after.bands.low
        )
        # The mix of bets may have changed too, from the best that fits to the worst.
        room = margin + after.bands.most_due - after.bands.least_due
        with np.errstate(all="ignore"):
            widths = np.nan_to_num(drop / room)
        if widths[place := int(widths.argmax())] <= 1:
            return None
        return self._return_in(before, place), self._return_in(after, place)

    def detectable(self, in_a_period: bool) -> tuple[float | None, float]:
        """The minimum detectable loss and gain, at a power of 90% whatever the mix of bets."""
        judged = self._by_length[0 if in_a_period else 1]
        usual = self._cumulants.bands(judged.windows, each_tail=_TYPE_II_ERROR)
        low, high = float(judged.bands.low[-1]), float(judged.bands.high[-1])
        loss = float(usual.high[-1]) - self._shortfall - low
        return loss if low else None, high - float(usual.low[-1]) + self._shortfall

    def _return_in(self, judged: _Judged, place: int) -> WindowReturn:
        first, last = int(judged.windows.first[place]), int(judged.windows.last[place])
        sums = self._sums[last + 1] - self._sums[first]
        rounds, staked, paid, best, rows_uncounted = sums.tolist()
        low, high, least_due, most_due = (float(x[place]) for x in judged.bands)
        rtp = paid / staked
        return WindowReturn(
            first=self._labels[first],
            last=self._labels[last],
            rounds=0 if rows_uncounted else round(rounds),
            staked_minor=round(staked),
            paid_minor=round(paid),
            rtp=rtp,
            expected_rtp=best / staked - self._shortfall,
            due=(least_due, most_due),
            band=(low, high),
            position="below" if rtp < low else "above" if rtp > high else "inside",
        )
