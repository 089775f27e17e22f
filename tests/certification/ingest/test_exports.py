"""Exports in the shapes that operators give them."""

import gzip
import json
import random
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest

from certification.audit.history import audit
from certification.core.interface.rounds import BY, Rounds
from certification.ingest import source
from tests.certification.audit.history.support import (
    AWKWARD,
    audited,
    failures,
    honest,
    said,
    staked,
    without,
    written,
)

SUITS = {"c": "CLUBS", "d": "diamonds", "h": "Hearts", "s": "spade"}
RANKS = {"T": 10, "J": "jack", "Q": "QUEEN", "K": 13, "A": "A"}
TRANSACTIONS = {"type": "Type", "amount": "Amount", "stake": ["BET"], "win": ["WIN"]}
TRANSACTIONS["refund"] = ["ROLLBACK"]


def with_a_fault(name="deuces-wild"):
    rows = honest(name)
    rows[20]["paid"] = "1234.50"
    rows[30] |= {"status": "void", "paid": str(staked(rows[30]))}
    return without(rows, "jackpot_meter")


def assert_read_rightly(run):
    result, rows = run.json, with_a_fault()
    assert [(number, cause) for number, cause, _ in failures(result)] == [("21", "paid")]
    assert (result["rounds"], result["unreadable"]) == (60, 0)
    assert result["voids"] == sum(row["status"] == "void" for row in rows)


def as_json(document, name="history.json"):
    Path(name).write_text(json.dumps(document, indent=1))
    return name


def starter_in(run):
    assert run.code == 2
    return json.loads(run.err[run.err.index("\n{") :])


@pytest.mark.parametrize("file", ["nested.json", "transactions.csv"])
def test_the_two_real_shapes_with_their_mappings(cardcert, file):
    mapping = (AWKWARD / file).with_suffix(".map.json")
    result = audited(cardcert, "deuces-wild", AWKWARD / file, "--map", mapping).json
    assert (result["rounds"], result["voids"], result["unreadable"]) == (60, 1, 0)
    assert [number for number, *_ in failures(result)] == ["1", "18", "19", "36"]


@pytest.mark.parametrize(
    ("file", "more"),
    [
        ("nested.json", {"amounts": "minor", "statuses": {"CLOSED": "complete"}}),
        ("transactions.csv", {}),
    ],
)
def test_the_starter_mapping_reads_them(cardcert, file, more):
    starter = starter_in(audited(cardcert, "deuces-wild", AWKWARD / file))
    result = audited(cardcert, "deuces-wild", AWKWARD / file, mapping=starter | more).json
    assert [number for number, *_ in failures(result)] == ["1", "18", "19", "36"]


def test_a_starter_keeps_what_was_given_and_never_asks_for_the_option_again(cardcert):
    headers = {"round_id": "Game No", "dealt": "Initial Cards", "paid": "Payout", "price": "Zq"}
    rows = [{headers.get(x, x): cell for x, cell in row.items()} for row in with_a_fault()]
    assert "Give --map" in audited(cardcert, "deuces-wild", rows).err
    run = audited(
        cardcert, "deuces-wild", rows, mapping={"decimal": ".", "columns": {"paid": "Pyout"}}
    )
    assert starter_in(run) == {"decimal": ".", "columns": headers}
    assert "--map" not in run.err


@pytest.mark.parametrize("file", ["no-hands-column.csv", "hold-masks.csv", "card-objects.jsonl"])
def test_the_small_samples_pass(cardcert, file):
    assert audited(cardcert, "jacks-or-better", AWKWARD / file).code == 0


def test_titles_and_depth_in_json_lines(cardcert):
    result = audited(cardcert, "deuces-wild", AWKWARD / "title-line.jsonl").json
    assert (result["verdict"], "line 1" in result["notes"][0]) == ("pass", True)
    result = audited(cardcert, "deuces-wild", AWKWARD / "deep600.jsonl").json
    assert said(result, "inconclusive") == ["unreadable"]


