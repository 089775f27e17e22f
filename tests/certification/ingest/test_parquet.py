import gzip
import hashlib
import io
import sys
import uuid
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from certification.ingest.rows import numeral
from certification.ingest.typed_cells import as_texts
from tests.certification.audit.history.support import (
    audited,
    honest,
    message_of,
    said,
    with_books,
    written,
)
from tests.support import spec

GAME = "deuces-wild"
AMOUNTS = ("price", "jackpot_meter", "win", "paid")
IN_CSV = {}
"""The result of the same table in CSV, which is audited only once."""
UUID = "123e4567-e89b-12d3-a456-426614174000"


def rows_with_a_fault():
    rows = honest(GAME)
    rows[20]["paid"] = "1234.10"
    return rows


def table_of(rows=None, **typed):
    """Each of `typed` gives a column's value from its text, and perhaps its type."""
    rows = rows or rows_with_a_fault()
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    for name, (value_of, kind) in typed.items():
        columns[name] = pa.array([value_of(x) if x else None for x in columns[name]], kind)
    return pa.table(columns)


def saved(table, name="history", **options):
    parquet.write_table(table, name, **options)
    return name


def amounts_as(value_of, kind):
    return table_of(**dict.fromkeys(AMOUNTS, (value_of, kind)))


def hands(text, card=str):
    return [list(map(card, hand.split())) for hand in text.split("|")]


def card_object(name):
    return {"rank": name[0], "suit": name[1]}


def assert_as_in_csv(cardcert, file, mapping=None):
    if not IN_CSV:
        IN_CSV.update(audited(cardcert, GAME, rows_with_a_fault()).json)
    expected = IN_CSV
    found = audited(cardcert, GAME, file, mapping=mapping).json
    for key in ("verdict", "scope", "rounds", "voids", "unreadable", "staked_minor", "paid_minor"):
        assert found[key] == expected[key]
    (fault,) = (x for x in found["findings"] if "round_id" in x)
    assert (fault["round_id"], fault["id"], fault["line"]) == ("21", "history.paid", 21)
    assert found["underpaid_minor"] == 0 < found["overpaid_minor"] == expected["overpaid_minor"]


TABLES = {
    "strings": table_of,
    "dictionaries": lambda: table_of(
        **dict.fromkeys(("status", "paid", "dealt"), (str, pa.dictionary(pa.int32(), pa.string())))
    ),
    "doubles": lambda: amounts_as(float, pa.float64()),
    "floats of 32 bits": lambda: amounts_as(float, pa.float32()),
    "decimals": lambda: amounts_as(Decimal, pa.decimal128(12, 3)),
    "long decimals": lambda: table_of(
        **dict.fromkeys((*AMOUNTS, "round_id", "hands"), (Decimal, pa.decimal128(38, 18)))
    ),
    "integers": lambda: table_of(round_id=(int, pa.int64()), hands=(int, pa.uint8())),
    "text as bytes": lambda: table_of(dealt=(str.encode, pa.binary())),
    "timestamps": lambda: table_of(time=(datetime.fromisoformat, pa.timestamp("ns", "Asia/Tokyo"))),
    "lists": lambda: table_of(
        dealt=(str.split, pa.list_(pa.string())),
        held=(str.split, pa.large_list(pa.string())),
        final=(hands, None),
        doubles=(lambda text: text.split("|"), None),
    ),
    "lists of objects": lambda: table_of(
        dealt=(lambda text: hands(text, card_object)[0], None),
        final=(lambda text: [{"cards": x, "win": 1} for x in hands(text, card_object)], None),
    ),
}


@pytest.mark.parametrize("way", TABLES)
def test_a_table_gives_the_same_result_as_in_csv(cardcert, way):
    assert_as_in_csv(cardcert, saved(TABLES[way](), row_group_size=7))


def test_fields_are_found_by_a_path_or_an_expression(cardcert):
    table, rows = table_of(), rows_with_a_fault()
    nested = {
        "bet": [{"coin": {"price": Decimal(x["price"])}, "currency": "GBP"} for x in rows],
        "extra": pa.array([{"cards": x["dealt"]} for x in rows], pa.map_(pa.string(), pa.string())),
        "money": [
            [{"type": "FEE", "amount": Decimal(7)}, {"type": "WIN", "amount": Decimal(x["paid"])}]
            for x in rows
        ],
    }
    table = table.drop_columns(["price", "dealt", "paid"])
    file = saved(pa.table(dict(zip(table.column_names, table.columns, strict=True)) | nested))
    paths = {"price": "bet.coin.price", "dealt": "extra.cards"}
    paths["paid"] = "money[?type=='WIN'].amount"
    assert_as_in_csv(cardcert, file, {"columns": paths})
    notes = audited(cardcert, GAME, file, mapping={"columns": paths}).json["notes"]
    assert "Took the currency from 'bet.currency'." in notes
    misspelt = audited(cardcert, GAME, file, mapping={"columns": paths | {"price": "bet.cost"}})
    assert misspelt.code == 2
    assert "has no column for price" in misspelt.out + misspelt.err


