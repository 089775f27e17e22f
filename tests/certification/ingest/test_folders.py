"""Folders and zip files: every file in one is read, or is accounted for."""

import gzip
import hashlib
import io
import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from certification.audit.history.reading import HistoryFiles
from certification.certify.supplied import Inputs, Supplied
from certification.core.scratch import scratch_space
from certification.core.workers import Workers
from certification.ingest import archives, folders
from certification.ingest.mapping import Mapping
from tests.certification.audit.history.support import (
    audited,
    honest,
    message_of,
    said,
    without,
    written,
)
from tests.support import spec

GAME = "deuces-wild"


def as_csv(rows):
    return Path(written(rows, "scratch.csv")).read_bytes()


def as_parquet(rows):
    parquet.write_table(pa.Table.from_pylist(rows), content := io.BytesIO())
    return content.getvalue()


def as_workbook(rows):
    book = openpyxl.Workbook()
    for cells in (rows[0], *(row.values() for row in rows)):
        book.active.append(list(cells))
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def a_folder(files):
    shutil.rmtree("march", ignore_errors=True)
    for name, content in files.items():
        (path := Path("march", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return "march"


def a_zip(files):
    Path("march").write_bytes(zipped(files))
    return "march"


EITHER = pytest.mark.parametrize("given", [a_folder, a_zip])


def of_every_kind(rows):
    return {
        "day-1/part.csv": as_csv(rows[:10]),
        "day-2/part.csv": gzip.compress(as_csv(rows[10:20])),
        "day-9.xlsx": as_workbook(rows[20:30]),
        "Day-10.json": json.dumps(rows[30:40]).encode(),
        "day-11/part.csv": as_parquet(rows[40:]),
    }


def refusal(cardcert, *arguments):
    run = cardcert("audit", GAME, *arguments)
    assert run.code == 2
    return " ".join(run.err.split())


@EITHER
def test_files_of_every_kind_are_one_history_in_their_natural_order(cardcert, given):
    rows = honest(GAME)
    rows[12]["paid"] = "1234.50"
    files = of_every_kind(rows)
    result = audited(cardcert, GAME, given(dict(sorted(files.items())))).json
    assert (result["rounds"], said(result, "fail"), result["unreadable"]) == (60, ["paid"], 0)
    assert [(x["name"], x["sha256"]) for x in result["files"]] == [
        (f"march/{name}", hashlib.sha256(content).hexdigest()) for name, content in files.items()
    ]
    assert "march/day-2/part.csv" in str(result["causes"])


def test_files_of_one_name_are_told_apart_when_they_are_given_one_by_one(cardcert):
    a_folder({"a/part.csv": as_csv(honest(GAME)[:30]), "b/part.csv": as_csv(honest(GAME)[30:])})
    result = audited(cardcert, GAME, "march/a/part.csv", "march/b/part.csv").json
    assert [x["name"] for x in result["files"]] == ["a/part.csv", "b/part.csv"]


@EITHER
@pytest.mark.parametrize("content", [b"Exported by the night shift.\n", b"%PDF-\0\0\1\2", b""])
def test_a_file_of_no_rounds_is_a_question_until_it_is_left_out(cardcert, given, content):
    path = given({"day-1.csv": as_csv(honest(GAME)), "notes/readme.txt": content})
    result = audited(cardcert, GAME, path).json
    assert result["verdict"] == "inconclusive"
    assert "march/notes/readme.txt" in message_of(result, "unreadable")
    for name in ("readme.txt", "notes", "notes/*.txt"):
        result = audited(cardcert, GAME, path, mapping={"leave_out": [name]}).json
        assert result["verdict"] == "pass"
        assert "Left out march/notes" in str(result["notes"])


def test_a_day_under_other_headers_is_not_taken_for_a_gap(cardcert):
    rows = honest(GAME)
    renamed = [{f"x_{name}": cell for name, cell in row.items()} for row in rows[20:40]]
    files = {"1.csv": as_csv(rows[:20]), "2.csv": as_csv(renamed), "3.csv": as_csv(rows[40:])}
    assert audited(cardcert, GAME, a_folder(files)).json["verdict"] == "inconclusive"
    del files["2.csv"]
    assert "gap" in said(audited(cardcert, GAME, a_folder(files)).json, "fail")


def test_a_later_file_of_another_shape_is_refused_too(cardcert):
    rows = honest(GAME, 400)
    in_pence = [row | {"price": str(round(float(row["price"]) * 100))} for row in rows[60:]]
    files = {"1.csv": as_csv(rows[:60]), "2.csv": as_csv(in_pence)}
    assert "march/2.csv seems to count in pence" in refusal(cardcert, a_folder(files))


def test_where_no_file_can_be_read_a_mapping_is_offered(cardcert):
    files = {"a.txt": b"", "b.csv": as_csv(without(honest(GAME), "paid"))}
    assert "march/b.csv has no column for paid" in refusal(cardcert, a_folder(files))


@EITHER
def test_bookkeeping_is_passed_over_in_one_note_unless_it_holds_rounds(cardcert, given):
    rows = honest(GAME)
    files = {f".part-{number}.crc": b"crc\0\0\0\2\0" for number in range(30)}
    files |= {"_SUCCESS": b"", "__MACOSX/._part": b"\0\5\x16\7\0\2", "part": as_csv(rows[:50])}
    rows[55]["paid"] = "1234.50"
    result = audited(cardcert, GAME, given(files | {"rest.crc": as_csv(rows[50:])})).json
    assert (result["rounds"], said(result, "fail"), said(result, "inconclusive")) == (
        (60, ["paid"], [])
    )
    (note,) = (x for x in result["notes"] if x.startswith("Passed over as no data"))
    assert note.endswith("and 28 more.")


def test_what_holds_for_many_files_is_said_once(cardcert):
    files = {
        f"{number}.csv": b"Daily export\n" * (1 + number % 2) + as_csv([row | {"site": "a"}])
        for number, row in enumerate(honest(GAME)[:20])
    }
    names = "march/0.csv, march/1.csv, march/2.csv and 17 more"
    assert audited(cardcert, GAME, a_folder(files)).json["notes"] == [
        f"{names}: Passed over 30 lines of titles or notes in all.",
        f"{names}: Columns not used: site.",
    ]


def test_a_fault_of_many_files_is_not_told_for_each(cardcert):
    rows = enumerate(honest(GAME)[:20])
    files = {f"{number}.csv": b"1,2,3\n" + as_csv([row]) for number, row in rows}
    findings = audited(cardcert, GAME, a_folder(files)).json["findings"]
    messages = [x["message"] for x in findings if x["id"] == "history.unreadable"]
    assert len(messages) == 4
    assert messages[-1].endswith("17 rows went unjudged, starting at march/3.csv, line 1.")


def test_a_code_fence_is_no_row_and_an_accent_may_be_stored_apart(cardcert):
    text = as_csv(honest(GAME)).decode().replace("paid", "paye\u0301", 1)
    Path("pasted").write_text(f"```csv\n{text}```\n", encoding="utf-8")
    result = audited(cardcert, GAME, "pasted", mapping={"columns": {"paid": "pay\u00e9"}}).json
    assert (result["verdict"], result["rounds"]) == ("pass", 60)


def test_a_folder_s_name_may_give_a_column(cardcert):
    rows = honest(GAME)
    files = {"currency=GBP/a": as_parquet(rows[:50]), "currency=SEK/a": as_parquet(rows[50:])}
    result = audited(cardcert, GAME, a_folder(files)).json
    assert result["verdict"] == "inconclusive"
    assert "SEK" in message_of(result, "currency")


def test_no_output_replaces_a_file_in_the_folder(cardcert):
    a_folder({"deep/day-1.csv": (content := as_csv(honest(GAME)))})
    assert "is the input" in refusal(cardcert, "march", "--out=march/deep/day-1.csv", "--overwrite")
    assert Path("march/deep/day-1.csv").read_bytes() == content


def test_progress_is_over_all_the_bytes_and_a_pipe_can_be_read_again(cardcert, monkeypatch):
    files, told = of_every_kind(honest(GAME)), []
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(zipped(files))))
    with scratch_space() as scratch:
        paths = [Path(a_folder(files))]
        history = HistoryFiles(spec(GAME), paths, Mapping(), (), scratch, lambda *x: told.append(x))
        assert sum(len(batch) for _, batch in history.read()) == 60
        sizes = list(map(len, files.values()))
        assert told == [("Auditing", sum(sizes[: at + 1]), sum(sizes)) for at in range(5)]

        piped = HistoryFiles(spec(GAME), [Path("-")], Mapping(), (), scratch, lambda *x: None)
        assert sum(len(batch) for _, batch in piped.read()) == 60
        again = [batch for _, batch in piped.again(Mapping(constants={"currency": "GBP"}))]
        assert [x for batch in again for x in batch.column("currency").to_pylist()] == ["GBP"] * 60


