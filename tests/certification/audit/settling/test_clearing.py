"""The kernel must never change what an audit finds."""

import re
from decimal import Decimal
from functools import cache

import msgspec
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from certification.audit.history.audit import Options, audit
from certification.audit.history.cases import cases_of
from certification.audit.settling import batches, dispatch
from certification.audit.settling.batches import Job, put_together, screen, settle_by_engine
from certification.certify.selftest.supplier import Supplier
from certification.families.video_poker.maths.kernel import Kernel
from certification.families.video_poker.settling import Settling
from certification.ingest.cell_batch import CellBatch
from certification.ingest.columns import METER, UNITS
from certification.ingest.mapping import Mapping
from certification.ingest.rows import CUT, Row
from game.cards import deck_with
from tests.certification.audit.history.support import honest, with_books, written
from tests.support import spec

pytestmark = pytest.mark.slow

GAMES = ("deuces-wild", "joker-poker", "bonus-poker", "wild-five")
CARD = re.compile("[2-9TJQKA][cdhs]|Jk")
NAMES = [card.name for card in deck_with(1)]
ODD_CELLS = (
    *("", " ", "-", "0", "1", "2", "22", "-1.00", "0.001", "1e2", "1,000", "1.000", "5,00", "none"),
    *("£1.00", "$5.00", "€5.00", "5 USD", "GBP", "sek", "void", "VOID ", "yes", "stand", "#REF!"),
    *("Jk", "2c 2c", "As|", "|", "HH---", "11111", "110", "Kh Th", "5c>Kd", "9" * 14, "\n", "é"),
)


def with_a_card_changed(draw, text):
    cards = list(CARD.finditer(text))
    if not cards:
        return draw(st.sampled_from(NAMES))
    card = draw(st.sampled_from(cards))
    other = draw(st.sampled_from([*NAMES, "", *(x[0] for x in cards), f"{card[0]} {card[0]}"]))
    return text[: card.start()] + other + text[card.end() :]


def with_an_amount_changed(draw, text):
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return text
    change = draw(st.sampled_from(["0.01", "-0.01", "1", "-1", "5", text, f"-{text}"]))
    return str(Decimal(text) + Decimal(change))


def with_a_character_changed(draw, text):
    at = draw(st.integers(0, len(text)))
    return (
        text[:at] + draw(st.sampled_from([*"|,;> -.01hJk♥", ""])) + text[at + draw(st.booleans()) :]
    )


RESPELLINGS = (
    str.upper,
    lambda text: text.replace("T", "10").replace("h", "♥").replace("s", "♠"),
    lambda text: text.replace(" ", ""),
    lambda text: text.replace("|", " "),
    lambda text: text.replace(" ", "|"),
    lambda text: text.replace(".", ","),
    lambda text: f" [{text}] ",
    lambda text: f"£{text}",
    lambda text: "|".join(text.split("|")[1:]),
    lambda text: f"{text}|{text}",
)
MUTATIONS = (
    with_a_card_changed,
    with_an_amount_changed,
    with_a_character_changed,
    lambda draw, text: draw(st.sampled_from(ODD_CELLS)),
    lambda draw, text: draw(st.sampled_from(RESPELLINGS))(text),
)


@st.composite
def mutated_histories(draw, name):
    rows = with_books(honest(name, 40), spec(name))
    for optional in ("hands", "win", "jackpot_meter", "dealer_discard", "currency", "staked"):
        if draw(st.integers(0, 3)) == 0:
            rows = [{x: cell for x, cell in row.items() if x != optional} for row in rows]
    for row in rows[1::2]:
        for column in draw(st.lists(st.sampled_from(sorted(row)), max_size=2)):
            mutation = draw(st.sampled_from(MUTATIONS))
            row[column] = (
                mutation(draw, row[column]) if draw(st.integers(0, 5)) else rows[0][column]
            )
    return rows


@pytest.fixture
def kernel_alone(monkeypatch):
    """It takes even a few rows, and the engine is not there to catch it out."""
    monkeypatch.setattr(dispatch, "LEAST_ROWS_FOR_THE_KERNEL", 1)
    monkeypatch.setattr(
        batches, "_to_settle_again", lambda cleared, job: np.zeros(len(cleared), bool)
    )


def agree(one, other):
    names = set(one.rounds.batch.schema.names) - {"by_engine", "round_id", "series"}
    return one.rounds.agree(other.rounds, names).all()


def settle_batch(job):
    screened = screen(job)
    rest = job._replace(cells=job.cells[np.flatnonzero(screened.for_the_engine)])
    return put_together(job, screened, [settle_by_engine(rest)])


