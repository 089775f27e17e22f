"""What an audit makes of all that is no round, and of data that it is given and cannot use."""

import json
import random
import sqlite3
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from certification.audit.settling import fault_store
from certification.certify.selftest.bulk import Rig
from tests.certification.audit.fairness import exports
from tests.certification.audit.history.support import (
    audited,
    failures,
    honest,
    message_of,
    said,
    staked,
    without,
    written,
)

GAME = "jacks-or-better"
COLUMNS = ("round_id", "time", "price", "hands", "dealt", "held", "final", "paid")


def rounds(count=30):
    complete = [row for row in honest(GAME, count + 10) if row["status"] == "complete"][:count]
    rows = [{x: row[x] for x in COLUMNS} | {"paid": row["win"]} for row in complete]
    return [row | {"round_id": str(number)} for number, row in enumerate(rows, start=1)]


def total(rows, label="Total", off_by=0):
    paid = sum(Decimal(row["paid"]) for row in rows) + off_by
    return dict.fromkeys(COLUMNS, "") | {"round_id": label, "paid": str(paid)}


def as_text(cardcert, text, *options):
    Path("history.txt").write_text(text, encoding="utf-8")
    return audited(cardcert, GAME, "history.txt", *options)


def text_of(rows):
    return Path(written(rows)).read_text()


@pytest.mark.parametrize(
    ("lay_out", "code"),
    [
        (lambda x: [*x, total(x)], 0),
        (lambda x: [total(x, ""), *x], 0),
        (lambda x: [*x[:9], total(x[:9], "Subtotal"), *x[9:], total(x[9:], "Sum"), total(x)], 0),
        (lambda x: [*x, total([], "Total rounds", off_by=30)], 0),
        (lambda x: [*x, total(x, off_by=Decimal("0.01"))], 3),
        (lambda x: [*x[:20], total(x)], 3),
        (
            lambda x: [
                *x,
                dict.fromkeys(COLUMNS, "-") | {"round_id": "Razem", "paid": total(x)["paid"]},
            ],
            0,
        ),
        (lambda x: [*x, total([])], 3),
        (lambda x: [*x, total([], "Total rounds") | {"time": "30", "paid": ""}], 0),
        (lambda x: [*x, total([], "Total rounds") | {"time": "31", "paid": ""}], 3),
        (lambda x: [*x, total([], f"Total paid: {total(x, off_by=5)['paid']}") | {"paid": ""}], 3),
        (lambda x: [*x, total(x) | {"paid": "#REF!"}], 3),
    ],
)
def test_a_total_is_passed_over_only_if_it_adds_up(cardcert, lay_out, code):
    run = audited(cardcert, GAME, lay_out(rounds()))
    assert run.code == code
    assert ("totals that add up" in " ".join(run.json["notes"])) == (code == 0)


def test_a_formula_that_was_never_worked_out_is_no_total_of_nothing(cardcert):
    with xlsxwriter.Workbook("book.xlsx") as book:
        sheet = book.add_worksheet()
        for at, cells in enumerate([COLUMNS, *map(dict.values, rounds())]):
            sheet.write_row(at, 0, list(cells))
        sheet.write_row(31, 0, ["Total", *[None] * 6, "=SUM(H2:H31)"])
    assert audited(cardcert, GAME, "book.xlsx").code == 0


@pytest.mark.parametrize(("last", "code"), [("\x1a", 0), ("-----,-----", 0), ("\0" * 40, 3)])
def test_a_last_line_with_no_word_in_it(cardcert, last, code):
    assert as_text(cardcert, text_of(rounds()) + last).code == code


def test_a_note_among_the_rounds_loses_none_of_them(cardcert):
    """The first batch is then short, and the next has a column more."""
    rows = honest(GAME, 2_100)
    lines = [json.dumps(row) for row in without(rows[:2_050], "staked")]
    lines += [json.dumps(row | {"staked": str(staked(row))}) for row in rows[2_050:]]
    lines.insert(5, json.dumps(dict.fromkeys(rows[0], "") | {"round_id": "Shift change"}))
    assert as_text(cardcert, "\n".join(lines), "--forced").json["rounds"] == 2_100


