"""The one test of whether a line that is no row of its table is plainly no data.

It looks at the text alone, so it holds however the line was delimited, quoted or shifted.
"""

import re
from collections.abc import Iterable, Sequence

ERROR_CELL = re.compile(r"#[^\W\d][\w/]*[!?]|#(?:N/A|NV|ERROR)\b|\bErr:[0-9]+|\b(?i:nan)\b")
"""What a spreadsheet or a program writes in place of a value, in any language: #REF!, #WERT!."""
TOTAL = re.compile(r"\b((grand|sub)[ -]?)?(tota(l|ls|le|al)|sum|summe|gesamt\w*|ytd)\b", re.I)
"""How a row says that it is a total. That it is one shows only when it adds up."""

_VALUES_IN_A_ROW = 3
"""The fewest that a round or a period's totals can be written with."""

_DATE_OR_RANGE = r"[0-9]+(?:[-/:][0-9]+)+[\w:.+-]*|[0-9]{1,2}\.[0-9]{1,2}\.[0-9]+"
_CURRENCY_CODE = r"[A-Z]{3,4}(?<![A-Z]{5})(?!\w)(?:(?<=[0-9] ...)|(?<=[0-9] ....)|(?= ?[0-9]))"
# After a comma, further commas more likely divide fields than thousands.
_NUMBER = r"(?<!,)[0-9]{1,3}(?:[,.'\s][0-9]{3})+(?:[.,][0-9]{1,2})?|[0-9]+(?:\.[0-9]+)?"
_CARD = r"(?i:(?:10|[2-9tjqka])[cdhs♣♦♥♠])"
_WORD = r"[^\W\d_]{2,}(?!\w|-\S{0,40}[0-9])"
_TOKEN = re.compile(
    rf"{_DATE_OR_RANGE}|{_CURRENCY_CODE}"
    rf"|(?P<value>{ERROR_CELL.pattern}|(?:{_NUMBER}|{_CARD}+)(?!\w))"
    rf"|(?P<word>{_WORD})"
    r'|\w+|[,;|\t\n]|":'
)


def could_hold_data(cells: Iterable[str], least: int = 2, enough: int = _VALUES_IN_A_ROW) -> bool:
    """Whether it has `enough` values, or else `least` values and not one word.

    A value is a number, a card or an error cell. One that stands by itself among words, as in
    "Page 1 of 3", belongs to the sentence and does not count. Nor does a date.
    """
    kinds = [None, *(token.lastgroup for token in _TOKEN.finditer("|".join(cells))), None]
    values = 0
    for before, kind, after in zip(kinds, kinds[1:], kinds[2:], strict=False):
        if kind == "value" and ("word" not in (before, after) or "value" in (before, after)):
            values += 1
    return values >= enough or (values >= least and "word" not in kinds)


def is_blank(cell: str) -> bool:
    """A dash counts as blank. So do a rule, a code fence and the old mark of a file's end."""
    return not cell.strip(" \t-\u2013\u2014=_*~+.|`\x1a")


def is_a_figure(cell: str) -> bool:
    """Whether it stands for an amount or a count, as a percentage does not."""
    return bool(re.search("[0-9]", cell) and "%" not in cell) or bool(ERROR_CELL.search(cell))


def has_a_value(cells: Iterable[str]) -> bool:
    """Whether any one cell is a value and nothing else."""
    return any(could_hold_data([cell], least=1) for cell in cells)


def is_a_remark(cells: Sequence[str]) -> bool:
    """Among a table's rows, a line must also open with words. A lone id or date is a row's."""
    first = next((cell for cell in cells if re.search(r"\w", cell)), None)
    if first is None:
        return all(map(is_blank, cells))
    has_words = any(token.lastgroup == "word" for token in _TOKEN.finditer(first))
    return has_words and not could_hold_data(cells)


def rows_taken_in(cells: Iterable[str], is_a_misfit: bool = False) -> int:
    """How many rows an open quote has taken in. A note or a list of hands takes in none."""
    lost = 0
    for cell in cells:
        if "\n" in cell and not re.fullmatch(rf"(?:{_CARD}|[\s,|]|Jk)*", cell):
            lines = cell.strip().split("\n")
            if is_a_misfit or any(could_hold_data([line]) for line in lines):
                lost += len(lines) - 1
    return lost
