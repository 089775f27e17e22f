"""A meter with more rounds than a window: cutting it up neither hides a fault nor makes one."""

from dataclasses import replace

import numpy as np
import pytest

from certification.audit.jackpot.rounds import NOT_RECORDED, UNNAMED
from certification.core.spool import ROWS_PER_BLOCK
from tests.certification.audit.jackpot.casino import FLOOR, Casino, Fault, exported
from tests.certification.audit.jackpot.export import Export, audited
from tests.certification.audit.jackpot.measure import verdict_on

WINDOW, ROUNDS = 1_024, 2_400
"""That makes three windows, which own 800 rounds each and have margins of 64."""


def in_turn(rounds=ROUNDS, rate=100, meters=1, open_for=0, seed=0):
    """Each round is read after up to `open_for` later ones have been staked."""
    chance, rows = np.random.default_rng(seed), np.arange(rounds)
    stakes, meter = chance.choice((10, 25, 100, 500, 1_500), rounds), rows % meters
    readings = np.zeros(rounds, np.int64)
    for number in range(meters):
        levels = np.cumsum(stakes[number::meters] * rate) // 10_000
        read_at = np.arange(len(levels)) + chance.integers(open_for + 1, size=len(levels))
        readings[number::meters] = 2 * FLOOR + 7_000 * number + levels.take(read_at, mode="clip")
    zeros, never = np.zeros(rounds, np.int64), np.zeros(rounds, np.bool_)
    return Export(
        staked_minor=stakes,
        reading_minor=readings,
        **dict.fromkeys(("slack_minor", "award_minor", "ids_missing"), zeros),
        **dict.fromkeys(("void", "forced", "in_doubt", "repeated"), never),
        readable=~never,
        currency=np.zeros(rounds, np.int32),
        meter=meter if meters > 1 else np.full(rounds, UNNAMED),
        player=rows % 40,
        instant=rows * 5 * 10**6,
        id_order=rows,
        ids_are_numbered=True,
        ids_are_one_series=True,
        ids_are_shared=False,
        rows_lost=0,
        is_an_extract=False,
    )


def moved(export, pence, rows):
    readings = export.reading_minor.copy()
    readings[rows] += pence
    return replace(export, reading_minor=readings)


def listed(export, rows, numbered=False, timed=True):
    """In another order, which is that of the ids too if they are `numbered`."""
    columns = {name: x[rows] for name, x in vars(export).items() if isinstance(x, np.ndarray)}
    columns["id_order"] = np.arange(len(rows))
    if not timed:
        columns["instant"] = np.full(len(rows), NOT_RECORDED)
    return replace(export, **columns, ids_are_numbered=numbered, ids_are_one_series=numbered)


def verdict(export):
    return verdict_on(export, window=WINDOW)[0]


@pytest.mark.parametrize("open_for", [0, 4])
def test_each_pair_of_rounds_is_counted_once(open_for):
    audit = audited(in_turn(open_for=open_for), window=WINDOW)
    assert "between 2,399 pairs of rounds" in audit.findings[0].message
    assert "in 3 windows" in audit.findings[0].message
    assert audit.exercised == {"jackpot.floor": ROUNDS, "jackpot.contribution": ROUNDS - 1}


@pytest.mark.parametrize("row", [736, 737, 799, 800, 801, 863, 864, 1_600])
@pytest.mark.parametrize(("open_for", "pence"), [(0, 3), (4, 500)])
def test_a_loss_at_the_edge_of_a_window_is_reported_once(row, open_for, pence):
    export = moved(in_turn(open_for=open_for), -pence, slice(row, None))
    (fault,) = audited(export, window=WINDOW).faults
    assert fault.row == pytest.approx(row, abs=open_for)
    assert fault.error_minor == pytest.approx(-pence, abs=1 + 5 * open_for)


@pytest.mark.parametrize("row", [799, 800, 801])
def test_a_missing_round_at_the_edge_of_a_window_is_one_break(row):
    export = listed(in_turn(), np.delete(np.arange(ROUNDS), row), numbered=True)
    export.ids_missing[row] = 1
    message = audited(export, window=WINDOW).findings[0].message
    assert ("2,397 pairs" in message, "at 1 break " in message) == (True, True)


@pytest.mark.parametrize("open_for", [0, 4])
def test_a_rise_that_a_later_window_undoes_is_not_blamed(open_for):
    """As when a round is voided hours after its stake was taken."""
    export = in_turn(open_for=open_for)
    assert verdict(moved(export, -105, slice(2_000, None))) == "fail"
    assert verdict(moved(export, 105, slice(300, 2_000))) == "inconclusive"


