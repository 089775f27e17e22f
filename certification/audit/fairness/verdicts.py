"""All of a history's tests as one decision at the significance level, with their findings."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import log
from typing import NamedTuple

from certification.analysis.randomness.decision import ALPHA
from certification.audit.fairness import leaks, power, totals, weights
from certification.audit.fairness.adaptation import Search, weighted
from certification.audit.fairness.band import Band
from certification.audit.fairness.carry_over import carry_overs
from certification.audit.fairness.circumstances import Circumstances, History
from certification.audit.fairness.established import doubted, sign_of_disorder
from certification.audit.fairness.every_row import of_every_row
from certification.audit.fairness.findings import Answers, Fairness, findings_of
from certification.audit.fairness.last_round import InCommon, of_the_game_and_its_tables
from certification.audit.fairness.leads import Leads
from certification.audit.fairness.leeway import Leeway
from certification.audit.fairness.names import with_levels
from certification.audit.fairness.passes import Passes
from certification.audit.fairness.past import PAUSE
from certification.audit.fairness.record import Record, recorded
from certification.audit.fairness.returns import Periods
from certification.audit.fairness.saddlepoint import VARIANCE
from certification.audit.fairness.scan_verdicts import (
    Judged,
    is_significant,
    judged_scans,
    judged_test,
    leads_of,
    names_of_factors,
    with_too_few_wins,
)
from certification.audit.fairness.sequence import PlayOrder
from certification.audit.fairness.sorting import Sorting
from certification.audit.fairness.survey import Players, Survey
from certification.audit.fairness.tally import Plan, Tally
from certification.audit.fairness.totals import Tested
from certification.audit.fairness.whole_rounds import WholeRounds
from certification.audit.fairness.worth import ROUND
from certification.core.results.audit import ReturnInBand
from certification.core.results.battery import JudgedTest
from certification.core.results.fairness import Departure, FairnessSummary
from certification.core.wording import listed


class _Scanned(NamedTuple):
    judged: list[Judged]
    tested_against: list[str]
    leads: dict[str, Departure | None]
    leeway: Leeway


def judge(
    passes: Passes,
    survey: Survey,
    players: Players,
    of_voids: Tested,
    questions: dict[str, str],
    files: Sequence[str],
    sorting: Sorting,
) -> Fairness:
    sample, names = with_levels(sorting.order.sample, players, passes.scratch)
    order, left_out = sorting.order._replace(sample=sample), sample.left_out
    if sorting.columns and not sample.only_deals:
        why = f"the export sorts {listed(sorting.columns)}, which must be in the order turned"
        sample = sample._replace(why_only_deals=why)

    history = History(order, survey, players, names, Leads(passes.scratch, order, players, files))
    circumstances = Circumstances(passes, history, Leeway())
    periods = Periods.of(survey.hours if order.timed else survey.hours[:0])
    plan = Plan(
        passes.shared, survey.bets[0].lowest, periods, sample.only_deals, bool(sorting.hands_by)
    )
    tally, unseen, record, cards = recorded(passes, plan, order, circumstances, names.player.levels)
    by_player = circumstances.players.deals if circumstances.players else None
    tested = list(totals.of_cards(tally, order))
    tested += totals.of_repeats(passes, order, cards, by_player, len(files)), of_voids
    in_common = list(
        of_the_game_and_its_tables(passes, order, names.table, cards) if order.by else ()
    )
    if circumstances.players:
        in_common.append(circumstances.players.in_common)
    for spool in filter(None, [cards, by_player]):
        spool.delete()

    stake, of_all = circumstances.stake, tally.returns.whole
    rtp = of_all.expected_minor / max(1, of_all.staked_minor) if of_all else 0
    whole = WholeRounds.of(record, stake.levels, rtp)
    scanned = _scanned(passes, history, circumstances, record, whole)
    record.delete()
    judged = scanned.judged
    if not (has_antes := any(survey.bets[0].words)):
        idle = [f"{name}.adaptation" for name in _never_played(tally)]
        judged = [each for each in judged if each.test.id not in idle]
    are_wins_late = bool(scanned.leeway.clock and scanned.leeway.game)
    judged += _of_the_last_round(in_common, sample.rounds, left_out, are_wins_late)
    share = weights.UNSEEN - weights.EVERY_ROW * bool(sample.every_row)
    judged += leaks.judged(
        passes, sample, leaks.leaks(unseen, names.player, left_out, share), "unseen"
    )

    money = passes.model.layout.currency.format
    tested += totals.of_stages(tally, whole, stake, left_out, passes.model.layout)
    bands = list(tally.returns.bands(stake))
    if sample.every_row:
        bands, stake, of_players = of_every_row(passes, plan, sample.every_row)
        judged += of_players
    tested += totals.of_returns(bands, stake, money)
    tests = totals.judged_totals(tested)
    returns = [
        _in_band(*each, test, left_out)
        for each, test in zip(bands, tests[len(tests) - len(bands) :], strict=True)
    ]
    if are_wins_late:
        _doubt_those_that_need_the_order(tests, tally, order)

    departures = [x.departure for x in sorted(judged, key=_strength) if x.departure]
    answers = Answers(
        tests=[*tests, *(each.test for each in judged)],
        words=[
            *(x.words for x in tested),
            *(x.departure.sentence if x.departure else "" for x in judged),
        ],
        strengths=[
            *(log(x.adjusted_p_value or 1e-300) for x in tests),
            *(x.log_adjusted_p for x in judged),
        ],
        returns=returns,
        tested_against=scanned.tested_against,
        leads=scanned.leads,
        columns_asked=[factor.name for factor in history.leads.factors],
        sorting=sorting,
        disorder=scanned.leeway.why,
        is_solved=ROUND in tally.stages,
        is_quick=not passes.options.slow_solve,
        has_antes=has_antes,
    )
    could_see = power.power_of(tally, whole, left_out)
    summary = FairnessSummary(
        rounds=sample.rounds,
        power=could_see.words,
        detectable_in_any_rounds=could_see.of_any_rounds,
        rare_lines=power.rare_lines(tally, ALPHA * weights.TOTALS / len(tests)),
        tested_against=answers.tested_against,
        departures=[
            *_told(departures),
            *_worst_totals(tested, tests),
            *filter(None, scanned.leads.values()),
        ],
    )
    findings = list(findings_of(answers, questions, sample))
    return Fairness(findings, answers.tests, returns, could_see.of_all_rounds, summary)


def _scanned(
    passes: Passes,
    history: History,
    circumstances: Circumstances,
    record: Record,
    whole: WholeRounds,
) -> _Scanned:
    left_out, money = history.order.sample.left_out, passes.model.layout.currency.format
    record.levels |= (cycles := whole.worst_cycles())
    of_leads = [*history.leads.factors, *filter(None, [history.leads.file])]
    factors = [*(x for x in circumstances.columns if x not in of_leads), *cycles]
    if is_timed_late := history.survey.is_timed_at_the_end:
        factors = [factor for factor in factors if factor.id != PAUSE]
    search = Search(record, factors, of_leads, left_out)
    by_factor = {name: weighted(x, weights.ADAPTATION) for name, x in search.tests().items()}
    by_factor = with_too_few_wins(by_factor, record, whole, left_out)

    sign = sign_of_disorder(record, search, by_factor, circumstances.habits, is_timed_late)
    leeway = Leeway.of(history.order, history.names.table.levels, sign)
    significant = list(filter(is_significant, chain(*by_factor.values())))
    in_doubt = doubted(passes, history, record, significant, circumstances.timed, leeway)
    judged = list(judged_scans(record, by_factor, in_doubt, whole, money))
    leads = leads_of(record, search, history.leads, money)
    return _Scanned(judged, list(names_of_factors(by_factor)), leads, leeway)


def _of_the_last_round(
    in_common: list[InCommon], rounds: int, left_out: float, are_wins_late: bool
) -> Iterator[Judged]:
    if found := list(carry_overs(in_common, left_out)):
        worst = min(found, key=lambda each: each.test.log_adjusted_p)
        test = judged_test("last_round", worst.test, rounds, are_wins_late and not worst.is_gross)
        departure = worst.described(test.verdict) if is_significant(worst.test) else None
        yield Judged(test, departure, worst.test.log_adjusted_p)


def _doubt_those_that_need_the_order(
    tests: list[JudgedTest], tally: Tally, order: PlayOrder
) -> None:
    """Wins that are timed together are neighbours, and their cards are alike."""
    if failed := [x for x in tests if x.verdict == "fail" and x.id.startswith("deal.")]:
        with_it, without = (
            {x.result.id for x in totals.of_cards(tally, each)}
            for each in (order, order._replace(by=""))
        )
        for test in failed:
            if test.id in with_it - without:
                test.verdict = "inconclusive"


def _strength(each: Judged) -> tuple[bool, float]:
    return each.test.verdict != "fail", each.log_adjusted_p


def _told(departures: list[Departure]) -> list[Departure]:
    """A stage's is left out, since the scan's strongest is that one or its cause."""
    return [each for each in departures if not each.test.endswith(".adaptation")]


def _never_played(tally: Tally) -> Iterator[str]:
    """The stages at which no round left anything to chance, so that a pass would mean nothing."""
    for name, counts in tally.counts.items():
        if not any(counts.sums_of(kind)[..., VARIANCE].any() for kind in counts.by_test):
            yield name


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
