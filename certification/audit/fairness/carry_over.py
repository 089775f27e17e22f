"""The tests of the cards that a round has in common with the last, and what a failure says."""

from collections.abc import Iterator
from math import exp
from typing import NamedTuple

import numpy as np

from certification.analysis.randomness.decision import p_in_words
from certification.audit.fairness import weights
from certification.audit.fairness.departures import ObservedCount, event_name
from certification.audit.fairness.events import OBSERVED, TRIALS, StageEvents
from certification.audit.fairness.factors import EVERY_ROUND
from certification.audit.fairness.findings import Judged
from certification.audit.fairness.last_round import EVENTS, NO_CARD_IN_COMMON, InCommon
from certification.audit.fairness.saddlepoint import EXCESS, MOMENTS, VARIANCE
from certification.audit.fairness.sample import Sample
from certification.audit.fairness.scan import ScoreTest, of_all_and_of_each
from certification.audit.fairness.scan_verdicts import is_significant, judged_test
from certification.core.findings import Verdict
from certification.core.interface.odds import OutcomeSet
from certification.core.results.fairness import Departure
from certification.core.vocabulary import sentence_case

_GROSS = 0.1
"""Wins that are timed together have a few more cards in common, but never so large a share."""


class CarryOver(NamedTuple):
    test: ScoreTest
    counted: InCommon

    @property
    def observed(self) -> ObservedCount:
        group = self.test.group
        levels = slice(None) if group.factor.id == EVERY_ROUND else group.levels()
        sums = self.counted.sums[levels, self.test.event].sum(axis=0)
        return ObservedCount.of(*sums[[TRIALS, OBSERVED, EXCESS, VARIANCE]].tolist())

    @property
    def is_gross(self) -> bool:
        count = self.observed
        is_of_cards = self.test.event < NO_CARD_IN_COMMON
        return is_of_cards and abs(count.observed - count.expected) > _GROSS * count.expected

    def described(self, verdict: Verdict) -> Departure:
        test, count = self.test, self.observed
        words, where = test.stage.events[test.event].words, test.group.words()
        p_value = exp(min(0.0, test.log_adjusted_p))
        are_too_few = (count.score < 0) != (test.event == NO_CARD_IN_COMMON)
        cause = "is not shuffled for" if are_too_few else "keeps some of its order from"
        return Departure(
            test="last_round",
            verdict=verdict,
            adjusted_p_value=p_value,
            event=event_name(words),
            factor=test.group.factor.name,
            where=where,
            trials=count.trials,
            seen=count.observed,
            due=count.expected,
            cost_minor=None,
            sentence=(
                f"{sentence_case(where)}, {count.said(words)} ({p_in_words(p_value)}). That is the"
                f" mark of a deck that {cause} each round."
            ),
            rates=[count.as_rate(sentence_case(where), True)],
        )


def judged(every: list[InCommon], sample: Sample, are_wins_late: bool) -> Iterator[Judged]:
    if found := list(_carry_overs(every, sample.left_out)):
        worst = min(found, key=lambda each: each.test.log_adjusted_p)
        is_doubted = are_wins_late and not worst.is_gross
        test = judged_test("last_round", worst.test, sample.rounds, is_doubted)
        departure = worst.described(test.verdict) if is_significant(worst.test) else None
        yield Judged(test, worst.test.log_adjusted_p, departure)


def _carry_overs(every: list[InCommon], left_out: float) -> Iterator[CarryOver]:
    for counted in every:
        events = [OutcomeSet(x.format(counted.whose), np.ones(0, bool)) for x in EVENTS]
        stage, moments = StageEvents("last_round", events, False), counted.sums[..., :MOMENTS]
        # A round that is left out takes two pairs of rounds with it, each with a few cards.
        for test in of_all_and_of_each(
            stage, counted.factor, counted.rounds, moments, 4 * left_out
        ):
            weight = weights.LAST_ROUND / (len(every) * len(events))
            yield CarryOver(test.weighted(weight), counted)
