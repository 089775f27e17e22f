import json

import pytest

from certification.certify.evidence.folder import evidence_folder
from specs.errors import InputError


def write(out, *names, overwrite=False, then=lambda: None):
    with evidence_folder(out, overwrite) as folder:
        for name in names:
            (folder / name).write_text("new")
        (folder / "results.json").write_text(json.dumps({"files": dict.fromkeys(names, "0" * 64)}))
        then()


def contents(out):
    return {path.name: path.read_text() for path in out.iterdir()}


def interrupt():
    raise KeyboardInterrupt


def test_earlier_evidence_is_not_overwritten_unasked(tmp_path):
    write(tmp_path, "report.pdf")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="--overwrite"):
        write(tmp_path, "other.pdf")
    assert contents(tmp_path) == before


def test_overwriting_replaces_the_evidence_and_keeps_the_user_s_files(tmp_path):
    write(tmp_path, "report.pdf", "old.log")
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, "report.pdf", overwrite=True)
    assert set(contents(tmp_path)) == {"report.pdf", "results.json", "notes.txt"}
    with pytest.raises(InputError, match="in the way"):
        write(tmp_path, "notes.txt", overwrite=True)
    assert contents(tmp_path)["notes.txt"] == "mine"


def test_a_report_that_was_signed_during_the_run_is_kept(tmp_path):
    signed = "%PDF-1.7 /ByteRange [0 1 2 3]"
    write(tmp_path, "report.pdf")
    report = tmp_path / "report.pdf"
    with pytest.raises(InputError, match="is signed"):
        write(tmp_path, "report.pdf", overwrite=True, then=lambda: report.write_text(signed))
    assert report.read_text() == signed


def test_a_folder_of_other_files_is_never_used(tmp_path):
    (tmp_path / "report.pdf").write_text("someone else's")
    with pytest.raises(InputError, match="not a finished cardcert run"):
        write(tmp_path, "report.pdf", overwrite=True)


def test_a_broken_run_leaves_things_as_they_were(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "new", "report.pdf", then=interrupt)
    assert contents(tmp_path) == {}
    write(tmp_path, "report.pdf")
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, "other.pdf", overwrite=True, then=interrupt)
    assert contents(tmp_path) == before


def test_a_second_run_into_one_folder_is_refused_and_the_first_goes_on(tmp_path):
    def second_run():
        with pytest.raises(InputError, match="Another run is writing"):
            write(tmp_path, "second.pdf", overwrite=True)

    write(tmp_path, "first.pdf", then=second_run)
    assert set(contents(tmp_path)) == {"first.pdf", "results.json"}


def test_what_a_killed_run_left_is_cleared_away(tmp_path):
    (tmp_path / ".unfinished-1").mkdir()
    (tmp_path / ".unfinished-1" / "report.pdf").touch()
    (tmp_path / ".cardcert.lock").touch()
    write(tmp_path, "report.pdf")
    assert set(contents(tmp_path)) == {"report.pdf", "results.json"}


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="is a file"):
        write(tmp_path / "file")
