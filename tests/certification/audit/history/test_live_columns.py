"""The columns `deal_id` and `table_id`, from the files to the rounds that are tested."""

from pathlib import Path

import pyarrow as pa
import pytest

from certification.audit.history import audit as auditing
from tests.certification.audit.history.support import honest, with_books, written
from tests.support import spec

GAME = "casino-holdem"


@pytest.fixture
def tested(monkeypatch, tmp_path):
    """Audits some files, and gives the rounds that reach the fairness tests."""
    seen, fairness_of = [], auditing.fairness_of

    def watched(game, spool, *others):
        seen.append(pa.Table.from_batches(spool.blocks()))
        return fairness_of(game, spool, *others)

    def run(*files, game=GAME):
        paths = [
            Path(written(rows, tmp_path / f"{number}.csv")) for number, rows in enumerate(files)
        ]
        auditing.audit(spec(game), paths, auditing.Options(solve=False))
        return seen.pop()

    monkeypatch.setattr(auditing, "fairness_of", watched)
    return run


def test_a_history_with_nothing_in_those_columns_does_not_carry_them(tested):
    rows = [row | {"deal_id": "n/a", "table_id": ""} for row in honest(GAME, 6)]
    assert {"deal_id", "table"}.isdisjoint(tested(rows).schema.names)


def test_any_file_may_be_the_only_one_with_them(tested):
    rows = honest(GAME, 6)
    live = [row | {"Deal ID": f" {row['round_id']}.0", "Table ID": "A"} for row in rows[2:4]]
    rounds = tested(rows[:2], live, rows[4:])
    assert rounds["deal_id"].to_pylist() == ["", "", "3", "4", "", ""]
    assert rounds["table"].to_pylist() == [None, None, "A", "A", None, None]


def test_the_balances_reach_the_fairness_tests(tested):
    rows = with_books(honest("jacks-or-better", 6), spec("jacks-or-better"))
    assert tested(rows, game="jacks-or-better")["balances_minor"][0].as_py()[0] == 10_000_000


def test_a_starter_mapping_proposes_them(cardcert):
    rows = [
        {"Bet ID": row.pop("round_id"), "Game ID": f"G{at // 3}", "Table Name": "Salon 1", **row}
        for at, row in enumerate(honest(GAME, 12))
    ]
    said = cardcert("audit", GAME, written(rows)).err
    assert '"deal_id": "Game ID"' in said
    assert '"table_id": "Table Name"' in said
