import json
from decimal import Decimal
from functools import reduce
from operator import getitem

import pytest

from specs.errors import InputError, InvalidSpecError
from specs.model import Currency
from specs.overrides import with_overrides
from specs.pays import won_minor
from specs.settings import in_currency, overrides_of, values_of
from tests.support import spec
from tests.variants import (
    DINAR,
    YEN,
    bonus_poker,
    in_three_currencies,
    limits,
    loaded,
    progressive,
    wild_five_without,
)

REMOVED = object()


@pytest.mark.parametrize(
    ("currency", "amount_minor", "written", "shown"),
    [
        (Currency("GBP", "£"), 123_405, "1234.05", "£1,234.05"),
        (Currency("GBP", "£"), 0, "0.00", "£0.00"),
        (Currency(**YEN), -12_000, "-12000", "-¥12,000"),
        (Currency(**DINAR), 25, "0.025", "KD0.025"),
    ],
)
def test_amounts_go_between_minor_units_and_text(currency, amount_minor, written, shown):
    assert (str(currency.to_units(amount_minor)), currency.format(amount_minor)) == (written, shown)
    assert currency.to_minor(written) == amount_minor
    assert currency.to_minor(Decimal(written) + Decimal("0.0001")) is None


@pytest.mark.parametrize(
    ("pay", "stake_minor", "down_half_up_half_even_up"),
    [
        ("5.5", 25, [137, 138, 138, 138]),  # 137.5
        ("5.5", 75, [412, 413, 412, 413]),  # 412.5
        ("4:3", 10, [13, 13, 13, 14]),  # 13.33
        ("3:2", 10, [15, 15, 15, 15]),
        ("1.15", 100, [115, 115, 115, 115]),  # In floats this is 114.99999999999999.
    ],
)
def test_a_win_is_exact_until_it_is_rounded(pay, stake_minor, down_half_up_half_even_up):
    roundings = ("down", "half_up", "half_even", "up")
    assert [won_minor(pay, stake_minor, each) for each in roundings] == down_half_up_half_even_up


def test_a_decimal_pay_is_the_same_with_or_without_quotes():
    quoted, bare = (loaded(bonus_poker("down", flush=pay)) for pay in ("5.5", 5.5))
    assert quoted.sha256() == bare.sha256()
    assert values_of(bare)["base.flush"] == "5.5"


PAY, YENS = ("pay_tables", "base", 0, "pay"), ("other_currencies", 0)
PAY_PATH, YEN_PATH = "$.pay_tables.base[0].pay", "$.other_currencies[0]"


@pytest.mark.parametrize(
    ("place", "value", "path", "words"),
    [
        (PAY, [250, 4000], PAY_PATH, "2 columns here, and coins_max is 5"),
        (PAY, "3:0", PAY_PATH, '"3:2"'),
        (PAY, 0.123456, PAY_PATH, "4 places"),
        (PAY, [1, 2, 3, 4, "lots"], f"{PAY_PATH}[4]", "ratio"),
        (PAY, ["jackpot", 2, 3, 4, 5], PAY_PATH, "last column"),
        (PAY, "5.5", "$.readings.rounding", "On a stake of $0.25"),
        (PAY, "5.04", "$.readings.rounding", "On a stake of ¥1"),
        (("currency", "decimals"), 9, "$.currency.decimals", "at most 8"),
        (("limits", "coins_max"), REMOVED, "$.limits.coins_max", "Add it"),
        (("limits", "coins_min", "value"), 6, "$.limits.coins_min.value", "above coins_max"),
        (("limits", "hands_steps", "value"), [3, 25], "$.limits.hands_steps.value[1]", "1 to 10"),
        (("limits", "price_max_minor", "value"), 10**7, "$.limits.price_max_minor.value", "Lower"),
        (("declared_rtp", 0, "coins"), [5, 6], "$.declared_rtp[0].coins", "Use 1 to 5"),
        (("declared_rtp", 0, "coins"), [4], "$.declared_rtp[0].coins", "speak of 5 coins"),
        (("declared_rtp", 0, "hands"), [1, 2], "$.declared_rtp[0].hands", "1, 3, 5 or 10"),
        (("declared_rtp", 0, "prices_minor"), [10], "$.declared_rtp[0].prices_minor", "25, 50"),
        (("declared_rtp", 0, "currency"), "EUR", "$.declared_rtp[0].currency", "USD, JPY, KWD"),
        ((*YENS, "currency", "code"), "USD", f"{YEN_PATH}.currency.code", "already"),
        (
            (*YENS, "limits", "price_max_minor"),
            REMOVED,
            f"{YEN_PATH}.limits.price_max_minor",
            "its own value",
        ),
        (
            (*YENS, "limits", "price_min_minor", "value"),
            500,
            f"{YEN_PATH}.limits.price_min_minor.value",
            "above price_max_minor, 100",
        ),
        (
            (*YENS, "limits", "hands_max"),
            limits(hands_max=5)["hands_max"],
            f"{YEN_PATH}.limits.hands_max",
            "shares the rest",
        ),
    ],
)
def test_a_fault_in_the_bets_is_named_by_its_path_and_its_mend(place, value, path, words):
    document = json.loads(json.dumps(in_three_currencies(bonus_poker())))
    parent = reduce(getitem, place[:-1], document)
    if value is REMOVED:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    with pytest.raises(InvalidSpecError) as raised:
        loaded(document)
    assert any(x.path == path and words in str(x) and x.mend for x in raised.value.problems)


