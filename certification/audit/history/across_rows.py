"""The exact checks that need more than one row."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from certification.audit.history.round_ids import RoundIds
from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.fault_store import FaultStore, Placed
from certification.core.account import narrowing
from certification.core.findings import Finding
from certification.core.interface.recording import Fault
from certification.core.interface.rounds import CARDS, NO_AMOUNT, OUTCOME, STAKE, UNNAMED, Integers
from certification.core.wording import counted, percent
from certification.ingest.cell_batch import tables_of
from certification.ingest.times import NO_TIME, SECOND
from specs.model import Spec


@dataclass
class Rows:
    """A whole history, once each row has been settled."""

    spec: Spec
    rounds: AuditedRounds
    ids: RoundIds
    store: FaultStore
    extract: bool
    exercised: Counter[str]
    """The rules that were put to the test, to which a check across rows adds its own."""

    def blame(self, faults: Iterable[tuple[int, Fault]]) -> None:
        self.store.add_faults(self.placed(row, fault) for row, fault in faults)

    def placed(self, row: int, fault: Fault, round_id: str | None = None) -> Placed:
        rounds = self.rounds
        place = int(rounds.place[row]), int(rounds.file[row]), int(rounds.line[row])
        return Placed(*place, round_id or rounds.id_at(row), fault)


def copies_in_other_files(rounds: AuditedRounds, ids: RoundIds) -> Integers:
    """The rows that only say again what an earlier file or sheet said, as when exports overlap."""
    files = tables_of(rounds.file, rounds.line)
    in_another_file = files[ids.repeats] != files[ids.repeated]
    copies = ids.repeats[in_another_file]
    one, other = rounds[copies], rounds[ids.repeated[in_another_file]]
    of_play = [x for x in rounds.batch.schema.names if x.startswith((STAKE, CARDS, OUTCOME))]
    same = one.agree(other, [*of_play, "void", "paid_minor", "faulty", "currency"])
    # One export may lack a column that the other has, or keep its times less finely.
    is_timed = (one.time != NO_TIME) & (other.time != NO_TIME)
    same &= ~is_timed | (
        np.minimum(abs(one.time - other.time), abs(one.instant - other.instant)) < 60 * SECOND
    )
    is_unnamed = np.minimum(one.player.codes, other.player.codes) == UNNAMED
    same &= one.agree(other, ["player"]) | is_unnamed
    return np.sort(copies[same])


def check_ids(rows: Rows, names: list[str]) -> Iterator[Finding]:
    """Faults go into the store."""
    ids, rounds = rows.ids, rows.rounds
    rows.blame(ids.repeated_ids(names, rounds.staked_minor * (rounds.currency.codes == UNNAMED)))
    if rounded := int(ids.is_rounded.sum()):
        example = rows.rounds.id_at(int(ids.is_rounded.argmax()))
        yield Finding(
            "history.rounded_ids",
            "inconclusive",
            f"A spreadsheet has rounded the ids of {counted(rounded, 'round')}, such as {example}."
            " Repeated and missing rounds cannot be found among them.",
            "Obtain the export as CSV, or with its ids as text, and do not save it from a"
            " spreadsheet.",
        )
    elif rounds.readable.any() and not len(ids.repeats):
        yield Finding("history.repeated_id", "pass", "No round id is repeated.")
    if rows.extract or not ids.is_numbered:
        why = (
            "this is an extract" if rows.extract else "there are no numbered rounds of random play"
        )
        yield narrowing("history.gap", f"Missing rounds: {why}.")
    elif ids.is_shared:
        yield Finding(
            "history.gap",
            "inconclusive",
            f"{percent(ids.share_with_gaps, 0)} of the ids have a gap before them, so the series"
            " seems to be shared with other games or players. It cannot show a missing round.",
            "If the operator confirms that, give --extract.",
        )
    else:
        gaps = (rows.placed(row, fault, first) for row, first, fault in ids.gaps())
        if first_gap := next(gaps, None):
            rows.store.add_faults(chain([first_gap], gaps))
        elif not ids.missing.any():
            message = "No round is missing between the first and the last."
            yield Finding("history.gap", "pass", message)


def jumps_in_balances(rows: Rows) -> Iterator[str]:
    """A deposit or another game would make one, so they are only observed."""
    rounds, order = rows.rounds, rows.ids.order
    players, balances = rounds.player.codes, rounds.balances_minor
    if not (is_known := (players != UNNAMED) & (balances[:, 0] != NO_AMOUNT)).any():
        return
    order = order if rows.ids.is_numbered else np.arange(len(order))
    order = order[is_known[order]]
    order = order[np.lexsort((rounds.instant[order], players[order]))]
    before, after = order[:-1], order[1:]
    jumps = after[(players[before] == players[after]) & (balances[before, 1] != balances[after, 0])]
    if len(jumps):
        yield (
            f"A player's balance changes between rounds {counted(len(jumps), 'time')}, first before"
            f" round {rounds.id_at(int(jumps.min()))}. A deposit, a withdrawal or"
            " another game would do that."
        )
