"""An export that sorts a column accuses nobody by that. The pays here are worked out by hand."""

from decimal import Decimal
from pathlib import Path

import pytest

from certification.audit.causes import card_order
from certification.audit.history.audit import Options, audit
from certification.audit.settling import fault_store
from certification.certify.selftest.supplier import Supplier
from specs.loader import spec_from_document
from tests.certification.audit.history.support import (
    audited,
    failures,
    honest,
    message_of,
    said,
    written,
)
from tests.support import spec

HOLDEM = "casino-holdem"
RANKS = "23456789TJQKA"


def sort(rows, column="community"):
    for row in rows:
        cards = sorted(row[column].split(), key=lambda card: -RANKS.index(card[0]))
        row[column] = " ".join(cards)
    return rows


def sorted_export(rounds=300):
    return sort(honest(HOLDEM, rounds))


def with_a_fold(rows, paid, board="2c 7d 2h Ks 9s", number=None):
    """She folds 7h 3s. With a flop of 2c 7d 2h, two pair return $8.00 on an AA Bonus of $1.00."""
    fold = {"round_id": str(number or len(rows) + 1), "status": "complete", "paid": paid}
    fold |= {"ante": "5.00", "play": "0", "aa_bonus": "1.00", "community": board}
    return [*rows, rows[-1] | fold | {"player_cards": "7h 3s", "dealer_cards": "Jc 4d"}]


@pytest.mark.slow
def test_an_honest_sorted_export_is_a_question(cardcert):
    rows = sort(with_a_fold(honest(HOLDEM, 300), "8.00"))
    result = audited(cardcert, HOLDEM, rows, "--round", 301).json
    assert (result["verdict"], said(result, "fail")) == ("inconclusive", [])
    assert (result["overpaid_minor"], result["underpaid_minor"]) == (0, 0)
    (cause,) = result["causes"]
    assert "sorts community" in cause["says"]
    assert "with community in the order turned" in message_of(result, "card_order")
    assert result["round"]["verdict"] == "inconclusive"
    text = " ".join(cardcert("audit", HOLDEM, "history.csv", "--round", 301).out.split())
    assert "what this round was due cannot be told" in text
    assert "more than was due" not in text


def test_an_underpayment_in_an_unsorted_export_fails(cardcert):
    result = audited(cardcert, HOLDEM, with_a_fold(honest(HOLDEM, 300), "0.00")).json
    assert [x[:2] for x in failures(result)] == [("301", "paid")]
    assert result["underpaid_minor"] == 800
    assert "card_order" not in said(result, "inconclusive")


def test_an_underpayment_that_no_order_explains_fails_alone(cardcert):
    rows = sort(with_a_fold(honest(HOLDEM, 300), "7.00"))
    result = audited(cardcert, HOLDEM, rows).json
    assert result["verdict"] == "fail"
    assert [x[:2] for x in failures(result)] == [("301", "paid")]
    assert "explanation" not in said(result, "fail")


@pytest.mark.slow
def test_an_underpayment_that_the_sort_hides_does_not_pass(cardcert):
    rows = [row for row in honest(HOLDEM, 300) if not Decimal(row["aa_bonus"] or 0)]
    rows = sort(with_a_fold(rows, "0.00", number=301))
    result = audited(cardcert, HOLDEM, rows, "--extract").json
    assert (result["verdict"], result["causes"]) == ("inconclusive", [])
    assert "card_order" in said(result, "inconclusive")

    # With no AA Bonus, no pay rests on the order.
    result = audited(cardcert, HOLDEM, rows[:-1], "--extract").json
    assert "card_order" not in said(result, "inconclusive")


@pytest.mark.slow
def test_a_fault_that_has_nothing_to_do_with_the_order_fails_beside_one_that_has(cardcert):
    rows = [row | {"staked": ""} for row in sort(with_a_fold(honest(HOLDEM, 300), "8.00"))]
    rows[-1]["staked"] = "9.00"
    result = audited(cardcert, HOLDEM, rows).json
    assert [x[:2] for x in failures(result)] == [("301", "staked")]


@pytest.mark.slow
def test_a_sorted_file_excuses_nothing_in_an_unsorted_one(cardcert):
    rows = with_a_fold(honest(HOLDEM, 300), "0.00")
    files = written(sort(rows[:150]), "first.csv"), written(rows[150:], "second.csv")
    result = cardcert("audit", HOLDEM, *files, "--json").json
    assert [x[:2] for x in failures(result)] == [("301", "paid")]
    assert "paid" in said(result, "inconclusive")


@pytest.mark.slow
def test_a_sorted_export_of_net_amounts_is_two_questions(cardcert):
    rows = sorted_export()
    for row in rows:
        stakes = sum(Decimal(row[x] or 0) for x in ("ante", "play", "aa_bonus"))
        row["paid"] = str(Decimal(row["paid"]) - stakes)
    result = audited(cardcert, HOLDEM, rows).json
    assert said(result, "fail") == []
    assert {"mapping", "card_order"} <= set(said(result, "inconclusive"))


@pytest.mark.slow
def test_the_suppliers_names_for_cards_may_spell_other_cards(cardcert):
    rows = sorted_export()
    for row in rows:
        for column in ("player_cards", "dealer_cards", "community"):
            row[column] = row[column].translate(str.maketrans("A2", "2A"))
    names = {x + suit: y + suit for x, y in ("A2", "2A") for suit in "cdhs"}
    result = audited(cardcert, HOLDEM, rows, mapping={"card_names": names}).json
    assert (said(result, "fail"), "paid" in said(result, "inconclusive")) == ([], True)


@pytest.mark.parametrize(
    ("module", "limit"), [(card_order, "MOST_TRIES"), (fault_store, "MOST_ITEMISED")]
)
@pytest.mark.slow
def test_rounds_past_a_limit_stay_in_doubt(cardcert, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 3)
    result = audited(cardcert, HOLDEM, sorted_export()).json
    assert (result["verdict"], said(result, "fail")) == ("inconclusive", [])
    assert "too many to try" in result["explanations"][0]["support"]


@pytest.mark.slow
def test_it_holds_for_a_bet_on_the_dealers_up_card(tmp_path):
    document = spec("caribbean-stud").document()
    holdem = spec(HOLDEM).document()
    bet = holdem["game"]["wagers"][-1] | {"cards": ["player", "up_card"]}
    document["game"]["wagers"].append(bet)
    document["pay_tables"]["aa_bonus"] = holdem["pay_tables"]["aa_bonus"]
    document["limits"] |= {x: y for x, y in holdem["limits"].items() if x.startswith("aa_bonus")}
    document["rules"] = [*document["rules"], *(x for x in holdem["rules"] if "aa_bonus" in x["id"])]
    game = spec_from_document(document, "a variant")
    header, *cells = Supplier(game, "tests").history(300)
    rows = sort([dict(zip(header, row, strict=True)) for row in cells], "dealer_cards")
    file = Path(written(rows, tmp_path / "history.csv"))
    summary = audit(game, [file], Options(solve=False)).summary
    (cause,) = summary.causes
    assert (summary.verdict, cause.verdict) == ("inconclusive", "inconclusive")
    assert "sorts dealer_cards" in cause.says
