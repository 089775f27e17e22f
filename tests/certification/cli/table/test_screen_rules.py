"""One test for each rule of the sheets that is about the screen."""

from certification.cli.table import live, widgets
from tests.certification.cli.table.driving import (
    ACES_AGAINST_DEUCES,
    TRIPS,
    driven,
    playing,
    screen,
    words,
)
from tests.certification.play.logs.support import records_of, verdict
from tests.support import spec


def test_every_screen_rule_has_a_test():
    rules = {
        x.id
        for name in ("deuces-wild", "wild-five")
        for x in spec(name).rules
        if x.tested_by == "screen"
    }
    assert rules
    assert {f"test_{rule.replace('.', '_')}" for rule in rules} <= globals().keys()


@driven
async def test_screen_bet(tmp_path):
    async with playing(tmp_path / "log", "deuces-wild") as pilot:
        assert "Four of a kind £0.40" in words(pilot, "pay-lines")
        await pilot.click("#price-up")
        await pilot.press("right", "up", "up")
        assert ("Four of a kind £2.00" in words(pilot, "pay-lines"), words(pilot, "deal")) == (
            True,
            "Deal £1.50",
        )
        await pilot.press("space", "right", "up")
        assert (words(pilot, "price"), words(pilot, "hands")) == ("Price £0.50", "3 hands")


@driven
async def test_screen_jackpot(tmp_path):
    async with playing(tmp_path / "log", "deuces-wild") as pilot:
        assert "JACKPOT £80.00" in screen(pilot)
        await pilot.press("left")
        assert "JACKPOT £4,000.00" in screen(pilot)


@driven
async def test_screen_results(tmp_path):
    draws = ["3d 4h 7s"] + ["9h 5s Kd"] * 19 + ["9h 9s Kd"]
    async with playing(
        tmp_path / "log", "deuces-wild", " ".join(["9c 9d 3h 4s Kc", *draws])
    ) as pilot:
        await pilot.press("left", "down", "space", "1")
        await pilot.click("#dealt-2")
        await pilot.press("space")
        seen = screen(pilot)
        assert (
            seen.count("Three of a kind £5.00"),
            seen.count("Four of a kind £20.00"),
            seen.count("HELD"),
        ) == (19, 1, 2)
        assert "Collect £115.00" in seen
        assert "Q quit" in seen
        assert "#4a5650" in str(pilot.app.query_one("#dealt-1").content.spans)  # the loser is grey
        await pilot.press("c")
    assert verdict(tmp_path / "log") == "pass"


@driven
async def test_screen_double(tmp_path):
    async with playing(tmp_path / "log", "deuces-wild", f"{TRIPS} 9c 3c Kd 4h 5s") as pilot:
        await pilot.press("space", *"12345", "space", "d")
        assert ("K♦" in screen(pilot), "TO BEAT" in screen(pilot)) == (False, True)
        await pilot.click("#doubles-3")
        assert [slot.card.name for slot in pilot.app.query(".picked")] == ["Kd"]
        assert "on #ffe14d" in str(pilot.app.query_one(".picked").content.spans)
        assert all(text in screen(pilot) for text in ("3♣", "4♥", "5♠", "You win £0.20"))
        await pilot.click("#collect")
        assert "Real money £10,000.10" in screen(pilot)
    assert verdict(tmp_path / "log") == "pass"


@driven
async def test_screen_return(tmp_path, monkeypatch):
    monkeypatch.setattr(live, "RETURN_SECONDS", 0.01)
    async with playing(tmp_path / "log", "deuces-wild", f"{TRIPS} As 3c") as pilot:
        await pilot.press("space", *"12345", "space", "d", "1")
        await pilot.pause(0.2)
        assert ("TO BEAT" in screen(pilot), words(pilot, "deal")) == (False, "Deal £0.10")


@driven
async def test_screen_wager_tap(tmp_path):
    async with playing(tmp_path / "log", "wild-five") as pilot:
        await pilot.click("#spot-bonus")
        assert (words(pilot, "spot-ante"), words(pilot, "spot-bonus")) == (
            "ANTE $10.00",
            "BONUS $10.00",
        )
        await pilot.press("c", "c", *"aaaaa")
        assert words(pilot, "spot-ante") == "ANTE $500.00"
        await pilot.click("#spot-ante")
        assert (words(pilot, "spot-ante"), words(pilot, "spot-bonus")) == ("ANTE -", "BONUS -")
        await pilot.press("space")
        assert "The Ante must be $5.00 to $500.00" in screen(pilot)


@driven
async def test_screen_wager_hold(tmp_path, monkeypatch):
    async with playing(tmp_path / "log", "wild-five") as pilot:
        await pilot.press("w", "w")
        assert words(pilot, "spot-wild_5") == "WILD 5 $10.00"
        monkeypatch.setattr(widgets, "LONG_PRESS_SECONDS", 0.01)
        await pilot.mouse_down("#spot-wild_5")
        await pilot.pause(0.2)
        await pilot.mouse_up("#spot-wild_5")
        assert words(pilot, "spot-wild_5") == "WILD 5 -"


@driven
async def test_screen_deal_button(tmp_path):
    async with playing(log := tmp_path / "log", "wild-five", ACES_AGAINST_DEUCES) as pilot:
        await pilot.press("w", "s")
        await pilot.click("#deal")
        assert ("J♣" in screen(pilot), "FORCED" in screen(pilot)) == (False, True)
        await pilot.press("p", "p", "p", "5")
        await pilot.click("#deal")
        results = [
            words(pilot, f"spot-{wager}") for wager in ("ante", "bonus", "play", "wild_5", "wild_7")
        ]
        assert results == [
            "ANTE $5.00 wins $5.00",
            "BONUS $5.00 wins $25.00 Four of a kind",
            "PLAY $15.00 wins $15.00",
            "WILD 5 $5.00 wins $25.00 Three of a kind",
            "WILD 7 $1.00 wins $19.00 Four of a kind",
        ]
        assert all(text in screen(pilot) for text in ("J♣", "8♠", "Q quit"))
        await pilot.click("#deal")
        await pilot.click("#fold")
    first, second = (record["move"] for record in records_of(log) if "opening" in record)
    assert (first, verdict(log)) == (second, "pass")


@driven
async def test_screen_discard_tap(tmp_path):
    async with playing(log := tmp_path / "log", "wild-five", ACES_AGAINST_DEUCES) as pilot:
        await pilot.press("space", "1")
        await pilot.click("#player_cards-4")
        assert screen(pilot).count("DISCARD") == 1
        await pilot.press("p", "space")
    assert [x["move"].get("discard") for x in records_of(log) if x["type"] == "move"] == [
        None,
        "9c",
    ]


@driven
async def test_screen_pay_table(tmp_path):
    async with playing(tmp_path / "log", "wild-five") as pilot:
        await pilot.click("#logo")
        await pilot.pause()
        assert all(text in screen(pilot) for text in ("1000 to 1", "$15,000"))
        await pilot.press("escape")
        assert "1000 to 1" not in screen(pilot)
