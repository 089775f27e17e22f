"""The tests of the unseen cards, for all players and for each, and what a failure says."""

from collections.abc import Iterator
from functools import partial
from math import exp
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from certification.analysis.randomness.decision import p_in_words
from certification.audit.fairness import weights
from certification.audit.fairness.departures import ObservedCount, event_name
from certification.audit.fairness.events import StageEvents
from certification.audit.fairness.factors import EVERY_ROUND, Factor
from certification.audit.fairness.findings import Judged
from certification.audit.fairness.names import PLAYER_LEVEL
from certification.audit.fairness.passes import Passes, SharedModel
from certification.audit.fairness.saddlepoint import EXCESS, VARIANCE
from certification.audit.fairness.sample import Sample
from certification.audit.fairness.scan import LEAST_ROUNDS, ScoreTest, of_all_and_of_each
from certification.audit.fairness.scan_verdicts import is_significant, judged_test
from certification.audit.fairness.unseen import (
    FOLDED,
    KINDS_OF_CARD,
    PLAYED_ON,
    UNUSUAL,
    PlayerSums,
    Subject,
    UnseenSums,
    trials_in,
)
from certification.core.interface.odds import Array, OutcomeSet
from certification.core.interface.rounds import Rounds
from certification.core.results.fairness import Departure
from certification.core.vocabulary import sentence_case

_ARRANGED_AT = 3
"""In standard deviations."""
_LEAK = (
    "The choices follow cards that could not be seen. That may be a leak of the cards, and not the"
    " game's doing."
)
_TEMPTS = "The cards that are shown after a fold are not those of a fair deal, or some were known."
_WHATEVER_THE_CHOICE = "Either those cards are not dealt fairly, or some players knew them."


class Leak(NamedTuple):
    test: ScoreTest
    subject: Subject
    weighing: int


def leaks(
    sums: UnseenSums, player: Factor, left_out: float, share: float, alone: bool = False
) -> list[Leak]:
    """The strongest tests of each event. With `alone`, players are tested only one at a time."""
    found, total = [], 0.0
    for each in sums:
        events = [OutcomeSet(words, np.ones(0, bool)) for words in each.subject.events]
        stage = StageEvents(each.subject.id, events, has_money=False)
        # How the rounds that were played on ended is the scan's to test.
        for weighing in (UNUSUAL, FOLDED, *[PLAYED_ON] * bool(each.subject.cards)):
            if not each.rounds[:, weighing].any():
                continue
            weight = weights.UNUSUAL_CHOICES if weighing == UNUSUAL else 1.0
            weight *= 1 if each.subject.cards else weights.WHOLE_HANDS
            total += weight * len(events)
            rounds, moments = each.rounds[:, weighing], each.moments[:, weighing]
            for test in of_all_and_of_each(stage, player, rounds, moments, left_out, alone):
                if not (is_significant(test) and _is_of_arranged_cards(each, test)):
                    found.append(Leak(test.weighted(weight), each.subject, weighing))
    return [x._replace(test=x.test.weighted(share / total)) for x in found]


def _is_of_arranged_cards(sums: PlayerSums, test: ScoreTest) -> bool:
    """An export that sorts a hand moves high cards from one place to another. A leak does not."""
    if test.event < len(KINDS_OF_CARD) or not sums.subject.cards:
        return False
    for players in (slice(None), _players_of(test)):
        moments = sums.moments[players][:, [PLAYED_ON, FOLDED]].sum(axis=(0, 1))
        by_place = moments.reshape(-1, len(KINDS_OF_CARD), moments.shape[-1])[1:]
        scores = by_place[..., EXCESS] / np.sqrt(by_place[..., VARIANCE] + 1)
        if ((scores.max(axis=0) > _ARRANGED_AT) & (scores.min(axis=0) < -_ARRANGED_AT)).any():
            return True
    return False


def _players_of(test: ScoreTest) -> Array | slice:
    return slice(None) if test.group.factor.id == EVERY_ROUND else test.group.levels()


