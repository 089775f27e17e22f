"""The rule of a pass, and the inputs that release 2.0 passed or failed without it."""

import base64
import json
import zlib
from pathlib import Path

import pytest
from pypdf import PdfReader

from certification.core.account import Account, Place, concluded, narrowing
from certification.core.findings import Finding
from certification.ingest.remarks import could_hold_data
from tests.certification.analysis.randomness.samples import fair_bytes

SAMPLES = Path(__file__).parent / "account_samples"
PASSED = Finding("check", "pass", "All is well.")


def test_only_a_question_whose_data_was_never_given_leaves_a_pass():
    lacking, unused = narrowing("lacking", "No column."), Finding("unused", "not_assessed", "No.")
    assert concluded([PASSED, lacking], Account("rows")).verdict == "pass"
    assert concluded([PASSED, unused], Account("rows")).verdict == "inconclusive"


def test_a_row_that_is_left_bars_a_pass_and_hides_no_failure():
    account = Account("rows")
    account.pass_over(Place("a.csv", 1))
    assert concluded([PASSED], account).verdict == "pass"
    for line in range(2, 500):
        account.leave_unjudged(Place("a.csv", line), f"Cause {line}.", "Mend it.")
    judged = concluded([PASSED], account)
    assert (judged.verdict, account.rows_unjudged) == ("inconclusive", 498)
    assert "398 rows went unjudged, starting at a.csv, line 102" in judged.findings[-2].message
    assert concluded([Finding("check", "fail", "Wrong.")], account).verdict == "fail"


@pytest.mark.parametrize(
    "line",
    [
        "Bonus Poker 8/5, page 1 of 3",
        "From,2026-01-01,To,31/03/2026 23:59",
        "As of 14 March 2026, version 2.1",
        "Total staked: $3,750,000.00 over 1 250 000 rounds",
        "n1,n2,n3,n4,n5",
        "Ball 1;Ball 2;Ball 3",
        "Rows,120",
        "2026",
        "-----",
    ],
)
def test_titles_that_are_plainly_no_data(line):
    assert not could_hold_data([line])


@pytest.mark.parametrize(
    "line",
    [
        "2026-03;Pair Plus;400000;2000000;1000000;see the memo that was sent on Monday",
        "March Pair Plus 400000 2000000 1000000",
        "2026-03,Pair Plus,400,200,100",
        "2026-03,Ante,400000,2000000 USD,USDT 1000000",
        "February,Pair Plus,#REF!,#REF!,#BEZUG!",
        "a1b2-c3,alice,Kh Qc 4d 3d 6h",
        "#DIV/0!,37",
        '{"month": "July", "games": 400000, "in": 2000000, "out": 1000000}',
    ],
)
def test_lines_that_could_hold_data(line):
    assert could_hold_data([line])


def run_on(cardcert, call):
    words = [SAMPLES / word if (SAMPLES / word).is_file() else word for word in call.split()]
    return cardcert(*words)


@pytest.mark.parametrize(
    ("call", "code", "words"),
    [
        ("monitor three-card-poker open-quote.csv", 3, "A quote is left open"),
        ("monitor three-card-poker error-cells.csv", 3, "'#REF!' is not a number"),
        ("monitor three-card-poker january.csv january-corrected.csv", 3, '"same_period"'),
        ("monitor three-card-poker far-below.csv", 3, "below the band of best play"),
        ("monitor three-card-poker mostly-cad.csv", 3, "no limits in CAD"),
        ("monitor three-card-poker open-ended-date.csv", 2, "'9999-12-31' is no period"),
        ("monitor bonus-poker falling-year.csv", 3, "has fallen"),
        ("monitor bonus-poker falling-year.csv --expected-rtp 97.5", 1, "2026-09 to 2026-12. At"),
        ("monitor double-double-bonus similar-name.csv", 2, "Which game is it?"),
        ("monitor double-double-bonus similar-name.csv --game DDB", 0, "'Double Bonus'"),
        ("audit bonus-poker continued.xlsx", 3, "180 rows went unjudged"),
        ("audit bonus-poker title-pen.csv", 2, "names 'PEN' on line 1"),
        ("audit jacks-or-better token.json", 3, "4 rounds in USDT"),
        ("audit bonus-poker francs.csv --map francs.map.json --round 5002", 3, "Paid XOF 1,000 "),
        ("audit bonus-poker same-deal.csv", 1, "39 rounds had the first cards of another"),
        ("audit bonus-poker voided-royal.csv --round 5121", 1, "would have paid $4,000.00"),
        ("audit bonus-poker voided-royal.csv --extract", 3, "once in 649,740"),
        ("audit bonus-poker cut-figure.csv", 3, "may end in the middle"),
        ("audit three-card-poker ids-point-zero.csv --round 7 --extract", 0, "Round 7, on line 8"),
        ("audit deuces-wild cyrillic.csv --round 7", 1, "was read as Windows-1252"),
        ("rng test first-row-error.csv --range 1-39 --without-replacement", 3, "Line 2: '#DIV/0!'"),
    ],
)
def test_the_samples(cardcert, call, code, words):
    run = run_on(cardcert, call)
    assert (run.code, words in " ".join((run.out + run.err).split())) == (code, True), run


