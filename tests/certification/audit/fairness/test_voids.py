"""A dropped line strikes long rounds most, and that is no fault. Voids of good rounds are one."""

from functools import cache

import numpy as np
import pytest

from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.dropped_lines import (
    ALL_CARDS,
    RECORDS,
    dropped,
    judged_voids,
    of_two_kinds_of_player,
    voided,
    whole_rounds,
)
from tests.certification.audit.history.support import audit_findings, honest

GAMES = ["mississippi-stud", "let-it-ride", "three-card-poker", "wild-five", "deuces-wild"]
rounds_of = cache(whole_rounds)


def chance():
    return np.random.default_rng(27)


def p_value_of(voids):
    return voids.tested.result.p_value


@pytest.mark.slow
@pytest.mark.parametrize("game", [*GAMES, "ultimate-texas-holdem"])
def test_a_line_that_drops_at_any_step_is_no_fault_however_it_is_recorded(game):
    for record in RECORDS:
        for later_steps_last in (1, 3):
            rounds = dropped(
                game, rounds_of(game, 40_000), chance(), 0.02, record, later_steps_last
            )
            voids, rare = judged_voids(game, rounds)
            assert p_value_of(voids) > 0.001
            assert rare is None or rare.verdict == "inconclusive"
            assert later_steps_last > 1 or voids.doubt is None


@pytest.mark.slow
@pytest.mark.parametrize("game", ["mississippi-stud", "three-card-poker", "deuces-wild"])
@pytest.mark.parametrize("export", [exports.as_it_is, exports.without_players])
def test_better_players_may_have_worse_lines(game, export):
    rounds, is_careful = of_two_kinds_of_player(game, 100_000)
    rounds = dropped(game, rounds, chance(), np.where(is_careful, 0.05, 0.001), ALL_CARDS)
    voids, rare = judged_voids(game, export(rounds))
    assert p_value_of(voids) > 0.001
    assert rare is None or rare.verdict == "inconclusive"


def has_a_pair(rounds):
    ranks = np.sort(rounds.cards("player_cards") // 4)
    return (np.diff(ranks) == 0).any(axis=1)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_voids_of_winning_rounds_fail_and_are_counted(game):
    rounds = rounds_of(game, 40_000)
    won = rounds.column("outcome win_minor" if game == "deuces-wild" else "due_minor")
    void = chance().random(len(rounds)) < np.where(won > rounds.staked_minor, 0.02, 0.002)
    rounds = voided(game, rounds, void)
    voids, _ = judged_voids(game, rounds)
    judged = rounds.void & rounds.played
    seen = (judged & (won > rounds.staked_minor)).sum()
    assert p_value_of(voids) < 1e-10
    assert f"{seen} of {judged.sum()} would have paid" in voids.tested.words


def with_pairs_voided(times, count):
    rounds = rounds_of("three-card-poker", count)
    void = chance().random(count) < 0.01 * np.where(has_a_pair(rounds), times, 1)
    return voided("three-card-poker", rounds, void, is_whole=False)


def test_voids_of_good_deals_fail_though_only_their_first_cards_are_shown():
    voids, _ = judged_voids("three-card-poker", with_pairs_voided(10, 5_000))
    assert p_value_of(voids) < 1e-10
    assert "deals were pair or better" in voids.tested.words


@pytest.mark.slow
def test_voids_that_only_far_longer_later_steps_would_explain_are_no_pass():
    rounds = rounds_of("three-card-poker", 150_000)
    rounds = dropped("three-card-poker", rounds, chance(), 0.05, ALL_CARDS, later_steps_last=4)
    findings = exports.judged("three-card-poker", rounds).findings
    assert [x.verdict for x in findings if x.id == "history.voids"] == ["inconclusive"]


def unread(rounds, lost):
    return rounds.having({x: rounds.column(x) & ~lost for x in ("readable", "dealt", "played")})


def test_the_voids_that_cannot_be_read_may_be_just_the_poor_ones():
    game, rounds = "three-card-poker", rounds_of("three-card-poker", 5_000)
    rounds = voided(game, rounds, chance().random(len(rounds)) < 0.5)
    is_three_of_a_kind = np.ptp(rounds.cards("player_cards") // 4, axis=1) == 0
    voids, rare = judged_voids(game, unread(rounds, rounds.void & ~is_three_of_a_kind))
    assert p_value_of(voids) > 0.001
    assert rare.verdict == "inconclusive"


@pytest.mark.slow
def test_a_rare_draw_is_not_judged_by_the_poor_hands_that_can_be_read():
    game, rounds = "jacks-or-better", rounds_of("jacks-or-better", 40_000)
    is_large = rounds.outcome("win_minor") >= 20 * rounds.staked_minor
    pairs_dealt = (np.diff(np.sort(rounds.cards("dealt") // 4)) == 0).sum(axis=1)
    rounds = voided(game, rounds, is_large & (rounds.stakes("hands") == 1) & (pairs_dealt == 1))
    assert judged_voids(game, rounds)[1].verdict == "fail"
    lost = ~rounds.void & (rounds.outcome("win_minor") > 0)
    assert judged_voids(game, unread(rounds, lost))[1].verdict == "inconclusive"


def test_a_rare_void_s_chance_is_given_with_and_without_the_allowance(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    rows = honest("deuces-wild")
    rows[9] |= {"dealt": "Ts Js Qs Ks As", "held": "", "final": "", "status": "void"}
    (found,) = (x for x in audit_findings("deuces-wild", rows) if x.id == "history.voids.rare")
    assert "histories if all rounds are voided alike, and at most once in" in found.message


def test_a_spread_of_very_many_voids_is_judged(monkeypatch):
    monkeypatch.setattr("certification.audit.fairness.voids._MOST_VOIDS", 70)
    rounds = with_pairs_voided(20, 5_000)
    voids, _ = judged_voids("three-card-poker", rounds)
    assert 140 < rounds.void.sum() <= 210
    assert p_value_of(voids) < 1e-5
    assert voids.tested.words.startswith("Among a spread of one in 3 of the voids")
