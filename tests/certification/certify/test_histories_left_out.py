"""A history is recorded by its hash, and a column that was not read is written nowhere."""

import hashlib
import json
import os
import threading
from pathlib import Path

import openpyxl
import pytest

from tests.certification.audit.history.support import honest, written
from tests.leaks import files_holding

pytestmark = pytest.mark.slow

GAME, MARKER = "jacks-or-better", "private.example"


def with_addresses():
    rows = honest(GAME)
    rows[3]["paid"] = "99"
    rows[5]["paid"] = "unknown"
    return [
        {"login": f"first{at}@{MARKER}"} | row | {"email": f"last{at}@{MARKER}"}
        for at, row in enumerate(rows)
    ]


def as_ragged_text(rows):
    """With a row too long, one too short, and a quote that is left open."""
    lines = Path(written(rows)).read_text().splitlines()
    lines[10] += f",extra@{MARKER}"
    lines[20] = lines[20].partition(",")[0]
    lines[50] = lines[50].replace(",", ',"', 1)
    Path("history.csv").write_text("\n".join(lines))
    return "history.csv"


def as_json_lines(rows):
    """With a line that is cut short."""
    lines = [json.dumps(row | {"profile": {"contact": row["email"]}}) for row in rows]
    lines[10] = lines[10][:-3]
    Path("history.jsonl").write_text("\n".join(lines))
    return "history.jsonl"


def as_workbook(rows):
    book = openpyxl.Workbook()
    for cells in [list(rows[0]), *(list(row.values()) for row in rows)]:
        book.active.append(cells)
    book.save("history.xlsx")
    return "history.xlsx"


def certified(cardcert, *options):
    return cardcert("certify", GAME, "--quick", "--out=out/report", "--json", *options)


def identity_of(name):
    content = Path(name).read_bytes()
    return {"name": name, "bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}


@pytest.mark.parametrize("saved", [written, as_ragged_text, as_json_lines, as_workbook])
def test_a_column_that_was_not_read_is_written_nowhere(cardcert, saved, tmp_path):
    rows = with_addresses()
    name = saved(rows)
    runs = [certified(cardcert, "--history", tmp_path / name)]
    for at in (3, 5):
        outputs = [f"--out=out/{at}.csv", f"--pdf=out/{at}.pdf", "--round", rows[at]["round_id"]]
        runs.append(cardcert("audit", GAME, name, "--json", *outputs))
    assert [run.code for run in runs] == [1, 1, 1]
    assert not any(MARKER in run.out + run.err for run in runs)
    assert files_holding(MARKER, "out") == files_holding(str(tmp_path), "out") == []

    assert runs[0].json["games"][0]["audit"]["files"] == [identity_of(name)]
    assert cardcert("verify", "out/report").code == 0


def test_section_1_names_a_history_that_is_not_in_the_folder(cardcert):
    name = written(with_addresses())
    certified(cardcert, "--history", name)
    row = "Hand histories File Bytes SHA-256 {name} {bytes:,} {sha256}".format(**identity_of(name))
    assert files_holding(row, "out") == ["report/report.pdf"]


def test_a_history_is_copied_only_when_asked_and_the_copy_is_not_lost(cardcert):
    name = written(with_addresses())
    results = certified(cardcert, "--history", name, "--keep-histories").json
    assert files_holding(MARKER, "out") == ["report/inputs/history.csv"]
    assert {"--keep-histories", "--history=inputs/history.csv"} <= set(results["command"])

    again = ["--history=out/report/inputs/history.csv", "--overwrite"]
    assert "would be deleted" in certified(cardcert, *again).err
    assert certified(cardcert, *again, "--keep-histories").code == 1
    assert Path("out/report/inputs/history.csv").read_bytes() == Path(name).read_bytes()


def test_a_pipe_and_files_of_one_name_are_told_apart_and_not_copied(cardcert):
    rows = with_addresses()
    for month in ("january", "february", "march"):
        Path(month).mkdir()
    written(rows[:20], "january/h.csv")
    written(rows[20:40], "february/h.csv")
    os.mkfifo("march/h.csv")
    threading.Thread(target=written, args=(rows[40:], "march/h.csv"), daemon=True).start()
    options = [f"--history={month}/h.csv" for month in ("march", "january", "february")]
    audit = certified(cardcert, *options).json["games"][0]["audit"]
    assert [file["name"] for file in audit["files"]] == ["h.csv", "_h.csv", "__h.csv"]
    assert (audit["rounds"], files_holding(MARKER, "out")) == (60, [])