@pytest.mark.parametrize("open_for", [0, 4])
def test_files_out_of_order_pass_by_their_times_and_accuse_nobody_without(open_for):
    export, rows = in_turn(open_for=open_for), np.roll(np.arange(ROUNDS), 800)
    assert verdict(listed(export, rows)) == "pass"
    assert verdict(listed(moved(export, -500, slice(1_600, None)), rows)) == "fail"
    assert verdict(listed(export, rows, timed=False)) == "inconclusive"


def test_a_file_that_is_newest_first_gives_its_order_and_can_show_a_rate():
    rows = np.arange(ROUNDS)[::-1]
    assert verdict(listed(in_turn(), rows, timed=False)) == "pass"
    audit = audited(listed(in_turn(rate=90), rows, timed=False), window=WINDOW)
    assert audit.changes == [("jackpot_contribution_basis_points", 90)]


@pytest.mark.parametrize("numbered", [True, False])
def test_an_order_that_takes_one_server_after_another_accuses_nobody(numbered):
    export = in_turn(2 * ROUNDS)
    rows = np.argsort(np.arange(2 * ROUNDS) % 2, kind="stable")
    assert verdict(listed(export, rows, numbered)) == "pass"
    assert verdict(listed(export, rows, numbered, timed=False)) == "inconclusive"


def test_dates_with_no_time_of_day_clear_nothing():
    export = moved(in_turn(), -500, slice(1_200, None))
    export = replace(export, instant=np.arange(ROUNDS) // 1_200 * 86_400 * 10**6)
    assert verdict(listed(export, np.random.default_rng(0).permutation(ROUNDS))) == "inconclusive"


def test_a_row_that_was_lost_excuses_one_rise_and_not_one_in_each_window():
    once = moved(replace(in_turn(), rows_lost=1), 5, slice(400, None))
    assert verdict(once) == "pass"
    assert verdict(moved(once, 5, slice(2_000, None))) == "inconclusive"


@pytest.mark.slow
def test_a_skim_too_slow_for_any_window_shows_over_all_of_them():
    assert verdict(in_turn(30_000, open_for=4)) == "pass"
    assert verdict(in_turn(WINDOW, rate=99, open_for=4)) != "fail"
    audit = audited(in_turn(30_000, rate=99, open_for=4), window=WINDOW)
    assert audit.changes == [("jackpot_contribution_basis_points", 99)]
    # 30,000 rounds stake about 128,000 pounds, and a basis point of that is 1,280 pence.
    assert sum(fault.error_minor for fault in audit.faults) == pytest.approx(-1_280, rel=0.05)
    slower = in_turn(30_000, rate=99.8, open_for=4)
    assert verdict_on(slower, window=WINDOW)[0] == "inconclusive"


@pytest.mark.slow
def test_a_wrong_reset_is_named_though_some_windows_have_no_award():
    casino = Casino(seats=1, rounds=4_000, awards=0.001, stakes="by round")
    export = exported(casino, 5, Fault(to_floor=True))
    whole, in_windows = audited(export), audited(export, window=512)
    assert in_windows.faults == whole.faults
    assert in_windows.changes == [("jackpot_reset", "to_floor")]


def leaking(meters):
    return moved(in_turn(meters=meters), -100 * (np.arange(ROUNDS) // meters // 3), slice(None))


@pytest.mark.parametrize("window", [WINDOW, 2 * ROUNDS])
@pytest.mark.parametrize("meters", [1, 2])
def test_faults_beyond_the_limit_are_counted_and_totalled(window, meters):
    # Each meter loses a pound in every third round, and rounding may hide a penny of it.
    audit = audited(leaking(meters), window=window, most_faults=70)
    faults, over_minor, under_minor = audit.counted
    assert (len(audit.faults), 70 + faults, over_minor) == (70, ROUNDS // 3 - meters, 0)
    assert 99 * faults <= under_minor <= 100 * faults


def test_readings_below_the_floor_are_counted_too():
    export = replace(moved(in_turn(), -2 * FLOOR, slice(None)), is_an_extract=True)
    audit = audited(export, window=WINDOW, most_faults=700)
    short_minor = (FLOOR - export.reading_minor[700:]).sum()
    assert (len(audit.faults), audit.counted) == (700, (ROUNDS - 700, 0, short_minor))


def test_long_and_short_meters_are_told_apart_across_the_blocks_of_a_spool():
    rounds = 2 * ROWS_PER_BLOCK + 9
    export = in_turn(rounds, meters=3)
    export.meter[2::3] += np.arange(rounds // 3) // 10_000
    message = audited(export, window=2**15).findings[0].message
    assert f"Each of 7 meters moves as it should between {rounds - 7:,} pairs" in message
    (fault,) = audited(moved(export, -9, slice(100_000, None, 3)), window=2**15).faults
    assert fault.row == 100_000
