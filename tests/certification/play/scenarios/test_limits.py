from certification.core.family import notable_deals_of
from certification.play.scenarios.bets import at_stakes_on_offer
from certification.play.scenarios.limits import Limits
from tests.support import spec

LIMITS = {
    "stake_step_minor": 100,
    "ante_min_minor": 500,
    "ante_max_minor": 2_000,
    "wild_5_min_minor": 100,
    "wild_5_max_minor": 300,
    "wild_7_price_minor": 200,
    "play_multiple_min": 2,
}


def steps_by_id(game):
    limits = Limits(game, notable_deals_of(game).winning)
    return {outline.id: outline.steps for outline in limits.of_stakes()}


def test_each_limit_is_passed_by_as_little_as_can_be_staked():
    steps = steps_by_id(spec("wild-five", LIMITS))
    for name, key, stake_minor in (
        ("ante-below", "ante_minor", 400),
        ("ante-above", "ante_minor", 2_100),
        ("between-steps", "ante_minor", 501),
        ("wild_5-below", "wild_5_minor", 99),
        ("wild_5-above", "wild_5_minor", 400),
        ("wild_7-price", "wild_7_minor", 300),
    ):
        assert steps[name][0][key] == stake_minor, name


def test_the_funds_for_a_deal_include_what_must_be_staked_later():
    steps = steps_by_id(spec("wild-five", LIMITS))["funds"]
    # The Ante and the Bonus are 500 each, the side bets 100 and 200, and the least Play 1,000.
    assert [step["given"]["real_minor"] for step in steps] == [2_299, 2_300, 999, 1_000]


def test_a_raise_follows_its_ante_to_the_nearest_on_offer():
    deal = {"move": "deal", "ante_minor": 5_000, "bonus_minor": 5_000, "wild_5_minor": 250}
    steps = [deal, {"move": "play", "play_minor": 5_000}]
    deal, play = at_stakes_on_offer(spec("wild-five", LIMITS), steps)
    assert [deal[f"{x}_minor"] for x in ("ante", "bonus", "wild_5", "wild_7")] == [
        2_000,
        2_000,
        200,
        0,
    ]
    assert play["play_minor"] == 4_000


def test_added_hands_draw_the_same_cards_and_a_bet_on_offer_is_left_as_written():
    steps = [
        {"move": "deal", "price_minor": 10, "hands": 2, "coins": 1, "stack": ["Ah Ad 9c 6s 3h"]},
        {"move": "draw", "hold": "Ah Ad 9c 6s", "stack": ["Ac", "Kd"]},
    ]
    assert at_stakes_on_offer(spec("deuces-wild"), steps) == steps
    deal, draw = at_stakes_on_offer(spec("deuces-wild", {"hands_min": 3}), steps)
    assert (deal["hands"], draw["stack"]) == (3, ["Ac", "Kd", "Ac"])