def with_a_header_changed(content, offset, value):
    """In the central directory's last entry."""
    at = content.rindex(b"PK\1\2") + offset
    return content[:at] + value + content[at + len(value) :]


def test_a_zip_file_past_a_limit_is_refused_for_its_cause(cardcert, monkeypatch):
    rounds = as_csv(honest(GAME))
    two, stored = zipped({"a": rounds, "b": rounds}), zipped({"a": rounds}, zipfile.ZIP_STORED)
    blank_lines = gzip.compress(rounds + b"\n" * 2**23)
    monkeypatch.setattr(archives, "MAX_FILES", 20)
    monkeypatch.setattr("certification.ingest.source.UNPACKED_FREELY_BYTES", 10_000_000)
    for content, cause in (
        (zipped({"a": b"\n" * 11_000_000}), "200 times its size"),
        (zipped({"a": blank_lines, "b": blank_lines}), "march unpacks to more than the limit"),
        (zipped(dict.fromkeys("abcdefghijklmnopqrstu", b"")), "files and folders"),
        (zipped({"a": rounds, "inner": two}), "march/inner is a zip file within a zip file"),
        (with_a_header_changed(two, 8, b"\1"), "march/b is encrypted"),
        (with_a_header_changed(two, 42, bytes(4)), "entries overlap"),
        (zipped({"a": rounds}, zipfile.ZIP_BZIP2), "not packed by Deflate"),
        (stored.replace(b"complete", b"complite", 1), "march/a is damaged"),
        (two[:-30], "damaged or cut short"),
        (zipped({}), "no file of rounds"),
    ):
        Path("march").write_bytes(content)
        assert cause in refusal(cardcert, "march")


