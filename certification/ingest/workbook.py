"""XLSX workbooks: every sheet that has the wanted header, and an account of the others."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from math import prod
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook

from certification.core.account import Account
from certification.ingest.currency_names import currencies_in
from certification.ingest.grid import GridRow, grid_rows
from certification.ingest.remarks import could_hold_data, has_a_value
from certification.ingest.rows import (
    MAX_TITLE_ROWS,
    NOT_WORKED_OUT,
    NoTableError,
    Row,
    Wanted,
    numeral,
)
from certification.ingest.source import Source, check_unpacked_size
from certification.ingest.table import SourceTable
from specs.errors import InputError

MAX_WORKBOOK_BYTES = 200_000_000
MAX_CELLS = 30_000_000
"""In all its sheets, each counted as a rectangle up to its last cell."""
MAX_EMPTY_CELLS = 3_000_000
"""Among those, beyond three for each cell that is there."""
_ERROR = "#ERROR"

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, ElementTree.ParseError, CalamineError),
    # zipfile raises these for a missing part, a wrong offset, a cut and an unknown method.
    *(KeyError, ValueError, EOFError, NotImplementedError),
)
_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br=["\']([A-Z]{1,9})([0-9]{1,12})["\'][^>]*(?<!/)>')
_ROW = re.compile(rb'<(?:\w+:)?row [^>]*?\br="([0-9]{1,12})"[^>]*><(?:\w+:)?c(?: t="\w+")?>')
"""A row whose cells do not say where they are."""
_CURRENCY_OF_A_FORMAT = r"\[\$([^]-]*)[^]]*]"
"""As in [$€-407], where the number is a language."""
_MAX_ROW_BYTES = 1 << 24
_WITHOUT_A_VALUE = re.compile(rb' t="e"|</(?:\w+:)?f>(?:<v ?/>|<v></v>)?</(?:\w+:)?c>')
_WITHOUT_A_TRUE_VALUE = re.compile(_WITHOUT_A_VALUE.pattern + rb"|</f><v>0</v></c>")


class _Size:
    """Calamine fills each sheet's whole rectangle in memory, so all are measured first."""

    def __init__(self, source: str) -> None:
        self._source, self.cells = source, 0
        self._corners: dict[str, tuple[int, int]] = {}

    def reach(self, sheet: str, rows: int, columns: int) -> None:
        rows_before, columns_before = self._corners.get(sheet, (0, 0))
        self._corners[sheet] = max(rows, rows_before), max(columns, columns_before)
        if max(self._area(), self.cells) > MAX_CELLS:
            raise self.refusal(f"{MAX_CELLS:,} cells")

    def check_the_gaps(self) -> None:
        if self._area() - 4 * self.cells > MAX_EMPTY_CELLS:
            raise self.refusal(f"{MAX_EMPTY_CELLS:,} empty cells")

    def refusal(self, limit: str) -> InputError:
        sheet = max(self._corners, key=lambda name: prod(self._corners[name]))
        rows, columns = self._corners[sheet]
        return InputError(
            f"{self._source} is past the limit of {limit} for a workbook: sheet {sheet} reaches"
            f" row {rows:,} and column {columns:,}. Delete any stray cell there, or save it as CSV."
        )

    def _area(self) -> int:
        return sum(map(prod, self._corners.values()))


class Workbook:
    """A workbook's cells as text, once its size has been checked."""

    def __init__(self, content: bytes, source: str) -> None:
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                self.unpacked_bytes = sum(x.file_size for x in archive.infolist())
                check_unpacked_size(source, len(content), self.unpacked_bytes)
                self._broken = cells_without_a_value(archive, source)
                self.currencies = list(_currencies_in_formats(archive))
            self.sheet_names = list(self._broken)
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            self._sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False)
                for name in self.sheet_names
            }
        except _DAMAGE:
            raise NoTableError(
                f"{source} is a zip file, but no whole XLSX workbook. Save it as XLSX."
            ) from None

    def first_column(self, name: str) -> int:
        """Where the cells of the sheet's grid start, counting from 0."""
        start = self._sheets[name].start
        return start[1] if start else 0

    def broken_columns(self, name: str, line: int) -> list[int]:
        """Those that hold an error, or a formula that was never worked out."""
        return [column for column, _ in self._broken[name].get(line, ())]

    def grid(self, name: str) -> Iterator[GridRow]:
        sheet, left = self._sheets[name], self.first_column(name)
        for line, values in enumerate(sheet.iter_rows() if sheet.start else (), start=1):
            cells = list(map(_text, values))
            for column, text in self._broken[name].get(line, ()):
                cells += [""] * (column - left + 1 - len(cells))
                cells[max(0, column - left)] = text
            yield line, cells


