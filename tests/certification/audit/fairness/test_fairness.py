from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import binom

from certification.audit.fairness.band import BINS, Band, add_variances
from certification.audit.history.audit import Options
from certification.certify.selftest.bulk import Crowd
from certification.certify.selftest.planted import audited, every_planted, try_planted
from certification.certify.selftest.supplier import Supplier
from certification.core.findings import Finding, overall
from certification.core.workers import Workers
from game.cards import parse_cards, show_cards
from rng.battery.tails import binomial_at_least
from tests.certification.audit.fairness import exports
from tests.certification.audit.history.support import honest, written
from tests.support import spec

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", every_planted())
def test_each_planted_fault_is_caught_by_its_own_check(name, request):
    if every_planted()[name].solves:
        request.getfixturevalue("showdowns")
    finding = try_planted(("tests", name))
    assert finding.verdict == "pass", finding.message


@pytest.mark.parametrize(
    "name", ["jacks-or-better", "deuces-wild", "wild-five", "three-card-poker", "casino-holdem"]
)
def test_honest_short_histories_with_many_voids_are_seldom_doubted(name, showdowns):
    rounds = exports.dealt(name, 60_000, "short", crowd=Crowd(voids=0.02))
    paid = Finding("history.rounds", "pass", "")
    ends = np.cumsum([0, *[30, 150, 720] * 66])
    verdicts = [
        overall([paid, *exports.judged(name, rounds[a:b]).findings]) for a, b in pairwise(ends)
    ]
    # At 2 failures and 10 doubts in 1,000, chance gives more than these under once in 100.
    assert verdicts.count("fail") <= 2
    assert verdicts.count("inconclusive") <= 6


def audit_an_honest_supplier(shard):
    name, rounds, seed = shard
    result = audited(Supplier(spec(name), seed), spec(name), rounds, Options()).summary
    whole = result.returns[0]
    return (
        result.verdict,
        whole.rtp - whole.expected_rtp,
        whole.band[0] <= whole.rtp <= whole.band[1],
    )


@pytest.mark.parametrize("name", ["deuces-wild", "wild-five"])
@pytest.mark.parametrize("histories", [2, pytest.param(300, marks=pytest.mark.exhaustive)])
def test_honest_histories_pass_and_return_what_their_choices_are_worth(showdowns, name, histories):
    shards = [(name, 2_000, f"honest/{n}") for n in range(histories)]
    verdicts, excess, inside = zip(*map(audit_an_honest_supplier, shards), strict=True)
    for alarms in (histories - verdicts.count("pass"), inside.count(False)):
        assert binomial_at_least(alarms, histories, 0.01) > 0.02
    if histories > 2:
        assert abs(np.mean(excess)) < 3.5 * np.std(excess) / histories**0.5


def test_the_band_holds_for_a_win_that_is_rare_and_large():
    rounds, chance, prize = 30_000, 1e-5, 100_000
    variances, odds = np.zeros((1, BINS)), np.array([[1 - chance, chance]])
    (expected,) = add_variances(
        odds, np.array([[0.0, prize]]), np.array([rounds]), np.ones(1), np.array([0]), variances
    )
    band = Band(rounds, rounds, 0, expected, variances[0])
    low, high = band.limits(0.01)
    assert low == 0
    assert 1e-5 < binom.sf(high * rounds // prize, rounds, chance) < 0.005


def test_the_worth_of_a_choice_is_the_one_that_hand_gives(cardcert, showdowns):
    row = {
        "ante": "5",
        "player_cards": "8c 8d 3h 5s Kd",
        "dealer_cards": "As Ah Ad Ac Ks",
        "community": "2s Jh",
    }
    rows = [row | {"round_id": n, "play": "15", "discard": "5s", "paid": "0"} for n in range(1_000)]
    whole = cardcert("audit", "wild-five", written(rows), "--json").json["returns"][0]
    assert (whole["expected_rtp"], whole["verdict"]) == (pytest.approx(1 - 0.440991688 / 5), "fail")


def test_poor_play_and_hands_shown_in_order_are_not_blamed_on_the_game(cardcert):
    rows = [
        row | {"dealt": show_cards(sorted(parse_cards(row["dealt"])))}
        for row in honest("deuces-wild", 2_000)
    ]
    result = cardcert("audit", "deuces-wild", written(rows), "--json").json
    assert (result["verdict"], result["returns"][0]["expected_rtp"] < 0.92) == ("pass", True)
    for kind, groups in (("stake", 6), ("period", 12)):
        parts = [each for each in result["returns"] if each["by"] == kind]
        assert (len(parts), sum(x["returned_minor"] for x in parts)) == (
            groups,
            result["paid_minor"],
        )


def test_workers_make_no_difference(monkeypatch, tmp_path):
    from certification.audit.history import audit
    from certification.audit.settling import dispatch

    monkeypatch.setattr(dispatch, "ROWS_FOR_THE_ENGINE", 20)
    rows = honest("deuces-wild", 200)
    rows[150]["paid"] = "77"
    path = written(rows, tmp_path / "history.csv")
    alone, shared = (
        audit.audit(spec("deuces-wild"), [path], Options(), Workers(n)) for n in (1, 2)
    )
    assert (alone.summary, list(alone.findings())) == (shared.summary, list(shared.findings()))


def verdicts(result):
    return {finding.id: finding.verdict for finding in result.checks}


class VoidsBeforeThePlay(Supplier):
    def voids(self, staked_minor, paid_minor):
        return self.chance.random() < 0.1

    def record(self, cells):
        if cells["status"] == "void":
            cells |= {"paid": str(float(cells["paid"]) - float(cells["play"])), "play": "0"}
        return cells


class NeverRepeatsACard(Supplier):
    last = ()

    def shuffle(self, use, pool, count):
        self.last = super().shuffle(use, tuple(x for x in pool if x not in self.last), count)
        return self.last


@pytest.mark.parametrize(
    ("supplier", "check", "verdict"),
    [(VoidsBeforeThePlay, "history.voids", "pass"), (NeverRepeatsACard, "history.deal", "fail")],
)
def test_early_voids_are_no_fault_and_deals_that_follow_the_last_are(supplier, check, verdict):
    game = spec("wild-five")
    assert (
        verdicts(audited(supplier(game, "s"), game, 3_000, Options(solve=False)))[check] == verdict
    )
