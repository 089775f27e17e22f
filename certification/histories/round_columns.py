"""A history as typed columns, with one row for each round. The statistics are given these."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from certification.ingest.cell_batch import Texts, distinct, lengths_of, trimmed
from certification.ingest.times import in_utc, minutes_of_day

Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]
Small = NDArray[np.int8]
"""Cards by their numbers, and other small codes."""

NO_CARD = -1
UNNAMED = -1


class Columnar:
    """A frozen dataclass, each of whose fields is an array or a `Columnar` of the same rounds."""

    def _parts(self: Any) -> dict[str, Any]:
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: x for name, x in parts.items() if isinstance(x, np.ndarray | Columnar)}

    def __len__(self) -> int:
        return len(next(iter(self._parts().values())))

    def __getitem__(self, rows: Flags | Integers | slice) -> Self:
        whole: Any = self
        part: Self = replace(whole, **{name: x[rows] for name, x in self._parts().items()})
        return part

    def agrees(self, other: Self) -> Flags:
        """For each round, whether all its values are the same in both."""
        same = np.ones(len(self), np.bool_)
        for name, part in self._parts().items():
            if isinstance(part, np.ndarray):
                same &= _rows_agree(part, getattr(other, name))
            else:
                same &= part.agrees(getattr(other, name))
        return same

    @classmethod
    def joined(cls, batches: Sequence[Self]) -> Self:
        first: Any = batches[0]
        columns = {}
        for name, part in first._parts().items():
            join = np.concatenate if isinstance(part, np.ndarray) else type(part).joined
            columns[name] = join([getattr(batch, name) for batch in batches])
        whole: Self = replace(first, **columns)
        return whole


@dataclass(frozen=True)
class Ragged(Columnar):
    """Any number of values for each round, such as its final hands, laid end to end."""

    counts: NDArray[np.int32]
    values: NDArray[Any]

    @classmethod
    def of(cls, lists: Sequence[Sequence[Any]], dtype: type, *shape: int) -> Ragged:
        values: Any = np.array([value for each in lists for value in each], dtype)
        return cls(np.array(list(map(len, lists)), np.int32), values.reshape(-1, *shape))

    @cached_property
    def starts(self) -> Integers:
        """Where each round's values begin."""
        return np.cumsum(self.counts, dtype=np.int64) - self.counts

    @property
    def owners(self) -> Integers:
        """The round of each value."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def __getitem__(self, rows: Flags | Integers | slice) -> Self:
        counts = self.counts[rows]
        moved = self.starts[rows] - (np.cumsum(counts, dtype=np.int64) - counts)
        return type(self)(
            counts, self.values.take(np.repeat(moved, counts) + np.arange(counts.sum()), axis=0)
        )

    def any(self, of_values: Flags) -> Flags:
        """For each round, whether it holds for any of its values."""
        rounds = np.zeros(len(self.counts), np.bool_)
        rounds[np.searchsorted(self.starts, np.flatnonzero(of_values), side="right") - 1] = True
        return rounds

    def agrees(self, other: Self) -> Flags:
        same: Flags = self.counts == other.counts
        mine, theirs = self[same], other[same]
        same[same] = ~mine.any(~_rows_agree(mine.values, theirs.values))
        return same


@dataclass(frozen=True)
class Coded(Columnar):
    """A column of names, such as players. A blank or missing cell is `UNNAMED`."""

    codes: NDArray[np.int32]
    names: Sequence[str]

    @classmethod
    def of_column(cls, texts: Texts) -> Coded:
        bare = trimmed(texts)
        is_named = lengths_of(bare) > 0
        names, places = distinct(bare.filter(is_named))
        codes = np.full(len(bare), UNNAMED, np.int32)
        codes[is_named] = places
        return cls(codes, names.to_pylist())

    def agrees(self, other: Self) -> Flags:
        both = self.joined([self, other]).codes
        return _rows_agree(both[: len(self)], both[len(self) :])

    @classmethod
    def of(cls, texts: Sequence[str]) -> Coded:
        numbers = {name: at for at, name in enumerate(dict.fromkeys(filter(None, texts)))}
        return cls(np.array([numbers.get(x, UNNAMED) for x in texts], np.int32), list(numbers))

    @classmethod
    def joined(cls, batches: Sequence[Self]) -> Self:
        numbers: dict[str, int] = {}
        codes = []
        for batch in batches:
            own = [numbers.setdefault(name, len(numbers)) for name in batch.names]
            codes.append(np.array([*own, UNNAMED], np.int32)[batch.codes])
        return cls(np.concatenate(codes), list(numbers))


@dataclass(frozen=True)
class Named(Columnar):
    """Further columns of names, by their headers."""

    columns: dict[str, Coded]

    def __getitem__(self, rows: Flags | Integers | slice) -> Self:
        return type(self)({header: column[rows] for header, column in self.columns.items()})

    @classmethod
    def joined(cls, batches: Sequence[Self]) -> Self:
        headers = batches[0].columns
        return cls({x: Coded.joined([batch.columns[x] for batch in batches]) for x in headers})


@dataclass(frozen=True)
class Labels(Columnar):
    """A column of texts that seldom repeat, such as ids."""

    texts: Texts

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: Flags | Integers | slice) -> Self:
        return type(self)(self.texts.take(np.arange(len(self))[rows]))

    def at(self, row: int) -> str:
        return str(self.texts[row].as_py())

    @classmethod
    def joined(cls, batches: Sequence[Self]) -> Self:
        return cls(pa.concat_arrays([batch.texts for batch in batches]))


def _rows_agree(one: NDArray[Any], other: NDArray[Any]) -> Flags:
    return np.asarray((one == other).all(axis=tuple(range(1, one.ndim))))


Own = TypeVar("Own", bound=Columnar)


class Growing(Generic[Own]):
    """Joins batches as they come. Joined at the end, they would all be in memory twice."""

    def __init__(self) -> None:
        self._batches: list[Own] = []
        self._arrays: dict[str, bytearray] = defaultdict(bytearray)
        self._inner: dict[str, Growing[Any]] = defaultdict(Growing)

    def add(self, batch: Own) -> None:
        if isinstance(batch, Coded | Named | Labels):  # These have their own ways of joining.
            self._batches.append(batch)
            return
        self._batches = self._batches or [batch]
        for name, part in batch._parts().items():
            if isinstance(part, np.ndarray):
                self._arrays[name] += np.asarray(
                    part, getattr(self._batches[0], name).dtype
                ).tobytes()
            else:
                self._inner[name].add(part)

    def whole(self) -> Own:
        first: Any = self._batches[0]
        if not (self._arrays or self._inner):
            return type(self._batches[0]).joined(self._batches)
        parts = {name: inner.whole() for name, inner in self._inner.items()}
        for name, content in self._arrays.items():
            like = getattr(first, name)
            parts[name] = np.frombuffer(content, like.dtype).reshape(-1, *like.shape[1:])
        whole: Own = replace(first, **parts)
        return whole


@dataclass(frozen=True)
class TimeDoubt(Columnar):
    cause: str
    remedy: str
    minutes: NDArray[np.int16]
    """Each round's time of day, which is often plain where its date is not."""


