"""The exact checks that need more than one row, and the order that the ids give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from certification.audit.history.arranging import are_among, numbered, taken
from certification.audit.history.gaps import Gaps
from certification.audit.history.id_series import IdSeries
from certification.audit.history.line_up import ROW
from certification.audit.history.repeats import blame_repeats, without_copies
from certification.audit.history.round_ids import RoundIds
from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.fault_store import FaultStore
from certification.core.account import Account, narrowing
from certification.core.findings import Finding
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.core.wording import counted, percent


@dataclass(frozen=True)
class WholeHistory:
    rounds: Spool
    """Each once: by their ids if those are numbered, and otherwise as they were read."""
    ids: IdSeries
    repeats: int
    findings: list[Finding]

    def for_the_statistics(self, scratch: Scratch) -> Spool:
        """With the columns of `Rounds`, and the ids."""
        names = [x for x in self.rounds.names if x not in vars(AuditedRounds) or x == "round_id"]
        rounds = self.rounds.only(*names)
        if self.repeats:
            flags = self.rounds.only("dealt", "played", "repeated").blocks()
            rounds = rounds.beside(scratch.spool(map(_without_the_repeated, flags)))
        if self.ids.are_numbered:
            return numbered(rounds, "id_order", scratch)
        return rounds.beside(_constant(rounds, "id_order", -1, scratch))


def each_once(
    rounds: Spool, account: Account, scratch: Scratch, store: FaultStore
) -> tuple[Spool, RoundIds]:
    """Without those that came again in another file. It uses up the spool that it is given."""
    ids = RoundIds(rounds, scratch)
    once = without_copies(rounds, ids.repeats, scratch, store)
    if not (copies := len(rounds) - len(once)):
        return rounds, ids
    account.note(f"The files overlap: {counted(copies, 'round')} came again, and counted once.")
    for spool in (rounds, ids.repeats, ids.line_up.spool):
        spool.delete()
    return once, RoundIds(once, scratch)


def by_their_ids(
    rounds: Spool,
    ids: RoundIds,
    names: Sequence[str],
    is_an_extract: bool,
    account: Account,
    scratch: Scratch,
    store: FaultStore,
) -> WholeHistory:
    """Faults go into the store. It uses up the spool that it is given."""
    blame_repeats(rounds, ids.repeats, names, scratch, store)
    findings = list(_of_repeats(ids))

    repeated = are_among(rounds, ids.repeats.only(ROW))
    rounds = rounds.beside(scratch.spool(pa.record_batch({"repeated": x}) for x in repeated))
    gaps = Gaps(ids.line_up, account.rows_unjudged, scratch) if ids.are_numbered else None
    if gaps and not ids.line_up.is_as_read:
        as_read, rounds = rounds, taken(rounds, ids.line_up.spool.only(ROW), scratch)
        as_read.delete()
    ids.line_up.spool.delete()
    rounds = rounds.beside(gaps.missing if gaps else _constant(rounds, "ids_missing", 0, scratch))

    findings += _of_gaps(gaps, is_an_extract)
    if gaps and not (is_an_extract or gaps.are_shared or gaps.are_none):
        gaps.blame(rounds, store)
    are_shared = gaps is not None and gaps.are_shared
    series = IdSeries(ids.are_numbered, ids.are_one_series, are_shared, account.rows_unjudged)
    return WholeHistory(rounds, series, len(ids.repeats), findings)


def _of_repeats(ids: RoundIds) -> Iterator[Finding]:
    if ids.rounded:
        yield Finding(
            "history.rounded_ids",
            "inconclusive",
            f"A spreadsheet has rounded the ids of {counted(ids.rounded, 'round')}, such as"
            f" {ids.first_rounded()}. Repeated and missing rounds cannot be found among them.",
            "Obtain the export as CSV, or with its ids as text, and do not save it from a"
            " spreadsheet.",
        )
    elif ids.witnesses and not len(ids.repeats):
        yield Finding("history.repeated_id", "pass", "No round id is repeated.")


def _of_gaps(gaps: Gaps | None, is_an_extract: bool) -> Iterator[Finding]:
    if is_an_extract:
        yield narrowing("history.gap", "Missing rounds: this is an extract.")
    elif gaps is None:
        message = "Missing rounds: there are no numbered rounds of random play."
        yield narrowing("history.gap", message)
    elif gaps.are_shared:
        yield Finding(
            "history.gap",
            "inconclusive",
            f"{percent(gaps.share, 0)} of the ids have a gap before them, so the series"
            " seems to be shared with other games or players. It cannot show a missing round.",
            "If the operator confirms that, give --extract.",
        )
    elif gaps.are_none:
        yield Finding("history.gap", "pass", "No round is missing between the first and the last.")


def _constant(rounds: Spool, name: str, value: int, scratch: Scratch) -> Spool:
    sizes = map(len, rounds.only("void").blocks())
    return scratch.spool(pa.record_batch({name: np.full(size, value)}) for size in sizes)


def _without_the_repeated(block: pa.RecordBatch) -> pa.RecordBatch:
    """A round whose id is repeated has failed for that, and its cards must not count twice."""
    rounds = AuditedRounds(block)
    is_new = ~rounds.repeated
    return pa.record_batch({"dealt": rounds.dealt & is_new, "played": rounds.played & is_new})
