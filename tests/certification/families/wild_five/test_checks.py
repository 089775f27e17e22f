"""Wild Five's returns and its maximum payout, with a game that passes and one that does not."""

import pytest
from msgspec.structs import replace

from certification.certify.checks.registry import OF_RETURNS
from certification.families.wild_five.maths.analysis import WildFiveAnalysis
from tests.certification.certify.checks.support import found_by, game_of
from tests.support import by_id, restated, spec


def judged(spec, showdowns=None):
    game = game_of(spec)
    game.analysis = WildFiveAnalysis(spec, showdowns, all_readings=False)
    return by_id(found_by(game, *OF_RETURNS))


def check_cap(spec):
    (finding,) = found_by(game_of(spec), "rules.cap")
    return finding


@pytest.mark.slow
def test_wild_7_fails_until_its_prizes_rise(showdowns):
    findings = judged(spec("wild-five"), showdowns)
    verdicts = [findings[f"rtp.minimum.{x}"].verdict for x in ("main", "wild_5", "wild_7")]
    assert verdicts == ["pass", "pass", "fail"]
    assert "54.03%" in findings["rtp.minimum.wild_7"].message
    raised = restated("wild-five", {"wild_7.full_house": 14})
    assert judged(raised, showdowns)["rtp.minimum.wild_7"].verdict == "pass"


@pytest.mark.slow
def test_a_cap_can_pull_a_return_below_the_minimum(showdowns):
    findings = judged(restated("wild-five", {"max_payout_minor": 60_000}), showdowns)
    assert findings["rtp.minimum.wild_5"].verdict == "fail"
    assert "maximum payout" in findings["rtp.minimum.wild_5"].remedy


def test_without_the_main_game_nothing_that_needs_it_passes():
    findings = judged(spec("wild-five"))
    for check in ("rtp.minimum.main", "rtp.minimum.wild_5", "rtp.top_award.main"):
        assert findings[check].verdict == "inconclusive"
    assert findings["rtp.minimum.wild_7"].verdict == "fail"


def test_the_stakes_at_which_the_cap_binds():
    # $481 x (100 + 1 + 3) and $51 x 1,000 are the first to pass $50,000.
    finding = check_cap(spec("wild-five"))
    assert finding.verdict == "pass"  # since the sheet discloses it
    assert "cuts advertised awards" in finding.evidence["observation"]
    assert finding.evidence["cut"] == [
        {"wager": "bonus", "line": "five_of_a_kind", "from_stake_minor": 48_100},
        {"wager": "wild_5", "line": "five_of_a_kind", "from_stake_minor": 5_100},
    ]


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ({"max_payout": "none"}, "pass"),
        ({"max_payout_minor": 16_699_900}, "pass"),
        ({"max_payout_minor": 16_000_000}, "inconclusive"),
        ({"max_payout": "per_wager", "max_payout_minor": 10_000_000}, "pass"),
        ({"max_payout": "per_wager", "max_payout_minor": 9_999_999}, "fail"),
    ],
)
def test_a_cap_that_can_bind_must_be_disclosed(values, verdict):
    disclosed = restated("wild-five", values)
    assert check_cap(disclosed).verdict == "pass"
    cap = replace(disclosed.limits["max_payout_minor"], basis="assumed")
    hidden = replace(disclosed, limits=disclosed.limits | {"max_payout_minor": cap})
    assert check_cap(hidden).verdict == verdict


def test_a_noted_defect_that_the_standard_allows_raises_nothing():
    found = by_id(found_by(game_of(spec("wild-five")), "rules.cap", "rtp.declared", "defect"))
    assert found["rtp.declared"].verdict == "not_applicable"
    assert not {"defect.no_rtp", "defect.cap_cuts_awards"} & found.keys()
