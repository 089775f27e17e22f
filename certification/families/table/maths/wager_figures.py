"""A solved wager as its part of a PAR sheet."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import asdict

from certification.analysis.maths.par import line_figures
from certification.analysis.maths.wager import exact
from certification.families.table.figures import (
    RoundOutcome,
    TableFigures,
    TableMainFigures,
    WagerPart,
)
from certification.families.table.maths.cases import CountedCases
from certification.families.table.maths.guide import decision_figures
from certification.families.table.maths.main_game import MainGame
from specs.families.table.rules import RESULTS
from specs.pays import per_coin


def wager_figures(
    cases: CountedCases, worst: tuple[Fraction, int], assumed: list[str]
) -> TableFigures:
    payouts, money = cases.payouts, cases.exact
    pays = {payouts.name_of(x): per_coin(x.line.pay, 1) for x in payouts.pay_lines if x.line}
    lines = {}
    for place, name in enumerate(payouts.lines):
        hit = cases.lines == place
        returned = cases.mean(money.returned * hit) / cases.mean(money.staked)
        count = int(cases.counts[hit].sum())
        lines[name] = line_figures(pays.get(name), count, cases.total, returned, cases.rtp)
    return TableFigures(
        rtp=float(cases.rtp),
        rtp_exact=exact(cases.rtp),
        variance=float(cases.variance),
        variance_exact=exact(cases.variance),
        hit_rate=float(cases.mean(money.returned > money.staked)),
        combinations=cases.total,
        lines=lines,
        assumed=assumed,
        house_edge=float(-cases.ev),
        lowest_rtp=float(worst[0]),
        lowest_at_minor=worst[1],
    )


def main_figures(game: MainGame, cases: CountedCases, figures: TableFigures) -> TableMainFigures:
    qualifies = cases.mean(cases.results < RESULTS.index("unqualified_win"))
    return TableMainFigures(
        **asdict(figures),
        ev_per_ante=float(cases.ev),
        ev_per_ante_exact=exact(cases.ev),
        antes_wagered=float(cases.wagered),
        fold_rate=float(cases.mean(cases.folded)),
        dealer_qualifies=float(qualifies) if game.rules.qualifies_with else None,
        parts={wager: _part(cases, wager) for wager in cases.payouts.schedules},
        outcomes=list(_outcomes(cases)),
        decisions=list(decision_figures(game)),
    )


def _part(cases: CountedCases, wager: str) -> WagerPart:
    money, schedule = cases.exact, cases.payouts.schedules[wager]
    staked = cases.mean(money.stakes[wager]) if wager in money.stakes else 0
    is_placed = cases.units[schedule.wager.rides_on or wager] > 0
    lines = {}
    for place, paid in enumerate(schedule.outcomes):
        if chance := cases.mean(is_placed & (cases.outcomes[wager] == place)):
            lines[cases.payouts.name_of(paid) if paid.line else paid.name] = float(chance)
    net = cases.mean(money.returns[wager]) - staked
    return WagerPart(float(staked / money.unit), float(net / money.unit), lines)


def _outcomes(cases: CountedCases) -> Iterator[RoundOutcome]:
    """By line, with the largest stakes first."""
    money, counts = cases.exact, Counter[tuple[int, int, int]]()
    columns = (cases.lines, -money.staked, money.staked - money.returned, cases.counts)
    for line, less_staked, lost, count in zip(*(x.tolist() for x in columns), strict=True):
        counts[line, less_staked, lost] += count
    for (line, less_staked, lost), count in sorted(counts.items()):
        staked, net = -less_staked / money.unit, -lost / money.unit
        yield RoundOutcome(cases.payouts.lines[line], staked, net, count, count / cases.total)
