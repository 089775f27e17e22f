"""The bundled profiles, against the text of their standards."""

import json
from itertools import chain

import pytest
from msgspec.structs import replace

from certification.certify.checks.features import features_of
from certification.certify.checks.profile import profile_of
from certification.certify.sources import attributed
from certification.core.findings import Finding
from rng.battery.controls import CONTROLS
from specs.errors import InputError
from specs.loader import spec_from_document
from specs.standard import bundled_standards, load_standard
from tests.certification.certify.checks.support import found_by, game_of
from tests.certification.certify.support import judged, review
from tests.support import ROOT, by_id, restated, saved, sound_document, spec

CLAUSES_IN_EACH_SECTION = {
    "3": [1, 5, 3, 4],
    "4": [1, 3, 5, 13, 2, 5, 4, 6, 3, 7, 3, 3, 9, 3, 2, 3, 1, 5],
}
ALL_THE_DATA = " ".join(
    f"{check}:pass"
    for check in (
        *("sample.cards", "sample.bits", "sheet.hash", "rules.cited", "rules.malfunction"),
        *("history.rounds", "history.deal", "history.refund", "history.meter", "history.return"),
    )
)


def test_gli_19_lists_every_clause_of_chapters_3_and_4():
    expected = [
        f"{chapter}.{section}.{clause}"
        for chapter, counts in CLAUSES_IN_EACH_SECTION.items()
        for section, count in enumerate(counts, start=1)
        for clause in range(1, count + 1)
    ]
    standard = load_standard()
    assert [x.id for x in standard.clauses if x.id[0] in "34"] == expected
    assert "v4.0" in " ".join(standard.leaves_out)


@pytest.mark.parametrize("standard", bundled_standards(), ids=lambda standard: standard.id)
def test_a_bundled_profile_is_valid_and_every_clause_can_be_settled(standard):
    assert load_standard(standard.id) == standard
    for leaf in chain.from_iterable(clause.leaves for clause in standard.clauses):
        assert leaf.checks or leaf.needs or leaf.never_applies, leaf.id
    assert {x for each in standard.enough_data.values() for x in each.defects} <= CONTROLS.keys()


@pytest.mark.parametrize("clause", ["3.2.3", "3.2.4", "4.4.1", "A.5.2", "A.6.4", "A.6.5"])
def test_data_alone_cannot_pass_what_needs_a_person(clause):
    found = judged(ALL_THE_DATA, features=["jackpot"])[clause]
    assert (found.verdict, "review" in found.awaits) == ("not_assessed", True)


def test_the_parts_that_data_decides_pass_by_themselves():
    clauses = judged(ALL_THE_DATA)
    assert [clauses[x].verdict for x in ("3.2.3(b)", "3.2.4(b)", "A.5.2(c)")] == ["pass"] * 3


@pytest.mark.parametrize("clause", ["4.8.5", "4.13.6", "4.13.9", "A.6.5", "4.7.2", "4.4.1(m)"])
def test_a_clause_about_what_the_game_lacks_does_not_apply(clause):
    assert judged(ALL_THE_DATA)[clause].verdict == "not_applicable"
    everything = ["double", "jackpot", "declared_return", "wilds"]
    assert judged(ALL_THE_DATA, features=everything)[clause].verdict == "not_assessed"


def test_a_finding_says_when_its_rule_is_not_the_standard_s():
    def message(check, standard):
        return attributed(Finding(check, "fail", ""), "game", load_standard(standard)).message

    assert "profile's own rule" in message("spec.pay_order.base.flush", "gli-19")
    assert "cardcert's own rule" in message("rules.malfunction", "new-jersey")
    assert message("rtp.double", "gli-19") == ""


@pytest.mark.parametrize("name", ["gli-19", "ukgc-rts"])
def test_a_profile_of_release_1_is_recognised(name):
    path = ROOT / "specs" / "standards" / "1.0" / f"{name}.json"
    if name == "gli-19":
        path = ROOT / "tests" / "releases" / "1.0" / "standard.json"
    old = load_standard(path)
    assert (profile_of(old).bundled, profile_of(old).release) == (True, "1.0")
    assert found_by(game_of(spec("jacks-or-better"), standard=old), "run.standard") == []
    assert not profile_of(replace(old, top_award_once_in=1)).bundled


@pytest.mark.parametrize("name", ["gli-19", "ukgc-rts", "new-jersey"])
def test_a_profile_of_release_2_is_recognised(name):
    old = load_standard(ROOT / "specs" / "standards" / "2.0" / f"{name}.json")
    assert (profile_of(old).bundled, profile_of(old).release) == (True, "2.0")
    assert found_by(game_of(spec("jacks-or-better"), standard=old), "run.standard") == []
    assert profile_of(load_standard(name)).release == ""


@pytest.mark.parametrize(
    ("cap", "alone", "reviewed"),
    [
        ("not_applicable", "not_assessed", "pass"),
        ("pass", "not_assessed", "pass"),
        ("inconclusive", "inconclusive", "inconclusive"),
        ("fail", "fail", "fail"),
    ],
)
def test_restrictions_need_a_person_with_or_without_a_cap(cap, alone, reviewed):
    clause, found = "4.4.1(r)", f"{ALL_THE_DATA} rules.cap:{cap}"
    assert judged(found)[clause].verdict == alone
    assert judged(found, review(clause))[clause].verdict == reviewed


