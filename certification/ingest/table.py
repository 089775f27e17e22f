"""One file or sheet while it is read: its columns, and all that stands outside its rows."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from certification.core.account import Account, Place
from certification.core.wording import listed
from certification.ingest.currency_names import (
    currencies_in,
    currencies_in_a_header,
    gives_a_currency,
)
from certification.ingest.file_names import partitions_in
from certification.ingest.remarks import could_hold_data, is_a_figure
from certification.ingest.rows import UNUSED, Samples, Wanted
from certification.ingest.source import Source
from specs.errors import InputError

ROWS = "the count of rows"

_CURRENCIES_KEPT = 100
_STRAYS_KEPT = 100
_LABELLED_TOTAL = re.compile(
    r"(?:\btotal ([^\W\d][\w ]{1,30}?)|^\s*(rounds|staked|paid))[\t:= ]+"
    r"([^\w\t]{0,2}[0-9][0-9.,' ]*)(?![-/0-9])",
    re.IGNORECASE,
)
_WORDS_FOR_ROWS = ("rounds", "rows", "records")


class _Stray(NamedTuple):
    """A line outside the rows that has figures. It is no data only if they are the rows' totals."""

    line: int
    figures: list[tuple[str | None, str]]
    """Each with the column that its label names, if any."""
    cause: str


