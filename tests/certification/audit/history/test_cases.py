import csv
from pathlib import Path

import pytest

from certification.audit.history.cases import cases_of
from certification.rules.drafts.draft import draft_spec
from certification.rules.sheets.reading import read_sheet
from tests.certification.rules.sheets.support import SAMPLES, finished
from tests.support import restated, saved, spec

pytestmark = pytest.mark.slow


def filled_in(game):
    """As an honest supplier would return it, but for the results that it need not give."""
    cases = cases_of(game)
    rows = [dict(zip(cases.columns, row, strict=True)) for row in cases.rows]
    for row, case in zip(rows, cases.rounds, strict=True):
        currency = game.currencies()[row.get("currency", game.currency.code)]
        row["paid"] = currency.to_units(case.due_minor)
        row.pop("win", None), row.pop("dealer_discard", None)
    return rows


def audited(cardcert, game, rows):
    with Path("returned.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    run = cardcert("audit", saved(game.document(), Path("game.json")), "returned.csv", "--json")
    found = {finding["id"]: finding for finding in run.json["findings"]}
    return run.json["verdict"], found.get("history.cases", {}).get("evidence", {}).get("missing")


@pytest.mark.parametrize(
    "game",
    [
        finished,
        lambda: spec("deuces-wild"),
        lambda: spec("wild-five"),
        lambda: draft_spec(spec("joker-poker"), read_sheet(SAMPLES / "joker-currencies.txt")),
    ],
    ids=["coins", "jackpot", "wild five", "currencies"],
)
def test_a_whole_file_passes(cardcert, game):
    assert audited(cardcert, game(), filled_in(game())) == ("pass", None)


def without_the_mark(rows):
    return [{key: cell for key, cell in row.items() if key != "forced"} for row in rows[1:]]


def renumbered(rows):
    return [row | {"round_id": number} for number, row in enumerate(rows)]


@pytest.mark.parametrize(
    "returned",
    [
        lambda rows: rows[1:],
        lambda rows: renumbered(rows[1:]),
        lambda rows: [rows[-1] | {"round_id": rows[0]["round_id"]}, *rows[1:]],
        lambda rows: [rows[0] | {"status": "void", "paid": "0.25"}, *rows[1:]],
    ],
    ids=["dropped", "renumbered", "swapped", "void"],
)
def test_a_file_that_lacks_a_case_is_inconclusive(cardcert, returned):
    rows = returned(filled_in(finished()))
    assert audited(cardcert, finished(), rows) == (
        "inconclusive",
        ["generated.royal-flush.weakest"],
    )


def test_cases_are_known_without_their_mark_or_their_ids(cardcert):
    rows = filled_in(finished())
    assert audited(cardcert, finished(), without_the_mark(rows))[1] == [rows[0]["round_id"]]
    assert audited(cardcert, finished(), renumbered(rows)) == ("pass", None)
    assert audited(cardcert, finished(), renumbered(rows[:3])) == ("pass", None)


def test_a_scenario_is_moved_to_a_bet_on_offer_and_none_is_dropped_unsaid():
    game = restated("jacks-or-better", {"price_steps_minor": (50, 125), "hands_min": 3})
    cases, before = cases_of(game), cases_of(spec("jacks-or-better"))
    written = [row[0] for row in cases.rows if not row[0].startswith("generated.")]
    assert set(written) >= {row[0] for row in before.rows if not row[0].startswith("generated.")}
    assert "royal-flush" in cases.restaked
    assert {row[cases.columns.index("price")] for row in cases.rows} <= {
        "0.25",
        "0.50",
        "1.25",
        "5.00",
    }
    told = {name.partition(".")[0] for name in written} | {x.scenario for x in cases.left_out}
    assert told >= {scenario.id for scenario in game.scenarios}


def test_a_file_of_release_1_is_said_to_lack_only_the_newer_deals(cardcert):
    game = spec("deuces-wild")
    # Release 1.0 wrote these 41 of the 50 written deals.
    left_out = (
        *("generated.", "stake-locked", "moves-out-of-turn", "hold-one-required"),
        *("bonus-bucks-win", "status-changes-mid-round", "jackpot-half-share", "double-tie-loses"),
        *("jackpot-rounds-down-twice.a", "jackpot-resets-to-floor"),
    )
    rows = [row for row in filled_in(game) if not row["round_id"].startswith(left_out)]
    assert len(rows) == 41
    for returned, lacks_only_those in ((rows, True), (rows[1:], False)):
        assert audited(cardcert, game, returned)[0] == "inconclusive"
        told = cardcert("audit", "game.json", "returned.csv", "--json").json["findings"]
        assert any("lacks only" in finding["message"] for finding in told) == lacks_only_those
