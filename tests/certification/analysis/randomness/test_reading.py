"""However a sample is written, it gets the same verdict or a question."""

import base64
import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import textwrap
import zipfile

import numpy as np
import pyarrow as pa
import pytest

from tests.certification.analysis.randomness.samples import (
    balls,
    decks,
    failed,
    fair_bytes,
    lines,
    run_on,
)

RAW = fair_bytes(12_000)
TOKENS = [RAW[at : at + 32] for at in range(0, len(RAW), 32)]
LOTTERY = np.sort(balls(1_200, 45, 6))
AS_LOTTERY = "--range 1-45 --without-replacement --sorted --json"
DECKS = lines(decks(1_000))


@pytest.mark.parametrize(
    "content",
    [
        np.unpackbits(np.frombuffer(RAW, np.uint8)).tobytes(),
        base64.b64encode(RAW),
        base64.encodebytes(RAW).decode().replace("\n", "\r\n").encode("utf-16"),
        textwrap.fill(base64.b64encode(RAW).decode(), 70),
        b"\n".join(map(base64.b64encode, TOKENS)),
        b"\n".join(base64.urlsafe_b64encode(token).rstrip(b"=") for token in TOKENS),
    ],
    ids=["bit a byte", "one line", "mime", "wrapped at 70", "padded tokens", "unpadded tokens"],
)
def test_bits_in_other_spellings(cardcert, content):
    assert run_on(cardcert, content).json["tests"] == run_on(cardcert, RAW).json["tests"]


def zipped(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sample", content)
    return packed.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        (entry := tarfile.TarInfo("sample")).size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def saved_by_numpy(content):
    np.save(saved := io.BytesIO(), np.frombuffer(content, np.uint8))
    return saved.getvalue()


@pytest.mark.parametrize("options", ["", "--format bits", "--encoding raw"])
@pytest.mark.parametrize(
    ("pack", "named"),
    [
        (zipped, "a zip file"),
        (tarred, "a tar archive"),
        (saved_by_numpy, "a data file"),
        (lzma.compress, "xz"),
        (lambda x: lzma.compress(x, lzma.FORMAT_ALONE), "lzma"),
        (bz2.compress, "bzip2"),
        (lambda x: pa.compress(x, "zstd", asbytes=True), "zstd"),
        (lambda x: pa.compress(x, "lz4", asbytes=True), "lz4"),
        (lambda x: gzip.compress(gzip.compress(x)), "gzipped twice"),
    ],
)
def test_a_container_is_never_taken_for_raw_bits(cardcert, pack, named, options):
    run = run_on(cardcert, pack(RAW), options=options)
    assert run.code == 2
    assert named in run.err


@pytest.mark.parametrize("start", [b"PK", b"BZh", b"MZ", b"\x1f\x8b\x08", b"\x5d\0\0", b"%PDF"])
def test_fair_bytes_may_start_almost_as_a_container_does(cardcert, start):
    assert "raw bytes" in run_on(cardcert, start + RAW).json["read_as"]


def test_endless_blank_lines_are_refused(cardcert):
    run = run_on(cardcert, gzip.compress(b"As Kd Qh\n" + b"\n" * 2_000_000))
    assert run.code == 2
    assert "1,048,576 blank lines" in run.err


def test_base64_longer_than_one_block(cardcert):
    raw = fair_bytes(125_001)
    run = run_on(cardcert, base64.encodebytes(raw), options="--encoding base64 --json")
    assert (run.code, run.json["tests"]) == (0, run_on(cardcert, raw).json["tests"])


@pytest.mark.parametrize(
    ("content", "encoding", "words"),
    [(b"\0\1\1\7", "bit-per-byte", "byte 4: 7"), (b"AAAA\nAB*D", "base64", "line 2: '*'")],
)
def test_a_bad_digit_is_named_with_its_place(cardcert, content, encoding, words):
    run = run_on(cardcert, content, options=f"--encoding {encoding}")
    assert (run.code, words in run.err) == (2, True)


@pytest.mark.slow
def test_words_fail_as_integers_as_they_do_as_bytes(cardcert):
    twister = random.Random(0)
    words = [[twister.getrandbits(32)] for _ in range(41_000)]
    header = "# seed = 0\ntype: d\ncount: 41000\nnumbit: 32\n"
    run = run_on(cardcert, header + lines(words), options="--range 0-4294967295 --json")
    assert failed(run) == failed(run_on(cardcert, np.array(words, "<u4").tobytes()))
    assert failed(run) == ["lane_complexity"]


@pytest.mark.slow
def test_words_of_31_bits_are_tested_at_their_own_width(cardcert):
    twister = random.Random(0)
    words = [[twister.getrandbits(31)] for _ in range(41_000)]
    run = run_on(cardcert, lines(words), options=f"--range 0-{2**31 - 1} --json")
    assert failed(run) == ["lane_complexity"]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "span"), [(">u1", "0-255"), (">i8", f"{-(2**63)}-{2**63 - 1}")])