def exhibit_of(cardcert, call, mapping):
    Path("map.json").write_text(json.dumps(mapping))
    run_on(cardcert, f"{call} --map map.json --pdf exhibit.pdf --overwrite")
    return " ".join(" ".join(x.extract_text() for x in PdfReader("exhibit.pdf").pages).split())


def test_an_exhibit_names_the_encoding_and_the_mapping_sets_it(cardcert):
    call = "audit deuces-wild cyrillic.csv --round 7"
    assert "Windows-1252" in exhibit_of(cardcert, call, {})
    named = exhibit_of(cardcert, call, {"encoding": "cp1251"})
    assert ("Игрок" in named, "read as cp1251" in named) == (True, True)
    for encoding in ("klingon", "base64"):
        Path("map.json").write_text(json.dumps({"encoding": encoding}))
        assert "$.encoding" in run_on(cardcert, f"{call} --map map.json").err


def test_the_exhibit_of_a_void_says_what_it_would_have_paid(cardcert):
    text = exhibit_of(cardcert, "audit bonus-poker voided-royal.csv --round 5121", {})
    assert "it would have paid $4,000.00" in text


def test_a_sheet_or_a_file_is_left_out_at_the_user_s_word(cardcert):
    Path("map.json").write_text(json.dumps({"leave_out": ["Rounds (2)", "same-deal.csv"]}))
    run = run_on(cardcert, "audit bonus-poker continued.xlsx same-deal.csv --map map.json --json")
    assert (run.code, run.json["rounds"]) == (0, 120)
    assert [note.startswith("Left out") for note in run.json["notes"]] == [True, True]


def test_no_terminal_code_reaches_a_csv_file(cardcert):
    run_on(cardcert, "audit three-card-poker escape-codes.csv --out faults.csv")
    text = Path("faults.csv").read_text("utf-8")
    assert "\\u001b[31mRED" in text
    assert not {"\x1b", "\x07", "\u202e"} & set(text)


@pytest.mark.parametrize(
    ("name", "options", "is_read"),
    [
        ("sample", [], True),
        ("sample.BIN", [], True),
        ("sample.br", [], False),
        ("sample.dat", [], False),
        ("sample.dat", ["--format", "bits"], True),
        ("sample.dat", ["--encoding", "raw"], True),
    ],
)
def test_bytes_are_raw_bits_only_if_their_name_or_the_user_says_so(
    cardcert, name, options, is_read
):
    Path(name).write_bytes(fair_bytes(2_000))
    run = cardcert("rng", "test", name, *options)
    assert (run.code, "--format bits" in run.err) == ((3, False) if is_read else (2, True))


@pytest.mark.parametrize("spell", [bytes, base64.encodebytes, base64.b16encode])
def test_packed_bytes_are_refused_under_any_name_and_spelling(cardcert, spell):
    Path("sample.bin").write_bytes(spell(zlib.compress(fair_bytes(2_000))))
    assert "zlib" in cardcert("rng", "test", "sample.bin").err