@pytest.mark.parametrize(
    ("other", "code"),
    [
        ([["Read me"], ["Exported", "2026-03-01"], ["Rounds", 30], ["Page 1 of 1"]], 0),
        ([["Hand", "1 coin", "2 coins", "3 coins"], ["Flush", 6, 12, 18]], 3),
        ([["round_id", "paid"], [31, "5.00"]], 3),
        ([["All amounts in Canadian dollars"]], 2),
    ],
)
def test_another_sheet_is_passed_over_only_if_it_is_plainly_no_data(cardcert, other, code):
    book, rows = openpyxl.Workbook(), rounds()
    for cells in other:
        book.active.append(cells)
    sheet = book.create_sheet("Rounds")
    for cells in (COLUMNS, *map(dict.values, rows)):
        sheet.append(list(cells))
    book.save("book.xlsx")
    assert audited(cardcert, GAME, "book.xlsx").code == code


def test_an_unread_sheet_accuses_nobody_of_the_rounds_that_it_holds(cardcert):
    book, rows = openpyxl.Workbook(), [list(row.values()) for row in rounds()]
    for sheet, some in (
        (book.active, [COLUMNS, *rows[:9], *rows[12:]]),
        (book.create_sheet(), rows[9:12]),
    ):
        for cells in some:
            sheet.append(cells)
    book.save("book.xlsx")
    result = audited(cardcert, GAME, "book.xlsx").json
    assert (said(result, "fail"), said(result, "inconclusive")) == ([], ["unreadable"])


@pytest.mark.parametrize(
    ("around", "code"),
    [
        (lambda x: {"meta": {"page": 1, "per_page": 50, "total": 30}, "rounds": x}, 0),
        (lambda x: [{"n": 1, "a": 2, "b": 3, "rounds": some} for some in ([], x)], 0),
        (lambda x: {"rounds": x[:29], "last": x[29]}, 0),
        (lambda x: {"rounds": x[:29], "late": [list(x[29].values())]}, 3),
        (lambda x: {"rounds": x[:29], "late": {"30": {"stake": 1, "win": 0, "lines": 5}}}, 3),
        (lambda x: [{"no": 0, "stake": 1, "win": 0}, *x], 3),
    ],
)
def test_the_rest_of_a_json_document(cardcert, around, code):
    run = as_text(cardcert, json.dumps(around(rounds())))
    assert run.code == code
    assert code or run.json["rounds"] == 30


@pytest.mark.parametrize(
    ("title", "named"),
    [
        ("Export for ALL players of Euro Casino, in real play", ""),
        ("Amounts in US dollars (USD), limits $1 to $25", ""),
        ("Currency,Dollars", ""),
        ("Figures in brackets are refunds", ""),
        ("Token: SOL", "SOL"),
        ("All amounts in Gold Coins", "Gold Coins"),
        ("Montants en euros", "euros"),
        ("Currency: GC", "GC"),
        ("Sums in euros", "euros"),
        ("PEN wallet export", "PEN"),
        ("Figures are in mBTC", "mBTC"),
        ("Peruvian soles", "peruvian soles"),
        ("Stakes from ₫5,000", "₫"),
    ],
)
def test_any_currency_in_a_title_is_noticed(cardcert, title, named):
    # A dollar sign could be any of several dollars, and so it settles nothing.
    rows = [row | {"paid": f"${row['paid']}"} for row in rounds(5)]
    run = as_text(cardcert, f"{title}\n{text_of(rows)}")
    assert (run.code, f"names '{named}'" in run.err) == ((2, True) if named else (0, False))


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda row: row | {"asset": "BTC"}, "BTC"),
        (lambda row: row | {"Currency Used": "Euro"}, "EUR"),
        (lambda row: row | {"wallet_currency": "sweeps"}, "SWEEPS"),
        (lambda row: row | {"paid": f"{row['paid']} USDC"}, "USDC"),
        (lambda row: without([row], "paid")[0] | {"Paid (FUN)": row["paid"]}, "FUN"),
    ],
)
def test_any_currency_in_the_rows_is_noticed(cardcert, change, code):
    result = audited(cardcert, GAME, list(map(change, rounds(5)))).json
    assert f"5 rounds in {code}" in message_of(result, "currency")


