"""Histories of games with coins, exact pays and limits in several currencies."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest

from certification.audit.history.audit import Options, audit
from certification.certify.selftest.supplier import Supplier
from certification.families.video_poker import odds
from game.cards import parse_cards
from specs.settings import in_currency, in_every_currency, with_values
from tests.certification.audit.history.support import written
from tests.support import spec
from tests.variants import bonus_poker, in_three_currencies, loaded, progressive, wild_five_without

UNEVEN = loaded(in_three_currencies(progressive("half_even", two_pair="3:2", high_pair="1.1")))
ROYAL = parse_cards("Ts Js Qs Ks As")

pytestmark = pytest.mark.usefixtures("cardcert")  # for its empty folder


class DealsRoyals(Supplier):
    """In one round of five, and its players keep them."""

    def shuffle(self, use, pool, count):
        is_royal = len(self.moves) == 1 and self.chance.random() < 0.2
        return ROYAL if is_royal else super().shuffle(use, pool, count)

    def choose(self, state):
        move = super().choose(state)
        return type(move)(ROYAL) if state.phase == "holding" and state.dealt == ROYAL else move


def history(game, rounds, supplier=Supplier):
    header, *rows = supplier(game, game.currency.code).history(rounds)
    return [dict(zip(header, row, strict=True)) for row in rows]


def in_all_currencies(game, rounds, supplier=Supplier):
    """Their rounds take turns, in one series of ids."""
    histories = [
        [row | {"currency": offered.currency.code} for row in history(offered, rounds, supplier)]
        for offered in in_every_currency(game)
    ]
    rows = [row for turn in zip(*histories, strict=True) for row in turn]
    return [row | {"round_id": str(number)} for number, row in enumerate(rows, start=1)]


def audited(game, rows, **options):
    return audit(game, [Path(written(rows))], Options(solve=False, **options))


def failed_rounds(result):
    return [(x.round_id, x.id) for x in result.findings() if x.verdict == "fail" and x.round_id]


def test_an_honest_history_in_three_currencies_passes():
    summary = audited(UNEVEN, in_all_currencies(UNEVEN, 700)).summary
    assert (summary.verdict, len(summary.tests) > 0) == ("pass", True)
    assert [x.currency.code for x in summary.other_currencies] == ["JPY", "KWD"]


@pytest.mark.slow
@pytest.mark.parametrize("engine_only", [False, True])
def test_royals_are_settled_at_every_number_of_coins_in_each_currency(engine_only):
    rows = in_all_currencies(UNEVEN, 100, DealsRoyals)
    result = audited(UNEVEN, rows, forced=True, engine_only=engine_only)
    assert [x.message for x in result.findings() if x.verdict == "fail"] == []


@pytest.mark.parametrize(
    ("currency", "cells"),
    [
        ("JPY", {"price": "25"}),  # 25 minor units is a price in dollars and in dinars.
        ("KWD", {"price": "0.100"}),
        ("USD", {"coins": "6"}),
    ],
)
def test_a_bet_is_held_to_the_limits_of_its_own_currency(currency, cells):
    rows = in_all_currencies(UNEVEN, 10)
    row = next(x for x in reversed(rows) if x["currency"] == currency)
    row |= cells
    assert (row["round_id"], "history.stake") in failed_rounds(audited(UNEVEN, rows))


def test_a_stake_of_five_coins_that_is_paid_as_one_fails():
    rows = history(spec("bonus-poker"), 60)
    row = next(
        x for x in rows if x["coins"] == "5" and x["status"] == "complete" and Decimal(x["win"])
    )
    row["win"] = row["paid"] = str(Decimal(row["win"]) / 5)
    assert {name for name, _ in failed_rounds(audited(spec("bonus-poker"), rows))} == {
        row["round_id"]
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "match"),
    [
        (
            {"base.royal_flush": (250, 500, 750, 1000, 1250)},
            "base.royal_flush=250, 500, 750, 1000, 1250",
        ),
        ({"base.two_pair": "4:3"}, "base.two_pair=4:3"),
        ({"base.high_pair": "1.2"}, "base.high_pair=1.2"),
        ({"rounding": "up"}, "rounding=up"),
    ],
)
def test_the_pay_or_rounding_that_a_supplier_really_used_is_named(changes, match):
    game = loaded(bonus_poker("down", high_pair="1.1", two_pair="5:3"))
    rows = history(with_values(game, changes), 200, DealsRoyals)
    assert audited(game, rows, forced=True).summary.matches == [match]


@pytest.mark.slow
def test_a_rigged_deal_is_caught_in_a_currency_that_is_not_the_first():
    class BreaksPairs(Supplier):
        def shuffle(self, use, pool, count):
            cards = super().shuffle(use, pool, count)
            is_paired = len({card.rank for card in cards}) < count
            return super().shuffle(use, pool, count) if is_paired else cards

    rows = history(in_currency(UNEVEN, "JPY"), 1_100, BreaksPairs)
    result = audited(UNEVEN, [row | {"currency": "JPY"} for row in rows])
    assert (result.summary.verdict, failed_rounds(result)) == ("fail", [])


def test_a_withdrawn_side_bet_that_is_still_taken_fails():
    game = loaded(wild_five_without("wild_7"))
    assert failed_rounds(audited(game, history(game, 30))) == []
    rows = history(spec("wild-five-amended"), 30)
    staked = [row["round_id"] for row in rows if Decimal(row["wild_7"])]
    assert failed_rounds(audited(game, rows)) == [(name, "history.stake") for name in staked]


@pytest.mark.slow
def test_the_statistics_value_a_jackpot_by_its_own_currencys_top_stake(monkeypatch):
    staged, null_model = [], odds.null_model

    def watched(spec, options):
        model = null_model(spec, options)

        def stages(rounds):
            staged.append((rounds, list(model.stages(rounds))))
            return staged[-1][1]

        return replace(model, stages=stages)

    monkeypatch.setattr(odds, "null_model", watched)
    rows = history(in_currency(UNEVEN, "KWD"), 1_100)
    audited(UNEVEN, [row | {"currency": "KWD"} for row in rows])
    rounds, (draws,) = staged[0]
    _, awards_minor = draws.money.award
    due_minor = rounds.outcome("meter_minor") * rounds.stakes("price") // 1_000
    due_minor *= rounds.stakes("coins") == 5
    assert (awards_minor.tolist(), due_minor.any()) == (due_minor.tolist(), True)
