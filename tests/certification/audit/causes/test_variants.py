"""The kernel and the engine must agree on every game that the search may try."""

import numpy as np
import pytest

from certification.audit.settling.batches import Job, put_together, screen, settle_by_engine
from certification.ingest.cell_batch import CellBatch
from certification.ingest.mapping import Mapping
from certification.ingest.rows import Row
from specs.families import FAMILIES
from specs.kickers import ranks_compared
from tests.certification.audit.causes.measure import rows_of
from tests.support import spec


@pytest.mark.parametrize(
    ("kickers", "category", "ranks", "compared"),
    [
        ("ignored", "two_pair", (9, 4, 13), (9, 4)),
        ("first_only", "two_pair", (9, 4, 13), (9,)),
        ("one_only", "pair", (9, 13, 7, 2), (9, 13)),
        ("last_ignored:flush", "flush", (13, 9, 7, 4, 2), (13, 9, 7, 4)),
        ("last_ignored:flush", "pair", (9, 13, 7, 2), (9, 13, 7, 2)),
        ("lowest_first", "pair", (9, 13, 7, 2), (9, 2, 7, 13)),
        ("kickers_first", "three_of_a_kind", (5, 13, 2), (13, 2, 5)),
        ("highest_card", "pair", (9, 13, 7, 2), (13, 9, 9, 7, 2)),
        ("second_group_first", "full_house", (3, 12), (12, 3)),
        ("none", "straight", (9,), ()),
        ("ignored", "straight", (9,), (9,)),
    ],
)
def test_each_wrong_way_with_kickers(kickers, category, ranks, compared):
    assert ranks_compared(kickers, category, ranks) == compared


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "name", ["three-card-poker", "ultimate-texas-holdem", "deuces-wild", "wild-five"]
)
def test_the_kernel_clears_just_what_the_engine_finds_right(name):
    game = spec(name)
    rows = rows_of(game, 150, "variants")
    cells = CellBatch.of([Row(line, row) for line, row in enumerate(rows)])
    for variant in FAMILIES[game.family].variants(game):
        job = Job(variant.spec, Mapping(), cells, False, True)
        # This raises if the two differ on any round that the kernel judged.
        screened = screen(job)._replace(for_the_engine=np.ones(len(cells), np.bool_))
        put_together(job, screened, [settle_by_engine(job)])
        assert sum(map(len, screened.judged)) > len(cells) / 4, variant.name
