"""A few of a history's rows, right and wrong, on which to try other rules.

Rounds that exercise the same rules and pay lines are of one kind, and the sample has the first few
of each kind. So it holds the rare rounds too, and does not depend on how the rows were batched.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.fault_store import FaultStore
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
    kind: Kind


class _Part(NamedTuple):
    mapping: Mapping
    cells: CellBatch
    kinds: list[Kind]
    """Of each row."""


class Sample:
    def __init__(self) -> None:
        self._parts: list[_Part] = []
        self._kept: Counter[Kind] = Counter()
        self._kinds: Counter[bool] = Counter()

    @classmethod
    def of(cls, mapping: Mapping, cells: CellBatch, rounds: AuditedRounds) -> Sample:
        """Of one batch and its rounds, of which it reads `readable`, `faulty` and `exercised`."""
        sample = cls()
        readable = np.flatnonzero(rounds.readable)
        if not len(readable):
            return sample
        traits = np.column_stack([rounds.faulty, rounds.exercised]).astype(np.uint8)[readable]
        of_rows = pa.FixedSizeBinaryArray.from_buffers(
            pa.binary(traits.shape[1]), len(traits), [None, pa.py_buffer(traits)]
        ).dictionary_encode()
        kinds = [Kind(bool(x[0]), x[1:]) for x in of_rows.dictionary.to_pylist()]
        codes = of_rows.indices.to_numpy().astype(np.min_scalar_type(len(kinds)))
        order, counts = np.argsort(codes, kind="stable"), np.bincount(codes)
        turns = np.arange(len(codes)) - np.repeat(np.cumsum(counts) - counts, counts)
        most = np.repeat([kind.most_rows for kind in kinds], counts)
        first = np.sort(order[turns < most])
        sample._parts.append(
            _Part(mapping, cells[readable[first]], [kinds[x] for x in codes[first]])
        )
        return sample

    def add(self, later: Sample) -> None:
        """Give an empty sample that of each batch, in the order in which they were read."""
        for mapping, cells, kinds in later._parts:
            if places := [place for place, kind in enumerate(kinds) if self._takes(kind)]:
                self._parts.append(
                    _Part(mapping, cells[np.array(places)], [kinds[x] for x in places])
                )

    def rows(self) -> Iterator[SampledRow]:
        for mapping, cells, kinds in self._parts:
            for file, row, kind in zip(cells.files.tolist(), cells.rows(), kinds, strict=True):
                yield SampledRow(file, mapping, row, kind)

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
