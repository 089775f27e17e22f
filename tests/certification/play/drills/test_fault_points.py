import pytest

from certification.play.drills.points import fault_points
from game.codec import encode
from tests.support import spec


def points_of(*game):
    return {point.id: point for point in fault_points(spec(*game))}


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("jacks-or-better", "deal draw winning_draw paid"),
        ("wild-five", "deal decision fold winning_play paid"),
        ("let-it-ride", "deal first.check first.take_back second.check second.take_back paid"),
        (
            "ultimate-texas-holdem",
            "deal preflop.check preflop.raise flop.check flop.raise river.fold river.raise paid",
        ),
        (
            "deuces-wild",
            "deal draw winning_draw collect double pick paid jackpot_winning_draw jackpot_collect"
            " jackpot_double jackpot_pick jackpot_paid",
        ),
    ],
)
def test_every_choice_of_a_round_is_a_point(name, ids):
    assert list(points_of(name)) == ids.split()


def test_a_point_is_reached_by_the_least_bets_and_struck_at_the_most():
    point = points_of("mississippi-stud")["fifth_street.raise"]
    deal, *raises = map(encode, (*point.lead, point.move))
    assert [x["amount_minor"] // deal["ante_minor"] for x in raises] == [1, 1, 3]


def test_only_collecting_a_win_takes_no_cards():
    idle = {name for name, point in points_of("deuces-wild").items() if not point.turns_cards}
    assert idle == {"collect", "jackpot_collect"}


def test_a_win_too_large_to_double_is_still_struck_once_it_is_paid():
    points = points_of("deuces-wild", {"double_win_max_minor": 1_000})
    of_the_jackpot = [name for name in points if name.startswith("jackpot_")]
    assert of_the_jackpot == ["jackpot_winning_draw", "jackpot_paid"]
