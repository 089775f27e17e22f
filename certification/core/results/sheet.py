"""How a spec stands to its rule sheet, for the report to print."""

from typing import Literal

from msgspec import Struct

from specs.model import Basis


class CitedValue(Struct, kw_only=True):
    """A pay, limit or declared return, beside the sheet's own words."""

    path: str
    what: str
    value: str
    basis: Basis
    sheet_lines: tuple[int, ...]
    words: str
    found: bool
    note: str = ""
    """Why it was not found, or need not be."""


class Unruled(Struct, kw_only=True):
    """Lines of the sheet, or a rule, that the spec sets aside."""

    sheet_lines: tuple[int, ...]
    words: str
    """Empty for lines of a sheet that was not given."""
    why: str
    rule: str = ""


class SheetRecord(Struct, kw_only=True):
    name: str
    sha256: str
    kind: Literal["text", "pdf", "word"]
    text_file: str = ""
    """Where the evidence keeps the text, whose lines are the ones cited."""
    pictures: int
    lines_moved: int
    """Against the edition that the spec was written from."""
    values: list[CitedValue]
    headings: dict[int, str]
    """By number: the lines that nothing cites, since they were taken to say nothing."""
