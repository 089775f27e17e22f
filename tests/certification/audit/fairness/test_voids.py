"""A dropped line strikes long rounds most, and that is no fault. Voids of good rounds are one."""

from decimal import Decimal
from functools import cache

import numpy as np
import pytest

from certification.certify.selftest.bulk import Crowd, Rig
from certification.certify.selftest.rows import history_rows
from certification.core.family import layout_of
from specs.families.table.rules import TableRules
from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.dropped_lines import (
    ALL_CARDS,
    FIRST_CARDS,
    RECORDS,
    UP_TO_THE_STEP,
    dropped,
    judged_voids,
    of_two_kinds_of_player,
    steps_of,
    voided,
    whole_rounds,
)
from tests.certification.audit.history.support import audit_findings, honest
from tests.support import spec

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


@pytest.mark.slow
def test_the_rounds_that_many_voids_leave_are_not_blamed_for_lacking_them():
    rounds = dropped("deuces-wild", rounds_of("deuces-wild", 40_000), chance(), 0.05, ALL_CARDS)
    fairness = exports.judged("deuces-wild", rounds)
    (found,) = (x for x in fairness.findings if x.id == "history.adaptation")
    assert (exports.failed(fairness), found.verdict) == ([], "inconclusive")
    assert "since voids are not counted" in found.message


@pytest.mark.slow
def test_a_rig_still_fails_beside_dropped_lines():
    rig = Rig(lambda x: x.won and x.player < 2)
    rounds = exports.dealt("deuces-wild", 20_000, rig=rig, crowd=Crowd(voids=0))
    rounds = dropped("deuces-wild", rounds, chance(), 0.005, ALL_CARDS)
    assert judged_voids("deuces-wild", rounds)[0].shift > 1
    assert "adaptation" in exports.failed(exports.judged("deuces-wild", rounds))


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


def cut_short(game, row, step, record):
    """The row of a table game's round whose line dropped before the choice with this number."""
    rules, layout = TableRules.of(spec(game)), layout_of(spec(game))
    shown = {
        UP_TO_THE_STEP: rules.decisions[min(step, len(rules.decisions) - 1)].seen,
        ALL_CARDS: range(rules.cards_dealt),
        FIRST_CARDS: layout.first_places,
    }[record]
    for holder in layout.holders:
        cards = zip(row[holder.column].split(), holder.places, strict=False)
        row[holder.column] = " ".join(card for card, place in cards if place in shown)
    for decision in rules.decisions[0 if record == FIRST_CARDS else step :]:
        row[decision.wager] = row[layout.ante.column] if decision.takes_back else "0"
    refund = sum(Decimal(row[column]) for column in layout.stake_columns)
    return row | {"status": "void", "paid": str(refund)}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["mississippi-stud", "let-it-ride"])
@pytest.mark.parametrize("record", RECORDS)
def test_an_export_of_dropped_lines_fails_nothing(monkeypatch, tmp_path, game, record):
    monkeypatch.chdir(tmp_path)
    rounds = rounds_of(game, 12_000)
    header, *rows = history_rows(layout_of(spec(game)), rounds)
    rows, steps = [dict(zip(header, row, strict=True)) for row in rows], steps_of(game, rounds)
    drops_at = chance().geometric(0.08, len(rows)) - 1
    for row in np.flatnonzero(drops_at < steps):
        rows[row] = cut_short(game, rows[row], drops_at[row], record)
    verdicts = {finding.id: finding.verdict for finding in audit_findings(game, rows)}
    assert verdicts["history.voids"] == "pass"
    assert [check for check, verdict in verdicts.items() if verdict == "fail"] == []
