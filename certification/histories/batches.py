"""Rows settled a batch at a time, so that workers can share them.

The screen clears what it can. The engine settles all the rest, and some of the cleared rows again.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec.structs import replace

from certification.family import family_of
from certification.histories.exercised import traced_names
from certification.histories.fault_store import UNREADABLE
from certification.histories.origins import Origins
from certification.histories.round_columns import Flags
from certification.histories.settled_columns import SettledColumns
from certification.histories.settling import CheckedRow, Fault, Settler
from certification.ingest.cell_batch import CellBatch
from certification.ingest.columns import PARTS, UNITS
from certification.ingest.currencies import Currencies, MixedCurrenciesError
from certification.ingest.mapping import Mapping
from certification.ingest.rows import Row
from certification.ingest.times import Times
from specs.model import Spec

if TYPE_CHECKING:
    from certification.histories.screening import Cleared, RowScreen

MISMATCHES_KEPT = 200
SAMPLED_ONE_IN = 1_000
RARE_ONE_IN = 1_000
"""A pay line is rare if fewer of a batch's rounds than this hit it."""

_SCREENS: dict[tuple[str, str], RowScreen] = {}
"""By the spec's hash and the currency. Each holds tables that take a while to fill."""
_SCREENS_KEPT = 8


class ScreenDisagreesError(Exception):
    """Two derivations of one rule differ, which is a fault in cardcert and no verdict."""


class Job(NamedTuple):
    spec: Spec
    mapping: Mapping
    cells: CellBatch
    forced: bool
    use_the_screen: bool


@dataclass(frozen=True)
class Batch:
    origins: Origins
    times: Times
    settled: SettledColumns
    faults: list[tuple[int, Fault]]
    """Each with its row. They include the rows that cannot be read."""
    mismatched: list[tuple[Mapping, Row]]
    """The first few that have a fault."""
    by_engine: Flags


class RowSettler:
    """Hands each row to a settler for its currency."""

    def __init__(self, spec: Spec, mapping: Mapping) -> None:
        self._spec, self._mapping, self._currencies = spec, mapping, Currencies(spec)
        self._format = family_of(spec).history_format(spec)
        self._settlers: dict[str, Settler] = {}

    def settle(self, row: Row) -> CheckedRow:
        cells = row.cells
        marks = [cells.get("currency", ""), *cells.get(UNITS, "").split(PARTS)]
        for column in self._format.columns.amounts:
            marks += self._currencies.marks_in(cells.get(column, ""))
        try:
            currency = self._currencies.shown_by(frozenset(marks))
        except MixedCurrenciesError as error:
            return CheckedRow(unreadable=row.problem or str(error))
        if currency.code not in self._settlers:
            self._settlers[currency.code] = self._format.settler(self._mapping, currency)
        settled = self._settlers[currency.code].settle(row)
        if currency != self._spec.currency and not settled.unreadable:
            settled.currency = currency.code
        return settled


def settle_batch(job: Job) -> Batch:
    cells = job.cells
    screened = list(_cleared(job)) if job.use_the_screen else []
    rechecked = [_to_settle_again(each, job) for each in screened]
    by_engine = np.ones(len(cells), np.bool_)
    for cleared, again in zip(screened, rechecked, strict=True):
        by_engine[cleared.rows[~again]] = False

    places = np.flatnonzero(by_engine)
    rows, settler = cells[places].rows(), RowSettler(job.spec, job.mapping)
    checked = [replace(settler.settle(row), steps=[]) for row in rows]
    own = family_of(job.spec).history_format(job.spec).own_columns([x.own for x in checked])
    settled = SettledColumns.of(checked, own, traced_names(job.spec))
    for cleared, again in zip(screened, rechecked, strict=True):
        _compare(cleared, again, settled[np.searchsorted(places, cleared.rows[again])], job)
    if screened:
        # Where both have settled a row, the engine's comes later and stands.
        every = np.concatenate([*(each.rows for each in screened), places])
        order = np.zeros(len(cells), np.int64)
        np.maximum.at(order, every, np.arange(len(every)))
        settled = SettledColumns.joined([*(each.settled for each in screened), settled])[order]
    if job.forced:
        settled = dataclasses.replace(settled, forced=np.ones(len(cells), np.bool_))

    times = (
        Times.of(cells.columns["time"]) if "time" in cells.columns else Times.unknown(len(cells))
    )
    mismatched = [
        (job.mapping, row) for row, each in zip(rows, checked, strict=True) if each.faults
    ]
    faults = list(_faults(places.tolist(), checked))
    origins = Origins.of(cells, settled.readable)
    return Batch(origins, times, settled, faults, mismatched[:MISMATCHES_KEPT], by_engine)


def _faults(places: list[int], checked: list[CheckedRow]) -> Iterator[tuple[int, Fault]]:
    for place, each in zip(places, checked, strict=True):
        if each.unreadable:
            yield place, Fault(UNREADABLE, "", "", each.unreadable)
        for fault in each.faults:
            # Sums of money at stake are in the spec's first currency alone.
            yield place, fault._replace(at_stake_minor=0) if each.currency else fault


def _cleared(job: Job) -> Iterator[Cleared]:
    from certification.histories.screening import cleared_rows

    spec, columns = job.spec, job.cells.columns
    is_marked = "currency" in columns or UNITS in columns
    for code, currency in spec.currencies().items():
        if is_marked or currency == spec.currency:
            key = spec.sha256(), code
            if (screen := _SCREENS.get(key)) is None:
                if len(_SCREENS) >= _SCREENS_KEPT:
                    _SCREENS.clear()
                screen = _SCREENS[key] = family_of(spec).history_format(spec).screen(currency)
            yield cleared_rows(job.cells, screen, spec, job.mapping, currency)


def _to_settle_again(cleared: Cleared, job: Job) -> Flags:
    """A seeded sample, every rare line, and one round at least for each rule."""
    count, names = len(cleared.rows), traced_names(job.spec)
    seed = job.cells.files[0], job.cells.lines[0], count
    again: Flags = np.random.default_rng(seed).integers(SAMPLED_ONE_IN, size=count) == 0
    lines = {name for name, _ in job.spec.pay_lines()}
    exercised = np.unpackbits(cleared.settled.exercised.T, axis=0).view(np.bool_)
    for name, rounds in zip(names, exercised, strict=False):
        if name in lines and np.count_nonzero(rounds) * RARE_ONE_IN < max(count, 2 * RARE_ONE_IN):
            again |= rounds
        elif rounds.any() and not (rounds & again).any():
            again[rounds.argmax()] = True
    return again


def _compare(cleared: Cleared, again: Flags, by_engine: SettledColumns, job: Job) -> None:
    traced = np.packbits([name in cleared.traced for name in traced_names(job.spec)])
    by_engine = dataclasses.replace(by_engine, exercised=by_engine.exercised & traced)
    differ = cleared.rows[again][~cleared.settled[again].agrees(by_engine)]
    if len(differ):
        raise ScreenDisagreesError(
            f"The screen and the engine disagree on line {job.cells.lines[differ[0]]}."
            " --engine-only audits without the screen."
        )
