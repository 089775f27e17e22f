import json

import pytest

from tests.certification.conform.support import acme, module, run
from tests.support import spec

pytestmark = pytest.mark.slow


def failures(result):
    return [x.message for x in result.findings if x.verdict == "fail"]


def test_one_wrong_rule_is_one_cause_in_every_part(tmp_path):
    theirs = spec("three-card-poker").document()
    theirs["game"]["wagers"][0]["showdown"]["unqualified"] = "push"
    (tmp_path / "theirs.json").write_text(json.dumps(theirs))
    command = module("certification.conform.examples.reference", str(tmp_path / "theirs.json"))
    result = run("three-card-poker", command, tmp_path, rounds=60)
    # This adapter says what each wager returned, which leaves no other change possible.
    (explanation,) = result.explanations
    assert (explanation.changes, explanation.larger) == (["ante.showdown.unqualified=push"], [])
    lead, *others = failures(result)
    assert lead.startswith("Ante pushes when the dealer does not qualify")
    assert [x[:20] for x in others] == ["The same cause shows"] * 4
    assert {x.explained_by for x in result.disagreements} == {explanation.says}


def test_a_fault_that_is_no_rule_of_play_gets_no_explanation(tmp_path):
    result = run("three-card-poker", acme("lax", "stack"), tmp_path)
    assert (result.explanations, result.verdict) == ([], "fail")
