import numpy as np

from certification.audit.fairness.bundles import Bundles


def test_each_level_gets_the_sums_of_its_own_rows():
    chance, sizes = np.random.default_rng(0), [1, 2, 20, 3, 19, 60_000, 30, 700]
    codes = [chance.integers(size // 2, size, 2_000) for size in sizes]
    firsts = np.cumsum([0, *sizes])
    places = np.sort(chance.integers(0, 2_000, 1_500)).astype(np.int32)
    values = chance.integers(-9, 9, (len(places), 4)).astype(np.float32)

    due = np.zeros((firsts[-1], 4))
    for own, first in zip(codes, firsts, strict=False):
        np.add.at(due, first + own[places], values)

    bundles, found = Bundles(codes, firsts[:-1]), np.zeros_like(due)
    table = bundles.table(4)
    for part in (slice(600), slice(600, None)):
        bundles.add_up(places[part], values[part], table)
    found[bundles.levels] = bundles.by_level(table)
    assert (found == due).all()
