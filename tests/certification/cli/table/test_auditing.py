from functools import partial
from pathlib import Path

import pytest

from certification.cli import logs
from certification.cli.table.play import table_for
from certification.cli.table.recall import RecallTable
from certification.core.progress import quietly
from certification.core.workers import Workers
from certification.play.logs.replaying.kept_rounds import recall
from certification.play.logs.writing.recovery import void_by_hand
from tests.certification.cli.table.driving import ROYAL, SIZE, TRIPS, driven, playing, screen
from tests.certification.play.logs.support import played, records_of, verdict
from tests.support import spec


@pytest.mark.parametrize(("name", "keys"), [("wild-five", "p"), ("deuces-wild", "1")])
@driven
async def test_a_double_press_starts_no_round(tmp_path, name, keys):
    async with playing(tmp_path / "log", name, "3c 5d 7h 9s Jc 4d 6h 8s Kc") as pilot:
        pilot.app._clock = lambda: 0.0
        await pilot.press("space", "space", keys, "space", "space", "space")
        assert (pilot.app.scene.round, pilot.app.scene.ended) == (1, True)


@driven
async def test_quitting_and_starting_again_resumes_the_round(tmp_path):
    async with playing(
        log := tmp_path / "log", "deuces-wild", f"{TRIPS} 3c Kd", seed=None
    ) as pilot:
        await pilot.press("space", *"12345", "space", "d", "q")
    async with playing(log, "deuces-wild", seed=None) as pilot:
        assert all(text in screen(pilot) for text in ("interrupted", "3♣", "FORCED"))
        await pilot.press("1", "c")
        assert "Paid £0.20 to real money" in screen(pilot)
    assert verdict(log) == "pass"


@driven
async def test_the_best_play_a_malfunction_and_bonus_bucks(tmp_path):
    async with playing(log := tmp_path / "log", "deuces-wild", f"{ROYAL} {TRIPS}") as pilot:
        await pilot.press("space", "b")
        await pilot.app.workers.wait_for_complete()
        await pilot.pause()
        assert f"Best: hold {ROYAL}, worth £80.00" in screen(pilot)
        await pilot.press("m")
        assert "MALFUNCTION VOIDS ALL PAYS AND PLAY. £0.10 refunded" in screen(pilot)
        await pilot.press("w", "space", *"12345", "space", "c")
        assert "Real money £9,999.90 │ Bonus Bucks £0.10" in screen(pilot)
    assert verdict(log) == "pass"


@driven
async def test_two_tables_share_the_jackpot_and_see_an_auditor_s_void(tmp_path):
    async with (
        playing(log := tmp_path / "log", "deuces-wild") as one,
        playing(log, "deuces-wild") as other,
    ):
        await one.press("left", "down", "space")
        other.app._look_up()
        await other.pause()
        assert all(text in screen(other) for text in ("meter of £4,001.05", "player 2"))
        void_by_hand(log, "1", "A test", "The auditor")
        one.app._look_up()
        await one.pause()
        assert "voided or finished elsewhere" in screen(one)
    assert (verdict(log), records_of(log)[-1]["totals"]["voids"]) == ("pass", 1)


@driven
async def test_recall_steps_and_jumps(tmp_path):
    async with playing(log := tmp_path / "log", "deuces-wild", f"{TRIPS} {TRIPS} {ROYAL}") as pilot:
        stand = ("space", *"12345", "space", "c")
        await pilot.press(*stand, "space", "m", *stand)
    content, recalled = log.read_bytes(), recall(log, None, None, None, True, Workers(), quietly)
    async with RecallTable(
        spec("deuces-wild"), recalled.rounds, recalled.result, recalled.rounds.get(1)
    ).run_test(size=SIZE) as pilot:
        for keys, text in (
            ([], "REPLAY"),
            (["right"], "Three of a kind £0.10"),
            (["v"], "MALFUNCTION"),
            (["w"], "Natural royal flush £80.00"),
            (["g", "2", "enter"], "Round 2"),
            (["left"], "move 3 of 3: collect"),
            (["g", "9", "enter"], "There is no round 9"),
        ):
            await pilot.press(*keys)
            await pilot.click("#dealt-1")
            assert text in screen(pilot)
    assert log.read_bytes() == content


def test_without_a_terminal_it_says_so(cardcert, tmp_path):
    for arguments in (("play", "wild-five"), ("replay", "log", "--view")):
        run = cardcert(*arguments)
        assert (run.code, "needs a terminal" in run.err) == (2, True)
    assert list(tmp_path.iterdir()) == []


@driven
async def test_an_impossible_stack_is_dropped_and_voids_nothing(tmp_path):
    async with playing(log := tmp_path / "log", "deuces-wild", f"{TRIPS} 9c") as pilot:
        await pilot.press("space", "space")
        assert "The stack was dropped, as 9c is not in the deck" in screen(pilot)
        await pilot.press("space", "c")
    assert (verdict(log), records_of(log)[-1]["totals"]["voids"]) == ("pass", 0)


@driven
async def test_a_new_table_takes_the_seat_whose_round_is_open(tmp_path):
    async with playing(log := tmp_path / "log", "wild-five"), playing(log, "wild-five") as second:
        await second.press("space")
    async with playing(log, "wild-five") as pilot:
        assert all(text in screen(pilot) for text in ("player 2", "interrupted"))


@driven
async def test_a_small_terminal_gets_a_warning(tmp_path):
    async with playing(tmp_path / "log", "joker-poker") as pilot:
        assert (len(pilot.app._notifications), "Double" in screen(pilot)) == (0, False)
        await pilot.resize_terminal(80, 24)
        assert ["100 by 30" in each.message for each in pilot.app._notifications] == [True]


def test_viewing_a_log_with_no_round_to_show_still_gives_its_verdict(cardcert, monkeypatch):
    monkeypatch.setattr(logs, "need_a_terminal", lambda what: None)
    header, _, *rest = played(Path("log")).read_text("utf-8").splitlines()
    Path("log").write_text("\n".join([header, "garbage", *rest]), "utf-8")
    run = cardcert("replay", "log", "--view")
    assert (run.code, "no round to view" in run.err) == (1, True)


@pytest.mark.parametrize("key", ["q", "Q", "ctrl+c"])
@driven
async def test_each_key_that_quits(tmp_path, key):
    async with playing(tmp_path / "log", "wild-five") as pilot:
        await pilot.press(key)
        assert pilot.app.return_code == 0


@pytest.mark.parametrize("failing", ["deposit", "play"])
def test_an_error_stops_the_table_with_its_cause_and_prints_no_key(
    tmp_path, capfd, monkeypatch, failing
):
    def fail(*arguments):
        key = "".join(["SECRET", "KEY"])
        raise OSError(f"The disk has no room for {len(key)} bytes")

    async def deal(pilot):
        await pilot.press("space")

    with table_for(spec("wild-five"), tmp_path / "log", None, "table", ()) as table:
        monkeypatch.setattr(table.session, failing, fail)
        monkeypatch.setattr(table, "run", partial(table.run, headless=True, auto_pilot=deal))
        with pytest.raises(OSError, match="no room"):
            table.show_until_closed()
    assert "SECRETKEY" not in "".join(capfd.readouterr())
