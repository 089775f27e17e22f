import errno
import tempfile

import numpy as np
import pyarrow as pa
import pytest

from certification.core import spool as spools
from certification.core.interface.rounds import Names, Repeated, Rounds
from certification.core.scratch import scratch_space
from specs.errors import InputError


@pytest.fixture
def scratch(monkeypatch):
    monkeypatch.setattr(spools, "ROWS_PER_BLOCK", 8)
    with scratch_space() as space:
        yield space


def table(count):
    numbers = np.arange(count)
    counts = numbers % 3
    columns = {
        "number": numbers,
        "key": numbers * 7 % max(1, count),
        "rising": np.where(numbers < 3, -(2**63), numbers << 57),
        "wide": np.where(numbers % 4, 2**63 - 1, -(2**63)),
        "ids": 10**15 + numbers * 300,
        "Player": Names.of(["" if x % 5 == 0 else f"P{x % 4}" for x in numbers]),
        "player": pa.array([f"é{x}" for x in numbers], pa.large_string()),
        "pairs": np.column_stack([numbers, -numbers]),
        "hands": Repeated(counts, np.arange(counts.sum() * 5).astype(np.int8).reshape(-1, 5)),
        "wins": Repeated(counts, np.arange(counts.sum()) << 40),
    }
    return Rounds.of(columns).batch


def cut(batch, size):
    return [batch[start : start + size] for start in range(0, max(1, len(batch)), size)]


def rows_of(spool):
    return [row for block in spool.blocks() for row in block.to_pylist()]


@pytest.mark.parametrize("count", [0, 5, 8, 16, 30])
@pytest.mark.parametrize("size", [1, 7, 100])
def test_the_blocks_do_not_depend_on_how_the_rows_came(scratch, count, size):
    spool = scratch.spool(cut(table(count), size))
    assert [x.to_pylist() for x in spool.blocks()] == [x.to_pylist() for x in cut(table(count), 8)]
    assert len(spool) == count


@pytest.mark.parametrize("count", [0, 30])
def test_a_sort_keeps_every_kind_of_column(scratch, count):
    spool = scratch.spool([table(count)])
    by_key = scratch.sorted(spool, "key")
    assert rows_of(by_key) == sorted(table(count).to_pylist(), key=lambda row: row["key"])
    assert by_key.schema == spool.schema


def test_an_order_is_seen_across_the_ends_of_blocks(scratch):
    def spool_of(first, second):
        return scratch.spool([pa.record_batch({"first": first, "second": second})])

    twice = spool_of([0] * 8 + [1] * 8, [*range(8)] * 2)
    assert twice.is_in_order("first", "second", strictly=True)
    assert twice.is_in_order("first")
    assert not twice.is_in_order("first", strictly=True)
    assert not twice.is_in_order("second")


def test_columns_beside_a_spool_replace_its_own(scratch):
    more = pa.record_batch({"key": np.full(30, -1), "new": np.arange(30) * 2})
    spool = scratch.spool([table(30)]).beside(scratch.spool([more]))
    taken = spool.only("new", "number", "key").take([29, 3, 9, 3])
    assert taken.to_pydict() == {"new": [58, 6, 18, 6], "number": [29, 3, 9, 3], "key": [-1] * 4}


def test_a_query_reads_every_block(scratch):
    spool = scratch.spool([table(30)]).only("number")
    assert list(scratch.rows("SELECT max(number), count(*) FROM t", t=spool)) == [(29, 30)]


def test_what_stops_the_rows_of_a_query_is_raised_as_it_was(scratch):
    def batches():
        yield pa.record_batch({"number": [1]})
        raise InputError("as it was")

    with pytest.raises(InputError, match=r"^as it was$"):
        list(scratch.rows("SELECT * FROM t ORDER BY number", t=batches()))


def test_a_full_disk_is_named_and_nothing_is_left_behind(monkeypatch, tmp_path):
    def fill_the_disk():
        with scratch_space() as scratch:
            (scratch.folder / "spool").write_text("rows")
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(InputError, match=r"scratch space in .* has run out.*TMPDIR"):
        fill_the_disk()
    assert list(tmp_path.iterdir()) == []


def test_work_that_would_not_fit_is_refused_at_once(scratch):
    scratch.require(1_000, "This audit")
    with pytest.raises(InputError, match=r"This audit needs about 1,000,000,000\.0 GB"):
        scratch.require(1e18, "This audit")


def test_a_stream_gives_its_rows_in_batches_of_any_size(scratch):
    stream = spools.RowStream(scratch.spool([table(30)]).blocks())
    taken = [stream.take(count)["number"].to_pylist() for count in (3, 5, 1, 17, 4)]
    assert [len(each) for each in taken] == [3, 5, 1, 17, 4]
    assert [number for each in taken for number in each] == list(range(30))


def test_one_query_may_read_from_another_and_both_end_with_the_scratch_space():
    numbers = np.arange(300_000)
    with scratch_space(threads=2) as space:
        rows = space.spool([pa.record_batch({"number": numbers})])
        falling = space.query("SELECT * FROM rows ORDER BY number DESC", rows=rows)
        doubled = space.query("SELECT 2 * number FROM rows ORDER BY 1", rows=falling)
        assert next(doubled)[0][:3].to_pylist() == [0, 2, 4]
    assert (next(doubled, None), next(falling, None)) == (None, None)
