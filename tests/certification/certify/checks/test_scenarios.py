"""The specs' own scenarios, run as `certify` runs them, and proof that they would notice."""

from functools import cache

import pytest
from msgspec.structs import replace

from certification.core.family import scenario_model_of
from certification.core.findings import overall
from certification.core.interface.driver import play_steps
from certification.play.scenarios.coverage import completeness, outcomes, run_scenarios
from certification.play.scenarios.judge import broken_expectations, run_scenario
from certification.play.scenarios.reference import ReferenceDriver
from game.families.video_poker import engine
from specs.loader import bundled_specs
from specs.model import Rule
from specs.pays import as_figure, exact_pay
from specs.settings import settings_of, values_of, with_values
from tests.certification.certify.checks.support import found_by, game_of
from tests.support import by_id, spec

SPECS = bundled_specs()
LARGEST_WIN_MINOR = 15_349_900


@cache
def coverage_of(name):
    return run_scenarios(spec(name))


def one_step_changes(game):
    """Every pay and limit one step up and down, and every other reading."""
    values = values_of(game)
    for name, setting in settings_of(game).items():
        value = setting.value
        if setting.kind == "reading":
            others = [option for option in game.readings[name].options if option != value]
        elif isinstance(value, tuple):
            others = [
                (*value[:place], value[place] + step, *value[place + 1 :])
                for place in range(len(value))
                for step in (-1, 1)
            ]
        elif value == "jackpot":
            others = []  # its pay is the floor, which is a limit
        elif setting.kind == "pay":
            others = [as_figure(x) for x in (exact_pay(value) - 1, exact_pay(value) + 1) if x >= 0]
        elif name == "coins_max":
            others = [value - 1]  # One more would need another column of pays.
        elif (game.id, name) == ("wild-five-amended", "max_payout_minor"):
            others = [LARGEST_WIN_MINOR - 1]  # no round reaches this cap, which is its point
        else:
            others = [value - step_of(name, values), value + step_of(name, values)]
        yield from ((name, other) for other in others if other != 0 or setting.kind == "pay")


def step_of(name, values):
    """The least change that any legal round could show."""
    if name.startswith(("ante_", "wild_5_")):
        return values["stake_step_minor"]
    return values["double_multiplier"] if name == "double_win_max_minor" else 1


def is_broken(game, scenario):
    played = play_steps(ReferenceDriver(with_values(game, scenario.under)), scenario.steps)
    return any(broken_expectations(scenario.steps, played))


CHANGES = [(game.id, *change) for game in SPECS for change in one_step_changes(game)]


@pytest.mark.parametrize(
    ("name", "rule"),
    [(game.id, x.id) for game in SPECS for x in game.rules if x.tested_by == "scenario"],
)
def test_rule(name, rule):
    results = coverage_of(name).rules[rule]
    assert results
    assert [fault for result in results for fault in result.faults] == []


@pytest.mark.parametrize("game", SPECS, ids=lambda game: game.id)
def test_every_scenario_holds_as_written_and_nothing_is_uncovered(game):
    coverage = coverage_of(game.id)
    labels = {(x.verdict, x.label) for x in coverage.results}
    assert labels == {("pass", "as written"), ("pass", "generated")}
    assert overall([*outcomes(coverage.results), *completeness(coverage)]) == "pass"


@pytest.mark.parametrize("game", SPECS, ids=lambda game: game.id)
def test_the_scenario_model_also_reaches_the_written_results(game):
    for scenario in game.scenarios:
        model = scenario_model_of(with_values(game, scenario.under))
        shown = play_steps(model, scenario.steps)
        assert list(broken_expectations(scenario.steps, shown)) == [], scenario.id


@pytest.mark.parametrize(("name", "setting", "value"), CHANGES, ids=str)
def test_one_step_breaks_a_written_expectation(name, setting, value):
    changed = spec(name, {setting: value})
    assert any(is_broken(changed, scenario) for scenario in changed.scenarios)


