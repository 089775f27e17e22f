"""The power of the tests: the least faults that a pass could have shown."""

from math import ceil, floor, inf, log, log10
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from certification.analysis.randomness.decision import ALPHA
from certification.audit.fairness import weights
from certification.audit.fairness.events import OBSERVED
from certification.audit.fairness.saddlepoint import EXCESS, log_tail
from certification.audit.fairness.sample import Sample
from certification.audit.fairness.tally import Tally
from certification.audit.fairness.whole_rounds import WholeRounds, Wins
from certification.audit.fairness.worth import ROUND
from certification.core.interface.odds import Array
from certification.core.wording import in_words

_POWER = 0.93
"""It is aimed above nine in ten, since the figure is an estimate and must hold when it is low."""
_ONE_POINT = 0.01
_NOT_COVERED = (
    "That does not cover a game that takes only the largest wins or those of one side bet, or that"
    " gives in some rounds what it takes in others."
)


class Power(NamedTuple):
    """The least losses of return that would show nine times in ten, as shares of all stakes."""

    words: str
    of_all_rounds: float | None = None
    of_any_rounds: float | None = None
    """Whichever rounds the wins are taken from, as from the largest bets."""


def power_of(tally: Tally, whole: WholeRounds, sample: Sample) -> Power:
    """From the two one-sided tests of the count of wins: by rounds, and by money."""
    if ROUND not in tally.stages:
        return Power("The odds of whole rounds were not used, so no figure is given for the power.")
    left_out, unit = sample.left_out, "deals" if sample.every_row else "rounds"
    share = _share_that_shows(whole.wins(), weights.TOO_FEW_WINS, left_out)
    loss_minor, its_error = _sum_and_error(whole.loss_minor)
    if share > 1 or loss_minor <= 0:
        return Power("So few rounds are won or lost that dealing wins again would not have shown.")
    of_all_wins = (loss_minor + its_error) / max(1, whole.staked_minor)
    detectable = share * of_all_wins
    words = (
        f"A game that dealt enough winning rounds again to keep {_rounded_up(100 * detectable):g}"
        f" points of return ({share:.1%} of them) would have been caught nine times in ten"
    )
    if detectable > _ONE_POINT:
        rounds = tally.stages[ROUND].rows * (detectable / _ONE_POINT) ** 2
        words += f"; one point needs about {_rounded_up(rounds):,.0f} {unit}"
    by_money = _share_that_shows(whole.wins(by_money=True), weights.TOO_LITTLE_MONEY, left_out)
    anywhere = max(by_money, share) * of_all_wins if by_money <= 1 else None
    if anywhere:
        words += (
            ". If it picked the rounds, such as those with the largest bets, the figure is"
            f" {_rounded_up(100 * anywhere):g} points"
        )
    else:
        words += ". So few rounds hold most of the money that a rig on those alone could pass"
    return Power(f"{words}. {_NOT_COVERED}", detectable, anywhere)


def _share_that_shows(wins: Wins, weight: float, left_out: float) -> float:
    """Of all wins. The shortfall is an estimate, so it is moved by its error to the safe side."""
    _, variance, third = wins.moments
    shortfall, its_error = _sum_and_error(wins.shortfall)
    if shortfall <= its_error:
        return inf
    deviation = variance**0.5
    tried = 0.5 + (deviation + 1) * np.linspace(0, 10, 2_000)
    is_significant = log_tail(tried, variance, -third) <= log(ALPHA * weight)
    needed = tried[is_significant.argmax()] + ndtri(_POWER) * deviation + left_out
    return float(needed / (shortfall - its_error))


def _sum_and_error(sums: Array) -> tuple[float, float]:
    rounds, total, squares = sums.tolist()
    return total, max(0.0, squares - total**2 / rounds) ** 0.5


def _rounded_up(figure: float) -> float:
    """To two digits."""
    unit = 10.0 ** (floor(log10(figure)) - 1)
    return ceil(figure / unit) * unit


def rare_lines(tally: Tally, alpha: float) -> list[str]:
    """The pay lines whose test, at this level, would pass even if they never came."""
    rare = []
    for stage, counts in tally.counts.items():
        if tally.stages[stage].has_money:
            sums = counts.sums_of("lines").sum(axis=0)
            least = log(2 * len(counts.lines) / alpha)
            expected = sums[:, OBSERVED] - sums[:, EXCESS]
            wager = stage.partition(".")[2]
            for line, count in zip(counts.lines, expected.tolist(), strict=True):
                if count < least:
                    rare.append(in_words(line).lower() + f" ({in_words(wager)})" * bool(wager))
    return rare
