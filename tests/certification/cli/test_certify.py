import json
import re
import shlex
from pathlib import Path

import pytest
from pypdf import PdfReader

from tests.support import saved, sound_document, spec


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())


def verdicts(results, game):
    return {x["id"]: x["verdict"] for x in results["findings"] if x["game"] == game}


def test_with_no_arguments_both_games_fail_and_the_report_says_why(cardcert, showdowns):
    run = cardcert("certify")
    assert run.code == 0
    assert "Writing the report" in run.err
    assert "Verdict: FAIL" in run.out

    results = json.loads(Path("cardcert-report/results.json").read_bytes())
    assert results["verdict"] == "fail"
    assert not results["seed_chosen_by_user"]
    assert all(x["remedy"] for x in results["findings"] if x["verdict"] == "fail")
    for game in ("wild-five", "deuces-wild"):
        found = verdicts(results, game)
        assert found["scenarios.result"] == found["scenarios.coverage"] == "pass"
        assert found["log.replay"] == "pass"
        assert found["supplier.game"] == "not_assessed"

    report = text_of("cardcert-report/report.pdf")
    for words in ("Wild 7 returns 54.03%", "double returns 105.88%", "pay table is missing"):
        assert words in run.out
        assert words in report
    assert results["games"][0]["spec"]["sha256"] in report
    assert "End of report" in report


def test_with_no_transcribed_defects_both_games_still_fail(cardcert):
    names = ("wild-five", "deuces-wild")
    files = [saved(spec(x).document() | {"defects": []}, Path(f"{x}.json")) for x in names]
    run = cardcert("certify", *files, "--quick", "--strict", "--json")
    assert run.code == 1
    assert verdicts(run.json, "wild-five")["rtp.minimum.wild_7"] == "fail"
    deuces = verdicts(run.json, "deuces-wild")
    assert deuces["rtp.double"] == deuces["rules.pays_stated"] == "fail"


def test_a_sound_game_passes_with_its_scope_but_never_under_quick(cardcert):
    file = saved(sound_document(), Path("sound.json"))
    run = cardcert("certify", file, "--strict", "--seed", "sound")
    assert run.code == 0
    assert re.search(r"Verdict: PASS \(\d+ checks passed, .* \d+ not assessed\)", run.out)
    assert cardcert("certify", file, "--strict", "--quick", "--out", "quick").code == 3


def test_the_report_s_own_command_repeats_the_run_byte_for_byte(cardcert, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    cardcert("certify", "deuces-wild", "--quick", "--seed", "it's", "--pay", "flush=2")
    monkeypatch.chdir("cardcert-report")
    command = re.search("cardcert (certify .* --out again)", text_of("report.pdf"))[1]
    assert cardcert(*shlex.split(command)).code == 0
    again = list(Path("again").iterdir())
    assert len(again) >= 4
    for file in again:
        assert file.read_bytes() == Path(file.name).read_bytes(), file.name


def test_overrides_are_recorded_and_their_scenarios_labelled(cardcert):
    changes = "--set", "double_tie=push", "--pay", "four_of_a_kind=5"
    results = cardcert("certify", "deuces-wild", "--quick", "--json", *changes).json
    (game,) = results["games"]
    assert game["spec"]["overrides"] == {"base.four_of_a_kind": 5, "double_tie": "push"}
    assert verdicts(results, "deuces-wild")["scenarios.result"] == "pass"
    assert "checked against edited base.four_of_a_kind=5" in text_of("cardcert-report/report.pdf")


def test_a_user_s_text_stays_text(cardcert):
    title = '<b>Ω & <img src="x"/> [red]Жокер[/red] 牌'
    document = sound_document() | {"title": title}
    document["rules"][0]["text"] = "W" * 1000
    run = cardcert("certify", saved(document, Path("odd.json")), "--quick")
    assert title in run.out
    assert title.replace("牌", "[U+724C]") in text_of("cardcert-report/report.pdf")


def test_a_second_run_leaves_the_first_alone_unless_asked(cardcert):
    first = cardcert("certify", "jacks-or-better", "--quick", "--json").json
    refused = cardcert("certify", "jacks-or-better", "--quick")
    assert (refused.code, refused.out) == (2, "")
    assert json.loads(Path("cardcert-report/results.json").read_bytes()) == first
    second = cardcert("certify", "jacks-or-better", "--quick", "--overwrite", "--json").json
    assert second["seed"] != first["seed"]


@pytest.mark.parametrize(
    "arguments", [["no-such-game"], ["--seed", ""], ["--set", "x=y"], ["--quick", "--all-readings"]]
)
def test_a_mistake_gets_one_message_and_writes_nothing(cardcert, arguments):
    run = cardcert("certify", *arguments)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert list(Path().iterdir()) == []
