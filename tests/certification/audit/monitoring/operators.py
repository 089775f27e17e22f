"""Honest operators' totals, drawn a period at a time from each bet's distribution.

Nothing here uses the cumulants that `monitor` works with. A round of many hands comes from a
convolution, doubles are played out with their limits, and the meter is kept as the rules say.
"""

from datetime import datetime
from functools import cache

import numpy as np

from certification.audit.monitoring.monitor import Monitor
from certification.audit.monitoring.periods import Period
from certification.audit.monitoring.totals import Total, Totals
from certification.core.account import Place
from certification.core.family import analyse
from certification.core.interface.analysis import Split
from certification.families.video_poker.maths.base_game import best_holds
from certification.families.video_poker.maths.holds import all_deals
from specs.families.video_poker.rules import VideoPokerRules
from specs.pays import JACKPOT, column_of, exact_pay
from tests.support import spec

ANY_BET = Split()


@cache
def monitor_of(name):
    return Monitor(spec(name))


def totals_of(name, periods, wager="", split=ANY_BET):
    """From each period's rounds, stakes and wins."""
    rows, wager = [], monitor_of(name).wager_named(wager)
    for month, figures in enumerate(periods):
        start = datetime(2026 + month // 12, month % 12 + 1, 1)
        period, currency = Period(start, f"{start:%Y-%m}"), spec(name).currency
        place = Place("totals", month)
        rows.append(Total(place, 0, period, currency, wager, split, *map(round, figures)))
    return Totals(rows)


@cache
def side_bet_odds(name, wager):
    odds = analyse(spec(name)).odds(wager)
    chances = np.array([float(odds.probability(x)) for x in odds.outcomes])
    return chances, np.array([float(x.returned) for x in odds.outcomes])


def side_bet_periods(random, name, wager, rounds_by_stake, periods):
    """With only the cap that the bet reaches by itself."""
    chances, returns = side_bet_odds(name, wager)
    figures = np.zeros((periods, 3))
    for stake_minor, rounds in rounds_by_stake.items():
        wins_minor = np.minimum(returns * stake_minor, stake_minor + 5_000_000)
        figures[:, :2] += rounds, rounds * stake_minor
        figures[:, 2] += random.multinomial(rounds, chances, periods) @ wins_minor
    return figures


def main_game_periods(random, rounds_by_ante, periods):
    cases = _main_cases()
    chances = np.array([x.combinations for x in cases]) / sum(x.combinations for x in cases)
    antes, nets = np.array([(2 + x.multiple, x.net_antes) for x in cases]).T
    figures = np.zeros((periods, 3))
    for ante_minor, rounds in rounds_by_ante.items():
        counts = random.multinomial(rounds, chances, periods)
        figures[:, 0] += rounds
        figures[:, 1] += counts @ antes * ante_minor
        figures[:, 2] += counts @ (antes * ante_minor + np.minimum(nets * ante_minor, 5_000_000))
    return figures


@cache
def _main_cases():
    return analyse(spec("wild-five")).main.cases


@cache
def round_odds(name, hands, coins):
    """The fixed wins in hands' stakes, and their chances without and with the jackpot."""
    rules = VideoPokerRules.of(spec(name))
    deals = all_deals(rules.deck, tuple(line.when for line in rules.pay_table))
    counts = deals.draws_by_line(best_holds(rules, hands, rules.top_price_minor, coins))
    counts, kinds = np.unique(counts, axis=0, return_inverse=True)
    weights = np.bincount(kinds.ravel(), deals.weights) / deals.weights.sum()
    by_line = counts / counts.sum(axis=1, keepdims=True)
    pays = [*(int(exact_pay(line.pay, coins)) for line in rules.pay_table), 0]
    is_fixed = [*(column_of(line.pay, coins) != JACKPOT for line in rules.pay_table), True]
    size = max(pays) * hands + 1
    waves = np.exp(-2j * np.pi * np.outer(pays, np.arange(size // 2 + 1)) / size)
    every, no_hit = (
        np.fft.irfft(weights @ (by_line * kept @ waves) ** hands, size) for kept in (1, is_fixed)
    )
    chances = np.array([no_hit, every - no_hit])
    wins = np.flatnonzero(chances.max(axis=0) > 1e-13)
    chances = chances[:, wins].clip(min=0)
    return wins, chances / chances.sum()


def video_poker_periods(random, name, bets, periods, meter_rise_minor=0):
    """`bets` gives the rounds of each price, coins, hands and number of doubles."""
    rules = VideoPokerRules.of(spec(name))
    figures, hits = np.zeros((periods, 3)), []
    for (price_minor, coins, hands, doubles), rounds in bets.items():
        wins, chances = round_odds(name, hands, coins)
        counts = random.multinomial(rounds, chances.ravel(), periods).reshape(periods, 2, -1)
        wins_minor = wins * price_minor * coins
        figures[:, :2] += rounds, rounds * price_minor * coins * hands
        figures[:, 2] += _doubled(random, rules, wins_minor, counts[:, 0], doubles).sum(axis=1)
        # A jackpot is too large to be doubled more than once, and here it is always collected.
        figures[:, 2] += counts[:, 1] @ wins_minor
        for period, count in enumerate(counts[:, 1].sum(axis=1)):
            share = price_minor * coins / rules.top_stake_minor
            hits += [(period + x, share) for x in random.random(count)]
    if jackpot := rules.jackpot:
        added_minor = figures[0, 1] * jackpot.contribution_basis_points / 10_000
        meter_minor, before = jackpot.floor_minor + meter_rise_minor, 0
        for when, share in sorted(hits):
            meter_minor += (when - before) * added_minor
            figures[int(when), 2] += meter_minor * share
            meter_minor, before = max(jackpot.floor_minor, meter_minor * (1 - share)), when
    return figures


def _doubled(random, rules, wins_minor, counts, doubles):
    if not doubles:
        return counts * wins_minor
    # Of the 51 cards that may be picked, 3 tie and half of the rest win.
    won, pushed = {"win": (27, 0), "push": (24, 3), "lose": (24, 0)}[rules.double.tie]
    by_wins = [counts]
    for _ in range(doubles):
        after = [np.zeros_like(counts) for _ in range(len(by_wins) + 1)]
        for wins, alive in enumerate(by_wins):
            playing = alive * (wins_minor * 2 ** (wins + 1) <= rules.double.win_max_minor)
            winners = random.binomial(playing, won / 51)
            after[wins + 1] += winners
            after[wins] += alive - playing + random.binomial(playing - winners, pushed / (51 - won))
        by_wins = after
    return sum(alive * wins_minor * 2**wins for wins, alive in enumerate(by_wins))
