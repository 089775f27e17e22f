"""Totals that give the revenue or a net figure, or that do not count their rounds."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from pyarrow import csv, parquet

from tests.certification.audit.monitoring.operators import monitor_of, side_bet_periods, totals_of

GAME = "jacks-or-better"
PAID = [124_400_000, 138_000_050, 112_100_000]
AS_REVENUE = """period,rounds,staked,revenue
2025-11,1000000,1250000.00,6000.00
2025-12,1100000,1375000.00,-5000.50
2026-01,900000,1125000.00,4000.00
"""
AS_NET = """period,rounds,staked,paid
2025-11,1000000,1250000.00,-6000.00
2025-12,1100000,1375000.00,5000.50
2026-01,900000,1125000.00,-4000.00
"""


@pytest.fixture
def monitor(cardcert):
    def run(text, mapping=None, *options):
        Path("totals.csv").write_text(text)
        Path("map.json").write_text(json.dumps(mapping or {}))
        return cardcert("monitor", GAME, "totals.csv", "--map", "map.json", "--json", *options)

    return run


def paid_in(run):
    return [period["paid_minor"] for period in run.json["series"][0]["periods"]]


@pytest.mark.parametrize(
    ("text", "mapping"),
    [
        (AS_REVENUE, {}),
        (AS_REVENUE.replace("-5000.50", '"(5,000.50)"') + "Total,3000000,3750000,4999.50\n", {}),
        (
            AS_REVENUE.replace("staked,revenue", "Turnover,GGR"),
            {"staked": "Turnover", "revenue": "GGR"},
        ),
    ],
)
def test_what_was_paid_is_the_stakes_less_the_revenue(monitor, text, mapping):
    run = monitor(text, {"columns": mapping})
    assert (run.json["verdict"], paid_in(run)) == ("pass", PAID)


def test_turnover_and_ggr_are_offered_as_a_mapping(monitor):
    run = monitor(AS_REVENUE.replace("staked,revenue", "Turnover,GGR"))
    starter = json.loads(run.err[run.err.index("{") :])
    assert starter == {"columns": {"staked": "Turnover", "revenue": "GGR"}}


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (AS_REVENUE.replace("4000.00", "400000.00"), "fail"),
        (AS_REVENUE.replace("4000.00", "2000000.00"), "inconclusive"),
        (AS_REVENUE.replace("4000.00\n", "40"), "inconclusive"),
        (AS_REVENUE.rstrip(), "pass"),
        (AS_REVENUE + "Total,3000000,3750000,15000.50\n", "inconclusive"),
    ],
)
def test_a_revenue_that_is_too_high_impossible_cut_or_wrongly_summed(monitor, text, verdict):
    assert monitor(text, None, "--expected-rtp", "99.5").json["verdict"] == verdict


def test_a_net_figure_is_taken_and_winnings_are_refused(monitor):
    assert paid_in(monitor(AS_NET, {"paid_is": "net"})) == PAID
    run = monitor(AS_NET, {"paid_is": "winnings"})
    assert (run.code, "gives winnings" in run.err) == (2, True)


def uncounted(staked, paid):
    return "period,staked,paid\n" + "".join(f"2026-0{x},{staked},{paid + x}\n" for x in range(1, 7))


@pytest.mark.parametrize(
    ("staked", "paid", "verdict"),
    [(2_000_000, 1_990_000, "pass"), (2_000_000, 1_700_000, "fail"), (300, 290, "inconclusive")],
)
def test_totals_with_no_count_are_judged_or_say_that_they_cannot_be(monitor, staked, paid, verdict):
    result = monitor(uncounted(staked, paid), None, "--expected-rtp", "99.5").json
    assert result["verdict"] == verdict
    assert "With no count of rounds" in result["findings"][0]["remedy"]


def test_a_sum_among_totals_with_no_count_is_not_counted_twice(monitor):
    text = (
        "period,site,staked,paid\n2026-01,a,5000,4000\n2026-01,b,7000,6900\n2026-01,c,12000,10900\n"
    )
    assert paid_in(monitor(text)) == [1_090_000]


@pytest.mark.slow
@pytest.mark.parametrize(
    "rounds_by_stake", [{500: 200_000}, {10_000: 10_000}, {500: 9_000, 10_000: 9_000}]
)
def test_the_widest_band_holds_the_band_of_any_count(rounds_by_stake):
    game, wager = "wild-five", "wild_5"
    periods = side_bet_periods(np.random.default_rng(1), game, wager, rounds_by_stake, 12)
    totals = totals_of(game, periods, wager)
    counted = monitor_of(game).judge(totals).series[0]
    totals.rows = [row._replace(rounds=None) for row in totals.rows]
    widest = monitor_of(game).judge(totals).series[0]
    assert not widest.has_failed
    for own, wide in zip(counted.running, widest.running, strict=True):
        assert wide.band[0] <= own.band[0] + 1e-3
        assert wide.band[1] >= own.band[1] - 1e-3


def test_totals_may_be_parquet_in_a_zip_file_with_the_period_as_a_folder(cardcert):
    Path("totals.csv").write_text(AS_REVENUE)
    table = csv.read_csv("totals.csv")
    with zipfile.ZipFile("totals.zip", "w") as archive:
        for at, period in enumerate(table["period"].to_pylist()):
            parquet.write_table(table[at : at + 1].drop_columns("period"), "part")
            archive.write("part", f"period={period}/part-0.parquet")
    assert paid_in(cardcert("monitor", GAME, "totals.zip", "--json")) == PAID


@pytest.mark.parametrize(
    ("paid", "revenue", "mapping", "verdict"),
    [
        ("1244000.40", "6000", {}, "pass"),
        ("1244000.00", "400000.00", {}, "inconclusive"),
        ("250000.00", "6000.00", {}, "inconclusive"),
        ("1244000.00", "1000.00", {"revenue_is": "net"}, "pass"),
        ("250000.00", "6000.00", {"revenue_is": "net"}, "fail"),
        ("1244000.00", "1000000.00", {"columns": {"revenue": "revenue"}}, "fail"),
    ],
)
def test_a_revenue_that_contradicts_what_was_paid_is_a_question(
    monitor, paid, revenue, mapping, verdict
):
    text = f"period,rounds,staked,paid,revenue\n2025-11,1000000,1250000.00,{paid},{revenue}\n"
    result = monitor(text, mapping, "--expected-rtp", "99.5").json
    assert result["verdict"] == verdict
    is_asked = any(finding["id"] == "monitor.revenue" for finding in result["findings"])
    assert is_asked == (verdict == "inconclusive")


def test_a_net_revenue_cannot_stand_for_what_was_paid(monitor):
    assert monitor(AS_REVENUE, {"revenue_is": "net"}).code == 2
