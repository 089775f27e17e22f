import numpy as np
import pytest

from certification.core.kinds import kinds_of

CHANCE = np.random.default_rng(0)
EXTREMES = np.array([-(2**63), 0, 2**63 - 1])


@pytest.mark.parametrize(
    "traits",
    [
        [np.zeros(0, bool)],
        [np.ones(5, bool), np.full(5, 7)],
        [CHANCE.integers(-128, 128, 900).astype(np.int8), CHANCE.random(900) < 0.5],
        [CHANCE.choice(EXTREMES, 90) for _ in range(3)],
        # Too many to fit in one number, and only the first tells some rows apart.
        [np.arange(400) % 2, *[np.arange(400) // 2 % 2 * (2**16 - 1)] * 6],
    ],
)
def test_rows_are_of_one_kind_only_if_they_agree_in_every_trait(traits):
    rows = list(zip(*(trait.tolist() for trait in traits), strict=True))
    distinct = list(dict.fromkeys(rows))
    kinds = kinds_of(traits)
    assert kinds.of_rows.tolist() == [distinct.index(row) for row in rows]
    assert kinds.examples.tolist() == [rows.index(row) for row in distinct]
