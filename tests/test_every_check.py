"""No check is one that cannot fail. `tests/planting.py` says how to add a case for a new one."""

import ast
import inspect
import re

import pytest

from certification.audit.history import fault_words
from certification.certify.checks.registry import OF_OTHER_FINDINGS, checks_for
from specs.loader import bundled_specs
from tests.certification.audit.history.support import audit_findings, honest
from tests.of_supplied_data import OF_A_RUNNING_GAME, checks_of_supplied_data
from tests.planting import every_case
from tests.support import ROOT, one_spec_of_each_family

CASES = every_case()
OF_SUPPLIED_DATA = {check for spec in bundled_specs() for check in checks_of_supplied_data(spec)}
REGISTERED = {check for spec in bundled_specs() for check in checks_for(spec) | OF_OTHER_FINDINGS}
WITH_PARTS = REGISTERED | set(OF_A_RUNNING_GAME)
SUPPLIED_ID = re.compile(r"(sheet|sample|history)(?!\.(csv|json|txt)$)(\.[a-z_]+)+|log\.given")


def test_every_check_has_a_case_and_every_case_has_a_check():
    assert {check for case in CASES for check in case.checks} == REGISTERED | OF_SUPPLIED_DATA


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.checks[0]} {case.plant.__name__}")
def test_a_planted_case_does_not_pass(case, request, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    fixtures = map(request.getfixturevalue, inspect.signature(case.plant).parameters)
    findings = list(case.plant(*fixtures))
    for check in case.checks:
        # A registered check stands for the findings under it, and the others for themselves.
        own = [
            x for x in findings if x.id == check or (check in WITH_PARTS and x.comes_from(check))
        ]
        assert case.verdict in [finding.verdict for finding in own], (check, own)
    assert {x.id for x in findings if SUPPLIED_ID.fullmatch(x.id)} <= OF_SUPPLIED_DATA


def test_every_id_of_supplied_data_that_the_source_spells_out_is_listed():
    spelt_out = {f"history.{cause}" for cause in fault_words.CAUSES}
    for path in (ROOT / "certification").rglob("*.py"):
        source = path.read_text("utf-8")
        if "Finding(" not in source:
            continue
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Constant) and SUPPLIED_ID.fullmatch(str(node.value)):
                spelt_out.add(node.value)
    assert {"sheet.hash", "sample.other", "history.periods"} <= spelt_out
    assert spelt_out - OF_SUPPLIED_DATA == set()


@pytest.mark.parametrize("spec", one_spec_of_each_family(), ids=lambda spec: spec.id)
def test_every_id_that_an_audit_gives_is_listed_for_its_family(spec, monkeypatch, tmp_path):
    # A short history has each fairness check say that it needs more rounds.
    monkeypatch.chdir(tmp_path)
    found = {finding.id for finding in audit_findings(spec.id, honest(spec.id))}
    assert "history.deal" in found
    assert found - set(checks_of_supplied_data(spec)) == set()
