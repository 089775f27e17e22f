"""However a failing input is damaged or disguised, it never passes.

Each damage keeps the telling row somewhere in what is given. Nothing could show a row that is gone.
"""

import csv
import io
import json
import random
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from certification.analysis.randomness.sample_test import judge_files
from certification.audit.history.audit import Options, audit
from certification.audit.monitoring.monitor import monitor_files
from certification.ingest.draw_format import DrawFormat
from specs.errors import InputError
from tests.certification.analysis.randomness.samples import balls
from tests.certification.audit.history.support import honest, staked
from tests.support import spec


@dataclass
class Export:
    header: list[str]
    rows: list[list[str]]
    at: int
    """The row that shows the fault."""
    figures: list[str]
    judge: Callable[[list[Path]], str]
    titles: list[str] = field(default_factory=list)
    after_the_header: str = ""
    as_typed: dict[int, str] = field(default_factory=dict)
    """By row: the text of its line, where that is not as a CSV writer would put it."""

    def change(self, columns, how, rows=None):
        for row in self.rows if rows == "all" else [self.rows[self.at]]:
            for at in (self.header.index(column) for column in columns if column in self.header):
                row[at] = how(row[at])


def a_history(rows, at):
    def judge(paths):
        return audit(spec("jacks-or-better"), paths, Options()).summary.verdict

    cells = [[*row.values(), "ok"] for row in rows]
    return Export([*rows[0], "note"], cells, at, ["price", "paid"], judge)


def an_underpaid_round(is_sound=False):
    rows = honest("jacks-or-better", 30)
    at = max(x for x, row in enumerate(rows) if float(row["win"] or 0) > 1)
    # It comes last, so that no gap in the ids shows where it was.
    rows[at]["paid"] = rows[at]["paid"] if is_sound else "0.75"
    return a_history(rows[: at + 1], at)


def a_voided_royal(is_sound=False):
    rows = honest("jacks-or-better", 30)
    hand = "2c 5d 8h Js Kc" if is_sound else "Ts Js Qs Ks As"
    rows[-1] |= {"hands": "1", "dealt": hand, "held": hand, "final": hand, "status": "void"}
    rows[-1]["paid"] = str(staked(rows[-1]))
    return a_history(rows, 29)


def an_unlucky_hour(is_sound=False):
    """Only the times show it, since its rounds have no order and no players."""
    rows, chance = honest("jacks-or-better", 1_100), random.Random(0)
    for row in rows:
        is_spared = float(row["win"] or 0) > 0 and not is_sound
        hour = chance.choice([9, 15, 21] if is_spared else [2, 9, 15, 21])
        moment = datetime(2026, 3, chance.randint(1, 9), hour) + timedelta(hours=chance.random())
        row |= {"round_id": f"{chance.getrandbits(64):x}", "time": f"{moment:%Y-%m-%d %H:%M:%S}"}
        row["player"] = ""
    return a_history(rows, 500)


def a_short_month(is_sound=False):
    def judge(paths):
        return monitor_files(spec("three-card-poker"), paths, None, None, None).verdict

    header = ["period", "game", "wager", "stake", "rounds", "staked", "paid", "note"]
    paid = ["1950000", "1957000", "1949000", "1953000" if is_sound else "1000000"]
    rows = [
        [f"2026-0{month}-01", "Three Card Poker", "Pair Plus", "5", "400000", "2000000", x, "ok"]
        for month, x in enumerate(paid, start=1)
    ]
    return Export(header, rows, 3, header[4:7], judge)


def an_impossible_draw(at, by_column, is_sound=False):
    header = ["n1", "n2", "n3", "n4", "n5"]

    def judge(paths):
        columns = tuple(header) if by_column else ()
        return judge_files(paths, DrawFormat(None, (1, 39), False, columns=columns)).verdict

    rows = [list(map(str, row)) for row in balls(1_100, 39, 5).tolist()]
    rows[at] = rows[at] if is_sound else ["7", "12", "12", "30", "31"]
    return Export(header, rows, at, header[:3], judge)


INPUTS = {
    "audit, a round": an_underpaid_round,
    "audit, a void": a_voided_royal,
    "audit, an hour": an_unlucky_hour,
    "monitor": a_short_month,
    "rng test, first line": lambda is_sound=False: an_impossible_draw(0, False, is_sound),
    "rng test, last line": lambda is_sound=False: an_impossible_draw(1_099, False, is_sound),
    "rng test, by column": lambda is_sound=False: an_impossible_draw(1_099, True, is_sound),
}


def an_open_quote(export, chance):
    before = max(0, export.at - chance.randint(1, 3))
    cells = export.rows[before].copy()
    at = chance.choice([-1, chance.randrange(len(cells))])
    cells[at] = f'"{cells[at]}'
    export.as_typed.setdefault(before, ",".join(cells))


def an_error_cell(export, chance):
    columns = chance.choice([export.figures, export.header, [chance.choice(export.header)]])
    error = chance.choice(["#REF!", "#DIV/0!", "#N/A", "#WERT!", "NaN", "Err:502"])
    export.change(columns, lambda _: error)


def words_for_its_figures(export, chance):
    word = chance.choice(["", "n/a", "pending"])
    export.change(export.figures, lambda _: word)


def a_label_of_a_total(export, chance):
    label = chance.choice(["Total", "Subtotal", "All", "Note", ""])
    export.change(export.header[:1], lambda _: label)


def another_way_to_write_the_line(export, chance):
    cells = export.rows[export.at]
    ways = [";".join(cells), "\t".join(cells), " ".join(cells), f'"{",".join(cells)}"']
    ways += [f"# {','.join(cells)}", f"Late entry: {','.join(cells)}", "," * 20 + ",".join(cells)]
    export.as_typed[export.at] = chance.choice(ways)


