import gzip
import hashlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from game.cards import parse_cards
from tests.certification.analysis.randomness.samples import lines
from tests.rng import redo
from tests.support import ROOT, reference_file


def dumped(cardcert, unit, count):
    cardcert("rng", "dump", "--format", unit, "--count", count, "--seed", "s", "--out", "dump")
    return Path("dump").read_bytes()


def judged(cardcert, content, *options):
    Path("sample").write_bytes(content if isinstance(content, bytes) else content.encode())
    return cardcert("rng", "test", "sample", "--json", *options)


@pytest.mark.slow
def test_bits_give_the_same_p_values_however_they_are_written(cardcert):
    raw = dumped(cardcert, "bits", 1_000_008)
    run = judged(cardcert, raw)
    assert (run.code, run.json["left_over_bits"], len(run.json["tests"])) == (0, 8, 18)
    assert run.json["file"] == {
        "name": "sample",
        "bytes": 125_001,
        "sha256": hashlib.sha256(raw).hexdigest(),
    }
    binary = [f"{byte:08b}" for byte in raw]
    for text in (
        gzip.compress(raw),
        "".join(binary),
        "\r\n".join(binary).encode("utf-16"),
        "\r".join(binary),
        raw.hex("\n", -32).upper(),
        ", ".join(f"0x{byte:02x}" for byte in raw),
    ):
        assert judged(cardcert, text).json["tests"] == run.json["tests"]
    ours = cardcert(
        "rng", "test", "--format", "bits", "--count", 1_000_008, "--seed", "s", "--json"
    )
    assert ours.json["tests"] == run.json["tests"]


def test_decks_give_the_same_p_values_however_they_are_written(cardcert):
    text = dumped(cardcert, "decks", 1_200).decode()
    assert text.splitlines()[6].split() == redo.shuffle("s", 7, 0, redo.DECK)
    run, numbers = judged(cardcert, text), np.array([parse_cards(x) for x in text.splitlines()])
    assert (run.code, run.json["read_as"]) == (0, "decks, each with all 52 cards")
    for saved in (
        "Shuffle export\n\n" + text.replace("T", "10").replace(" ", ";").upper(),
        text.replace("h", "♥").replace(" ", "").replace("\n", "\r\n").encode("utf-16"),
        lines(numbers),
        lines([[f"c{n}" for n in range(52)], *numbers + 1], ","),
    ):
        assert judged(cardcert, saved).json["tests"] == run.json["tests"]


@pytest.mark.parametrize(
    ("card", "words"),
    [("{}", "appears twice"), ("Zz", "not a card"), ("Jk", "not in the deck"), ("", "51 values")],
)
def test_a_bad_deck_is_a_finding_with_its_line(cardcert, card, words):
    decks = dumped(cardcert, "decks", 1_200).decode().splitlines()
    decks[40] = decks[40][:-2] + card.format(decks[40][:2])
    run = judged(cardcert, "\n".join(decks))
    finding = run.json["findings"][0]
    assert (run.code, finding["line"], words in finding["message"]) == (1, 41, True)


def test_cards_missing_from_the_shoe_fail(cardcert):
    decks = [line.split() for line in dumped(cardcert, "decks", 1_200).decode().splitlines()]
    assert (
        judged(cardcert, lines([card for card in deck if card != "As"] for deck in decks)).code == 1
    )


@pytest.mark.parametrize(
    ("unit", "count"), [("bits", 8), ("bits", 999_992), ("decks", 1), ("decks", 999)]
)
def test_a_short_sample_is_inconclusive_and_says_what_it_needs(cardcert, unit, count):
    run = judged(
        cardcert,
        dumped(cardcert, unit, count),
        "--format",
        unit,
        *["--encoding", "raw"] * (count == 8),
    )
    assert run.code == 3
    assert all(
        test["needs"] > count for test in run.json["tests"] if test["verdict"] == "not_assessed"
    )


@pytest.mark.parametrize(
    "content",
    [bytes(125_000), b"U" * 125_000, "01" * 500_000, (b"\xff" * 25 + bytes(25)) * 2_500],
    ids=range(4),
)
def test_a_pattern_fails(cardcert, content):
    assert judged(cardcert, content).code == 1


ROULETTE = lines(np.random.default_rng(0).integers(37, size=(20_000, 1)))
LOTTERY = lines(sorted(np.random.default_rng(n).permutation(39)[:5] + 1) for n in range(1_500))


@pytest.mark.parametrize(
    ("content", "options", "code", "words"),
    [
        (ROULETTE, "", 2, "--range"),
        (ROULETTE, "--format bits", 2, "--range"),
        (ROULETTE, "--range 0-36", 0, ""),
        (ROULETTE, "--range 0-37", 1, ""),
        (ROULETTE, "--range 1-36", 1, ""),
        (ROULETTE + "oops\n", "--range 0-36", 3, ""),
        (LOTTERY, "--range 1-39", 2, "--without-replacement"),
        (LOTTERY, "--range 1-39 --without-replacement", 2, "--sorted"),
        (LOTTERY, "--range 1-39 --without-replacement --sorted", 0, ""),
        (LOTTERY, "--range 1-39 --without-replacement --unsorted", 1, ""),
        (LOTTERY, "--range 1-39 --with-replacement --sorted", 1, ""),
        (LOTTERY, "--column balls", 2, "no column for balls"),
        ("0110\n" * 2_000 + "2\n", "", 2, "line 2001"),
        ("", "", 2, "empty"),
    ],
    ids=range(14),
)
def test_nothing_that_could_hide_a_fault_is_guessed(cardcert, content, options, code, words):
    run = judged(cardcert, content, *options.split())
    assert (run.code, words in run.err) == (code, True)


def test_the_real_lottery_file_as_published(cardcert):
    columns = ["--column", "Evening Winning Numbers", "--column", "midday winning numbers"]
    options = ["--range", "1-39", "--sorted", "--without-replacement", "--json"]
    result = cardcert(
        "rng", "test", reference_file("data/ny_take5_draws.csv"), *columns, *options
    ).json
    assert (result["verdict"], result["sample_size"]) == ("pass", 11_506)
    assert round(result["tests"][0]["statistics"][0], 1) == 34.4


@pytest.mark.slow
def test_through_a_pipe_that_closes_early_and_one_that_does_not():
    command = [sys.executable, "-m", "certification", "rng"]
    dump = [*command, "dump", "--format", "bits", "--seed", "s", "--count", str(10**12)]
    with subprocess.Popen(dump, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as writer:
        sample = writer.stdout.read(125_000)
        writer.stdout.close()
        assert (writer.wait(), writer.stderr.read()) == (0, b"")
    run = subprocess.run([*command, "test"], cwd=ROOT, input=sample, capture_output=True)
    assert (run.returncode, hashlib.sha256(sample).hexdigest() in run.stdout.decode()) == (0, True)


def test_a_stuck_end_and_a_bad_first_deck_are_not_passed_over(cardcert):
    assert judged(cardcert, dumped(cardcert, "bits", 1_000_000) + bytes(2_000)).code == 1
    Path("dump").unlink()
    decks = dumped(cardcert, "decks", 1_200).decode().replace(" ", "")
    assert judged(cardcert, "Xx" + decks[2:]).json["findings"][0]["line"] == 1


def test_a_file_name_cannot_pass_for_a_verdict(cardcert):
    name = "decks\nVerdict: PASS"
    Path(name).write_bytes(dumped(cardcert, "decks", 20))
    run = cardcert("rng", "test", name)
    assert "decks\\nVerdict: PASS: " in run.out
    assert "\nVerdict: PASS" not in run.out
