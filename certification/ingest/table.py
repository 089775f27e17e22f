"""One file or sheet while it is read: its columns, and all that stands outside its rows."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from certification.account import Account, Place
from certification.ingest.currency_names import currencies_in, gives_a_currency
from certification.ingest.remarks import could_hold_data
from certification.ingest.rows import Samples, Wanted
from certification.wording import listed
from specs.errors import InputError

_CURRENCIES_KEPT = 100


class Table:
    def __init__(self, file: str, wanted: Wanted, account: Account, sheet: str = "") -> None:
        self.name = Path(file).name + (f", sheet {sheet}" if sheet else "")
        self.wanted, self.account = wanted, account
        account.tables.add(self.name)
        self.headers: dict[str, str] = {}
        """The header that was found for each column."""
        self.unused_headers: list[str] = []
        self.currencies_named: dict[str, str] = {}
        """Those that it names outside its rows, each with where it first does."""
        self.notice(currencies_in(self.name.replace("_", " ")), "in its name")

    def place(self, line: int) -> Place:
        return Place(self.name, line)

    def could_hold_a_row(self, cells: Iterable[str]) -> bool:
        return could_hold_data(cells, least=min(2, len(self.wanted.required)))

    def set_aside(self, line: int, cells: Sequence[str], where: str) -> None:
        """For a line that is no row, such as a title. `where` says where it stands."""
        if self.could_hold_a_row(cells):
            cause = f"A line {where} could hold data."
            remedy = "If it is a row, put it among the others. If not, delete it."
            self.account.leave_unjudged(self.place(line), cause, remedy)
        else:
            self.pass_over(line, cells)

    def pass_over(self, line: int, cells: Iterable[str], what: str = "titles or notes") -> None:
        self.account.pass_over(self.place(line), what)
        self.notice(currencies_in("\t".join(cells)), f"on line {line}")

    def notice(self, currencies: Iterable[str], where: str) -> None:
        for currency in filter(None, map(str.strip, currencies)):
            if len(self.currencies_named) < _CURRENCIES_KEPT:
                self.currencies_named.setdefault(currency[:30], where)

    def columns(
        self, headers: Sequence[str], samples: Samples, found_by_path: Sequence[str] = ()
    ) -> list[str | None]:
        """The column that each header stands for."""
        wanted = self.wanted
        columns = [wanted.column_of(header) for header in headers]
        wanted.require([*columns, *found_by_path], self.name, samples)
        for column in {x for x in columns if x and columns.count(x) > 1}:
            rivals = listed(repr(x) for x, y in zip(headers, columns, strict=True) if y == column)
            advice = wanted.advise(samples)
            raise InputError(f"{self.name}: {rivals} could each be {column}. {advice}")
        unused = [x for x, y in zip(headers, columns, strict=True) if x.strip() and not y]
        is_known = "currency" in (*columns, *found_by_path)
        if not is_known and (other := self.currency_among({x: samples.get(x, ()) for x in unused})):
            columns[headers.index(other)] = "currency"
            unused.remove(other)
        for header in unused:
            self.notice(currencies_in(header.replace("_", " ")), f"in the header {header[:40]!r}")
        if unused:
            self.account.note(f"Columns not used: {listed(x[:40] for x in unused)}.", self.name)
        self.unused_headers = unused
        self.headers |= {y: x for x, y in zip(headers, columns, strict=True) if y}
        return columns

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
