"""The return and variance of video poker at optimal play, for any number of hands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, comb

import numpy as np

from certification.analysis.maths.boards import Ints
from certification.analysis.maths.wager import NOTHING, Odds, PayOutcome
from certification.families.video_poker.maths.holds import HOLDS, Deals, all_deals
from certification.families.video_poker.maths.prizes import Prizes, prizes_at, share_of_meter
from certification.families.video_poker.maths.strategy import (
    BestHolds,
    Strategy,
    any_hit,
    strategy_for,
)
from rng.compiled import compiled
from specs.families.video_poker.rules import VideoPokerRules

_LIMB_BITS = 19  # a fixed value has up to 55 bits, and all weights together 22


@dataclass(frozen=True)
class BaseGame:
    """In units of a hand's stake. `odds` is one hand's, with the jackpot at its mean share."""

    hands: int
    odds: Odds
    round_variance: Fraction
    covariance: Fraction
    """Between the wins of two hands of a round. For one hand, what the deal alone would give."""
    jackpot_chance: Fraction
    """That a round wins it."""


def solve(
    rules: VideoPokerRules,
    hands: int = 1,
    price_minor: int | None = None,
    meter_minor: int | None = None,
    coins: int | None = None,
) -> BaseGame:
    """At the top price, the most coins and the jackpot's floor, unless told otherwise."""
    prizes = prizes_at(rules, hands, price_minor, meter_minor, coins)
    strategy = _strategy(rules, prizes)
    deals, pays, award, part = strategy.deals, prizes.fixed, prizes.award, prizes.parts_in_stake
    best = strategy.best(hands, award * part)
    counts = deals.line_counts(best.holds)
    total = sum(counts)

    # F is one hand's fixed win, f its mean given the deal, and A says that some hand hits.
    mean_f = Fraction(sum(n * pay for n, pay in zip(counts, pays, strict=False)), total)
    mean_ff = Fraction(sum(n * pay**2 for n, pay in zip(counts, pays, strict=False)), total)
    mean_f_squared = mean_a = mean_fa = Fraction()
    mean_share_squared = mean_chance_squared = mean_f_chance = Fraction()
    for kind, count, sum_f, sum_f_squared in _sums_by_kind(best, deals.weights):
        chance = strategy.chance_of_kind[kind]
        often, fixed = Fraction(count * deals.draws, total), Fraction(sum_f, total * part)
        mean_f_squared += Fraction(sum_f_squared, total * deals.draws * part**2)
        mean_a += often * any_hit(chance, hands)
        mean_fa += fixed * any_hit(chance, hands - 1)  # a hand with a fixed win did not hit
        mean_share_squared += often * _mean_squared_share(chance, hands)
        mean_chance_squared += often * chance**2
        mean_f_chance += fixed * chance

    mean = hands * mean_f + award * mean_a
    round_variance = (
        hands * mean_ff
        + hands * (hands - 1) * mean_f_squared
        + 2 * hands * award * mean_fa
        + award**2 * mean_a
        - mean**2
    )
    if hands == 1:
        covariance = (
            mean_f_squared + 2 * award * mean_f_chance + award**2 * mean_chance_squared - mean**2
        )
    else:
        hand_variance = mean_ff + award**2 * mean_share_squared - (mean / hands) ** 2
        covariance = (round_variance / hands - hand_variance) / (hands - 1)

    outcomes = []
    for place, line in enumerate(rules.pay_table):
        count, returned = counts[place], pays[place]
        if place == prizes.jackpot_line:
            returned = award * mean_a * total / (hands * count) if count else award
        outcomes.append(PayOutcome(line.id, count, returned))
    odds = Odds((*outcomes, PayOutcome(NOTHING, counts[-1], Fraction())))
    return BaseGame(hands, odds, round_variance, covariance, mean_a)


