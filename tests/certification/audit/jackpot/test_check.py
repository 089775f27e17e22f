"""Simulated meters: an honest one never fails, and each planted fault does."""

import random
from dataclasses import fields, replace

import numpy as np
import pytest

from certification.audit.jackpot.rounds import NOT_RECORDED, UNNAMED
from tests.certification.audit.jackpot.casino import (
    FLOOR,
    HONEST,
    Casino,
    Fault,
    any_casino,
    exported,
)
from tests.certification.audit.jackpot.export import audited
from tests.certification.audit.jackpot.measure import lasting_error, verdict_on

ALONE = Casino(seats=1, rounds=300)
BUSY = Casino(seats=10, rounds=3_000, pause=20)
CROWDED = Casino(seats=150, rounds=5_000, crowd="waves")
LISTINGS = ("deal", "draw", "end", "logged")


def audit(casino, fault=HONEST, seed=1):
    return audited(exported(casino, seed, fault))


def only(rounds, rows):
    """As an export with random ids would have them."""
    columns = {each.name: getattr(rounds, each.name) for each in fields(rounds)}
    kept = {name: x[rows] for name, x in columns.items() if isinstance(x, np.ndarray)}
    kept["id_order"] = np.arange(len(kept["void"]))
    return replace(rounds, **kept, ids_are_numbered=False, ids_are_one_series=False)


def two_meters(casino, share):
    one, other = exported(casino, 1), exported(casino, 2)
    of_other = np.random.default_rng(0).random(casino.rounds) < share
    columns = {}
    for name in ("staked_minor", "reading_minor", "void"):
        column = getattr(one, name).copy()
        column[~of_other] = getattr(one, name)[: np.count_nonzero(~of_other)]
        column[of_other] = getattr(other, name)[: np.count_nonzero(of_other)]
        columns[name] = column
    return replace(one, **columns, meter=of_other.astype(np.int32))


def test_no_honest_meter_of_any_kind_fails_and_most_pass():
    verdicts = [verdict_on(exported(any_casino(seed), seed))[0] for seed in range(60)]
    assert "fail" not in verdicts
    assert verdicts.count("pass") > 40


def test_rounds_in_turn_are_checked_to_the_penny():
    assert verdict_on(exported(ALONE, 1)) == ("pass", 0)
    (fault,) = audit(ALONE, Fault(kept=3)).faults
    assert (fault.row, fault.rule, fault.error_minor) in [
        (150, "jackpot.contribution", pence) for pence in (-2, -3)
    ]


def test_a_loss_is_not_excused_by_an_order_that_only_nearly_fits():
    """300 rounds at 30p add 90p, so the second half reads much as if it had come first."""
    rounds = exported(replace(ALONE, voids=0), 1)
    readings = FLOOR + 50_000 + np.arange(1, 301) * 3 // 10 - 100 * (np.arange(300) >= 150)
    rounds = replace(rounds, staked_minor=np.full(300, 30), reading_minor=readings)
    (fault,) = audited(rounds).faults
    assert (fault.row, fault.error_minor) in [(150, -100), (150, -99)]


@pytest.mark.parametrize("listed_at", LISTINGS)
def test_a_busy_meter_passes_and_says_that_it_would_have_seen_a_pound(listed_at):
    verdict, unseen = verdict_on(exported(replace(BUSY, listed_at=listed_at), 1))
    assert (verdict, 0 < unseen < 100) == ("pass", True)


@pytest.mark.parametrize("listed_at", LISTINGS)
@pytest.mark.parametrize("at", [0.1, 0.5, 0.9])
def test_a_busy_meter_that_keeps_a_pound_fails_near_that_round(listed_at, at):
    (fault,) = audit(replace(BUSY, listed_at=listed_at), Fault(kept=100, at=at)).faults
    assert fault.row == pytest.approx(3_000 * at, abs=10)
    assert fault.error_minor == pytest.approx(-100, abs=10)


def test_a_crowded_meter_passes_and_fails_by_more_than_it_says_it_could_not_see():
    verdict, unseen = verdict_on(exported(CROWDED, 1))
    assert (verdict, unseen > 100) == ("pass", True)
    assert audit(CROWDED, Fault(kept=5 * unseen)).faults


@pytest.mark.parametrize("casino", [ALONE, BUSY])
@pytest.mark.parametrize("rate", [50, 120])
def test_a_wrong_rate_fails_and_is_named(casino, rate):
    found = audit(casino, Fault(rate=rate))
    assert found.faults
    assert found.changes == [("jackpot_contribution_basis_points", rate)]


@pytest.mark.parametrize(
    "casino", [replace(ALONE, awards=0.01, stakes="by round"), replace(BUSY, awards=0.001)]
)
def test_a_wrong_reset_is_put_down_to_an_award_and_is_named(casino):
    rounds = exported(casino, 5, Fault(to_floor=True))
    found = audited(rounds)
    assert found.faults[0].rule == "jackpot.reset"
    assert rounds.award_minor[found.faults[0].row]
    assert found.changes == [("jackpot_reset", "to_floor")]
    assert verdict_on(exported(casino, 5))[0] == "pass"


