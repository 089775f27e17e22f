"""A history's rows, as the audit of a jackpot's meter takes them."""

import numpy as np

from certification.audit.history.across_rows import AcrossRows, Rows
from certification.audit.jackpot.check import audit_meters
from certification.audit.jackpot.rounds import UNNAMED, MeterRounds
from certification.core.interface.recording import Fault
from specs.meter import meter_of
from specs.model import Spec


def check_the_meter(spec: Spec, rows: Rows) -> AcrossRows:
    """Faults go into the store."""
    if meter_of(spec) is None:
        return AcrossRows()
    audit = audit_meters(spec, _meter_rounds(spec, rows))
    rows.blame(
        (fault.row, Fault("meter", fault.rule, fault.expected, fault.found, fault.error_minor))
        for fault in audit.faults
    )
    rows.exercised.update(audit.exercised)
    return AcrossRows(audit.findings, audit.changes)


def _meter_rounds(spec: Spec, rows: Rows) -> MeterRounds:
    ids, rounds = rows.ids, rows.rounds
    currency = np.full(len(rounds), UNNAMED, np.int32)
    for place, code in enumerate(spec.currencies()):
        currency[rows.in_currency(code)] = place
    repeated = np.zeros(len(rounds), np.bool_)
    repeated[ids.repeats] = True
    return MeterRounds(
        staked_minor=rounds.staked_minor,
        reading_minor=rounds.meter_minor,
        slack_minor=rounds.meter_slack_minor,
        award_minor=rounds.award_minor,
        void=rounds.void,
        forced=rounds.forced,
        readable=rounds.readable,
        in_doubt=rounds.faulty & ~rounds.void & ((rounds.award_minor > 0) | ~rounds.played),
        repeated=repeated,
        currency=currency,
        meter=rounds.meter_id.codes,
        player=rounds.player.codes,
        instant=rounds.instant,
        id_order=ids.order,
        ids_missing=ids.missing,
        ids_are_numbered=ids.is_numbered,
        ids_are_one_series=ids.series_count == 1,
        ids_are_shared=ids.is_shared,
        rows_lost=ids.rows_lost,
        is_an_extract=rows.extract,
    )
