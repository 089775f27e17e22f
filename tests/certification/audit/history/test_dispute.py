"""The exhibit of a disputed round, and the mark on a history that cardcert exported."""

import csv
import hashlib
from pathlib import Path

import pytest

from tests.certification.audit.history.support import honest, written
from tests.certification.cli.test_certify import text_of
from tests.support import ROOT

# Two hands at £1. Four of a kind pays 4 and three of a kind 1, and a won double makes that £10.
ROUND = {
    "round_id": "A-7",
    "player": "<b>Zoë</b>",
    "price": "1.00",
    "hands": "2",
    "dealt": "9s 9h 9d 4c Ks",
    "held": "9s 9h 9d",
    "final": "9s 9h 9d 9c 5h|9s 9h 9d Jc 6h",
    "doubles": "7c>Qd",
    "paid": "10.00",
    "status": "complete",
}


def disputed(cardcert, *rows, game="deuces-wild"):
    options = ["--round", rows[0]["round_id"], "--pdf", "round.pdf", "--json", "--extract"]
    result = cardcert("audit", game, written(rows), *options).json
    return result["round"], text_of("round.pdf")


def test_a_short_pay_is_told_from_its_cards_to_its_source(cardcert):
    dispute, text = disputed(cardcert, ROUND | {"paid": "8.00"}, ROUND | {"round_id": "A-8"})
    (record,) = dispute["records"]
    assert (dispute["verdict"], record["due_minor"], record["difference_minor"]) == (
        "fail",
        1000,
        -200,
    )
    for words in (
        *("The player was paid £2.00 less than was due", "<b>Zoë</b>", "hold 9s 9h 9d", "♠"),
        *("Hand 1: four of a kind, 4 for 1 £4.00 Rule", dispute["rules"]["pay.times_price"]),
        *("history.csv, line 2", hashlib.sha256(Path("history.csv").read_bytes()).hexdigest()),
        ROUND["final"],
    ):
        assert words in text


def test_a_rule_with_its_own_id_is_quoted_for_the_behaviour_that_it_is_linked_to(cardcert):
    spec = ROOT / "examples" / "triple-double.json"
    cards = "9s 9h 9d 4c Ks"
    row = {"round_id": "1", "price": "1.00", "coins": "1", "paid": "5.00"}
    history = written([row | {"dealt": cards, "held": cards, "final": cards}])
    told = " ".join(cardcert("audit", spec, history, "--round", "1").out.split())
    assert "The amount paid (the rule says: Wins are shown in coins and include the bet)" in told


def test_nothing_is_shown_that_the_row_does_not_record(cardcert):
    dispute, text = disputed(cardcert, ROUND)
    assert (dispute["verdict"], "was paid what was due" in text) == ("pass", True)
    pick = dispute["records"][0]["steps"][3]
    assert (pick["text"], pick["cards"][0]["cards"]) == ("The player chose: pick a card.", "Qd")


@pytest.mark.parametrize(
    ("game", "cards"), [("wild-five", "2c 4d 7h 9s Jc"), ("three-card-poker", "2c 4d 7h")]
)
def test_a_fold_shows_no_cards_that_were_never_met(cardcert, game, cards):
    row = {"round_id": "1", "ante": "5", "play": "0", "player_cards": cards, "paid": "0"}
    blank = dict.fromkeys(("discard", "dealer_cards", "community"), "")
    dispute, _ = disputed(cardcert, row | blank, game=game)
    shown = {hand["cards"] for step in dispute["records"][0]["steps"] for hand in step["cards"]}
    assert (dispute["verdict"], shown) == ("pass", {cards})


@pytest.mark.parametrize(
    ("change", "verdict", "words"),
    [
        ({"status": "void", "paid": "0"}, "fail", "Refund due £2.00 Paid £0.00"),
        ({"status": "void", "paid": "2"}, "pass", "The round was voided"),
        ({"final": "9s 9h 9d 9c Ks|9s 9h 9d Jc 6h"}, "fail", "the discarded Ks came back"),
        ({"paid": "ten"}, "inconclusive", "cannot be read"),
    ],
)
def test_a_round_that_was_not_played_through(cardcert, change, verdict, words):
    dispute, text = disputed(cardcert, ROUND | change)
    assert (dispute["verdict"], words in text) == (verdict, True)


def test_a_round_that_is_recorded_twice_shows_both(cardcert):
    dispute, text = disputed(cardcert, ROUND, ROUND)
    assert ([x["line"] for x in dispute["records"]], dispute["verdict"]) == ([2, 3], "fail")
    assert "2 records have this round's id" in text


def test_a_round_must_be_named_and_be_there(cardcert):
    command = ["audit", "deuces-wild", written([ROUND]), "--pdf", "round.pdf"]
    assert "with --round" in cardcert(*command).err
    run = cardcert(*command, "--round", "A-9")
    assert (run.code, "no round of that id" in run.err, Path("round.pdf").exists()) == (
        2,
        True,
        False,
    )
    assert "This round: PASS" in cardcert(*command, "--round", "A-7").out


@pytest.mark.slow
def test_a_history_that_cardcert_exported_is_not_the_supplier_s(cardcert):
    cardcert("simulate", "jacks-or-better", "--rounds", 30, "--seed", "s", "--log", "log")
    cardcert("replay", "log", "--export", "ours.csv")
    rows = list(csv.DictReader(Path("ours.csv").read_text().splitlines()))
    assert list(rows[0].items())[-1] == ("exported_by", "cardcert")
    assert {row["currency"] for row in rows} == {"USD"}
    audited = cardcert("audit", "jacks-or-better", "ours.csv", "--json").json
    assert (audited["verdict"], audited["exported_by_cardcert"]) == ("pass", 30)

    def certified(*histories):
        options = [f"--history={name}" for name in histories]
        return cardcert("certify", "jacks-or-better", "--quick", "--json", "--overwrite", *options)

    def of_the_supplier(results):
        return {
            x["id"]
            for x in results["findings"]
            if (x["source"], x["verdict"]) == ("supplier", "pass")
        }

    results = certified("ours.csv").json
    assert (of_the_supplier(results), results["games"][0]["extent"]) == (set(), "rules_only")
    assert "so it is not the supplier's data" in text_of("cardcert-report/report.pdf")
    # A supplier's own column of that name is no mark.
    theirs = written([row | {"exported_by": "back office"} for row in honest("jacks-or-better")])
    assert "history.rounds" in of_the_supplier(certified(theirs).json)
    assert "only the supplier's" in certified(theirs, "ours.csv").err


@pytest.mark.parametrize("paid", ["800.00", "4000.00", "10000.00"])
def test_a_jackpot_in_a_currency_with_no_limits_has_no_amount_due(cardcert, paid):
    """Its share of the meter rests on the top price, which the spec gives only in pounds."""
    royal = dict.fromkeys(("dealt", "held", "final"), "As Ks Qs Js Ts")
    row = ROUND | royal | {"hands": "1", "doubles": "", "paid": paid, "currency": "EUR"}
    dispute, text = disputed(cardcert, row | {"jackpot_meter": "50000.00"})
    assert (dispute["verdict"], dispute["records"][0]["due_minor"]) == ("inconclusive", None)
    assert "do not say what was due" in " ".join(text.split())


def test_a_plain_win_in_a_currency_with_no_limits_is_still_settled(cardcert):
    dispute, _ = disputed(cardcert, ROUND | {"currency": "EUR"})
    assert (dispute["verdict"], dispute["records"][0]["due_minor"]) == ("pass", 1_000)
