"""Several files given as --rng-sample."""

import random

import pytest

from certification.core.results.evidence import SampleEvidence
from game.cards import deck_with, show_cards
from specs.errors import InputError
from tests.certification.certify.checks.planted_files import examined, saved_as


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def deals(name, first, last, width=52):
    chance, deck = random.Random(width), deck_with(0)
    lines = [show_cards(tuple(chance.sample(deck, width))) for _ in range(last)]
    return saved_as(name, "\n".join(lines[first:]).encode())


def test_files_that_are_alike_are_one_sample_and_the_rest_stand_apart():
    bits = saved_as("bits.bin", random.Random(1).randbytes(2_000))
    files = [*deals("a", 0, 600), *bits, *deals("short", 0, 300, 10), *deals("b", 600, 1_200)]
    found = examined("jacks-or-better", rng_samples=files)
    samples = [finding.evidence_as(SampleEvidence) for finding in found]
    assert [([file.name for file in x.files], x.sample_size) for x in samples] == [
        (["a", "b"], 1_200),
        (["bits.bin"], 16_000),
        (["short"], 300),
    ]
    assert "fail" not in {finding.verdict for finding in found}


def test_files_that_share_a_stretch_fail():
    files = [*deals("a", 0, 600), *deals("b", 590, 1_200)]
    (finding,) = examined("jacks-or-better", rng_samples=files)
    assert finding.verdict == "fail"
    assert "a and b" in finding.message


def test_a_file_named_twice_is_refused_and_not_failed():
    with pytest.raises(InputError, match="named twice"):
        examined("jacks-or-better", rng_samples=deals("a", 0, 10) * 2)