def test_the_uk_testing_strategy_needs_a_source_review_as_well_as_statistics():
    clause = "Testing strategy 3, RNG"

    def verdict(found, *reviews):
        return judged(found, *reviews, standard="ukgc-rts")[clause].verdict

    assert verdict(ALL_THE_DATA) == verdict("", review(clause)) == "not_assessed"
    assert verdict(ALL_THE_DATA, review(clause)) == "pass"


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("deuces-wild", "not_assessed"),
        ("wild-five", "not_assessed"),
        ("three-card-poker", "not_assessed"),
        ("mississippi-stud", "not_assessed"),
        ("let-it-ride", "not_applicable"),
        ("jacks-or-better", "not_applicable"),
    ],
)
def test_new_jersey_asks_about_a_raise_as_about_a_double(name, verdict):
    features = features_of(game_of(spec(name)))
    assert judged(features=features, standard="new-jersey")["13:69E-1.28A(h)"].verdict == verdict


def test_a_clause_with_parts_has_no_checks_of_its_own(tmp_path):
    document = json.loads((ROOT / "specs" / "standards" / "new-jersey.json").read_bytes())
    document["clauses"][0]["checks"] = ["rtp"]
    with pytest.raises(InputError, match="belong in those"):
        load_standard(saved(document, tmp_path / "own.json"))


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ({}, "pass"),
        ({"jackpot_reset": "to_floor"}, "fail"),
        ({"jackpot_reset": "to_floor", "price_min_minor": 500, "price_steps_minor": ()}, "pass"),
    ],
)
def test_a_reset_must_not_lose_contributions(values, verdict):
    changed = restated("deuces-wild-amended", values)
    (finding,) = found_by(game_of(changed), "rules.jackpot_reset")
    assert finding.verdict == verdict
    clause = judged(f"{finding.id}:{verdict}", features=["jackpot"])["4.13.6"]
    assert (clause.verdict == "fail") == (verdict == "fail")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shown", "may_be_shown", "verdict"),
    [(None, True, "fail"), (40_400, True, "pass"), (20_000, True, "fail"), (40_400, False, "fail")],
)
def test_long_odds_pass_if_they_are_shown_rightly(shown, may_be_shown, verdict):
    # A royal comes once in 40,391 hands of 9/6 Jacks or Better.
    document = sound_document() | ({"top_award_odds_shown": {"base": shown}} if shown else {})
    strict = replace(
        load_standard(), top_award_once_in=10_000, top_award_odds_may_be_shown=may_be_shown
    )
    game = game_of(spec_from_document(document, "shown"), standard=strict)
    assert [finding.verdict for finding in found_by(game, "rtp.top_award")] == [verdict]


@pytest.mark.parametrize(
    ("standard", "shown", "failed"),
    [
        ("gli-19", 40_400, set()),
        ("gli-19", 10_000, {"4.4.1", "4.4.1(a)"}),
        ("gli-19", 90_000, {"4.4.1", "4.4.1(a)"}),
        ("ukgc-rts", 10_000, {"RTS 3"}),
    ],
)
def test_wrong_odds_of_a_common_award_fail_as_misleading(standard, shown, failed):
    game = spec_from_document(sound_document() | {"top_award_odds_shown": {"base": shown}}, "shown")
    found = found_by(game_of(game, standard=load_standard(standard)), "rtp.top", "rtp.odds")
    clauses = judged(" ".join(f"{x.id}:{x.verdict}" for x in found), standard=standard)
    assert {name for name, clause in clauses.items() if clause.verdict == "fail"} == failed


def test_odds_may_be_shown_for_the_most_coins():
    # At five coins of 8/5 Bonus Poker, a royal comes once in 40,233 hands.
    game = replace(spec("bonus-poker"), top_award_odds_shown={"base": 40_233})
    assert [finding.verdict for finding in found_by(game_of(game), "rtp.odds")] == ["pass"]


def in_new_jersey(game, **changes):
    standard = replace(load_standard("new-jersey"), **changes)
    return by_id(found_by(game_of(game, standard=standard), "rtp.min", "rtp.rarest", "rtp.falls"))


def test_new_jersey_asks_for_83_percent_and_limits_every_award_s_odds():
    found = in_new_jersey(restated("jacks-or-better", {"base.two_pair": 1, "base.full_house": 4}))
    assert 0.75 < found["rtp.minimum.base"].evidence["rtp"] < 0.83
    assert found["rtp.minimum.base"].verdict == "fail"
    sound = spec_from_document(sound_document(), "sound")
    assert {finding.verdict for finding in in_new_jersey(sound).values()} == {"pass"}
    assert in_new_jersey(sound, any_award_once_in=40_000)["rtp.rarest_award.base"].verdict == "fail"


def test_new_jersey_limits_how_far_the_return_falls_as_the_bet_rises():
    # The sheet declares 95.96% for one hand and 95.73% for 21, which is over 0.01 a hand.
    amended = spec("deuces-wild-amended")
    assert in_new_jersey(amended)["rtp.falls.base"].verdict == "pass"
    assert in_new_jersey(amended, rtp_falls_total_percent=0.2)["rtp.falls.base"].verdict == "fail"
    lenient = in_new_jersey(amended, rtp_falls_total_percent=0.2, rtp_fall_percent=0.1)
    assert lenient["rtp.falls.base"].verdict == "pass"


@pytest.mark.parametrize(("standard", "clause"), [("gli-19", "4.3.3(d)"), ("ukgc-rts", "RTS 5A")])
def test_forced_deals_that_did_not_come_back_hold_up_the_clause_on_awards(standard, clause):
    def verdict(found):
        return judged(f"history.rounds:pass {found}", review(clause), standard=standard)[clause]

    assert verdict("history.cases:pass").verdict == verdict("").verdict == "pass"
    assert verdict("history.cases:inconclusive").verdict == "inconclusive"