def workbook_tables(
    source: Source, wanted: Wanted, account: Account
) -> Iterator[tuple[SourceTable, Iterator[Row]]]:
    content = source.whole().read(MAX_WORKBOOK_BYTES + 1)
    if len(content) > MAX_WORKBOOK_BYTES:
        raise InputError(
            f"{source.name} is past the limit of {MAX_WORKBOOK_BYTES:,} bytes for a"
            " workbook. Save it as CSV."
        )
    book = Workbook(content, source.name)
    source.allowance.spend(book.unpacked_bytes)
    source.share_read = 1.0
    scores = {}
    for name in book.sheet_names:
        if name in wanted.leave_out:
            account.note(f"Left out sheet {name}, as the mapping file says.")
        else:
            top = islice(book.grid(name), 2 * MAX_TITLE_ROWS)
            scores[name] = max((wanted.score(cells) for _, cells in top), default=0)
    best = max(scores, key=scores.__getitem__, default="")
    tables = {name: SourceTable(source, wanted, account, name) for name in scores}
    # A sheet that has most of the columns is read too, or refused.
    read = [name for name in scores if name == best or scores[name] * 3 > scores[best] * 2]
    others = [name for name in scores if name not in read]
    for name in others:
        # Its labels may run down the side, and not across the top.
        labels = [x for _, cells in islice(book.grid(name), MAX_TITLE_ROWS) for x in cells[:1]]
        _account_for(tables[name], book.grid(name), scores[name] > 1 or wanted.score(labels) > 2)
    for name in read:
        tables[name].notice(book.currencies, "in the format of its cells")
        for other in others:
            tables[name].notice(tables[other].currencies_named, f"in sheet {other}")
        yield tables[name], grid_rows(book.grid(name), tables[name])


def cells_without_a_value(
    archive: zipfile.ZipFile, source: str
) -> dict[str, dict[int, list[tuple[int, str]]]]:
    """By worksheet and row: each one's column, from 0, and its text. A vast workbook is refused."""
    size = _Size(source)
    # XlsxWriter saves 0 for every formula, and asks for them all to be worked out.
    has_stand_ins = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    lacking = _WITHOUT_A_TRUE_VALUE if has_stand_ins else _WITHOUT_A_VALUE
    broken = {
        name: _broken_cells(archive, part, name, size, lacking) for name, part in _sheets(archive)
    }
    size.check_the_gaps()
    return broken


def _account_for(sheet: SourceTable, grid: Iterator[GridRow], has_a_header: bool) -> None:
    """For a sheet that lacks the wanted header. Below a part of it, one value is data."""
    least = min(2, len(sheet.wanted.required))
    for line, cells in grid:
        if could_hold_data(cells, least, enough=2) or (has_a_header and has_a_value(cells)):
            cause = "A sheet could hold data, but lacks the header."
            remedy = f"If it holds rows, give it their header. {sheet.wanted.sheet_advice}"
            sheet.account.leave_unjudged(sheet.place(line), cause, remedy)
        elif any(cells):
            sheet.account.pass_over(sheet.place(line))
            sheet.notice(currencies_in("\t".join(cells)), f"on line {line}")


def _text(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return numeral(value)
    return str(value)


def _sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """Each worksheet's name and its file."""
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {each.get("Id"): each.get("Target", "") for each in relations}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        if "chartsheets/" not in target:
            yield sheet.get("name", ""), target[1:] if target.startswith("/") else f"xl/{target}"


def _currencies_in_formats(archive: zipfile.ZipFile) -> Iterator[str]:
    """A cell that shows €1.00 holds only the number."""
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    in_use = {each.get("numFmtId") for each in styles.iterfind("{*}cellXfs/{*}xf")}
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        if each.get("numFmtId") in in_use:
            code = each.get("formatCode", "").replace("\\", "")
            yield from re.findall(_CURRENCY_OF_A_FORMAT, code)
            yield from currencies_in(re.sub(_CURRENCY_OF_A_FORMAT, " ", code))


def _broken_cells(
    archive: zipfile.ZipFile, part: str, name: str, size: _Size, lacking: re.Pattern[bytes]
) -> dict[int, list[tuple[int, str]]]:
    """By row: the errors and the formulas never worked out, which calamine gives as blanks."""
    broken: dict[int, list[tuple[int, str]]] = {}
    rest = b""
    with archive.open(part) as sheet:
        while block := sheet.read(1 << 22):
            whole, _, rest = (rest + block).rpartition(b"row>")
            places = _CELL.findall(whole)
            rows = [*(row for _, row in places), *_ROW.findall(whole)]
            letters = {letters for letters, _ in places}
            size.cells += max(len(places), whole.count(b"</c>"))
            size.reach(
                name,
                max(map(int, set(rows)), default=0),
                max(map(_column_number, letters), default=0) + 1,
            )
            if len(rest) > _MAX_ROW_BYTES:
                raise size.refusal(f"{_MAX_ROW_BYTES:,} bytes a row")
            for mark in lacking.finditer(whole):
                start = max(whole.rfind(tag, 0, mark.end()) for tag in (b"<c ", b"<x:c "))
                cell = _CELL.match(whole, start)
                # A formula may rightly give empty text.
                if cell and b't="str"' not in cell[0]:
                    text = _ERROR if b't="e"' in cell[0] else NOT_WORKED_OUT
                    broken.setdefault(int(cell[2]), []).append((_column_number(cell[1]), text))
    return broken


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1
