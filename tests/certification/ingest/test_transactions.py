"""Transactions are merged a block at a time, and the blocks must leave no mark on the rounds."""

import random

import pytest

from certification.core import spool
from certification.core.account import Account
from certification.core.scratch import scratch_space
from certification.ingest import merging, transaction_store
from certification.ingest.cell_batch import CellBatch
from certification.ingest.columns import DOUBT, columns_of
from certification.ingest.mapping import Mapping, Transactions
from certification.ingest.merging import AMOUNT, KIND
from certification.ingest.rows import Row
from certification.ingest.transactions import Ledger
from tests.support import spec


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 16)
    monkeypatch.setattr(transaction_store, "ROWS_PER_BLOCK", 16)
    monkeypatch.setattr(merging, "_MAX_ROWS_A_ROUND", 10)


def row(round_id, kind, amount, **cells):
    return {"round_id": str(round_id), KIND: kind, AMOUNT: str(amount), **cells}


def merged(*files):
    mapping = Mapping(transactions=Transactions("Type", "Amount", "BET", "WIN"))
    with scratch_space() as scratch:
        ledger, account = Ledger(mapping, columns_of(spec("deuces-wild")), scratch), Account("")
        for number, cells in enumerate(files):
            rows = [Row(line, each) for line, each in enumerate(cells, start=2)]
            for start in range(0, len(rows), 7):
                ledger.add(CellBatch.of(rows[start : start + 7]).in_file(number))
        return [x for batch in ledger.rounds(account) for x in batch.rows()], account.notes()


def test_rounds_come_whole_in_the_order_of_their_first_rows():
    rows = [row(n, kind, n * size) for n in range(1, 61) for kind, size in (("BET", 1), ("WIN", 3))]
    rows += [row("", "DEPOSIT", 500 + n) for n in range(20)]
    random.Random(1).shuffle(rows)
    with_a_new_column = [each | {"player": ""} for each in rows[60:]]
    rounds, notes = merged(rows[:90], with_a_new_column)
    firsts = dict.fromkeys(each["round_id"] for each in rows if each["round_id"])
    assert [(x.cells["round_id"], x.cells["staked"], x.cells["paid"]) for x in rounds] == [
        (n, n, str(3 * int(n))) for n in firsts
    ]
    assert not any(x.problem or x.cells.get(DOUBT) for x in rounds)
    assert notes[0] == "The files overlap: 30 rows came again, and counted once."
    assert notes[1].startswith("Left out 20 rows of no round")


def test_what_one_block_shows_holds_for_the_others():
    rows = [row(n, kind, -n) for n in range(1, 41) for kind in ("BET", "WIN")]
    lost = row(0, "BET", 1)
    assert merged([lost, *rows])[0][1].cells["paid"] == "1"
    assert merged([lost, *rows, row(40, "WIN", 5)])[0][1].cells["paid"] == "-1"
    assert DOUBT not in merged([lost, *rows])[0][0].cells
    assert "no row for a win" in merged([lost, *rows, row("", "WIN", 5)])[0][0].cells[DOUBT]


def test_no_part_of_a_round_of_countless_rows_is_judged():
    rounds, _ = merged([*(row(1, "BET", n) for n in range(99)), row(2, "BET", 1)])
    assert {(x.cells["round_id"], x.problem) for x in rounds} == {
        ("1", "it has 10 rows or more"),
        ("2", ""),
    }
