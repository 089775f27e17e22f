"""Amounts finer than a cent: the dust of floating point accuses nobody, and a true part counts."""

import math
import random
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certification.ingest.cell_batch import texts_of
from certification.ingest.column_amounts import FINE_PER_MINOR, amounts_in, figures_in
from certification.ingest.column_values import UNREAD
from certification.ingest.columns import PARTS
from certification.ingest.currencies import Currencies
from certification.ingest.mapping import Mapping
from certification.ingest.values import NOTHING, Reader
from tests.certification.audit.history.support import audited, honest, message_of, staked
from tests.certification.audit.history.test_money import JACKS
from tests.certification.audit.settling.test_clearing import agree, both_ways, kernel_alone
from tests.certification.audit.settling.test_paid_terms import RIDE, causes, settled
from tests.support import saved, spec

__all__ = ["kernel_alone"]

LOST = RIDE | {"community": "3s 2c", "paid": "0"}


@pytest.mark.parametrize(
    "paid", ["19.999999", "20.000000000000004", "19.999999999999996", "2E1", "2.0e+01", "20.00000"]
)
def test_dust_is_no_difference(paid):
    assert causes("let-it-ride", RIDE | {"paid": paid, "bet_2": "4.999999999999999"}) == []


def test_what_single_precision_holds_for_an_amount_is_that_amount():
    read = Reader(Mapping(), spec("let-it-ride").currency)
    held = ("33.349998474121094", "33.349998", "1234.56005859375")
    assert list(map(read.amount_minor, held)) == [3_335, 3_335, 123_456]


@pytest.mark.parametrize("paid", ["19.9999", "19.9950", "19.99999", "1.99951e1"])
def test_a_shortfall_of_part_of_a_cent_fails(paid):
    checked = settled("let-it-ride", RIDE | {"paid": paid})
    (fault,) = checked.faults
    assert (fault.cause, fault.at_stake_minor, checked.paid_minor) == ("paid", -1, 1_999)
    assert Decimal(fault.found.removeprefix("$")) == Decimal(paid)


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"paid": "19.999998"}, "single precision"),
        ({"paid": "20.0040"}, 'more "decimals"'),
        ({"paid": "20", "bet_3": "0.00000025"}, 'more "decimals"'),
    ],
)
def test_what_could_be_either_is_not_judged(changes, advice):
    assert advice in causes("let-it-ride", RIDE | changes)


def test_a_debit_of_part_of_a_cent_too_much_fails():
    assert causes("let-it-ride", LOST | {"staked": "-10.0004"}) == [("staked", 1)]


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [
        ("61.40718233", "51.40718233", "right"),
        ("61,40718233", "51,40718233", "right"),
        ("61.40718233", "51.407182329999996", "right"),
        ("6.140718233E+01", "5.140718233E+01", "right"),
        ("10.000000000000002", "1.7763568394002505e-15", "right"),
        ("19.999999", "10", "right"),
        ("101.1234568", "91.12345678", "right"),
        ("1234.560059", "1224.560059", "right"),
        ("61.407182331234567891", "51.407182331234567891", "right"),
        ("61.40718233", "51.40718232", "unsure"),
        ("1030.1234131", "1020.1233521", "unsure"),
        ("61.40718233", "51.40718231", "skim"),
        ("61.40718233", "51.4071", "skim"),
        ("61.40718233", "51.40", "skim"),
        ("61.40718233", "51.41", "skim"),
        ("101.12345678", "91.12345", "skim"),
        ("61.4072", "51.4071", "skim"),
        ("60", "49.9999", "skim"),
        ("9999999999.99", "9999999989.98", "skim"),
    ],
)
def test_a_balance_moves_by_just_the_stake_and_the_pay(before, after, found):
    told = causes("let-it-ride", LOST | {"balance_before": before, "balance_after": after})
    if found == "unsure":
        assert "may come from rounding" in told
    else:
        assert [cause for cause, _ in told] == ["balance"] * (found == "skim")


def test_a_token_s_stakes_are_read_once_the_spec_gives_it_decimals(cardcert, tmp_path):
    row = JACKS | {"price": "0.00000100", "paid": "1e-6", "currency": "USDT"}
    row |= {"balance_before": "0.123456789012", "balance_after": "0.123456789012"}
    result = audited(cardcert, "jacks-or-better", [row]).json
    assert 'more "decimals"' in message_of(result, "unreadable")
    document = spec("jacks-or-better").document()
    limits = {x: y for x, y in document["limits"].items() if x.endswith("_minor")}
    token = {"code": "USDT", "symbol": "₮", "decimals": 8}
    document["other_currencies"] = [{"currency": token, "limits": limits}]
    game = saved(document, tmp_path / "spec.json")
    assert audited(cardcert, game, [row]).code == 0
    result = audited(cardcert, game, [row | {"paid": "0.00000099"}]).json
    assert "expected ₮0.00000100, found ₮0.00000099" in message_of(result, "paid")


FIGURE = st.from_regex(
    r"\A[-$]{0,2}[0-9]{1,4}([.,][0-9]{3}){0,2}([.,][09]{0,9}[0-9]{0,12})?"
    r"([eE][-+]?[0-9]{1,2})?( USD)?\Z"
)
CELL = st.one_of(FIGURE, st.text("0123.,-e+ $€", max_size=9), st.lists(FIGURE).map(PARTS.join))


@pytest.mark.slow
@settings(max_examples=150, deadline=None)
@given(
    cells=st.lists(CELL, min_size=10, max_size=30),
    decimal=st.sampled_from([None, ".", ","]),
    amounts=st.sampled_from(["major", "minor"]),
)
def test_what_is_read_in_bulk_is_what_the_reader_reads(cells, decimal, amounts):
    game = spec("let-it-ride")
    read = Reader(Mapping(decimal=decimal, amounts=amounts), game.currency)
    arguments = texts_of(cells), read, Currencies(game)
    figures, whole = figures_in(*arguments), amounts_in(*arguments, round_down=False)
    for at, cell in enumerate(cells):
        if cell.strip() in NOTHING:
            continue
        if whole[at] != UNREAD:
            assert whole[at] == read.amount_minor(cell)
        if figures.whole_minor[at] != UNREAD:
            found = int(figures.whole_minor[at]) * FINE_PER_MINOR + int(figures.fine[at])
            assert abs(found - math.floor(sum(read.written_minor(cell)) * FINE_PER_MINOR)) < 1_000


@pytest.mark.slow
@pytest.mark.parametrize("written", ["{}", "{:.8f}", "{:.12E}", "£{:,.8f}"])
def test_balances_kept_in_floating_point_are_cleared_in_bulk(kernel_alone, written):
    rows, chance = honest("deuces-wild", 300), random.Random(1)
    for at, row in enumerate(rows):
        before = round(chance.uniform(1_000, 9_000), 8)
        after = before - float(staked(row)) + float(row["paid"]) - (at == 7) * 1e-7
        row |= {"balance_before": written.format(before), "balance_after": written.format(after)}
    cleared, by_engine = both_ways(spec("deuces-wild"), rows)
    assert agree(cleared, by_engine)
    assert cleared.rounds.by_engine.nonzero()[0].tolist() == [7]
    assert by_engine.rounds.faulty.nonzero()[0].tolist() == [7]