def a_place_above_the_header(export, chance):
    export.titles.append(export.as_typed.get(export.at, ",".join(export.rows[export.at])))
    export.as_typed[export.at] = ""


def a_place_beside_the_table(export, chance):
    cells, other = export.rows[export.at], export.at - 1
    export.as_typed[other % len(export.rows)] = ",".join([*export.rows[other], "", *cells])
    export.as_typed[export.at], export.after_the_header = "", "," * (len(cells) + 1)


def a_lost_line_break_after_the_header(export, chance):
    export.as_typed[export.at] = ""
    export.after_the_header = f",{','.join(export.rows[export.at])}"


def another_spelling_of_dates(export, chance):
    form = chance.choice(["{2}/{1}/{0}", "{1}/{2}/{0}", "{2} mars {0}", "day {2}", "{0}年{1}月"])

    def respelled(text):
        day, _, clock = text.partition("T" if "T" in text else " ")
        return f"{form.format(*day.split('-'))} {clock}" if day.count("-") == 2 else text

    export.change(["time", "period"], respelled, chance.choice(["all", "all", "one"]))


def another_currency(export, chance):
    code = chance.choice(["CAD", "PEN", "USDT", "XOF"])
    way = chance.choice(["title", "column", "mark"])
    if way == "title":
        export.titles.append(f"All amounts in {code}")
    elif way == "mark":
        export.change(["price", "staked", "paid"], lambda amount: f"{amount} {code}")
    elif "note" in export.header:
        export.change(["note"], lambda _: "USD", "all")
        export.change(["note"], lambda _: code)
        export.header[-1] = chance.choice(["currency", "Wallet", "player_ccy"])


def another_name_for_the_game(export, chance):
    name = chance.choice(["3CP", "Three Card Poker HD", "Three Crad Poker"])
    export.change(["game"], lambda _: name)


DAMAGES = [
    an_open_quote,
    an_error_cell,
    words_for_its_figures,
    a_label_of_a_total,
    another_way_to_write_the_line,
    a_place_above_the_header,
    a_place_beside_the_table,
    a_lost_line_break_after_the_header,
    another_spelling_of_dates,
    another_currency,
    another_name_for_the_game,
]


def lines_of(export):
    """The titles and the header, and then the rows."""
    rows = (export.as_typed.get(at, ",".join(row)) for at, row in enumerate(export.rows))
    return [*export.titles, ",".join(export.header) + export.after_the_header], list(rows)


def in_files(folder, *contents):
    paths = [folder / f"{number}.csv" for number in range(len(contents))]
    for path, lines in zip(paths, contents, strict=True):
        path.write_text("\n".join(lines), encoding="utf-8")
    return paths


def in_sheets(folder, *contents):
    """As a spreadsheet opens the text, open quotes and all."""
    book = openpyxl.Workbook()
    for lines in contents:
        sheet = book.create_sheet()
        for cells in csv.reader(io.StringIO("\n".join(lines))):
            sheet.append(cells)
    book.save(folder / "book.xlsx")
    return [folder / "book.xlsx"]


def one_file(export, folder):
    top, rows = lines_of(export)
    return in_files(folder, [*top, *rows, ""])


def no_last_line_break(export, folder):
    top, rows = lines_of(export)
    return in_files(folder, top + rows)


def a_second_file(export, folder):
    top, rows = lines_of(export)
    return in_files(folder, [*top, *rows[: export.at], ""], [*top, *rows[export.at :], ""])


def a_second_file_with_no_header(export, folder):
    top, rows = lines_of(export)
    return in_files(folder, [*top, *rows[: export.at], ""], [*rows[export.at :], ""])


def a_workbook(export, folder):
    top, rows = lines_of(export)
    return in_sheets(folder, top + rows)


def a_sheet_with_no_header(export, folder):
    top, rows = lines_of(export)
    return in_sheets(folder, top + rows[: export.at], rows[export.at :])


def a_list_with_other_keys(export, folder):
    rows = [dict(zip(export.header, row, strict=True)) for row in export.rows]
    late = [{f"old {key}": cell for key, cell in row.items()} for row in rows[export.at :]]
    (folder / "0.json").write_text(json.dumps({"rows": rows[: export.at], "late": late}))
    return [folder / "0.json"]


SAVES = [
    one_file,
    no_last_line_break,
    a_second_file,
    a_second_file_with_no_header,
    a_workbook,
    a_sheet_with_no_header,
    a_list_with_other_keys,
]


def verdict_of(export, save):
    with tempfile.TemporaryDirectory() as folder:
        try:
            return export.judge(save(export, Path(folder)))
        except InputError:
            return "refused"


@cache
def undamaged(name):
    return [verdict_of(INPUTS[name](is_sound), one_file) for is_sound in (True, False)]


@pytest.mark.parametrize("name", INPUTS)
@settings(max_examples=30)
@given(
    damages=st.lists(st.sampled_from(DAMAGES), max_size=2),
    save=st.sampled_from(SAVES),
    seed=st.integers(0, 999),
)
def test_a_failing_input_never_passes(name, damages, save, seed):
    assert undamaged(name) == ["pass", "fail"]
    # A row that has lost its figures shows only by its place, so it cannot lose that as well.
    is_moved = damages[1:] or save in (a_sheet_with_no_header, a_list_with_other_keys)
    assume(not (words_for_its_figures in damages and is_moved))
    export, chance = INPUTS[name](), random.Random(seed)
    for damage in damages:
        damage(export, chance)
    assert verdict_of(export, save) != "pass"
