"""A change is a cause only if the whole history bears it out. Amounts are worked out by hand."""

import pytest

from certification.audit.causes import rows as evidence
from tests.certification.audit.causes.test_causes import GAME, changes_in, three_card
from tests.certification.audit.history.support import audited, written
from tests.certification.audit.settling.test_rounds import WILD_FIVE


def flush(side, odds=4):
    return "9c 4c 2c", "Qs 6d 3h", side, 40 + (odds + 1) * side


def straight(side, odds=6):
    return "5c 6d 7h", "Qs 5d 2c", side, 50 + (odds + 1) * side


def pair(side, odds=1):
    return "8c 8d 3h", "Qs 7d 2c", side, 40 + (odds + 1) * side


def high_card(side, more=0):
    return "Kc 9d 3h", "Qs 5d 2c", side, 40 + more


def support_in(result):
    assert changes_in(result) == [["pair_plus.flush=3"]]
    return result["explanations"][0]["support"]


@pytest.mark.parametrize("is_long", [False, True])
def test_two_pays_that_fit_lead_over_one_change_that_is_belied(cardcert, monkeypatch, is_long):
    if is_long:
        monkeypatch.setattr(evidence, "_ROWS_SETTLED_AGAIN", 1)
    # A Pair Plus that kept its stake would give the same wrong totals, but the pairs belie it.
    rounds = [x for side in (3, 7, 11) for x in (flush(side, 3), pair(side), straight(side, 5))]
    result = audited(cardcert, GAME, three_card(*rounds, flush(2, 3))).json
    assert changes_in(result) == [["pair_plus.flush=3"], ["pair_plus.straight=5"]]


def test_a_change_that_rounds_belie_throughout_is_no_cause(cardcert):
    rounds = [flush(side, odds) for side in range(2, 9) for odds in (3, 4)]
    result = audited(cardcert, GAME, three_card(*rounds)).json
    assert (result["verdict"], changes_in(result)) == ("fail", [])


def test_one_round_in_twenty_is_enough_to_belie_it(cardcert):
    rounds = [flush(side, 3) for side in range(2, 12)]
    result = audited(cardcert, GAME, three_card(*rounds, flush(5), *rounds)).json
    assert changes_in(result) == []


def test_wrong_rounds_that_a_change_leaves_wrong_belie_it(cardcert):
    rounds = [flush(side, 3) for side in range(2, 8)]
    rounds += [(*flush(side)[:3], paid) for side, paid in ((3, 41.37), (5, 90.11), (7, 12.93))]
    assert changes_in(audited(cardcert, GAME, three_card(*rounds)).json) == []


def test_a_change_in_one_stretch_is_told_as_that(cardcert):
    right, wrong = ([flush(side, odds) for side in range(2, 8)] for odds in (4, 3))
    result = audited(cardcert, GAME, three_card(pair(5), *right, *wrong, *right)).json
    assert support_in(result).endswith("all of them before or after those in the history.")


def test_a_change_at_some_stakes_is_told_as_that(cardcert):
    rounds = [x for step in range(7) for x in (flush(2 + step), flush(20 + step, 3))]
    support = support_in(audited(cardcert, GAME, three_card(*rounds, pair(5))).json)
    assert support.endswith("all of them at stakes on Pair Plus other than $20.00 to $26.00.")


def test_a_change_for_some_players_is_told_as_that(cardcert):
    rows = three_card(*(flush(side, odds) for side in range(2, 9) for odds in (3, 4)), pair(5))
    two = [row | {"player": f"P{number % 2}"} for number, row in enumerate(rows)]
    assert support_in(audited(cardcert, GAME, two).json).endswith("of players other than P0.")
    # If each round has a player of its own, any rounds at all are those of some players.
    many = [row | {"player": f"P{number}"} for number, row in enumerate(rows)]
    assert changes_in(audited(cardcert, GAME, many).json) == []


def test_a_change_must_explain_half_and_is_not_the_cause_unless_it_explains_nearly_all(cardcert):
    flushes = [flush(side, 3) for side in range(2, 14)]
    strays = [high_card(0, more=0.25 + step) for step in range(13)]
    assert changes_in(audited(cardcert, GAME, three_card(*flushes, *strays)).json) == []
    text = cardcert("audit", GAME, written(three_card(*flushes, *strays[:4]))).out
    assert ("A change that fits in part" in text, "The cause" in text) == (True, False)


