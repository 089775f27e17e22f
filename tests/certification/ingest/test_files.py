import gzip
import json
import re
import uuid
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest

from certification.ingest.cell_batch import texts_of
from certification.ingest.times import Times, in_utc
from certification.ingest.values import UnreadableError, number
from game.cards import parse_cards
from tests.certification.audit.history.support import failures, honest, written

AMOUNTS = ("price", "jackpot_meter", "win", "paid")
CARDS = ("dealt", "held", "final", "doubles")


def rows_with_a_fault():
    rows = honest("deuces-wild")
    rows[20]["paid"] = "1234.50"
    return rows


def changed(change, columns):
    return [row | {x: change(row[x]) for x in columns if x in row} for row in rows_with_a_fault()]


def text_of(rows, **dialect):
    return Path(written(rows, **dialect)).read_text(dialect.get("encoding", "utf-8"))


def european(amount, thousands):
    return f"{Decimal(amount):,}".replace(",", "_").replace(".", ",").replace("_", thousands)


def as_workbook(edit=lambda sheet: None):
    book, rows = openpyxl.Workbook(), rows_with_a_fault()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Rounds")
    for cells in ([], [None, "Export"], [None, *rows[0]]):
        sheet.append(cells)
    for row in rows:
        typed = {x: float(row[x]) for x in (*AMOUNTS, "round_id", "hands") if x in row}
        sheet.append(
            [None, *(row | typed | {"time": datetime.fromisoformat(row["time"][:-1])}).values()]
        )
    edit(sheet)
    book.save("book.xlsx")
    return Path("book.xlsx").read_bytes()


def as_objects():
    return [
        row
        | {
            "paid": float(row["paid"]),
            "held": row["held"].split(),
            "doubles": row["doubles"] or None,
        }
        | {"final": [hand.split() for hand in row["final"].split("|")]}
        for row in rows_with_a_fault()
    ]


def outcome(cardcert, content, mapping=None):
    Path("saved").write_bytes(content if isinstance(content, bytes) else content.encode())
    Path("map.json").write_text(json.dumps(mapping or {}))
    return cardcert("audit", "deuces-wild", "saved", "--map", "map.json", "--json")


def assert_read_rightly(run, round_id="21"):
    rows, result = rows_with_a_fault(), run.json
    assert [(number, cause) for number, cause, _ in failures(result)] == [(round_id, "paid")]
    assert (result["rounds"], result["unreadable"]) == (60, 0)
    assert result["paid_minor"] == 100 * sum(
        Decimal(x["paid"]) for x in rows if x["status"] != "void"
    )


WAYS = {
    "tabs in UTF-16": lambda: text_of(rows_with_a_fault(), delimiter="\t").encode("utf-16"),
    "UTF-16 with no mark": lambda: text_of(rows_with_a_fault()).encode("utf-16-le"),
    "pipes": lambda: text_of(rows_with_a_fault(), delimiter="|"),
    "old line ends": lambda: text_of(rows_with_a_fault()).replace("\n", "\r"),
    "gzip": lambda: gzip.compress(text_of(rows_with_a_fault()).encode("utf-8-sig")),
    "pounds in cp1252": lambda: text_of(changed(lambda x: f"£{Decimal(x):,}", AMOUNTS)).encode(
        "cp1252"
    ),
    "German": lambda: (
        "sep=;\n" + text_of(changed(lambda x: european(x, "."), AMOUNTS), delimiter=";")
    ),
    "French": lambda: text_of(changed(lambda x: european(x, "\u202f") + " £", AMOUNTS)),
    "Swiss": lambda: text_of(changed(lambda x: f"{Decimal(x):,}".replace(",", "'"), AMOUNTS)),
    "suit symbols": lambda: text_of(
        changed(lambda x: x.replace("T", "10").replace("h", "♥").upper(), CARDS)
    ),
    "no separators": lambda: text_of(changed(lambda x: x.replace(" ", ""), CARDS)),
    "suit first": lambda: text_of(
        changed(lambda x: re.sub(r"(\w)(\w)", r"\2\1", x).upper(), CARDS)
    ),
    "titles and totals": lambda: (
        "History, all players\n\n,,\n"
        + text_of(rows_with_a_fault()).replace("\n3,", "\n,,,\n3,")
        + "Total,,,,,,,,,,,99.00,\nPrinted on Monday\n"
    ),
    "headers": lambda: text_of(
        [
            {"Note": "a\nb"}
            | {f" {x.upper().replace('_', ' ')} (GBP)": y for x, y in reversed(row.items())}
            for row in rows_with_a_fault()
        ]
    ),
    "workbook": as_workbook,
    "JSON": lambda: json.dumps(as_objects(), indent=1),
    "JSON in a wrapper": lambda: json.dumps(
        {"games": [{"name": "Deuces"}], "data": {"rounds": as_objects()}}
    ),
    "JSON Lines": lambda: "\n".join(map(json.dumps, as_objects())),
}


@pytest.mark.parametrize("way", WAYS)
def test_however_it_was_saved(cardcert, way):
    assert_read_rightly(outcome(cardcert, WAYS[way]()))


def test_random_ids_are_not_taken_for_a_series(cardcert):
    rows = changed(lambda x: str(uuid.uuid5(uuid.NAMESPACE_OID, x)), ["round_id"])
    assert_read_rightly(outcome(cardcert, text_of(rows)), rows[20]["round_id"])


def numbered(text):
    return re.sub(
        r"\w\w",
        lambda x: str(1 + parse_cards(x[0])[0].suit * 13 + (parse_cards(x[0])[0].rank - 1) % 13),
        text,
    )


