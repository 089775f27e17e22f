"""How the return changes with the stake: by rounding, fixed prizes and the maximum payout.

The play is that which is best with exact pays and no maximum.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import ceil, gcd

import numpy as np

from certification.analysis.maths.max_payout import AtTopStakes
from certification.families.table.maths.cases import CountedCases
from certification.families.table.maths.payouts import cut_minor, winnings_minor
from specs.families.table.rules import MAIN, TableRules, TableWager
from specs.pays import exact_pay

_Spread = list[tuple[Fraction, int]]
"""Each sum that may be won, the largest first, after the chance of winning so much or more."""


def limits_of(rules: TableRules, name: str) -> tuple[int, int]:
    if name == MAIN:
        return rules.ante_min_minor, rules.ante_max_minor
    return rules.wagers[name].min_minor, rules.wagers[name].max_minor


def rtp_at(cases: CountedCases, rules: TableRules, stake_minor: int) -> Fraction:
    """With no other wager beside it."""
    money = cases.at(stake_minor)
    returned = money.returned - cut_minor(rules, money.returns, money.stakes)
    return cases.mean(returned) / cases.mean(money.staked)


def worst_stake(cases: CountedCases, rules: TableRules, name: str) -> tuple[Fraction, int]:
    """The lowest return with no other wager beside it, and the least stake that gets it.

    What is rounded away repeats with the stake, and counts most at the smallest. A cap or a fixed
    prize costs most at the largest. So it is enough to try one cycle of stakes at each end.
    """
    (low, high), step = limits_of(rules, name), rules.stake_step_minor
    stakes, twice = range(low, high + 1, step), 2 * cases.payouts.denominator
    cycle = min(twice // gcd(twice, step), 10_000)
    return min((rtp_at(cases, rules, x), x) for x in {*stakes[:cycle], *stakes[-cycle:]})


def top_stake_minor(rules: TableRules, wager: TableWager) -> int:
    """For a bonus, that of the wager that it rides on."""
    host = rules.wagers[wager.rides_on or wager.id]
    multiples = [x for each in rules.decisions if each.wager == host.id for x in each.raises]
    return host.max_minor or rules.ante_max_minor * max(multiples, default=1)


def can_bind(rules: TableRules) -> bool:
    """False if the top pays of all the wagers together stay within the maximum."""
    if rules.max_payout == "none":
        return False
    tops = []
    for wager in rules.wagers.values():
        stake_minor = top_stake_minor(rules, wager)
        base_minor = rules.currency.minor_per_unit if wager.fixed_prizes else stake_minor
        pays = [exact_pay(line.pay) for table in wager.tables.values() for line in table]
        tops.append(max(stake_minor, ceil(max(pays, default=0) * base_minor)))
    return (sum(tops) if rules.max_payout == "per_round" else max(tops)) > rules.max_payout_minor


def at_top_stakes(rules: TableRules, every: Mapping[str, CountedCases]) -> dict[str, AtTopStakes]:
    """A maximum for the round is used up in the order of the wagers, so the first's cut is exact.

    A later one loses at least what it would alone, and at most what it would if its best wins
    came in the same rounds as the best of those before it.
    """
    order = [MAIN if wager.stake != "side" else wager.id for wager in rules.wagers.values()]
    found, spreads = {}, {}
    for name, cases in every.items():
        money = cases.at(limits_of(rules, name)[1])
        cut = cases.mean(0 * money.staked + cut_minor(rules, money.returns, money.stakes))
        found[name] = AtTopStakes(cases.mean(money.staked), cases.mean(money.returned), cut, cut)
        won = np.sum(list(winnings_minor(money.returns, money.stakes).values()), axis=0)
        spreads[name] = [(cases.mean(won >= x), x) for x in np.unique(won)[::-1].tolist()]
    for name in every if rules.max_payout == "per_round" else ():
        last = len(order) - order[::-1].index(name)
        sharing = set(order[:last])
        wholly_before = sharing - set(order[order.index(name) :])
        together = _excess([spreads[each] for each in sharing], rules.max_payout_minor)
        most = together - sum(found[each].least_cut for each in wholly_before)
        found[name] = found[name]._replace(most_cut=min(most, _excess([spreads[name]], 0)))
    return found


def _excess(spreads: Sequence[_Spread], cap_minor: int) -> Fraction:
    """The mean of what their sum passes the cap by, if they all rise and fall together."""
    mean = reached = Fraction()
    for edge in sorted({chance for spread in spreads for chance, _ in spread}):
        won = sum(next(x for chance, x in spread if chance >= edge) for spread in spreads)
        mean += (edge - reached) * max(0, won - cap_minor)
        reached = edge
    return mean
