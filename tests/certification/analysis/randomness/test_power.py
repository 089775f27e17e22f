import numpy as np
import pytest

from certification.analysis.randomness import power
from certification.analysis.randomness.confirmation import confirmed
from certification.analysis.randomness.decision import judged
from certification.analysis.randomness.missed import missed_in_rows
from certification.core.workers import Workers
from rng.battery.controls import CONTROLS
from rng.battery.draws.form import Form
from rng.battery.draws.sample import results_of, tally_rows
from rng.battery.result import Result

SMALL = [name for name, x in CONTROLS.items() if x.unit == "decks" and x.must_fail_at <= 100_000]


@pytest.mark.slow
def test_every_defect_is_caught_by_its_size():
    findings = list(power.check_controls("tests", Workers(None)))
    assert [finding.verdict for finding in findings] == ["pass"] * 16
    assert findings[-1].evidence["tests"] == ["duplicate_blocks"]


@pytest.mark.parametrize("name", SMALL)
def test_a_defect_is_caught_whatever_order_its_deck_started_in(name):
    chance, control = np.random.default_rng(5), CONTROLS[name]
    decks = chance.permutation(52)[control.make(chance, control.must_fail_at)]
    assert power._failing(decks, "decks", control.must_fail_at)


def sizes_claimed():
    for name, control in CONTROLS.items():
        for width, size in ((52, control.found_in), (5, control.found_in_deals)):
            if size:
                slow = control.unit == "decks" and size > 5_000
                yield pytest.param(name, width, size, marks=[pytest.mark.slow] * slow)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "width", "size"), list(sizes_claimed()))
def test_a_defect_is_caught_at_the_size_that_is_claimed_for_it(name, width, size):
    chance, control = np.random.default_rng(6), CONTROLS[name]
    caught = 0
    for _ in range(3):
        sample = control.make(chance, size)
        if control.unit == "decks":
            sample = chance.permutation(52)[sample[:, :width]]
        caught += bool(power._failing(sample, control.unit, size))
    assert caught >= 2


@pytest.mark.parametrize("size", [6, 37])
def test_modulo_bias_shows_at_the_size_that_is_claimed_and_not_far_below(size):
    form = Form(size, 1, replacement=True)
    needs = missed_in_rows(form, 0)[0].needs

    def caught(rows, seed):
        values = np.random.default_rng(seed).integers(256, size=(rows, 1), dtype=np.uint8) % size
        return any(x.verdict == "fail" for x in judged(results_of(tally_rows(values, form))))

    assert sum(caught(needs, seed) for seed in range(20)) >= 16
    assert sum(caught(needs // 3, seed) for seed in range(20)) <= 10


@pytest.mark.slow
@pytest.mark.parametrize("about", power.FAIR_SAMPLES)
@pytest.mark.parametrize("samples", [20, pytest.param(1_000, marks=pytest.mark.exhaustive)])
def test_fair_samples_pass_as_often_as_they_should(about, samples):
    seeds = [f"tests/{n}" for n in range(samples)]
    finding = power.calibrate(about, power.FAIR_SAMPLES[about], seeds, Workers(None))
    assert finding.verdict == "pass", finding.message


def test_calibration_fails_a_test_that_rejects_five_times_too_often():
    def hasty(seed):
        return [Result("hasty", 1, p_value=(int(seed) + 0.5) / 5_000)]

    assert power.calibrate("x", hasty, [str(n) for n in range(1_000)]).verdict == "fail"


@pytest.mark.parametrize(
    ("p_values", "verdict", "samples"),
    [
        ([0.5], "pass", 1),
        ([1e-4, 0.5], "pass", 2),
        ([1e-4, 1e-4], "fail", 2),
        ([1e-10], "fail", 1),
        ([1e-4, None], "inconclusive", 2),
    ],
)
def test_an_alarm_gets_exactly_one_fresh_sample(p_values, verdict, samples):
    asked = []

    def sample(number):
        asked.append(number)
        return {"it": [Result("test", 1, p_value=p_values[number - 1])]}

    (test,) = confirmed(sample, 0.01)["it"]
    assert (test.verdict, len(asked), bool(test.confirmation)) == (verdict, samples, samples == 2)
