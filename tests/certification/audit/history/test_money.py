"""What an operator's platform adds: currencies, the amount debited and the balances."""

import json
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest

from tests.certification.audit.history.support import (
    AWKWARD,
    audited,
    failures,
    honest,
    message_of,
    said,
    staked,
    with_books,
    without,
    written,
)
from tests.support import saved, spec

# A pair of jacks pays the price back.
JACKS = {"round_id": "1", "price": "1.00", "dealt": "Jh Jd 4c 8s 2d", "held": "Jh Jd"}
JACKS |= {"final": "Jh Jd 9c 7s 3d", "paid": "1.00"}


def in_another_currency(rows, code, times):
    amounts = ("price", "win", "ante", "wild_5", "wild_7", "play", "paid")
    return [
        row | {x: str(Decimal(row[x]) * times) for x in amounts if x in row} | {"currency": code}
        for row in rows
    ]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"currency": "SEK"}, "SEK"),
        ({"price": "€1.00", "paid": "1,00 €"}, "EUR"),
        ({"price": "$1.00", "currency": "cad"}, "CAD"),
        ({"price": "1.00 NOK"}, "NOK"),
        ({"price": "¥150", "paid": "¥150", "currency": "JPY"}, "JPY"),
        ({"price": "12,50 kr", "paid": "12,50 kr"}, "kr"),
    ],
)
def test_another_currency_is_named_and_is_no_pass(cardcert, changes, code):
    result = audited(cardcert, "jacks-or-better", [JACKS | changes]).json
    assert (said(result, "fail"), said(result, "inconclusive")) == ([], ["currency"])
    assert f"1 round in {code}" in message_of(result, "currency")


def test_a_header_may_give_the_currency(cardcert):
    for unit, code in (("USD", 0), ("$", 0), ("EUR", 3)):
        row = without([JACKS], "paid")[0] | {f"Paid ({unit})": "1.00"}
        assert audited(cardcert, "jacks-or-better", [row]).code == code


ANOTHER = JACKS | {"round_id": "2", "dealt": "Qh Qs 2c 6d Th", "held": "Qh Qs"}
ANOTHER["final"] = "Qh Qs 5c 9d 3s"


def as_text(text):
    Path("history").write_text(text)
    return "history"


def as_a_workbook(number_format):
    book = openpyxl.Workbook()
    book.active.append(list(JACKS))
    book.active.append(list((JACKS | {"price": 1, "paid": 1}).values()))
    book.active["B2"].number_format = number_format
    book.active["A2"].number_format = "[$-409]0"
    book.save("history.xlsx")
    return "history.xlsx"


def as_csv():
    return Path(written([JACKS])).read_text()


@pytest.mark.parametrize(
    "save",
    [
        lambda x: [JACKS | {"CCY": x, "Currency Rate": "1.17"}],
        lambda x: as_text(json.dumps(JACKS | {"Player Currency": x})),
        lambda x: as_text(json.dumps(JACKS | {"bet": {"currencyCode": x}})),
        lambda x: as_text(json.dumps(JACKS | {"money": [{"currency": x}] * 2})),
        lambda x: as_text(json.dumps({"currency": x, "data": {"rounds": [JACKS]}})),
        lambda x: as_text(
            json.dumps(
                [{"currency": "USD", "rounds": [JACKS]}, {"currency": x, "rounds": [ANOTHER]}]
            )
        ),
    ],
    ids=["header", "key", "inside", "in a list", "around", "by session"],
)
def test_a_round_s_currency_is_read_under_any_name(cardcert, save):
    assert audited(cardcert, "jacks-or-better", save("USD")).code == 0
    result = audited(cardcert, "jacks-or-better", save("EUR")).json
    assert "1 round in EUR" in message_of(result, "currency")


@pytest.mark.parametrize(
    "save",
    [
        lambda x: as_text(f"Currency:,{x}\n{as_csv()}"),
        lambda x: as_text(f"{as_csv()}All amounts in {x} including tax\n"),
        lambda x: as_text(as_csv().replace("\n", f"\n,{x},,,,{x}\n", 1)),
        lambda x: as_text(json.dumps({"rounds": [JACKS], "currency": x})),
        lambda x: as_text(json.dumps({"meta": {"ccy": x}, "rounds": [JACKS]})),
        lambda x: as_text(json.dumps({"players": [{"currency": x}], "rounds": [JACKS]})),
        lambda x: as_text(json.dumps({"currency": x}) + "\n" + json.dumps(JACKS)),
        lambda x: [JACKS | {"Base Currency": "USD", "Player Currency": x}],
        lambda x: as_a_workbook(f"[${x}-407] #,##0.00"),
    ],
    ids=[
        "title",
        "footer",
        "units",
        "after",
        "beside",
        "players",
        "first line",
        "rivals",
        "format",
    ],
)
def test_a_currency_that_is_named_outside_the_rounds_is_asked_about(cardcert, save):
    assert audited(cardcert, "jacks-or-better", save("USD")).code == 0
    run = audited(cardcert, "jacks-or-better", save("EUR"))
    assert (run.code, '{"currency": "EUR"}' in run.err) == (2, True)
    for code, exit_code in (("USD", 0), ("EUR", 3)):
        mapping = {"constants": {"currency": code}}
        assert audited(cardcert, "jacks-or-better", save("EUR"), mapping=mapping).code == exit_code


def test_totals_do_not_ignore_a_currency_either(cardcert):
    header, row = "period,rounds,staked,paid", "2026-01,400000,400000,398000"
    for text in (f"Amounts in EUR\n{header}\n{row}\n", f"{header},CCY\n{row},EUR\n"):
        run = cardcert("monitor", "jacks-or-better", as_text(text))
        assert (run.code in (2, 3), "EUR" in run.out + run.err) == (True, True)


