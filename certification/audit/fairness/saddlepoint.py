"""The tail of a sum of Bernoulli residuals with unequal chances, by a saddlepoint approximation.

A count is known by its three `MOMENTS`: its excess, which is observed less expected, its variance,
and its third central moment. It is matched to a Skellam distribution, the difference of two Poisson
counts, whose tail is Barndorff-Nielsen's r* with a continuity correction. That is the Poisson tail
for rare events, the normal one for common events, and heavier than any mix of the two.
"""

import numpy as np
from scipy.special import log_ndtr

from certification.core.interface.odds import Array

EXCESS, VARIANCE = range(2)
MOMENTS = 3
_LEAST_SHARE = 0.001
"""The share of the variance that is always left to each of the two Poisson counts."""


def log_tail(excess: Array, variance: Array, third: Array) -> Array:
    """The logarithm of the chance of at least this excess."""
    variance = np.maximum(variance, 1e-12)
    rises = np.clip((variance + third) / 2, _LEAST_SHARE * variance, variance)
    falls = np.clip((variance - third) / 2, _LEAST_SHARE * variance, variance)
    beyond = np.maximum(excess - 0.5, 1e-3 * np.sqrt(variance))
    net = beyond + rises - falls
    spread = np.sqrt(net**2 + 4 * rises * falls)
    # The two forms are equal, and each would lose its digits on the other's side.
    tilt = np.log(np.where(net > 0, (net + spread) / (2 * rises), 2 * falls / (spread + abs(net))))
    cumulant_function = rises * (np.expm1(tilt) - tilt) + falls * (np.expm1(-tilt) + tilt)
    signed_root = np.sqrt(2 * np.maximum(tilt * beyond - cumulant_function, 1e-12))
    scaled = np.maximum(2 * np.sinh(tilt / 2) * np.sqrt(spread), 1e-12)
    r_star = signed_root + np.log(scaled / signed_root) / signed_root
    return np.where(excess > 0.5, log_ndtr(-r_star), 0.0)


def log_tails(moments: Array, left_out: float = 0) -> Array:
    """For too few and for too many, on a new last axis.

    The rounds that were left out are taken to have made up as much of the excess as they could.
    """
    excess, variance, third = np.moveaxis(moments, -1, 0)
    tail = log_tail(np.abs(excess) - left_out, variance, np.where(excess < 0, -third, third))
    return np.stack([np.where(excess < 0, tail, 0.0), np.where(excess > 0, tail, 0.0)], axis=-1)
