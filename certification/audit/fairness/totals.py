"""The tests of totals, over all rounds and at each stake: cards, lines, near misses and repeats.

They share their weight by Holm's method. Within one test, its events have a Bonferroni correction.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import exp, log
from typing import NamedTuple

import numpy as np

from certification.analysis.randomness.decision import ALPHA, judged
from certification.audit.fairness import weights
from certification.audit.fairness.deal_battery import battery_parts
from certification.audit.fairness.departures import ObservedCount, event_name
from certification.audit.fairness.events import OBSERVED, TRIALS, EventCounts
from certification.audit.fairness.independence import shared_cards
from certification.audit.fairness.repeats import Fingerprints
from certification.audit.fairness.saddlepoint import EXCESS, MOMENTS, VARIANCE, log_tails
from certification.audit.fairness.sample import Sample
from certification.audit.fairness.sequence import PlayOrder, by_player
from certification.audit.fairness.sorting import Sorting
from certification.audit.fairness.tally import ResidualTally
from certification.core.interface.odds import Array, NullModel
from certification.core.interface.rounds import Rounds
from certification.core.results.battery import JudgedTest
from certification.core.results.fairness import Departure
from certification.core.vocabulary import sentence_case
from rng.battery.result import Result, from_parts
from rng.battery.tails import Part, Statistic

_LEAST_TRIALS = 300
_OWN_QUESTIONS = ("near_misses", "thinned")


class Tested(NamedTuple):
    result: Result
    group: str = ""
    """The stake or period, if it is not of all rounds."""
    words: str = ""
    """What it counted, for a finding."""
    departure: Departure | None = None
    """The same in figures. Its verdict and p-value are set after Holm's correction."""


def judged_totals(tested: list[Tested]) -> list[JudgedTest]:
    tests = judged([each.result for each in tested], ALPHA * weights.TOTALS)
    for each, test in zip(tested, tests, strict=True):
        test.group, test.statistics = each.group, None
        if test.adjusted_p_value is not None:
            test.adjusted_p_value = min(1.0, test.adjusted_p_value / weights.TOTALS)
    return tests


def _stakes(tally: ResidualTally) -> Iterator[tuple[str, slice, Array]]:
    """All rounds and then each stake, with its levels and a flag for each round."""
    yield "", slice(None), np.ones(len(tally.stake.codes), bool)
    for level in range(tally.stake.levels) if tally.stake.levels > 1 else ():
        yield tally.stake.label(level), slice(level, level + 1), tally.stake.codes == level


def of_stages(
    tally: ResidualTally, left_out: float, money: Callable[[int], str]
) -> Iterator[Tested]:
    for stake, levels, flags in _stakes(tally):
        rounds = int(flags.sum())
        for name, cards in tally.cards.items():
            test = name if "." in name else f"{name}.cards"
            yield Tested(
                from_parts(test, int(cards.rows[levels].sum()), cards.parts(levels)), stake
            )
        for name, counts in tally.counts.items():
            stage, cost_minor = tally.stages[name], None
            at_stake = flags[stage.rows]
            if stage.surplus_minor is not None:
                cost_minor = -round(float(stage.surplus_minor.sum(dtype=float, where=at_stake)))
            for kind in counts.by_test:
                if kind == "lines" or not stake:
                    test = f"{kind}.{name}" if kind in _OWN_QUESTIONS else f"{name}.{kind}"
                    cost = None if kind == "near_misses" else cost_minor
                    result, departure = _of_events(tally, counts, kind, levels, left_out)
                    result = replace(result, id=test, sample_size=int(at_stake.sum()))
                    if kind == "lines" and len(stage.rows) < _LEAST_TRIALS:
                        # So few trials can show a fault, but have too little power to pass.
                        result = replace(result, needs=rounds * _LEAST_TRIALS // len(stage.rows))
                    if departure:
                        departure.test, departure.cost_minor = test, cost
                        departure.sentence += _paid_in_words(cost, money)
                        yield Tested(result, stake, departure.sentence, departure)


def _paid_in_words(short_minor: int | None, money: Callable[[int], str]) -> str:
    if not short_minor:
        return ""
    side = "less" if short_minor > 0 else "more"
    return f" In all, they paid {money(abs(short_minor))} {side} than was due."


def _of_events(
    tally: ResidualTally, counts: EventCounts, kind: str, levels: slice, left_out: float
) -> tuple[Result, Departure | None]:
    events, by_stake = counts.by_test[kind], counts.sums_of(kind)
    sums = by_stake[levels].sum(axis=0)
    possible = np.flatnonzero(sums[:, VARIANCE] > 1e-12)
    if not len(possible):
        return Result("", 0), None
    tails = log_tails(sums[possible, :MOMENTS], left_out).min(axis=1) + log(2)
    scores = sums[possible, EXCESS] / np.sqrt(sums[possible, VARIANCE])
    parts = [Statistic(z, exp(min(0.0, x))) for z, x in zip(scores, tails, strict=True)]
    worst = int(possible[tails.argmin()])

    def count_of(figures: Array) -> ObservedCount:
        return ObservedCount.of(*figures[worst, [TRIALS, OBSERVED, EXCESS, VARIANCE]].tolist())

    stake, count, words = tally.stake, count_of(sums), events[worst].words
    where = "over all rounds" if levels.start is None else stake.where(levels.start, levels.start)
    rates = [
        each.as_rate(stake.label(level), levels.start in (None, level))
        for level, each in enumerate(map(count_of, by_stake))
        if each.trials
    ]
    departure = Departure(
        test="",
        verdict="fail",
        adjusted_p_value=1,
        event=event_name(words),
        factor=stake.name,
        where=where,
        trials=count.trials,
        seen=count.observed,
        due=count.expected,
        cost_minor=None,
        sentence=f"{sentence_case(where)}, {count.said(words)}.",
        rates=rates,
    )
    return from_parts("", 0, parts), departure


def of_cards(
    model: NullModel, rounds: Rounds, sample: Sample, sorting: Sorting
) -> Iterator[Tested]:
    """The tests that need no odds of outcomes."""
    order, cards = sorting.order, model.first_cards(rounds)[sorting.order.rows]
    parts: dict[str, list[Part]] = defaultdict(list)
    for test, part in battery_parts(cards, model.deck_size, bool(sorting.hands_by), bool(order.by)):
        parts[test].append(part)
    for holder in model.layout.holders:
        if holder.repeats == "hand" and holder.keeps and not sample.only_deals:
            parts["independence"] += shared_cards(model.layout, holder, rounds, sample.mask)
    for test, each in parts.items():
        if each:
            yield Tested(from_parts(test, len(order.rows), each))


def of_repeats(fingerprints: Fingerprints, rounds: Rounds, order: PlayOrder) -> Tested:
    orders, players = {}, rounds.player.codes[order.rows]
    if order.by:
        orders["the game"] = np.arange(len(players))
        if players.any():
            orders["one player's play"] = by_player(players)
    repeats = list(fingerprints.repeats(orders))
    worst = min(reversed(repeats), key=lambda repeat: repeat.p_value)
    words = f"{worst.observed:,} {worst.words}, where {worst.expected:.2g} were due."
    if worst.example:
        several = rounds.file.any()
        first, second = (
            f"line {rounds.line[row]}" + f" of file {rounds.file[row] + 1}" * bool(several)
            for row in order.rows[sorted(worst.example)]
        )
        words += f" Compare {first} with {second}."
    parts = [Statistic(repeat.observed, repeat.p_value) for repeat in repeats]
    return Tested(from_parts("repeats", len(players), parts), "", words)
