"""Where a file could be read in two ways, the audit asks. It neither passes nor accuses."""

import json
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

from tests.certification.audit.history.support import audited, honest, message_of, without, written

GAME = "three-card-poker"
SIDE_BETS = ("pair_plus", "six_card_bonus")
STAKES = ("ante", "play", *SIDE_BETS)
TRANSACTIONS = {"type": "Type", "amount": "Amount", "stake": "BET", "win": "WIN"}


def renamed(rows, column, header):
    return [{header if x == column else x: cell for x, cell in row.items()} for row in rows]


def folder_of(*files):
    Path("days").mkdir()
    for number, rows in enumerate(files):
        written(rows, f"days/{number}.csv")
    return "days"


def saved(rows, form):
    if form == "parquet":
        parquet.write_table(pa.Table.from_pylist(rows), "history.parquet")
    elif form == "json":
        Path("history.json").write_text(json.dumps(rows))
    else:
        written(rows)
    return f"history.{form}"


def with_no_side_bet():
    rows = [x for x in honest(GAME, 300) if not any(Decimal(x[bet] or 0) for bet in SIDE_BETS)]
    assert len(rows) > 30
    return [row | {"round_id": str(n)} for n, row in enumerate(without(rows, *SIDE_BETS), start=1)]


@pytest.mark.parametrize("form", ["csv", "json", "parquet"])
@pytest.mark.parametrize("header", ["pair_plus_bet", "PP", "extra"])
def test_an_unused_column_that_could_be_a_side_bet_is_asked_about(cardcert, header, form):
    file = saved(renamed(honest(GAME), "pair_plus", header), form)
    run = audited(cardcert, GAME, file)
    assert run.code == 2
    assert f'{{"pair_plus": "{header}"}}' in " ".join(run.err.split())
    assert audited(cardcert, GAME, file, mapping={"columns": {"pair_plus": header}}).code == 0
    assert audited(cardcert, GAME, file, mapping={"constants": {"pair_plus": 0}}).code == 1


def test_a_side_bet_that_is_rare_and_never_paid_does_not_pass(cardcert):
    rows = [row | {"more": {"stake": "0.00"}} for row in with_no_side_bet()]
    assert audited(cardcert, GAME, saved(rows, "json")).code == 0
    rows[-1]["more"] = {"stake": "5.00"}
    for form in ("json", "parquet"):
        run = audited(cardcert, GAME, saved(rows, form))
        assert (run.code, "'more.stake'" in run.err) == (2, True)


@pytest.mark.parametrize("step", [1, -1])
def test_a_side_bet_that_only_some_files_have_is_asked_about(cardcert, step):
    rows = with_no_side_bet()
    days = folder_of(*[rows[:15], [x | {"pair_plus": "0.00"} for x in rows[15:]]][::step])
    run = audited(cardcert, GAME, days)
    assert (run.code, "Pair Plus" in " ".join(run.err.split())) == (2, True)
    assert audited(cardcert, GAME, days, mapping={"constants": {"pair_plus": 0}}).code == 0


def test_one_mapping_serves_files_from_before_and_after_a_side_bet_was_renamed(cardcert):
    rows = honest(GAME)
    days = folder_of(rows[:30], renamed(rows[30:], "pair_plus", "PP"))
    run = audited(cardcert, GAME, days, mapping={"columns": {"pair_plus": "PP"}})
    assert (run.code, run.json["rounds"]) == (0, 60)


def test_ordinary_extra_columns_are_no_side_bets(cardcert):
    rows = with_no_side_bet()
    for n, row in enumerate(rows):
        row |= {"table_id": n % 4 * 5, "seat": n % 7, "is_mobile": n % 2, "device": "web"}
        row |= {"tax": "0.00", "fx_rate": "1.0000", "seconds": 9 + n % 30, "back": row["paid"]}
        row |= {"total_bet": Decimal(row["ante"]) + Decimal(row["play"] or 0), "bonus_id": n * 7}
    assert audited(cardcert, GAME, rows).code == 0


