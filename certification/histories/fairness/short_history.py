"""The tests that are exact at any size. In a short history they can show a fault, and no more."""

import numpy as np

from certification.findings import Finding
from certification.histories.fairness.cards import CardCounts
from certification.histories.fairness.dealing import Dealing, trials_of
from certification.histories.fairness.findings import failure_of
from certification.histories.fairness.repeats import Fingerprints
from certification.histories.fairness.sequence import order_of
from certification.histories.fairness.totals import Tested, judged_totals, of_repeats
from certification.histories.fairness.voids import voids_result
from certification.results.battery import JudgedTest
from certification.rounds import Rounds
from certification.wording import counted
from game.cards import Card
from rng.battery.result import from_parts
from rng.battery.tails import Array, Statistic, binomial_at_least


def exact_tests(
    dealing: Dealing, rounds: Rounds, usable: Array, questions: dict[str, str]
) -> tuple[list[JudgedTest], list[Finding]]:
    """With a finding for each question that fails."""
    tested = [Tested(voids_result(dealing, rounds, usable))]
    if len(rows := np.flatnonzero(usable & rounds.dealt & ~rounds.void)):
        order = order_of(rounds, rows)
        cards = dealing.first_cards(rounds)[order.rows]
        tested.append(_of_the_commonest_card(cards, dealing.deck_size))
        tested.append(of_repeats(_fingerprints(dealing, rounds[order.rows]), rounds, order))
    tests, failures = judged_totals(tested), []
    for each, test in zip(tested, tests, strict=True):
        if test.verdict == "fail":
            question = test.id.partition(".")[0]
            failures.append(failure_of(question, questions[question], [(test, each.words)]))
    return tests, failures


def _of_the_commonest_card(cards: Array, deck_size: int) -> Tested:
    counts, chance = np.bincount(cards.ravel()), cards.shape[1] / deck_size
    seen = int(counts.max())
    p_value = min(1.0, deck_size * float(binomial_at_least(seen, len(cards), chance)))
    words = (
        f"{Card(int(counts.argmax()))} was in {seen:,} of {counted(len(cards), 'deal')}, where"
        f" {len(cards) * chance:,.0f} were due."
    )
    return Tested(from_parts("deal.cards", len(cards), [Statistic(seen, p_value)]), "", words)


def _fingerprints(dealing: Dealing, rounds: Rounds) -> Fingerprints:
    fingerprints = Fingerprints(dealing.first_cards(rounds), dealing.deck_size)
    played = np.flatnonzero(rounds.played)
    for draw in dealing.draws(rounds[played]) if len(played) else ():
        if len(draw.rows) and draw.is_from_the_dealt_deck:
            stakes = np.zeros(len(draw.rows), np.uint8)
            counts, hashes = CardCounts(dealing.deck_size, 1).add(draw, trials_of(draw), stakes)
            fingerprints.add(draw, played[draw.rows], trials_of(draw), counts, hashes)
    return fingerprints
