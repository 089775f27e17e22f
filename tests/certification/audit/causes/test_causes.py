"""One fault is one cause. What each round was paid is worked out here by hand, from the sheets."""

import json
import random
from decimal import Decimal
from pathlib import Path

import pytest
from pypdf import PdfReader

from certification.audit.history.audit import Options, audit
from certification.audit.settling import fault_store
from certification.certify.sources import is_among
from tests.certification.audit.causes.measure import rows_of, summary_of
from tests.certification.audit.causes.mistakes import a_mistake
from tests.certification.audit.history.support import audited, honest, said, written
from tests.certification.audit.settling.test_rounds import WILD_FIVE
from tests.support import spec

SAMPLES = Path(__file__).parent / "samples"
GAME = "three-card-poker"
EITHER_WAGER = (
    "The total is wrong. 2 changes fit equally, and these rounds cannot tell them apart."
    " (1) Ante pushes when the dealer does not qualify"
)
"""A Play that lost would give the same totals."""


def three_card(*rounds):
    """Each is its cards, the dealer's, its Pair Plus and what it was paid, on an Ante of $10."""
    return [
        {"round_id": str(number), "ante": "10", "play": "10", "pair_plus": str(side)}
        | {"player_cards": hers, "dealer_cards": his, "paid": str(paid)}
        for number, (hers, his, side, paid) in enumerate(rounds, start=1)
    ]


def changes_in(result):
    return [each["changes"] for each in result.get("explanations", [])]


@pytest.mark.parametrize(
    ("file", "rule", "words", "rounds"),
    [
        ("ante-pushes.csv", "", EITHER_WAGER, 4),
        ("ace-low.csv", "ranking.ace", "A-2-3 is not taken for a straight.", 3),
    ],
)
def test_one_change_is_one_cause_wherever_it_is_told(cardcert, file, rule, words, rounds):
    result = audited(cardcert, GAME, SAMPLES / file).json
    (cause,) = result["causes"]
    assert (cause["rule"], cause["count"], cause["says"][: len(words)]) == (rule, rounds, words)
    assert {x["evidence"]["rule"] for x in result["findings"] if "round_id" in x} == {rule}

    grouped = audit(spec(GAME), [SAMPLES / file], Options()).grouped_findings()
    (failed,) = (x for x in grouped if x.verdict == "fail")
    assert failed.message.startswith(words)
    assert "Pair Plus" not in failed.message.partition("First:")[0]
    assert all(is_among(failed, [x]) for x in ("history.paid", "history.explanation"))

    text = " ".join(cardcert("audit", GAME, SAMPLES / file).out.split())
    assert text.count("FAIL ") == 2  # The finding, and the verdict.
    assert text.index(words) < text.index("Player: ") < text.index("FAIL")


def test_the_exhibit_says_which_wager_is_missing(cardcert):
    options = ("--map", SAMPLES / "dispute.map.json", "--extract", "--round", 9007)
    result = audited(cardcert, GAME, SAMPLES / "dispute.csv", *options, "--pdf", "round.pdf").json
    dispute = result["round"]
    assert dispute["explanation"]["wager"] == "Ante Bonus"
    assert [x["evidence"]["rule"] for x in dispute["findings"]] == ["wager.ante_bonus"]
    due = {"Ante": 0, "Play": 0, "Ante Bonus": 1000, "Pair Plus": 3500}
    assert dispute["records"][0]["due_by_wager"] == due
    text = " ".join(PdfReader("round.pdf").pages[0].extract_text().split())
    assert "The missing $10.00 is the Ante Bonus" in text
    assert "Pair Plus pays 4 to 1 for a straight" in text  # The total allows that too.


def test_changes_that_fit_equally_name_no_wager(cardcert):
    # A straight that beats the dealer is due 40 + 10 + 70, and either bonus could be one short.
    result = audited(cardcert, GAME, three_card(("5c 6d 7h", "Qd 9s 2h", 10, 110))).json
    (explanation,), (cause,) = result["explanations"], result["causes"]
    assert {"ante_bonus.straight=0", "pair_plus.straight=5"} <= set(explanation["changes"])
    assert (cause["rule"], "wager" in explanation) == ("", False)
    assert cause["says"].startswith("The total is wrong.")


