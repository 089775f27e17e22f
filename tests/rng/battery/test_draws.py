from collections import Counter
from itertools import combinations, pairwise, permutations, product

import numpy as np
import pytest
from scipy import stats

from rng.battery.draws import counting
from rng.battery.draws import form as nulls
from rng.battery.draws.form import Form
from rng.battery.draws.sample import results_of, tally_rows
from rng.battery.multiple_testing import holm
from rng.battery.tails import binomial_p_value, collision_test


def deals(rows, size, width, seed=0):
    whole = np.tile(np.arange(size), (rows, 1))
    return np.ascontiguousarray(np.random.default_rng(seed).permuted(whole, axis=1)[:, :width])


def histogram(values, length):
    return np.bincount(list(values), minlength=length).tolist()


def count_descents(row):
    return sum(a > b for a, b in pairwise(row))


def count_runs(row):
    return 1 + sum(a != b for a, b in pairwise(x < y for x, y in pairwise(row)))


def count_in_place(one, other):
    return sum(a == b for a, b in zip(one, other, strict=False))


def fisher_yates_indices(row, size):
    deck = list(range(size))
    for step, card in enumerate(row):
        chosen = deck.index(card)
        deck[step], deck[chosen] = deck[chosen], deck[step]
        yield chosen - step


@pytest.mark.parametrize(("size", "width"), [(52, 52), (53, 12), (256, 3)])
def test_the_kernels_count_as_plain_code_does(size, width):
    array = deals(700, size, width).astype(np.uint8)
    counts, rows = counting.count(array, Form(size, width)), array.tolist()
    plain = {
        "by_position": [histogram(column, size) for column in array.T],
        "runs": histogram(map(count_runs, rows), width + 1),
        "descents": histogram(map(count_descents, rows), width + 1),
        "fixed_points": histogram((count_in_place(x, range(size)) for x in rows), width + 1),
        "in_place": histogram((count_in_place(*pair) for pair in pairwise(rows)), width + 1),
        "in_common": histogram((len({*a} & {*b}) for a, b in pairwise(rows)), width + 1),
    }
    if width == size:
        plain["rising"] = histogram((count_descents(np.argsort(x)) for x in rows), width + 1)
    for name, expected in plain.items():
        assert counts[name].tolist() == expected, name
    indices = np.array([list(fisher_yates_indices(row, size)) for row in rows])
    assert counts["recovered"][0].tolist() == [histogram(column, size) for column in indices.T]
    pairs = Counter(pair for row in rows for pair in pairwise(row))
    assert {tuple(x): counts["neighbours"][*x] for x in np.argwhere(counts["neighbours"])} == pairs
    centred = 2 * array.astype(np.int64) - (size - 1)
    assert (counts["products"] == np.tril(centred.T @ centred, -1)).all()
    assert (counts["lagged_products"][2] == (centred[3:] * centred[:-3]).sum(axis=0)).all()


def test_collections_are_counted_as_plain_code_does():
    values, longest = (
        np.random.default_rng(0).integers(6, size=3_000),
        len(nulls.steps_to_collect(6, 1)) - 2,
    )
    lengths, start = [], 0
    while start + longest <= len(values):
        whole = (n for n in range(1, longest + 1) if len(set(values[start : start + n])) == 6)
        lengths.append(next(whole, longest + 1))
        start += min(longest, lengths[-1])
    counts = counting.count(values.astype(np.uint8).reshape(-1, 3), Form(6, 3, replacement=True))
    assert counts["collections"].tolist() == histogram(lengths, longest + 2)


def shares(values, length):
    counts = np.array(histogram(values, length))
    return pytest.approx(counts / counts.sum())


def test_the_null_distributions_by_enumeration():
    orders = list(permutations(range(7)))
    assert nulls.descents(7) == shares(map(count_descents, orders), 8)
    assert nulls.runs_up_and_down(7) == shares(map(count_runs, orders), 8)
    assert nulls.in_place(Form(7, 4)) == shares((count_in_place(x, range(4)) for x in orders), 5)
    throws = product(range(6), repeat=3)
    assert nulls.in_place(Form(6, 3, True)) == shares((x.count(0) for x in throws), 4)
    assert nulls.in_common(9, 4) == shares(
        (len({*x} & {0, 1, 2, 3}) for x in combinations(range(9), 4)), 5
    )
    pairs = list(combinations(range(5), 2))
    complete = np.mean([len({*sum(x, ())}) == 5 for x in product(pairs, repeat=4)])
    assert nulls.steps_to_collect(5, 2)[:5].sum() == pytest.approx(complete)