@pytest.mark.parametrize(("length", "code"), [(125_000, 0), (120_000, 3)])
def test_fair_words_get_the_verdict_of_their_bytes(cardcert, kind, span, length, code):
    raw = fair_bytes(length)
    words = np.frombuffer(raw, kind).reshape(-1, 25).tolist()
    as_words = run_on(cardcert, lines(words), options=f"--range={span} --json")
    as_bytes = run_on(cardcert, raw)
    assert as_words.code == as_bytes.code == code
    p_values = [test["p_value"] for test in as_words.json["tests"]]
    assert p_values[-18:-3] == [test["p_value"] for test in as_bytes.json["tests"]][:-3]
    assert len({test["id"] for test in as_words.json["tests"]}) == len(p_values)


@pytest.mark.parametrize(
    ("content", "option"),
    [
        (json.dumps([{"day": 1, "balls": row} for row in LOTTERY.tolist()]), "--column balls"),
        (json.dumps({"all": [{"balls": row} for row in LOTTERY.tolist()]}), "--column balls"),
        ("\n".join(json.dumps({"balls": row}) for row in LOTTERY.tolist()), "--column balls"),
        (json.dumps(LOTTERY.tolist()), ""),
        (json.dumps(LOTTERY.tolist(), indent=1), ""),
        ("0,1,2,3,4,5\n" + lines(LOTTERY, ",") + "Total: 1200\n", ""),
    ],
    ids=range(6),
)
def test_a_lottery_in_other_shapes(cardcert, content, option):
    run = run_on(cardcert, content, options=f"{AS_LOTTERY} {option}")
    plain = run_on(cardcert, lines(LOTTERY), options=AS_LOTTERY)
    assert (run.code, run.json["tests"]) == (0, plain.json["tests"])


def test_wide_draws_on_too_few_lines_are_inconclusive(cardcert):
    options = "--range 1-20000 --without-replacement"
    run = run_on(cardcert, lines(balls(20, 20_000, 500)), options=options)
    told = " ".join(run.out.split())
    assert (run.code, "too few lines" in told, "one a line" in told) == (3, True, False)


MAIN = np.sort(balls(1_200, 50, 5))


@pytest.mark.parametrize(
    ("parts", "main", "extra", "size"),
    [
        ([MAIN, balls(1_200, 26, 1, 1)], "1-5", "6", 26),
        ([MAIN, np.sort(balls(1_200, 12, 2, 1))], "1-5", "6-7", 12),
        ([balls(1_200, 70, 1, 1), MAIN], "2-6", "1", 70),
    ],
)
def test_a_second_drum_is_asked_about_and_can_be_tested_apart(cardcert, parts, main, extra, size):
    content, options = lines(np.hstack(parts)), "--without-replacement --sorted --range"
    run = run_on(cardcert, content, options=f"{options} 1-50")
    assert (run.code, f"--places {main}, and then --places {extra}." in run.err) == (2, True)
    assert run_on(cardcert, content, options=f"{options} 1-50 --places {main}").code == 0
    assert run_on(cardcert, content, options=f"{options} 1-{size} --places {extra}").code == 0
    everything = f"1-{np.hstack(parts).shape[1]}"
    assert run_on(cardcert, content, options=f"{options} 1-50 --places {everything}").code == 1


def test_a_place_whose_range_is_off_by_one_is_no_second_drum(cardcert):
    rows = np.hstack([balls(1_200, 50, 5), balls(1_200, 49, 1, 1)])
    assert run_on(cardcert, lines(rows), options="--range 1-50 --without-replacement").code == 1