def both_ways(game, rows, mapping=None):
    cells = CellBatch.of([Row(line, row) for line, row in enumerate(rows, start=2)])
    return (
        settle_batch(Job(game, mapping or Mapping(), cells, False, by_kernel))
        for by_kernel in (True, False)
    )


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_both_ways_give_the_same_findings_on_mutated_histories(kernel_alone, tmp_path, name, data):
    rows, game = data.draw(mutated_histories(name)), spec(name)
    path = written(rows, tmp_path / "history.csv")
    cleared, by_engine = (audit(game, [path], Options(engine_only=x)) for x in (False, True))
    assert (cleared.summary.screened >= 15, by_engine.summary.screened) == (True, 0)
    assert list(cleared.findings()) == list(by_engine.findings())
    counts = {"screened": 0, "settled_by_engine": by_engine.summary.rounds}
    assert msgspec.structs.replace(cleared.summary, **counts) == by_engine.summary
    one, other = both_ways(game, rows)
    assert agree(one, other)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("deuces-wild", {"double_tie": "push", "min_hold": "1", "double_win_max_minor": 2_000}),
        ("bonus-poker", {"base.flush": "16:3"}),
        ("wild-five", {"unqualified_dealer": "all_push", "ties": "category"}),
        ("wild-five", {"outside_straight": "any_four", "high_singleton": "discard"}),
        ("wild-five", {"wild_7_stake": "returned", "max_payout_minor": 200_000}),
    ],
)
def test_the_kernel_follows_every_reading_and_traces_every_rule(kernel_alone, name, values):
    game = spec(name, values)
    header, *cells = Supplier(game, "readings").history(1_000)
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    cleared, by_engine = both_ways(game, rows)
    assert cleared.rounds.by_engine.mean() < 0.2
    assert agree(cleared, by_engine)


@pytest.mark.parametrize(
    ("usual", "odd"),
    [({UNITS: "GBP"}, {UNITS: "EUR"}), ({}, {CUT: METER})],
    ids=["a later sheet in euros", "a meter that may be cut short"],
)
def test_what_the_reader_noted_of_one_row_keeps_it_from_the_kernel(kernel_alone, usual, odd):
    rows = [row | usual for row in honest("deuces-wild", 40)]
    rows[-1] |= odd | {METER: "4000"}
    cleared, by_engine = both_ways(spec("deuces-wild"), rows)
    assert cleared.rounds.by_engine.tolist() == [False] * 39 + [True]
    assert agree(cleared, by_engine)


def test_a_hold_by_name_is_not_cleared_where_the_mapping_says_places(kernel_alone):
    rows = honest("deuces-wild", 40)
    cleared, _ = both_ways(spec("deuces-wild"), rows, Mapping(held="places_from_1"))
    assert cleared.rounds.readable.tolist() == [not row["held"] for row in rows]


@pytest.mark.parametrize("respelt", RESPELLINGS[:4])
def test_the_usual_spellings_of_cards_are_read_in_bulk(kernel_alone, respelt):
    cards = ("dealt", "held", "final")
    rows = [row | {x: respelt(row[x]) for x in cards} for row in honest("joker-poker", 40)]
    cleared, by_engine = both_ways(spec("joker-poker"), rows)
    assert not cleared.rounds.by_engine.any()
    assert agree(cleared, by_engine)


@pytest.mark.parametrize("name", ["deuces-wild", "wild-five"])
def test_it_agrees_on_the_rare_hands_of_the_forced_deals(kernel_alone, name):
    cases = cases_of(spec(name))
    header, cells = cases.columns, cases.rows
    unread = ("win", "dealer_discard")
    rows = [{x: y for x, y in zip(header, row, strict=True) if x not in unread} for row in cells]
    _, due = both_ways(spec(name), [row | {"paid": "0"} for row in rows])
    paid = (str(spec(name).currency.to_units(int(x))) for x in due.rounds.due_minor)
    cleared, by_engine = both_ways(spec(name), [x | {"paid": next(paid)} for x in rows])
    assert cleared.rounds.by_engine.mean() < 0.5
    assert agree(cleared, by_engine)


def test_the_counts_are_reported_and_the_engine_takes_every_rare_line(cardcert):
    rows = honest("deuces-wild", 1_200)
    four_deuces = dict.fromkeys(("dealt", "held", "final"), "2c 2d 2h 2s 9c")
    rows[7] |= four_deuces | {
        "hands": "1",
        "price": "1",
        "doubles": "",
        "win": "200",
        "paid": "200",
    }
    cleared, _ = both_ways(spec("deuces-wild"), rows)
    assert cleared.rounds.by_engine[7]
    arguments = "audit", "deuces-wild", written(rows), "--forced", "--json"
    result, alone = cardcert(*arguments).json, cardcert(*arguments, "--engine-only").json
    assert result["screened"] > 1_100
    assert result["screened"] + result["settled_by_engine"] == 1_200
    assert (alone["screened"], alone["settled_by_engine"]) == (0, 1_200)
    assert (result["findings"], result["coverage"]) == (alone["findings"], alone["coverage"])


def test_a_kernel_that_clears_a_wrong_pay_is_a_fault_in_cardcert(cardcert, monkeypatch):
    def a_penny_more(kernel, *arguments):
        settled = settle(kernel, *arguments)
        return settled._replace(returned_minor=settled.returned_minor + 1)

    settle = Kernel.settle
    monkeypatch.setattr(Kernel, "settle", a_penny_more)
    rows = honest("deuces-wild", 1_200)
    rows = [row | {"paid": str(Decimal(row["paid"]) + Decimal("0.01"))} for row in rows]
    run = cardcert("audit", "deuces-wild", written(rows), "--forced")
    assert (run.code, "--engine-only" in run.err, "Verdict" in run.out) == (70, True, False)


def test_a_signature_that_lacks_a_trait_is_a_fault_in_cardcert(cardcert, monkeypatch):
    """The rounds that the engine settles again then show other rules than their kind's."""
    monkeypatch.setattr(Settling, "_traits_of_the_bet", lambda *_: [])
    monkeypatch.setattr(batches, "_clearer", cache(batches._clearer.__wrapped__))
    run = cardcert("audit", "deuces-wild", written(honest("deuces-wild", 1_200)), "--forced")
    assert (run.code, "--engine-only" in run.err, "Verdict" in run.out) == (70, True, False)
