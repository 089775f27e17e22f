"""A history's rows, as the audit of a jackpot's meter takes them."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from certification.audit.history.id_series import IdSeries
from certification.audit.jackpot.check import audit_meters
from certification.audit.jackpot.rounds import UNNAMED, MeterRounds
from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.fault_store import FaultStore, Placed
from certification.core.findings import Finding
from certification.core.interface.recording import Fault
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from specs.meter import meter_of
from specs.model import Spec, Value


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
    """The spool has the columns of `AuditedRounds`, in any order. Faults go into the store."""
    if meter_of(spec) is None:
        return CheckedMeter()
    rounds = AuditedRounds(spool.take(np.arange(len(spool))))
    rounds = rounds[np.argsort(rounds.place)]
    audit = audit_meters(spec, _meter_rounds(spec, rounds, ids, is_an_extract))
    store.add_faults(
        Placed(
            int(rounds.place[x.row]),
            int(rounds.file[x.row]),
            int(rounds.line[x.row]),
            rounds.id_at(x.row),
            Fault("meter", x.rule, x.expected, x.found, x.error_minor),
        )
        for x in audit.faults
    )
    return CheckedMeter(audit.findings, audit.changes, audit.exercised)


def _meter_rounds(
    spec: Spec, rounds: AuditedRounds, ids: IdSeries, is_an_extract: bool
) -> MeterRounds:
    offered = list(spec.currencies())
    places = [offered.index(x) if x in offered else UNNAMED for x in rounds.currency.names]
    return MeterRounds(
        staked_minor=rounds.staked_minor,
        reading_minor=rounds.meter_minor,
        slack_minor=rounds.meter_slack_minor,
        award_minor=rounds.award_minor,
        void=rounds.void,
        forced=rounds.forced,
        readable=rounds.readable,
        in_doubt=rounds.faulty & ~rounds.void & ((rounds.award_minor > 0) | ~rounds.played),
        repeated=rounds.repeated,
        currency=np.array([*places, 0], np.int32)[rounds.currency.codes],
        meter=rounds.meter_id.codes,
        player=rounds.player.codes,
        instant=rounds.instant,
        id_order=np.lexsort((rounds.place, rounds.number, rounds.series.to_numpy(False))),
        ids_missing=rounds.ids_missing,
        ids_are_numbered=ids.are_numbered,
        ids_are_one_series=ids.are_one_series,
        ids_are_shared=ids.are_shared,
        rows_lost=ids.rows_lost,
        is_an_extract=is_an_extract,
    )
