"""One file or sheet of totals: its rows of figures, told from its headings, notes and sums."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from statistics import median

from certification.audit.monitoring.columns import AMOUNTS, COLUMNS, FIGURES, LABELS
from certification.audit.monitoring.periods import Period, is_only_words, periods_of
from certification.audit.monitoring.sums import RunningSums, unlabelled_sums
from certification.audit.monitoring.totals import Total
from certification.core.interface.analysis import Split
from certification.ingest.columns import PARTS
from certification.ingest.currencies import Currencies, MixedCurrenciesError
from certification.ingest.currency_names import currencies_in, unit_of
from certification.ingest.json_cells import text_of
from certification.ingest.mapping import Mapping
from certification.ingest.remarks import TOTAL, is_a_figure, is_a_remark
from certification.ingest.rows import CUT, SHIFTED, Row
from certification.ingest.table import ROWS, SourceTable
from certification.ingest.values import NOTHING, UnreadableError, decimal_mark, number
from specs.errors import InputError
from specs.model import Currency, Spec

MAX_ROWS = 500_000

_MERGED = ("period", "game", "currency")
"""The labels that a merged cell or a heading gives once for several rows."""
_EVERY = re.compile(r"(all|any|mixed|various|overall|average|multiple)\b.*|\*", re.IGNORECASE)
_NAME_OF_A_GAME = re.compile(r"total (?!all|for|games)\w", re.IGNORECASE)
"""Such as Total Eclipse, which is no sum."""
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(\1[0-9]{3})*")
_MEND_IT = "Mend the row, or say in a mapping file how it is written."


class TotalsTable:
    def __init__(
        self, table: SourceTable, rows: Iterator[Row], spec: Spec, mapping: Mapping
    ) -> None:
        self.table, self._mapping, self._currencies = table, mapping, Currencies(spec)
        self.rows: list[Row] = []
        """Those that give figures of their own, each with all its labels."""
        self._sums: list[tuple[int, Row]] = []
        """Each with the count of rows above it."""
        self._without_figures: list[Row] = []
        self._without_a_period: set[int] = set()
        self._returned = "paid"
        """The column that shows what came back."""
        self._sort(rows)
        if self._returned == "paid" and mapping.paid_is == "winnings" and self.rows:
            raise InputError(
                f"{table.path} gives winnings, and totals do not show how much of the stakes came"
                ' back with them. Obtain all that was paid, or the revenue, and drop "paid_is".'
            )
        if self._returned == "revenue" and mapping.revenue_is and self.rows:
            raise InputError(
                f"{table.path} gives only a net revenue, which does not show what was paid."
                " Obtain all that was paid, or the revenue before any bonus or tax."
            )
        # They are held to the sums of the game's rows, and so must wait until those are known.
        self._strays, table.strays = table.strays, []
        self._units = [unit_of(table.headers.get(x, ""))[1] for x in ("staked", self._returned)]
        amounts = (row.cells.get(x, "") for row in self.rows for x in (*AMOUNTS, "stake"))
        self._decimal = mapping.decimal or decimal_mark(amounts)

    @property
    def has_lines(self) -> bool:
        """Whether it has any that are still to be accounted for."""
        return bool(self.rows or self._sums or self._without_figures or self._strays)

    def totals(self, ours: set[str], index: int, wager_named: Callable[[str], str]) -> list[Total]:
        """Of the games with those names. `index` is the table's place among all that were given."""
        names = {"", *ours}
        rows = [row for row in self.rows if row.cells.get("game", "") in names]
        other_games = {row.cells.get("game", "") for row in self.rows} - names
        self._account_for_those_without_figures(rows, other_games)
        self._account_for_the_sums(other_games)
        self._account_for_the_strays(rows)
        for site in {row.cells.get("site", "") for row in rows}:
            self.table.notice(currencies_in(site), "in the name of a site or a market")
        if unmarked := [row for row in rows if not row.cells.get("currency")]:
            marks = [mark for row in unmarked for mark in self._marks_in(row)]
            self._currencies.check_those_named(self.table, marks, self._mapping)
        periods = periods_of((row.cells["period"] for row in rows), self._mapping, self.table.path)
        totals: list[Total] = []
        for row in rows:
            try:
                total = self._total(row, index, periods)
            except UnreadableError as error:
                why = row.cells.get(SHIFTED) or error
                self._leave(row, f"A row cannot be read: {why}.", _MEND_IT)
                continue
            if CUT in row.cells and self._may_lack_digits(total, row.cells[CUT], totals):
                remedy = "Obtain the whole file. If it is whole, end it with a line break."
                self._leave(row, "The file may end in the middle of a figure.", remedy)
            elif total.rounds or total.staked_minor or total.paid_minor:
                totals.append(total)
            else:
                self.table.account.pass_over(total.place, "periods with no play")
        sums = unlabelled_sums(totals, self._without_a_period)
        for total in sums:
            self.table.account.pass_over(total.place, "totals that add up")
        wagers = {name: wager_named(name) for name in {total.wager for total in totals}}
        return [x._replace(wager=wagers[x.wager]) for x in totals if x not in sums]

    def _sort(self, rows: Iterator[Row]) -> None:
        constants = {x: text_of(y) for x, y in self._mapping.constants.items() if x in COLUMNS}
        above: dict[str, str] = {}
        for count, row in enumerate(rows):
            if count == MAX_ROWS:
                limit = f"{MAX_ROWS:,} rows of totals"
                raise InputError(f"{self.table.path} is past the limit of {limit}.")
            cells = {column: text.strip() for column, text in row.cells.items()}
            if "paid" not in cells and "revenue" in cells:
                self._returned = "revenue"
            elif self._mapping.revenue_is and cells.pop("revenue", None) is not None:
                self.table.account.note("The revenue was not used: the mapping says it is net.")
            if sites := sorted(column for column in cells if column.startswith("site")):
                cells["site"] = " ".join(cells.pop(column) for column in sites).strip()
            # A game that is NULL is not that of the row above, as one in a merged cell is.
            cells |= {x: "" for x in LABELS if x != "game" and cells.get(x, "?").lower() in NOTHING}
            if row.problem:
                self._leave(row, f"A row cannot be read: {row.problem}.", _MEND_IT)
            elif not any(is_a_figure(cells.get(column, "")) for column in FIGURES):
                self._without_figures.append(Row(row.line, cells))
                if not _says_it_is_a_sum(cells):  # It may head the rows below it.
                    above |= {column: cells[column] for column in _MERGED if cells.get(column)}
            elif _says_it_is_a_sum(cells) or _names_no_period(cells):
                self._sums.append((len(self.rows), Row(row.line, cells)))
            else:
                if cells.get("period") == "":
                    self._without_a_period.add(row.line)
                cells |= {x: above.get(x, "") for x in _MERGED if cells.get(x) == ""}
                above = dict(cells)
                self.rows.append(Row(row.line, constants | cells))

    def _account_for_those_without_figures(self, ours: list[Row], other_games: set[str]) -> None:
        """Each is a heading or a note, unless it is labelled as a row of the game's would be."""
        headed = {row.cells["period"] for row in self.rows if row.line in self._without_a_period}
        shapes = {_shape(row.cells["period"]) for row in ours} - {""}
        wagers = {row.cells.get("wager") for row in ours} - {None, ""}
        for row in self._without_figures:
            cells, period = row.from_the_file(), row.cells.get("period", "")
            is_labelled = _shape(period) in shapes or cells.get("wager") in wagers
            # A row that says TBC or n/a for every figure is no note either.
            figures = {cells[column] for column in FIGURES if column in cells}
            is_labelled |= bool(period and cells.get(self._returned)) and len(figures) == 1
            is_a_note = is_a_remark(list(cells.values())) and not is_labelled
            is_a_heading = period in headed and not cells.get("wager")
            if is_a_note or is_a_heading or _says_it_is_a_sum(cells):
                self.table.pass_over_a_remark(row.line, cells.values())
            elif cells.get("game") not in other_games:
                remedy = "Obtain its figures. If nothing was played, write 0 for each."
                self._leave(row, "A row has no figures.", remedy)

    def _account_for_the_sums(self, other_games: set[str]) -> None:
        if not self._sums:
            return
        running = RunningSums([(row.cells, self._figures(row)) for row in self.rows])
        for rows_above, row in self._sums:
            figures = self._figures(row)
            is_readable = all(x in figures for x in FIGURES if is_a_figure(row.cells.get(x, "")))
            if is_readable and running.add_up_to(row.cells, figures, rows_above):
                self.table.pass_over_a_total(row.line, row.from_the_file().values())
            elif row.cells.get("game") not in other_games:
                cause = "A row names no period, and the rows beside it do not add up to it."
                remedy = (
                    "Obtain any rows that are missing. If it is a period's own, give its period."
                )
                self._leave(row, cause, remedy)

    def _account_for_the_strays(self, ours: list[Row]) -> None:
        """A total outside the rows may be of the game's rows, or of every game's."""
        self.table.strays += self._strays
        if not self.table.strays:
            return
        wholes = [(ROWS, float(len(rows))) for rows in (ours, self.rows)]
        for rows in (ours, self.rows):
            figures = list(map(self._figures, rows))
            names = (name for name in FIGURES if any(name in row.cells for row in self.rows))
            wholes += [(name, sum(each.get(name, 0) for each in figures)) for name in names]

        def is_the_sum(column: str | None, text: str) -> bool:
            given = self._figures(Row(0, {"revenue": text})).get("revenue")
            sums = [(name, whole) for name, whole in wholes if column in (None, name)]
            rounding = {name: len(self.rows) for name in AMOUNTS}
            agrees = (given is not None and abs(x - given) <= rounding.get(n, 0) for n, x in sums)
            return not sums or any(agrees)

        self.table.account_for_the_strays(is_the_sum)

    def _figures(self, row: Row) -> dict[str, float]:
        """Those that can be read, in whole units of whatever currency they are in."""
        figures, currency = {}, self._currencies.shown_by(())
        for column in FIGURES:
            with suppress(UnreadableError):
                value = self._value(column, row.cells.get(column, ""), currency) or 0
                figures[column] = value / (1 if column == "rounds" else currency.minor_per_unit)
        return figures

    def _leave(self, row: Row, cause: str, remedy: str) -> None:
        self.table.account.leave_unjudged(self.table.place(row.line), cause, remedy)

    def _marks_in(self, row: Row) -> list[str]:
        amounts = (row.cells[column] for column in ("staked", self._returned))
        return [*self._units, *(x for text in amounts for x in self._currencies.marks_in(text))]

    def _total(self, row: Row, table: int, periods: dict[str, Period]) -> Total:
        cells, column = row.cells, "period"
        try:
            if cells["period"] not in periods:
                raise UnreadableError(f"{cells['period'][:30]!r} is no period, such as 2026-03")
            column = "currency"
            currency = self._currencies.shown_by((cells.get("currency", ""), *self._marks_in(row)))
            values: dict[str, int | None] = {}
            counts = ["rounds"] if "rounds" in cells else []
            for column in (*counts, "staked", self._returned, *Split._fields):
                values[column] = self._value(column, cells.get(column, ""), currency)
        except (UnreadableError, MixedCurrenciesError) as error:
            raise UnreadableError(f"{column}: {error}") from None
        staked, paid = values["staked"] or 0, values[self._returned] or 0
        if staked and not is_a_figure(cells[self._returned]):
            raise UnreadableError(f"{self._returned}: a dash may mean nothing paid, or not known")
        if self._is_a_difference(self._returned):
            paid = staked - paid if self._returned == "revenue" else staked + paid
            if paid < 0:
                raise UnreadableError(f"{self._returned}: more was lost than was staked")
        split = Split(*(values[x] or None for x in Split._fields))
        rounds = values.get("rounds")
        place, period = self.table.place(row.line), periods[cells["period"]]
        wager, site = cells.get("wager", ""), cells.get("site", "")
        total = Total(place, table, period, currency, wager, split, rounds, staked, paid, site)
        return total._replace(is_contradicted=self._contradicts(cells.get("revenue", ""), total))

    def _contradicts(self, revenue: str, total: Total) -> bool:
        """Each of the three figures may have been rounded to whole units."""
        if not is_a_figure(revenue):
            return False
        try:
            revenue_minor = self._value("revenue", revenue, total.currency) or 0
        except UnreadableError:
            return True
        missing_minor = total.staked_minor - total.paid_minor - revenue_minor
        return 2 * abs(missing_minor) > 3 * total.currency.minor_per_unit

    def _value(self, column: str, text: str, currency: Currency) -> int | None:
        is_a_range = re.search(r"[0-9]\s*(-|\u2013|to)\s*\D?[0-9]|[<>+]", text)
        if column in Split._fields and (not text or _EVERY.fullmatch(text) or is_a_range):
            return None
        if column in ("rounds", "hands", "coins"):
            value = number(re.sub("[.,]", "", text) if _THOUSANDS.fullmatch(text) else text, ".")
            if value % 1:
                raise UnreadableError(f"{text[:30]!r} is not a whole number")
        else:
            parts = text.replace(currency.symbol.strip(), "").split(PARTS)
            # A total is never given to a finer part than its currency has.
            thousands = {",": ".", ".": ","}.get(parts[0].strip(" ()-")[-4:-3])
            decimal = self._decimal or (thousands if currency.decimals < 3 else None)
            scale = 1 if self._mapping.amounts == "minor" else currency.minor_per_unit
            value = scale * sum((number(x, decimal) for x in parts[1:]), number(parts[0], decimal))
        if value < 0 and not self._is_a_difference(column):
            raise UnreadableError(f"{text[:30]!r} is negative")
        return round(value)

    def _is_a_difference(self, column: str) -> bool:
        """Between what was staked and what was paid, so that it may have either sign."""
        return column == "revenue" or (column == "paid" and self._mapping.paid_is == "net")

    def _may_lack_digits(self, row: Total, last_column: str, above: list[Total]) -> bool:
        """A figure that has lost a digit is a tenth of what it was."""
        if self._is_a_difference(self._returned) and last_column in ("staked", self._returned):
            margins = [_margin(x) for x in above if x.wager == row.wager]
            usual = median(margins or [_margin(row)])
            return 5 * _margin(row) < usual if last_column != "staked" else _margin(row) > 5 * usual
        if last_column == "paid":
            return 5 * row.paid_minor < row.staked_minor
        return last_column == "staked" and 5 * row.staked_minor < row.paid_minor


def _says_it_is_a_sum(cells: dict[str, str]) -> bool:
    labels = [cells.get(x, "") for x in LABELS if not _NAME_OF_A_GAME.match(cells.get(x, ""))]
    labels.append(cells.get("period", ""))
    is_of_every = any(_EVERY.fullmatch(cells.get(x, "")) for x in ("period", "currency"))
    return is_of_every or any(map(TOTAL.search, labels))


def _names_no_period(cells: dict[str, str]) -> bool:
    """A blank beside other labels is a merged cell, and has the period of the row above."""
    is_unlabelled = not any(cells.get(column) for column in LABELS if column != "currency")
    return "period" in cells and (is_unlabelled or is_only_words(cells["period"]))


def _shape(period: str) -> str:
    """March 2026 has the shape of April 2026, and a note that gives a date does not."""
    return re.sub(r"[^\W\d]+", "a", re.sub("[0-9]+", "0", period))


def _margin(row: Total) -> float:
    return abs(row.staked_minor - row.paid_minor) / max(1, row.staked_minor)
