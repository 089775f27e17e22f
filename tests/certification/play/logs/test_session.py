import errno
import os
from datetime import UTC, datetime, timedelta

import pytest

from certification.play.logs.replaying.replay import replay
from certification.play.logs.writing import journal as journal_module
from certification.play.logs.writing.journal import Journal
from certification.play.logs.writing.log_file import WriteError
from certification.play.logs.writing.recovery import recover, void_by_hand
from game.cards import parse_cards
from game.errors import RefusedError
from game.families.video_poker.model import Collect, Deal, Double, Draw, Pick
from specs.errors import InputError
from tests.certification.play.logs.support import (
    JUNK,
    ROYAL,
    assert_the_money_balances,
    played,
    records_of,
    seated,
    stand_on,
    verdict,
)
from tests.support import spec

FLOOR_MICRO = 400_000 * 10_000


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.jsonl"


def kinds(log):
    return [record["type"] for record in records_of(log)]


def test_an_illegal_move_changes_nothing(log):
    session = seated(log)
    for legal, illegal in ((Deal(100, 1), Deal(7, 1)), (Draw(()), Deal(100, 1))):
        content = log.read_bytes()
        with pytest.raises(RefusedError):
            session.play(illegal)
        assert log.read_bytes() == content
        session.play(legal)


def test_a_record_is_synced_before_its_result_comes_back(log, monkeypatch):
    session, synced_sizes = seated(log), []
    monkeypatch.setattr(
        os, "fsync", lambda descriptor: synced_sizes.append(os.fstat(descriptor).st_size)
    )
    session.play(Deal(100, 1))
    assert synced_sizes[-1] == log.stat().st_size


def test_a_live_secret_is_the_owner_s_alone_and_goes_when_revealed(log):
    session = seated(log, seed=None)
    stand_on(session, JUNK)
    secret = session.journal.secret_seeds.path
    assert secret.stat().st_mode & 0o077 == 0
    key = secret.read_text().strip()
    assert key not in log.read_text()
    session.journal.seal()
    assert (key in log.read_text(), secret.exists()) == (True, False)
    assert verdict(log) == "inconclusive"  # live play has no business with forced cards


def test_live_play_reseeds_by_rounds_and_by_the_clock(log, monkeypatch):
    monkeypatch.setattr(journal_module, "RESEED_ROUNDS", 3)
    now = [datetime(2030, 1, 1, tzinfo=UTC)]
    session = seated(log, seed=None, clock=lambda latest: now[0])
    for minutes in (0, 0, 0, 0, 9, 1):
        now[0] += timedelta(minutes=minutes)
        session.play(Deal(10, 1))
        session.play_out(lambda state: Draw(()) if state.phase == "holding" else Collect())
    session.journal.seal()
    starts = [
        x.get("round", "seed") for x in records_of(log) if "opening" in x or x["type"] == "seed"
    ]
    assert starts == ["seed", 1, 2, 3, "seed", 4, 5, "seed", 6]
    result = replay(log).result()
    assert (result.verdict, result.test) == ("pass", False)


def test_a_player_starts_no_round_before_the_interrupted_one(log):
    dealt = seated(log).play(Deal(100, 2)).events[-1]
    again = seated(log)
    with pytest.raises(RefusedError, match="resumed"):
        again.play(Deal(100, 2))
    again.resume()
    state = again.seat.state
    assert (state.dealt, state.hands, again.books.real_minor) == (dealt.cards, 2, 99_800)


def test_simultaneous_royals_are_ordered_and_each_paid_once(log):
    ann, bob = seated(log, "ann"), seated(log, "bob")
    for session in (ann, bob):
        session.stack = ROYAL
        session.play(Deal(500, 1))
    wins = [session.play(Draw(ROYAL)).events[0].win_minor for session in (bob, ann)]
    assert wins == [400_010, 400_000]  # the first takes both contributions of 5p
    for session in (ann, bob):
        session.play(Collect())
        session.journal.seal()
    assert verdict(log) == "pass"
    assert_the_money_balances(log)


def test_a_seal_keeps_the_seed_of_an_open_round_secret(log):
    ann, bob = seated(log, "ann"), seated(log, "bob")
    ann.play(Deal(10, 1))
    bob.journal.seal()
    assert ("reveal" in kinds(log), verdict(log)) == (False, "inconclusive")
    assert recover(log).waiting == ["1"]
    assert recover(log, finish=True).waiting == []
    assert verdict(log) == "pass"
    with pytest.raises(RefusedError):
        ann.play(Draw(()))


def test_voiding_a_spent_jackpot_leaves_a_debt_and_puts_the_meter_back(log):
    session = seated(log, deposit_minor=1_500)
    stand_on(session, JUNK)
    stand_on(session, ROYAL)
    session.play(Collect())  # 4,000.10, and the meter is back at its floor
    stand_on(session, JUNK)
    stand_on(session, JUNK)
    undone = void_by_hand(log, "2", "Disputed", "The auditor").void
    assert (undone.refund_minor, undone.reversed_minor, undone.debt_minor) == (500, 400_010, 0)
    assert undone.meter_after_micro == FLOOR_MICRO + 150_000  # three standing rounds at 5p

    session.deposit(1_000)
    stand_on(session, ROYAL)
    session.play(Collect())
    for _ in range(3):
        stand_on(session, JUNK)
    assert void_by_hand(log, "5", "Disputed", "The auditor").void.debt_minor == 500
    assert verdict(log) == "pass"
    assert_the_money_balances(log)


