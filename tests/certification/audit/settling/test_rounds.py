import csv
import json
from decimal import Decimal
from pathlib import Path

import pytest

from tests.certification.audit.history.support import SAMPLES, failures, honest, written

# Trips on one hand and fours on the other at 50p: £2.50, which a won double makes £5.
DEUCES = {
    "round_id": "1", "price": "0.50", "hands": "2", "dealt": "9c 9d 9h 4s Kc", "held": "9c 9d 9h",
    "final": "9c 9d 9h 5s 7d|9c 9d 9h 9s 7d", "jackpot_meter": "4000.01", "win": "2.50",
    "doubles": "5c>Kd", "paid": "5.00", "status": "complete",
}  # fmt: skip
ROYAL = {
    "dealt": "As Ks Qs Js Ts",
    "held": "As Ks Qs Js Ts",
    "hands": "1",
    "final": "As Ks Qs Js Ts",
    "doubles": "",
}
# Kings beat nines: Ante and Play win evens, the Bonus pushes, and both side bets lose.
WILD_FIVE = {
    "round_id": "1", "ante": "5", "wild_5": "5", "wild_7": "1", "player_cards": "Kc Kd 7h 4s 2c",
    "dealer_cards": "9c 9d Qh 6s 3d", "community": "8s Jh", "play": "15", "discard": "2c",
    "dealer_discard": "3d", "paid": "45", "status": "complete",
}  # fmt: skip


def audit(cardcert, name, rows, *options):
    return cardcert("audit", name, written(rows), "--json", *options).json


@pytest.mark.parametrize(
    ("changes", "faults"),
    [
        ({}, []),
        ({"final": "7d 5s 9h 9d 9c 7d 9s 9h 9d 9c"}, []),
        ({"paid": "5.01"}, [("paid", "double.higher")]),
        ({"win": "2.00"}, [("win", "pay.times_price")]),
        ({"price": "0.30", "win": "1.50", "paid": "3"}, [("stake", "stakes.price")]),
        ({"hands": "22"}, [("stake", "stakes.hands")]),
        ({"hands": "3"}, [("card", "stakes.hands")]),
        ({"dealt": "9c 9d 9h 4s 4s"}, [("card", "deck.cards")]),
        ({"dealt": "9c 9d 9h 4s Jk"}, [("card", "deck.cards")]),
        ({"held": "9c 9d 9h 7d"}, [("move", "hold.cards")]),
        ({"final": "9c 9d 9h 4s 7d|9c 9d 9h 9s 7d"}, [("card", "draw.own_deck")]),
        ({"final": "9c 9d 3h 5s 7d|9c 9d 9h 9s 7d"}, [("card", "draw.own_deck")]),
        ({"final": "9c 9d 9d 5s 7d|9c 9d 9h 9s 7d"}, [("card", "draw.own_deck")]),
        ({"final": "9c 9d 5s 7d|9c 9d 9h 9s 7d"}, [("card", "draw.own_deck")]),
        (ROYAL | {"final": "As Ks Qs Js 2s"}, [("card", "draw.own_deck")]),
        ({"doubles": "5c>5c"}, [("card", "deck.cards")]),
        ({"doubles": "5c>5d", "paid": "0"}, [("paid", "double.tie")]),
        ({"doubles": "Kc>5d|5c>Kd", "paid": "0"}, [("move", "double.offer")]),
        ({"doubles": "|".join(["5c>Kd"] * 6), "paid": "160"}, [("move", "double.limit_count")]),
        (ROYAL | {"jackpot_meter": "5000.09", "win": "500", "paid": "500"}, []),
        (
            ROYAL | {"jackpot_meter": "5000.09", "win": "400", "paid": "500"},
            [("win", "jackpot.share")],
        ),
        (ROYAL | {"jackpot_meter": "", "win": "", "paid": "512.34"}, []),
        (ROYAL | {"jackpot_meter": "", "win": "", "paid": "399.99"}, [("paid", "jackpot.share")]),
        ({"jackpot_meter": "3999.99"}, [("meter", "jackpot.floor")]),
        ({"status": "void", "paid": "1", "dealt": "As As", "final": "?"}, []),
        ({"status": "void", "paid": "0"}, [("refund", "malfunction.refund")]),
    ],
)
def test_a_video_poker_round(cardcert, changes, faults):
    result = audit(cardcert, "deuces-wild", [DEUCES | changes])
    assert (failures(result), result["unreadable"]) == ([("1", *fault) for fault in faults], 0)


