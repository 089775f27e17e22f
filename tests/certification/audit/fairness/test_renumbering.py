"""Exports that were sorted and then numbered afresh, with no times to show the order of play."""

from functools import cache

import numpy as np
import pytest

from certification.certify.selftest.bulk import Crowd, Rig
from certification.core.interface.rounds import NO_CARD
from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.exports import dealt, failed, judged

GAME = "deuces-wild"
DAY = 86_400_000_000


@cache
def restless():
    """Their stakes, and whether they stay, follow their results."""
    return dealt(GAME, 4_000, crowd=Crowd(leaves_after_a_loss=0.5, raises_after_a_win=True))


def net_of_player(rounds):
    nets = np.bincount(rounds.player.codes, rounds.paid_minor - rounds.staked_minor)
    return nets[rounds.player.codes]


def first_held(rounds):
    held = rounds.cards("held")
    return held[np.arange(len(held)), (held != NO_CARD).argmax(axis=1)].clip(0)


def first_hands(rounds):
    return rounds.repeated_cards("final").starts


def first_finals(rounds):
    return rounds.repeated_cards("final").values[first_hands(rounds)]


SORTS = {
    "newest first": lambda x: [-x.id_order],
    "player, newest first": lambda x: [x.player.codes, -x.id_order],
    "player and win": lambda x: [x.player.codes, -x.paid_minor],
    "the player's net win": lambda x: [net_of_player(x), x.player.codes],
    "won or lost, day by day": lambda x: [x.time // DAY, x.outcome("win_minor") > 0],
    "win, in each three rounds": lambda x: [x.id_order // 3, x.paid_minor],
    "price": lambda x: [-x.stakes("price")],
    "pay line": lambda x: [exports.lines_of_finals(x)[first_hands(x)]],
    "dealt cards": lambda x: list(x.cards("dealt").T),
    "held cards": lambda x: [first_held(x)],
    "final cards": lambda x: list(first_finals(x).T),
    "final ranks": lambda x: list(first_finals(x).T // 4),
    "the last final card": lambda x: [first_finals(x)[:, -1]],
    "final cards, highest first": lambda x: list(np.sort(first_finals(x)).T[::-1]),
    "dealt cards, lowest first": lambda x: list(np.sort(x.cards("dealt")).T),
}


def sorted_afresh(rounds, keys):
    return exports.renumbered(rounds[np.lexsort(keys[::-1])])


def finding(fairness, check):
    (found,) = (x for x in fairness.findings if x.id == f"history.{check}")
    return found


@pytest.mark.parametrize("sort", SORTS)
def test_no_sort_makes_an_honest_game_fail(sort):
    rounds = exports.without_times(sorted_afresh(restless(), SORTS[sort](restless())))
    fairness = judged(GAME, rounds)
    assert failed(fairness) == []
    assert finding(fairness, "adaptation.sequence").verdict == "not_assessed"
    assert {x.verdict for x in fairness.summary.departures} <= {"inconclusive"}


def test_dates_do_not_prove_the_order_within_a_day():
    rounds = exports.timed(restless(), restless().time // DAY * DAY)
    fairness = judged(GAME, sorted_afresh(rounds, [rounds.time, -rounds.id_order]))
    assert failed(fairness) == []
    assert "from the newest to the oldest" in finding(fairness, "adaptation").message


@pytest.mark.parametrize(
    "again",
    [
        lambda x: x.won and x.number >= 7_000 and 0.7,
        lambda x: 0.6 * (x.won == (x.recent_return(20) > 0.8)),
    ],
    ids=["a late change", "compensated"],
)
@pytest.mark.parametrize("export", [exports.as_it_is, exports.without_players])
def test_a_rig_fails_on_ids_that_show_no_sign_of_a_sort(again, export):
    rounds = export(exports.without_times(dealt(GAME, 8_000, rig=Rig(again))))
    assert "adaptation" in failed(judged(GAME, rounds))


def test_a_rig_that_a_sort_could_explain_is_shown_and_is_no_pass():
    # Each player's first 60 rounds are loose and the next 60 tight, so the totals are right.
    rig = Rig(lambda x: 0.5 * (x.won == len(x.results.get(x.player, [])) // 60))
    rounds = exports.renumbered(exports.by_player(dealt(GAME, 4_000, rig=rig)))
    assert "adaptation" in failed(judged(GAME, rounds))
    fairness = judged(GAME, exports.without_times(rounds))
    doubted = finding(fairness, "adaptation")
    assert (failed(fairness), doubted.verdict) == ([], "inconclusive")
    assert "sorted by player" in doubted.message
    assert fairness.summary.departures[0].sentence in doubted.message


def test_a_rig_that_needs_no_order_fails_however_the_rows_are_sorted():
    rounds = dealt(GAME, 4_000, rig=Rig(lambda x: x.won and x.player < 5))
    fairness = judged(GAME, exports.without_times(exports.renumbered(exports.by_player(rounds))))
    assert "adaptation" in failed(fairness)
    assert fairness.summary.departures[0].test == "adaptation.player"