def judged(passes: Passes, sample: Sample, found: list[Leak], name: str) -> Iterator[Judged]:
    if found:
        worst = min(found, key=lambda leak: leak.test.log_adjusted_p)
        test = judged_test(name, worst.test, sample.rounds)
        departure = _described(passes, sample, worst) if test.verdict == "fail" else None
        yield Judged(test, worst.test.log_adjusted_p, departure)


def _described(passes: Passes, sample: Sample, leak: Leak) -> Departure:
    """The rounds are counted again by what was chosen, which a spreadsheet can do too."""
    test, players = leak.test, _players_of(leak.test)
    work = partial(_by_choice, passes.shared, leak.subject, test.event, players)
    by_choice: dict[str, Array] = {}
    for of_block in passes.map(work, (x.batch for x in sample.blocks()), percent=0):
        for choice, figures in of_block:
            by_choice[choice] = by_choice.get(choice, 0) + figures
    counts = {x: ObservedCount.of(*by_choice[x].tolist()) for x in sorted(by_choice)}
    enough = [x for x, count in counts.items() if count.trials >= LEAST_ROUNDS] or list(counts)
    choice, *others = sorted(enough, key=lambda x: -abs(counts[x].score))

    is_everyone = isinstance(players, slice)
    who = "players" if is_everyone else test.group.words().removeprefix("for ")
    count, words, where = counts[choice], leak.subject.events[test.event], f"where {who} {choice}"
    p_value = exp(min(0.0, test.log_adjusted_p))
    sentence = f"{sentence_case(where)}, {count.said(words)}."
    if others:
        other = min(others, key=lambda x: counts[x].score * count.score)
        sentence += f" Where {who} {other} it was {counts[other].figures}."
    if leak.weighing == UNUSUAL:
        sentence += " The test gives most weight to choices that were unusual for the hand."
    meaning = _LEAK
    if (
        is_everyone
        and choice == "folded"
        and abs(sum(counts[x].score for x in others)) < _ARRANGED_AT
    ):
        meaning = _TEMPTS
    elif (
        is_everyone
        and leak.weighing != UNUSUAL
        and all(counts[x].score * count.score > 0 for x in others)
    ):
        meaning = _WHATEVER_THE_CHOICE
    return Departure(
        test="unseen",
        verdict="fail",
        adjusted_p_value=p_value,
        event=event_name(words),
        factor=f"the choice of {who}",
        where=where,
        trials=count.trials,
        seen=count.observed,
        due=count.expected,
        cost_minor=None,
        sentence=f"{sentence[:-1]} ({p_in_words(p_value)}). {meaning}",
        rates=[each.as_rate(sentence_case(x), x == choice) for x, each in counts.items()],
    )


def _by_choice(
    shared: SharedModel, subject: Subject, event: int, players: Array | slice, block: pa.RecordBatch
) -> list[tuple[str, Array]]:
    """Each choice in words, with the trials, the events observed, their excess and its variance."""
    rounds = Rounds(block)
    if not isinstance(players, slice):
        rounds = rounds[players[rounds.column(PLAYER_LEVEL)]]
    return list(_counted(shared, subject, event, rounds)) if len(rounds) else []


def _counted(
    shared: SharedModel, subject: Subject, event: int, rounds: Rounds
) -> Iterator[tuple[str, Array]]:
    model = shared.model
    for unseen in model.unseen(rounds, [x for x in model.stages(rounds) if len(x.rows)]):
        if (each := trials_in(model, unseen)).subject != subject:
            continue
        observed, trials, chances = (x[:, event].astype(float) for x in each[2:5])
        columns = trials, observed, observed - trials * chances, trials * chances * (1 - chances)
        made = each.choices.made[each.rows]
        sums = np.column_stack([np.bincount(made, column) for column in columns])
        for choice in np.flatnonzero(sums[:, 0]).tolist():
            yield each.choices.show(choice), sums[choice]
