import pytest

from certification.core.family import layout_of
from game.codec import encode
from game.families.wild_five.model import Deal, Fold
from tests.support import spec


@pytest.mark.parametrize(
    ("name", "stakes", "fields"),
    [
        (
            "deuces-wild",
            {"price": 25, "hands": 3, "coins": 2},
            {"price_minor": 25, "hands": 3, "coins": 2},
        ),
        (
            "wild-five",
            {"ante": 500, "wild_5": 0, "wild_7": 100},
            {"ante_minor": 500, "bonus_minor": 500, "wild_5_minor": 0, "wild_7_minor": 100},
        ),
        (
            "ultimate-texas-holdem",
            {"ante": 500, "trips": 200},
            {"ante_minor": 500, "side_bets_minor": {"trips": 200}},
        ),
    ],
)
def test_stakes_become_the_move_that_places_them_and_are_read_back(name, stakes, fields):
    opening = layout_of(spec(name)).opening
    move = opening.move(stakes)
    assert encode(move) == {"move": "deal", **fields}
    assert opening.stakes(move) == stakes


def test_a_deal_leaves_out_later_stakes_and_side_bets_that_are_not_placed():
    opening = layout_of(spec("ultimate-texas-holdem")).opening
    move = opening.move({"ante": 500, "blind": 500, "play": 2_000, "trips": 0})
    assert encode(move) == {"move": "deal", "ante_minor": 500, "side_bets_minor": {}}


def test_the_ante_is_read_from_its_own_field_and_no_other_move_has_stakes():
    opening = layout_of(spec("wild-five")).opening
    assert opening.stakes(Deal(ante_minor=500, bonus_minor=600))["ante"] == 500
    assert opening.stakes(Fold()) == {}