def a_row_per_hand():
    return [
        row | {"final": hand, "paid": "0" if place else row["paid"]}
        for row in rows_with_a_fault()
        for place, hand in enumerate(row["final"].split("|"))
    ]


@pytest.mark.parametrize(
    ("save", "mapping"),
    [
        (
            lambda: text_of(rows_with_a_fault()).replace("round_id", "Game No"),
            {"columns": {"round_id": "game no"}},
        ),
        (
            lambda: text_of(changed(lambda x: str(int(Decimal(x) * 100)), AMOUNTS)),
            {"amounts": "minor"},
        ),
        (
            lambda: text_of(changed(numbered, CARDS)),
            {"cards": {"first": 1, "by": "suit", "ranks": "A23456789TJQK", "suits": "cdhs"}},
        ),
        (lambda: text_of(a_row_per_hand()), {"row_per_hand": {"summed": ["paid"]}}),
    ],
)
def test_what_needs_a_mapping_is_refused_by_name_until_it_has_one(cardcert, save, mapping):
    refused = outcome(cardcert, save())
    assert (refused.code, f'"{next(iter(mapping))}"' in refused.err) == (2, True)
    assert_read_rightly(outcome(cardcert, save(), mapping))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda line: line[:25], "fields"),
        (lambda line: "5", "field"),
        (lambda line: line + ",surplus", "fields"),
        (lambda line: line.replace("complete", "pending"), '"statuses"'),
        (lambda line: line.rsplit(",", 2)[0] + ",,complete", "paid: it is blank"),
        (lambda line: line.rsplit(",", 2)[0] + ",#REF!,complete", "not a number"),
        (lambda line: line.replace(",P", ',"P'), "quote"),
    ],
)
def test_an_unreadable_row_is_named_and_is_no_pass(cardcert, spoil, words):
    lines = text_of(honest("deuces-wild")).splitlines()
    lines[5] = spoil(lines[5])
    run = outcome(cardcert, "\n".join(lines))
    first = run.json["findings"][0]
    assert (run.code, first["line"], words in first["message"]) == (3, 6, True)


@pytest.mark.parametrize("cell", ["#DIV/0!", "=1+1"])
def test_a_workbook_s_error_is_not_taken_for_a_blank(cardcert, cell):
    result = outcome(cardcert, as_workbook(lambda sheet: sheet.cell(9, 11, cell))).json
    assert (result["findings"][0]["line"], "win" in result["findings"][0]["message"]) == (9, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("save", "words"),
    [
        (lambda: "", "empty"),
        (lambda: bytes(range(256)) * 9, "not a table"),
        (lambda: b"PK\x03\x04 and no more", "XLSX"),
        (lambda: as_workbook(lambda sheet: sheet.cell(1_000_000, 16_000, "far")), "limit"),
        (lambda: text_of(changed(lambda x: "x" * 110_000, ["player"])[:2]), "limit"),
        (lambda: text_of(rows_with_a_fault()) + "," * 2_000_000, "limit"),
        (
            lambda: gzip.compress(
                text_of(rows_with_a_fault()).encode() + (b" " * 999 + b"\n") * 70_000
            ),
            "limit",
        ),
        (lambda: json.dumps(as_objects())[:-900], "not JSON"),
        (lambda: '[{"round_id": 1, "paid": ' + "[" * 100_000, "nested"),
        (lambda: text_of(rows_with_a_fault()).replace("player", "Paid", 1), "could each be paid"),
    ],
)
def test_what_cannot_be_read_is_refused(cardcert, save, words):
    run = outcome(cardcert, save())
    assert (run.code, words in run.err) == (2, True)


def test_a_header_alone_is_inconclusive(cardcert):
    assert outcome(cardcert, text_of(rows_with_a_fault()).splitlines()[0]).code == 3


def test_an_amount_with_two_meanings_needs_the_file_s_decimal_mark():
    assert (number("1,250", "."), number("1,250", ","), number("0,250", None)) == (1250, 1.25, 0.25)
    assert (number("(£5.00)", None), number("£ -", None), number("1.234.567", None)) == (
        -5,
        0,
        1234567,
    )
    for text in ("1,250", "1.2.3", "12,34.50", "1 2", "five", "1e99"):
        with pytest.raises(UnreadableError):
            number(text, None)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14T21:00:25+01:00",
        "2026/03/14 21:00",
        "14/03/2026 21:00:25",
        "3/14/26 9:00 PM",
        "14.03.2026, 21:00",
        "14-Mar-2026 21:00",
        "March 14, 2026 9:00:25 pm",
        "Sat Mar 14 21:00:25 2026",
        "20260314210025",
        "1773522025",
        "1773522025000",
        "46095.8753",
    ],
)
def test_the_usual_spellings_of_a_time(text):
    assert times_in(text)[0].replace(second=0, microsecond=0) == datetime(2026, 3, 14, 21)


def times_in(*texts, order=None):
    times = Times.of(texts_of(texts)).read(order)
    return None if times is None else times.view("datetime64[us]").tolist()


def test_day_and_month_are_told_apart_by_the_whole_file_or_not_at_all():
    first, later = "03/04/2026 09:00", "03/24/2026 09:00"
    assert times_in(first) is None
    assert times_in(first, order="day_first")[0].month == 4
    assert times_in(first, later)[0].month == 3


def test_a_time_keeps_its_fraction_and_its_zone():
    times = Times.of(texts_of(["2026-03-14T21:00:25.5+01:30", "2026-03-14 19:30:25.5Z"]))
    one, other = in_utc(times.read(None), times.zone_minutes).view("datetime64[us]").tolist()
    assert one == other == datetime(2026, 3, 14, 19, 30, 25, 500_000)
