"""The bets that a video poker spec allows, for judging totals.

The hands of a round share a deal, and are independent given it. So the mean of exp(slope * paid)
is that of one hand given the deal, raised to the number of hands and averaged over deals.
"""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from certification.analysis.maths.offered import SLOPES, Floats, can_average, log_of_one_plus
from certification.core.interface.analysis import BetOdds, OfferedWager, Split
from certification.families.video_poker.maths.base_game import best_holds
from certification.families.video_poker.maths.double import double_odds
from certification.families.video_poker.maths.holds import all_deals
from certification.families.video_poker.maths.prizes import Prizes, prizes_at, share_of_meter
from specs.families.video_poker.rules import DoubleRules, VideoPokerRules

_TINY_SLOPE = np.array([-1e-18])
_HUGE = 1e300


def offered_base_game(rules: VideoPokerRules) -> OfferedWager:
    counts = (rules.prices_minor, rules.hand_counts, rules.coin_counts)
    splits = tuple(x for x, y in zip(Split._fields, counts, strict=True) if len(y) > 1)
    base = _BaseGame(rules)
    return OfferedWager(base.bets, has_choices=True, splits=splits, contribution=base.contribution)


class _Bet(NamedTuple):
    price_minor: int
    coins: int
    hands: int

    @property
    def hand_minor(self) -> int:
        return self.price_minor * self.coins

    @property
    def staked_minor(self) -> int:
        return self.hand_minor * self.hands


class _Draws(NamedTuple):
    """Deals whose best holds end alike."""

    chances: Floats
    by_line: Floats
    """One hand's chance of each pay line, given the deal."""


class _BaseGame:
    def __init__(self, rules: VideoPokerRules) -> None:
        self._rules = rules
        self._draws: dict[tuple[Prizes, int], _Draws] = {}
        self._odds, self._readings = cache(self._odds_of), cache(self._readings_of)

    def bets(self, split: Split, mean_minor: float | None, doubles_apart: bool) -> list[BetOdds]:
        readings = self._readings(split)
        fitting = [x for x in readings if can_average([y.staked_minor for y in x], mean_minor)]
        return [self._odds(bet, doubles_apart) for bet in sorted(set().union(*fitting))]

    def contribution(self, split: Split) -> float:
        rules = self._rules
        if rules.jackpot is None or split.coins not in rules.coin_counts:
            return 0.0
        can_win = prizes_at(rules, rules.hands_min, coins=split.coins).jackpot_line is not None
        return 0.0 if can_win else rules.jackpot.contribution_basis_points / 10_000

    def _readings_of(self, split: Split) -> list[list[_Bet]]:
        """An operator's `stake` may be that of a coin, of a hand or of the round."""
        rules = self._rules
        every = map(_Bet._make, product(rules.prices_minor, rules.coin_counts, rules.hand_counts))
        bets = [x for x in every if split.hands in (None, x.hands)]
        bets = [x for x in bets if split.coins in (None, x.coins)]
        if split.stake is None:
            return [bets]
        return [
            [bet for bet in bets if getattr(bet, meaning) == split.stake]
            for meaning in ("price_minor", "hand_minor", "staked_minor")
        ]

    def _odds_of(self, bet: _Bet, doubles_apart: bool) -> BetOdds:
        growth = partial(self._growth, bet)
        mean_minor = float((growth(_TINY_SLOPE) / _TINY_SLOPE)[0])
        double = None if doubles_apart else self._rules.double
        values = _doubled(growth, double) if double else growth(SLOPES)
        cumulants = np.where(values < _HUGE / 1e50, log_of_one_plus(values), np.inf)
        return BetOdds(bet.staked_minor, mean_minor / bet.staked_minor, cumulants)

    def _growth(self, bet: _Bet, slopes: Floats) -> Floats:
        """The mean of exp(slope * paid), less one, for a round that is not doubled."""
        prizes, draws = self._solved(bet)
        pays_minor = np.array([float(pay * bet.hand_minor) for pay in prizes.fixed])
        with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
            one_hand = draws.by_line @ np.expm1(np.outer(pays_minor, slopes)).clip(max=_HUGE)
            every_hand = np.expm1(bet.hands * np.log1p(one_hand.clip(min=-1)))
            growth = draws.chances @ every_hand
            if prizes.jackpot_line is not None:
                hit = draws.by_line[:, prizes.jackpot_line, None]
                none_hit = np.expm1(bet.hands * np.log1p((one_hand - hit).clip(min=-1)))
                award = self._award_growth(bet, prizes, slopes)
                growth += draws.chances @ (every_hand - none_hit) * award
        return np.asarray(np.nan_to_num(growth, nan=_HUGE, posinf=_HUGE).clip(max=_HUGE))

    def _award_growth(self, bet: _Bet, prizes: Prizes, slopes: Floats) -> Floats:
        """At worst the meter is at its floor, and at best above it by an exponential amount."""
        share = float(share_of_meter(self._rules, bet.hands, bet.hand_minor))
        reach = slopes.clip(min=0) * share * self._meter_rise_minor
        at_floor = slopes * float(prizes.award * bet.hand_minor)
        return np.where(reach < 1, np.expm1(at_floor - np.log1p(-reach)), np.inf)

    @cached_property
    def _meter_rise_minor(self) -> float:
        """Its mean above the floor, if all is staked on the bet that is slowest to empty it."""
        rules, rises = self._rules, [0.0]
        assert rules.jackpot
        for coins, hands in product(rules.coin_counts, {rules.hands_min, rules.hands_max}):
            bet = _Bet(rules.top_price_minor, coins, hands)
            prizes, draws = self._solved(bet)
            if prizes.jackpot_line is not None:
                hit = draws.chances @ (1 - (1 - draws.by_line[:, prizes.jackpot_line]) ** hands)
                added = bet.staked_minor * rules.jackpot.contribution_basis_points / 10_000
                if taken := hit * float(share_of_meter(rules, hands, bet.hand_minor)):
                    rises.append(float(added / taken))
        return max(rises)

    def _solved(self, bet: _Bet) -> tuple[Prizes, _Draws]:
        rules = self._rules
        prizes = prizes_at(rules, bet.hands, bet.price_minor, coins=bet.coins)
        # Only a shared jackpot makes the best hold depend on the number of hands.
        key = prizes, 0 if prizes.jackpot_line is None else bet.hands
        if key not in self._draws:
            deals = all_deals(rules.deck, tuple(line.when for line in rules.pay_table))
            counts = deals.draws_by_line(best_holds(rules, bet.hands, bet.price_minor, bet.coins))
            # Rows are told apart by a hash, which sorts far faster than they do.
            factors = np.random.default_rng(0).integers(2**63, size=counts.shape[1])
            _, first, kinds = np.unique(counts @ factors, return_index=True, return_inverse=True)
            by_line = counts[first] / counts[first].sum(axis=1, keepdims=True)
            chances = np.bincount(kinds, deals.weights) / deals.weights.sum()
            self._draws[key] = _Draws(chances, by_line[:, :-1])
        return prizes, self._draws[key]


