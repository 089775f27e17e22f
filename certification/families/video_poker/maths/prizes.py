"""What each line wins at one bet, after rounding, for each unit that a hand stakes."""

from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from certification.analysis.maths.rounding import rounded_quotient
from specs.families.video_poker.rules import VideoPokerRules
from specs.model import PayLine
from specs.pays import JACKPOT, Rounding, column_of, exact_pay


class Prizes(NamedTuple):
    """Bets with equal prizes and as many hands are played alike, and return the same."""

    fixed_parts: tuple[int, ...]
    """By line, in parts of the stake. The jackpot's line has none."""
    parts_in_stake: int
    jackpot_line: int | None
    """None if these coins cannot win it."""
    award: Fraction
    """What the jackpot pays a round."""

    @property
    def fixed(self) -> list[Fraction]:
        return [Fraction(parts, self.parts_in_stake) for parts in self.fixed_parts]


def prizes_at(
    rules: VideoPokerRules,
    hands: int,
    price_minor: int | None = None,
    meter_minor: int | None = None,
    coins: int | None = None,
) -> Prizes:
    """At the top price, the most coins and the jackpot's floor, unless told otherwise."""
    coins = coins or rules.coins_max
    stake_minor = (price_minor or rules.top_price_minor) * coins
    parts, parts_in_stake, line = _fixed(rules.pay_table, rules.rounding, stake_minor, coins)
    award = Fraction()
    if rules.jackpot and line is not None:
        meter_minor = rules.jackpot.floor_minor if meter_minor is None else meter_minor
        award = Fraction(award_minor(rules, hands, stake_minor, meter_minor), stake_minor)
    return Prizes(parts, parts_in_stake, line, award)


def award_minor(rules: VideoPokerRules, hands: int, hand_stake_minor: int, meter_minor: int) -> int:
    return int(meter_minor * share_of_meter(rules, hands, hand_stake_minor))


def share_of_meter(rules: VideoPokerRules, hands: int, hand_stake_minor: int) -> Fraction:
    share = Fraction(hand_stake_minor, rules.top_stake_minor)
    by_total_stake = rules.jackpot and rules.jackpot.share == "total_stake"
    return share * hands / rules.hands_max if by_total_stake else share


@lru_cache(maxsize=1024)
def _fixed(
    table: tuple[PayLine, ...], rounding: Rounding, stake_minor: int, coins: int
) -> tuple[tuple[int, ...], int, int | None]:
    wins, jackpot_line = [], None
    for place, line in enumerate(table):
        pay = exact_pay(line.pay, coins)
        win_minor = rounded_quotient(pay.numerator * stake_minor, pay.denominator, rounding)
        wins.append(Fraction(win_minor, stake_minor))
        if column_of(line.pay, coins) == JACKPOT:
            jackpot_line = place
    parts_in_stake = lcm(*(win.denominator for win in wins))
    return tuple(int(win * parts_in_stake) for win in wins), parts_in_stake, jackpot_line
