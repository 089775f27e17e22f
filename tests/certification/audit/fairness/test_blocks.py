"""The tests take a history a block at a time, and nothing is lost at the end of a block."""

import numpy as np
import pytest

from certification.audit.fairness import sorting
from certification.audit.fairness.carried import Runs
from certification.audit.fairness.factors import ValuesSeen
from certification.audit.fairness.standings import Figure, Results, Standings
from certification.certify.selftest.bulk import Crowd, Rig
from certification.core import spool
from certification.core.interface.odds import Covariate
from certification.core.interface.rounds import Rounds
from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.exports import dealt, failed, judged

GAME = "deuces-wild"
# The battery compares each deal with the next only within a batch, and what is usual play is taken
# from the batch too. A history is always cut into the same batches.
BY_THE_BATCH = ("deal.", "unseen")


def p_values(fairness):
    tests = (x for x in fairness.tests if not x.id.startswith(BY_THE_BATCH))
    return {(test.id, test.group): test.p_value for test in tests if test.p_value is not None}


@pytest.mark.parametrize(
    "kind",
    [
        "plain",
        "times to the hour, no ids, sorted by win",
        "three players, timed at the end, no ids",
        "three unnamed players, numbered at the end",
    ],
)
def test_the_size_of_a_block_changes_no_test(monkeypatch, kind):
    _, crowd, export = exports.AWKWARD[kind]
    rounds = export(dealt(GAME, 3_000, crowd=crowd))
    whole = judged(GAME, rounds)
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 700)
    in_blocks = judged(GAME, rounds)
    assert p_values(in_blocks) == pytest.approx(p_values(whole), rel=1e-3)
    assert in_blocks.findings == whole.findings


def test_rounds_dealt_again_are_found_across_blocks(monkeypatch):
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 500)
    rounds = dealt(GAME, 1_600, crowd=Crowd(voids=0))
    places = np.arange(len(rounds))
    places[1_498:1_503] = np.arange(20, 25)
    when_and_who = ("line", "id_order", "time", "instant", "minute_of_day", "player")
    again = rounds[places].having({name: rounds.batch[name] for name in when_and_who})
    (finding,) = (x for x in judged(GAME, again).findings if x.id == "history.repeats")
    assert finding.message.startswith("Repeated rounds: not what chance gives. 3 runs of 3 deals")
    assert "Compare line 22 with line 1500." in finding.message


def in_files(rounds, files):
    rounds = rounds.having({"file": files.astype(np.int32)})
    return judged(GAME, rounds, files=[f"day-{x}.csv" for x in range(files.max() + 1)])


def test_where_a_history_is_cut_into_files_changes_nothing():
    rounds = dealt(GAME, 3_000, rig=Rig(lambda x: x.won and 1_000 <= x.number < 1_100))
    whole, places = judged(GAME, rounds), np.arange(len(rounds))
    assert in_files(rounds, places // 100) == whole
    assert in_files(rounds, 29 - places // 100) == whole
    assert in_files(rounds, places % 7) == whole


def test_files_that_run_side_by_side_are_still_told_apart():
    sites = [dealt(GAME, 6_000), dealt(GAME, 300, "rigged", Rig(lambda x: x.won))]
    rounds = exports.without_players(exports.without_ids(Rounds.joined(sites)))
    times = np.concatenate([np.arange(6_000), np.arange(300) * 20]) * 10**7
    fairness = in_files(exports.timed(rounds, times), np.repeat([0, 1], [6_000, 300]))
    (lead,) = (x for x in fairness.findings if x.id == "history.leads")
    assert (lead.verdict, "the file was day-1.csv" in lead.message) == ("inconclusive", True)


def test_a_few_players_who_sort_their_cards_are_found_although_a_spread_misses_them(monkeypatch):
    monkeypatch.setattr(sorting, "_ROUNDS_FOR_HANDS", 300)
    rounds = dealt(GAME, 6_000)
    keys = rounds.cards("dealt") * (rounds.player.codes < 2)[:, None]
    fairness = judged(GAME, exports.arranged(rounds, keys))
    assert failed(fairness) == []
    assert any("the export sorts them by rank" in x.message for x in fairness.findings)


def test_a_tie_that_outlasts_many_blocks_looks_back_from_its_start():
    paid, standings, ties = np.arange(60), Standings(reach=4), Runs()
    times = np.array([*range(10), *[10] * 45, *range(11, 16)])
    so_far, of_four = [], []
    for block in np.split(np.arange(60), 10):
        ones = np.ones(6, np.int64)
        results = Results(ones, ones, paid[block], ones * 1.0, ones > 0, ones, ones * 0.5)
        standing = standings.next_block(results, block == 0, ties.starts(times[block]))
        so_far += standing.now(Figure.PAID).tolist()
        of_four += standing.over_the_last(Figure.PAID, 4).tolist()
    assert so_far == [paid[times < time].sum() for time in times]
    assert of_four == [paid[times < time][-4:].sum() for time in times]


def test_many_amounts_fall_into_bands_however_they_arrive():
    amounts = np.random.default_rng(0).permutation(np.arange(30, 731))
    seen, *others = (
        ValuesSeen.of(Covariate("bet", "the bet", x)) for x in np.split(amounts, [5, 99])
    )
    for other in others:
        seen = seen.joined(other)
    factor = seen.factor(1)
    labels = ["30 to 49", "50 to 99", "100 to 199", "200 to 499", "500 to 729", "730"]
    assert [factor.label(level) for level in range(factor.levels)] == labels
    assert len(seen.words) < 30


@pytest.mark.slow
def test_many_voids_are_not_blamed_for_the_better_hands_of_those_that_can_be_judged():
    rounds = dealt("three-card-poker", 60_000, crowd=Crowd(voids=0.7, careless=0))
    is_unplayed = rounds.void & rounds.outcome("folded")
    fairness = judged("three-card-poker", rounds.having({"played": ~is_unplayed}))
    assert [x.message for x in fairness.findings if x.id == "history.voids.rare"] == []
