"""Past so many faults the rest are only counted, and must come to what the engine finds."""

import csv
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from certification.audit.history.audit import Options, audit
from certification.audit.settling import dispatch, fault_store
from certification.core.workers import Workers
from certification.ingest.mapping import Mapping
from tests.certification.audit.history.support import audited, honest, with_books, written
from tests.certification.audit.settling.test_clearing import agree, both_ways
from tests.support import spec

pytestmark = pytest.mark.slow

GAME = "deuces-wild"


@pytest.fixture(autouse=True)
def ten_faults_are_itemised(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(dispatch, "ROWS_FOR_THE_ENGINE", 50)
    monkeypatch.setattr(fault_store, "MOST_ITEMISED", 10)
    monkeypatch.setattr(dispatch, "LEAST_ROWS_FOR_THE_KERNEL", 1)


def changed(row, column, by):
    return row | {column: str(Decimal(row[column]) + Decimal(by))}


def wrongly_paid(rounds=100):
    """Each odd row is overpaid by a sum of its own, and each even one is underpaid by 1."""
    rows = honest(GAME, rounds)
    return [changed(x, "paid", at if at % 2 else -1) for at, x in enumerate(rows)]


def itemised(audited):
    return [int(x.round_id) for x in audited.findings() if x.line]


def by_cause(audited):
    counts = Counter()
    for group in audited.store.groups():
        counts[group.cause] += group.rounds
    return counts


def test_the_counted_rounds_are_in_the_totals_and_every_output_says_so(cardcert):
    run = audited(cardcert, GAME, wrongly_paid(), "--out", "faults.csv")
    result = run.json
    assert (run.code, result["faults_counted"]) == (1, 90)
    assert (result["overpaid_minor"], result["underpaid_minor"]) == (100 * 50**2, 100 * 50)
    assert sum(cause["count"] for cause in result["causes"]) == 100
    assert [x["round_id"] for x in result["findings"] if "round_id" in x] == [
        str(number) for number in range(1, 11)
    ]
    assert result["settled_by_engine"] < 60
    rows = list(csv.DictReader(Path("faults.csv").read_text("utf-8-sig").splitlines()))
    assert all(row["found"].endswith("counted and not itemised") for row in rows[10:])
    assert sum(int(row["found"].split()[0]) for row in rows[10:]) == 90
    assert "90 more were only counted" in cardcert("audit", GAME, "history.csv").out


def test_the_engine_alone_itemises_all():
    alone = audit(spec(GAME), [Path(written(wrongly_paid()))], Options(engine_only=True))
    assert (itemised(alone), alone.summary.faults_counted) == (list(range(1, 101)), 0)


def test_the_itemising_stops_at_one_round_whatever_the_files_and_the_workers(monkeypatch):
    monkeypatch.setattr(dispatch, "ROWS_FOR_THE_ENGINE", 2)
    monkeypatch.setattr(dispatch, "_BYTES_IN_A_BATCH", 1)
    rows = honest(GAME, 100)[:50] + wrongly_paid()[50:]
    rows[53]["dealt"] = "2c 2c 2c 2c 2c"  # Only the engine can judge this.
    for size, jobs in ((100, 1), (7, 2)):
        paths = [Path(written(rows[x : x + size], f"{x}.csv")) for x in range(0, 100, size)]
        found = audit(spec(GAME), paths, Options(), Workers(jobs))
        assert (itemised(found), found.summary.faults_counted) == (list(range(51, 61)), 40)


def test_a_counted_round_that_comes_again_counts_once():
    rows = wrongly_paid()
    paths = [Path(written(rows[:70], "early.csv")), Path(written(rows[5:], "late.csv"))]
    summary = audit(spec(GAME), paths, Options()).summary
    assert (summary.faults_counted, summary.overpaid_minor) == (90, 100 * 50**2)


def test_copies_do_not_count_against_a_cause():
    # A pair of jacks is paid 2 for 1, except in the last five rounds, which no change explains.
    rows = [
        {"round_id": str(number), "price": "1", "coins": "1", "paid": "2" if number < 96 else "7"}
        | {"dealt": "Jc Jd 3h 7s 9c", "held": "Jc Jd 3h 7s 9c", "final": "Jc Jd 3h 7s 9c"}
        for number in range(1, 101)
    ]
    paths = [Path(written(rows, "early.csv")), Path(written(rows[5:], "late.csv"))]
    paths += [Path(written(rows[80:], f"copy-{number}.csv")) for number in range(4)]
    summary = audit(spec("jacks-or-better"), paths, Options(forced=True)).summary
    assert [each.rounds for each in summary.explanations] == [95]


def test_a_meter_s_faults_are_counted_and_any_can_be_disputed(cardcert):
    rows = [row | {"jackpot_meter": "1.00"} for row in honest(GAME, 40)]
    result = audited(cardcert, GAME, rows, "--extract", "--round", "30").json
    assert sum(x["count"] for x in result["causes"] if x["cause"] == "meter") == 40
    assert (result["faults_counted"], result["round"]["verdict"]) == (29, "fail")


def test_a_counted_round_can_be_disputed(cardcert):
    result = audited(cardcert, GAME, wrongly_paid(), "--round", "78").json
    (finding,) = result["round"]["findings"]
    assert (result["round"]["verdict"], finding["evidence"]["at_stake_minor"]) == ("fail", 7_700)
    assert (result["faults_counted"], result["overpaid_minor"]) == (89, 100 * 50**2)


def test_rows_that_cannot_be_read_are_all_itemised():
    rows = wrongly_paid()
    rows[80]["paid"] = "?"
    assert itemised(audit(spec(GAME), [Path(written(rows))], Options())) == [*range(1, 11), 81]


def test_gaps_and_repeated_ids_are_counted_too():
    rows = [row for at, row in enumerate(honest(GAME, 100)) if at % 5 != 2]
    found = audit(spec(GAME), [Path(written(rows + rows[:30]))], Options(round_id="30"))
    assert by_cause(found) == {"gap": 20, "repeated_id": 30}
    assert (found.summary.faults_counted, found.summary.round.verdict) == (10 + 19, "fail")


def with_faults_of_every_kind(name):
    game = spec(name)
    rows = with_books(honest(name, 100), game)
    stake = "price" if "price" in rows[0] else "ante"
    for at, row in enumerate(rows):
        rows[at] = (
            changed(row, "paid", "0.5"),
            changed(row, "staked", 1),
            changed(changed(row, "paid", -1), "staked", 1),
            changed(row, "balance_after", "0.07"),
            row | {"balance_after": row["balance_before"]},
            changed(row, stake, 1_000_000),
            changed(row, "win", 1) if "win" in row else changed(row, "wild_5", 100_000),
            row | {"status": "void"},
            row | {"free_bet": "yes"},
            row,
        )[at % 10]
    return game, rows


@pytest.mark.parametrize("name", [GAME, "wild-five"])
@pytest.mark.parametrize("paid_is", ["total", "winnings", "net"])
def test_the_kernel_gives_a_wrong_round_just_as_the_engine_does(name, paid_is):
    game, rows = with_faults_of_every_kind(name)
    by_kernel, by_engine = both_ways(game, rows, Mapping(paid_is=paid_is))
    assert agree(by_kernel, by_engine)
    causes = by_kernel.rounds[~by_kernel.rounds.by_engine].batch["causes"].to_pylist()
    assert {"paid", "paid staked", "stake staked"} <= set(causes)
    assert paid_is != "total" or {"staked", "balance", "wallet", "refund"} <= set(causes)
