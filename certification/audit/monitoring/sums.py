"""Rows of one table that only add up others. None is taken for a sum unless it does add up."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cache

from certification.audit.monitoring.columns import FIGURES, LABELS
from certification.audit.monitoring.totals import Total
from certification.ingest.remarks import TOTAL

Cells = dict[str, str]
Figures = dict[str, float]


class _Run:
    """The rows that share some labels, with their running sums."""

    def __init__(self) -> None:
        self.places: list[int] = []
        self.running = {column: [0.0] for column in FIGURES}

    def add(self, place: int, figures: Figures) -> None:
        self.places.append(place)
        for column, sums in self.running.items():
            sums.append(sums[-1] + figures.get(column, 0))

    def adds_up_to(self, figures: Figures, rows_above: int) -> bool:
        """The sum or the mean of all its rows, or the sum of a run just above or below a place."""
        here, column = bisect_left(self.places, rows_above), next(iter(figures))
        sums, spans = self.running[column], [(0, len(self.places))]
        for sign in (-1, 1):
            near = bisect_left(sums, sums[here] + sign * figures[column])
            ends = [end for end in (near - 1, near) if 0 <= end < len(sums)]
            spans += [(min(end, here), max(end, here)) for end in ends]
        as_sums = {column: mean * len(self.places) for column, mean in figures.items()}
        is_the_mean = bool(self.places) and self._agrees(as_sums, *spans[0])
        return is_the_mean or any(
            self._agrees(figures, *span) for span in spans if span[0] < span[1]
        )

    def _agrees(self, figures: Figures, first: int, end: int) -> bool:
        rounding = end - first  # Each row may have been rounded to whole units.
        return all(
            abs(self.running[column][end] - self.running[column][first] - figure) <= rounding
            for column, figure in figures.items()
        )


class RunningSums:
    """For the rows that say that they are totals."""

    def __init__(self, rows: Sequence[tuple[Cells, Figures]]) -> None:
        self._rows = rows
        self._labels = {x: {cells.get(x, "") for cells, _ in rows} - {""} for x in LABELS}
        self._runs_by = cache(self._runs)

    def add_up_to(self, cells: Cells, figures: Figures, rows_above: int) -> bool:
        """A total is of the rows that share its other labels, as in "Ante total"."""
        labels = {x: TOTAL.sub("", cells.get(x, "")).strip(" :") for x in LABELS}
        labels = {column: text for column, text in labels.items() if text in self._labels[column]}
        # A round with several wagers is in several rows, so its count need not add up.
        amounts = {x: figure for x, figure in figures.items() if x != "rounds"} or figures
        run = self._runs_by(tuple(labels)).get(tuple(labels.values()), _Run())
        return run.adds_up_to(amounts, rows_above)

    def _runs(self, columns: tuple[str, ...]) -> dict[tuple[str, ...], _Run]:
        runs: dict[tuple[str, ...], _Run] = defaultdict(_Run)
        for place, (cells, figures) in enumerate(self._rows):
            runs[tuple(cells.get(column, "") for column in columns)].add(place, figures)
        return runs


def unlabelled_sums(rows: Sequence[Total], without_a_period: Collection[int]) -> set[Total]:
    """A sum may be marked only in a column that is not read, or not at all."""
    keys: list[Callable[[Total], Hashable]] = [
        lambda x: (x.currency, x.period, x.wager, x.split),
        lambda x: (x.currency, x.period, x.wager),
        lambda x: (x.currency, x.period),
        lambda x: (x.currency, x.wager),
        lambda x: x.currency,
    ]
    sums: set[Total] = set()
    for key in keys:
        for group in grouped((x for x in rows if x not in sums), key):
            whole = max(group, key=lambda x: (x.staked_minor, not x.wager, x.split.count(None)))
            parts = [x for x in group if x is not whole]
            may_cover = whole.place.line in without_a_period or len({x.period for x in group}) == 1
            if may_cover and parts and _is_the_sum(whole, parts):
                sums.add(whole)
    return sums


def _is_the_sum(whole: Total, parts: Sequence[Total]) -> bool:
    staked, paid = sum(x.staked_minor for x in parts), sum(x.paid_minor for x in parts)
    if (staked, paid) != (whole.staked_minor, whole.paid_minor):
        return False
    splits = (zip(whole.split, x.split, strict=True) for x in parts)
    takes_in_their_bets = all(own in (None, other) for pairs in splits for own, other in pairs)
    return takes_in_their_bets and not whole.may_tie


def grouped(rows: Iterable[Total], key: Callable[[Total], Hashable]) -> list[list[Total]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return list(groups.values())