@pytest.mark.parametrize(("pounds", "rule"), [(-100, "jackpot.floor"), (100, "jackpot.reset")])
def test_a_wrong_floor_fails(pounds, rule):
    casino = replace(BUSY, awards=0.001, stakes="equal")
    assert audit(casino, Fault(floor=FLOOR + 100 * pounds), seed=5).faults[0].rule == rule


@pytest.mark.parametrize("pence", [1_234, 123_456])
def test_a_meter_that_runs_far_backwards_fails(pence):
    assert "jackpot.contribution" in [x.rule for x in audit(BUSY, Fault(kept=pence)).faults]


def test_no_pass_states_less_than_the_error_that_it_missed():
    # In the last casino, awards and a coarse clock keep the larger blocks from reaching the end.
    for seed in (*range(20), 7_250):
        casino = replace(any_casino(seed), rounds=2_500, unreadable=0)
        for fault in (Fault(kept=100, at=0.9), Fault(rate=90)):
            verdict, unseen = verdict_on(rounds := exported(casino, seed, fault))
            assert verdict != "pass" or unseen >= lasting_error(rounds, fault), (seed, fault)


BY_THE_MINUTE = replace(ALONE, awards=0.005, numbered=False, tick=60)
"""Several rounds share each time, so in shuffled rows nothing says which follows a win."""


def shuffled(rounds):
    return only(rounds, np.random.default_rng(1).permutation(len(rounds.void)))


def test_an_exact_pass_counts_the_awards_that_share_their_time():
    rounds = exported(BY_THE_MINUTE, 6)
    minutes = len(set(rounds.instant[rounds.award_minor > 0]))
    in_order, by_time = (audited(x) for x in (rounds, shuffled(rounds)))
    assert "could not have been seen" not in in_order.findings[0].message
    assert f"could not have been seen at {minutes} breaks" in by_time.findings[0].message


def test_a_wrong_reset_does_not_pass_for_sharing_its_time():
    verdicts = []
    for seed in range(30):
        honest, wrong = (exported(BY_THE_MINUTE, seed, x) for x in (HONEST, Fault(to_floor=True)))
        assert verdict_on(shuffled(honest))[0] == "pass"
        differs = honest.reading_minor != wrong.reading_minor
        if differs.any() and not differs[0]:
            verdicts.append(verdict_on(shuffled(wrong))[0])
    assert "pass" not in verdicts
    assert verdicts.count("fail") > len(verdicts) / 2 > 2


@pytest.mark.parametrize("end", ["first", "last"])
def test_nor_for_falling_in_the_first_or_the_last_minute(end):
    honest, wrong = (exported(BY_THE_MINUTE, 2, x) for x in (HONEST, Fault(to_floor=True)))
    winner = np.flatnonzero(honest.reading_minor != wrong.reading_minor)[0] - 1
    minute = honest.instant[winner]
    assert honest.instant[winner + 1] == minute
    rows = np.flatnonzero(honest.instant >= minute if end == "first" else honest.instant <= minute)
    assert verdict_on(shuffled(only(honest, rows)))[0] == "pass"
    assert verdict_on(shuffled(only(wrong, rows)))[0] != "pass"


@pytest.mark.parametrize("times", [True, False])
def test_a_crowd_that_is_all_dealt_before_any_draw_is_not_blamed_for_a_still_meter(times):
    rounds = exported(Casino(seats=200, rounds=30, voids=0, tick=1 if times else None), 1)
    still = replace(rounds, reading_minor=np.full(30, 460_050), player=np.arange(30))
    assert verdict_on(still)[0] == "inconclusive"
    slow = replace(still, player=np.zeros(30, np.int32), instant=np.arange(30) * 10**7)
    assert verdict_on(slow)[0] == "fail"


@pytest.mark.parametrize(("pence", "verdict"), [(3, "inconclusive"), (1_234, "fail")])
def test_a_short_crowd_is_blamed_only_for_more_than_its_open_stakes(pence, verdict):
    casino = replace(ALONE, rounds=40, seconds=0.2, pause=0.2, voids=0, stakes="equal")
    rounds = exported(casino, 1, Fault(kept=pence))
    assert verdict_on(replace(rounds, player=np.arange(40)))[0] == verdict


def test_a_wrong_reset_is_not_reported_as_the_penny_that_overlap_makes():
    honest, wrong = (exported(BY_THE_MINUTE, 2, x) for x in (HONEST, Fault(to_floor=True)))
    readings = wrong.reading_minor - (np.arange(ALONE.rounds) > 20)
    lost_minor = (honest.reading_minor - wrong.reading_minor).max()
    rounds = shuffled(replace(wrong, reading_minor=readings.clip(min=FLOOR)))
    faults = audited(rounds).faults
    assert min(fault.error_minor for fault in faults) < -lost_minor / 2


def test_an_unlisted_winner_is_not_blamed_for_the_stakes_that_share_the_next_minute():
    assert (
        verdict_on(shuffled(exported(replace(BY_THE_MINUTE, seats=2, seconds=1), 18)))[0] != "fail"
    )


