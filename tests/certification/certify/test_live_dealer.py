"""A spec that says that the game has a live dealer."""

import pytest
from msgspec.structs import replace

from certification.audit.history.audit import Options, audit
from certification.certify.checks.features import features_of
from certification.certify.clauses import judge_clauses
from certification.certify.enough_data import enough_data
from certification.rules.facts.describe import facts_of
from specs.loader import spec_from_document
from specs.standard import load_standard
from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.live_tables import LiveTables, live_rounds
from tests.certification.audit.history.support import written
from tests.certification.audit.history.test_suggestions import rows_of
from tests.certification.certify.checks.support import game_of
from tests.certification.certify.support import judged, review
from tests.support import ROOT, one_spec_of_each_family, spec

GAME, LIVE = "three-card-poker", ["live_dealer"]
CLAUSES = {
    "gli-19": [*(f"3.4.{x}" for x in range(1, 5)), "4.4.13", *(f"4.18.{x}" for x in range(1, 6))],
    "ukgc-rts": ["RTS 17A"],
}


def live_spec():
    return replace(spec(GAME), live_dealer=True)


@pytest.mark.parametrize("game", one_spec_of_each_family(), ids=lambda game: game.id)
def test_the_key_changes_a_specs_hash_and_facts_only_if_it_is_true(game):
    no, yes = (spec_from_document(game.document() | {"live_dealer": x}, "x") for x in (False, True))
    assert "live_dealer" not in no.document()
    assert game.sha256() == no.sha256() != yes.sha256()
    (added,) = set(facts_of(yes)) - set(facts_of(no))
    assert "live dealer" in added.says


def test_only_such_a_spec_has_the_feature():
    assert features_of(game_of(live_spec())) - features_of(game_of(spec(GAME))) == set(LIVE)


@pytest.mark.parametrize("standard", CLAUSES)
def test_the_live_clauses_apply_and_a_person_settles_them(standard):
    software, live = (judged(features=x, standard=standard) for x in ([], LIVE))
    assert [x for x in live if live[x].verdict != software[x].verdict] == CLAUSES[standard]
    reviewed = judged("", *map(review, CLAUSES[standard]), features=LIVE, standard=standard)
    for clause in CLAUSES[standard]:
        verdicts = [each[clause].verdict for each in (software, live, reviewed)]
        assert verdicts == ["not_applicable", "not_assessed", "pass"]
        assert live[clause].look_for


def test_no_review_passes_a_table_whose_rows_disagree():
    clauses = judged("history.shared_cards:fail", review("4.18.3"), features=LIVE)
    assert clauses["4.18.3"].verdict == "fail"


def test_a_review_of_the_generator_is_told_what_that_is_at_a_live_table():
    assert "shuffling machine" in judged(features=LIVE)["3.3.1"].look_for
    assert "shuffling machine" not in judged()["3.3.1"].look_for


def test_a_bet_that_is_set_aside_does_not_make_a_game_live():
    clauses = {x.id: x for x in judge_clauses(load_standard(), [], set_aside=True)}
    assert {clauses[x].verdict for x in CLAUSES["gli-19"]} == {"not_applicable"}


@pytest.mark.parametrize("standard", CLAUSES)
def test_a_profile_of_release_2_does_not_deny_the_live_dealer(standard):
    path = ROOT / "specs" / "standards" / "2.0" / f"{standard}.json"
    software, live = (judged(features=x, standard=path) for x in ([], LIVE))
    for clause in CLAUSES[standard]:
        assert software[clause].verdict == "not_applicable"
        assert (live[clause].verdict, live[clause].awaits) == ("not_assessed", ["review"])


def doubts_in(rounds):
    findings = exports.judged(live_spec(), rounds).findings
    return [x.id for x in findings if x.verdict in ("fail", "inconclusive")]


def test_a_live_games_history_needs_its_deal_ids_even_if_no_rows_look_alike():
    assert doubts_in(exports.dealt(GAME, 100)) == ["history.deal_id"]
    assert doubts_in(live_rounds(GAME, 100, "live", LiveTables(own_seats=True))) == []


def test_with_no_times_the_rows_of_a_live_deal_may_lie_anywhere():
    rounds = exports.without("deal_id", live_rounds(GAME, 6_000, "live", LiveTables(False)))
    rounds = exports.without_times(exports.renumbered(exports.by_player(rounds)))
    assert doubts_in(rounds) == ["history.deal_id"]


def test_enough_data_is_counted_in_deals(tmp_path):
    rounds = live_rounds(GAME, 200, "live", LiveTables(own_seats=False))
    deals = rounds.deal_id.to_pylist()
    rows = [row | {"deal_id": deal} for row, deal in zip(rows_of(rounds), deals, strict=True)]
    audited = audit(live_spec(), [written(rows, tmp_path / "live.csv")], Options(solve=False))
    (finding,) = enough_data(live_spec(), load_standard(), audited.checks, audited.summary)
    assert f"in {len(set(deals))} deals" in finding.message
