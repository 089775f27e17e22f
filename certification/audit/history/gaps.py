"""The ids that a numbered history lacks, and which of them rows that cannot be read may have."""

import re
from collections.abc import Iterator
from itertools import repeat

import numpy as np
import pyarrow as pa

from certification.audit.history.line_up import Ids, LineUp, Witnesses
from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.fault_store import FaultStore, Placed
from certification.audit.settling.origins import NUMBER
from certification.core.interface.recording import Fault
from certification.core.interface.rounds import Flags, Integers
from certification.core.scratch import Scratch
from certification.core.spool import Spool
from certification.core.wording import counted
from certification.ingest.cell_batch import flags

_MANY_GAPS = 50
_DATE_AND_COUNT = re.compile("(20[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9])([0-9]{3,})")
_LEAST_DATE_AND_COUNT = 2000_01_00_000


class Gaps:
    def __init__(self, line_up: LineUp, rows_lost: int, scratch: Scratch) -> None:
        """`rows_lost` were given and never read, and any of them could fill a gap."""
        kinds = map(Ids, line_up.spool.only("readable", "rounded").blocks())
        self._others = sum(int(np.count_nonzero(~ids.are_witnesses)) for ids in kinds)
        self._unplaced = rows_lost
        """The rows whose ids fall in no gap, and so could belong in any."""
        self._fillers = 0
        """Those in the gap that is still open at the end of a block."""
        self._steps = self._gaps = 0
        self._unfilled = 0.0  # Its sum may be too large for 64 bits.
        self.are_none = True
        after = line_up.those_after() if self._others else repeat(None)
        blocks = zip(line_up.with_those_before(), after, strict=False)
        self._spool = scratch.spool(self._in_block(*block, later) for block, later in blocks)

        gaps = self._gaps if self._unfilled > self._unplaced else 0
        self.share = gaps / max(1, self._steps)
        """Of the ids, those with a gap before them."""
        self.are_shared = (gaps > 1 and gaps * 3 > self._steps * 2) or (
            gaps > _MANY_GAPS and gaps * 4 > self._steps
        )
        """Whether other games take their ids from the same series."""

    @property
    def missing(self) -> Spool:
        """For each row of the line-up, how many ids are missing just below its own."""
        return self._spool.only("ids_missing")

    def blame(self, rounds: Spool, store: FaultStore) -> None:
        """The rounds are in the order of the line-up."""
        rounds = rounds.only("place", "file", "line", "round_id", "series", "number")
        room, unplaced = store.limit, self._unplaced
        start, witnesses = 0, np.zeros(0, np.int64)
        for number, block in enumerate(self._spool.blocks()):
            witnesses = np.append(witnesses[-1:], start + np.flatnonzero(flags(block["witness"])))
            unfilled = block["unfilled"].to_numpy()
            are_gaps = unfilled > 0
            for at in np.flatnonzero(are_gaps).tolist() if unplaced else ():
                if unfilled[at] <= unplaced:
                    unplaced -= int(unfilled[at])
                    are_gaps[at] = False
            gaps = np.flatnonzero(are_gaps)
            if len(told := gaps[:room]):
                before = witnesses[np.searchsorted(witnesses, start + told) - 1]
                below = AuditedRounds(rounds.take(before))
                above = AuditedRounds(rounds.block(number))[told]
                store.add_faults(_faults(below, above, unfilled[told]))
                room -= len(told)
            store.add_count("gap", len(gaps) - len(told))
            start += len(block)

    def _in_block(self, ids: Ids, before: Witnesses, after: Witnesses | None) -> pa.RecordBatch:
        """`after` is not needed where every row of the history is a witness."""
        is_a_step = ids.are_witnesses & (before.series == ids.series) & (ids.number > before.number)
        missing = np.where(is_a_step, ids.number - before.number - 1, 0)
        missing[_start_a_day(ids.number, missing)] = 0
        unfilled = missing
        if after:
            fillers = self._fillers_below(ids.are_witnesses, self._fill_a_gap(ids, before, after))
            unfilled = np.maximum(missing - fillers, 0)
            self._unplaced += int(np.maximum(fillers - missing, 0).sum())
        self._steps += int(np.count_nonzero(is_a_step))
        self._gaps += int(np.count_nonzero(unfilled))
        self._unfilled += unfilled.sum(dtype=np.float64)
        self.are_none &= not missing.any()
        columns = {"ids_missing": missing, "unfilled": unfilled, "witness": ids.are_witnesses}
        return pa.record_batch(columns)

    def _fill_a_gap(self, ids: Ids, before: Witnesses, after: Witnesses) -> Flags:
        """Which other rows lie between two witnesses. One just past a series' end needs no gap."""
        follows, precedes = before.series == ids.series, after.series == ids.series
        above, below = ids.number - before.number, after.number - ids.number
        is_between = follows & precedes & (above > 0) & (below > 0)
        distance = np.where(follows, above, below)
        is_at_an_end = (follows != precedes) & (distance > 0) & (distance <= self._others)
        self._unplaced += int(np.count_nonzero(~(ids.are_witnesses | is_between | is_at_an_end)))
        return np.asarray(is_between & ~ids.are_witnesses)

    def _fillers_below(self, are_witnesses: Flags, are_fillers: Flags) -> Integers:
        """For each witness, how many have come since the one before it."""
        so_far = (self._fillers + np.cumsum(are_fillers))[are_witnesses]
        fillers = np.zeros(len(are_witnesses), np.int64)
        fillers[are_witnesses] = np.diff(so_far, prepend=0)
        self._fillers += int(are_fillers.sum() - fillers.sum())
        return fillers


def _faults(below: AuditedRounds, above: AuditedRounds, missing: Integers) -> Iterator[Placed]:
    """Each is told at the row above its gap, under the first id that is missing."""
    for row in range(len(above)):
        series = above.series[row].as_py()
        digits = len(below.id_at(row)) - len(series) + len(NUMBER)
        first = series.replace(NUMBER, f"{below.number[row] + 1:0{digits}}")
        found = f"round {above.id_at(row)}, with {counted(int(missing[row]), 'round')} missing"
        place = int(above.place[row]), int(above.file[row]), int(above.line[row])
        yield Placed(*place, first, Fault("gap", "", f"round {first}", found))


def _start_a_day(numbers: Integers, missing: Integers) -> list[int]:
    """The rows at which a count after a date starts again, as from 202603140187 to 202603150001."""
    rows = []
    could = (missing > 0) & (numbers >= _LEAST_DATE_AND_COUNT)
    for row in np.flatnonzero(could)[numbers[could] % 1_000 <= 1].tolist():
        number, before = str(numbers[row]), str(numbers[row] - missing[row] - 1)
        own, earlier = _DATE_AND_COUNT.fullmatch(number), _DATE_AND_COUNT.fullmatch(before)
        if own and earlier and own[1] != earlier[1] and int(own[2]) <= 1:
            rows.append(row)
    return rows