@pytest.mark.parametrize(
    ("changes", "faults"),
    [
        ({}, []),
        ({"paid": "50"}, [("paid", "")]),
        ({"ante": "4", "play": "12"}, [("stake", "stakes.ante")]),
        ({"play": "20"}, [("stake", "play.size")]),
        ({"wild_7": "2"}, [("stake", "stakes.wild_7")]),
        ({"discard": "As"}, [("move", "play.discard")]),
        ({"discard": "2c 4s"}, [("move", "play.discard")]),
        ({"community": "8s Kc"}, [("card", "deck.cards")]),
        ({"community": "8s"}, [("card", "deal.order")]),
        ({"dealer_discard": "6s"}, [("dealer_discard", "dealer.otherwise")]),
        ({"dealer_discard": ""}, [("dealer_discard", "dealer.otherwise")]),
        (
            {
                "dealer_cards": "9c 9d Th Js Qs",
                "dealer_discard": "9d",
                "community": "2s 5h",
                "paid": "40",
            },
            [],
        ),
        (
            {
                "dealer_cards": "9c 9d Td Js Qd",
                "dealer_discard": "9d",
                "community": "2s 5h",
                "paid": "40",
            },
            [("dealer_discard", "dealer.straight_draw")],
        ),
        ({"play": "0", "discard": "", "dealer_discard": "", "dealer_cards": "", "paid": "0"}, []),
        ({"play": "0", "dealer_discard": "", "paid": "0"}, [("move", "play.fold")]),
        ({"status": "void", "paid": "31"}, []),
        ({"status": "void", "paid": "16"}, [("refund", "malfunction.refund")]),
    ],
)
def test_a_wild_five_round(cardcert, changes, faults):
    result = audit(cardcert, "wild-five", [WILD_FIVE | changes])
    assert (failures(result), result["unreadable"]) == ([("1", *fault) for fault in faults], 0)


@pytest.mark.parametrize(
    ("changes", "stakes"),
    [
        ({"wild_5": "0", "wild_7": ""}, "ante $5.00, bonus $5.00, play $20.00."),
        ({"wild_5": "0"}, "ante $5.00, bonus $5.00, wild_7 $1.00, play $20.00."),
    ],
)
def test_a_wrong_wild_five_stake_lists_only_the_side_bets_that_were_placed(
    cardcert, changes, stakes
):
    result = audit(cardcert, "wild-five", [WILD_FIVE | {"play": "20"} | changes])
    assert result["findings"][0]["evidence"]["found"].startswith(stakes)


def test_a_finding_has_its_place_and_its_money(cardcert):
    rows = [
        WILD_FIVE,
        WILD_FIVE | {"round_id": "=2", "paid": "40"},
        WILD_FIVE | {"round_id": "x", "paid": "47"},
    ]
    result = audit(cardcert, "wild-five", rows, "--out", "faults.csv")
    assert (result["overpaid_minor"], result["underpaid_minor"], result["findings"][0]["line"]) == (
        200,
        500,
        3,
    )
    first, _ = csv.DictReader(Path("faults.csv").read_text("utf-8-sig").splitlines())
    assert list(first.values()) == [
        "history.csv",
        "3",
        "'=2",
        "fail",
        "paid",
        "",
        "$45.00",
        "$40.00",
        "-500",
    ]


@pytest.mark.slow
def test_every_stored_sample_gets_its_known_answer(cardcert):
    for name, known in json.loads((SAMPLES / "expected.json").read_bytes()).items():
        result = cardcert("audit", known["spec"], SAMPLES / name, "--json").json
        found = {key: result[key] for key in ("verdict", "rounds", "voids")}
        found["failing_rounds"] = list(dict.fromkeys(number for number, *_ in failures(result)))
        assert found | {"spec": known["spec"]} == known, name


def add_to_meter(rows, pence):
    for row in rows:
        row["jackpot_meter"] = str(Decimal(row["jackpot_meter"]) + Decimal(pence) / 100)


