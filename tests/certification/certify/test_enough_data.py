"""A statistical clause passes only on enough data."""

import random

import pytest
from msgspec import Struct

from certification.certify.enough_data import enough_data
from certification.core.findings import Finding
from certification.core.results.battery import JudgedTest
from game.cards import deck_with, show_cards
from specs.standard import load_standard
from tests.certification.certify.checks.planted_files import saved_as
from tests.certification.certify.planted_amounts import amounts, fair_deals
from tests.certification.certify.support import judged
from tests.support import by_id, spec


class Audited(Struct):
    """All that is read of an audit's summary."""

    rounds: int
    detectable_rtp_loss: float | None
    tests: list[JudgedTest]
    forced: int = 0
    unreadable: int = 0
    exported_by_cardcert: int = 0
    fairness: None = None


def of_a_history(rounds, loss, doubles, forced=0, deal="pass"):
    tests = [JudgedTest("double.lines", "pass", doubles, 1, 0.5, 1, [0.5])] if doubles else []
    found = [Finding("history.deal", deal, ""), Finding("history.draws", "pass", "")]
    audit = Audited(rounds, loss, tests, forced)
    return by_id(enough_data(spec("deuces-wild"), load_standard(), found, audit))


def test_a_history_is_enough_use_by_use():
    found = of_a_history(50_000, 0.009, doubles=11_000)
    assert [finding.verdict for finding in found.values()] == ["pass"] * 3
    found = of_a_history(50_000, 0.009, doubles=10_000)
    assert [finding.verdict for finding in found.values()] == ["pass", "pass", "inconclusive"]
    assert "1,000 more" in found["history.double.enough"].remedy


def test_a_third_of_the_loss_takes_nine_times_the_rounds():
    finding = of_a_history(4_100, 0.03, doubles=0)["history.deal.enough"]
    assert (finding.verdict, finding.evidence["needs"]) == ("inconclusive", 37_000)
    clauses = judged("history.deal:pass history.deal.enough:inconclusive")
    assert {clauses[x].verdict for x in ("4.5.1", "4.5.2", "4.6.4", "4.6.5")} == {"inconclusive"}


def test_forced_deals_and_a_failure_are_not_called_too_little():
    assert of_a_history(24, None, doubles=0, forced=24) == {}
    assert "history.deal.enough" not in of_a_history(2_000, 0.05, doubles=0, deal="fail")


@pytest.mark.slow
def test_a_thousand_deals_with_a_bias_too_slight_to_show_do_not_pass(cardcert):
    chance, lines = random.Random(2), []
    for _ in range(1_000):
        deck = list(deck_with(0))
        lines.append(
            show_cards(tuple(deck.pop(chance.randrange(256) % len(deck)) for _ in range(5)))
        )
    deal, draw = amounts(
        "jacks-or-better", rng_samples=saved_as("deals", "\n".join(lines).encode())
    )
    assert (deal.verdict, draw.verdict) == ("inconclusive", "inconclusive")
    assert ("49,000 more" in deal.remedy, "whole decks" in draw.remedy) == (True, True)
    assert judged(f"sample.cards:pass {deal.id}:inconclusive")["3.2.2"].verdict == "inconclusive"


@pytest.mark.parametrize(("decks", "verdict"), [(4_999, "inconclusive"), (5_000, "pass")])
def test_whole_decks_stand_for_every_use(cardcert, decks, verdict):
    (finding,) = amounts("deuces-wild", rng_samples=fair_deals(decks))
    assert (finding.verdict, "the deal, the draw and the double" in finding.message) == (
        verdict,
        True,
    )