def test_exact_tails_and_holm_against_references():
    assert binomial_p_value(3, 100, 0.1) == pytest.approx(2 * stats.binom.cdf(3, 100, 0.1))
    assert binomial_p_value(100, 100, 0.5) == pytest.approx(2.0**-99)
    assert collision_test(3_000, 2_999, 2**64).p_value == pytest.approx(3_000 * 2_999 / 2**64)
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def p_values(rows, form):
    return {x.id: x.p_value for x in results_of(tally_rows(rows, form))}


def carried_over(rows):
    """One time in five, a row starts with the last card of the row before, if it can."""
    for before, row in zip(rows[::5], rows[1::5], strict=True):
        row[0] = row[0] if before[-1] in row else before[-1]


def never_soon_again(rows):
    for start in range(0, len(rows), 10):
        rows[start : start + 10] = deals(1, 52, 50, start).reshape(10, 5)


def sorted_by_first_card(rows):
    for start in range(0, len(rows), 4):
        rows[start : start + 4] = sorted(rows[start : start + 4].tolist())


def second_and_fourth_alike(rows):
    keep = (rows[:, 1] < 26) == (rows[:, 3] < 26)
    rows[:] = np.concatenate([rows[keep][: len(rows) // 5], deals(len(rows) * 4 // 5, 52, 5, 1)])


def some_rows_again(rows):
    rows[-20:] = rows[:20]


@pytest.mark.parametrize(
    ("spoil", "test"),
    [
        (carried_over, "overlaps"),
        (never_soon_again, "coupon_collector"),
        (sorted_by_first_card, "runs"),
        (sorted_by_first_card, "serial_correlation"),
        (second_and_fourth_alike, "interplay_correlation"),
        (some_rows_again, "duplicates"),
    ],
)
def test_each_named_test_finds_its_own_fault(spoil, test):
    rows = deals(10_000, 52, 5)
    assert p_values(rows, Form(52, 5))[test] > 1e-3
    spoil(rows)
    assert p_values(rows, Form(52, 5))[test] < 1e-9


@pytest.mark.parametrize("size", [1_000, 10**9 + 7, 2**64])
def test_a_wide_range_is_tested_high_and_low(size):
    fair, form = (
        np.random.default_rng(0).integers(size, size=(9_000, 1), dtype=np.uint64),
        Form(size, 1, True),
    )
    assert min(p for p in p_values(fair, form).values() if p is not None) > 1e-3
    for biased in (fair // 2 * 2, fair // 10 * 9 + fair % 9, fair & ~np.uint64(1 << 7)):
        assert p_values(biased, form)["chi_square"] < 1e-9


def test_a_wide_range_without_replacement():
    found = p_values(deals(3_000, 312, 200), Form(312, 200))
    assert min(p for p in found.values() if p is not None) > 1e-3


def test_very_wide_rows_are_tested_at_their_ends_and_in_the_middle():
    fair, form = deals(1_000, 2_000, 600), Form(2_000, 600)
    assert min(p for p in p_values(fair, form).values() if p is not None) > 1e-3
    for places in (slice(0, 4), slice(290, 330), slice(596, 600)):
        spoiled = fair.copy()
        spoiled[:, places].sort()
        assert min(p for p in p_values(spoiled, form).values() if p is not None) < 1e-9


def test_too_good_a_fit_fails():
    rows = np.array([np.roll(deck, turn) for deck in deals(40, 52, 52) for turn in range(52)])
    assert p_values(rows, Form(52, 52))["chi_square"] < 1e-9


@pytest.mark.parametrize(
    "form",
    [Form(2, 1, True), Form(2, 2), Form(3, 2, sorted=True), Form(52, 52), Form(6, 9, True, True)],
)
@pytest.mark.parametrize("rows", [1, 2, 7, 2_000])
def test_the_same_row_over_and_over_gives_sound_p_values(form, rows):
    sample = np.tile(np.arange(form.width) % form.size, (rows, 1))
    before = sample.copy()
    results = results_of(tally_rows(sample, form))
    assert all(0 <= p <= 1 for result in results for p in result.p_values)
    assert all(result.needs > rows for result in results if result.needs)
    assert (sample == before).all()
    if rows == 2_000:
        assert min(result.p_value for result in results if result.p_values) < 1e-9
