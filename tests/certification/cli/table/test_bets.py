"""Coins, withdrawn side bets and the amount that a double risks, on the real screen."""

from tests.certification.cli.table.driving import ROYAL, TRIPS, driven, playing, screen, words
from tests.variants import loaded, progressive, wild_five_without


@driven
async def test_the_pay_table_and_the_stake_follow_the_coins(tmp_path):
    async with playing(tmp_path / "log", "bonus-poker", ROYAL) as pilot:
        assert "Royal flush $62.50" in words(pilot, "pay-lines")
        await pilot.click("#coins-up")
        await pilot.press("n", "up")
        assert [words(pilot, x) for x in ("coins", "hands", "deal")] == [
            "3 coins",
            "3 hands",
            "Deal $2.25",
        ]
        await pilot.press("x")
        assert "Royal flush $1,000.00" in words(pilot, "pay-lines")
        await pilot.press("space", "n", *"12345", "space")
        assert (words(pilot, "coins"), "Paid $3,000.00" in screen(pilot)) == ("5 coins", True)


@driven
async def test_the_jackpot_says_which_bet_wins_it(tmp_path):
    async with playing(tmp_path / "log", loaded(progressive())) as pilot:
        assert "Bet 5 coins to play for it" in screen(pilot)
        await pilot.press("x")
        assert "JACKPOT $1,000.00 at this bet" in screen(pilot)


@driven
async def test_the_double_shows_the_amount_at_risk(tmp_path):
    async with playing(tmp_path / "log", "deuces-wild", f"{TRIPS} 3c As Ah Ad Ac") as pilot:
        await pilot.press("space", *"12345", "space", "d")
        assert "£0.10 at risk, to win £0.20" in screen(pilot)
        await pilot.press("1", "d")
        assert "£0.20 at risk, to win £0.40" in screen(pilot)


@driven
async def test_a_withdrawn_side_bet_has_no_spot_key_or_pay_table(tmp_path):
    async with playing(tmp_path / "log", loaded(wild_five_without("wild_7"))) as pilot:
        await pilot.press("s", "w", "space")
        assert pilot.app.scene.in_round
        assert ("wild 5" in screen(pilot).lower(), "wild 7" in screen(pilot).lower()) == (
            True,
            False,
        )
        await pilot.press("t")
        assert ("WILD 5" in screen(pilot), "WILD 7" in screen(pilot)) == (True, False)


@driven
async def test_a_timer_that_ticks_while_the_table_closes_draws_nothing(tmp_path):
    async with playing(tmp_path / "log", "deuces-wild") as pilot:
        table = pilot.app
        before = str(table._notice.content)
    table.notice = "Too late."
    table.redraw()
    assert str(table._notice.content) == before