@pytest.mark.parametrize(
    ("paid", "wagers"), [(50, "Ante or Bonus or Wild 5"), (70, "Ante or Bonus or Wild 5 or Wild 7")]
)
def test_one_round_names_no_wager_if_others_could_be_as_wrong(cardcert, paid, wagers):
    # It is due $10 on the Ante, $5 on the Bonus and $30 on the Play. Wild 5 and Wild 7 lose.
    rows = [WILD_FIVE | {"paid": str(paid)}]
    result = audited(cardcert, "wild-five", rows, "--round", 1).json
    (explanation,), (cause,) = result["explanations"], result["causes"]
    assert cause["says"].startswith(f"The total is wrong, and the error may be on {wagers}.")
    assert (cause["rule"], "wager" in explanation) == ("", False)
    assert "Ante $10.00, Bonus $5.00, Play $30.00" in explanation["shown"][0]["due"]


def test_one_round_names_the_only_wager_that_was_due_so_much(cardcert):
    result = audited(cardcert, "wild-five", [WILD_FIVE | {"paid": "30"}]).json
    assert [each["wager"] for each in result["explanations"]] == ["Play"]


def test_a_table_game_s_one_round_is_held_to_the_same_rule(cardcert):
    # A pair that wins is due 20 + 20 + 20, and any of the three could have only pushed.
    result = audited(cardcert, GAME, three_card(("8c 8d 3h", "Qs 7d 2c", 10, 50))).json
    assert not any("wager" in each or "rule" in each for each in result["explanations"])
    # A flush is due 20 + 20 + 50, and only Pair Plus was due as much as is missing.
    result = audited(cardcert, GAME, three_card(("8c 5c 3c", "Qs 7d 2h", 10, 40))).json
    assert [each["wager"] for each in result["explanations"]] == ["Pair Plus"]


def test_a_fault_that_no_change_explains_shows_what_each_wager_was_due(cardcert):
    rows = three_card(("8c 8d 3h", "Qs 7d 2c", 5, 50), ("8h 8s 3d", "Qc 7h 2d", 5, 47))
    result = audited(cardcert, GAME, rows).json
    (cause,) = result["causes"]
    assert (changes_in(result), cause["rule"]) == ([], "")
    assert "(Ante $20.00, Play $20.00, Ante Bonus $0.00, Pair Plus $10.00)" in cause["first"]


def test_the_order_of_kickers_is_found(cardcert):
    rows = three_card(
        ("8c 8d 3h", "5s 5d Kc", 0, 0),
        ("4c 4d Ah", "9s 9d 2c", 0, 40),
        ("Kc 9d 3h", "Ks 8d 4c", 0, 40),
        ("9c 9h Jd", "3s 3d 7c", 0, 40),
        ("Qc Qh 2d", "3s 3d 7c", 0, 40),
    )
    assert changes_in(audited(cardcert, GAME, rows).json) == [["kickers=highest_card"]]


FLUSHES = [("9c 4c 2c", "Qs 6d 3h", side, 40 + 4 * side) for side in (3, 7, 11)]
"""Paid 3 to 1, where the rules say 4."""
PAIRS = [("8c 8d 3h", "Qs 7d 2c", side, 40 + 3 * side) for side in (2, 6)]
"""Paid 2 to 1, where the rules say 1."""
PLAIN = ("5c 6d 7h", "Qs 5d 2c", 5, 85)
"""A straight, paid rightly: 40 on the Ante and Play, 10 of Ante Bonus, and 35 on Pair Plus."""


def test_a_stray_fault_is_left_beside_the_cause(cardcert):
    result = audited(cardcert, GAME, three_card(*FLUSHES, PLAIN, (*PLAIN[:3], 84))).json
    assert (changes_in(result), result["matches"]) == ([["pair_plus.flush=3"]], [])
    totals = [(x["rule"], x["count"], x["underpaid_minor"]) for x in result["causes"]]
    assert totals == [("wager.pair_plus", 3, 2100), ("", 1, 100)]
    assert "3 of the 4 wrong rounds" in result["explanations"][0]["support"]


