"""An audit keeps its rounds on disk in blocks. No finding may depend on where those are cut."""

import random
import signal
import tempfile
import uuid
from collections import namedtuple
from pathlib import Path

import msgspec
import pytest

from certification.audit.history import audit as auditing
from certification.audit.history.audit import Options, audit
from certification.audit.settling import dispatch
from certification.core import scratch, spool
from certification.core.workers import Workers
from specs.errors import InputError
from tests.certification.audit.history.support import audited, honest, with_books, written
from tests.certification.core.test_cluster import cluster  # noqa: F401
from tests.support import spec

GAME = "deuces-wild"


@pytest.fixture(autouse=True)
def in_small_blocks(monkeypatch, tmp_path):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 4)
    monkeypatch.setattr(dispatch, "_BYTES_IN_A_BATCH", 1)


def audit_of(*files, **more):
    paths = [Path(written(rows, f"{number}.csv")) for number, rows in enumerate(files)]
    return audit(spec(GAME), paths, Options(), **more)


def faults(found):
    return sorted((x.round_id, x.fault.cause) for x in found.store.faults())


def shuffled(rows):
    return random.Random(1).sample(rows, len(rows))


@pytest.mark.parametrize("arranged", [list, shuffled], ids=["in order", "in none"])
def test_gaps_and_repeats_are_found_across_the_ends_of_blocks(arranged):
    rows = honest(GAME)
    for row in rows[20:31]:
        row["paid"] = "?"
    rows = [row for row in rows if row["round_id"] not in ("5", "26", "48", "49")] + [rows[39]]
    told = [x for x in faults(audit_of(arranged(rows))) if x[1] != "unreadable"]
    assert told == [("21", "gap"), ("40", "repeated_id"), ("48", "gap"), ("5", "gap")]


@pytest.mark.parametrize("ids_are_random", [False, True])
def test_a_file_that_comes_again_in_another_order_counts_once(ids_are_random):
    rows = honest(GAME)
    for number, row in enumerate(rows if ids_are_random else ()):
        row["round_id"] = str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))
    rows[7]["paid"] = "777"
    again = [*rows[:50], rows[50] | {"round_id": rows[59]["round_id"]}]
    found = audit_of(rows, shuffled(again))
    assert found.summary.notes == ["The files overlap: 50 rounds came again, and counted once."]
    expected = [(rows[7]["round_id"], "paid"), (rows[59]["round_id"], "repeated_id")]
    assert (found.summary.rounds, faults(found)) == (61, sorted(expected))


def test_a_jump_in_a_balance_is_seen_across_blocks():
    rows = with_books(honest(GAME), spec(GAME))
    for row in rows[40:]:
        if row["player"] == rows[40]["player"]:
            row |= {x: f"1{row[x]}" for x in ("balance_before", "balance_after")}
    (note,) = audit_of(shuffled(rows)).summary.notes
    assert "1 time, first before round 41." in note


def test_the_last_date_can_show_that_the_month_comes_first(monkeypatch):
    def spy(spec, rounds, *arguments):
        days.extend(x // 86_400_000_000 for x in rounds.only("time").take([0, 11])[0].to_pylist())
        return fairness_of(spec, rounds, *arguments)

    days, fairness_of = [], auditing.fairness_of
    monkeypatch.setattr(auditing, "fairness_of", spy)
    rows = honest(GAME)[:12]
    audit_of([row | {"time": f"01/{at + 2:02}/1970 10:00"} for at, row in enumerate(rows)])
    assert days == [1, 12]


def without_places(found):
    """What is left is the same wherever each round was written."""
    summary = msgspec.to_builtins(found.summary)
    for key in ("files", "causes", "explanations", "screened", "settled_by_engine"):
        summary.pop(key, None)
    return summary, faults(found), [(x.id, x.verdict) for x in found.checks]


@pytest.mark.slow
def test_nothing_depends_on_the_files_their_order_or_the_workers(cluster, monkeypatch):  # noqa: F811
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 256)
    monkeypatch.setattr(dispatch, "ROWS_FOR_THE_ENGINE", 20)
    rows = honest(GAME, 1_200)
    for row in rows[700:800]:
        row["paid"] = f"7{row['paid']}"
    del rows[1_000]
    days = [rows[start : start + 300] for start in range(0, 1_200, 300)]
    whole, in_days = audit_of(rows), audit_of(*days)
    assert len(faults(whole)) > 100
    assert whole.summary.returns == in_days.summary.returns
    assert without_places(whole)[1] == without_places(in_days)[1]
    assert whole.summary.verdict == in_days.summary.verdict
    for workers in (Workers(2), Workers(scheduler=cluster[0])):
        assert audit_of(*days, workers=workers).summary == in_days.summary
    backwards = audit_of(*days[::-1])
    assert without_places(backwards)[1:] == without_places(in_days)[1:]
    assert backwards.summary.returns == in_days.summary.returns


def test_the_progress_is_of_the_whole_audit_and_never_goes_back():
    told = []
    rows = honest(GAME)
    audit_of(rows[:30], rows[30:], progress=lambda _, done, total: told.append(done / total))
    assert told == sorted(told)
    assert told[0] == 0 < told[len(told) // 2] < 1


@pytest.mark.slow
def test_too_little_scratch_space_is_refused_before_the_files_are_read_through(monkeypatch):
    usage = namedtuple("Usage", "free")(20_000)
    monkeypatch.setattr(scratch.shutil, "disk_usage", lambda _: usage)
    monkeypatch.setattr(dispatch, "LEAST_ROWS_FOR_THE_KERNEL", 1)
    rows, told = honest(GAME), []
    with pytest.raises(InputError, match=r"This audit needs about .* TMPDIR"):
        audit_of(*[rows[:10]] * 30, progress=lambda _, done, total: told.append(done / total))
    assert max(told) < 0.1
    assert not any(Path("scratch").iterdir())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, None])
def test_nothing_is_left_behind_however_it_ends(cardcert, monkeypatch, stop):
    def stopped(*arguments):
        assert any(Path("scratch").glob("*/*.arrow"))
        if stop:
            signal.raise_signal(stop)
        raise InputError("It went wrong.")

    monkeypatch.setattr(auditing, "fairness_of", stopped)
    # Tests that run in the background inherit an order to ignore Ctrl-C.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert audited(cardcert, GAME, honest(GAME)).code == (128 + stop if stop else 2)
    finally:
        signal.signal(signal.SIGINT, before)
    assert not any(Path("scratch").iterdir())
