import pytest

from game.cards import STANDARD_DECK
from tests.certification.cli.table.driving import driven, playing, screen, words
from tests.table_games import table_game


@driven
async def test_a_round_by_the_keys_shows_each_card_in_its_turn(tmp_path):
    stack = "Ah 9h 4c 4d 2h 7h Jh Ks 5c"
    async with playing(tmp_path / "log", "ultimate-texas-holdem", stack) as pilot:
        await pilot.press("a", "1", "space")
        assert words(pilot, "outcome") == "Check, or bet 3x or 4x the ante on Play."
        assert ("A♥" in screen(pilot), "J♥" in screen(pilot)) == (True, False)
        await pilot.press("f")
        assert words(pilot, "notice") == "The choice is to check or bet Play."
        await pilot.press("k")
        assert ("J♥" in screen(pilot), "4♣" in screen(pilot)) == (True, False)
        await pilot.press("2")
        assert words(pilot, "spot-blind") == "BLIND $2.00 wins $3.00 Flush"
        assert words(pilot, "outcome") == "You win. Paid $25.00."


@driven
async def test_a_round_by_the_mouse(tmp_path):
    async with playing(tmp_path / "log", "let-it-ride", "Tc 4d 7h Ts 2c") as pilot:
        for target in ("#deal", "#spot-bet_1", "#check"):
            await pilot.click(target)
        assert words(pilot, "spot-bet_1") == "BET 1 taken back"
        assert words(pilot, "outcome") == "Paid $4.00."


@driven
async def test_a_key_that_is_held_down_makes_one_decision(tmp_path):
    async with playing(tmp_path / "log", "mississippi-stud") as pilot:
        await pilot.press("space")
        pilot.app._clock = lambda: 100
        await pilot.press("3", "3", "3")
        assert pilot.app.session.seat.state.decision == "fourth_street"


@pytest.mark.parametrize("name", ["three-card-poker", "four-card-poker", "texas-holdem-bonus"])
@driven
async def test_all_of_a_game_fits_the_screen(name, tmp_path):
    game = table_game(name)
    count = sum(packet["count"] for packet in game.game["deal"])
    cards = STANDARD_DECK[:count]
    async with playing(tmp_path / "log", game, " ".join(map(str, cards))) as pilot:
        await pilot.press("space", "f")
        assert [slot.card for slot in pilot.app.query("CardSlot")].count("down") == 0
        assert all(x.region.right <= 100 and x.region.bottom <= 26 for x in pilot.app.board.query())
        assert all(wager["text"].upper() in screen(pilot) for wager in game.game["wagers"])
        await pilot.press("t")
        assert all(line.text in screen(pilot) for _, line in game.pay_lines())


@driven
async def test_the_best_play_names_its_wager_and_a_tap_on_that_spot_makes_it(tmp_path):
    async with playing(tmp_path / "log", "three-card-poker", "Ah Kh Qh 2c 5d 9s") as pilot:
        await pilot.press("space", "b")
        await pilot.app.workers.wait_for_complete()
        await pilot.pause()
        assert "Best: bet $1.00 on Play" in screen(pilot)
        await pilot.click("#spot-play")
        assert words(pilot, "spot-play") == "PLAY $1.00 pushes"
        assert "The dealer does not qualify." in words(pilot, "outcome")
        await pilot.press("x")
        assert words(pilot, "spot-ante") == "ANTE -"
