"""Whether the lines that a pay cites give that pay, and no other."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from certification.core.wording import listed
from certification.rules.sheets.numbers import NumberReader
from certification.rules.sheets.pay_rows import PayRow, pay_rows
from certification.rules.sheets.reading import SheetText
from specs.model import PayLine
from specs.pays import JACKPOT, as_figure, column_of, exact_pay

Figure = Fraction | str
_RENAMES = re.compile(r"\b(jokers?|wilds?|deuces?|mini|\w+[ -]card)\b", re.IGNORECASE)
_AS_USUAL = "as usual"


@dataclass(frozen=True)
class _Due:
    """What a line pays at one bet."""

    coins: int
    each: Figure
    in_all: Figure


def pay_faults(
    table: Sequence[PayLine], coins: Sequence[int], sheet: SheetText, reader: NumberReader
) -> list[str]:
    """For each line: what its citation shows in place of its pay, or nothing if they agree."""
    rows = [_cited_rows(line, sheet, reader) for line in table]
    own = [_about(line, each) for line, each in zip(table, rows, strict=True)]
    by_coins = _has_coin_columns([row for each in own for row in each])
    layouts = [
        {layout for row in each for layout in _layouts(row, _dues(line, coins), by_coins)}
        for line, each in zip(table, own, strict=True)
    ]
    # A table is laid out one way throughout. So one mistyped pay cannot hide in another column.
    votes = Counter(layout for each in layouts for layout in each)
    layout = max([_AS_USUAL, *sorted(votes)], key=votes.__getitem__)
    if 2 * votes[layout] <= len(table) or len(table) < 3:
        layout = _AS_USUAL
    orders = [
        {order for row in each for order in _orders(row, _dues(line, coins))}
        for line, each in zip(table, own, strict=True)
    ]
    usual = Counter(order for each in orders for order in sorted(each)).most_common(1)
    faults = []
    for line, every, mine, fits, order in zip(table, rows, own, layouts, orders, strict=True):
        if order and usual[0][0] not in order:
            faults.append(f"its row is not laid out as the others are: {usual[0][0]}")
        elif layout in fits or _is_the_jackpot(line, mine):
            faults.append("")
        else:
            faults.append(_fault(line, every, mine))
    return faults


def _cited_rows(line: PayLine, sheet: SheetText, reader: NumberReader) -> list[PayRow]:
    """A row may run over several lines, so they are also read as one."""
    texts = [sheet.line(number) for number in line.sheet_lines]
    rows = [row for text in texts for row in pay_rows(text, reader)]
    if len(texts) > 1 and not any(row.name and row.pays for row in rows):
        joined = pay_rows("  ".join(texts), reader)
        has_prose = any(row.says_more for row in joined)
        return joined + rows if has_prose else joined
    return rows


def _about(line: PayLine, rows: Sequence[PayRow]) -> list[PayRow]:
    """The rows that name its hand. Failing those, any that could be describing it."""
    named = [row for row in rows if row.name and row.name.could_be(line.when)]
    if any(row.pays for row in named):
        return named

    def could_describe(row: PayRow) -> bool:
        """More words can make a name another, as with four aces and the joker."""
        is_renamed = _RENAMES.search(row.words) or line.text.lower() in row.words.lower()
        return row.name is None or (row.says_more and bool(is_renamed))

    return named + [row for row in rows if could_describe(row)]


def _dues(line: PayLine, coins: Sequence[int]) -> list[_Due]:
    dues = []
    for count in coins:
        if column_of(line.pay, count) == JACKPOT:
            dues.append(_Due(count, JACKPOT, JACKPOT))
        else:
            dues.append(_Due(count, exact_pay(line.pay, count), exact_pay(line.pay, count) * count))
    return dues


def _has_coin_columns(rows: Sequence[PayRow]) -> bool:
    wide = [[pay.value or 0 for pay in row.pays] for row in rows if len(row.pays) > 1]
    in_step = [
        pays for pays in wide if sorted(pays)[1] == 2 * min(pays) or max(pays) >= 3 * min(pays)
    ]
    return 2 * len(in_step) > len(wide)


def _layouts(row: PayRow, dues: list[_Due], by_coins: bool) -> Iterator[str]:
    printed = row.values()
    if not printed:
        return
    if len(printed) > 1 and len({due.each for due in dues}) == 1:
        pay = dues[0].each
        if by_coins and len(dues) == 1 and isinstance(pay, Fraction):
            dues = [_Due(count, pay, pay * count) for count in range(1, len(printed) + 1)]
        elif not by_coins:  # Its columns are other editions of the table.
            yield from (f"column {n}" for n, each in enumerate(printed) if each == pay)
    in_all, each = [due.in_all for due in dues], [due.each for due in dues]
    if len(printed) == 1:
        if set(each) == set(printed):
            yield _AS_USUAL
        if len(set(each)) == 1 and printed == in_all[-1:]:
            yield "at the most coins"
    elif len(printed) == len(dues) > 2:
        if any(_orders(row, dues)):
            yield _AS_USUAL
    elif _gives_each_rate(row, dues):
        yield _AS_USUAL


def _orders(row: PayRow, dues: list[_Due]) -> Iterator[str]:
    """The ways in which a row with a column for each coin gives these pays."""
    ways = {
        "the whole win": [due.in_all for due in dues],
        "the win for each coin": [due.each for due in dues],
    }
    for way, figures in ways.items() if len(dues) > 2 else ():
        if row.values() == figures:
            yield f"{way}, from the fewest coins up"
        if row.values() == figures[::-1]:
            yield f"{way}, from the most coins down"


def _gives_each_rate(row: PayRow, dues: list[_Due]) -> bool:
    """As in "250 a coin, or 4,000 with five": the first pay, and each bet at which it changes."""
    printed = set(row.values())
    explained = printed <= {figure for due in dues for figure in (due.each, due.in_all)}
    for due in dues:
        is_named = due is dues[-1] or due.coins in row.coins
        is_given = due.each == dues[0].each or due.in_all in printed
        explained &= is_given or (is_named and due.each in printed)
    return explained and dues[0].each in printed


def _is_the_jackpot(line: PayLine, rows: Sequence[PayRow]) -> bool:
    """That is no number, and a sheet may give its floor beside it."""
    return line.pay == JACKPOT and any(
        JACKPOT in row.values() and not any(x.value and not x.is_money for x in row.pays)
        for row in rows
    )


def _fault(line: PayLine, every: Sequence[PayRow], own: Sequence[PayRow]) -> str:
    if not line.sheet_lines:
        return "cites no line"
    if every and not own:
        return "cites a line that is about another hand"
    printed = next((row.values() for row in own if row.pays), [])
    figures = [as_figure(x) if isinstance(x, Fraction) else f"the {x}" for x in printed]
    return f"the sheet gives {listed(figures)}" if figures else "the sheet gives no pay there"
