"""Choices as words, and a supplier's own names and numbers for cards."""

from decimal import Decimal
from string import ascii_letters

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certification.ingest.cell_batch import texts_of
from certification.ingest.column_cards import spellings_of, spelt_cards_in
from certification.ingest.mapping import Mapping, Numbering
from certification.ingest.values import Reader, UnreadableError, without_arrows
from game.cards import show_cards
from tests.certification.audit.history.support import audited, honest, message_of
from tests.certification.audit.settling.test_clearing import CARD, agree, both_ways, kernel_alone
from tests.certification.audit.settling.test_paid_terms import RIDE, causes
from tests.support import spec

__all__ = ["kernel_alone"]

RANKS = "A23456789TJQK"
OURS = [rank + suit for suit in "cdhs" for rank in RANKS]
SUITS = {"c": "Kreuz", "d": "Karo", "h": "Herz", "s": "Pik"}
TABLES = {
    "sixteen a suit": {str(16 * (at // 13) + at % 13 + 1): x for at, x in enumerate(OURS)},
    "from nought": {str(at): x for at, x in enumerate(OURS)},
    "ranks as numbers": {f"{RANKS.index(x[0]) + 1}{x[1]}": x for x in OURS if x[0] in "AJQK"},
    "suit and rank": {f"{at // 13 + 1}-{at % 13 + 1}": x for at, x in enumerate(OURS)},
    "in words": {f"{SUITS[x[1]]} {x[0].replace('T', '10')}": x for x in OURS},
    "a letter each": dict(zip(ascii_letters, OURS, strict=True)),
}
CHOICES = {column: {"ride": 1, "Pull": 0} for column in ("bet_1", "bet_2")}


def reader(**keys):
    return Reader(Mapping(**keys), spec("let-it-ride").currency)


def test_a_word_stands_for_so_many_antes():
    row = RIDE | {"bet_1": " PULL", "bet_2": "ride", "paid": "20"}
    assert causes("let-it-ride", row, words=CHOICES) == []
    assert causes("let-it-ride", row | {"bet_2": "5.00"}, words=CHOICES) == []
    assert causes("let-it-ride", row | {"bet_1": "ride"}, words=CHOICES) == [("paid", -1_000)]
    assert '"words"' in causes("let-it-ride", row)
    assert "'stay' is not" in causes("let-it-ride", row | {"bet_2": "stay"}, words=CHOICES)
    twice = CHOICES | {"bet_2": {"ride": 2}}
    assert causes("let-it-ride", row, words=twice)[0][0] == "stake"


def test_a_word_is_the_same_however_its_accents_are_encoded():
    row = RIDE | {"bet_2": "ERHO\u0308HEN", "paid": "20"}
    assert causes("let-it-ride", row, words={"bet_2": {"erhöhen": 1.0}}) == []


def test_a_word_may_be_a_number_or_a_blank():
    row = RIDE | {"bet_1": "2", "bet_2": "", "paid": "20"}
    assert causes("let-it-ride", row, words={"bet_1": {"2": 0}, "bet_2": {"": 1}}) == []


@pytest.mark.parametrize(
    ("table", "text", "cards"),
    [
        ("sixteen a suit", "[56, 43, 01, 2.0]", "8s Jh Ac 2c"),
        ("sixteen a suit", "56-Kd", "8s Kd"),
        ("ranks as numbers", "11d 10d 1D,Ten of Hearts", "Jd Td Ad Th"),
        ("ranks as numbers", "11d1d2c13s", "Jd Ad 2c Ks"),
        ("suit and rank", "1-1 1-13-4-1", "Ac Kc As"),
        ("in words", "Herz 10, PIK A", "Th As"),
        ("a letter each", "aAh", "Ac Ah 8c"),
    ],
)
def test_names_are_read_and_others_as_usual(table, text, cards):
    assert show_cards(reader(card_names=TABLES[table]).cards(text)) == cards


@pytest.mark.parametrize("text", ["14", "561", "5 -6", "5.5", "5x"])
def test_no_part_of_an_unknown_word_is_taken_for_a_name(text):
    with pytest.raises(UnreadableError, match=r"card_names|negative"):
        reader(card_names=TABLES["sixteen a suit"]).cards(text)


def test_a_name_may_add_to_a_numbering():
    read = reader(cards=Numbering(1, RANKS, "cdhs", "suit"), card_names={"W": "Jk", "2": "Ks"})
    assert show_cards(read.cards("1 W 2")) == "Ac Jk Ks"


def test_an_unread_card_names_the_key(cardcert):
    row = {"round_id": "1", "paid": "20"} | RIDE | {"player_cards": "11c 4d 9h"}
    assert '"card_names"' in message_of(audited(cardcert, "let-it-ride", [row]).json, "unreadable")
    assert audited(cardcert, "let-it-ride", [row], mapping={"card_names": {"11c": "Jc"}}).code == 0


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ({"card_names": {"Jd": "11d"}}, "comes first"),
        ({"card_names": {"7": "Jd Qd"}}, "one card"),
        ({"card_names": {"7": "Jd", " 7": "Qd"}}, "one card"),
        ({"card_names": {"": "Jd"}}, "cannot be a name"),
        ({"card_names": {"1|2": "Jd"}}, "cannot be a name"),
        ({"card_names": {str(x): "Jd" for x in range(1_001)}}, "limit"),
        ({"words": {"bet1": {"ride": 1}}}, "bet_1"),
        ({"words": {"bet_3": {"ride": 1}}}, "multiple of the ante"),
        ({"words": {"bet_1": {"ride": 1, "RIDE": 0}}}, "two meanings"),
        ({"words": {"bet_1": {"ride": 0.5}}}, "whole number"),
        ({"words": {"bet_1": {"ride": -1}}}, "$.words"),
    ],
)
def test_a_bad_table_is_refused(cardcert, mapping, cause):
    run = audited(
        cardcert, "let-it-ride", [{"round_id": "1", "paid": "20"} | RIDE], mapping=mapping
    )
    assert (run.code, cause in run.err) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ultimate-texas-holdem", "wild-five"])
def test_words_are_cleared_in_bulk(kernel_alone, name):
    rows = honest(name, 200)
    for row in rows[::2]:
        row["play"] = f"raise {Decimal(row['play']) / Decimal(row['ante'])}x"
    rows[4]["play"] = "raise 9x"
    mapping = Mapping(words={"play": {f"Raise {times}x": times for times in range(5)}})
    cleared, by_engine = both_ways(spec(name), rows, mapping)
    assert agree(cleared, by_engine)
    assert (cleared.rounds.by_engine.sum() < 5, len(by_engine.faults)) == (True, 1)


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES)
def test_names_are_read_in_bulk(kernel_alone, monkeypatch, table):
    theirs = {ours: name for name, ours in TABLES[table].items()}
    rows = honest("deuces-wild", 200)
    for row in rows:
        for column in ("dealt", "held", "final", "doubles"):
            row[column] = CARD.sub(lambda card: theirs.get(card[0], card[0]), row[column])
    both = both_ways(spec("deuces-wild"), rows, Mapping(card_names=TABLES[table]))
    cleared, by_engine = both
    assert (len(by_engine.faults), cleared.rounds.by_engine.any()) == (0, False)
    assert agree(cleared, by_engine)
    spellings = spellings_of(reader(card_names=TABLES[table]).names)
    assert spelt_cards_in(texts_of([row["final"] for row in rows]), spellings).are_read.all()


