"""What every reader of a table gives: rows of text under the names that the caller knows."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from certification.core.wording import listed
from specs.errors import InputError

MAX_FIELD_LENGTH = 100_000
MAX_TITLE_ROWS = 100
ROWS_IN_A_RUN = 50
"""Of those that show what the unused columns hold."""

CUT = "the column in which the file may have been cut"
"""A cell that the reader adds to a last line that has no line break."""
SHIFTED = "it has not as many fields as the other rows, so its cells may have shifted"
"""A cell that the reader adds to such a line. If it cannot be read, none of it may be quoted."""
READERS_OWN = (CUT, SHIFTED)
UNUSED = "the unused column "
"""With a header, it names cells that are kept only to show whether they matter after all."""
NOT_WORKED_OUT = "(formula)"
"""The text of a cell whose workbook was saved without the formula's result."""

Samples = Mapping[str, Sequence[str]]
"""A few of a file's cells, by their header or their path in JSON."""


class NoTableError(InputError):
    """The file is sound, but has no table with the wanted columns."""


class Row(Struct, frozen=True):
    line: int
    cells: dict[str, str]
    problem: str = ""
    """Why it cannot be trusted as a row."""

    def from_the_file(self) -> dict[str, str]:
        """Those of its cells that are under the wanted columns."""
        own = (*READERS_OWN, UNUSED)
        return {column: text for column, text in self.cells.items() if not column.startswith(own)}


@dataclass(frozen=True)
class Wanted:
    column_of: Callable[[str], str | None]
    """The column that a header stands for, if any."""
    required: Collection[str]
    advice: str | Callable[[Samples], str]
    """What to do about a column that is not found."""
    paths: Mapping[str, str] = field(default_factory=dict)
    """In JSON: an expression for each of these columns, where no key of a row stands for it."""
    list_path: str | None = None
    """In JSON: the dotted path to the list of rows."""
    list_advice: str = "Keep only the list that has the rows."
    """What to do about a file that has several lists."""
    leave_out: Collection[str] = ()
    """The sheets that the user says hold no rows."""
    sheet_advice: str = "If it holds none, delete it."
    """What to do about a sheet that is not wanted."""
    amounts: Collection[str] = ()
    """In JSON: the columns in which a list is to be added up."""
    seeks_a_currency: bool = False
    """Whether a column that gives the currency is to be read under any header."""
    instead: Mapping[str, str] = field(default_factory=dict)
    """For a required column: another that will do in its place."""
    keeps: Callable[[Collection[str], Samples], Collection[str]] = lambda found, unused: ()
    """Given the columns that were found: the other headers whose cells are to be read too."""

    sees_unused: Callable[[Samples, Samples], None] = lambda unused, used: None
    """It is shown some runs of rows: their unused cells by header, and the others by column."""
    rows_to_glimpse: int = 0
    """About how many it is shown of a file, or of each block of a long one."""

    def score(self, headers: Sequence[str]) -> int:
        return len({self.column_of(header) for header in headers} - {None})

    def advise(self, samples: Samples) -> str:
        return self.advice if isinstance(self.advice, str) else self.advice(samples)

    def require(self, columns: Collection[str | None], source: str, samples: Samples) -> None:
        lacking = (name for name in self.required if name not in columns)
        if missing := [name for name in lacking if self.instead.get(name, name) not in columns]:
            found = listed((repr(header[:40]) for header in samples if header.strip()), most=30)
            raise NoTableError(
                f"{source} has no column for {listed(missing)}. It has {found or 'none'}."
                f" {self.advise(samples)}"
            )


def numeral(number: float) -> str:
    """A cell that its file typed as a number.

    With four places or more, its point cannot be taken to mark thousands, nor to show how the
    file's texts are written.
    """
    if isinstance(number, int) or (number.is_integer() and abs(number) <= 2**53):
        return str(int(number))
    # A spreadsheet shows 15 digits, and its sums are off beyond them.
    whole, point, fraction = f"{number:.15g}".partition(".")
    return whole + point + (fraction.ljust(4, "0") if fraction.isdigit() else fraction)


def field_too_long(source: str, line: int) -> InputError:
    return InputError(
        f"{source}, line {line}: a field is longer than the limit of {MAX_FIELD_LENGTH:,}"
        " characters. Is a quote left open?"
    )
