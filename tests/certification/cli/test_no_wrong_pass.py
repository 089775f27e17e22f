"""One edit each to a game that passes, after which it must not."""

from pathlib import Path

import pytest

from certification.core.family import analyse
from specs.loader import spec_from_document
from tests.support import saved, sound_document, spec


def rule_of(document, rule_id):
    return next(rule for rule in document["rules"] if rule["id"] == rule_id)


def an_assumed_rule(document):
    rule_of(document, "draw.own_deck")["basis"] = "assumed"


def a_defect_whose_check_never_runs(document):
    defect = {"id": "cap", "severity": "finding", "text": "A cap.", "remedy": "Lift it."}
    document["defects"] = [defect | {"computed_by": "rules.cap"}]


def a_rule_that_nothing_tests(document):
    rule = {"id": "cap", "text": "No round pays over $100.", "basis": "stated", "sheet_lines": [1]}
    document["rules"].append(rule | {"tested_by": "replay"})


def a_stated_pay_with_no_line(document):
    del document["pay_tables"]["base"][0]["sheet_lines"]


def a_limit_that_the_tester_changed(document):
    replaces = {"value": 21, "basis": "stated"}
    document["limits"]["hands_max"] |= {"value": 30, "basis": "assumed", "replaces": replaces}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "check"),
    [
        (an_assumed_rule, "rtp.minimum.base"),
        (a_defect_whose_check_never_runs, "defect.cap"),
        (a_rule_that_nothing_tests, "scenarios.coverage.cap"),
        (a_stated_pay_with_no_line, "rules.cited"),
        (a_limit_that_the_tester_changed, "rules.changed"),
    ],
)
def test_the_edit_leaves_a_check_inconclusive(cardcert, edit, check):
    edit(document := sound_document())
    results = cardcert("certify", saved(document, Path("edited.json")), "--quick", "--json").json
    assert {x["id"]: x["verdict"] for x in results["findings"]}[check] == "inconclusive"


def test_an_assumed_rule_touches_only_the_wagers_that_it_bears_on():
    document = spec("wild-five").document()
    rule_of(document, "dealer.pat")["basis"] = "assumed"
    edited = spec_from_document(document, "edited")
    assert analyse(edited).assumed_inputs("main") == ["rule dealer.pat"]
    assert analyse(edited).assumed_inputs("wild_5") == []


def problems(cardcert, document):
    run = cardcert("spec", "check", saved(document, Path("edited.json")), "--json")
    return [finding["path"] for finding in run.json["findings"] if finding["verdict"] == "fail"]


def test_a_tester_s_value_cannot_be_called_stated(cardcert):
    document = spec("jacks-or-better", {"base.flush": 5}).document()
    document["pay_tables"]["base"][4]["basis"] = "stated"
    assert problems(cardcert, document) == ["$.pay_tables.base[4].replaces"]


def test_a_declared_return_is_compared_for_its_own_bet(cardcert):
    claim = {"wager": "base", "percent": "95.96", "conditions": "Best play of 5 hands."}
    document = spec("deuces-wild").document() | {"declared_rtp": [claim]}
    assert problems(cardcert, document) == ["$.declared_rtp[0].hands"]
    claim["hands"] = 5
    document["declared_rtp"].append(
        {"wager": "base", "percent": "96.96", "with_contributions": True}
    )
    sheet = cardcert("math", saved(document, Path("edited.json")), "--json").json
    assert [(x["computed_percent"], x["agrees"]) for x in sheet["declared"]] == [
        ("95.84", False),
        ("96.96", True),
    ]


def test_a_prize_that_the_cap_always_cuts_is_shown_cut(cardcert):
    def wild_7(prize):
        pay = f"wild_7.seven_card_straight_flush={prize}"
        return cardcert("math", "wild-five", "--wager", "wild_7", "--pay", pay, "--json").json[
            "wagers"
        ]["wild_7"]

    assert "rtp_under_cap" not in wild_7(50_001)
    assert wild_7(200_000)["rtp_under_cap"] == pytest.approx(wild_7(50_001)["rtp"])
