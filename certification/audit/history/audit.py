"""`audit`: settle every round of a history again, and then look across its rounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from certification.audit.causes.diagnosis import diagnose
from certification.audit.causes.history import SettledHistory
from certification.audit.fairness.assessment import fairness_of
from certification.audit.history.across_rows import (
    Rows,
    check_ids,
    copies_in_other_files,
    jumps_in_balances,
)
from certification.audit.history.dispute import dispute
from certification.audit.history.id_series import IdSeries
from certification.audit.history.meter import check_the_meter
from certification.audit.history.reading import HistoryFiles
from certification.audit.history.results import Audit, causes_of, judged_with
from certification.audit.history.returned_cases import returned_cases
from certification.audit.history.round_ids import RoundIds
from certification.audit.history.round_totals import of_currencies, of_rounds, total, totals_apart
from certification.audit.settling.dispatch import Dispatcher
from certification.audit.settling.exercised import coverage, rounds_exercising
from certification.audit.settling.fault_store import FaultStore
from certification.audit.settling.sample import Settlement
from certification.core.account import concluded, narrowing
from certification.core.findings import Finding
from certification.core.identity import identity
from certification.core.interface.rounds import UNNAMED, Rounds
from certification.core.interface.solve_options import SolveOptions
from certification.core.progress import Progress, quietly
from certification.core.results.audit import AuditSummary, HistoryCoverage
from certification.core.scratch import scratch_space
from certification.core.wording import counted, listed
from certification.core.workers import Workers
from certification.ingest.mapping import Mapping
from specs.model import Spec
from specs.settings import settings_of


@dataclass(frozen=True)
class Options:
    mapping: Mapping = field(default_factory=Mapping)
    extract: bool = False
    forced: bool = False
    solve: bool = True
    """Whether a family's slow solve may be run, if the return needs it."""
    use_cache: bool = True
    by: Sequence[str] = ()
    """Further columns, against which the fairness tests look for leads."""
    engine_only: bool = False
    round_id: str | None = None
    """A round to tell in full, as in a dispute."""


