"""Round ids: what they prove, and what they do not."""

import json
from pathlib import Path

import pytest

from tests.certification.audit.history.support import (
    AWKWARD,
    audited,
    failures,
    honest,
    message_of,
    said,
    without,
    written,
)


def test_a_series_that_is_shared_is_one_finding_with_the_option_that_settles_it(cardcert):
    file = AWKWARD / "ids-shared-with-other-games.csv"
    result = audited(cardcert, "deuces-wild-amended", file).json
    assert (said(result, "fail"), said(result, "inconclusive")) == ([], ["gap"])
    assert "--extract" in message_of(result, "gap")
    run = audited(cardcert, "deuces-wild-amended", file, "--extract")
    assert (run.code, "--extract" in run.out) == (0, False)


@pytest.mark.parametrize(("lost", "gaps"), [(slice(30, 50), 1), (slice(2, 82, 4), 20)])
def test_twenty_rounds_missing_from_an_unbroken_series_fail(cardcert, lost, gaps):
    rows = honest("deuces-wild", 100)
    del rows[lost]
    assert said(audited(cardcert, "deuces-wild", rows).json, "fail") == ["gap"] * gaps


def test_a_count_after_a_date_may_start_again_each_day(cardcert):
    rows = honest("deuces-wild")
    for at, row in enumerate(rows):
        row["round_id"] = f"202603{14 + at // 20}{at % 20 + 1:05}"
    assert audited(cardcert, "deuces-wild", rows).code == 0
    for lost in (20, 25):
        result = audited(cardcert, "deuces-wild", rows[:lost] + rows[lost + 1 :]).json
        assert said(result, "fail") == ["gap"]


def test_many_rows_that_cannot_be_read_do_not_make_a_series_look_shared(cardcert):
    rows = honest("wild-five")
    for row in rows[1::2]:
        row["paid"] = "?"
    assert set(said(audited(cardcert, "wild-five", rows).json, "inconclusive")) == {"unreadable"}


@pytest.mark.slow
def test_exports_that_overlap_are_merged_whatever_their_formats(cardcert):
    rows = honest("deuces-wild")
    rows[30]["paid"] = "777.00"
    whole = audited(cardcert, "deuces-wild", rows).json
    Path("late.json").write_text(json.dumps([x | {"paid": float(x["paid"])} for x in rows[20:]]))
    files = written(rows[:40], "early.csv"), written(rows[25:35], "middle.csv")
    result = audited(cardcert, "deuces-wild", "late.json", *files).json
    assert result["notes"] == ["The files overlap: 30 rounds came again, and counted once."]
    for key in ("rounds", "staked_minor", "paid_minor", "overpaid_minor", "coverage", "scope"):
        assert result[key] == whole[key]
    assert [(number, cause) for number, cause, _ in failures(result)] == [("31", "paid")]


def test_another_round_under_an_id_of_another_file_is_a_repeat(cardcert):
    rows = honest("wild-five")
    other = written([rows[5] | {"round_id": "5"}], "other.csv")
    assert failures(audited(cardcert, "wild-five", rows, other).json) == [("5", "repeated_id", "")]


@pytest.mark.slow
def test_a_workbook_that_has_rounded_its_ids_is_named_as_that(cardcert):
    result = audited(cardcert, "deuces-wild-amended", AWKWARD / "long-ids.xlsx", "--extract").json
    assert (said(result, "fail"), said(result, "inconclusive")) == ([], ["rounded_ids"])
    assert result["unreadable"] == 0


@pytest.mark.parametrize(
    "rounded",
    [lambda x: f"{x:.5E}", lambda x: f"{x // 1000}000", lambda x: f"{float(x):.0f}"],
    ids=["as it shows them", "to fifteen digits", "through a float"],
)
def test_so_is_a_file_that_was_saved_from_one_and_its_rounds_are_still_settled(cardcert, rounded):
    rows = honest("deuces-wild")
    rows[9]["paid"] = "777"
    rows = [x | {"round_id": rounded(123456789012345678 + int(x["round_id"]))} for x in rows]
    result = audited(cardcert, "deuces-wild", rows).json
    assert (said(result, "fail"), said(result, "inconclusive")) == (["paid"], ["rounded_ids"])


def test_long_ids_that_are_whole_can_still_be_repeated(cardcert):
    rows = [x | {"round_id": f"1234567890123456{x['round_id']:0>2}"} for x in honest("wild-five")]
    assert said(audited(cardcert, "wild-five", [*rows, rows[3]]).json, "fail") == ["repeated_id"]


@pytest.mark.slow
def test_a_file_that_is_cut_anywhere_in_its_last_row_accuses_nobody(cardcert):
    assert audited(cardcert, "deuces-wild", AWKWARD / "cut-last-row.csv").code == 3
    rows = honest("deuces-wild")
    last = next(at for at, row in enumerate(rows) if at > 10 and float(row["paid"]) >= 10)
    for columns in ((), ("status",)):
        text = Path(written(without(rows[: last + 1], *columns))).read_text().rstrip()
        start = text.rindex("\n") + 1
        for end in (*range(start + 1, start + 4), *range(len(text) - 18, len(text))):
            Path("cut.csv").write_text(text[:end])
            assert audited(cardcert, "deuces-wild", "cut.csv").code == 3, text[start:end]


def test_rows_that_a_quote_takes_in_are_not_also_missing(cardcert):
    lines = Path(written(honest("deuces-wild"))).read_text().splitlines()
    lines[5], lines[9] = lines[5].replace(",P", ',"P'), lines[9].replace(",P", ',"P')
    Path("quoted.csv").write_text("\n".join(lines))
    result = audited(cardcert, "deuces-wild", "quoted.csv").json
    assert (said(result, "fail"), said(result, "inconclusive")) == ([], ["unreadable"])


def test_a_row_that_cannot_be_read_fills_its_own_gap_and_no_other(cardcert):
    rows = honest("wild-five")
    rows[40]["paid"] = "?"
    del rows[10]
    assert failures(audited(cardcert, "wild-five", rows).json) == [("11", "gap", "")]


def test_an_id_cannot_print_a_line_of_its_own(cardcert):
    run = cardcert("audit", "deuces-wild", AWKWARD / "newline-id.csv")
    verdicts = [x for x in run.out.splitlines() if x.strip().startswith("Verdict:")]
    assert [x[:13] for x in verdicts] == ["Verdict: FAIL"]
