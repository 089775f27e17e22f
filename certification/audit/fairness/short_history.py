"""The tests that are exact at any size. In a short history they can show a fault, and no more."""

import numpy as np

from certification.audit.fairness.cards import CardCounts
from certification.audit.fairness.findings import failure_of
from certification.audit.fairness.repeats import Fingerprints
from certification.audit.fairness.sorting import order_of
from certification.audit.fairness.totals import Tested, judged_totals, of_repeats
from certification.audit.fairness.voids import voids_result
from certification.core.findings import Finding
from certification.core.interface.odds import Array, NullModel, trials_of
from certification.core.interface.rounds import Rounds
from certification.core.results.battery import JudgedTest
from certification.core.wording import counted
from game.cards import Card
from rng.battery.result import from_parts
from rng.battery.tails import Statistic, binomial_at_least


def exact_tests(
    model: NullModel, rounds: Rounds, usable: Array, questions: dict[str, str]
) -> tuple[list[JudgedTest], list[Finding]]:
    """With a finding for each question that fails."""
    tested = [Tested(voids_result(model, rounds, usable))]
    if len(rows := np.flatnonzero(usable & rounds.dealt & ~rounds.void)):
        order = order_of(rounds, rows)
        cards = model.first_cards(rounds)[order.rows]
        tested.append(_of_the_commonest_card(cards, model.deck_size))
        tested.append(of_repeats(_fingerprints(model, rounds[order.rows]), rounds, order))
    tests, failures = judged_totals(tested), []
    for each, test in zip(tested, tests, strict=True):
        if test.verdict == "fail":
            question = test.id.partition(".")[0]
            failures.append(failure_of(question, questions[question], [(test, each.words)]))
    return tests, failures


def _of_the_commonest_card(cards: Array, deck_size: int) -> Tested:
    counts, chance = np.bincount(cards.ravel()), cards.shape[1] / deck_size
    observed = int(counts.max())
    p_value = min(1.0, deck_size * float(binomial_at_least(observed, len(cards), chance)))
    words = (
        f"{Card(int(counts.argmax()))} was in {observed:,} of {counted(len(cards), 'deal')}, where"
        f" {len(cards) * chance:,.0f} were due."
    )
    return Tested(from_parts("deal.cards", len(cards), [Statistic(observed, p_value)]), "", words)


def _fingerprints(model: NullModel, rounds: Rounds) -> Fingerprints:
    fingerprints = Fingerprints(model.first_cards(rounds), model.deck_size)
    played = np.flatnonzero(rounds.played)
    for draw in model.draws(rounds[played]) if len(played) else ():
        if len(draw.rows) and draw.is_from_the_dealt_deck:
            stakes = np.zeros(len(draw.rows), np.uint8)
            counts, hashes = CardCounts(model.deck_size, 1).add(draw, trials_of(draw), stakes)
            fingerprints.add(draw, played[draw.rows], trials_of(draw), counts, hashes)
    return fingerprints