@pytest.mark.parametrize(
    "changes", [{"price": "£1.00", "paid": "$1.00"}, {"price": "€1.00", "currency": "USD"}]
)
def test_two_currencies_in_one_round_cannot_be_read(cardcert, changes):
    result = audited(cardcert, "jacks-or-better", [JACKS | changes]).json
    assert (result["verdict"], result["unreadable"]) == ("inconclusive", 1)


@pytest.mark.parametrize(
    ("file", "word"), [("other-currency.csv", "SEK"), ("two-symbols.csv", "£")]
)
def test_the_samples_in_other_currencies(cardcert, file, word):
    run = audited(cardcert, "jacks-or-better", AWKWARD / file)
    assert (run.code, word in run.out) == (3, True)


@pytest.mark.parametrize("name", ["deuces-wild", "wild-five"])
def test_what_holds_in_any_currency_is_still_checked_and_is_totalled_apart(cardcert, name):
    rows = [row | {"currency": spec(name).currency.code} for row in honest(name, 120)]
    rows[::3] = abroad = in_another_currency(rows[::3], "SEK", 13)
    result = audited(cardcert, name, rows).json
    assert (said(result, "fail"), said(result, "inconclusive")) == ([], ["currency"])
    (apart,) = result["other_currencies"]
    at_home = [row for row in rows if row not in abroad]
    for totals, some in ((result, at_home), (apart, abroad)):
        assert totals["staked_minor"] == 100 * sum(staked(x) for x in some if x["status"] != "void")
    lost = next(row for row in abroad if not float(row["paid"]))
    lost["paid"] = "13.00"
    result = audited(cardcert, name, rows).json
    assert [x[:2] for x in failures(result)] == [(lost["round_id"], "paid")]
    assert (result["overpaid_minor"], "SEK 13.00" in message_of(result, "paid")) == (0, True)


def test_a_currency_that_the_spec_has_is_held_to_its_own_limits(cardcert, tmp_path):
    document = spec("jacks-or-better").document()
    limits = {"price_min_minor": 50, "price_max_minor": 500, "price_steps_minor": [100]}
    limits = {x: document["limits"][x] | {"value": value} for x, value in limits.items()}
    yen = {"code": "JPY", "symbol": "¥", "decimals": 0}
    document["other_currencies"] = [{"currency": yen, "limits": limits}]
    game = saved(document, tmp_path / "spec.json")
    rounds = [("USD", "1.00"), ("JPY", "100")] * 600
    rows = [
        JACKS | {"round_id": str(at), "currency": code, "price": price, "paid": price}
        for at, (code, price) in enumerate(rounds)
    ]
    result = audited(cardcert, game, rows, "--forced").json
    assert (result["verdict"], result["screened"] > 1_150) == ("pass", True)
    assert (result["staked_minor"], result["other_currencies"][0]["staked_minor"]) == (60_000,) * 2
    rows[1] |= {"price": "200", "paid": "200"}
    assert failures(audited(cardcert, game, rows, "--forced").json) == [
        ("1", "stake", "stakes.price")
    ]


def test_coins_multiply_the_price(cardcert):
    rows = honest("bonus-poker")
    assert audited(cardcert, "bonus-poker", rows).code == 0
    won = next(row for row in rows if row["coins"] == "5" and float(row["paid"]))
    won["coins"] = "4"
    assert {x[0] for x in failures(audited(cardcert, "bonus-poker", rows).json)} == {
        won["round_id"]
    }
    assert "coins" in audited(cardcert, "bonus-poker", without(rows, "coins")).err


def add(row, column, amount):
    row[column] = str(Decimal(row[column]) + amount)


@pytest.mark.parametrize(
    ("name", "spoil", "verdict", "check"),
    [
        ("deuces-wild", lambda x: None, "pass", "balance"),
        ("deuces-wild", lambda x: x.update(staked=f"-{x['staked']}"), "pass", "balance"),
        ("deuces-wild", lambda x: add(x, "staked", 1), "fail", "staked"),
        ("deuces-wild", lambda x: add(x, "balance_after", Decimal("-0.01")), "fail", "balance"),
        (
            "deuces-wild",
            lambda x: add(x, "balance_after", -Decimal(x["paid"])),
            "not_assessed",
            "bonus_wallet",
        ),
        ("wild-five", lambda x: add(x, "balance_after", -Decimal(x["paid"])), "fail", "balance"),
        ("wild-five", lambda x: add(x, "balance_after", staked(x)), "inconclusive", "wallet"),
        (
            "wild-five",
            lambda x: x.update(balance_before="1.00", balance_after=x["paid"]),
            "inconclusive",
            "wallet",
        ),
        ("wild-five", lambda x: x.update(balance_after=x["paid"]), "fail", "balance"),
    ],
)
def test_the_stake_and_the_balances_within_a_round(cardcert, name, spoil, verdict, check):
    rows = with_books(honest(name), spec(name))
    spoil(next(row for row in rows if Decimal(row["paid"]) > staked(row)))
    result = audited(cardcert, name, rows).json
    assert check in said(result, verdict)
    assert result["verdict"] == verdict.replace("not_assessed", "pass")
    assert len(failures(result)) == (verdict == "fail")


def test_a_jump_between_rounds_is_only_observed(cardcert):
    rows = with_books(honest("wild-five"), spec("wild-five"))
    assert audited(cardcert, "wild-five", rows).json["notes"] == []
    for row in rows[30::7]:
        add(row, "balance_before", 50)
        add(row, "balance_after", 50)
    result = audited(cardcert, "wild-five", rows).json
    assert result["verdict"] == "pass"
    assert "1 time, first before round 31" in result["notes"][0]
