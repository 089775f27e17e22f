"""Under --extract, what a pick of the rounds could explain is no failure."""

import numpy as np
import pytest

from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.test_sharing import GAME, in_turn
from tests.certification.audit.history.support import audited, honest, said


def as_an_extract(rounds):
    return exports.judged(GAME, rounds, is_an_extract=True)


@pytest.mark.slow
def test_rounds_picked_for_losing_are_inconclusive_and_keep_their_figures():
    rounds = exports.dealt(GAME, 3_000)
    rounds = rounds[~rounds.column("won")]
    whole, extract = exports.judged(GAME, rounds), as_an_extract(rounds)
    assert {"adaptation", "return"} <= set(exports.failed(whole))
    parts = [*extract.findings, *extract.tests, *extract.returns, *extract.summary.departures]
    assert "fail" not in {x.verdict for x in parts}
    for failure, doubt in zip(whole.findings, extract.findings, strict=True):
        if failure.verdict == "fail":
            assert doubt.verdict == "inconclusive"
            assert doubt.message.startswith(failure.message)
            assert "all the rounds of a period" in doubt.remedy
    assert [x.seen for x in extract.summary.departures] == [
        x.seen for x in whole.summary.departures
    ]


def test_chance_repeats_among_picked_large_wins_are_inconclusive():
    rounds = exports.dealt(GAME, 30_000)
    ranks = rounds.cards("player_cards") // 4
    picked = in_turn(rounds[(ranks == ranks[:, :1]).all(axis=1)], 600)
    assert "repeats" in exports.failed(exports.judged(GAME, picked))
    assert not exports.failed(as_an_extract(picked))


@pytest.mark.parametrize("rows", [np.zeros(20, np.int64), np.arange(330) % 300])
def test_a_stuck_deck_or_a_seed_used_again_still_fails(rows):
    extract = as_an_extract(in_turn(exports.dealt(GAME, 300)[rows], 600))
    assert exports.failed(extract) == ["repeats"]
    assert [x.id for x in extract.tests if x.verdict == "fail"] == ["repeats"]


def test_a_wrong_payment_still_fails(cardcert):
    rows = honest("jacks-or-better")
    rows[9]["paid"] = "7777.00"
    assert "paid" in said(audited(cardcert, "jacks-or-better", rows, "--extract").json, "fail")
