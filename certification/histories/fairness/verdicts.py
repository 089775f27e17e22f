"""All of a history's statistics as one decision at 99%, and a finding for each question."""

from collections.abc import Callable, Iterator
from math import exp, log

import numpy as np

from certification.findings import Verdict
from certification.histories.fairness import power, totals
from certification.histories.fairness.adaptation import Search, circumstances, cycles, every_round
from certification.histories.fairness.band import Band
from certification.histories.fairness.dealing import Dealing
from certification.histories.fairness.departures import departure_of
from certification.histories.fairness.excess import log_tails
from certification.histories.fairness.findings import Answers, findings_of
from certification.histories.fairness.first_cards import sorted_by
from certification.histories.fairness.groups import Group
from certification.histories.fairness.scan import EVERY_ROUND, Hit
from certification.histories.fairness.sequence import PlayOrder
from certification.histories.fairness.tally import ROUND, ResidualTally
from certification.histories.fairness.threads import second_thread
from certification.histories.fairness.totals import Tested
from certification.histories.fairness.voids import voids_result
from certification.histories.fairness_tests import Fairness, Sample
from certification.randomness.decision import ALPHA
from certification.results.audit import ReturnInBand
from certification.results.battery import JudgedTest
from certification.results.fairness import Departure, FairnessSummary
from certification.rounds import Rounds
from rng.battery.result import from_parts

# How the one chance in a hundred of a false alarm is shared, beside the totals' part. A lead never
# fails a game, so the test of rare voids can spend the same part as the leads.
_TOO_FEW_WINS, _ADAPTATION, _LEADS = 0.5, 0.3, 0.03


def judge(
    dealing: Dealing,
    rounds: Rounds,
    sample: Sample,
    questions: dict[str, str],
    money: Callable[[int], str],
    jobs: int | None,
    order: PlayOrder,
) -> Fairness:
    # These take much memory for a moment, and so they come before the tally.
    sort, tested = _of_the_cards(dealing, rounds, sample, order)
    of_voids = Tested(voids_result(dealing, rounds, sample.usable))
    factors, played = circumstances(dealing, rounds, order, money)
    with second_thread(jobs) as pool:
        tally = ResidualTally(dealing, rounds, order, sample.only_deals, pool)
        detectable, in_words = power.detectable_loss(tally, ALPHA * _TOO_FEW_WINS, sample.slack)
        del tally.amounts  # What follows needs the room.
        tested += totals.of_repeats(tally.fingerprints, rounds, order), of_voids
        del tally.fingerprints
        factors += (*tally.bets, *cycles(rounds, order, tally, played))
        search = Search(tally, sample.slack, pool)
        hits = {x: [y.costing(_ADAPTATION) for y in z] for x, z in search.hits(factors).items()}
        leads = _leads(search.leads(rounds, order.rows), money)
    hits[EVERY_ROUND] += _too_few_wins(tally, sample.slack)
    adapted, departures = _judged_hits(hits, len(order.rows), money)

    tested += totals.of_stages(tally, sample.slack, money)
    bands = list(tally.returns.bands())
    for by, group, band in bands:
        result = from_parts("return", band.rounds, [band.statistic()])
        tested.append(Tested(result, "" if by == "all" else group))
    tests = totals.judged_totals(tested)
    returns = [
        _in_band(*each, test, sample.slack)
        for each, test in zip(bands, tests[len(tests) - len(bands) :], strict=True)
    ]

    answers = Answers(
        tests=[*tests, *adapted],
        words=[*(each.words for each in tested), *[""] * len(adapted)],
        returns=returns,
        departures=departures,
        tested_against=[each[0].group.factor.name.rstrip(",") for each in _singly(hits)],
        leads=leads,
        order=order,
        sorted_by=sort,
        is_solved=ROUND in tally.stages,
    )
    findings = list(findings_of(answers, questions, rounds, sample))
    rare = power.rare_lines(tally, ALPHA * totals.SHARE / len(tests))
    summary = FairnessSummary(
        rounds=len(order.rows),
        power=in_words,
        rare_lines=rare,
        tested_against=answers.tested_against,
        departures=[*departures, *_worst_totals(tested, tests), *filter(None, leads.values())],
    )
    return Fairness(findings, answers.tests, returns, detectable, summary)


