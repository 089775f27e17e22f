"""What an audit says that its unused columns could be used for."""

import json
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from certification.audit.history.reading import HistoryFiles
from certification.certify.selftest.rows import history_rows
from certification.core.progress import quietly
from certification.core.scratch import scratch_space
from certification.ingest.mapping import Mapping
from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.live_tables import LiveTables, live_rounds
from tests.certification.audit.history.support import audited, message_of, said, written
from tests.support import spec

GAME = "three-card-poker"
WORTH = ["site", "device", "VIP level", "bonus"]


def rows_of(rounds):
    header, *rows = history_rows(exports.dealer_of(GAME).layout, rounds)
    return [dict(zip(header, row, strict=True)) for row in rows]


def with_other_columns(rows):
    """The rows are sorted by site, and a bonus is rare."""
    chance = random.Random(1)
    for at, row in enumerate(rows):
        row["site"] = "north" if at < len(rows) * 0.7 else "south"
        row["device"] = chance.choice(["phone", "desktop", "tablet"])
        row["VIP level"] = str(chance.randrange(5))
        row["bonus"] = f"{chance.random() * 50 * (at % 40 == 39):.2f}"
        row["game"] = "3CP"
        row["uuid"] = f"{chance.getrandbits(64):x}"
        row["SessionID"] = str(chance.randrange(200))
        row["ticket"] = str(chance.randrange(10**9))
        row["row"] = str(at)
        row["outcome"] = "lost" if row["paid"] == "0.00" else "won"
    return rows


def live_rows(count=300):
    rounds = live_rounds(GAME, count, "unused", LiveTables(own_seats=True, shows_folds=False))
    rows = with_other_columns(rows_of(rounds))
    tables = rounds.batch["table"].to_pylist()
    for row, table, deal in zip(rows, tables, rounds.deal_id.to_pylist(), strict=True):
        row |= {"studio": table, "game_no": deal}
    return rows


def saved(rows, path):
    if path.suffix == ".csv":
        written(rows, path)
    elif path.suffix == ".json":
        path.write_text(json.dumps(rows))
    elif path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    else:
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for at, cells in enumerate([rows[0].keys(), *(row.values() for row in rows)]):
                sheet.write_row(at, 0, list(cells))
    return path


def unused_in(*paths):
    with scratch_space() as scratch:
        files = HistoryFiles(spec(GAME), paths, Mapping(), (), scratch, quietly)
        list(files.read())
        return files.unused


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet", "xlsx"])
def test_every_reader_shows_what_its_unused_columns_hold(suffix, tmp_path):
    rows = live_rows(400)
    unused = unused_in(*(saved(rows[x : x + 280], tmp_path / f"{x}.{suffix}") for x in (0, 280)))
    assert unused.worth_testing_by() == [*WORTH, "studio"]
    assert unused.likeliest_deal_id() == "game_no"


def test_no_column_fits_the_deals_of_rounds_that_share_nothing(tmp_path):
    rows = with_other_columns(rows_of(exports.dealt(GAME, 3_000)))
    unused = unused_in(saved(rows, tmp_path / "history.csv"))
    assert (unused.worth_testing_by(), unused.likeliest_deal_id()) == (WORTH, None)


def test_the_question_names_the_column_and_mapping_it_gives_a_pass(cardcert):
    asked = audited(cardcert, GAME, live_rows()).json
    assert (said(asked, "inconclusive"), said(asked, "fail")) == (["deal_id"], [])
    assert '{"deal_id": "game_no"}' in message_of(asked, "deal_id")
    answered = audited(cardcert, GAME, "history.csv", mapping={"columns": {"deal_id": "game_no"}})
    assert answered.json["verdict"] == "pass"
    assert "shared_cards" in said(answered.json, "pass")


@pytest.mark.slow
def test_the_output_names_those_that_were_not_given_to_by(cardcert):
    rows = with_other_columns(rows_of(exports.dealt(GAME, 1_100)))
    out = cardcert("audit", GAME, Path(written(rows)), "--by", "device").out
    assert "in case the deal depends on them: site, VIP level and bonus." in out
