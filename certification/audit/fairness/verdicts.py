"""All of a history's tests as one decision at the significance level, with their findings."""

from collections.abc import Callable, Iterator
from math import exp, log

import numpy as np

from certification.analysis.randomness.decision import ALPHA
from certification.audit.fairness import power, totals, weights
from certification.audit.fairness.adaptation import Search, weighted
from certification.audit.fairness.band import Band
from certification.audit.fairness.circumstances import circumstances, cycles, named_columns
from certification.audit.fairness.departures import departure_of
from certification.audit.fairness.factors import EVERY_ROUND, every_round
from certification.audit.fairness.findings import Answers, Fairness, findings_of
from certification.audit.fairness.groups import Group
from certification.audit.fairness.saddlepoint import log_tails
from certification.audit.fairness.sample import Sample
from certification.audit.fairness.scan import ScoreTest, strongest
from certification.audit.fairness.sorting import Sorting
from certification.audit.fairness.tally import ROUND, ResidualTally
from certification.audit.fairness.totals import Tested
from certification.audit.fairness.voids import voids_result
from certification.core.findings import Verdict
from certification.core.interface.odds import NullModel
from certification.core.interface.rounds import Rounds
from certification.core.interface.solve_options import SolveOptions
from certification.core.results.audit import ReturnInBand
from certification.core.results.battery import JudgedTest
from certification.core.results.fairness import Departure, FairnessSummary
from certification.core.wording import listed
from rng.battery.result import from_parts

ByFactor = dict[str, list[ScoreTest]]


def judge(
    model: NullModel,
    rounds: Rounds,
    sample: Sample,
    questions: dict[str, str],
    options: SolveOptions,
    sorting: Sorting,
) -> Fairness:
    order, money, left_out = sorting.order, model.layout.currency.format, sample.left_out
    if sorting.columns and not sample.only_deals:
        why = f"the export sorts {listed(sorting.columns)}, which must be in the order turned"
        sample = sample._replace(why_only_deals=why)

    # These take much memory for a moment, and so they come before the tally.
    tested = list(totals.of_cards(model, rounds, sample, sorting))
    of_voids = Tested(voids_result(model, rounds, sample.usable))
    factors, played = circumstances(model, rounds, order)

    tally = ResidualTally(model, rounds, order, sample.only_deals, options.workers)
    detectable, in_words = power.detectable_loss(tally, ALPHA * weights.TOO_FEW_WINS, left_out)
    del tally.amounts  # What follows needs the memory.
    tested += totals.of_repeats(tally.fingerprints, rounds, order), of_voids
    del tally.fingerprints

    factors += tally.bets
    if played is not None and ROUND in tally.stages:
        factors += cycles(rounds, order, played, tally.win_moments)
    search = Search(tally, left_out, options.workers)
    scanned = {name: weighted(x, weights.ADAPTATION) for name, x in search.tests(factors).items()}
    scanned[EVERY_ROUND] += _too_few_wins(tally, left_out)
    adapted, departures = _judged_scans(scanned, len(order.rows), money)
    leads = _leads(search.leads(named_columns(rounds, order.rows)), money)

    tested += totals.of_stages(tally, left_out, money)
    bands = list(tally.returns.bands())
    for by, group, band in bands:
        result = from_parts("return", band.rounds, [band.statistic()])
        tested.append(Tested(result, "" if by == "all" else group))
    tests = totals.judged_totals(tested)
    returns = [
        _in_band(*each, test, left_out)
        for each, test in zip(bands, tests[len(tests) - len(bands) :], strict=True)
    ]

    answers = Answers(
        tests=[*tests, *adapted],
        words=[*(each.words for each in tested), *[""] * len(adapted)],
        returns=returns,
        departures=departures,
        tested_against=list(_names_of_factors(scanned)),
        leads=leads,
        sorting=sorting,
        is_solved=ROUND in tally.stages,
        is_quick=not options.slow_solve,
    )
    findings = list(findings_of(answers, questions, rounds, sample))
    summary = FairnessSummary(
        rounds=len(order.rows),
        power=in_words,
        rare_lines=power.rare_lines(tally, ALPHA * weights.TOTALS / len(tests)),
        tested_against=answers.tested_against,
        departures=[*departures, *_worst_totals(tested, tests), *filter(None, leads.values())],
    )
    return Fairness(findings, answers.tests, returns, detectable, summary)


