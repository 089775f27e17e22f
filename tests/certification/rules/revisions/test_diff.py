from pathlib import Path

import pytest
from msgspec.structs import replace

from certification.rules.drafts.draft import draft_spec
from certification.rules.revisions.diff import diff_specs
from specs.standard import load_standard
from tests.certification.rules.sheets.support import TRIPLE_DOUBLE, finished, sheet_of
from tests.support import restated, saved, spec

pytestmark = pytest.mark.slow


def diff(old, new):
    return diff_specs(old, new, load_standard())


def test_a_lower_full_house_and_flush(cardcert):
    new = restated("jacks-or-better", {"base.full_house": 8, "base.flush": 5}).document()
    path = saved(new | {"version": "2"}, Path("new.json"))
    result = cardcert("spec", "diff", "jacks-or-better", path, "--json").json
    assert [(x["path"], x["old"], x["new"]) for x in result["changes"]] == [
        ("$.version", "", "2"),
        ("$.pay_tables.base[3].pay", 9, 8),
        ("$.pay_tables.base[4].pay", 6, 5),
    ]
    # The published returns of 9/6 and 8/5 Jacks or Better.
    base = result["wagers"]["base"]
    assert (base["rtp_old"], base["rtp_new"]) == pytest.approx((0.995439, 0.972984), abs=1e-6)
    retest = result["retest"]
    assert {"full-house", "flush", "generated.flush.weakest"} <= set(retest["scenarios"])
    assert not {"straight", "generated.straight.weakest"} & set(retest["scenarios"])
    assert "4.7.1" in retest["clauses"]
    assert not [clause for clause in retest["clauses"] if clause.startswith("3.")]
    out = cardcert("spec", "diff", "jacks-or-better", path).out
    assert "The pay of full house changes from 9 to 8." in out
    assert "-2.2455" in out


def test_a_spec_does_not_differ_from_itself():
    result = diff(spec("deuces-wild"), spec("deuces-wild"))
    assert (result.changes, result.retest.scenarios, result.retest.clauses) == ([], [], [])


def test_a_change_at_one_number_of_coins_is_shown_at_that_number():
    lower = finished(TRIPLE_DOUBLE.replace("250   500   750", "250   500   600"))
    bets = diff(finished(), lower).wagers["base"].bets
    assert [x.bet for x in bets if x.rtp_old != x.rtp_new] == ["3 coins", "The worst bet"]


def test_a_change_to_the_double_leaves_the_base_game_alone():
    result = diff(spec("deuces-wild"), restated("deuces-wild", {"double_tie": "push"}))
    assert result.wagers["base"].rtp_old == result.wagers["base"].rtp_new
    double = result.wagers["double"]
    assert (double.rtp_old, double.rtp_new) == pytest.approx((18 / 17, 1))
    assert "4.8.5" in result.retest.clauses
    assert "4.7.1" not in result.retest.clauses
    assert "generated.double-tied" in result.retest.scenarios


def test_limits_are_told_in_money():
    new = restated("deuces-wild", {"jackpot_floor_minor": 500_000})
    (change,) = diff(spec("deuces-wild"), new).changes
    assert "from £4,000.00 to £5,000.00" in change.words


def test_lines_added_removed_and_reordered():
    old = spec("jacks-or-better")
    royal, straight_flush, *rest, pair = old.pay_tables["base"]
    new = replace(old, pay_tables={"base": (straight_flush, royal, *rest)}, scenarios=old.scenarios)
    removed, reordered = diff(old, new).changes
    assert (removed.old["id"], removed.new) == (pair.id, None)
    assert "another order" in reordered.words
    assert diff(new, old).changes[0].old is None


def test_moved_citations_are_one_change_and_need_no_scenario():
    result = diff(finished(), draft_spec(finished(), sheet_of(f"\n{TRIPLE_DOUBLE}")))
    assert [change.path for change in result.changes] == ["$.sheet.sha256"]
    assert result.retest.scenarios == []


def test_games_of_different_families_are_not_versions(cardcert):
    run = cardcert("spec", "diff", "jacks-or-better", "wild-five")
    assert (run.code, "different families" in run.err) == (2, True)