@pytest.mark.parametrize(
    ("spoil", "faults"),
    [
        (lambda rows: rows.reverse(), []),
        (lambda rows: rows.sort(key=lambda row: row["paid"]), []),
        (lambda rows: add_to_meter(rows, 12_345), []),
        (lambda rows: add_to_meter(rows[30:31], 500), [("31", "meter", "jackpot.contribution")]),
        (lambda rows: add_to_meter(rows[30:], -5), [("31", "meter", "jackpot.contribution")]),
        (lambda rows: rows.pop(30), [("31", "gap", "")]),
        (lambda rows: rows.insert(31, rows[30]), [("31", "repeated_id", "")]),
        (lambda rows: rows[30].update(price="0.07"), [("31", "stake", "stakes.price")]),
        (lambda rows: rows[30].update(paid="?"), []),
        (lambda rows: rows[30].update(round_id=""), []),
    ],
)
def test_one_bad_round_fails_no_other(cardcert, spoil, faults):
    spoil(rows := honest("deuces-wild"))
    result = audit(cardcert, "deuces-wild", rows)
    assert failures(result) == faults
    assert result["verdict"] == (
        "fail" if faults else "inconclusive" if result["unreadable"] else "pass"
    )


def meters(*rounds):
    return [
        DEUCES | {"round_id": str(n), "jackpot_meter": meter} | more
        for n, (meter, more) in enumerate(rounds, start=1)
    ]


TOP_ROYAL = ROYAL | {"price": "2.00", "win": "4000", "paid": "4000"}  # two fifths of £10,000
VOID = {"status": "void", "paid": "1.00"}
TENTH = {"price": "0.10", "win": "0.50", "paid": "1.00"}  # adds a fifth of a penny


@pytest.mark.parametrize(
    ("rows", "faults", "matches"),
    [
        (meters(("10000", TOP_ROYAL), ("6000.01", {})), [], []),
        (
            meters(("10000", TOP_ROYAL), ("4000.01", {})),
            [("1", "meter", "jackpot.reset")],
            ["jackpot_reset=to_floor"],
        ),
        (meters(("4000.01", {}), ("4000.02", VOID), ("4000.02", {})), [], []),
        (
            meters(
                ("4000.01", {}), ("4000.02", VOID), *[(f"4000.{x:02}", {}) for x in range(3, 25)]
            ),
            [("2", "meter", "malfunction.refund")],
            [],
        ),
        (meters(*[("4000.00", TENTH)] * 5), [], []),
        (
            meters(*[("4000.00", TENTH)] * 6),
            [("6", "meter", "jackpot.contribution")],
            ["jackpot_contribution_basis_points=0"],
        ),
    ],
)
def test_the_meter(cardcert, rows, faults, matches):
    result = audit(cardcert, "deuces-wild", rows)
    assert (failures(result), result["matches"]) == (faults, matches)


def test_an_extract_is_not_blamed_for_what_it_leaves_out(cardcert):
    rows = [row for row in honest("deuces-wild") if row["player"] == "P1"]
    assert audit(cardcert, "deuces-wild", rows)["verdict"] == "inconclusive"
    result = audit(cardcert, "deuces-wild", rows, "--extract")
    verdicts = {finding["id"]: finding["verdict"] for finding in result["findings"]}
    assert (result["verdict"], verdicts["history.gap"], verdicts["history.meter"]) == (
        "pass",
        "not_assessed",
        "not_assessed",
    )


def test_an_explanation_must_fit_the_right_rounds_too(cardcert):
    lost = DEUCES | {"doubles": "5c>5d", "paid": "0"}
    assert audit(cardcert, "deuces-wild", [lost])["matches"] == ["double_tie=lose"]
    won = lost | {"round_id": "2", "jackpot_meter": "4000.02", "paid": "5"}
    assert audit(cardcert, "deuces-wild", [lost, won])["matches"] == []


def test_several_files_are_one_history(cardcert):
    rows = honest("deuces-wild")
    files = written(rows[30:], "b.csv"), written(rows[:30], "a.csv")
    assert cardcert("audit", "deuces-wild", *files).code == 0
    run = cardcert("audit", "deuces-wild", *files, written([rows[0] | {"player": "P9"}], "c.csv"))
    assert (run.code, "found that of line 2 of a.csv" in " ".join(run.out.split())) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["deuces-wild", "wild-five"])
