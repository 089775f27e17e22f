import pytest

from certification.certify.checks.pay_tables import lines_reachable, pay_order
from certification.certify.checks.scenarios import rules_tested
from certification.families.table.checks import judge_cap
from certification.play.scenarios.coverage import outcomes, run_scenarios
from certification.play.scenarios.generated import generated_scenarios
from game.families.table import settlement
from specs.loader import spec_from_document
from tests.support import spec
from tests.table_games import BUNDLED, EVERY, capped, completed, examples_in_the_manual, table_game


def verdicts(game):
    coverage = run_scenarios(game)
    return {x.verdict for x in (*outcomes(coverage.results), *rules_tested(game, coverage))}


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in EVERY if name not in BUNDLED])
def test_a_game_that_no_one_foresaw_is_wholly_covered_by_generated_scenarios(name):
    game = table_game(name)
    assert verdicts(game) == {"pass"}
    assert {x.verdict for x in lines_reachable(game)} == {"pass"}


def test_each_chance_to_raise_is_tried_with_too_little_money():
    short = {
        step["amount_minor"]
        for scenario in generated_scenarios(spec("ultimate-texas-holdem"))
        for step in scenario.steps
        if step["move"] == "raise" and step["expect"].get("refused") == "stakes.funds"
    }
    assert short == {400, 200, 100}


def test_the_manual_s_scenario_holds():
    document = spec("three-card-poker").document() | {"scenarios": examples_in_the_manual()[-1:]}
    assert run_scenarios(spec_from_document(document, "manual")).results[0].verdict == "pass"


def test_an_engine_that_misses_the_lowest_qualifying_hand_is_caught(monkeypatch):
    reaches = settlement.reaches

    def strictly(hand, threshold, ranking):
        return reaches(hand, threshold, ranking) and hand.ranks != (12, 3, 2)

    monkeypatch.setattr(settlement, "reaches", strictly)
    assert "fail" in verdicts(spec("three-card-poker"))


def test_a_line_below_one_that_takes_its_hands_can_never_hit():
    document = table_game("texas-holdem-bonus").document()
    table = document["pay_tables"]["bonus"]
    table[0], table[1] = table[1], table[0]
    game = completed(document)
    assert [x.id for x in lines_reachable(game)] == ["spec.line_reachable.bonus.both_aces"]
    assert pay_order(game)[0].verdict == "fail"


@pytest.mark.parametrize(
    ("dollars", "kind", "verdict"),
    [
        # A royal wins $500 on the Ante, $2,000 on the Play, $250,000 and $5,000 on Trips.
        (257_500, "per_round", "pass"),
        (257_499, "per_round", "fail"),
        (250_000, "per_wager", "pass"),
        (249_999, "per_wager", "fail"),
        (1, "none", "pass"),
    ],
)
def test_a_maximum_payout_must_cut_no_award(dollars, kind, verdict):
    game = completed(capped(spec("ultimate-texas-holdem").document(), 100 * dollars, kind))
    assert judge_cap(game).verdict == verdict