@pytest.mark.parametrize(("code", "decimals"), [("XOF", 0), ("LYD", 3), ("PEN", 2)])
def test_minor_units_are_those_of_iso_4217(cardcert, code, decimals):
    row = rounds(1)[0] | {"price": "1", "paid": "0", "currency": code}
    (other,) = audited(cardcert, GAME, [row]).json["other_currencies"]
    assert other["staked_minor"] == int(row["hands"]) * 10**decimals


@pytest.mark.parametrize("last", ["paid", "final", "price", "round_id", "hands"])
def test_a_file_that_is_cut_in_its_last_cells_accuses_nobody(cardcert, last):
    rows = rounds(12)
    rows[-1] |= dict.fromkeys(("dealt", "held", "final"), "Kc Kd Kh 7s 7c")
    rows[-1] |= {"price": "0.25", "hands": "1", "paid": "2.25"}
    rows = [{x: row[x].removesuffix(".00") for x in sorted(row, key=last.__eq__)} for row in rows]
    text = text_of(rows)
    assert as_text(cardcert, text).code == 0
    for length in range(len(text) - 18, len(text)):
        assert as_text(cardcert, text[:length]).code in (0, 3), text[length - 20 : length]


@pytest.mark.parametrize("paid", ["999", "0.00"])
def test_a_last_round_that_no_cut_explains_fails_without_its_line_break(cardcert, paid):
    rows = [row | {"paid": row["paid"].removesuffix(".00")} for row in rounds()]
    last = max(at for at, row in enumerate(rows) if float(row["paid"]))
    rows[last]["paid"] = paid
    run = as_text(cardcert, text_of(rows[: last + 1]).rstrip())
    assert [fault[:2] for fault in failures(run.json)] == [(str(last + 1), "paid")]


def test_a_column_that_the_export_lacks_narrows_the_pass(cardcert):
    run = audited(cardcert, GAME, without(rounds(), "time"))
    assert (run.code, "columns" in said(run.json, "not_assessed")) == (0, True)
    assert "need the time of each round, the player," in message_of(run.json, "columns")


def with_times(rows, form):
    """A round every four minutes, from the first of March."""
    for at, row in enumerate(rows):
        day, minute = divmod(4 * at, 24 * 60)
        row["time"] = form.format(day=day + 1, clock=f"{minute // 60:02}:{minute % 60:02}")
    return rows


@pytest.mark.parametrize(
    ("form", "mapping", "code"),
    [
        ("2026-03-{day:02} {clock}", {}, 0),
        ("{day:02}/03/2026 {clock}", {}, 3),
        ("{day:02}/03/2026 {clock}", {"dates": "day_first"}, 0),
        ("{day} Ventôse {clock}", {}, 3),
        ("26030{day}0900", {}, 3),
        ("", {}, 0),
    ],
)
def test_times_that_are_given_must_be_used(cardcert, form, mapping, code):
    run = audited(cardcert, GAME, with_times(honest(GAME, 1_100), form), mapping=mapping)
    assert (run.code, said(run.json, "inconclusive")) == (code, ["periods"] * bool(code))


def test_the_hour_is_tested_whichever_way_the_dates_read(cardcert):
    rig = Rig(lambda moment: moment.won and moment.hour in (2, 3))
    header, *cells = exports.supplier_of(GAME, rig=rig).history(12_000)
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    for at, row in enumerate(rows):
        row["time"] = f"0{1 + at * 9 // len(rows)}/03/2026 {row['time'][11:]}"
    result = audited(cardcert, GAME, rows).json
    assert "adaptation" in said(result, "fail")
    assert "From 02:00 to 04:00" in message_of(result, "adaptation")


def test_a_fair_file_does_not_hide_a_rigged_one_where_nothing_gives_their_order(cardcert):
    files, chance = [], random.Random(0)
    for name, rig, count in (("fair", Rig(), 12_000), ("rigged", Rig(lambda x: x.won), 250)):
        header, *cells = exports.supplier_of(GAME, name, rig).history(count)
        rows = without([dict(zip(header, row, strict=True)) for row in cells], "time", "player")
        rows = [row | {"round_id": f"{chance.getrandbits(64):x}"} for row in rows]
        files.append(written(rows, f"{name}.csv"))
    result = audited(cardcert, GAME, *files).json
    assert result["verdict"] != "pass"
    assert "the file was rigged.csv" in message_of(result, "leads")