@pytest.mark.parametrize("file", ["stray-cell.xlsx", "stray-cells-5-sheets.xlsx"])
def test_a_stray_cell_is_found_before_the_workbook_is_loaded(cardcert, monkeypatch, file):
    monkeypatch.setattr("certification.ingest.workbook.CalamineWorkbook", None)
    run = audited(cardcert, "deuces-wild", AWKWARD / file)
    assert (run.code, "row 1,048,576" in run.err) == (2, True)


@pytest.mark.slow
def test_endless_blank_lines_are_refused(cardcert):
    text = Path(written(honest("deuces-wild"))).read_bytes()
    Path("blank.gz").write_bytes(gzip.compress(text + b"\n" * 70_000_000, 6))
    assert "limit" in audited(cardcert, "deuces-wild", "blank.gz").err


def flags(yes, no, between=""):
    return lambda dealt, held: between.join(yes if card in held else no for card in dealt)


def places(first, between):
    return lambda dealt, held: between.join(str(dealt.index(card) + first) for card in held)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("write", "mapping"),
    [
        (flags("H", "-"), None),
        (flags("H", "D", " "), None),
        (flags("H", " "), None),
        (flags("H", "", ","), None),
        (flags("1", "0"), None),
        (lambda *cards: str(int(flags("1", "0")(*cards))), None),
        (flags("Y", "N", "|"), None),
        (flags("TRUE", "FALSE", ";"), None),
        (lambda dealt, held: json.dumps([card in held for card in dealt]), None),
        (lambda dealt, held: " ".join(card if card in held else "XX" for card in dealt), None),
        (lambda dealt, held: ",".join(card * (card in held) for card in dealt), None),
        (flags("Y", "N", "-"), None),
        (lambda *cards: "{" + flags("t", "f", ",")(*cards) + "}", None),
        (lambda dealt, held: "{" + ",".join(held) + "}", None),
        (flags("X", "-"), {"held": "crosses_held"}),
        (flags("x", "", ","), {"held": "crosses_held"}),
        (flags("O", "X"), {"held": "crosses_discarded"}),
        (places(0, ","), {"held": "places_from_0"}),
        (places(1, ""), {"held": "places_from_1"}),
    ],
)
def test_holds_however_they_are_written(cardcert, monkeypatch, write, mapping):
    rows = [x | {"held": write(x["dealt"].split(), x["held"].split())} for x in with_a_fault()]
    if mapping:
        assert '"held"' in audited(cardcert, "deuces-wild", rows).err
    assert_read_rightly(audited(cardcert, "deuces-wild", rows, mapping=mapping))
    monkeypatch.setattr("certification.audit.settling.dispatch.LEAST_ROWS_FOR_THE_KERNEL", 1)
    assert_read_rightly(run := audited(cardcert, "deuces-wild", rows, mapping=mapping))
    assert run.json["screened"] > 30


@pytest.mark.parametrize(
    ("write", "counting"),
    [
        (places(0, ","), "places_from_1"),
        (places(1, ","), "places_from_0"),
        (lambda *cards: places(0, "")(*cards).lstrip("0"), "places_from_0"),
    ],
)
def test_places_that_are_not_as_the_mapping_says_accuse_nobody(cardcert, write, counting):
    rows = honest("deuces-wild")
    rows = [x | {"held": write(x["dealt"].split(), x["held"].split())} for x in rows]
    run = audited(cardcert, "deuces-wild", rows, mapping={"held": counting})
    assert (run.code, 'Correct "held"' in run.err) == (2, True)


def test_ranks_that_count_from_0_accuse_nobody(cardcert):
    rows = honest("jacks-or-better")
    for row in rows:
        for column in ("dealt", "held", "final"):
            cards = row[column].split()
            row[column] = [{"rank": "23456789TJQKA".index(x[0]), "suit": x[1]} for x in cards]
    run = audited(cardcert, "jacks-or-better", as_json(rows))
    assert (run.code, "rank 0" in run.err) == (2, True)


