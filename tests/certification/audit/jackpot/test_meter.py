"""The jackpot meter in every layout: honest it passes, and with a pound lost it fails."""

import csv
import random
import uuid
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from tests.certification.audit.history.support import (
    AWKWARD,
    audited,
    failures,
    honest,
    message_of,
    said,
    staked,
    without,
)

START = datetime(2026, 3, 14, 9)


def played(count=150, seconds=0, meters=1, lost_at=None, lost=100, timed="deal", seed=0, rate=100):
    """Rounds dealt about ten seconds apart, each open for up to `seconds`, by twenty players.

    The meters are kept here in hundredths of a penny, event by event.
    """
    chance, rows, events, now, busy = random.Random(seed), honest("deuces-wild", count), [], 0, {}
    for number, row in enumerate(rows):
        now += chance.randint(2, 18)
        player = chance.choice([x for x in range(20) if busy.get(x, 0) < now] or [number + 20])
        busy[player] = drawn = now + 0.5 + chance.random() * seconds
        events += [(now, "deal", number), (drawn, "draw", number)]
        row |= {"player": f"P{player}", "meter_id": f"M{player % meters}"}
        row["time"] = str(START + timedelta(seconds=int(now if timed == "deal" else drawn)))
    levels = {f"M{meter}": (5_000 + 700 * meter) * 10_000 + 37 for meter in range(meters)}
    for _, event, number in sorted(events):
        row = rows[number]
        added = int(staked(row) * rate)
        if event == "deal":
            levels[row["meter_id"]] += added - lost * 100 * (number == lost_at)
        else:
            row["jackpot_meter"] = str(Decimal(levels[row["meter_id"]] // 100) / 100)
            levels[row["meter_id"]] -= added * (row["status"] == "void")
    return rows if meters > 1 else without(rows, "meter_id")


def with_random_ids(rows):
    return [
        row | {"round_id": str(uuid.uuid5(uuid.NAMESPACE_OID, row["round_id"]))} for row in rows
    ]


def by_player(rows):
    return sorted(rows, key=lambda row: row["player"])


def to_the_minute(rows):
    return [row | {"time": row["time"][:-3]} for row in rows]


def with_shared_ids(rows):
    return [
        row | {"round_id": str(int(row["round_id"]) * 9 + at % 4)} for at, row in enumerate(rows)
    ]


LAYOUTS = {
    "newest first": lambda **x: played(**x)[::-1],
    "random ids by player": lambda **x: by_player(with_random_ids(played(**x))),
    "times to the minute": lambda **x: by_player(to_the_minute(with_random_ids(played(**x)))),
    "random ids and no times": lambda **x: without(with_random_ids(played(**x)), "time"),
    "three meters": lambda **x: played(meters=3, **x),
    "a few overlap": lambda **x: played(seconds=4, **x),
    "most overlap": lambda **x: played(seconds=30, **x),
    "most overlap, and no players": lambda **x: without(played(seconds=30, **x), "player"),
    "timed at the end": lambda **x: by_player(
        with_random_ids(played(seconds=30, timed="draw", **x))
    ),
    "all at once": lambda **x: by_player(with_random_ids(played(seconds=30, meters=2, **x))),
}


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_honest_meter_passes_and_one_that_loses_a_pound_fails(cardcert, layout):
    for seed in range(3):
        result = audited(cardcert, "deuces-wild", LAYOUTS[layout](seed=seed)).json
        assert (result["verdict"], "meter" in said(result, "pass")) == ("pass", True)
        result = audited(cardcert, "deuces-wild", LAYOUTS[layout](seed=seed, lost_at=90)).json
        assert said(result, "fail") in (["meter"], ["meter"] * 2)


def test_overlap_hides_neither_a_lasting_gain_nor_a_lesser_rate(cardcert):
    for rows in (played(seconds=20, lost_at=70, lost=-1_000), played(seconds=20, rate=50)):
        assert "meter" in said(audited(cardcert, "deuces-wild", rows).json, "fail")


def test_a_gain_that_one_round_left_open_could_give_neither_fails_nor_passes(cardcert):
    result = audited(cardcert, "deuces-wild", played(seconds=20, lost_at=70, lost=-100)).json
    assert (said(result, "fail"), said(result, "inconclusive")) == ([], ["meter"])


def test_a_reading_that_no_open_stakes_could_give_fails_among_rounds_that_overlap(cardcert):
    rows = played(seconds=20)
    rows[60]["jackpot_meter"] = "5900.00"
    assert failures(audited(cardcert, "deuces-wild", rows).json) == [
        ("61", "meter", "jackpot.contribution")
    ]


@pytest.mark.parametrize(
    "rows",
    [
        lambda: without(by_player(with_random_ids(played())), "time"),
        lambda: without(with_random_ids(played(meters=3)), "meter_id"),
        lambda: with_random_ids(played())[::4],
    ],
    ids=["sorted with no times", "meters that are not named", "only some of the rounds"],
)
def test_that_there_is_no_order_is_said_once(cardcert, rows):
    result = audited(cardcert, "deuces-wild", rows()).json
    assert (said(result, "fail"), said(result, "inconclusive")) == ([], ["meter"])
    assert "No order" in message_of(result, "meter")


def test_ids_that_are_shared_do_not_excuse_the_meter(cardcert):
    result = audited(cardcert, "deuces-wild", with_shared_ids(played(lost_at=90))).json
    assert (said(result, "fail"), said(result, "inconclusive")) == (["meter"], ["gap"])


@pytest.mark.parametrize("spoil", [{"paid": "?"}, {"paid": "?", "time": "?"}, {"currency": "SEK"}])
def test_a_round_of_unknown_stake_does_not_put_the_meter_in_the_wrong(cardcert, spoil):
    rows = [row | {"currency": "GBP"} for row in with_random_ids(played())]
    max(rows[20:], key=staked).update(spoil)
    result = audited(cardcert, "deuces-wild", by_player(rows)).json
    assert (result["verdict"], "meter" in said(result, "pass")) == ("inconclusive", True)


@pytest.mark.parametrize(
    ("name", "file"),
    [("deuces-wild", "guid-by-player.csv"), ("deuces-wild-amended", "rounds-overlap.csv")],
)
def test_the_samples_pass_until_a_pound_goes(cardcert, name, file):
    assert audited(cardcert, name, AWKWARD / file).code == 0
    rows = list(csv.DictReader((AWKWARD / file).read_text().splitlines()))
    middle = sorted(row["time"] for row in rows)[len(rows) // 2]
    for row in rows:
        row["jackpot_meter"] = str(Decimal(row["jackpot_meter"]) + 100 - (row["time"] >= middle))
    assert said(audited(cardcert, name, rows).json, "fail") == ["meter"]
