from certification.conform.reference_game import ReferenceGame
from specs.model import SCENARIO_BALANCE_MINOR
from tests.support import spec

DEAL = {"move": "deal", "ante_minor": 500, "bonus_minor": 500}
ACES = "Ah Ad Ac 8s 4d Kc Kd 9h 6s 2c Qh 3s"
KINGS = "Kc Kd 9h 6s 2c Ah Ad Ac 8s 4d Qh 3s"


def test_a_game_started_afresh_shares_no_play_with_the_one_that_it_came_from():
    first = ReferenceGame(spec("wild-five"))
    first.answer(DEAL | {"stack": [ACES], "given": {"real_minor": 9_000}})
    first.answer(DEAL)

    second = first.afresh()
    assert (second.accepted, second.stopped_by, second.shown) == ([], set(), "")
    assert second.answer(DEAL | {"stack": [KINGS]})["shown"] == "Kc Kd 9h 6s 2c"
    voided = second.answer({"move": "malfunction"})
    assert (voided["paid_minor"], voided["real_minor"]) == (1_000, SCENARIO_BALANCE_MINOR)

    assert first.answer({"move": "interrupt"}) == {"shown": "Ah Ad Ac 8s 4d", "real_minor": 8_000}
    assert len(first.accepted) == 1
