"""What `rng test` says beside its verdict."""

import pytest

from certification.analysis.randomness.missed import missed_in_bits, missed_in_rows
from certification.analysis.randomness.proportions import accepted_counts, nist_proportions
from certification.core.results.battery import JudgedTest
from rng.battery.draws.form import Form
from tests.certification.analysis.randomness.samples import decks, fair_bytes, lines, run_on


def ids(defects):
    return {defect.id for defect in defects}


def test_a_pass_on_few_decks_says_what_it_could_have_missed(cardcert):
    run = run_on(cardcert, lines(decks(1_000)), options="")
    assert run.code == 0
    assert "One byte modulo the range" in run.out
    assert "Sattolo" not in run.out
    assert "Raw bits show predictability far better" in run.out


def test_what_is_missed_depends_on_the_size_and_the_form():
    assert ids(missed_in_rows(Form(52, 52), 20_000)) == {"small_seeds"}
    assert ids(missed_in_rows(Form(53, 53), 300_000)) == set()
    assert ids(missed_in_rows(Form(52, 5), 300_000)) == {"randu", "small_seeds"}
    assert "sattolo" in ids(missed_in_rows(Form(52, 5, sorted=True), 300_000))
    assert "mersenne_twister" in ids(missed_in_rows(Form(37, 1, True), 10**9))
    assert ids(missed_in_rows(Form(2**64, 1, True), 30_000)) == {"mersenne_twister"}
    # The Twister's recurrence has 19,937 terms, and twice as many words are needed to find it.
    assert ids(missed_in_bits(2 * 19_937 * 32 - 1)) == {"mersenne_twister"}
    assert ids(missed_in_bits(10_000_000)) == set()


@pytest.mark.parametrize(("streams", "least"), [(10, 8), (100, 96), (1_000, 980)])
def test_the_least_pass_rates_that_the_nist_program_reports(streams, least):
    assert accepted_counts(streams)[0] == least


@pytest.mark.parametrize(("share", "verdict"), [(0.96, "pass"), (1.0, "pass"), (0.95, "fail")])
def test_one_proportion_outside_fails_for_nist(share, verdict):
    test = JudgedTest("serial", "pass", 1, 0, 1, 1, [], streams=100, proportion_passing=[1, share])
    assert nist_proportions([test]).verdict == verdict


@pytest.mark.slow
def test_nists_verdict_is_shown_only_when_asked_for(cardcert):
    raw = fair_bytes(250_000)
    assert "NIST" not in run_on(cardcert, raw, options="").out
    run = run_on(cardcert, raw, options="--nist-compatible")
    assert (run.code, "NIST's verdict on the proportions: PASS" in run.out) == (0, True)
    patterned = run_on(cardcert, b"U" * 250_000, options="--nist-compatible --json")
    assert patterned.json["nist_proportions"]["verdict"] == "fail"
