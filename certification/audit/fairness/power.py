"""The power of the tests: the least faults that a pass could have shown."""

from math import ceil, floor, log, log10

from scipy.special import ndtri

from certification.audit.fairness.events import OBSERVED
from certification.audit.fairness.saddlepoint import EXCESS, VARIANCE
from certification.audit.fairness.tally import ROUND, ResidualTally
from certification.core.interface.odds import Array
from certification.core.wording import in_words

_POWER = 0.9
_ONE_POINT = 0.01


def detectable_loss(
    tally: ResidualTally, alpha: float, left_out: float
) -> tuple[float | None, str]:
    """The minimum detectable loss of return at 90% power, and that in words.

    The test is the one-sided one of the count of wins, at the significance level `alpha`.

    A game that deals a share s of its winning rounds again moves the mean of anything by s times
    its covariance with winning. That gives both the count's shortfall and the loss of return.
    Both are estimated from these rounds, so each is moved by its standard error to the safe side.
    """
    if ROUND not in tally.stages:
        return None, "The odds of whole rounds were not used, so no figure is given for the power."
    moments, won = tally.win_moments, tally.stages[ROUND].counted.observed[:, 0] > 0
    staked, returned, expected, usual_wins = tally.amounts
    deviation = moments[:, VARIANCE].sum(dtype=float) ** 0.5
    needed = (ndtri(_POWER) - ndtri(alpha)) * deviation + 0.5 + left_out
    shortfall, its_error = _sum_and_error(moments[:, EXCESS] * (won - usual_wins))
    shortfall -= its_error

    staked, returned, expected = (x * tally.own_currency for x in (staked, returned, expected))
    total = max(1, float(staked.sum(dtype=float)))
    rtp = float(expected.sum(dtype=float)) / total
    # Large wins would make the covariance noisy. Expected and small returns do not.
    by_round = (1 - usual_wins) * (expected - rtp * staked) - ~won * (returned - rtp * staked)
    loss, its_error = _sum_and_error(by_round)
    if needed > shortfall or loss <= 0:
        return None, "So few rounds are won or lost that dealing wins again would not have shown."
    share = float(needed / shortfall)
    detectable = share * (loss + its_error) / total
    words = (
        f"A game that dealt enough winning rounds again to keep {_rounded_up(100 * detectable):g}"
        f" points of return ({share:.1%} of them) would have been caught nine times in ten"
    )
    rounds = len(won) * (detectable / _ONE_POINT) ** 2
    if rounds > len(won):
        words += f"; one point needs about {_rounded_up(rounds):,.0f} rounds"
    return detectable, f"{words}."


def _sum_and_error(by_round: Array) -> tuple[float, float]:
    return float(by_round.sum(dtype=float)), float(by_round.std()) * len(by_round) ** 0.5


def _rounded_up(figure: float) -> float:
    """To two digits."""
    unit = 10.0 ** (floor(log10(figure)) - 1)
    return ceil(figure / unit) * unit


def rare_lines(tally: ResidualTally, alpha: float) -> list[str]:
    """The pay lines whose test, at this level, would pass even if they never came."""
    rare = []
    for stage, counts in tally.counts.items():
        if stage in tally.paying:
            sums = counts.sums_of("lines").sum(axis=0)
            least = log(2 * len(counts.lines) / alpha)
            expected = sums[:, OBSERVED] - sums[:, EXCESS]
            wager = stage.partition(".")[2]
            for line, count in zip(counts.lines, expected.tolist(), strict=True):
                if count < least:
                    rare.append(in_words(line).lower() + f" ({in_words(wager)})" * bool(wager))
    return rare