@dataclass(frozen=True)
class RoundColumns(Columnar, Generic[Own]):
    """Every round of a history, in the order of its files. Index it with a mask to take some.

    No round is left out for being faulty or unreadable, so that a test can tell whether what it
    is left with is a biased remainder. A round that two exports share is here once.
    """

    file: NDArray[np.int32]
    line: Integers
    id_order: Integers
    """The round's rank by its id, if the ids are numbered. Otherwise it is -1 throughout."""
    time: Integers
    """Microseconds since 1970 on the clock as it is written, or `NO_TIME`."""
    zone_minutes: NDArray[np.int16]
    """How far that clock is ahead of UTC, where the cell says."""
    player: Coded
    by: Named
    """The columns that the auditor named with `--by`."""
    currency: Coded
    """Its code, or `UNNAMED` for the spec's own."""

    staked_minor: Integers
    paid_minor: Integers
    """As it is recorded. On a void it is the refund."""
    due_minor: Integers
    """What the rules pay, where `played`. For a void, what it would have paid before any double."""

    void: Flags
    forced: Flags
    readable: Flags
    faulty: Flags
    """Something in the round itself is wrong. If it is `played` too, its cards can be tested."""
    dealt: Flags
    """The player's first cards are recorded and possible, whatever went wrong after them."""
    played: Flags
    """Its cards are possible and its stakes and choices legal, so that all of `own` is filled."""
    own: Own
    """The family's cards, choices and stakes. What is not known is 0 or `NO_CARD`."""

    time_doubt: TimeDoubt | None = None
    """If some times are unknown, although the history records times."""

    @property
    def minute_of_day(self) -> NDArray[np.int16]:
        return self.time_doubt.minutes if self.time_doubt else minutes_of_day(self.time)

    @property
    def instant(self) -> Integers:
        """`time` in UTC, by which rounds can be put in order."""
        return in_utc(self.time, self.zone_minutes)
