import re

import numpy as np
import pytest

from rng.battery.controls import CONTROLS
from tests.certification.analysis.randomness.samples import (
    balls,
    decks,
    failed,
    fair_bytes,
    lines,
    run_on,
)


@pytest.mark.slow
def test_bits_that_are_too_few_apart_pass_together(cardcert):
    raw = fair_bytes(125_000)
    run = run_on(cardcert, raw[:50_001], raw[50_001:].hex())
    assert (run.code, [file["name"] for file in run.json["files"]]) == (0, ["a", "b"])
    assert [x["p_value"] for x in run.json["tests"][:15]] == [
        x["p_value"] for x in run_on(cardcert, raw).json["tests"][:15]
    ]


def test_decks_in_several_files_are_one_sample(cardcert):
    rows = decks(1_000)
    run = run_on(cardcert, lines(rows[:3]), "Part 2\n" + lines(rows[3:600], ","), lines(rows[600:]))
    assert (run.code, run.json["tests"]) == (0, run_on(cardcert, lines(rows)).json["tests"])


@pytest.mark.slow
def test_bits_that_two_files_share_are_found_and_placed(cardcert):
    one, other = fair_bytes(130_000), fair_bytes(70_000, seed=1)
    run = run_on(cardcert, one, other[:9_000] + one[126_000:127_000] + other[9_000:])
    assert failed(run) == ["duplicate_blocks"]
    where = re.search(r"(\S+) bits from bit (\S+) of a .* bit (\S+) of b", run.json["notes"][-1])
    length, first, second = (int(number.replace(",", "")) for number in where.groups())
    assert 8 * 126_000 < first <= first + length - 1 <= 8 * 127_000
    assert (first - second, length > 4_000) == (8 * 117_000, True)


def test_spins_that_two_files_share_are_found_and_placed(cardcert):
    one, other = balls(3_000, 37, 1), balls(3_000, 37, 1, seed=1)
    assert run_on(cardcert, lines(one), lines(other), options="--range 1-37").code == 0
    other[:30] = one[:30]
    run = run_on(cardcert, lines(one), "spin\n" + lines(other), options="--range 1-37 --json")
    assert failed(run) == ["repeated_stretch"]
    assert "30 numbers from line 1 of a comes again from line 2 of b" in run.json["notes"][-1]


@pytest.mark.slow
@pytest.mark.parametrize("as_words", [False, True])
def test_a_fair_file_does_not_hide_a_predictable_one_after_it(cardcert, as_words):
    files = [fair_bytes(40_000), CONTROLS["java_random"].make(np.random.default_rng(0), 320_000)]
    files, options = list(map(bytes, files)), "--json"
    if as_words:
        files = [lines(np.frombuffer(raw, "<u4")[:, None]) for raw in files]
        options += " --range 0-4294967295"
    assert failed(run_on(cardcert, *files, options=options)) == ["lattice"]


@pytest.mark.slow
def test_a_fair_stream_does_not_hide_the_faulty_bits_left_over_after_it(cardcert):
    biased = np.packbits(np.random.default_rng(0).random(400_000) < 0.51).tobytes()
    assert failed(run_on(cardcert, fair_bytes(125_000) + biased)) == ["left_over_bits"]
    assert run_on(cardcert, fair_bytes(175_000)).code == 0


def test_a_long_fair_file_does_not_hide_a_short_faulty_one(cardcert):
    fair, loaded = balls(60_000, 6, 1), balls(1_500, 6, 1, seed=1)
    loaded[::10] = 6
    assert run_on(cardcert, lines(loaded), options="--range 1-6").code == 1
    run = run_on(cardcert, lines(fair), lines(loaded), options="--range 1-6 --json")
    assert (run.code, run.json["findings"][-1]["message"][:18]) == (3, "By itself, b fails")


def test_a_bad_deck_is_placed_in_its_file(cardcert):
    run = run_on(cardcert, lines(decks(9)), lines(decks(9, seed=1)).replace("As", "Ks", 1))
    assert (run.code, run.json["findings"][0]["message"][:10]) == (1, "b, line 1:")


@pytest.mark.parametrize(
    "other", [fair_bytes(999), lines(decks(9, 5)), lines(balls(9, 52, 52))], ids=range(3)
)
def test_files_of_different_kinds_are_refused(cardcert, other):
    run = run_on(cardcert, lines(decks(9)), other)
    assert (run.code, "must be alike" in run.err) == (2, True)


def test_a_file_that_is_named_twice_is_no_fault_of_the_generator(cardcert):
    run = run_on(cardcert, lines(decks(9)), options="./a")
    assert (run.code, "named twice" in run.err) == (2, True)
