"""A factor: something that was known before a card came, as a level for each round."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from certification.audit.fairness.weights import FACTORS
from certification.core.interface.odds import Array, Covariate

Scale = Literal["nominal", "ordinal", "cyclic", "sequential"]
EVERY_ROUND = "all"
"""The factor with one level, which picks all rounds."""
_MOST_STAKES = 12
_TOTALS = ("staked", "deal_staked")
"""Their bands are finer, since no table of the report has a row for each."""
MOST_NAMES = 60_000
"""Of more names than this, those with the fewest rounds are left as unknown."""


@dataclass(frozen=True, eq=False)
class Factor:
    id: str
    name: str
    levels: int
    """As a round's level, this number itself stands for unknown."""
    scale: Scale
    span: Callable[[int, int], str]
    """The levels from the first to the last, both included, in words."""
    phrase: str
    """With a place for a span, as in "where the price was {}"."""
    weight: float = 1
    """In the Bonferroni correction, beside those of the other factors."""
    minor: bool = False
    """Whether it is one of many alike, which are tested only against how whole rounds end."""

    def label(self, level: int) -> str:
        return self.span(level, level)

    def where(self, first: int, last: int) -> str:
        return self.phrase.format(self.span(first, last))

    def takes_in(self, first: int, last: int) -> Array:
        """A flag for each level, and for unknown. A span that ends before it starts wraps round."""
        levels = np.arange(self.levels + 1)
        after, before = (levels >= first) & (levels < self.levels), levels <= last
        return after & before if first <= last else after | before


class Coded(NamedTuple):
    """A factor, with its level in each round of one block."""

    factor: Factor
    codes: Array


def every_round() -> Factor:
    name, weight = "all rounds", FACTORS[EVERY_ROUND]
    return Factor(EVERY_ROUND, name, 1, "nominal", lambda *_: name, "over {}", weight)


def codes_of(values: Array, edges: Sequence[float]) -> Array:
    """How many of the edges each value has reached."""
    reached, below = (bisect_right(edges, x) for x in (values.min(), values.max()))
    codes: Array = np.full(len(values), reached, np.uint8 if len(edges) < 254 else np.uint16)
    for edge in edges[reached:below]:
        codes += (values >= edge).view(np.uint8)
    return codes


def between(
    edges: Sequence[int], show: Callable[[int], str], whole: bool = False
) -> Callable[[int, int], str]:
    """Words for levels that are cut at these edges. A level of `whole` numbers names its last."""

    def span(first: int, last: int) -> str:
        if last >= len(edges):
            return f"{show(edges[first - 1])} or more" if first else "anything"
        if not first:
            return f"{show(edges[last] - 1)} or less" if whole else f"under {show(edges[last])}"
        low, high = edges[first - 1], edges[last]
        if whole:
            return show(low) if low == high - 1 else f"{show(low)} to {show(high - 1)}"
        return f"from {show(low)} to under {show(high)}"

    return span


