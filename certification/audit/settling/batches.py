"""Rows settled a batch at a time, so that workers can share them.

The kernel clears what it can. The engine settles all the rest, and some of the cleared rows again.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from certification.audit.settling.audited_rounds import AuditedRounds, of_checked_rows
from certification.audit.settling.exercised import traced_names
from certification.audit.settling.fault_store import UNREADABLE
from certification.audit.settling.origins import origins_of
from certification.audit.settling.sample import Sample
from certification.audit.settling.settler import CheckedRow, Settler
from certification.core.interface.recording import Fault
from certification.core.interface.rounds import Flags
from certification.ingest.cell_batch import CellBatch
from certification.ingest.columns import UNITS, columns_of
from certification.ingest.currencies import Currencies, MixedCurrenciesError
from certification.ingest.mapping import Mapping
from certification.ingest.rows import Row
from certification.ingest.times import Times
from specs.model import Spec

if TYPE_CHECKING:
    from certification.audit.settling.clearing import Clearer

SAMPLED_ONE_IN = 1_000
RARE_ONE_IN = 1_000
"""A pay line is rare if fewer of a batch's rounds than this hit it."""


class KernelDisagreesError(Exception):
    """Two derivations of one rule differ, which is a fault in cardcert and no verdict."""


class Job(NamedTuple):
    spec: Spec
    mapping: Mapping
    cells: CellBatch
    forced: bool
    use_the_kernel: bool


@dataclass(frozen=True)
class Batch:
    rounds: AuditedRounds
    times: Times
    faults: list[tuple[int, Fault]]
    """Each with its row. They include the rows that cannot be read."""
    sample: Sample


class RowSettler:
    """Hands each row to a settler for its currency."""

    def __init__(self, spec: Spec, mapping: Mapping) -> None:
        self._spec, self._mapping, self._currencies = spec, mapping, Currencies(spec)
        self._amounts = columns_of(spec).amounts
        self._settlers: dict[str, Settler] = {}

    def settle(self, row: Row) -> CheckedRow:
        marks = self._currencies.marks_of(row.cells, self._amounts)
        try:
            currency = self._currencies.shown_by(frozenset(marks))
        except MixedCurrenciesError as error:
            return CheckedRow(unreadable=row.problem or str(error))
        if currency.code not in self._settlers:
            self._settlers[currency.code] = Settler(self._spec, self._mapping, currency)
        settled = self._settlers[currency.code].settle(row)
        if currency != self._spec.currency and not settled.unreadable:
            settled.currency = currency.code
        return settled


def settle_batch(job: Job) -> Batch:
    cells, settler = job.cells, RowSettler(job.spec, job.mapping)
    cleared = list(_cleared(job, settler)) if job.use_the_kernel else []
    rechecked = [_to_settle_again(each, job) for each in cleared]
    by_engine = np.ones(len(cells), np.bool_)
    for each, again in zip(cleared, rechecked, strict=True):
        by_engine[each.place[~again]] = False

    places = np.flatnonzero(by_engine)
    rows = cells[places].rows()
    checked = [replace(settler.settle(row), steps=[]) for row in rows]
    rounds = of_checked_rows(checked, job.spec)
    for each, again in zip(cleared, rechecked, strict=True):
        _compare(each, again, rounds[np.searchsorted(places, each.place[again])], job)
    if cleared:
        # Where both have settled a row, the engine's comes first and stands.
        every = np.concatenate([places, *(each.place for each in cleared)])
        _, order = np.unique(every, return_index=True)
        rounds = AuditedRounds.joined([rounds, *cleared])[order]

    columns = origins_of(cells, rounds.readable) | {"by_engine": by_engine}
    if job.forced:
        columns["forced"] = np.ones(len(cells), np.bool_)
    times = Times.of(cells.column("time"))
    faults = list(_faults(places.tolist(), checked))
    return Batch(rounds.having(columns), times, faults, Sample.of(job.mapping, cells, rounds))


def _faults(places: list[int], checked: list[CheckedRow]) -> Iterator[tuple[int, Fault]]:
    for place, each in zip(places, checked, strict=True):
        if each.unreadable:
            yield place, Fault(UNREADABLE, "", "", each.unreadable)
        for fault in each.faults:
            # Sums of money at stake are in the spec's first currency alone.
            yield place, fault._replace(at_stake_minor=0) if each.currency else fault


def _cleared(job: Job, settler: RowSettler) -> Iterator[AuditedRounds]:
    def rules_of(row: Row) -> set[str]:
        checked = settler.settle(row)
        if checked.faults or checked.unreadable:
            raise _disagreement(row.line)
        return checked.exercised

    spec, columns = job.spec, job.cells.columns
    is_marked = "currency" in columns or UNITS in columns
    for code, currency in spec.currencies().items():
        if is_marked or currency == spec.currency:
            clearer = _clearer(msgspec.json.encode(spec), code)
            yield clearer.clear(job.cells, job.mapping, rules_of)


@lru_cache(maxsize=8)
def _clearer(spec_json: bytes, code: str) -> Clearer:
    """Its tables serve every batch that this process gets, each with its own copy of the spec."""
    from certification.audit.settling.clearing import Clearer

    spec = msgspec.json.decode(spec_json, type=Spec)
    return Clearer(spec, spec.currencies()[code])


def _to_settle_again(cleared: AuditedRounds, job: Job) -> Flags:
    """A seeded sample, every rare line, and one round at least for each rule."""
    count, names = len(cleared), traced_names(job.spec)
    seed = job.cells.files[0], job.cells.lines[0], count
    again: Flags = np.random.default_rng(seed).integers(SAMPLED_ONE_IN, size=count) == 0
    lines = {name for name, _ in job.spec.pay_lines()}
    exercised = np.unpackbits(cleared.exercised.T, axis=0).view(np.bool_)
    for name, rounds in zip(names, exercised, strict=False):
        if name in lines and np.count_nonzero(rounds) * RARE_ONE_IN < max(count, 2 * RARE_ONE_IN):
            again |= rounds
        elif rounds.any() and not (rounds & again).any():
            again[rounds.argmax()] = True
    return again


def _compare(cleared: AuditedRounds, again: Flags, by_engine: AuditedRounds, job: Job) -> None:
    agree = cleared[again].agree(by_engine, by_engine.batch.schema.names)
    if len(differ := cleared.place[again][~agree]):
        raise _disagreement(job.cells.lines[differ[0]])


def _disagreement(line: int) -> KernelDisagreesError:
    return KernelDisagreesError(
        f"The kernel and the engine disagree on line {line}. --engine-only audits without the"
        " kernel."
    )
