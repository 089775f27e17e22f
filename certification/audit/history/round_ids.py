"""What the ids of a history show: repeated rounds, missing ones, and an order."""

import re
from collections.abc import Iterator
from decimal import Decimal

import numpy as np
import pyarrow.compute as pc

from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.origins import NO_NUMBER, NUMBER
from certification.core.interface.recording import Fault
from certification.core.interface.rounds import Flags, Integers
from certification.core.wording import counted
from certification.ingest.cell_batch import distinct, flags

_ROWS_FOR_A_SERIES = 10
_FAR_APART = 1_000
_MANY_GAPS = 50
_IN_POWERS_OF_TEN = r"^[0-9]+([.,][0-9]+)?[eE]\+[0-9]+$"
_DIGITS_OF_A_SPREADSHEET = 15
_IDS_TO_JUDGE_BY = 200
_DATE_AND_COUNT = re.compile("(20[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9])([0-9]{3,})")


class RoundIds:
    """Only a row that can be read is a witness, since the id of any other may be damaged too."""

    def __init__(self, rounds: AuditedRounds, rows_lost: int = 0) -> None:
        self._rounds = rounds
        names, series = distinct(rounds.series)
        self.is_rounded = flags(pc.match_substring_regex(names, r"[eE]\+\x00$"))[series]
        if self.is_rounded.any():
            self.is_rounded &= flags(pc.match_substring_regex(rounds.round_id, _IN_POWERS_OF_TEN))
        if len(names) * _ROWS_FOR_A_SERIES <= len(series):
            series = pc.rank(names).to_numpy().astype(np.int32)[series]
        self._series = series
        self.order: Integers = np.lexsort((rounds.number, series))
        """Of all rows, by series and number."""
        self._line_up(rounds.readable & ~self.is_rounded)
        if len(self.repeats) and self._look_rounded():
            self.is_rounded = rounds.readable.copy()
            self._line_up(np.zeros(len(series), np.bool_))
        self.series_count = len(np.unique(series[self._witnesses]))
        self.is_numbered = self._is_numbered(rounds.forced)

        self.missing = np.zeros(len(series), np.int64)
        """For each row, how many ids are missing just below its own."""
        self.is_shared = False
        """Whether other games take their ids from the same series."""
        self.share_with_gaps = 0.0
        self.rows_lost = rows_lost
        """Those that were given and never read, any of which could fill a gap."""
        if self.is_numbered:
            self._find_gaps()

    def _line_up(self, are_witnesses: Flags) -> None:
        self._are_witnesses = are_witnesses
        self._witnesses = rows = self.order[are_witnesses[self.order]]
        self._in_one_series = np.diff(self._series[rows]) == 0
        self._steps = np.diff(self._rounds.number[rows])
        again = np.flatnonzero(self._in_one_series & (self._steps == 0))
        self.repeats: Integers = rows[again + 1]
        """The rows whose id came before."""
        self.repeated: Integers = rows[again]
        """Where each of them last came."""

    def _look_rounded(self) -> bool:
        """Whether every id is longer than a spreadsheet keeps, and is as it would leave it."""
        rows = self._witnesses[:: len(self._witnesses) // _IDS_TO_JUDGE_BY + 1]
        for text in map(self._rounds.id_at, rows):
            if not re.fullmatch(f"[1-9][0-9]{{{_DIGITS_OF_A_SPREADSHEET},30}}", text):
                return False
            as_a_float = (int(float(text)), int(Decimal(repr(float(text)))))
            is_too_long = int(text) > 2**53 and int(text) in as_a_float
            if text[_DIGITS_OF_A_SPREADSHEET:].strip("0") and not is_too_long:
                return False
        return True

    def _is_numbered(self, forced: Flags) -> bool:
        """Random ids may end in digits, but hardly two share the rest or lie close together."""
        rows = self._witnesses[~forced[self._witnesses]]
        numbered = np.count_nonzero(self._rounds.number[rows] != NO_NUMBER)
        series = len(np.unique(self._series[rows]))
        far_apart = np.count_nonzero(self._in_one_series & (self._steps > _FAR_APART))
        is_in_series = series == 1 or series * _ROWS_FOR_A_SERIES <= len(rows)
        return bool(numbered * 2 > len(rows) and is_in_series and far_apart * 2 < numbered)

    def _find_gaps(self) -> None:
        is_a_step = self._in_one_series & (self._steps > 0)
        self.missing[self._witnesses[1:]] = np.where(is_a_step, self._steps - 1, 0)
        self.missing[_start_a_day(self._rounds.number, self.missing)] = 0
        missing, unplaced = self._without_the_unreadable()
        gaps = int((missing > 0).sum()) if missing.sum() > unplaced else 0
        steps = int(is_a_step.sum())
        self.share_with_gaps = gaps / max(1, steps)
        self.is_shared = (gaps > 1 and gaps * 3 > steps * 2) or (
            gaps > _MANY_GAPS and gaps * 4 > steps
        )

    def repeated_ids(self, names: list[str], staked_minor: Integers) -> Iterator[tuple[int, Fault]]:
        rounds = self._rounds
        for row, before in zip(self.repeats.tolist(), self.repeated.tolist(), strict=True):
            earlier = f"that of line {rounds.line[before]}"
            if len(names) > 1:
                earlier += f" of {names[rounds.file[before]]}"
            yield row, Fault("repeated_id", "", "a new round id", earlier, int(staked_minor[row]))

    def gaps(self) -> Iterator[tuple[int, str, Fault]]:
        """Each with the row above it, and the first id that it lacks."""
        rounds, (missing, unplaced) = self._rounds, self._without_the_unreadable()
        for at in np.flatnonzero(missing[self._witnesses]).tolist():
            before, row = self._witnesses[at - 1 : at + 1].tolist()
            if missing[row] <= unplaced:
                unplaced -= int(missing[row])
                continue
            series = rounds.series[row].as_py()
            digits = len(rounds.id_at(before)) - len(series) + len(NUMBER)
            first = series.replace(NUMBER, f"{rounds.number[before] + 1:0{digits}}")
            lacking = counted(int(missing[row]), "round")
            found = f"round {rounds.id_at(row)}, with {lacking} missing"
            yield row, first, Fault("gap", "", f"round {first}", found)

    def _without_the_unreadable(self) -> tuple[Integers, int]:
        """The gaps, once each other row has filled the one that its id falls in, and those left."""
        missing, numbers, unplaced = self.missing.copy(), self._rounds.number, self.rows_lost
        is_a_witness = self._are_witnesses[self.order]
        others = np.flatnonzero(~is_a_witness)
        witnesses_before = np.cumsum(is_a_witness)[others]
        for row, count in zip(self.order[others].tolist(), witnesses_before.tolist(), strict=True):
            beside = self._witnesses[max(0, count - 1) : count + 1]
            beside = beside[self._series[beside] == self._series[row]]
            distances = np.abs(numbers[beside] - numbers[row])
            if len(beside) == 2 and distances.all() and missing[beside[1]]:
                missing[beside[1]] -= 1
            elif len(beside) != 1 or not 0 < distances[0] <= len(others):
                unplaced += 1
        return missing, unplaced


def _start_a_day(numbers: Integers, missing: Integers) -> list[int]:
    """The rows at which a count after a date starts again, as from 202603140187 to 202603150001."""
    rows = []
    for row in np.flatnonzero((missing > 0) & (numbers % 1_000 <= 1)).tolist():
        number, before = str(numbers[row]), str(numbers[row] - missing[row] - 1)
        own, earlier = _DATE_AND_COUNT.fullmatch(number), _DATE_AND_COUNT.fullmatch(before)
        if own and earlier and own[1] != earlier[1] and int(own[2]) <= 1:
            rows.append(row)
    return rows
