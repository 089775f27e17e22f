import pytest
from msgspec.structs import replace

from certification.certify.checks.pay_tables import equal_pays
from certification.core.findings import overall
from specs.loader import bundled_names
from specs.model import Condition
from tests.certification.certify.checks.support import found_by, game_of
from tests.support import spec


def failures(game):
    return {x.path: x for x in found_by(game_of(game), "spec.") if x.verdict == "fail"}


def with_condition(name, wager, place, when):
    game = spec(name)
    table = list(game.pay_tables[wager])
    table[place] = replace(table[place], when=when)
    return replace(game, pay_tables=game.pay_tables | {wager: tuple(table)})


@pytest.mark.parametrize("name", bundled_names())
def test_the_bundled_tables_make_sense(name):
    assert overall(found_by(game_of(spec(name)), "spec.")) == "pass"


@pytest.mark.parametrize(
    ("name", "wager", "place", "when", "cause"),
    [
        ("jacks-or-better", "base", 2, Condition("five_of_a_kind"), "no hand from this deck"),
        ("joker-poker", "base", 2, Condition(wilds=(2,)), "no hand from this deck"),
        ("jacks-or-better", "base", 5, Condition("straight", ("4",)), "no hand from this deck"),
        ("deuces-wild", "base", 9, Condition("flush", wilds=(3,)), "earlier lines"),
        ("wild-five", "wild_7", 3, Condition("five_of_a_kind", ("K",)), "earlier lines"),
    ],
)
def test_a_line_that_can_never_hit(name, wager, place, when, cause):
    finding = failures(with_condition(name, wager, place, when))[
        f"$.pay_tables.{wager}[{place}].when"
    ]
    assert cause in finding.message
    assert finding.remedy


@pytest.mark.parametrize(
    ("name", "values", "place"),
    [
        ("deuces-wild", {"base.four_deuces": 9}, 1),
        ("double-double-bonus", {"base.four_aces_with_kicker": 159}, None),
        ("jacks-or-better", {"base.straight_flush": 5}, 1),
        ("jacks-or-better", {"base.high_pair": 3}, 7),
    ],
)
def test_a_line_that_pays_less_than_a_later_one_that_its_hand_makes(name, values, place):
    game = spec(name, values)
    if place is None:
        place = [line.id for line in game.pay_tables["base"]].index("four_aces_with_kicker")
    assert "less than the later line" in failures(game)[f"$.pay_tables.base[{place}].pay"].message


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("double-double-bonus", {"base.royal_flush": 250}),
        ("jacks-or-better", {"base.flush": 10}),
        ("deuces-wild", {"jackpot_floor_minor": 99_999}),
    ],
)
def test_lines_that_no_one_hand_makes_may_pay_in_any_order(name, values):
    assert failures(spec(name, values)) == {}


def test_equal_pays_are_only_observed():
    assert equal_pays(spec("wild-five")) == [
        "wild_5.three_of_a_kind and wild_5.two_pair both pay 5."
    ]