def test_forced_deals_go_out_blank_and_come_back_judged(cardcert, name):
    cardcert("cases", name, "--out", "cases.csv")
    assert cardcert("audit", name, "cases.csv").code == 3
    rows = [
        {column: cell for column, cell in row.items() if column != "dealer_discard"}
        | {"paid": "0.07"}
        for row in csv.DictReader(Path("cases.csv").read_text().splitlines())
    ]
    due = {
        x["round_id"]: x["evidence"]["expected"]
        for x in audit(cardcert, name, rows)["findings"]
        if x["id"] == "history.paid"
    }
    # From the sheets: the worked example, the split jackpot, and the cap with its stakes.
    assert {"deuces-wild": {"£2.50", "£4,000.00"}, "wild-five": {"$52,601.00"}}[name] <= {
        *due.values()
    }
    result = audit(cardcert, name, [row | {"paid": due[row["round_id"]]} for row in rows])
    assert (result["verdict"], result["forced"], result["tests"]) == ("pass", len(rows), [])
    assert result["coverage"]["pay_lines"]["not_exercised"] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ["deuces-wild", "wild-five"])
def test_an_exported_log_with_faults_in_it_passes(cardcert, showdowns, name):
    cardcert("simulate", name, "--rounds", 250, "--seed", "s", "--faults", 0.5, "--log", "log")
    cardcert("replay", "log", "--export", "history.csv")
    result = cardcert("audit", name, "history.csv", "--json").json
    assert (result["verdict"], result["rounds"]) == ("pass", 250)


def test_an_award_is_checked_against_the_meter_that_the_rows_before_imply(cardcert):
    def royal(paid):
        return meters(("9000.05", {}), ("", ROYAL | {"price": "5", "win": paid, "paid": paid}))

    assert audit(cardcert, "deuces-wild", royal("9000.10"))["verdict"] == "pass"
    assert failures(audit(cardcert, "deuces-wild", royal("4000"))) == [
        ("2", "meter", "jackpot.share")
    ]


def test_a_void_with_no_cards_is_never_taken_for_a_total(cardcert):
    void = VOID | {"player": "Average Joe", "dealt": "", "held": "", "final": "", "paid": "0"}
    rows = [DEUCES | {"player": ""}, DEUCES | void | {"round_id": "2", "jackpot_meter": ""}]
    assert failures(audit(cardcert, "deuces-wild", rows)) == [("2", "refund", "malfunction.refund")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ids", "missing"),
    [(["R08-A", "R10-A", "R11-A"], ["R09-A"]), (["51234", "88", "9912345", "707070"], [])],
)
def test_a_gap_is_found_wherever_the_number_stands_unless_numbers_are_random(
    cardcert, ids, missing
):
    rows = [
        WILD_FIVE | {"round_id": x, "forced": "no" if at else "yes"} for at, x in enumerate(ids)
    ]
    assert [number for number, *_ in failures(audit(cardcert, "wild-five", rows))] == missing


def test_json_that_leaves_out_an_empty_key_has_still_recorded_it(cardcert):
    stood = {key: value for key, value in WILD_FIVE.items() if key != "dealer_discard"}
    Path("rows").write_text(json.dumps([WILD_FIVE, stood | {"round_id": 2}]))
    assert failures(cardcert("audit", "wild-five", "rows", "--json").json)[0][:2] == (
        "2",
        "dealer_discard",
    )


def test_a_forced_round_beside_a_gap_does_not_put_the_meter_in_the_wrong(cardcert):
    rows = [row | {"forced": "no"} for row in honest("deuces-wild")]
    rows[11] |= {"forced": "yes"}
    del rows[10]
    assert [cause for _, cause, _ in failures(audit(cardcert, "deuces-wild", rows))] == ["gap"]


def test_only_refunds_that_were_read_are_counted(cardcert):
    void = WILD_FIVE | {"status": "void", "paid": "31"}
    rows = [WILD_FIVE, void | {"round_id": "2"}, void | {"round_id": "3", "paid": ""}]
    messages = [finding["message"] for finding in audit(cardcert, "wild-five", rows)["findings"]]
    assert "Every stake is refunded in 1 void." in messages


def test_a_void_that_may_only_have_been_reversed_late_is_not_blamed(cardcert):
    rows = meters(("4000.01", {}), ("4000.02", VOID), ("4000.03", {}))
    rows = [row | {"player": f"P{at}"} for at, row in enumerate(rows)]
    assert failures(audit(cardcert, "deuces-wild", rows)) == []