def test_a_void_takes_a_win_back_from_bonus_bucks_and_refunds_real_money(log):
    session = seated(log)
    session.purchasing = False
    stand_on(session, parse_cards("9c 9d 9h 4s Kc"))
    session.play(Collect())
    assert (session.books.real_minor, session.books.bonus_minor) == (99_500, 500)
    void_by_hand(log, "1", "A test", "The auditor")
    assert records_of(log)[-3]["shown"] == {
        "real_minor": 100_000,
        "meter_minor": 400_000,
        "paid_minor": 500,
    }
    content = log.read_bytes()
    assert void_by_hand(log, "1", "Again", "The auditor").already_void
    assert log.read_bytes() == content


def test_a_lost_secret_voids_the_open_round_until_a_test_seed_proves_the_keys(log):
    session = seated(log, seed="known")
    stand_on(session, JUNK)
    session.play(Deal(100, 1))
    session.journal.secret_seeds.path.unlink()
    with pytest.raises(InputError, match="not a seed"):
        recover(log, seed="mistyped")
    assert [(x.round_id, x.refund_minor) for x in recover(log).voided] == [("2", 100)]
    assert verdict(log) == "inconclusive"
    recover(log, seed="known")
    assert verdict(log) == "pass"


def fail_next(monkeypatch, owner, name, times, code):
    real, left = getattr(owner, name), [times]

    def failing(*arguments):
        left[0] -= 1
        if left[0] < 0:
            return real(*arguments)
        if name == "write":
            real(arguments[0][:40])
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(owner, name, failing)


@pytest.mark.parametrize("failure", ["sync", "disk"])
@pytest.mark.parametrize("times", [1, 2], ids=["briefly", "for the void too"])
def test_a_failed_write_voids_the_round_as_soon_as_anything_can_be_written(
    log, monkeypatch, failure, times
):
    session = seated(log)
    session.stack = parse_cards("9c 9d 9h 4s Kc 3c As")
    for move in (Deal(500, 1), Draw(session.stack[:5]), Double()):
        session.play(move)
    content = log.read_bytes()
    if failure == "sync":
        fail_next(monkeypatch, os, "fsync", times, errno.EIO)
    else:
        fail_next(monkeypatch, session.journal.file, "write", times, errno.ENOSPC)
    if times == 2:
        with pytest.raises(WriteError):
            session.play(Pick(1))
        assert log.read_bytes() == content
    outcome = session.play(Pick(1))
    assert (outcome.events, outcome.void.cause) == ((), "write_failure")
    assert session.books.real_minor == 100_000
    session.journal.seal()
    assert verdict(log) == "pass"


@pytest.mark.parametrize("content", [b"my notes", b"a,b\n1,2", b'{"a": 1}\n'])
def test_a_file_that_is_no_log_is_never_written_to(log, content):
    log.write_bytes(content)
    for game in (None, spec("deuces-wild")):
        with pytest.raises(InputError, match="not a cardcert log"):
            Journal(log, game)
    assert log.read_bytes() == content


def test_nothing_is_added_to_another_game_s_log_or_an_altered_one(log):
    played(log)
    with pytest.raises(InputError, match="another version"):
        Journal(log, spec("deuces-wild", {"double_tie": "push"}))
    log.write_bytes(content := log.read_bytes().replace(b"T00:00:05Z", b"T00:00:06Z"))
    with pytest.raises(InputError, match="line 7"):
        recover(log)
    assert log.read_bytes() == content


def test_a_cut_log_is_not_passed_off_as_whole_by_recovering_it(log):
    played(log, rounds=2, seed="first")
    lines = played(log, seed="second").read_bytes().splitlines(keepends=True)
    second_seed = [at for at, line in enumerate(lines) if b'"type":"seed"' in line][1]
    for kept, outcome in ((second_seed + 1, "inconclusive"), (second_seed - 1, "pass")):
        log.write_bytes(b"".join(lines[:kept]))
        recover(log)
        assert verdict(log) == outcome
        assert "log.repairs" in {finding.id for finding in replay(log).findings}


def test_what_would_spoil_a_log_is_refused_before_anything_is_written(log):
    played(log, seed="a/2")
    with pytest.raises(InputError, match="dealt in"):
        played(log, seed="a")
    assert verdict(log) == "pass"
    session = seated(log)
    session.play(Deal(10, 1))
    session.journal.secret_seeds.path.unlink()
    for tail, words in ((b"", "is missing"), (b'{"torn', "torn line. Run `cardcert recover`")):
        log.write_bytes(content := log.read_bytes() + tail)
        with pytest.raises(InputError, match=words):
            void_by_hand(log, "1", "A test", "The auditor")
        assert log.read_bytes() == content