def audit(
    spec: Spec,
    paths: Sequence[Path],
    options: Options,
    workers: Workers = Workers(),
    progress: Progress = quietly,
) -> Audit:
    """Several files are one history."""
    store = FaultStore()
    with scratch_space(workers.count) as scratch:
        files = HistoryFiles(spec, paths, options.mapping, options.by, scratch, progress)
        dispatcher = Dispatcher(options.mapping, options.forced, options.engine_only, workers)
        settled = dispatcher.into_rounds(spec, files.read(), store)
        disputed = [] if options.round_id is None else files.rows_of(options.round_id)

        names, account = [each.name for each in files.identities], files.account
        if files.exported:
            exported = counted(files.exported, "round")
            account.note(
                f"cardcert exported {exported} from its own engine. They are no supplier's."
            )
        ids = RoundIds(settled, account.rows_unjudged)
        if len(copies := copies_in_other_files(settled, ids)):
            account.note(
                f"The files overlap: {counted(len(copies), 'round')} came again, and counted once."
            )
            store.forget(copies.tolist())
            settled = settled[np.delete(settled.place, copies)]
            ids = RoundIds(settled, account.rows_unjudged)
        settlement = Settlement(store, dispatcher.sample)
        history = SettledHistory(spec, names, settlement, files.again, dispatcher.settle_again)
        diagnosis = diagnose(history, progress)

    progress("Checking across rounds", 0, 1)
    rows = Rows(
        spec, settled, ids, store, options.extract, rounds_exercising(spec, settled.exercised)
    )
    of_ids = list(check_ids(rows, names))
    repeated = np.zeros(len(settled), np.bool_)
    repeated[ids.repeats] = True
    series = IdSeries(ids.is_numbered, ids.series_count == 1, ids.is_shared, ids.rows_lost)
    with scratch_space(workers.count) as scratch:
        whole = settled.having({"repeated": repeated, "ids_missing": ids.missing})
        spool = scratch.spool([whole.batch])
        of_meter = check_the_meter(spec, spool, series, scratch, store, options.extract)
    rows.exercised.update(of_meter.exercised)
    if not options.mapping.transactions:
        for note in jumps_in_balances(rows):
            account.note(note)
    diagnosis.add_the_meter(of_meter.changes)
    covered, other_currencies = coverage(spec, rows.exercised), totals_apart(spec, settled)
    checks = [
        *of_rounds(settled),
        *of_currencies(spec, other_currencies),
        *of_ids,
        *returned_cases(rows),
        *of_meter.findings,
    ]
    rounds = _for_the_statistics(rows, records_times="time" not in files.lacking)
    by_engine = int(settled.by_engine.sum())
    del rows, settled, ids  # The statistics need the room.
    pa.default_memory_pool().release_unused()
    solving = SolveOptions(
        slow_solve=options.solve, use_cache=options.use_cache, progress=progress, workers=workers
    )
    with scratch_space(workers.count) as scratch:
        spool = scratch.spool([rounds.batch])
        fairness = fairness_of(
            spec, spool, scratch, solving, names, options.extract, rounds.time_doubt
        )
    checks += [*fairness.findings, *files.of_lacking_columns(), *_not_exercised(covered)]
    checks = concluded(diagnosis.applied_to(checks), account).findings

    settings = settings_of(spec).values()
    causes = causes_of(store, names, diagnosis)
    verdict, counts = judged_with(checks, causes)
    are_totalled = ~rounds.void & (rounds.currency.codes == UNNAMED)
    summary = AuditSummary(
        verdict=verdict,
        scope=counts,
        spec=identity(spec),
        files=files.identities,
        notes=account.notes(),
        extract=options.extract,
        rounds=len(rounds),
        voids=int(rounds.void.sum()),
        unreadable=int((~rounds.readable).sum()),
        forced=int(rounds.forced.sum()),
        screened=len(rounds) - by_engine,
        settled_by_engine=by_engine,
        staked_minor=total(rounds.staked_minor[are_totalled]),
        paid_minor=total(rounds.paid_minor[are_totalled]),
        other_currencies=other_currencies,
        matches=diagnosis.matches,
        explanations=diagnosis.explanations,
        assumed={x.name: x.value for x in settings if x.basis == "assumed" and x.kind != "reading"},
        readings={x.name: x.value for x in settings if x.kind == "reading"},
        coverage=covered,
        tests=fairness.tests,
        returns=fairness.returns,
        detectable_rtp_loss=fairness.detectable_rtp_loss,
        fairness=fairness.summary,
        overpaid_minor=sum(cause.overpaid_minor for cause in causes),
        underpaid_minor=sum(cause.underpaid_minor for cause in causes),
        causes=causes,
        exported_by_cardcert=min(files.exported, len(rounds)),
    )
    audited = Audit(summary, store, checks, diagnosis)
    if disputed:
        summary.round = dispute(spec, disputed, audited)
    return audited


def _for_the_statistics(rows: Rows, records_times: bool) -> Rounds:
    rounds = rows.rounds.for_the_statistics()
    id_order = np.full(len(rounds), -1)
    if rows.ids.is_numbered:
        id_order[rows.ids.order] = np.arange(len(rounds))
    # A round whose id is repeated has failed for that, and its cards must not count twice.
    is_new = np.ones(len(rounds), np.bool_)
    is_new[rows.ids.repeats] = False
    columns: dict[str, Any] = {
        "id_order": id_order,
        "round_id": rows.rounds.round_id,
        "dealt": rounds.dealt & is_new,
        "played": rounds.played & is_new,
    }
    return Rounds(rounds.having(columns).batch, rounds.time_doubt if records_times else None)


def _not_exercised(covered: HistoryCoverage) -> Iterator[Finding]:
    if missed := covered.rules.not_exercised + covered.pay_lines.not_exercised:
        message = (
            f"No round exercised {listed(missed, most=8)}. `cardcert cases` writes deals to force."
        )
        yield narrowing("history.coverage", message)