def test_a_member_is_never_written_under_its_own_name(cardcert):
    Path("in").mkdir()
    Path("in/march").write_bytes(zipped({"../escaped.parquet": as_parquet(honest(GAME))}))
    assert audited(cardcert, GAME, "in/march").json["rounds"] == 60
    assert not list(Path().rglob("escaped*"))


def test_a_folder_that_never_ends_is_refused(cardcert, monkeypatch):
    a_folder({"days/1.csv": as_csv(honest(GAME))})
    odd = Path("march/days/odd")
    for make, cause in (
        (lambda: odd.symlink_to(".."), "a link to a folder that it is in"),
        (lambda: odd.symlink_to("odd"), "a link that leads to none"),
        (lambda: os.mkfifo(odd), "no ordinary file"),
    ):
        make()
        assert cause in refusal(cardcert, "march")
        odd.unlink()
    odd.mkdir()
    assert "Passed over as no data: march/days/odd/." in audited(cardcert, GAME, "march").out
    monkeypatch.setattr(folders, "MAX_FILES", 2)
    assert "the limit of 2 files" in refusal(cardcert, "march")


@pytest.mark.slow
@pytest.mark.parametrize("keep_histories", [False, True])
def test_a_certification_takes_a_folder(cardcert, keep_histories):
    files = of_every_kind(honest(GAME))
    (evidence := Path("evidence")).mkdir()
    supplied = Supplied({GAME: spec(GAME)}, evidence, Workers(1), lambda *progress: None)
    histories = [Path(a_folder(files))]
    supplied.examine(Inputs(histories, keep_histories=keep_histories), use_cache=True, solve=False)
    audit = supplied.audits[GAME]
    assert (audit.rounds, [x.name for x in audit.files]) == (60, [f"march/{x}" for x in files])
    assert (evidence / "inputs/march/day-1/part.csv").exists() == keep_histories