def _names_of_factors(scanned: ByFactor) -> Iterator[str]:
    for name, tests in scanned.items():
        if name != EVERY_ROUND and tests and not tests[0].within:
            yield tests[0].group.factor.name.rstrip(",")


def _worst_totals(tested: list[Tested], tests: list[JudgedTest]) -> list[Departure]:
    """One for each question that fails on a count of events."""
    worst: dict[str, Departure] = {}
    for each, test in sorted(zip(tested, tests, strict=True), key=lambda x: x[1].p_value or 0):
        if each.departure and test.verdict == "fail":
            each.departure.adjusted_p_value = test.adjusted_p_value or 0
            worst.setdefault(test.id.partition(".")[0], each.departure)
    return list(worst.values())


def _in_band(by: str, group: str, band: Band, test: JudgedTest, left_out: float) -> ReturnInBand:
    # A few large wins among the rounds that were left out would explain a low return.
    if left_out and test.verdict == "fail" and band.returned_minor < band.expected_minor:
        test.verdict = "inconclusive"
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


def _too_few_wins(tally: ResidualTally, left_out: float) -> Iterator[ScoreTest]:
    """The lower tail of the count of wins in all rounds, which has a weight of its own."""
    if endings := tally.stages.get(ROUND):
        log_p = float(log_tails(tally.win_moments.sum(axis=0, dtype=float), left_out)[0])
        everyone = Group(every_round(len(endings.rows)), np.arange(1), np.arange(1))
        yield ScoreTest(log_p, 0, endings, 0, everyone).weighted(weights.TOO_FEW_WINS)


def _judged_scans(
    scanned: ByFactor, rounds: int, money: Callable[[int], str]
) -> tuple[list[JudgedTest], list[Departure]]:
    """The strongest test of each factor and of each stage. The strongest failure is described."""
    by_id: ByFactor = {}
    for factor, tests in scanned.items():
        for test in tests:
            by_id.setdefault(f"adaptation.{factor}", []).append(test)
            if test.stage.events[test.event].is_near_miss:
                by_id.setdefault(f"near_misses.{test.stage.id}.adaptation", []).append(test)
            elif test.stage.id != ROUND:
                by_id.setdefault(f"{test.stage.id}.adaptation", []).append(test)
    judged, failed = [], {}
    for name, tests in by_id.items():
        test, is_of_a_factor = strongest(tests), name.startswith("adaptation.")
        p_value, adjusted = (exp(min(0.0, x)) for x in (test.log_p, test.log_adjusted_p))
        verdict: Verdict = "fail" if adjusted <= ALPHA else "pass"
        size = rounds if is_of_a_factor else len(test.stage.rows)
        judged.append(JudgedTest(name, verdict, size, None, p_value, adjusted, [p_value], group=""))
        if is_of_a_factor and _is_significant(test):
            failed[name] = test
    if not failed:
        return judged, []
    name = min(failed, key=lambda name: failed[name].log_adjusted_p)
    return judged, [departure_of(failed[name], name, "fail", money)]


def _leads(scanned: ByFactor, money: Callable[[int], str]) -> dict[str, Departure | None]:
    """By column, but for those that never vary."""
    leads: dict[str, Departure | None] = {}
    for header, tests in scanned.items():
        if tests:
            test = strongest(tests).weighted(weights.LEADS)
            is_a_lead = _is_significant(test)
            leads[header] = (
                departure_of(test, "leads", "inconclusive", money) if is_a_lead else None
            )
    return leads


def _is_significant(test: ScoreTest) -> bool:
    return test.log_adjusted_p <= log(ALPHA)