def test_two_faults_are_two_causes(cardcert):
    result = audited(cardcert, GAME, three_card(*FLUSHES, *PAIRS, PLAIN)).json
    assert changes_in(result) == [["pair_plus.flush=3"], ["pair_plus.pair=2"]]
    assert ([x["count"] for x in result["causes"]], result["matches"]) == ([3, 2], [])


def test_a_change_that_came_part_way_is_told_as_that(cardcert):
    rightly = [(*cards, side, 40 + 5 * side) for *cards, side, _ in FLUSHES]
    result = audited(cardcert, GAME, three_card(PLAIN, *rightly, *FLUSHES, *FLUSHES)).json
    assert (changes_in(result), result["matches"]) == ([["pair_plus.flush=3"]], [])
    support = result["explanations"][0]["support"]
    assert "3 other rounds followed the rules instead, all of them earlier" in support


def test_files_that_overlap_do_not_belie_a_cause(cardcert):
    rows = three_card(*FLUSHES, PLAIN, (*PLAIN[:3], 84))
    files = written(rows, "a.csv"), written(rows[2:], "b.csv")
    (explanation,) = cardcert("audit", GAME, *files, "--json").json["explanations"]
    assert explanation["support"] == "That explains 3 of the 4 wrong rounds."


WINNINGS = SAMPLES / "winnings-only.csv"


def test_winnings_in_place_of_paid_are_a_question_and_then_a_pass(cardcert):
    run = audited(cardcert, "let-it-ride", WINNINGS)
    result = run.json
    assert (run.code, said(result, "fail"), result["underpaid_minor"]) == (3, [], 0)
    assert result["explanations"][0]["to_confirm"] == '"paid_is": "winnings"'
    assert audited(cardcert, "let-it-ride", WINNINGS, mapping={"paid_is": "winnings"}).code == 0
    assert audited(cardcert, "let-it-ride", WINNINGS, mapping={"paid_is": "total"}).code == 1
    options = ("--round", 2, "--pdf", "round.pdf")
    assert audited(cardcert, "let-it-ride", WINNINGS, *options).json["round"]["verdict"] != "fail"
    assert "less than was due" not in PdfReader("round.pdf").pages[0].extract_text()


def test_a_void_that_shows_its_refund_among_winnings_needs_one_more_key(cardcert):
    void = "5,5,5,5,2d 7c Qh,,15,void"
    header, *rows = WINNINGS.read_text().splitlines()
    Path("h.csv").write_text("\n".join([f"{header},status", *(f"{x}," for x in rows), void, ""]))
    result = audited(cardcert, "let-it-ride", "h.csv").json
    keys = json.loads(f"{{{result['explanations'][0]['to_confirm']}}}")
    assert (result["verdict"], len(keys)) == ("inconclusive", 2)
    assert audited(cardcert, "let-it-ride", "h.csv", mapping=keys).code == 0


def as_net(rows, stakes):
    return [
        x | {"paid": str(Decimal(x["paid"]) - sum(Decimal(x[y] or 0) for y in stakes))}
        for x in rows
    ]


def swapped(rows, first, second):
    return [row | {first: row[second], second: row[first]} for row in rows]


STAKES = ("ante", "play", "pair_plus", "six_card_bonus")


