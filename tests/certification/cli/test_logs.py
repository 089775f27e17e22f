import csv
from pathlib import Path

import pytest

from certification.play.drills.drill import drills_of
from game.cards import parse_cards
from game.families.video_poker.model import Deal, Draw
from tests.certification.play.logs.support import ROYAL, played, records_of, seated
from tests.support import spec


def simulate(cardcert, log, *more):
    return cardcert("simulate", "deuces-wild", "--seed", "s", "--log", log, "--json", *more).json


def test_simulate_writes_the_same_bytes_and_meets_every_fault(cardcert):
    runs = [simulate(cardcert, log, "--rounds", 300, "--faults", 0.5) for log in "ab"]
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert runs[0]["faults"].keys() == {drill.fault for drill in drills_of(spec("deuces-wild"))}
    before = {path: path.read_bytes() for path in Path().iterdir()}
    replayed = cardcert("replay", "a", "--json")
    assert (replayed.code, replayed.json["test"]) == (0, True)
    assert (replayed.json["rounds"], replayed.json["voids"]) == (300, runs[0]["voids"])
    assert runs[0]["staked_minor"] == 500 * (300 - runs[0]["voids"])
    totals = replayed.json["totals"]
    assert runs[0]["returned_minor"] == totals["paid_minor"] - totals["reversed_minor"]
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


def test_void_then_more_play_then_replay(cardcert):
    simulate(cardcert, "log", "--rounds", 5)
    voided = cardcert("void", "log", "--round", 2, "--reason", "[red]Disputed", "--by", "Zoë")
    assert (voided.code, "£5.00 refunded" in voided.out) == (0, True)
    simulate(cardcert, "log", "--rounds", 5)
    run = cardcert("replay", "log", "--round", 2)
    assert run.code == 0
    assert "10 rounds, 1 void" in run.out
    assert "Voided by Zoë (auditor): [red]Disputed." in run.out


def test_a_story_says_what_a_poor_hold_cost(cardcert):
    session = seated(Path("log"))
    session.stack = (*ROYAL, *parse_cards("3d"))
    session.play(Deal(500, 1))
    session.play(Draw(ROYAL[:4]))
    assert cardcert("replay", "log").code == 3
    assert cardcert("recover", "log").code == 0
    story = cardcert("replay", "log", "--round", 1, "--json").json["round"]
    # Four deuces make a royal, seven spades a flush, and three tens a straight.
    assert story["steps"][1]["choice"]["ev_minor"] == pytest.approx(
        500 * (4 * 20 + 7 * 3 + 3 * 2) / 47
    )
    assert story["steps"][1]["choice"]["best_ev_minor"] == 400_005
    assert "hold As Ks Qs Js Ts" in story["steps"][1]["choice"]["text"]


@pytest.mark.slow
def test_a_wild_five_story_gives_each_amount_a_rule(cardcert):
    played(Path("log"), "wild-five")
    number = next(
        x["round"] for x in records_of(Path("log")) if x.get("move", {}).get("move") == "play"
    )
    story = cardcert("replay", "log", "--round", number, "--json").json["round"]
    *amounts, paid = (amount for step in story["steps"] for amount in step["amounts"])
    assert all(amount["rule"] in story["rules"] for amount in amounts)
    assert paid["amount_minor"] == sum(x["amount_minor"] for x in amounts if "returns" in x["what"])


def test_the_export_keeps_a_name_from_being_a_formula(cardcert):
    simulate(cardcert, "log", "--rounds", 3, "--player", "=1+1")
    assert cardcert("replay", "log", "--export", "out.csv").code == 0
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [(x["round_id"], x["player"], x["jackpot_meter"]) for x in rows] == [
        (str(n), "'=1+1", f"4000.{5 * n:02}") for n in (1, 2, 3)
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        "replay missing",
        "replay log --round 13",
        "replay log --round x",
        "replay log --head abc",
        "replay log --export log --overwrite",
        "recover missing",
        "void log --round 13 --reason r --by b",
        "void log --round 1 --reason= --by b",
        "simulate jacks-or-better --rounds 1 --log log",
        "simulate deuces-wild --rounds 1 --log log --faults 2",
        "simulate deuces-wild --rounds 1 --log log --price 0.11",
        "simulate deuces-wild --rounds 1 --log log --ante 5",
    ],
)
def test_a_mistake_gets_a_message_and_changes_nothing(cardcert, arguments):
    content = played(Path("log")).read_bytes()
    run = cardcert(*arguments.split())
    assert (run.code, run.out, "Traceback" in run.err) == (2, "", False)
    assert Path("log").read_bytes() == content
    assert not list(Path().glob("missing*"))
