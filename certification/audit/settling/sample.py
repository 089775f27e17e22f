"""A few of a history's rows, right and wrong, on which to try other rules.

Rounds that exercise the same rules and pay lines are of one kind, and the sample has the first few
of each kind. So it holds the rare rounds too, and does not depend on how the rows were batched.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np

from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.fault_store import FaultStore
from certification.core.kinds import kinds_of
from certification.ingest.cell_batch import CellBatch
from certification.ingest.mapping import Mapping
from certification.ingest.rows import Row

RIGHT_OF_A_KIND, WRONG_OF_A_KIND = 3, 12
MOST_KINDS = 400
"""Of the right rounds, and of the wrong ones."""


class Kind(NamedTuple):
    is_wrong: bool
    exercised: bytes

    @property
    def most_rows(self) -> int:
        return WRONG_OF_A_KIND if self.is_wrong else RIGHT_OF_A_KIND


class SampledRow(NamedTuple):
    file: int
    mapping: Mapping
    row: Row


class _Part(NamedTuple):
    mapping: Mapping
    cells: CellBatch
    kinds: list[Kind]
    """Of each row."""
    counts: dict[Kind, int]
    """In the whole batch."""


class Sample:
    def __init__(self) -> None:
        self._parts: list[_Part] = []
        self._kept: Counter[Kind] = Counter()
        self._kinds: Counter[bool] = Counter()
        self._counts: Counter[Kind] = Counter()
        self.rounds = 0
        """All that it was taken from."""

    @classmethod
    def of(cls, mapping: Mapping, cells: CellBatch, rounds: AuditedRounds) -> Sample:
        """Of one batch and its rounds, of which it reads `readable`, `faulty` and `exercised`."""
        sample = cls()
        sample.rounds = len(cells)
        readable = np.flatnonzero(rounds.readable)
        if not len(readable):
            return sample
        traits = np.column_stack([rounds.faulty, rounds.exercised]).astype(np.uint8)[readable]
        of_rows, examples = kinds_of(list(traits.T))
        kinds = [Kind(bool(x[0]), x[1:].tobytes()) for x in traits[examples]]
        codes = of_rows.astype(np.min_scalar_type(len(kinds)))
        order, counts = np.argsort(codes, kind="stable"), np.bincount(codes)
        turns = np.arange(len(codes)) - np.repeat(np.cumsum(counts) - counts, counts)
        most = np.repeat([kind.most_rows for kind in kinds], counts)
        first = np.sort(order[turns < most])
        of_first = [kinds[code] for code in codes[first]]
        in_all = dict(zip(kinds, counts.tolist(), strict=True))
        sample._parts.append(_Part(mapping, cells[readable[first]], of_first, in_all))
        return sample

    def add(self, later: Sample) -> None:
        """Give an empty sample that of each batch, in the order in which they were read."""
        self.rounds += later.rounds
        for mapping, cells, kinds, counts in later._parts:
            if places := [place for place, kind in enumerate(kinds) if self._takes(kind)]:
                taken = [kinds[place] for place in places]
                self._parts.append(_Part(mapping, cells[np.array(places)], taken, {}))
            self._counts.update({x: count for x, count in counts.items() if x in self._kept})

    def rows(self, wrong: bool) -> list[SampledRow]:
        """One of each kind from the commonest down, then another of each, and so on."""
        rows: list[tuple[tuple[int, int, int], SampledRow]] = []
        turns = Counter[Kind]()
        for mapping, cells, kinds, _ in self._parts:
            for file, row, kind in zip(cells.files.tolist(), cells.rows(), kinds, strict=True):
                if kind.is_wrong == wrong:
                    turns[kind] += 1
                    order = turns[kind], -self._counts[kind], len(rows)
                    rows.append((order, SampledRow(file, mapping, row)))
        return [row for _, row in sorted(rows)]

    @property
    def has_wrong_rounds(self) -> bool:
        return self._kinds[True] > 0

    def _takes(self, kind: Kind) -> bool:
        if kind not in self._kept:
            if self._kinds[kind.is_wrong] == MOST_KINDS:
                return False
            self._kinds[kind.is_wrong] += 1
        elif self._kept[kind] == kind.most_rows:
            return False
        self._kept[kind] += 1
        return True


class Settlement(NamedTuple):
    """What settling every row came to, before any check across rows."""

    faults: FaultStore
    sample: Sample
