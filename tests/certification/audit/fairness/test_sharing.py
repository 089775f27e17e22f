"""Live tables with no `deal_id` are a question. What no table could explain still fails."""

import numpy as np
import pytest

from certification.core.interface.rounds import CARDS, Names
from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.clocks import timed, without
from tests.certification.audit.fairness.live_tables import LiveTables, live_rounds
from tests.certification.audit.fairness.test_deals import texts, units

GAME, SECOND = "three-card-poker", 1_000_000
START = 1_773_478_843 * SECOND


def live(count, tables, game=GAME):
    return without("deal_id", live_rounds(game, count, "sharing", tables))


def in_turn(rounds, seconds_apart, players=None):
    """As a history of its own. Without `players`, each row has a new one."""
    rows = np.arange(len(rounds))
    names = Names.of([f"P{x % (players or len(rows))}" for x in rows])
    rounds = rounds.having({"line": rows + 2, "id_order": rows, "player": names})
    return timed(rounds, START + (rows * seconds_apart * SECOND).astype(np.int64))


def asks(rounds, game=GAME):
    return "deal_id" in units(rounds.having({"round_id": texts(rounds.line)}), game)[2]


def to_the_minute(rounds):
    return timed(rounds, rounds.time // (60 * SECOND) * 60 * SECOND)


def with_stragglers(rounds):
    return timed(rounds, rounds.time + (rounds.line % 50 == 0) * 2_400 * SECOND)


EXPORTS = {
    "as it is": exports.as_it_is,
    "no times": exports.without_times,
    "no times or players": exports.then(exports.without_times, exports.without_players),
    "masked players": lambda x: x.having({"player": Names.of(["***"] * len(x))}),
    "to the hour": exports.to_the_hour,
    "sorted by player and renumbered": exports.then(exports.by_player, exports.renumbered),
    "only payouts timed": exports.times_of_payouts,
    "some rows settled 40 minutes late": with_stragglers,
}


@pytest.mark.parametrize("own_seats", [False, True])
@pytest.mark.parametrize("export", EXPORTS)
def test_sharing_is_a_question_and_nothing_passes_or_fails(export, own_seats):
    rounds = live(600, LiveTables(own_seats, shows_folds=False, seconds_apart=20))
    findings = exports.judged(GAME, EXPORTS[export](rounds)).findings
    assert {x.id: x.verdict for x in findings if x.verdict != "not_assessed"} == {
        "history.deal_id": "inconclusive"
    }


@pytest.mark.parametrize("rows", [2, 3, 8])
def test_the_rows_of_a_single_deal_do_not_fail(rows):
    rounds = in_turn(exports.dealt(GAME, 5)[np.zeros(rows, np.int64)], 2)
    assert asks(rounds)
    assert asks(EXPORTS["no times or players"](rounds))
    assert not exports.failed(exports.judged(GAME, rounds))


def test_one_shared_hand_among_many_rounds_does_not_fail():
    rounds = exports.dealt(GAME, 900)
    played = np.flatnonzero(rounds.stakes("play"))[9]
    rounds = in_turn(rounds[np.insert(np.arange(900), played + 20, played)], 0.5)
    assert asks(rounds)
    assert not exports.failed(exports.judged(GAME, rounds))


@pytest.mark.parametrize("game", [GAME, "casino-holdem", "let-it-ride"])
def test_chance_matches_in_a_busy_game_raise_no_question(game):
    assert not asks(to_the_minute(in_turn(exports.dealt(game, 20_000), 0.001)), game)


def test_a_biased_deck_does_not_pass_for_a_table():
    rounds = exports.dealt(GAME, 20_000)
    has_high_cards = (rounds.column(CARDS + "dealer_cards") >= 32).all(axis=1)
    assert not asks(in_turn(rounds[has_high_cards], 5))


@pytest.mark.parametrize(
    ("seconds_apart", "players", "export"),
    [
        (5, 1, exports.as_it_is),
        (5, 7, exports.as_it_is),
        (50, None, exports.as_it_is),
        (5, 1, to_the_minute),
        (5, None, EXPORTS["no times or players"]),
    ],
)
def test_a_stuck_deck_fails(seconds_apart, players, export):
    rounds = exports.dealt(GAME, 5)
    rounds = in_turn(rounds[np.full(120, rounds.stakes("play").argmax())], seconds_apart, players)
    assert "repeats" in exports.failed(exports.judged(GAME, export(rounds)))


def test_unnamed_rows_of_a_game_for_one_are_one_players():
    rounds = exports.dealt("jacks-or-better", 200)[np.arange(240).clip(0, 199)]
    rounds = EXPORTS["no times or players"](in_turn(rounds, 5))
    assert "repeats" in exports.failed(exports.judged("jacks-or-better", rounds))


@pytest.mark.parametrize("own_seats", [False, True])
def test_a_seed_that_is_used_again_hours_later_fails_beside_the_question(own_seats):
    rounds = live(600, LiveTables(own_seats, seconds_apart=8))
    rows = np.arange(660)
    again = rounds[rows % 600].having({"line": rows + 2, "id_order": rows})
    again = timed(again, again.time + (rows >= 600) * 3 * 3_600 * SECOND)
    assert asks(again)
    assert exports.failed(exports.judged(GAME, again)) == ["repeats"]
