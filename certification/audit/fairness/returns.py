"""The return of all rounds, and by wager, stake and period, each with its Chernoff band."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from certification.audit.fairness.band import BINS, Band, add_variances
from certification.audit.fairness.factors import Factor
from certification.core.interface.odds import Array, Stage

_MAX_PERIODS = 31


class Periods(NamedTuple):
    starts: Array
    """In microseconds."""
    names: list[str]

    @classmethod
    def of(cls, hours: Array) -> "Periods":
        """Hours, days, months or years: the finest of which there are not too many."""
        for unit in "hDMY":
            periods = np.unique(hours.astype(f"M8[{unit}]"))
            if len(periods) <= _MAX_PERIODS:
                names = [str(x).replace("T", " ") + ":00" * (unit == "h") for x in periods]
                return cls(periods.astype("M8[us]").view(np.int64), names)
        return cls.of(hours[:0])

    def codes(self, times: Array) -> Array:
        """The rounds that have no time get the one after the last period's."""
        return np.asarray(
            (np.searchsorted(self.starts, times, "right") - 1) % (len(self.names) + 1)
        )


class _Totals:
    def __init__(self, groups: int) -> None:
        self.variances = np.zeros((groups, BINS))
        self.sums = np.zeros((groups, 4))
        """Rounds, staked, returned and expected."""

    def band(self, groups: Array) -> Band:
        rounds, staked, returned, expected = self.sums[groups].sum(axis=0).tolist()
        variances = self.variances[groups].sum(axis=0)
        return Band(round(rounds), round(staked), round(returned), expected, variances)


class Returns:
    def __init__(self, stakes: int, periods: Periods) -> None:
        self._periods = periods
        self._grid = np.arange(stakes * (len(periods.names) + 1)).reshape(stakes, -1)
        self._wagers: dict[str, _Totals] = {}

    def groups_of(self, stakes: Array, times: Array, own_currency: Array) -> Array:
        """Sums of another currency go into one more group, which no band takes in."""
        groups = self._grid[stakes, self._periods.codes(times)]
        return np.where(own_currency, groups, self._grid.size)

    def merge(self, other: "Returns") -> None:
        for wager, theirs in other._wagers.items():
            if self._wagers.setdefault(wager, theirs) is not theirs:
                groups = np.flatnonzero(theirs.sums.any(axis=1))
                self._wagers[wager].sums += theirs.sums
                self._wagers[wager].variances[groups] += theirs.variances[groups]

    @property
    def whole(self) -> Band | None:
        """Of all rounds, without the wagers that have bands of their own."""
        main = self._wagers.get("")
        return main.band(self._grid.ravel()) if main else None

    def add(
        self, stage: Stage, groups: Array, trials: Array, shares: Array, new_rounds: bool
    ) -> Array:
        """Add a stage's money to the totals, and give each row's expected return."""
        assert stage.money
        money = stage.money
        if money.wager not in self._wagers:
            self._wagers[money.wager] = _Totals(self._grid.size + 1)
        totals = self._wagers[money.wager]
        amounts = np.ascontiguousarray(money.amounts_minor, np.float64)
        expected = add_variances(stage.chances, amounts, trials, shares, groups, totals.variances)
        if money.award:
            # A trial that wins the award wins nothing else, so this errs on the wide side.
            missed = (1 - stage.chances[:, money.award.outcome]) ** trials
            chances = np.column_stack([missed, 1 - missed])
            awards = np.column_stack([np.zeros(len(groups)), money.award.amount_minor])
            expected += add_variances(
                chances, awards, np.ones_like(trials), shares, groups, totals.variances
            )
        counted = np.full(len(groups), new_rounds)
        for column, values in enumerate(
            (counted, money.staked_minor, money.returned_minor, expected)
        ):
            totals.sums[:, column] += np.bincount(groups, values, len(totals.sums))
        return expected

    def bands(self, stake: Factor) -> Iterator[tuple[str, str, Band]]:
        """Each with how its rounds were grouped, and the group's name."""
        main, every = self._wagers.get(""), self._grid.ravel()
        if (whole := self.whole) and whole.staked_minor:
            yield "all", "All rounds", whole
        for wager, totals in self._wagers.items():
            if wager and (band := totals.band(every)).staked_minor:
                yield "wager", wager, band
        stakes = [stake.label(level) for level in range(stake.levels)]
        for by, names, grid in (
            ("stake", stakes, self._grid),
            ("period", self._periods.names, self._grid.T),
        ):
            bands = {x: main.band(grid[at]) for at, x in enumerate(names)} if main else {}
            bands = {name: band for name, band in bands.items() if band.staked_minor}
            if len(bands) > 1:
                yield from ((by, name, band) for name, band in bands.items())