@pytest.mark.parametrize(
    ("misread", "mapping", "answer"),
    [
        (lambda x: as_net(x, STAKES), None, '"paid_is": "net"'),
        (lambda x: x, {"paid_is": "winnings"}, '"paid_is": "total"'),
        (lambda x: x, {"amounts": "minor"}, '"amounts": "major"'),
        (
            lambda x: swapped(x, "player_cards", "dealer_cards"),
            None,
            '"columns": {"player_cards": "dealer_cards", "dealer_cards": "player_cards"}',
        ),
        (
            lambda x: swapped(x, "pair_plus", "six_card_bonus"),
            None,
            '"columns": {"pair_plus": "six_card_bonus", "six_card_bonus": "pair_plus"}',
        ),
    ],
)
def test_a_misread_file_accuses_nobody(cardcert, misread, mapping, answer):
    rows = [row for row in honest(GAME) if row["status"] == "complete"]
    result = audited(cardcert, GAME, misread(rows), "--extract", mapping=mapping).json
    assert (result["verdict"], said(result, "fail")) == ("inconclusive", [])
    assert [x["to_confirm"] for x in result["explanations"]] == [answer]


def test_a_short_pay_fails_however_the_file_is_read(cardcert):
    rows = as_net(honest(GAME), STAKES)
    rows[7]["paid"] = str(Decimal(rows[7]["paid"]) - 1)
    result = audited(cardcert, GAME, rows).json
    failed = [x["round_id"] for x in result["findings"] if x["verdict"] == "fail"]
    assert (failed, changes_in(result)) == (["8"], [["paid_is=net"]])


def test_balances_that_agree_with_a_short_pay_leave_no_question(cardcert):
    (row,) = three_card(("Kc 9d 3h", "Qs 5d 2c", 0, 20))
    assert audited(cardcert, GAME, [row]).json["verdict"] == "inconclusive"
    books = {"balance_before": "100", "balance_after": "100"}
    assert audited(cardcert, GAME, [row | books]).json["verdict"] == "fail"


@pytest.mark.slow
def test_no_fairness_test_fails_for_a_misreading(cardcert):
    rows = swapped(rows_of(spec("jacks-or-better"), 1_500, "s"), "dealt", "held")
    assert said(audited(cardcert, "jacks-or-better", rows).json, "fail") == []
    rows = rows_of(spec("jacks-or-better"), 3_000, "s")
    for row in rows:
        row["paid"] = str(Decimal(row["paid"]) - Decimal(row["price"]) * int(row["hands"]))
    result = audited(cardcert, "jacks-or-better", rows).json
    assert (said(result, "fail"), changes_in(result)) == ([], [["paid_is=net"]])


@pytest.mark.slow
@pytest.mark.parametrize("trial", range(2))
@pytest.mark.parametrize("name", ["casino-holdem", "joker-poker", "wild-five"])
def test_a_planted_change_is_the_one_cause_when_the_kernel_confirms_it(name, trial):
    chance, summary = random.Random(f"{name}/{trial}"), None
    while not (summary and summary.causes):
        mistake = a_mistake(name, chance)
        summary = summary_of(name, rows_of(mistake.game, 1_200, "s"))
    assert (len(summary.causes), mistake.setting in summary.matches) == (1, True)


def test_faults_that_were_only_counted_have_the_same_cause(cardcert, monkeypatch):
    monkeypatch.setattr(fault_store, "MOST_ITEMISED", 4)
    rows = three_card(PLAIN, *FLUSHES * 3)
    result = audited(cardcert, GAME, rows, "--round", 10).json
    (cause,) = result["causes"]
    assert (cause["count"], cause["underpaid_minor"], cause["counted"] > 0) == (9, 6300, True)
    assert result["round"]["explanation"]["changes"] == ["pair_plus.flush=3"]
    result = audited(cardcert, GAME, as_net(honest(GAME), STAKES)).json
    assert (result["verdict"], len(result["causes"])) == ("inconclusive", 1)


@pytest.mark.parametrize(("unread", "verdict"), [(30, "inconclusive"), (19, "fail")])
def test_a_wrong_round_is_in_doubt_if_hardly_any_row_can_be_read(cardcert, unread, verdict):
    rows = three_card(("AC 9D 3C", "2D 4C 9C", 0, 0), *[("1B CC CB", "9B BC BA", 0, 0)] * unread)
    result = audited(cardcert, GAME, written(rows)).json
    assert result["verdict"] == verdict
    assert [x["verdict"] for x in result["causes"] if x["cause"] == "paid"] == [verdict]