def _doubled(growth: Callable[[Floats], Floats], double: DoubleRules) -> Floats:
    """The most that any way of doubling can make of `growth`, at each of the slopes.

    Each side takes the double at its true odds or at fair ones, whichever is worse for it. Then
    doubling as often as the rules allow is the worst case, since exp is convex.
    """
    returns: Counter[Fraction] = Counter()
    for outcome in (odds := double_odds(double)).outcomes:
        returns[outcome.returned] += outcome.combinations
    push = returns[Fraction(1)] / odds.combinations
    true, fair = (
        returns[Fraction(double.multiplier)] / odds.combinations,
        (1 - push) / double.multiplier,
    )
    win = np.where(SLOPES > 0, max(true, fair), min(true, fair))

    # By doubles won and slope: the chance of ending so, with the win not lost.
    chances = np.zeros((double.count_max + 1, len(SLOPES)))
    chances[0] = 1
    for _ in range(double.count_max):
        chances = chances * push + np.roll(chances, 1, axis=0) * win
    slopes = np.outer(float(double.multiplier) ** np.arange(len(chances)), SLOPES)
    distinct, places = np.unique(slopes, return_inverse=True)
    by_wins = growth(distinct)[places].reshape(slopes.shape)
    unlimited = (chances * by_wins).sum(axis=0)

    # No double goes past the limit on a win, which is a second bound and better for large bets.
    tiny = np.sign(SLOPES) * abs(_TINY_SLOPE)
    mean_minor = growth(tiny) / tiny
    gain = (push + win * double.multiplier) ** double.count_max
    reach = SLOPES * double.win_max_minor
    with np.errstate(over="ignore"):
        curve = (np.expm1(reach) - reach) / double.win_max_minor
        limited = by_wins[0] + mean_minor * (SLOPES * (gain - 1) + np.maximum(gain, 1) * curve)
    return np.asarray(np.minimum(unlimited, limited))
