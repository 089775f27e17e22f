"""The mapping that is suggested when a history's columns are not found."""

from collections import Counter

import pytest

from tests.certification.audit.history.support import audited, honest
from tests.certification.ingest.made_up_exports import with_its_suggested_mapping
from tests.certification.ingest.test_exports import starter_in

DRAWS = [
    ("6d 9s 5c Kh 8h", "6d 9s Th Ac Qs"),
    ("3h 5c Jc Ts Kc", "3h 5c Kh 6c Qh"),
    ("As 8h 6c 9c Kc", "As 8h 3h 5c Ks"),
    ("7s 9s 5c Tc Jc", "7s 9s Qd Kc Ac"),
]


def draws(hold):
    headers = ("hand", "bet_id", "dealt", "player_hold", "final", "stake_usd", "credit_usd")
    rows = [(at, 7_001 + at, one, hold, other, 1, 0) for at, (one, other) in enumerate(DRAWS, 1)]
    return [dict(zip(headers, row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("hold", "way"),
    [
        ("HH---", None),
        ("1,2", "places_from_1"),
        ("0,1", "places_from_0"),
        ("--XXX", "crosses_discarded"),
    ],
)
def test_the_cells_outweigh_a_misleading_header(cardcert, hold, way):
    starter = starter_in(audited(cardcert, "jacks-or-better", draws(hold)))
    columns = {"round_id": "bet_id", "price": "stake_usd", "held": "player_hold"}
    assert (starter["columns"], starter.get("held")) == (columns | {"paid": "credit_usd"}, way)
    assert audited(cardcert, "jacks-or-better", draws(hold), mapping=starter).code == 0


def test_headers_that_say_nothing_are_matched_by_their_cells(cardcert):
    ours = ("round_id", "time", "ante", "play", "player_cards", "dealer_cards", "paid")
    rows = [
        x for x in honest("three-card-poker") if x["pair_plus"] == x["six_card_bonus"] == "0.00"
    ]
    rows = [{f"Feld {'ABCDEFG'[at]}": row[x] for at, x in enumerate(ours)} for row in rows]
    starter = starter_in(audited(cardcert, "three-card-poker", rows))
    assert starter["columns"] == dict(zip(ours, rows[0], strict=True))


def test_what_the_cells_do_not_show_is_left_to_fill_in(cardcert):
    rows = [row | {"stake_usd": "unknown", "state": "K7"} for row in draws("HH---")]
    run = audited(cardcert, "jacks-or-better", rows)
    starter = starter_in(run)
    assert (starter["columns"]["price"], starter["statuses"]) == ("?", {"K7": "?"})
    assert 'fill in each "?"' in run.err


@pytest.mark.slow
def test_most_suggestions_pass_an_honest_history_as_they_are_printed(tmp_path):
    verdicts = Counter(with_its_suggested_mapping(seed, tmp_path) for seed in range(1_000, 1_020))
    assert verdicts["pass"] >= 16