@pytest.mark.slow
@pytest.mark.parametrize("game", SPECS, ids=lambda game: game.id)
def test_a_copy_with_any_one_change_still_certifies(game):
    for setting, value in dict(one_step_changes(game)).items():
        changed = with_values(game, {setting: value})
        results = [run_scenario(changed, scenario) for scenario in game.scenarios]
        assert [(x.scenario.id, x.faults) for x in results if x.faults] == [], setting
        assert any(setting in result.edited for result in results), setting


def test_an_edited_pay_is_checked_and_labelled():
    game = spec("deuces-wild", {"base.four_of_a_kind": 5})
    result = run_scenario(game, game.scenarios[0])
    assert result.label == "checked against edited base.four_of_a_kind=5"
    assert (
        play_steps(ReferenceDriver(game), game.scenarios[0].steps)[-1]["paid_minor"] == 50 + 5 * 50
    )


def test_an_engine_that_ignores_an_edited_pay_fails(monkeypatch):
    original, find = spec("deuces-wild").pay_tables["base"], engine.line_finder
    monkeypatch.setattr(engine, "line_finder", lambda _, deck: find(original, deck))
    game = spec("deuces-wild", {"base.four_of_a_kind": 5})
    result = run_scenario(game, game.scenarios[0])
    assert result.verdict == "fail"
    assert "step 3 (collect), paid_minor: expected 300, found 250" in result.faults


@pytest.mark.slow
@pytest.mark.parametrize("values", [{}, {"base.four_of_a_kind": 5}])
def test_a_wrong_expectation_fails_whether_or_not_the_spec_is_edited(values):
    game = spec("deuces-wild", values)
    *steps, last = game.scenarios[0].steps
    wrong = replace(game.scenarios[0], steps=(*steps, last | {"expect": {"paid_minor": 251}}))
    findings = by_id(found_by(game_of(replace(game, scenarios=(wrong,))), "scenarios."))
    assert findings["scenarios.result.sheet-example"].verdict == "fail"
    assert "expected 251, found 250" in findings["scenarios.result.sheet-example"].message


def test_a_refusal_that_nobody_expected_fails():
    game = spec("deuces-wild")
    steps = ({"move": "collect", "expect": {"bonus_minor": 0}},)
    assert run_scenario(game, replace(game.scenarios[0], steps=steps)).verdict == "fail"


def coverage_findings(game, *rules, scenarios=()):
    edited = replace(game, rules=(*game.rules, *rules), scenarios=scenarios)
    return by_id(found_by(game_of(edited), "scenarios.coverage"))


def test_a_scenario_cannot_vouch_for_a_rule_that_the_engine_lacks():
    game = spec("jacks-or-better")
    claim = replace(game.scenarios[0], rules=("rake",))
    rake = Rule("rake", "The house keeps 30% of every win.", "stated")
    (finding,) = coverage_findings(game, rake, scenarios=(claim,)).values()
    assert (finding.id, finding.verdict) == ("scenarios.coverage.rake", "inconclusive")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ({"behaviours": ("draw.replaces",)}, "pass"),
        ({"id": "draw.replaces"}, "pass"),
        ({"behaviours": ("interruption.resumes",)}, "pass"),
        ({"tested_by": "screen"}, "pass"),
        ({"set_aside": "The platform does this."}, "pass"),
        ({}, "inconclusive"),
        ({"tested_by": "fault_injection"}, "inconclusive"),
        ({"id": "double.higher"}, "inconclusive"),
        ({"behaviours": ("draw.replaces", "ranking.wild")}, "inconclusive"),
    ],
)
def test_a_rule_is_tested_only_by_what_the_engine_applied(keys, verdict):
    rule = replace(Rule("own", "A rule of the author's.", "stated"), **keys)
    assert overall(coverage_findings(spec("jacks-or-better"), rule).values()) == verdict


@pytest.mark.slow
def test_stakes_that_an_edit_made_illegal_leave_a_line_to_generated_scenarios():
    covering = run_scenarios(spec("wild-five", {"ante_min_minor": 50_000})).lines["bonus.flush"]
    assert {result.label for result in covering} == {"generated"}