def test_constants_stand_for_what_a_file_lacks(cardcert):
    rows = [row for row in with_a_fault() if row["price"] == "0.10"]
    lacking = without(rows, "price", "hands")
    for price, wrong in ((0.1, False), ("0.25", True)):
        mapping = {"constants": {"price": price, "currency": "GBP"}}
        result = audited(cardcert, "deuces-wild", lacking, "--extract", mapping=mapping).json
        assert (len(failures(result)) > 1, result["unreadable"]) == (wrong, 0)


def as_objects(cards):
    return [{"Rank": RANKS.get(x[0], x[0]), "Suit": SUITS[x[1]]} for x in cards.split()]


def nested(row):
    paid = int(Decimal(row["paid"]) * 100)
    return {
        "round": {"id": int(row["round_id"]), "state": row["status"]},
        "price": int(Decimal(row["price"]) * 100),
        "dealt": as_objects(row["dealt"]),
        "held": [x if x in row["held"] else None for x in row["dealt"].split()],
        "draws": [{"cards": as_objects(hand)} for hand in row["final"].split("|")],
        "gambles": [{"up": x[:2], "picked": x[3:]} for x in row["doubles"].split("|") if x],
        "money": [{"amount": x} for x in (-1, paid // 2, paid - paid // 2) if x],
    }


PATHS = {"round_id": "round.id", "status": "round.state", "final": "draws[].cards"}
PATHS |= {"doubles": "gambles[].[up, picked]", "paid": "money[?amount > `0`].amount"}
NESTED = {"columns": PATHS, "amounts": "minor"}


@pytest.mark.parametrize(
    "text_of",
    [
        lambda x: json.dumps({"players": [{"price": 1}], "a": {"b": {"rounds": x}}, "more": None}),
        lambda x: json.dumps([{"player": at, "rounds": x[at::3]} for at in range(3)], indent=2),
        lambda x: "Exported on Monday\n" + "\n".join(map(json.dumps, x)) + "\n# 60 rounds\n",
        lambda x: "\n".join(json.dumps({"page": at, "items": x[at::4]}) for at in range(4)),
        lambda x: "\n".join(json.dumps(each, indent=2) for each in x),
        lambda x: json.dumps({"log": [{"note": "x" * 900}] * 4_000, "data": [{"rounds": x}]}),
        lambda x: json.dumps({"rounds": {f"r{each['round']['id']}": each for each in x}}),
    ],
    ids=["deep", "by session", "lines", "pages", "one after another", "after megabytes", "by id"],
)
def test_nested_rounds_wherever_they_lie(cardcert, text_of):
    Path("nested").write_text(text_of(list(map(nested, with_a_fault()))))
    assert_read_rightly(audited(cardcert, "deuces-wild", "nested", mapping=NESTED))


def test_two_lists_of_rounds_need_the_path_of_one(cardcert):
    rounds = list(map(nested, with_a_fault()))
    file = as_json({"demo": rounds[:3], "real": {"rounds": rounds}})
    run = audited(cardcert, "deuces-wild", file, mapping=NESTED)
    assert (run.code, 'demo and real.rounds. Add "rows"' in run.err) == (2, True)
    assert_read_rightly(
        audited(cardcert, "deuces-wild", file, mapping=NESTED | {"rows": "real.rounds"})
    )
    assert (
        "real.rounds" in audited(cardcert, "deuces-wild", file, mapping=NESTED | {"rows": "x"}).err
    )


def test_flat_lists_with_no_round_in_common_are_one_history(cardcert):
    rows = with_a_fault()
    file = as_json({"monday": rows[:30], "tuesday": rows[30:]})
    assert_read_rightly(audited(cardcert, "deuces-wild", file))


def transactions(rows, sign=""):
    """The final hands are on the row that ends the round."""
    for row in without(rows, "win"):
        paid, kind = row.pop("paid"), "ROLLBACK" if row.pop("status") == "void" else "WIN"
        bet = row | {"Type": "BET", "Amount": f"{sign}{staked(row)}"}
        if float(paid):
            ending = dict.fromkeys(row, "") | {x: row[x] for x in ("round_id", "final", "player")}
            yield ending | {"Type": kind, "Amount": paid}
            bet["final"] = ""
        yield bet


def by_transaction(cardcert, rows, *files):
    return audited(cardcert, "deuces-wild", rows, *files, mapping={"transactions": TRANSACTIONS})


@pytest.mark.slow
@pytest.mark.parametrize("sign", ["", "-"])
def test_transactions_in_any_order_and_in_files_that_overlap(cardcert, sign):
    rows = list(transactions(with_a_fault(), sign))
    rows.append(dict.fromkeys(rows[0], "") | {"Type": "DEPOSIT", "Amount": "50.00"})
    random.Random(1).shuffle(rows)
    assert_read_rightly(by_transaction(cardcert, rows))
    assert_read_rightly(by_transaction(cardcert, rows[:50], written(rows[40:], "rest.csv")))


def test_transactions_that_overlap_may_be_spelled_in_two_ways(cardcert):
    rows = list(transactions(with_a_fault()))
    typed = [x | {"Amount": float(x["Amount"]), "time": x["time"].replace("T", " ")} for x in rows]
    assert_read_rightly(by_transaction(cardcert, rows[:60], as_json(typed[40:])))
    # These cannot be told from second payments, so they prove nothing.
    marked = [row | {"Amount": f"£{row['Amount']}"} for row in rows]
    result = by_transaction(cardcert, rows[:60], as_json(marked[40:])).json
    assert (len(failures(result)), result["unreadable"] > 9) == (1, True)


def test_the_rows_of_a_round_may_spell_one_price_in_two_ways(cardcert):
    prices = {row["round_id"]: float(row["price"]) for row in with_a_fault()}
    rows = list(transactions(with_a_fault()))
    rows = [row | {"price": row["price"] or prices[row["round_id"]]} for row in rows]
    assert_read_rightly(by_transaction(cardcert, rows))
    next(row for row in rows if row["Type"] == "WIN")["price"] *= 10
    assert by_transaction(cardcert, rows).json["unreadable"] == 1


def test_the_sheets_of_a_workbook_may_overlap_as_files_do(cardcert):
    rows, book = with_a_fault(), openpyxl.Workbook()
    for sheet, some in ((book.active, rows[:40]), (book.create_sheet(), rows[30:])):
        for cells in (rows[0], *map(dict.values, some)):
            sheet.append(list(cells))
    book.save("days.xlsx")
    assert_read_rightly(audited(cardcert, "deuces-wild", "days.xlsx"))
    book.active.append(list(rows[0].values()))
    book.save("days.xlsx")
    assert "repeated_id" in said(audited(cardcert, "deuces-wild", "days.xlsx").json, "fail")


def test_one_header_may_give_two_columns(cardcert):
    rounds = [row for row in honest("jacks-or-better") if row["hands"] == "1"]
    rounds[3] |= {"round_id": "X", "status": "complete", "paid": "1234.50"}
    for rows, mapping in (
        (rounds, {"columns": {"price": "price", "staked": "price"}}),
        (
            without(list(transactions(rounds, "-")), "price"),
            {"columns": {"price": "Amount"}, "transactions": TRANSACTIONS},
        ),
    ):
        result = audited(cardcert, "jacks-or-better", rows, "--extract", mapping=mapping).json
        assert ([x[:2] for x in failures(result)], result["unreadable"]) == ([("X", "paid")], 0)


@pytest.mark.parametrize("form", ["{:.6E}", "-{:.6e}", "({:.2f})"])
def test_the_sign_of_a_transaction_is_not_that_of_its_exponent(cardcert, form):
    rounds = with_a_fault()
    rounds[30] |= {"price": "0.10", "hands": "1", "final": "", "paid": "0.10"}
    rows = [x | {"Amount": form.format(float(x["Amount"]))} for x in transactions(rounds)]
    assert_read_rightly(by_transaction(cardcert, rows))


@pytest.mark.parametrize(
    ("kind", "spoil", "failed", "unreadable"),
    [
        ("WIN", lambda rows, row: rows.append(row), ["paid"], 0),
        ("WIN", lambda rows, row: rows.remove(row), ["paid"], 0),
        ("BET", lambda rows, row: rows.append(row), ["staked"], 0),
        ("BET", lambda rows, row: rows.remove(row), [], 1),
        ("WIN", lambda rows, row: row.update(Type="PRIZE"), [], 1),
        ("WIN", lambda rows, row: row.update(Amount=""), [], 1),
        ("WIN", lambda rows, row: row.update(round_id=""), [], 2),
    ],
)
def test_a_transaction_that_is_doubled_lost_or_damaged(cardcert, kind, spoil, failed, unreadable):
    rounds = honest("deuces-wild")
    finals = {row["round_id"]: row["final"] for row in rounds}
    rows = [row | {"final": finals[row["round_id"]]} for row in transactions(rounds)]
    won = [row["round_id"] for row in rows if row["Type"] == "WIN"][5]
    spoil(rows, next(row for row in rows if (row["round_id"], row["Type"]) == (won, kind)))
    result = by_transaction(cardcert, rows).json
    assert (said(result, "fail"), result["unreadable"]) == (failed, unreadable)


def test_each_transaction_may_have_its_own_balances(cardcert):
    rows = list(transactions(honest("deuces-wild"), "-"))
    for at, row in enumerate(rows):  # Other games come between them.
        before = Decimal(1_000 + 7 * at)
        row |= {"balance_before": before, "balance_after": before + Decimal(row["Amount"])}
    assert "balance" in said(by_transaction(cardcert, rows).json, "pass")
    rows[8]["balance_after"] -= Decimal("0.03")
    assert said(by_transaction(cardcert, rows).json, "fail") == ["balance"]


def test_columns_that_the_auditor_names_reach_the_statistics(cardcert, monkeypatch):
    given = []
    tested = audit.fairness_of

    def watched(game, spool, *more, **named):
        given.append(Rounds(spool.block(0)))
        return tested(game, spool, *more, **named)

    monkeypatch.setattr(audit, "fairness_of", watched)
    rows = [row | {"Site Name": f"S{at % 2}"} for at, row in enumerate(honest("wild-five", 4))]
    in_json = as_json([row | {"device": {"kind": "phone"}} for row in rows])
    assert audited(cardcert, "wild-five", rows, "--by", "site name", "--by", "player").code == 0
    assert audited(cardcert, "wild-five", in_json, "--by", "device.kind").code == 0
    sites, devices = given[0].column(BY + "site name"), given[1].column(BY + "device.kind")
    assert [sites.names[code] for code in sites.codes] == ["S0", "S1", "S0", "S1"]
    assert (devices.names, len(given[0].column(BY + "player").names)) == (["phone"], 4)
    run = audited(cardcert, "wild-five", rows, "--by", "device")
    assert (run.code, "'Site Name'" in run.err, "--map" in run.err) == (2, True, False)


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-be"])
def test_blocks_may_end_anywhere(cardcert, monkeypatch, encoding):
    """Inside a character, a line end or a quoted cell, and long before the first pound sign."""
    rows = [row | {"note": 'one,\n"two"'} for row in with_a_fault()]
    for row in rows[40:]:
        row |= {"paid": f"£{row['paid']}", "player": "Zoë €"}
    written(rows, encoding=encoding)
    monkeypatch.setattr("certification.ingest.delimited._LINES_AT_THE_TOP", 9)
    for size in (998, 1_001):
        monkeypatch.setattr(source, "_BLOCK_BYTES", size)
        assert_read_rightly(run := audited(cardcert, "deuces-wild", "history.csv"))
        assert run.json["findings"][0]["line"] == 42


def test_exports_in_two_encodings_may_be_pasted_together(cardcert):
    rows = [row | {"paid": f"£{row['paid']}"} for row in with_a_fault()]
    first = Path(written(rows[:30], encoding="cp1252")).read_bytes()
    second = Path(written(rows[30:], encoding="utf-8-sig")).read_bytes()
    Path("both.csv").write_bytes(first + second)
    assert_read_rightly(audited(cardcert, "deuces-wild", "both.csv"))