def test_a_loss_in_the_last_few_rounds_does_not_pass():
    assert verdict_on(exported(BUSY, 1, Fault(kept=5_000, at=0.998)))[0] != "pass"


@pytest.mark.parametrize(("share", "verdict"), [(1, "pass"), (0.8, "inconclusive")])
def test_a_reading_that_an_award_only_implies_is_held_to_the_level(share, verdict):
    rounds = exported(replace(BUSY, awards=0.001), 5)
    winner = np.flatnonzero(rounds.award_minor)[0]
    readings, slack = rounds.reading_minor.copy(), rounds.slack_minor.copy()
    readings[winner], slack[winner] = readings[winner] * share, 9
    assert verdict_on(replace(rounds, reading_minor=readings, slack_minor=slack))[0] == verdict


@pytest.mark.parametrize("seed", [5_922, 6_857, 4_526, 5_067])
def test_awards_in_a_coarse_clock_and_rounds_that_all_become_quicker_are_not_blamed(seed):
    assert verdict_on(exported(any_casino(seed), seed))[0] != "fail"


@pytest.mark.slow
def test_an_abandoned_round_that_ends_among_skewed_clocks_is_not_blamed():
    # It staked 50p just after an unreadable row, which hid the rise, and ended 39 minutes later.
    casino = replace(any_casino(33), rounds=16_000)
    assert verdict_on(exported(casino, 33))[0] == "inconclusive"
    assert verdict_on(exported(casino, 33, Fault(kept=100, at=0.43)))[0] == "fail"


@pytest.mark.slow
def test_a_winner_that_is_listed_long_after_the_meter_fell_to_its_floor_is_not_blamed():
    # The first reading that is listed after the fall is not the first that was taken.
    casino = replace(any_casino(50_293), rounds=16_000)
    assert verdict_on(exported(casino, 50_293))[0] == "inconclusive"


def test_a_fall_that_is_just_what_an_unlisted_winner_would_take_is_inconclusive():
    rounds = exported(BUSY, 1)
    readings = rounds.reading_minor.copy()
    readings[1_500:] -= readings[1_500] // 50
    assert verdict_on(replace(rounds, reading_minor=readings))[0] == "inconclusive"


@pytest.mark.parametrize("share", [0.5, 0.05])
@pytest.mark.parametrize("casino", [replace(ALONE, rounds=1_000), BUSY])
def test_two_meters_are_not_blamed_even_if_they_are_not_named(casino, share):
    rounds = two_meters(casino, share)
    assert verdict_on(rounds)[0] != "fail"
    unnamed = replace(rounds, meter=np.full(casino.rounds, UNNAMED, np.int32))
    assert verdict_on(unnamed)[0] == "inconclusive"


@pytest.mark.parametrize("share", [0.25, 0.95])
def test_rounds_that_were_left_out_are_not_blamed(share):
    rounds = exported(BUSY, 1)
    rows = np.random.default_rng(0).random(BUSY.rounds) < share
    assert verdict_on(only(rounds, rows))[0] == "inconclusive"


@pytest.mark.parametrize("hours", [-1, 1])
@pytest.mark.parametrize("row", [300, 1_500, 2_800])
def test_a_clock_that_changes_is_not_blamed(hours, row):
    rounds = only(exported(BUSY, 1), slice(None))
    rounds.instant[row:] += hours * 3_600 * 10**6
    assert verdict_on(rounds)[0] != "fail"


@pytest.mark.parametrize("rounds", [40, 600])
def test_readings_from_before_the_rounds_own_stake_are_not_blamed(rounds):
    honest = exported(replace(ALONE, rounds=rounds, stakes="by round", voids=0), 1)
    early = np.append(NOT_RECORDED, honest.reading_minor[:-1])
    assert verdict_on(replace(honest, reading_minor=early))[0] != "fail"


def test_a_short_history_that_fits_no_order_is_inconclusive():
    (finding,) = audit(Casino(rounds=12, seats=20)).findings
    assert (finding.verdict, "longer history" in finding.remedy) == ("inconclusive", True)


@pytest.mark.filterwarnings("error")
def test_damaged_columns_always_get_a_verdict():
    for seed in range(150):
        chance = random.Random(seed)
        rounds = exported(
            replace(any_casino(seed), rounds=chance.choice((2, 9, 90)), seats=3), seed
        )
        damage = {
            "reading_minor": (NOT_RECORDED, 0, 2**50),
            "staked_minor": (0, 2**50),
            "award_minor": (1, 2**50),
            "instant": (NOT_RECORDED, 0),
            "slack_minor": (50,),
            "void": (True,),
            "repeated": (True,),
            "readable": (False,),
        }
        for name in chance.sample(sorted(damage), 2):
            column = getattr(rounds, name).copy()
            is_hit = np.random.default_rng(seed).random(len(column)) < chance.choice((0.05, 0.5, 1))
            column[is_hit] = chance.choice(damage[name])
            rounds = replace(rounds, **{name: column})
        found = audited(rounds)
        assert found.faults or found.findings