def test_a_pay_that_leaves_nothing_to_round_needs_no_rounding():
    assert values_of(loaded(bonus_poker(flush="5.2")))["base.flush"] == "5.2"


def test_wins_too_fine_for_the_maths_are_refused():
    document = bonus_poker("down", flush="4:3")
    document["limits"]["price_max_minor"]["value"] = 1_999_999
    with pytest.raises(InvalidSpecError, match="too finely divided"):
        loaded(document)


def test_a_game_in_one_of_its_currencies_is_a_valid_spec():
    game = loaded(in_three_currencies(progressive()))
    yen = in_currency(game, "jpy")
    assert (yen.currency.decimals, values_of(yen)["jackpot_floor_minor"]) == (0, 200_000)
    assert loaded(yen.document()) == yen
    assert in_currency(game, "USD") is game
    with pytest.raises(InputError, match=r"no limits in EUR\. It has: USD, JPY, KWD"):
        in_currency(game, "EUR")


@pytest.mark.parametrize(
    ("option", "changes"),
    [
        ("flush=5.5", {"base.flush": "5.5"}),
        ("flush=3:2", {"base.flush": "3:2"}),
        ("flush=6.0", {"base.flush": 6}),
        ("royal_flush=500", {"base.royal_flush": 500}),
        ("flush=5,10,15,20,27.5", {"base.flush": (5, 10, 15, 20, "27.5")}),
    ],
)
def test_pay_takes_a_decimal_a_ratio_or_columns(option, changes):
    (changed,) = with_overrides([loaded(bonus_poker())], pays=[option])
    assert overrides_of(changed) == changes
    assert loaded(changed.document()) == changed  # as a log that carries it must be


def test_a_testers_fraction_brings_an_assumed_rounding_that_can_be_set():
    (down,) = with_overrides([spec("jacks-or-better")], pays=["flush=5.5"])
    (up,) = with_overrides([spec("jacks-or-better")], ["rounding=up"], ["flush=5.5"])
    assert (down.readings["rounding"].value, down.readings["rounding"].basis) == ("down", "assumed")
    assert up.readings["rounding"].value == "up"


def test_one_figure_for_the_jackpots_line_sets_the_floor_of_every_currency():
    game = loaded(in_three_currencies(progressive()))
    (changed,) = with_overrides([game], pays=["royal_flush=1000"])
    assert list(overrides_of(changed).values()) == [500_000, 500_000, 5_000_000]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("flush=1,2", "2 columns, and bonus-poker has 5"),
        ("royal_flush=4,000", "Commas part the columns"),
        ("flush=3:0", "a ratio such as 3:2"),
        ("flush=jackpot", "A jackpot needs this key"),
    ],
)
def test_a_bad_pay_is_refused_with_its_cause(option, cause):
    with pytest.raises(InputError, match=cause):
        with_overrides([spec("bonus-poker")], pays=[option])


def test_a_side_bet_goes_with_its_limits():
    document = wild_five_without("wild_7") | {"scenarios": []}
    document["limits"] |= {"wild_7_price_minor": document["limits"]["ante_min_minor"]}
    del document["limits"]["wild_5_max_minor"]
    with pytest.raises(InvalidSpecError) as raised:
        loaded(document)
    assert [(x.path, x.mend) for x in raised.value.problems] == [
        ("$.limits.wild_5_max_minor", "Add it."),
        ("$.limits.wild_7_price_minor", "Remove it."),
    ]


def test_scenarios_in_coins_need_a_game_in_coins():
    document = bonus_poker(royal_flush=800) | {
        "declared_rtp": [],
        "scenario_limits": {"coins_max": 5},
    }
    del document["limits"]["coins_min"], document["limits"]["coins_max"]
    with pytest.raises(InvalidSpecError, match="written for this limit"):
        loaded(document)
