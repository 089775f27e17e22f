"""The return of all rounds, and by wager, stake and period, each with its Chernoff band."""

from collections.abc import Iterator

import numpy as np

from certification.audit.fairness.band import BINS, Band, add_variances
from certification.audit.fairness.factors import Factor
from certification.core.interface.odds import Array, Stage
from certification.ingest.times import NO_TIME

_MAX_PERIODS = 31


def periods_of(times: Array) -> tuple[Array, list[str]]:
    """Hours, days, months or years: the finest of which there are not too many.

    Each round gets a code, and those with no time get the one after the last period's.
    """
    timed = times != NO_TIME
    hours, hour_of = np.unique(times[timed].view("M8[us]").astype("M8[h]"), return_inverse=True)
    for unit in "hDMY":
        periods, period_of = np.unique(hours.astype(f"M8[{unit}]"), return_inverse=True)
        if len(periods) <= _MAX_PERIODS:
            codes = np.full(len(times), len(periods))
            codes[timed] = period_of[hour_of]
            return codes, [str(x).replace("T", " ") + ":00" * (unit == "h") for x in periods]
    return np.zeros(len(times), np.int64), []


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
    def __init__(self, stake: Factor, times: Array, own_currency: Array) -> None:
        self._stake = stake
        periods, self._periods = periods_of(times)
        self._grid = np.arange(stake.levels * (len(self._periods) + 1)).reshape(stake.levels, -1)
        # Sums of another currency go into one more group, which no band takes in.
        groups = np.where(own_currency, self._grid[stake.codes, periods], self._grid.size)
        self._groups = groups.astype(np.min_scalar_type(self._grid.size))
        self._wagers: dict[str, _Totals] = {}

    def add(self, stage: Stage, rows: Array, trials: Array, new_rounds: bool) -> Array:
        """Add a stage's money to the totals, and give each row's expected return."""
        assert stage.money
        money, groups = stage.money, self._groups[rows].astype(np.int64)
        if money.wager not in self._wagers:
            self._wagers[money.wager] = _Totals(self._grid.size + 1)
        totals = self._wagers[money.wager]
        amounts = np.ascontiguousarray(money.amounts_minor, np.float64)
        expected = add_variances(stage.chances, amounts, trials, groups, totals.variances)
        if money.award:
            # A trial that wins the award wins nothing else, so this errs on the wide side.
            missed = (1 - stage.chances[:, money.award.outcome]) ** trials
            chances = np.column_stack([missed, 1 - missed])
            awards = np.column_stack([np.zeros(len(rows)), money.award.amount_minor])
            expected += add_variances(
                chances, awards, np.ones_like(trials), groups, totals.variances
            )
        counted = np.full(len(rows), new_rounds)
        for column, values in enumerate(
            (counted, money.staked_minor, money.returned_minor, expected)
        ):
            totals.sums[:, column] += np.bincount(groups, values, len(totals.sums))
        return expected

    def bands(self) -> Iterator[tuple[str, str, Band]]:
        """Each with how its rounds were grouped, and the group's name."""
        main, every = self._wagers.get(""), self._grid.ravel()
        if main and (whole := main.band(every)).staked_minor:
            yield "all", "All rounds", whole
        for wager, totals in self._wagers.items():
            if wager and (band := totals.band(every)).staked_minor:
                yield "wager", wager, band
        stakes = [self._stake.label(level) for level in range(self._stake.levels)]
        for by, names, grid in (
            ("stake", stakes, self._grid),
            ("period", self._periods, self._grid.T),
        ):
            bands = {x: main.band(grid[at]) for at, x in enumerate(names)} if main else {}
            bands = {name: band for name, band in bands.items() if band.staked_minor}
            if len(bands) > 1:
                yield from ((by, name, band) for name, band in bands.items())
