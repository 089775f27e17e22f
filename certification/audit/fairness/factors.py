"""A factor: something that was known before a card came, as a level for each round."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from certification.audit.fairness.weights import FACTORS
from certification.core.interface.odds import Array, Covariate
from certification.core.interface.rounds import Names

Scale = Literal["nominal", "ordinal", "cyclic", "sequential"]
EVERY_ROUND = "all"
"""The factor with one level, which picks all rounds."""
_MOST_STAKES = 12
_MOST_NAMES = 60_000


@dataclass(frozen=True, eq=False)
class Factor:
    id: str
    name: str
    codes: Array
    """Each round's level. `levels` itself stands for unknown."""
    levels: int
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


def every_round(count: int) -> Factor:
    codes, name, weight = np.zeros(count, np.uint8), "all rounds", FACTORS[EVERY_ROUND]
    return Factor(EVERY_ROUND, name, codes, 1, "nominal", lambda *_: name, "over {}", weight)


def codes_of(values: Array, edges: Sequence[float]) -> Array:
    """How many of the edges each value has reached."""
    codes: Array = np.zeros(len(values), np.uint8 if len(edges) < 254 else np.uint16)
    for edge in edges:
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


def round_numbers(low: int, high: int) -> list[int]:
    """1, 2, 5, 10 and so on, between the two."""
    steps = (x * 10**power for power in range(16) for x in (1, 2, 5))
    return [step for step in steps if low < step < high]


def of_covariate(covariate: Covariate, weight: float) -> Factor:
    """Many amounts go in bands. The top one is a level by itself, since cheats favour it."""
    values = np.sort(covariate.values)
    values = values[np.append(True, values[1:] != values[:-1])]
    lowest = values
    if covariate.ordered and len(values) > _MOST_STAKES:
        cuts = [values[0], *round_numbers(values[0], values[-1]), values[-1]]
        lowest = np.unique(values[np.searchsorted(values, cuts)])
    highest = values[np.append(np.searchsorted(values, lowest[1:]), len(values)) - 1]

    def span(first: int, last: int) -> str:
        low, high = covariate.show(int(lowest[first])), covariate.show(int(highest[last]))
        return low if low == high else f"{low} to {high}"

    codes = codes_of(covariate.values, lowest[1:].tolist())
    scale: Scale = "ordinal" if covariate.ordered else "nominal"
    phrase = f"where {covariate.name} was {{}}"
    return Factor(covariate.id, covariate.name, codes, len(lowest), scale, span, phrase, weight)


def of_names(factor_id: str, name: str, column: Names, phrase: str, weight: float) -> Factor:
    """Of very many names, those with the fewest rounds are left as unknown."""
    counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.names))
    kept = np.argsort(-counts, kind="stable")[: min(_MOST_NAMES, np.count_nonzero(counts))]
    level_of = np.full(len(column.names) + 1, len(kept), np.uint16)
    level_of[kept] = np.arange(len(kept))

    def span(first: int, _last: int) -> str:
        return " ".join(column.names[kept[first]].split())[:60]

    return Factor(
        factor_id, name, level_of[column.codes], len(kept), "nominal", span, phrase, weight
    )


def of_column(header: str, column: Names) -> Factor:
    """One that the auditor named. Numbers of many values, such as balances, go in deciles."""
    phrase = f"where {header.replace('{', '{{').replace('}', '}}')} was {{}}"
    try:
        numbers = np.array([*map(float, column.names), np.nan])[column.codes]
    except ValueError:
        numbers = np.array([np.nan])
    known = np.isfinite(numbers)
    if len(column.names) <= _MOST_STAKES or not known.any():
        return of_names(header, header, column, phrase, 1)
    deciles = np.quantile(numbers[known], np.arange(1, 10) / 10, method="higher")
    edges = np.unique(deciles).tolist()
    codes = np.where(known, codes_of(numbers, edges), len(edges) + 1).astype(np.uint16)
    span = between(edges, "{:,.10g}".format)
    return Factor(header, header, codes, len(edges) + 1, "ordinal", span, phrase)
