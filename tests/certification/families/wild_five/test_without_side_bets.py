"""Wild Five with a side bet withdrawn, which is what the report advises for Wild 7."""

import pytest

from certification.analysis.maths.par import par_sheet
from certification.families.wild_five.maths.analysis import WildFiveAnalysis
from certification.play.scenarios.judge import run_scenario
from game.card_source import KeyedCards
from game.errors import RefusedError
from game.families.wild_five.model import Deal
from game.seat import AMPLE_MINOR, Seat
from tests.support import saved, spec
from tests.variants import loaded, wild_five_without

WITHDRAWN = [("wild_7",), ("wild_5",), ("wild_5", "wild_7")]


@pytest.mark.slow
@pytest.mark.parametrize("withdrawn", WITHDRAWN)
def test_the_other_wagers_return_what_they_did(showdowns, withdrawn):
    whole, rest = (
        par_sheet(WildFiveAnalysis(game, showdowns, False))
        for game in (spec("wild-five-amended"), loaded(wild_five_without(*withdrawn)))
    )
    assert rest.wagers == {name: x for name, x in whole.wagers.items() if name not in withdrawn}
    assert rest.top_stakes.keys() == rest.wagers.keys()


@pytest.mark.parametrize("withdrawn", WITHDRAWN)
def test_a_withdrawn_bet_is_refused_and_is_no_legal_move(withdrawn):
    game = loaded(wild_five_without(*withdrawn))
    seat = Seat.at(game, AMPLE_MINOR)
    for bet, stake_minor in (("wild_5", 500), ("wild_7", 100)):
        deal = Deal(500, 500, **{f"{bet}_minor": stake_minor})
        assert (deal in seat.engine.legal_moves(seat.state)) == (bet not in withdrawn)
        if bet in withdrawn:
            with pytest.raises(RefusedError, match="This game has no Wild"):
                seat.play(deal, KeyedCards(bytes(32)))
    assert {run_scenario(game, each).verdict for each in game.scenarios} == {"pass"}


@pytest.mark.slow
def test_the_commands_work_with_neither(cardcert, tmp_path, showdowns):
    path = saved(wild_five_without("wild_5", "wild_7"), tmp_path / "game.json")
    assert "Wild 5" not in cardcert("hand", path, "As Ks Qs Js Ts").out
    assert cardcert("simulate", path, "--rounds", 9, "--json").json["lines"].keys() == {"main"}
    refused = cardcert("simulate", path, "--rounds", 9, "--wild-7")
    assert (refused.code, "has no Wild 7" in refused.err) == (2, True)


def test_a_scenario_left_over_from_a_withdrawn_bet_does_not_fail_the_engine():
    game = loaded(wild_five_without("wild_5", "wild_7"))
    results = [run_scenario(game, each) for each in spec("wild-five-amended").scenarios]
    assert {each.verdict for each in results} == {"pass", "inconclusive"}
    assert any("does not offer (stakes.wild_7)" in "".join(each.faults) for each in results)