@pytest.mark.parametrize(("places", "words"), [("7", "has 6 numbers a line"), ("0-2", "from 1")])
def test_places_that_a_line_does_not_have(cardcert, places, words):
    run = run_on(cardcert, lines(LOTTERY), options=f"{AS_LOTTERY} --places {places}")
    assert (run.code, words in run.err) == (2, True)


@pytest.mark.parametrize("direction", [1, -1])
def test_sorted_balls_and_a_bonus_ball_are_asked_about(cardcert, direction):
    rows = balls(1_200, 55, 7)
    rows[:, :6] = np.sort(rows[:, :6])[:, ::direction]
    options = "--range 1-55 --without-replacement"
    run = run_on(cardcert, lines(rows), options=options)
    assert (run.code, "places 1-6 of 7" in run.err, "--sorted" in run.err) == (2, True, True)
    assert run_on(cardcert, lines(rows), options=f"{options} --sorted").code == 0
    assert run_on(cardcert, lines(rows), options=f"{options} --unsorted").code == 1


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (DECKS + "1000 decks written\n", "1,001"),
        (DECKS + "\n-----\nEND", "1,003"),
        (lines([range(52)], ",") + DECKS.replace(" ", ","), "1"),
        (lines([range(1, 53), *balls(1_000, 52, 52)]) + "count = 1000", "1,002"),
        ("Order: " + lines(np.sort(decks(1))) + DECKS, "1"),
        ("Shuffles\n" + DECKS[:15_600] + "Shuffles\n" + DECKS[15_600:], "102"),
    ],
    ids=range(6),
)
def test_titles_and_footers_are_passed_over_and_listed(cardcert, content, line):
    run = run_on(cardcert, content)
    assert (run.code, run.json["sample_size"]) == (0, 1_000)
    assert f"line {line} (" in run.json["notes"][0]


@pytest.mark.parametrize(
    ("content", "options", "code"),
    [
        (DECKS[:15_600] + "RNG error 7\n" + DECKS[15_600:], "", 3),
        (DECKS + DECKS[:60] + "\n", "", 1),
        (DECKS + DECKS[:61], "", 3),
        (lines([range(1, 53)] * 200) + lines(balls(1_000, 52, 52)), "", 1),
        ("NaN\n" + lines(balls(2_000, 6, 1)) + "NaN\n4\n", "--range 1-6", 3),
        ("#DIV/0!\n" + lines(balls(2_000, 6, 1)), "--range 1-6", 3),
        (lines(LOTTERY, ",") + "late,late,late,late,30,31\n", AS_LOTTERY, 3),
        ("Draw 1: 4 9 9 20 31 40\n" + lines(LOTTERY), AS_LOTTERY, 3),
        (json.dumps(LOTTERY.tolist()) + "\n4 9 9 20 31 40\n[]", AS_LOTTERY, 3),
        (lines(LOTTERY) + "3 9 11 20 31 3", AS_LOTTERY, 3),
        (lines(LOTTERY) + "3 9 11 20 31 31", AS_LOTTERY, 1),
        ("NULL," * 5 + "NULL\n" + lines(LOTTERY, ","), AS_LOTTERY, 3),
        (lines(balls(2_000, 6, 1)) + "spin 7\nspin 8\nspin 9\n", "--range 1-6", 3),
        (lines([*LOTTERY, LOTTERY.sum(axis=0)]), AS_LOTTERY, 3),
        (lines(balls(2_000, 6, 1)) + "7\n", "--range 1-6", 1),
        ("Lotto 6/45\nExported,2026-03-01,,,,\nCount,1200,,,,\n" + lines(LOTTERY), AS_LOTTERY, 0),
    ],
    ids=[
        *("an error", "a short deck", "cut short", "never shuffled", "no number", "an error first"),
        *("words last", "a label", "outside the lists", "cut in a number", "a whole last number"),
        *("nulls", "labelled draws", "a total", "off by one at the end", "titles with numbers"),
    ],
)
def test_what_the_generator_may_have_written_is_not_passed_over(cardcert, content, options, code):
    assert run_on(cardcert, content, options=options).code == code