PIECES = (
    "Th",
    "10♥",
    "H10",
    "Jk",
    "Joker",
    "Two of Clubs",
    "11d",
    "1d",
    "1-13",
    "Herz 2",
    "a",
    "A",
)
PIECES += ("0", "1", "5", "56", "-1", "x", "XX", "null", "_", ".0", "h", "K")
GAPS = ("", " ", " ", " ", ",", ", ", "-", "--", "|", ">", "[", "]", "'", "/")
CELL = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(GAPS)).map("".join), max_size=6)


@pytest.mark.slow
@pytest.mark.parametrize("table", [None, *TABLES])
@settings(max_examples=60, deadline=None)
@given(cells=st.lists(CELL.map("".join), min_size=20, max_size=40))
def test_what_is_read_in_bulk_is_what_the_reader_reads(table, cells):
    read = reader(card_names=TABLES.get(table, {}))
    readers = {
        "cards": read.cards,
        "hold": read.held_cards,
        "doubles": lambda text: read.cards(without_arrows(text)),
    }
    for column_is, cards_of in readers.items():
        found = spelt_cards_in(texts_of(cells), spellings_of(read.names, column_is))
        in_bulk = [cell for cell, is_read in zip(cells, found.are_read, strict=True) if is_read]
        assert found.cards.tolist() == [card for cell in in_bulk for card in cards_of(cell)]