def _of_the_cards(
    dealing: Dealing, rounds: Rounds, sample: Sample, order: PlayOrder
) -> tuple[str, list[Tested]]:
    """What the export sorts a hand by, and the tests that need no odds of outcomes."""
    cards, chosen = dealing.first_cards(rounds)[order.rows], dealing.chosen(rounds)
    chosen = None if chosen is None else chosen[order.rows]
    sort = sorted_by(cards, rounds.player.codes[order.rows], dealing.wild_cards, chosen)
    more = () if sample.only_deals else dealing.more_parts(rounds, sample.mask)
    return sort, list(totals.of_cards(cards, dealing.deck_size, bool(sort), order, more))


def _singly(hits: dict[str, list[Hit]]) -> Iterator[list[Hit]]:
    for name, each in hits.items():
        if name != EVERY_ROUND and each and not each[0].within:
            yield each


def _worst_totals(tested: list[Tested], tests: list[JudgedTest]) -> list[Departure]:
    """One for each question that fails on a count of events."""
    worst: dict[str, Departure] = {}
    for each, test in sorted(zip(tested, tests, strict=True), key=lambda x: x[1].p_value or 0):
        if each.departure and test.verdict == "fail":
            each.departure.adjusted_p_value = test.adjusted_p_value or 0
            worst.setdefault(test.id.partition(".")[0], each.departure)
    return list(worst.values())


def _in_band(by: str, group: str, band: Band, test: JudgedTest, slack: float) -> ReturnInBand:
    if slack and test.verdict == "fail" and band.returned_minor < band.expected_minor:
        test.verdict = (
            "inconclusive"  # A few large wins among the rounds left out would explain it.
        )
    return ReturnInBand(
        by=by,
        group=group,
        rounds=band.rounds,
        staked_minor=band.staked_minor,
        returned_minor=band.returned_minor,
        rtp=band.returned_minor / band.staked_minor,
        expected_rtp=band.expected_minor / band.staked_minor,
        band=band.limits(ALPHA),
        verdict=test.verdict,
    )


def _too_few_wins(tally: ResidualTally, slack: float) -> Iterator[Hit]:
    """The plainest cheat has a large share to itself."""
    if endings := tally.stages.get(ROUND):
        sums = tally.win_moments.sum(axis=0, dtype=float)
        everyone = Group(every_round(len(endings.rows)), np.arange(1), np.arange(1))
        yield Hit(float(log_tails(sums, slack)[0]), endings, 0, everyone).costing(_TOO_FEW_WINS)


def _judged_hits(
    hits: dict[str, list[Hit]], rounds: int, money: Callable[[int], str]
) -> tuple[list[JudgedTest], list[Departure]]:
    """A test for each factor, and one for each stage. The plainest failure is described."""
    worst: dict[str, Hit] = {}
    for name, each in hits.items():
        for hit in each:
            of_stage = [f"{hit.stage.id}.adaptation"] if hit.stage.id != ROUND else []
            if hit.stage.events[hit.event].is_near_miss:
                of_stage = [f"near_misses.{hit.stage.id}.adaptation"]
            for test in (f"adaptation.{name}", *of_stage):
                if test not in worst or hit.log_p < worst[test].log_p:
                    worst[test] = hit
    tests = []
    for test, hit in worst.items():
        adjusted, alone = (exp(min(0.0, x)) for x in (hit.log_p, hit.log_p + hit.log_share))
        verdict: Verdict = "fail" if adjusted <= ALPHA else "pass"
        size = rounds if test.startswith("adaptation.") else len(hit.stage.rows)
        tests.append(JudgedTest(test, verdict, size, None, alone, adjusted, [alone], group=""))
    failed = {x: hit for x, hit in worst.items() if x.startswith("adaptation.") and _fails(hit)}
    if not failed:
        return tests, []
    test = min(failed, key=lambda name: failed[name].log_p)
    return tests, [departure_of(failed[test], test, "fail", money)]


def _leads(hits: dict[str, list[Hit]], money: Callable[[int], str]) -> dict[str, Departure | None]:
    """By column, but for those that never vary."""
    leads = {}
    for header, each in hits.items():
        if each:
            hit = min(each, key=lambda x: x.log_p).costing(_LEADS)
            leads[header] = (
                departure_of(hit, "leads", "inconclusive", money) if _fails(hit) else None
            )
    return leads


def _fails(hit: Hit) -> bool:
    return hit.log_p <= log(ALPHA)
