"""The Python interface gives what the commands print, for the jobs that came with release 2."""

import json
from pathlib import Path

import pytest

from certification import api
from tests.certification.audit.history.support import honest, written
from tests.certification.conform.support import acme
from tests.support import ROOT


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def game():
    return api.load_spec("jacks-or-better")


def test_monitor(cardcert, game):
    Path("t.csv").write_text("period,stake,rounds,staked,paid\n2026-01,1,900000,900000,720000\n")
    printed = cardcert("monitor", "jacks-or-better", "t.csv", "--expected-rtp", 97.5, "--json").json
    assert api.monitor(game, "t.csv", expected_rtp=97.5) == printed
    assert printed["verdict"] == "fail"


def test_diff(cardcert, game):
    command = ["spec", "diff", "jacks-or-better", "jacks-or-better", "--pay", "flush=5", "--json"]
    changed = api.load_spec("jacks-or-better", pays={"flush": 5})
    assert api.diff(game, changed) == cardcert(*command).json != api.diff(game, game)


@pytest.mark.slow
def test_conform_keeps_its_files_and_replaces_none(cardcert):
    game = api.load_spec("deuces-wild")
    Path("s.json").write_text(json.dumps({"scenarios": spec_file("deuces-wild")["scenarios"][:2]}))
    options = ["--game", acme(), "--scenario", "s.json", "--seed", "s", "--json"]
    printed = cardcert("conform", "deuces-wild", *options).json
    assert api.conform(game, acme(), scenario="s.json", seed="s") == printed
    (transcript,) = api.conform(game, acme(), scenario="s.json", out="kept")["files"]
    assert Path(transcript).stat().st_size
    with pytest.raises(api.InputError, match="exists already"):
        api.conform(game, acme(), scenario="s.json", out="kept")


def spec_file(name):
    return json.loads(next(ROOT.glob(f"specs/*/{name}.json")).read_bytes())


@pytest.mark.slow
def test_certify_examines_a_supplier_s_files(game):
    rows = honest("jacks-or-better")
    rows[7]["paid"] = "123.45"
    Path("zeros.bin").write_bytes(bytes(200_000))
    results = api.certify(
        [game],
        "out",
        quick=True,
        histories=[written(rows)],
        keep_histories=True,
        rng_samples=["zeros.bin"],
        rng_format="bits",
    )
    failed = [x["id"] for x in results["findings"] if x["verdict"] == "fail"]
    assert {x.split(".")[0] for x in failed} >= {"history", "sample"}
    assert {"inputs/history.csv", "inputs/zeros.bin"} <= set(results["files"])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda game: api.monitor(game), "no file"),
        (lambda game: api.monitor(game, "t.csv", expected_rtp=0.96), "percentage"),
        (lambda game: api.diff(game, "deuces-wild"), "not a Spec"),
        (lambda game: api.conform(game, ["python", "adapter.py"]), "one string"),
        (lambda game: api.conform(game, "adapter", timeout=0), "more than 0 seconds"),
        (lambda game: api.conform(game, "adapter", rounds=-1), "0 or more"),
        (lambda game: api.certify([game], "out", histories="h.csv"), "a list of files"),
        (lambda game: api.certify([game], "out", rng_range="0-36"), "lowest and the highest"),
        (lambda game: api.certify([game], "out", rng_format="bytes"), "bits, decks or draws"),
    ],
)
def test_what_cannot_be_used_is_refused(call, words, game):
    with pytest.raises(api.InputError, match=words):
        call(game)
