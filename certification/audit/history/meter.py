"""A history's rows, as the audit of a jackpot's meter takes them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from certification.audit.history.id_series import IdSeries
from certification.audit.jackpot.check import audit_meters
from certification.audit.jackpot.faults import Faults
from certification.audit.jackpot.rounds import UNNAMED, History, MeterRounds
from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.fault_store import FaultStore, Placed
from certification.core.findings import Finding
from certification.core.interface.recording import Fault
from certification.core.interface.rounds import NO_AMOUNT
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from specs.meter import meter_of
from specs.model import Spec, Value

_ORIGIN = ("place", "file", "line", "round_id")
_AS_THEY_ARE = (
    *("place", "ids_missing", "instant", "staked_minor", "award_minor"),
    *("void", "forced", "readable", "repeated"),
)
_COLUMNS = (
    *_AS_THEY_ARE,
    *("number", "meter_minor", "meter_slack_minor", "faulty", "played"),
    *("currency", "meter_id", "player"),
)


@dataclass
class CheckedMeter:
    findings: list[Finding] = field(default_factory=list)
    changes: list[tuple[str, Value]] = field(default_factory=list)
    """Each would by itself explain all of the meter's faults."""
    exercised: Counter[str] = field(default_factory=Counter)


def check_the_meter(
    spec: Spec,
    spool: Spool,
    ids: IdSeries,
    scratch: Scratch,
    store: FaultStore,
    is_an_extract: bool,
) -> CheckedMeter:
    """The spool has `AuditedRounds`, by their ids if those are numbered. Faults go in the store."""
    if meter_of(spec) is None:
        return CheckedMeter()
    batches: Iterable[MeterRounds] = []
    readings = (block[0].to_numpy() for block in spool.only("meter_minor").blocks())
    if any((each != NO_AMOUNT).any() for each in readings):
        batches = _meter_rounds(spec, spool, ids)
    history = History(
        ids.are_numbered, ids.are_one_series, ids.are_shared, ids.rows_lost, is_an_extract
    )
    faults = Faults(store.limit, frozenset(_rows_sought(spool, store)))
    audit = audit_meters(spec, batches, history, scratch, faults)
    store.add_count("meter", *audit.counted)
    wrong = AuditedRounds(spool.only(*_ORIGIN).take([fault.row for fault in audit.faults]))
    store.add_faults(
        Placed(
            int(wrong.place[at]),
            int(wrong.file[at]),
            int(wrong.line[at]),
            wrong.id_at(at),
            Fault("meter", x.rule, x.expected, x.found, x.error_minor),
        )
        for at, x in enumerate(audit.faults)
    )
    return CheckedMeter(audit.findings, audit.changes, audit.exercised)


def _rows_sought(spool: Spool, store: FaultStore) -> Iterator[int]:
    first_row = 0
    for block in spool.only("round_id").blocks() if store.seeks_a_round else ():
        yield from (first_row + np.flatnonzero(store.are_sought(block["round_id"]))).tolist()
        first_row += len(block)


def _meter_rounds(spec: Spec, spool: Spool, ids: IdSeries) -> Iterator[MeterRounds]:
    offered, first_row = list(spec.currencies()), 0
    for rounds in map(AuditedRounds, spool.only(*_COLUMNS).blocks()):
        rows = np.arange(first_row, first_row + len(rounds))
        first_row += len(rounds)
        places = [offered.index(x) if x in offered else UNNAMED for x in rounds.currency.names]
        is_in_doubt = rounds.faulty & ~rounds.void & ((rounds.award_minor > 0) | ~rounds.played)
        yield MeterRounds.of(
            {
                **{name: rounds.batch[name] for name in _AS_THEY_ARE},
                "row": rows,
                "id_key": rows if ids.are_numbered else rounds.number,
                "reading_minor": rounds.meter_minor,
                "slack_minor": rounds.meter_slack_minor,
                "in_doubt": is_in_doubt,
                "currency_place": np.array([*places, 0], np.int32)[rounds.currency.codes],
                "meter_name": rounds.batch["meter_id"].cast(pa.large_string()).fill_null(""),
                "player_name": rounds.batch["player"].cast(pa.large_string()),
            }
        )