def test_one_sum_in_every_round_is_put_on_no_wager(cardcert):
    # A Pair Plus of $2 that pushed when it lost would explain all but the last.
    rows = three_card(*[high_card(2, more=2)] * 12, (*pair(2)[:3], 46))
    text = " ".join(cardcert("audit", GAME, written(rows)).out.split())
    assert "The total is wrong" in text
    assert "Every wrong total is over by $2.00." in text
    text = " ".join(cardcert("audit", GAME, written(rows), "--round", 2).out.split())
    assert "The total is wrong, and does not show on which wager." in text


@pytest.mark.parametrize(
    ("paid", "words"),
    [
        # They are due $55, $99 and $62, on stakes of $23, $27 and $31.
        ((53.62, 96.52, 60.45), "Every wrong total is short by 2.5% of what was due."),
        ((54.77, 98.73, 61.69), "Every wrong total is short by 1% of the stakes."),
        ((53.40, 95.40, 60.45), "Every wrong total is short by 5% of the round's net win."),
        ((53.40, 95.40, 60.15), None),
    ],
)
def test_one_share_of_every_round_is_told(cardcert, paid, words):
    rounds = [(*x[:3], y) for x, y in zip((flush(3), straight(7), pair(11)), paid, strict=True)]
    (cause,) = audited(cardcert, GAME, three_card(*rounds)).json["causes"]
    assert (cause.get("says"), cause.get("regularity")) == (None, words)


def test_a_habit_that_either_of_two_wagers_would_give_names_neither(cardcert):
    # Against a dealer who does not qualify, $20 is due on the Ante and $10 on the Play.
    rounds = [(hers, "9s 5d 2c", 0, 20) for hers in ("Kc 9d 3h", "Ac 7d 3h", "Qc Td 4h")]
    result = audited(cardcert, GAME, three_card(*rounds, pair(5)), "--round", 1).json
    (explanation,) = result["explanations"]
    changes = {"ante.showdown.unqualified=push", "play.showdown.unqualified=lose"}
    assert changes <= set(explanation["changes"])
    assert "wager" not in result["round"]["explanation"]


def wild_five(*rounds):
    """The player stands, with an Ante and a Bonus of $5 and a Play of $15."""
    plain = WILD_FIVE | {"wild_5": "0", "wild_7": "0", "discard": "", "community": "8s Jh"}
    return [
        plain
        | {"round_id": str(number), "player_cards": hers, "dealer_cards": his}
        | {"dealer_discard": his[-2:], "paid": str(paid)}
        for number, (hers, his, paid) in enumerate(rounds, start=1)
    ]


KINGS, NOTHING = "Kc Kd 7h 4s 2c", "Tc 7d 6h 4s 2c"
TWO_PAIR, TRIPS = "Kc Kd 7h 7s 2c", "Kc Kd Kh 4s 2c"
UNQUALIFIED, FIVES, SIXES = "Ac Qd 9h 5s 3d", "5c 5d Qh 9s 3d", "6c 6d Qh 9s 3d"


@pytest.mark.parametrize(
    ("rounds", "change"),
    [
        # A win is due $45, or $40 if the dealer does not qualify. A loss is then due $5.
        (
            [(KINGS, FIVES, 40), (NOTHING, FIVES, 5), (KINGS, SIXES, 45)],
            "dealer.qualifies_with=pair:6",
        ),
        (
            [(KINGS, UNQUALIFIED, 45), (NOTHING, UNQUALIFIED, 5), (KINGS, SIXES, 45)],
            "ante.unqualified=win,tie,tie",
        ),
        (
            [(KINGS, UNQUALIFIED, 25), (NOTHING, UNQUALIFIED, 20), (KINGS, SIXES, 45)],
            "play.unqualified=tie,tie,tie",
        ),
        (
            [(TWO_PAIR, "5c 5d 5h Qs 3d", 45), (TRIPS, "5c 5d 9h 9s 3d", 0), (KINGS, SIXES, 45)],
            "outranked=three_of_a_kind",
        ),
    ],
)
def test_wild_five_s_slips_at_the_showdown(cardcert, rounds, change):
    result = audited(cardcert, "wild-five", wild_five(*rounds * 3)).json
    assert changes_in(result) == [[change]]
