"""Each claim about a game's return, with a game that meets it and one that does not."""

import pytest
from msgspec.structs import replace

from certification.certify.checks.registry import OF_RETURNS
from specs.loader import spec_from_document
from specs.model import DeclaredReturn
from specs.settings import values_of
from specs.standard import load_standard
from tests.certification.certify.checks.support import found_by, game_of
from tests.support import by_id, restated, sound_document, spec

STANDARD = load_standard()


def judged(game, standard=STANDARD):
    return by_id(found_by(game_of(game, standard=standard), *OF_RETURNS))


def stated_deuces(values):
    return restated("deuces-wild", values_of(spec("deuces-wild")) | values)


@pytest.mark.parametrize(("tie", "verdict"), [("win", "fail"), ("push", "pass"), ("lose", "fail")])
def test_the_double_must_return_everything_and_no_more(tie, verdict):
    assert judged(restated("deuces-wild", {"double_tie": tie}))["rtp.double"].verdict == verdict


def test_a_reading_that_the_tester_chose_passes_nothing():
    finding = judged(spec("deuces-wild", {"double_tie": "push"}))["rtp.double"]
    assert finding.verdict == "inconclusive"
    assert "the assumed double_tie" in finding.message


def test_claims_on_the_assumed_pay_table_are_inconclusive():
    findings = judged(spec("deuces-wild"))
    for claim in ("rtp.minimum.base", "rtp.declared.base.96", "rtp.declared.base.95.95"):
        assert findings[claim].verdict == "inconclusive"


def test_with_a_stated_table_the_declared_figures_are_judged_at_their_precision():
    findings = judged(stated_deuces({}))
    assert findings["rtp.declared.base.96"].verdict == "pass"
    assert findings["rtp.declared.base.95.95"].verdict == "fail"
    assert findings["rtp.declared"].verdict == "fail"


@pytest.mark.parametrize(
    ("percent", "verdict"),
    [("99.544", "pass"), ("99.543", "fail"), ("100", "pass"), ("99.50", "fail"), ("99.5", "pass")],
)
def test_a_declared_figure_is_rounded_not_cut(percent, verdict):
    game = spec_from_document(sound_document(), "sound")
    findings = judged(
        replace(game, declared_rtp=(DeclaredReturn("base", percent, conditions="Best."),))
    )
    assert findings[f"rtp.declared.base.{percent}"].verdict == verdict
    assert findings["rtp.declared"].verdict == "pass"


def test_a_poor_table_fails_the_minimum():
    poor = restated("jacks-or-better", {"base.high_pair": 0, "base.two_pair": 0})
    assert judged(poor)["rtp.minimum.base"].verdict == "fail"
    assert judged(spec("jacks-or-better"))["rtp.minimum.base"].verdict == "pass"


def test_the_minimum_is_judged_on_the_worst_bet():
    # One hand wins only a 21st of the jackpot, while 21 hands return over 95%.
    game = stated_deuces({"jackpot_share": "total_stake"})
    finding = judged(game, standard=replace(STANDARD, minimum_rtp_percent=95))["rtp.minimum.base"]
    assert finding.verdict == "fail"
    finding = judged(stated_deuces({"jackpot_floor_minor": 410_000}))["rtp.minimum.base"]
    assert "21 hands" in finding.message


def test_a_top_award_that_is_too_rare_fails():
    strict = replace(STANDARD, top_award_once_in=40_000)  # a royal comes once in 40,391
    game = spec("jacks-or-better")
    assert judged(game)["rtp.top_award.base"].verdict == "pass"
    assert judged(game, standard=strict)["rtp.top_award.base"].verdict == "fail"