NOON = datetime(2026, 7, 1, 12, 0, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    ("values", "kind", "texts"),
    [
        ([0.1, 1234.56, None, -0.0], pa.float32(), ["0.1000", "1234.5600", "", "0"]),
        ([0.1 + 0.2, 1.25, 1.234, 1e15], None, ["0.3000", "1.2500", "1.2340", f"{10**15}"]),
        ([0.00000001, float("nan"), 1e300], None, ["1e-08", "nan", "1e+300"]),
        (map(Decimal, ("0", "100", "1e-9")), pa.decimal128(38, 18), ["0", "100", "0.000000001"]),
        ([Decimal(10**30)], pa.decimal128(38, 0), [f"{10**30}"]),
        ([True, False, None], None, ["true", "false", ""]),
        ([None], pa.null(), [""]),
        ([date(2026, 3, 14)], None, ["2026-03-14"]),
        ([NOON], pa.timestamp("s"), ["2026-07-01 12:00:05.000000"]),
        ([1_001], pa.timestamp("ns", "UTC"), ["1970-01-01 00:00:00.000001"]),
        ([NOON, None], pa.timestamp("ms", "-03:30"), ["2026-07-01 08:30:05.000000-03:30", ""]),
        ([NOON], pa.timestamp("us", "Europe/London"), ["2026-07-01 13:00:05.000000+01:00"]),
        ([uuid.UUID(UUID).bytes, None], pa.uuid(), [UUID, ""]),
        ([uuid.UUID(UUID).bytes, "A♠".encode(), b"\0\xff"], None, [UUID, "A♠", "00ff"]),
        ([["As", None], None, [], ["As Kd", "2c"]], None, ["As -", "", "", "As Kd|2c"]),
        ([[True, False]], None, ["true false"]),
    ],
)
def test_a_typed_cell_is_written_as_it_is_meant(values, kind, texts):
    assert as_texts(pa.array(list(values), kind)).to_pylist() == texts


def test_many_floats_are_written_as_a_few_are():
    draw = np.random.default_rng(1)
    numbers = draw.integers(-(10**6), 10**6, 3_000) * 10.0 ** draw.integers(-8, 12, 3_000)
    numbers = [*numbers.tolist(), 0.1 + 0.2, -0.0, float("inf"), float("nan"), 2.0**53]
    assert as_texts(pa.array(numbers)).to_pylist() == list(map(numeral, numbers))


def test_a_balance_that_32_bits_cannot_hold_accuses_nobody(cardcert):
    rows = with_books(honest(GAME), spec(GAME))
    balances = dict.fromkeys(
        ("balance_before", "balance_after"), (lambda text: float(text) + 900_000, pa.float32())
    )
    result = audited(cardcert, GAME, saved(table_of(rows, **balances))).json
    assert (result["verdict"], said(result, "fail")) == ("inconclusive", [])
    assert "too large for the 32-bit float" in str(result["findings"])


def test_an_empty_row_is_passed_over_unless_its_other_columns_could_hold_data(cardcert):
    rows = [row | {"memo": None} for row in honest(GAME)]
    rows.insert(5, dict.fromkeys(rows[0]))
    assert audited(cardcert, GAME, saved(table_of(rows))).json["verdict"] == "pass"
    rows[5]["memo"] = "61,5.00,As Ks Qs Js Ts,0.00"
    result = audited(cardcert, GAME, saved(table_of(rows))).json
    assert result["verdict"] == "inconclusive"
    assert "history, line 6" in message_of(result, "unreadable")


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_it_may_come_by_a_pipe_and_keeps_its_hash(cardcert, monkeypatch, packed):
    content = packed(Path(saved(table_of())).read_bytes())
    Path("history").write_bytes(content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    for name in ("history", "-"):
        result = audited(cardcert, GAME, name).json
        assert (result["rounds"], said(result, "fail")) == (60, ["paid"])
        assert result["files"][0]["sha256"] == hashlib.sha256(content).hexdigest()


def refusal(cardcert, name):
    run = cardcert("audit", GAME, name)
    assert run.code == 2
    return " ".join(run.err.split())


def test_a_file_that_is_cut_damaged_or_encrypted_is_refused(cardcert):
    file = Path(saved(table_of(), write_page_checksum=True, compression="none"))
    content = file.read_bytes()
    for changed, cause in (
        (content[:-100], "damaged or cut short"),
        (content.replace(b"complete", b"complite", 1), "damaged or cut short"),
        (b"pla_er".join(content.rsplit(b"\x06player", 1)).replace(b"pla_", b"\x06pla_"), "damaged"),
        (b"PARE" + content[4:-4] + b"PARE", "encrypted"),
    ):
        file.write_bytes(changed)
        assert cause in refusal(cardcert, file)


def test_broken_text_matters_only_in_a_column_that_is_wanted(cardcert):
    table, broken = table_of(), pa.array([b"\xff"] * 60).view(pa.string())
    assert_as_in_csv(cardcert, saved(table.append_column("memo", broken)))
    table = table.drop_columns("player").append_column("player", broken)
    assert "Invalid UTF8" in refusal(cardcert, saved(table))


def test_a_header_that_starts_like_parquet_is_text(cardcert):
    rows = [{"PARENT": "a"} | row for row in honest(GAME)]
    assert audited(cardcert, GAME, written(rows)).json["verdict"] == "pass"


def test_a_file_that_unpacks_too_far_is_refused(cardcert):
    def repeating(text, count):
        column = pa.DictionaryArray.from_arrays(np.zeros(count, np.int8), [text])
        table = pa.table(dict.fromkeys(honest(GAME)[0], column))
        return saved(table, store_schema=False, compression="zstd")

    assert "1,000 times its size" in refusal(cardcert, repeating("1" * 90_000, 20_000))
    assert "row 1: a field is longer" in refusal(cardcert, repeating("1" * 200_000, 20_000))
