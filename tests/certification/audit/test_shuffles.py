import numpy as np
import pytest

from certification.audit.shuffles import check_shuffles
from rng.bulk import shuffles
from rng.keys import seed_key
from specs.standard import default_standard


def fair(seed, count, size):
    return shuffles(seed_key(seed), 1, count, size)


def swap_with_any_position(seed, count, size):
    chance, rows = np.random.default_rng(list(seed.encode())), np.arange(count)
    decks = np.tile(np.arange(size, dtype=np.uint8), (count, 1))
    for position in range(size):
        other = chance.integers(size, size=count)
        decks[rows, position], decks[rows, other] = decks[rows, other], decks[rows, position]
    return decks


def cut_only(seed, count, size):
    """Every card is as likely in every position, so only the runs can show it."""
    return (fair(seed, count, size)[:, :1] + np.arange(size, dtype=np.uint8)) % size


def slightly_stacked(seed, count, size):
    decks = fair(seed, count, size)
    decks[:45] = np.arange(size)
    return decks


def judged(shuffler, count=5_000):
    return check_shuffles({"game": 52}, "seed", count, default_standard(), shuffler)["game"]


def test_our_shuffle_passes():
    finding = check_shuffles({"a": 52, "b": 53}, "seed", 20_000, default_standard())["b"]
    assert finding.verdict == "pass"
    assert [x["test"] for x in finding.evidence["tests"]] == ["chi_square", "runs"]


@pytest.mark.parametrize(
    ("shuffler", "test"), [(swap_with_any_position, "chi_square"), (cut_only, "runs")]
)
def test_a_faulty_shuffle_fails(shuffler, test):
    finding = judged(shuffler)
    assert finding.verdict == "fail"
    assert test in finding.message


def test_a_weak_alarm_fails_only_if_a_fresh_sample_repeats_it():
    def only_at_first(seed, count, size):
        return (slightly_stacked if seed.endswith("/1") else fair)(seed, count, size)

    lasting, passing = judged(slightly_stacked, 12_000), judged(only_at_first, 12_000)
    assert (lasting.verdict, passing.verdict) == ("fail", "pass")
    for finding in (lasting, passing):
        assert [x["sample"] for x in finding.evidence["tests"]] == [1, 1, 2, 2]


def test_too_few_shuffles_are_never_a_pass():
    assert judged(fair, 519).verdict == "inconclusive"
