"""What the ids of a history show: repeated rounds, rounded ones, and whether they count up."""

import re
from decimal import Decimal

import numpy as np
import pyarrow as pa

from certification.audit.history.arranging import in_order
from certification.audit.history.line_up import ROW, Ids, LineUp, Witnesses
from certification.audit.settling.origins import NO_NUMBER
from certification.core.interface.rounds import Integers
from certification.core.scratch import Scratch
from certification.core.spool import Spool

EARLIER = "earlier"
_ROWS_FOR_A_SERIES = 10
_FAR_APART = 1_000
_DIGITS_OF_A_SPREADSHEET = 15
_IDS_TO_JUDGE_BY = 200
_REPEATS = pa.schema([(ROW, pa.int64()), (EARLIER, pa.int64())])


class _SeriesSeen:
    def __init__(self) -> None:
        self.count, self._last = 0, -1

    def add(self, series: Integers) -> None:
        """They come in order."""
        if len(series):
            self.count += int(np.count_nonzero(np.diff(series, prepend=self._last)))
            self._last = series[-1]


class _Census:
    """Of the witnesses. Those of random play are the ones whose cards were not forced."""

    def __init__(self) -> None:
        self.witnesses = self.far_apart = self.of_random_play = self.numbered = 0
        self.series, self.series_of_random_play = _SeriesSeen(), _SeriesSeen()

    def add(self, ids: Ids, before: Witnesses) -> None:
        are_witnesses = ids.are_witnesses
        are_random = are_witnesses & ~ids.forced
        is_far = (before.series == ids.series) & (ids.number - before.number > _FAR_APART)
        self.witnesses += int(np.count_nonzero(are_witnesses))
        self.far_apart += int(np.count_nonzero(are_witnesses & is_far))
        self.of_random_play += int(np.count_nonzero(are_random))
        self.numbered += int(np.count_nonzero(are_random & (ids.number != NO_NUMBER)))
        self.series.add(ids.series[are_witnesses])
        self.series_of_random_play.add(ids.series[are_random])

    @property
    def are_numbered(self) -> bool:
        """Random ids may end in digits, but hardly two share the rest or lie close together."""
        rows, series = self.of_random_play, self.series_of_random_play.count
        is_in_series = series == 1 or series * _ROWS_FOR_A_SERIES <= rows
        return self.numbered * 2 > rows and is_in_series and self.far_apart * 2 < self.numbered


class RoundIds:
    def __init__(self, rounds: Spool, scratch: Scratch) -> None:
        self._texts = rounds.only("round_id")
        self.line_up = LineUp(rounds, scratch)
        self.rounded = 0
        """How many a spreadsheet has rounded."""
        self._first_rounded = len(rounds)

        census, repeats = _Census(), scratch.writer(_REPEATS)
        for ids, before in self.line_up.with_those_before():
            census.add(ids, before)
            self._note_as_rounded(ids.row[ids.rounded])
            again = ids.are_witnesses & (before.series == ids.series)
            again &= before.number == ids.number
            repeats.add(pa.record_batch([ids.row[again], before.row[again]], schema=_REPEATS))
        found = repeats.finish()
        if len(found) and self._look_rounded(census.witnesses):
            census, found, self.rounded = _Census(), scratch.spool([], _REPEATS), 0
            self._first_rounded = len(rounds)
            for ids in self.line_up.blocks():
                self._note_as_rounded(ids.row[ids.readable])

        self.repeats = in_order(found, scratch, ROW)
        """Each `ROW` whose id came before, and the `EARLIER` one where it last came."""
        self.witnesses, self.are_numbered = census.witnesses, census.are_numbered
        self.are_one_series = census.series.count == 1

    def first_rounded(self) -> str:
        return str(self._texts.take([self._first_rounded])[0][0].as_py())

    def _note_as_rounded(self, rows: Integers) -> None:
        self.rounded += len(rows)
        self._first_rounded = int(rows.min(initial=self._first_rounded))

    def _look_rounded(self, witnesses: int) -> bool:
        """Whether every id is longer than a spreadsheet keeps, and is as it would leave it."""
        step, seen = witnesses // _IDS_TO_JUDGE_BY + 1, 0
        for ids in self.line_up.blocks():
            rows = ids.row[ids.are_witnesses]
            texts = self._texts.take(rows[-seen % step :: step])[0].to_pylist()
            if not all(map(_looks_rounded, texts)):
                return False
            seen += len(rows)
        return True


def _looks_rounded(text: str) -> bool:
    if not re.fullmatch(f"[1-9][0-9]{{{_DIGITS_OF_A_SPREADSHEET},30}}", text):
        return False
    as_a_float = (int(float(text)), int(Decimal(repr(float(text)))))
    is_too_long = int(text) > 2**53 and int(text) in as_a_float
    return is_too_long or not text[_DIGITS_OF_A_SPREADSHEET:].strip("0")
