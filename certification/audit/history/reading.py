"""The files of a history as jobs for the workers."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from certification.audit.settling.origins import plain_ids
from certification.core.account import Account, narrowing
from certification.core.findings import Finding
from certification.core.identity import FileIdentity
from certification.core.progress import Progress, quietly
from certification.core.wording import listed
from certification.ingest import merging
from certification.ingest.cell_batch import (
    CellBatch,
    are_filled,
    flags,
    gathered,
    texts_of,
    trimmed,
)
from certification.ingest.columns import EXPORTED_BY, OUR_MARK, columns_of
from certification.ingest.history import History
from certification.ingest.mapping import Mapping
from certification.ingest.rows import Row
from certification.ingest.source import is_a_pipe, opened
from specs.errors import InputError
from specs.model import Spec

ROWS_PER_BATCH = 16_000
MOST_ROWS_OF_A_ROUND = 10
_OPTIONAL = {
    "time": "the time of each round",
    "player": "the player",
    "staked": "the amount debited",
    "balance_before": "the balances",
    "balance_after": "the balances",
}
"""The columns that some check needs, each in words."""


class SourceRow(NamedTuple):
    file: FileIdentity
    mapping: Mapping
    row: Row
    encoding: str
    """How the file's text was read, in words, unless that goes without saying."""


class HistoryFiles:
    """They may be read again, to try another reading. A pipe is kept on disk for that."""

    def __init__(
        self,
        spec: Spec,
        paths: Sequence[Path],
        mapping: Mapping,
        by: Sequence[str],
        spool: IO[bytes],
        progress: Progress,
    ) -> None:
        self._spec, self._mapping, self._by = spec, mapping, by
        self._paths = paths
        self._has_a_pipe = any(map(is_a_pipe, paths))
        self._spool, self._progress, self._batches = spool, progress, 0
        self.identities: list[FileIdentity] = []
        self._encodings: list[str] = []
        self.account = Account("history.unreadable")
        self.lacking = list(_OPTIONAL)
        """The optional columns in which no row has anything."""
        self.exported = 0
        """The rounds that are marked as played by cardcert's own engine."""

    def read(self) -> Iterator[tuple[Mapping, CellBatch]]:
        """Batches of rounds, each with its file's mapping."""
        batches = self._rows(self._paths)
        for batch in self._from_transactions(batches) if self._mapping.transactions else batches:
            if self._has_a_pipe:
                pickle.dump(batch, self._spool, pickle.HIGHEST_PROTOCOL)
                self._batches += 1
            self.lacking = [x for x in self.lacking if not are_filled(batch[1].column(x)).any()]
            if (marks := batch[1].columns.get(EXPORTED_BY)) is not None:
                self.exported += pc.equal(pc.utf8_lower(trimmed(marks)), OUR_MARK).true_count
            yield batch

    def of_lacking_columns(self) -> Iterator[Finding]:
        """After the files have been read."""
        if self.lacking:
            lacking = listed(dict.fromkeys(_OPTIONAL[column] for column in self.lacking))
            message = (
                f"The checks that need {lacking} were not made: the export has no such column."
            )
            remedy = f"{self._mapping.asking_for('columns')}, if it has them under other headers."
            yield narrowing("history.columns", message, remedy)

    def again(self) -> Iterator[tuple[Mapping, CellBatch]]:
        if not self._has_a_pipe:
            yield from HistoryFiles(
                self._spec, self._paths, self._mapping, (), self._spool, quietly
            ).read()
        self._spool.seek(0)
        for _ in range(self._batches):
            yield pickle.load(self._spool)

    def rows_of(self, round_id: str) -> list[SourceRow]:
        """After the files have been read."""
        found: list[SourceRow] = []
        (sought,) = plain_ids(texts_of([round_id]))
        for mapping, batch in self.again():
            are_its = flags(pc.equal(plain_ids(batch.column("round_id")), sought))
            its = batch[np.flatnonzero(are_its)[: MOST_ROWS_OF_A_ROUND - len(found)]]
            for file, row in zip(its.files.tolist(), its.rows(), strict=True):
                found.append(SourceRow(self.identities[file], mapping, row, self._encodings[file]))
        if not found:
            names = listed(each.name for each in self.identities)
            raise InputError(f"--round {round_id}: there is no round of that id in {names}.")
        return found

    def _rows(self, paths: Sequence[Path]) -> Iterator[tuple[Mapping, CellBatch]]:
        for number, path in enumerate(paths):
            with opened(path, self._mapping.encoding) as source:
                history = History(source, self._spec, self._mapping, self.account, self._by)
                for batch in gathered(history.batches, ROWS_PER_BATCH):
                    self._progress(f"Auditing {path.name}", source.bytes_read, source.size or 0)
                    yield history.mapping, batch.in_file(number)
                self.identities.append(source.identity())
                self._encodings.append(source.encoding_taken)

    def _from_transactions(
        self, batches: Iterable[tuple[Mapping, CellBatch]]
    ) -> Iterator[tuple[Mapping, CellBatch]]:
        marks, parts = set(), []
        for mapping, batch in batches:
            marks.add(mapping.decimal)
            parts.append(batch)
        if not (parts and self._mapping.transactions):
            return
        marks.discard(None)
        mapping = replace(self._mapping, decimal=marks.pop()) if len(marks) == 1 else self._mapping
        columns = columns_of(self._spec)
        rows = CellBatch.joined(parts)
        parts.clear()
        rounds = merging.of_transactions(rows, mapping, columns, self.account)
        for start in range(0, len(rounds), ROWS_PER_BATCH):
            yield mapping, rounds[start : start + ROWS_PER_BATCH]
