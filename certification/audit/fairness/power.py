"""The power of the tests: the least faults that a pass could have shown."""

from math import ceil, floor, log, log10

from scipy.special import ndtri

from certification.audit.fairness.events import OBSERVED
from certification.audit.fairness.saddlepoint import EXCESS, VARIANCE
from certification.audit.fairness.tally import Tally
from certification.audit.fairness.whole_rounds import LOSS, SHORTFALL, WholeRounds
from certification.audit.fairness.worth import ROUND
from certification.core.interface.odds import Array
from certification.core.wording import in_words

_POWER = 0.9
_ONE_POINT = 0.01


def detectable_loss(
    tally: Tally, whole: WholeRounds, alpha: float, left_out: float
) -> tuple[float | None, str]:
    """The minimum detectable loss of return at 90% power, and that in words.

    The test is the one-sided one of the count of wins, at the significance level `alpha`.

    The count's shortfall and the loss of return are both estimated from these rounds, so each is
    moved by its standard error to the safe side.
    """
    if ROUND not in tally.stages:
        return None, "The odds of whole rounds were not used, so no figure is given for the power."
    assert tally.returns.whole
    total = max(1, tally.returns.whole.staked_minor)
    deviation = whole.win_moments[VARIANCE] ** 0.5
    needed = (ndtri(_POWER) - ndtri(alpha)) * deviation + 0.5 + left_out
    shortfall, its_error = _sum_and_error(whole.sums[SHORTFALL])
    shortfall -= its_error
    loss, its_error = _sum_and_error(whole.sums[LOSS])
    if needed > shortfall or loss <= 0:
        return None, "So few rounds are won or lost that dealing wins again would not have shown."
    share = float(needed / shortfall)
    detectable = share * (loss + its_error) / total
    words = (
        f"A game that dealt enough winning rounds again to keep {_rounded_up(100 * detectable):g}"
        f" points of return ({share:.1%} of them) would have been caught nine times in ten"
    )
    if detectable > _ONE_POINT:
        rounds = tally.stages[ROUND].rows * (detectable / _ONE_POINT) ** 2
        words += f"; one point needs about {_rounded_up(rounds):,.0f} rounds"
    return detectable, f"{words}."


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