def break_even_meter_minor(
    rules: VideoPokerRules, hands: int, coins: int | None = None
) -> int | None:
    """The lowest meter at which the top price returns 100%, the holds following the meter."""
    stake_minor = rules.top_price_minor * (coins or rules.coins_max)
    meter_minor = None
    while True:
        # The return is convex in the meter, so these Newton steps close in from above.
        game = solve(rules, hands, meter_minor=meter_minor, coins=coins)
        if not game.jackpot_chance:
            return None
        award = prizes_at(rules, hands, meter_minor=meter_minor, coins=coins).award
        needed = max(Fraction(), award + hands * (1 - game.odds.rtp) / game.jackpot_chance)
        lowest = ceil(ceil(needed * stake_minor) / share_of_meter(rules, hands, stake_minor))
        if lowest == meter_minor:
            return lowest
        meter_minor = lowest


def ranked_holds(
    rules: VideoPokerRules,
    hand: Sequence[int],
    hands: int = 1,
    price_minor: int | None = None,
    meter_minor: int | None = None,
    coins: int | None = None,
) -> list[tuple[tuple[int, ...], Fraction]]:
    """Every legal hold with its expected win for each unit staked, best first."""
    deal, cards = _deals(rules).only(hand), sorted(hand)
    prizes = prizes_at(rules, hands, price_minor, meter_minor, coins)
    ranked = []
    for hold in range(rules.min_hold, HOLDS):
        counts = deal.line_counts(np.array([hold]))
        parts = sum(n * pay for n, pay in zip(counts, prizes.fixed_parts, strict=False))
        value = Fraction(parts, deal.draws * prizes.parts_in_stake)
        if prizes.jackpot_line is not None:
            chance = Fraction(counts[prizes.jackpot_line], deal.draws)
            value += prizes.award * any_hit(chance, hands) / hands
        ranked.append((value, hold.bit_count(), hold))
    return [
        (tuple(card for card in hand if hold >> cards.index(card) & 1), value)
        for value, _, hold in sorted(ranked, reverse=True)
    ]


def best_holds(
    rules: VideoPokerRules, hands: int, price_minor: int, coins: int | None = None
) -> Ints:
    """For each class of deal, with the jackpot at its floor."""
    prizes = prizes_at(rules, hands, price_minor, coins=coins)
    return _strategy(rules, prizes).best(hands, prizes.award * prizes.parts_in_stake).holds


def _deals(rules: VideoPokerRules) -> Deals:
    return all_deals(rules.deck, tuple(line.when for line in rules.pay_table))


def _strategy(rules: VideoPokerRules, prizes: Prizes) -> Strategy:
    return strategy_for(_deals(rules), prizes.fixed_parts, prizes.jackpot_line, rules.min_hold)


def _mean_squared_share(chance: Fraction, hands: int) -> Fraction:
    """Of the award, for one hand: it hits, and shares equally with the others that do."""
    hit, miss = chance.numerator, chance.denominator - chance.numerator
    shares = sum(
        Fraction(comb(hands - 1, hits - 1) * hit**hits * miss ** (hands - hits), hits**2)
        for hits in range(1, hands + 1)
    )
    return Fraction(shares, chance.denominator**hands)


def _sums_by_kind(best: BestHolds, weights: Ints) -> Iterator[tuple[int, int, int, int]]:
    """Each kind of hold, its deals, and the sums over them of the fixed pays and their square."""
    products = _limb_products(best.fixed, best.kinds, weights)
    places = np.array([1, 1 << _LIMB_BITS, 1 << 2 * _LIMB_BITS], dtype=object)
    for kind in np.flatnonzero(products[:, 0, 0]).tolist():
        sums = products[kind].astype(object)
        yield kind, sums[0, 0], sums[0, 1:] @ places, places @ sums[1:, 1:] @ places


@compiled
def _limb_products(fixed: Ints, kinds: Ints, weights: Ints) -> Ints:
    """The squares pass 64 bits, so each value is cut in three and the pieces are multiplied."""
    sums = np.zeros((kinds.max() + 1, 4, 4), dtype=np.int64)
    mask = (1 << _LIMB_BITS) - 1
    for deal, value in enumerate(fixed):
        limbs = (1, value & mask, value >> _LIMB_BITS & mask, value >> 2 * _LIMB_BITS)
        for row in range(4):
            for column in range(4):
                sums[kinds[deal], row, column] += weights[deal] * limbs[row] * limbs[column]
    return sums