def test_a_single_day_needs_no_word_on_its_date(cardcert):
    rows = honest(GAME, 1_100)
    for at, row in enumerate(rows):
        row["time"] = f"04/03/2026 {at // 60:02}:{at % 60:02}"
    assert audited(cardcert, GAME, rows).code == 0


@pytest.mark.parametrize("name", ["#N/A", "***", "1.23457E+17"])
def test_players_whose_names_are_lost_leave_a_question_open(cardcert, name):
    rows = [row | {"player": name} for row in honest(GAME, 1_100)]
    assert said(audited(cardcert, GAME, rows).json, "inconclusive") == ["adaptation.players"]


def test_a_cheated_player_who_has_no_name_is_not_lost_among_the_others(cardcert):
    rig = Rig(lambda moment: moment.won and moment.player < 3)
    header, *cells = exports.supplier_of(GAME, rig=rig).history(4_000)
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    rows = [row | {"player": ""} if row["player"] in ("P0", "P1", "P2") else row for row in rows]
    assert "the player was not named" in message_of(audited(cardcert, GAME, rows).json, "leads")


def voided(dealt, held, final):
    void = {"round_id": "31", "price": "1", "hands": "1", "paid": "1", "status": "void"}
    void |= {"time": "", "dealt": dealt, "held": held, "final": final}
    return [*(row | {"status": "complete"} for row in rounds()), void]


@pytest.mark.parametrize(
    ("cards", "verdict"),
    [
        (("Ts Js Qs Ks As", "", ""), "fail"),
        (("Ts Js Qs Ks 2d", "Ts Js Qs Ks", "Ts Js Qs Ks As"), "inconclusive"),
        (("Ts Js Qs Ks 2d", "", "Ts Js Qs Ks As"), "inconclusive"),
        (("As 2d 5c 7h 9c", "As", "As Ks Qs Js Ts"), "fail"),
        (("Ts Js Qs Ks 2d", "#REF!", "Ts Js Qs Ks As"), "inconclusive"),
        (("Ts Js Qs Ks 2d", "Ts Js Qs Ks", "Ts Js Qs Ks 3s"), "pass"),
        (("Kc Kd Kh 7s 2c", "Kc Kd Kh", "Kc Kd Kh 4s 4c"), "pass"),
        (("", "", ""), "pass"),
    ],
)
def test_one_void_of_a_rare_win_is_enough(cardcert, cards, verdict):
    result = audited(cardcert, GAME, voided(*cards), "--round", "31").json
    assert result["verdict"] == result["round"]["verdict"] == verdict


def test_a_short_history_fails_if_one_card_keeps_coming(cardcert):
    chance, rows = random.Random(0), rounds(40)
    for row in rows:
        others = [rank + chance.choice("cdh") for rank in chance.sample("2346789", 4)]
        hand = " ".join(["As", *others])
        row |= {"hands": "1", "dealt": hand, "held": hand, "final": hand, "paid": "0"}
    result = audited(cardcert, GAME, rows).json
    assert "As was in 40 of 40 deals, where 4 were due" in message_of(result, "deal")


@pytest.mark.parametrize(
    "shift", [lambda x: f"surplus,{x}", lambda x: f"surplus,{x[:-9]}", lambda x: x.split(",", 2)[2]]
)
def test_an_unread_cell_that_is_shifted_into_a_column_is_not_repeated(cardcert, shift):
    secret = "s@one.org"
    rows = [{"mail": secret} | row | {"notes": secret, "more": secret} for row in rounds()]
    lines = text_of(rows).splitlines()
    lines[5] = shift(lines[5])
    run = as_text(cardcert, "\n".join([*lines, ""]))
    assert (run.code, secret in run.out) == (3, False)


def test_a_full_scratch_disk_gets_one_line(cardcert, monkeypatch):
    connect = sqlite3.connect

    def on_a_small_disk(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 3")
        return database

    monkeypatch.setattr(fault_store.sqlite3, "connect", on_a_small_disk)
    run = audited(cardcert, GAME, [row | {"paid": "999"} for row in rounds(400)])
    assert (run.code, "disk is full. TMPDIR" in run.err) == (2, True)
