"""A history's rows, sorted out among its meters in one pass. Each reading is held to the floor."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from certification.audit.jackpot.faults import Counted, Faults, MeterFault
from certification.audit.jackpot.rounds import NOT_RECORDED, UNNAMED, History, MeterRounds, Money
from certification.audit.jackpot.runs import Run
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from specs.meter import MeterRules, meter_of
from specs.model import Spec
from specs.settings import in_every_currency


class Meter(NamedTuple):
    rules: MeterRules
    money: Money
    run: Run
    """Its rounds, in the order in which they were given."""
    unplaced: int
    """How many more rounds are known of, which could be its own."""


class _InOneCurrency:
    def __init__(self, offered: Spec, scratch: Scratch) -> None:
        rules = meter_of(offered)
        assert rules
        self.rules, self.money = rules, offered.currency.format
        self.writer = scratch.writer()
        self.readings = 0
        self.of_no_known_meter = 0


class Meters:
    def __init__(
        self,
        spec: Spec,
        batches: Iterable[MeterRounds],
        history: History,
        scratch: Scratch,
        faults: Faults,
    ) -> None:
        """Readings that are below the floor are added to the faults."""
        self._history, self._scratch, self._faults = history, scratch, faults
        self._currencies = [_InOneCurrency(each, scratch) for each in in_every_currency(spec)]
        self._are_named, self._gaps, self._unplaced = False, 0, history.rows_lost
        self.readings = 0
        for rounds in batches:
            self._add(self._with_its_gaps(rounds))

    def __iter__(self) -> Iterator[Meter]:
        """Those that have readings to compare. It can be done only once."""
        for currency in self._currencies:
            if currency.readings < 2 or self._history.is_an_extract:
                continue
            spool, unplaced = currency.writer.finish(), self._unplaced
            if self._are_named:
                unplaced += currency.of_no_known_meter
                if not spool.is_in_order("meter_name"):
                    unsorted, spool = spool, self._scratch.sorted(spool, 'meter_name, "row"')
                    unsorted.delete()
            for run in _named_runs(spool) if self._are_named else [Run.of(spool)]:
                yield Meter(currency.rules, currency.money, run, unplaced)
            spool.delete()

    def _with_its_gaps(self, rounds: MeterRounds) -> MeterRounds:
        """A missing round has a place only in one series that is this game's alone."""
        gaps_below = np.zeros(len(rounds), np.int64)
        if not self._history.ids_are_shared:
            if self._history.ids_are_one_series:
                gaps_below = self._gaps + np.cumsum(rounds.ids_missing > 0)
                self._gaps += int(np.count_nonzero(rounds.ids_missing))
            else:
                self._unplaced += int(rounds.ids_missing.sum())
        return rounds.having({"gaps_below": gaps_below})

    def _add(self, rounds: MeterRounds) -> None:
        is_shown = rounds.reading_minor != NOT_RECORDED
        is_named = pc.binary_length(rounds.meter_name).to_numpy() > 0
        self.readings += int(is_shown.sum())
        self._are_named |= bool(is_named.any())
        may_be_in_any = ~rounds.readable | (rounds.currency_place == UNNAMED)
        for place, currency in enumerate(self._currencies):
            is_in_currency = rounds.currency_place == place
            is_low = rounds.reading_minor < currency.rules.floor_minor
            self._add_faults(rounds[is_shown & is_in_currency & is_low], currency)
            if self._history.is_an_extract:
                continue
            members = ~rounds.forced & (is_in_currency | may_be_in_any)
            currency.writer.add(rounds[members].batch.drop_columns(["forced", "ids_missing"]))
            currency.readings += int(np.count_nonzero(members & is_shown))
            # The id of a meter cannot be trusted in a row that cannot be read.
            currency.of_no_known_meter += int((members & ~(rounds.readable & is_named)).sum())

    def _add_faults(self, low: MeterRounds, currency: _InOneCurrency) -> None:
        floor_minor, money = currency.rules.floor_minor, currency.money
        expected = f"{money(floor_minor)} or more"
        is_told = np.arange(len(low)) < min(len(low), self._faults.room)
        is_told |= np.isin(low.row, list(self._faults.sought))
        told, rest = low[is_told], low[~is_told]
        faults = [
            MeterFault(row, "jackpot.floor", expected, money(found), found - floor_minor)
            for row, found in zip(told.row.tolist(), told.reading_minor.tolist(), strict=True)
        ]
        short_minor = len(rest) * floor_minor - sum(rest.reading_minor.tolist())
        self._faults.add(faults, Counted(len(rest), under_minor=short_minor))


def _named_runs(spool: Spool) -> Iterator[Run]:
    """Of each meter that has a name and two readings. The spool is sorted by those names."""
    everything, last_name = Run.of(spool), pa.array([""], pa.large_string())
    first_row = start = readings = 0
    for rounds in map(MeterRounds, spool.only("meter_name", "reading_minor").blocks()):
        names = rounds.meter_name
        changes = np.flatnonzero(pc.not_equal(names, pa.concat_arrays([last_name, names[:-1]])))
        counts = (rounds.reading_minor != NOT_RECORDED) & (pc.binary_length(names).to_numpy() > 0)
        readings_before = np.append(0, np.cumsum(counts))[[*changes, len(rounds)]]
        readings_of_each = np.diff(readings_before, prepend=-readings)
        starts = np.append(start, first_row + changes)
        for at in np.flatnonzero(readings_of_each[:-1] > 1):
            yield everything.part(int(starts[at]), int(starts[at + 1]))
        start, readings, last_name = int(starts[-1]), int(readings_of_each[-1]), names[-1:]
        first_row += len(rounds)
    if readings > 1:
        yield everything.part(start, len(spool))