def round_numbers(low: int, high: int, fine: bool = False) -> list[int]:
    """1, 2, 5, 10 and so on, between the two. The `fine` ones have twice as many steps."""
    tenths = (10, 15, 20, 30, 50, 75) if fine else (10, 20, 50)
    steps = sorted({x * 10**power // 10 for power in range(16) for x in tenths})
    return [step for step in steps if low < step < high]


class ValuesSeen(NamedTuple):
    """Those of a covariate's values that its levels depend on, each in words."""

    id: str
    name: str
    ordered: bool
    words: dict[int, str]

    @classmethod
    def of(cls, covariate: Covariate) -> "ValuesSeen":
        values = _telling(pa.array(covariate.values).unique().to_pylist(), covariate.ordered)
        words = {value: covariate.show(value) for value in values}
        return cls(covariate.id, covariate.name, covariate.ordered, words)

    def joined(self, other: "ValuesSeen") -> "ValuesSeen":
        words = self.words | other.words
        return self._replace(words={x: words[x] for x in _telling(words, self.ordered)})

    @property
    def lowest(self) -> list[int]:
        """Of each level. Many amounts go in bands, and the top one alone, as cheats favour it."""
        values = list(self.words)
        if not self.ordered or len(values) <= _MOST_STAKES:
            return values
        cuts = [values[0], *round_numbers(values[0], values[-1], self.id in _TOTALS), values[-1]]
        return sorted({values[bisect_left(values, cut)] for cut in cuts})

    def factor(self, weight: float) -> Factor:
        values, lowest = list(self.words), self.lowest
        highest = [*(values[bisect_left(values, x) - 1] for x in lowest[1:]), values[-1]]

        def span(first: int, last: int) -> str:
            low, high = self.words[lowest[first]], self.words[highest[last]]
            return low if low == high else f"{low} to {high}"

        scale: Scale = "ordinal" if self.ordered else "nominal"
        phrase = f"where {self.name} was {{}}"
        return Factor(self.id, self.name, len(lowest), scale, span, phrase, weight)


def _telling(distinct: Iterable[int], ordered: bool) -> list[int]:
    """In rising order. Of many amounts, only the ends of each band and of the whole matter."""
    values = sorted(map(int, distinct))
    if not ordered or len(values) <= _MOST_STAKES:
        return values
    kept = {*values[: _MOST_STAKES + 1], *values[-2:]}
    for cut in round_numbers(values[0], values[-1], fine=True):
        place = bisect_left(values, cut)
        kept.update(values[place - 1 : place + 1])
    return sorted(kept)


class NamedFactor(NamedTuple):
    """One of a column of names, with the levels that a dictionary of those names stands for."""

    factor: Factor
    levels_of: Callable[[pa.Array], Array]

    def coded(self, column: pa.DictionaryArray) -> Coded:
        levels = np.append(self.levels_of(column.dictionary), self.factor.levels)
        return Coded(self.factor, levels.astype(np.uint16)[column.indices.fill_null(-1).to_numpy()])


def of_names(
    factor_id: str, name: str, names: Sequence[str], phrase: str, weight: float
) -> NamedFactor:
    """Any name that is not among them is left as unknown."""
    known = pa.array(names, pa.large_string())

    def span(first: int, _last: int) -> str:
        return " ".join(names[first].split())[:60]

    def levels_of(dictionary: pa.Array) -> Array:
        return np.asarray(pc.index_in(dictionary, known).fill_null(len(names)), np.int64)

    factor = Factor(factor_id, name, len(names), "nominal", span, phrase, weight)
    return NamedFactor(factor, levels_of)


def of_column(header: str, names: Sequence[str], spread: Sequence[str | None]) -> NamedFactor:
    """One that the auditor named. Numbers of many values, such as balances, go in deciles.

    `names` are its commonest cells, and `spread` those of some rounds from all over the history.
    """
    phrase = f"where {header.replace('{', '{{').replace('}', '}}')} was {{}}"
    numbers = _numbers(spread)
    numbers = numbers[np.isfinite(numbers)]
    if len(names) <= _MOST_STAKES or not len(numbers) or None in map(_number, names):
        return of_names(header, header, names, phrase, 1)
    edges = np.unique(np.quantile(numbers, np.arange(1, 10) / 10, method="higher")).tolist()

    def levels_of(dictionary: pa.Array) -> Array:
        values = _numbers(dictionary.to_pylist())
        levels = np.searchsorted(edges, values, side="right")
        return np.where(np.isfinite(values), levels, len(edges) + 1)

    span = between(edges, "{:,.10g}".format)
    return NamedFactor(Factor(header, header, len(edges) + 1, "ordinal", span, phrase), levels_of)


def _numbers(texts: Sequence[str | None]) -> Array:
    return np.array(list(map(_number, texts)), float)


def _number(text: str | None) -> float | None:
    try:
        return float(text or "")
    except ValueError:
        return None