@pytest.mark.parametrize(
    ("game", "cell", "words"),
    [
        (GAME, "{:.0f}".format, {"0": 0, "1": 1}),
        ("ultimate-texas-holdem", "{:.1f}".format, {f"{n}.0": n for n in range(5)}),
        ("caribbean-stud", lambda times: str(int(times > 0)), {"0": 0, "1": 2}),
    ],
)
def test_a_raise_given_as_a_multiple_or_a_flag_is_a_question(cardcert, game, cell, words):
    rows = honest(game)
    column = "play" if "play" in rows[0] else "raise"
    for row in rows:
        row[column] = cell(Decimal(row[column] or 0) / Decimal(row["ante"]))
    run = audited(cardcert, game, rows)
    assert run.json["verdict"] == "inconclusive"
    assert json.dumps({column: words}) in message_of(run.json, "mapping")
    assert audited(cardcert, game, rows, mapping={"words": {column: words}}).code == 0
    assert audited(cardcert, game, rows, mapping={"words": {column: {}}}).code == 1


def test_a_few_illegal_raises_among_true_amounts_still_fail(cardcert):
    rows = honest(GAME)
    for row in [x for x in rows if Decimal(x["play"] or 0) > 1][:4]:
        row["play"] = "1.00"
    assert audited(cardcert, GAME, rows).code == 1


def transactions():
    """With the place of a win in the middle of them."""
    rows = []
    for row in (x for x in honest(GAME) if x["status"] == "complete"):
        (cells,) = without([row | {"round_id": f"r{hash(len(rows) / 7):x}"}], "paid")
        staked = sum(Decimal(row[x] or 0) for x in STAKES)
        rows.append(cells | {"Type": "BET", "Amount": staked, "txn": len(rows)})
        if Decimal(row["paid"]):
            rows.append(cells | {"Type": "WIN", "Amount": row["paid"], "txn": len(rows)})
    return rows, next(at for at, row in enumerate(rows) if at > 40 and row["Type"] == "WIN")


def verdict_of(cardcert, file, **more):
    mapping = {"transactions": TRANSACTIONS | more}
    return audited(cardcert, GAME, file, mapping=mapping).json["verdict"]


def test_a_win_that_is_credited_again_in_the_next_file_is_no_copy(cardcert):
    rows, win = transactions()
    first, second = rows[: win + 1], [rows[win] | {"txn": 999}, *rows[win + 1 :]]
    days = folder_of(first, second)
    assert verdict_of(cardcert, first + second) == "fail"
    assert verdict_of(cardcert, days) == "inconclusive"
    assert verdict_of(cardcert, days, id="txn") == "fail"
    assert verdict_of(cardcert, days, id="") == "pass"


def test_one_row_excuses_only_one_copy_in_another_file(cardcert):
    rows, win = transactions()
    days = folder_of(rows[: win + 1], [rows[win], *rows[win:]])
    assert verdict_of(cardcert, days) == "inconclusive"


def test_exports_that_overlap_pass_though_each_has_its_own_stamp(cardcert):
    rows, win = transactions()
    first = [row | {"exported": "Monday"} for row in rows[: win + 1]]
    days = folder_of(first, [row | {"exported": "Tuesday"} for row in rows[win - 9 :]])
    assert verdict_of(cardcert, days) == verdict_of(cardcert, days, id="txn") == "pass"


@pytest.mark.parametrize("form", ["csv", "json", "parquet"])
def test_two_headers_for_one_column_are_both_offered(cardcert, form):
    file = saved([row | {"PAID": "0.00"} for row in honest(GAME)], form)
    said = " ".join(audited(cardcert, GAME, file).err.split())
    assert '"columns": {"paid": "paid"} or "columns": {"paid": "PAID"}' in said
    assert audited(cardcert, GAME, file, mapping={"columns": {"paid": "paid"}}).code == 0
    assert audited(cardcert, GAME, file, mapping={"columns": {"paid": "PAID"}}).code == 1


@pytest.mark.parametrize(("lost", "verdict"), [(0, "pass"), (3, "fail")])
def test_a_part_with_no_rows_is_passed_over_and_excuses_no_gap(cardcert, lost, verdict):
    rows = honest(GAME)
    days = folder_of(rows[:30], rows[30 + lost :])
    Path(days, "none.csv").write_text(",".join(rows[0]) + "\n")
    parquet.write_table(pa.Table.from_pylist(rows).slice(0, 0), Path(days, "none.parquet"))
    result = audited(cardcert, GAME, days).json
    assert result["verdict"] == verdict
    assert any("none.csv" in note and "none.parquet" in note for note in result["notes"])
