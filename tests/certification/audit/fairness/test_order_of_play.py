"""A failure that needs the order of play stands only if the export establishes that order."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from certification.audit.fairness.assessment import Timing
from certification.audit.fairness.leeway import Lag
from certification.certify.selftest.rows import history_rows
from certification.core.family import layout_of
from tests.benchmarks.fairness.redeals import whole_round_again
from tests.certification.audit.fairness import clocks, exports
from tests.certification.audit.fairness.casino import Cheat, Habits, session
from tests.certification.audit.fairness.exports import failed, judged
from tests.certification.audit.history.support import written
from tests.support import spec

pytestmark = pytest.mark.slow

GAME = "let-it-ride"
SECOND = 1_000_000
CHASERS = Habits(staking="doubles after a loss", tables=5)
RENUMBERED = exports.then(exports.by_time, exports.renumbered)


@cache
def honest():
    return session(GAME, 4_000, "chasers", CHASERS).rounds


def rigged(chance, habits=CHASERS, count=4_000):
    return session(GAME, count, "rigged", habits, Cheat(whole_round_again, chance)).rounds


def adaptation(fairness):
    return next(x for x in fairness.findings if x.id == "history.adaptation")


@pytest.mark.parametrize("numbered", [exports.without_ids, RENUMBERED])
@pytest.mark.parametrize("timing", ["wins timed seconds late", "large wins timed minutes late"])
def test_rounds_that_changed_places_are_a_question_and_no_failure(timing, numbered):
    fairness = judged(GAME, numbered(clocks.TIMINGS[timing][1](honest())))
    assert (failed(fairness), adaptation(fairness).verdict) == ([], "inconclusive")
    assert "the time at which each round was dealt" in adaptation(fairness).remedy
    assert {departure.verdict for departure in fairness.summary.departures} == {"inconclusive"}


def test_rounds_timed_at_their_end_are_a_question_until_the_mapping_says_so(cardcert):
    header, *rows = history_rows(layout_of(spec(GAME)), clocks.at_their_end(honest()[:1_500]))
    path = written([dict(zip(header, row, strict=True)) for row in rows])
    asked = cardcert("audit", GAME, path, "--json").json
    assert asked["verdict"] == "inconclusive"
    assert any('"timed_at": "end"' in x.get("remedy", "") for x in asked["findings"])
    Path("map.json").write_text('{"timed_at": "end"}')
    answered = cardcert("audit", GAME, path, "--map", "map.json")
    assert "Verdict: PASS" in answered.out
    assert "the pause includes the round itself" in " ".join(answered.out.split())


def test_the_same_players_pass_with_true_times_and_no_ids():
    assert adaptation(judged(GAME, exports.without_ids(honest()))).verdict == "pass"


def test_a_rig_on_the_last_result_fails_if_ids_bear_out_the_times_and_is_a_doubt_if_not():
    rounds = rigged(lambda known, won: won and known.last_return >= 3, Habits())
    assert "adaptation" in failed(judged(GAME, rounds))
    doubted = adaptation(judged(GAME, exports.without_ids(rounds)))
    assert doubted.verdict == "inconclusive"
    assert "only the times give that order" in doubted.message


def test_one_named_table_has_one_clock_which_establishes_the_order():
    rounds = rigged(lambda known, won: 0.6 * (won == (known.losses == 0)), Habits(tables=1))
    assert "adaptation" in failed(judged(GAME, exports.without_ids(rounds)))


def test_a_change_that_lasts_for_hours_survives_wins_that_are_timed_late():
    rounds = rigged(lambda known, won: won and known.progress > 0.7, Habits(sitting=20))
    fairness = judged(GAME, exports.without_ids(clocks.wins_late(30, rounds)))
    assert "adaptation" in failed(fairness)
    assert fairness.summary.departures[0].test in ("adaptation.stretch", "adaptation.weekday")


def test_a_rig_that_needs_no_order_fails_whatever_the_clocks():
    rounds = rigged(lambda known, won: won and known.player < 8)
    fairness = judged(GAME, exports.without_ids(clocks.wins_late(30, rounds)))
    assert adaptation(fairness).verdict == "fail"
    assert fairness.summary.departures[0].test == "adaptation.player"


@pytest.mark.parametrize("minutes", [1, 5, 60])
def test_wins_that_are_timed_in_batches_are_no_failure(minutes):
    rounds, batch = (
        session(GAME, 4_000, "batches", Habits(sitting=60)).rounds,
        minutes * 60 * SECOND,
    )
    batched = np.where(rounds.paid_minor > 0, -(-rounds.time // batch) * batch, rounds.time)
    assert failed(judged(GAME, exports.without_ids(clocks.timed(rounds, batched)))) == []


def test_a_rig_on_quick_play_fails_once_the_rounds_are_said_to_be_timed_at_their_start():
    rounds = rigged(lambda known, won: won and known.pause_seconds < 8, Habits())
    assert adaptation(judged(GAME, rounds)).verdict != "pass"
    stated = judged(GAME, rounds, timing=Timing(timed_at="start"))
    assert (stated.summary.departures[0].test, adaptation(stated).verdict) == (
        "adaptation.pause",
        "fail",
    )


def test_rows_that_were_numbered_by_their_closing_balance_are_no_failure():
    rounds = session(GAME, 4_000, "closing", Habits(balances=True)).rounds
    rounds = rounds[np.argsort(rounds.balances_minor[:, 1], kind="stable")]
    fairness = judged(GAME, exports.without_times(exports.renumbered(rounds)))
    assert failed(fairness) == []
    assert any("sorted by the balance after" in finding.message for finding in fairness.findings)


def test_only_rounds_timed_long_enough_before_are_known_and_only_within_a_run():
    seconds, starts = np.array([0, 5, 130, 300, 0, 30, 160]), np.array([0, 0, 0, 0, 4, 4, 4])
    lag, places = Lag(60 * SECOND), np.arange(7)
    known = [
        lag.surely_known(places[x], starts[x], seconds[x] * SECOND) for x in np.split(places, [3])
    ]
    assert np.concatenate(known).tolist() == [0, 0, 2, 3, 4, 4, 6]


def test_a_return_that_rows_left_out_could_explain_is_not_put_down_to_the_order():
    rounds = exports.without_ids(rigged(lambda known, won: won, Habits()))
    is_read = np.arange(len(rounds)) > 0
    rounds = rounds.having(dict.fromkeys(("readable", "dealt", "played"), is_read))
    (found,) = (x for x in judged(GAME, rounds).findings if x.id == "history.return")
    assert found.verdict == "inconclusive"
    assert "among the rounds left out" in found.message