class SourceTable:
    def __init__(self, source: Source, wanted: Wanted, account: Account, sheet: str = "") -> None:
        of_sheet = f", sheet {sheet}" if sheet else ""
        self.name, self.path = source.label + of_sheet, source.name + of_sheet
        """A refusal gives its path. A result, which others will read, gives only its name."""
        self.wanted, self.account = wanted, account
        account.tables.add(self.name)
        self.headers: dict[str, str] = {}
        """The header that was found for each column."""
        self.kept: dict[str, str] = {}
        """The unused headers or paths that are to be read all the same, by their cells' name."""
        self._unused: list[str] = []
        self.strays: list[_Stray] = []
        self.currencies_named: dict[str, str] = {}
        """Those that it names outside its rows, each with where it first does."""
        self.notice(currencies_in(re.sub("[_/=]", " ", self.name)), "in its name")
        self.partitions = {
            column: text
            for header, text in partitions_in(source.name).items()
            if (column := wanted.column_of(header))
        }
        """The cell that a folder's name gives to all its rows, in a column that they lack."""

    def place(self, line: int) -> Place:
        return Place(self.name, line)

    def could_hold_a_row(self, cells: Iterable[str]) -> bool:
        return could_hold_data(cells, least=min(2, len(self.wanted.required)))

    def set_aside(self, line: int, cells: Sequence[str], where: str) -> None:
        """For a line that is no row, such as a title. `where` says where it stands."""
        if not self.could_hold_a_row(cells):
            self.pass_over_a_remark(line, cells)
            return
        figures: list[tuple[str | None, str]] = [(None, x) for x in cells if is_a_figure(x)]
        self._keep(_Stray(line, figures, f"A line {where} could hold data."))

    def pass_over_a_remark(self, line: int, cells: Iterable[str]) -> None:
        """One that gives a total, as "Total paid: 235.00" does, is kept to be added up."""
        text, figures = "\t".join(cells), list[tuple[str | None, str]]()
        for *labels, figure in _LABELLED_TOTAL.findall(text):
            label = max(labels)
            rows = ROWS if label.lower() in _WORDS_FOR_ROWS else None
            if column := self.wanted.column_of(label) or rows:
                figures.append((column, figure.rstrip(".,' ")))
        self.notice(currencies_in(text), f"on line {line}")
        if figures:
            self._keep(_Stray(line, figures, "A total is given, and the rows do not add up to it."))
        else:
            self.account.pass_over(self.place(line))

    def pass_over_a_total(self, line: int, cells: Iterable[str]) -> None:
        self.account.pass_over(self.place(line), "totals that add up")
        self.notice(currencies_in("\t".join(cells)), f"on line {line}")

    def account_for_the_strays(self, is_the_sum: Callable[[str | None, str], bool]) -> None:
        """After the last row. `is_the_sum` is asked of a column, or of any, and a figure."""
        for line, figures, cause in self.strays:
            if figures and all(is_the_sum(*figure) for figure in figures):
                self.pass_over_a_total(line, [text for _, text in figures])
            else:
                self.leave_unjudged(line, cause)
        self.strays = []

    def leave_unjudged(self, line: int, cause: str) -> None:
        remedy = (
            "If it is a row, put it among the others. If it is a total, obtain any rows that are"
            " missing. If it is neither, delete it."
        )
        self.account.leave_unjudged(self.place(line), cause, remedy)

    def _keep(self, stray: _Stray) -> None:
        if len(self.strays) < _STRAYS_KEPT:
            self.strays.append(stray)
        else:
            self.leave_unjudged(stray.line, stray.cause)

    def notice(self, currencies: Iterable[str], where: str) -> None:
        for currency in filter(None, map(str.strip, currencies)):
            if len(self.currencies_named) < _CURRENCIES_KEPT:
                self.currencies_named.setdefault(currency[:30], where)

    def columns(
        self,
        headers: Sequence[str],
        samples: Samples,
        found_by_path: Sequence[str] = (),
        line: int = 1,
    ) -> list[str | None]:
        """The column that each header stands for."""
        wanted = self.wanted
        columns = [wanted.column_of(header) for header in headers]
        wanted.require([*columns, *found_by_path, *self.partitions], self.path, samples)
        for twice in sorted({x for x in columns if x and columns.count(x) > 1}):
            rivals = [at for at, column in enumerate(columns) if column == twice]
            rivals.remove(self._chosen_among(rivals, headers, twice))
            for at in rivals:
                columns[at] = None
        unused = [x for x, y in zip(headers, columns, strict=True) if x.strip() and not y]
        is_known = "currency" in (*columns, *found_by_path)
        if not is_known and (other := self.currency_among({x: samples.get(x, ()) for x in unused})):
            columns[headers.index(other)] = "currency"
            unused.remove(other)
        for header, column in zip(headers, columns, strict=True):
            if column is None or column in wanted.amounts:
                self.notice(currencies_in_a_header(header), f"in the header {header[:40]!r}")
        if could_hold_data(unused, least=3):  # A lost line break joins the first row to the header.
            self.leave_unjudged(line, "The line of the header could hold data too.")
        elif unused:
            self.account.note(f"Columns not used: {listed(x[:40] for x in unused)}.", self.name)
        self.headers |= {y: x for x, y in zip(headers, columns, strict=True) if y}
        found = [*self.headers, *found_by_path, *self.partitions]
        spare = self._spare(unused, samples)
        self.kept = {UNUSED + x: x for x in wanted.keeps(found, spare)}
        self._unused = list(spare)
        return columns

    @property
    def rows_to_glimpse(self) -> int:
        return self.wanted.rows_to_glimpse if self._unused else 0

    def glimpse(self, samples: Samples) -> None:
        """For a run of rows, once the columns are known."""
        headers = {**self.wanted.paths, **self.headers}
        used = {column: samples[x] for column, x in headers.items() if x in samples}
        self.wanted.sees_unused({x: samples[x] for x in self._unused if x in samples}, used)

    def _chosen_among(self, places: list[int], headers: Sequence[str], column: str) -> int:
        """Of several headers that stand for one column, the mapping must give one exactly."""
        given = self.wanted.paths.get(column, "").strip()
        if len(chosen := [at for at in places if headers[at].strip() == given]) == 1:
            return chosen[0]
        rivals = [headers[at].strip() for at in places]
        advice = "Rename or delete all but one of them."
        if len(set(rivals)) == len(rivals):
            choices = (json.dumps({column: x}, ensure_ascii=False) for x in rivals)
            either = " or ".join(f'"columns": {choice}' for choice in choices)
            advice = f"Say which in a mapping file for --map, with {either}."
        names = listed(repr(headers[at]) for at in places)
        raise InputError(f"{self.path}: {names} could each be {column}. {advice}")

    def _spare(self, unused: Sequence[str], samples: Samples) -> Samples:
        """The headers, and the paths within objects, that give one cell to a row and no column."""
        parents = {re.split(r"[.\[]", path)[0] for path in samples if path not in unused}
        spare: dict[str, Sequence[str]] = {x: () for x in unused if x not in {*samples, *parents}}
        for path, cells in samples.items():
            is_within = "." in path and not self.wanted.column_of(path.partition(".")[0])
            is_taken = self.wanted.column_of(path) or path in self.headers.values()
            if cells and (path in unused or (is_within and "[]" not in path and not is_taken)):
                spare[path] = cells
        return spare

    def currency_among(self, samples: Samples) -> str | None:
        """The header or path that gives the currency, in a file that has none of that name."""
        found = [x for x, cells in samples.items() if gives_a_currency(x, cells)]
        if not (self.wanted.seeks_a_currency and found):
            return None
        if len({frozenset(" ".join(samples[x]).split()) for x in found}) > 1:
            for header in found:
                self.notice(" ".join(samples[header]).split(), f"under {header[:40]!r}")
            return None
        self.account.note(f"Took the currency from {found[0][:40]!r}.", self.name)
        return found[0]
