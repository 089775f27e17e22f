"""All of a history's tests as one decision at the significance level, with their findings."""

from collections.abc import Callable, Iterator, Sequence
from math import exp, log

from certification.analysis.randomness.decision import ALPHA
from certification.audit.fairness import power, totals, weights
from certification.audit.fairness.adaptation import Search, weighted
from certification.audit.fairness.band import Band
from certification.audit.fairness.by_player import PlayersPast
from certification.audit.fairness.circumstances import Circumstances
from certification.audit.fairness.departures import departure_of
from certification.audit.fairness.factors import EVERY_ROUND
from certification.audit.fairness.findings import Answers, Fairness, findings_of
from certification.audit.fairness.groups import Group
from certification.audit.fairness.leads import Leads
from certification.audit.fairness.passes import Passes
from certification.audit.fairness.record import Record, recorded
from certification.audit.fairness.returns import Periods
from certification.audit.fairness.saddlepoint import VARIANCE, log_tails
from certification.audit.fairness.scan import ScoreTest, strongest
from certification.audit.fairness.sorting import Sorting
from certification.audit.fairness.survey import Players, Survey
from certification.audit.fairness.tally import Plan, Tally
from certification.audit.fairness.totals import Tested
from certification.audit.fairness.whole_rounds import WholeRounds
from certification.audit.fairness.worth import ROUND
from certification.core.findings import Verdict
from certification.core.results.audit import ReturnInBand
from certification.core.results.battery import JudgedTest
from certification.core.results.fairness import Departure, FairnessSummary
from certification.core.wording import listed
from rng.battery.result import Result, from_parts

ByFactor = dict[str, list[ScoreTest]]


def judge(
    passes: Passes,
    survey: Survey,
    players: Players,
    of_voids: Result,
    questions: dict[str, str],
    files: Sequence[str],
    sorting: Sorting,
) -> Fairness:
    order, sample, money = sorting.order, sorting.order.sample, passes.model.layout.currency.format
    left_out = sample.left_out
    if sorting.columns and not sample.only_deals:
        why = f"the export sorts {listed(sorting.columns)}, which must be in the order turned"
        sample = sample._replace(why_only_deals=why)

    players_past = PlayersPast(passes, order) if order.by and players.number > 1 else None
    columns = Leads(passes.scratch, order, players, files)
    circumstances = Circumstances(passes, order, survey, players, players_past, columns)
    periods = Periods.of(survey.hours if order.timed else survey.hours[:0])
    plan = Plan(
        passes.shared, survey.bets[0].lowest, periods, sample.only_deals, bool(sorting.hands_by)
    )
    tally, record, fingerprints = recorded(passes, plan, order, circumstances)
    tested = list(totals.of_cards(tally, order))
    by_player = players_past.deals if players_past else None
    tested += (
        totals.of_repeats(passes, order, fingerprints, by_player, len(files)),
        Tested(of_voids),
    )
    for spool in filter(None, [fingerprints, by_player]):
        spool.delete()

    stake, of_all = circumstances.stake, tally.returns.whole
    rtp = of_all.expected_minor / max(1, of_all.staked_minor) if of_all else 0
    whole = WholeRounds.of(record, stake.levels, rtp)
    in_words, detectable, anywhere = power.power_of(tally, whole, left_out)
    record.levels |= (cycles := whole.worst_cycles())
    of_leads = [*columns.factors, *filter(None, [columns.file])]
    factors = [*(x for x in circumstances.columns if x not in of_leads), *cycles]
    search = Search(record, factors, of_leads, left_out)
    scanned = {name: weighted(x, weights.ADAPTATION) for name, x in search.tests().items()}
    scanned[EVERY_ROUND] += _too_few_wins(record, whole, scanned[EVERY_ROUND][0].group, left_out)
    adapted, departures = _judged_scans(record, scanned, sample.rounds, money)
    if not (has_antes := any(survey.bets[0].words)):
        idle = [f"{name}.adaptation" for name in _never_played(tally)]
        adapted = [test for test in adapted if test.id not in idle]
    leads = _leads(record, search, columns, money)
    record.delete()

    tested += totals.of_stages(tally, whole, stake, left_out, money)
    bands = list(tally.returns.bands(stake))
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
        columns_asked=[factor.name for factor in columns.factors],
        sorting=sorting,
        is_solved=ROUND in tally.stages,
        is_quick=not passes.options.slow_solve,
        has_antes=has_antes,
    )
    findings = list(findings_of(answers, questions, sample))
    summary = FairnessSummary(
        rounds=sample.rounds,
        power=in_words,
        rare_lines=power.rare_lines(tally, ALPHA * weights.TOTALS / len(tests)),
        tested_against=answers.tested_against,
        departures=[*departures, *_worst_totals(tested, tests), *filter(None, leads.values())],
    )
    return Fairness(findings, answers.tests, returns, detectable, summary)


def _never_played(tally: Tally) -> Iterator[str]:
    """The stages at which no round left anything to chance, so that a pass would mean nothing."""
    for name, counts in tally.counts.items():
        if not any(counts.sums_of(kind)[..., VARIANCE].any() for kind in counts.by_test):
            yield name


def _names_of_factors(scanned: ByFactor) -> Iterator[str]:
    for name, tests in scanned.items():
        if name != EVERY_ROUND and tests and not tests[0].inside:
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


def _too_few_wins(
    record: Record, whole: WholeRounds, everyone: Group, left_out: float
) -> Iterator[ScoreTest]:
    """The lower tail of the count of wins in all rounds, which has a weight of its own."""
    if endings := record.stages.get(ROUND):
        log_p = float(log_tails(whole.wins().moments, left_out)[0])
        yield ScoreTest(log_p, 0, endings, 0, everyone).weighted(weights.TOO_FEW_WINS)


def _judged_scans(
    record: Record, scanned: ByFactor, rounds: int, money: Callable[[int], str]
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
        size = rounds if is_of_a_factor else test.stage.rows
        judged.append(JudgedTest(name, verdict, size, None, p_value, adjusted, [p_value], group=""))
        if is_of_a_factor and _is_significant(test):
            failed[name] = test
    if not failed:
        return judged, []
    name = min(failed, key=lambda name: failed[name].log_adjusted_p)
    return judged, [departure_of(record, failed[name], name, "fail", money)]


def _leads(
    record: Record, search: Search, columns: Leads, money: Callable[[int], str]
) -> dict[str, Departure | None]:
    """By column, but for those that never vary."""
    shares = dict.fromkeys(columns.factors, 1 / max(1, len(columns.factors)))
    if columns.file:  # It takes nothing from the others, which must not depend on the files.
        shares[columns.file] = 1
    leads: dict[str, Departure | None] = {}
    for factor, share in shares.items():
        if tests := search.by_factor[factor]:
            test = strongest(tests).weighted(weights.LEADS * share)
            leads[factor.name] = None
            if _is_significant(test):
                leads[factor.name] = departure_of(record, test, "leads", "inconclusive", money)
    return leads


def _is_significant(test: ScoreTest) -> bool:
    return test.log_adjusted_p <= log(ALPHA)
