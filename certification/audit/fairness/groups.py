"""The groups of a factor's levels that the scan tests, each with its Bonferroni weight.

Any set of names or hours may be a group. The simpler a set is to describe, the larger its weight.
"""

from collections.abc import Callable, Sequence
from functools import cache
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from certification.audit.fairness.factors import Factor, Scale
from certification.audit.fairness.saddlepoint import EXCESS, MOMENTS, VARIANCE
from certification.audit.fairness.weights import (
    INTERVALS,
    OPPOSITE_ENDS,
    PERIODIC,
    SINGLE_LEVELS,
    SUBSETS,
    TRENDS,
)
from certification.core.interface.odds import Array
from certification.core.wording import listed

_PERIODS = (2, 3, 4, 6)
_MOST_SIZES = 100
_MOST_LISTED = 30


class Group(NamedTuple):
    """The rounds at which a factor is at some of its levels."""

    factor: Factor
    present: Array
    """The levels that occur."""
    places: Array
    """Of the group's levels, among those."""

    def runs(self) -> list[tuple[int, int]]:
        """The first and last level of each. On a clock, a run may wrap round."""
        places = np.sort(self.places)
        apart = (np.diff(places) > 1) | (self.factor.scale == "nominal")
        firsts = self.present[places[np.append(True, apart)]].tolist()
        lasts = self.present[places[np.append(apart, True)]].tolist()
        has_both_ends = places[0] == 0 and places[-1] == len(self.present) - 1
        if self.factor.scale == "cyclic" and has_both_ends and len(firsts) > 1:
            firsts, lasts = firsts[1:], [*lasts[1:-1], lasts[0]]
        return list(zip(firsts, lasts, strict=True))

    def levels(self) -> Array:
        """A flag for each level, and for unknown."""
        flags = np.zeros(self.factor.levels + 1, bool)
        flags[self.present[self.places]] = True
        return flags

    def words(self) -> str:
        spans = (self.factor.span(first, last) for first, last in self.runs())
        return self.factor.phrase.format(listed(spans, _MOST_LISTED))


class Candidates(NamedTuple):
    """Groups of one kind. Each is tested by itself, or by its contrast with another."""

    sums: Array
    """By group, event and moment."""
    log_weights: Array
    """By group. Over all the groups of the kind that there might be, the weights add up to one."""
    places: Callable[[int, int], Sequence[Array]]
    """For a group and an event: the places of its levels, and of any that it is set against."""


def candidates_of(
    factor: Factor, present: Array, moments: Array, rounds: Array
) -> list[Candidates]:
    """The plainest kind is first, and the weights of all add up to one.

    `moments` and `rounds` are of the levels that occur.
    """
    if factor.scale == "nominal":
        kinds = [(SINGLE_LEVELS, _singles(moments, rounds))]
    else:
        kinds = [(INTERVALS, _intervals(factor.scale, moments))]
    if factor.scale == "ordinal":
        kinds += [(OPPOSITE_ENDS, _opposite_ends(moments)), (TRENDS, _trends(moments))]
    if factor.scale in ("nominal", "cyclic") and len(present) > 1:
        kinds += [(SUBSETS, each) for each in _subsets(moments)]
    if factor.scale == "cyclic" and factor.levels >= 2 * _PERIODS[0]:
        kinds += [(PERIODIC, each) for each in _periodic(factor.levels, present, moments)]
    total = sum(weight for weight, _ in kinds)
    return [x._replace(log_weights=x.log_weights + log(weight / total)) for weight, x in kinds]


def plain_groups(scale: Scale, rounds: Array) -> tuple[Array, Array]:
    """Those of the plainest kind: a flag for each group and level, and each group's weight."""
    if scale == "nominal":
        return np.eye(len(rounds), dtype=np.bool_), rounds / rounds.sum()
    starts, ends, weights = _runs_of(scale, len(rounds))
    steps_from_the_start = (np.arange(len(rounds)) - starts[:, None]) % len(rounds)
    return steps_from_the_start < (ends - starts)[:, None], weights


def _singles(moments: Array, rounds: Array) -> Candidates:
    # Weights in proportion to the rounds stay valid for players who leave after their first loss.
    return Candidates(moments, np.log(rounds / rounds.sum()), lambda level, _: [np.array([level])])


def _intervals(scale: Scale, moments: Array) -> Candidates:
    count = len(moments)
    starts, ends, weights = _runs_of(scale, count)
    running = _running(np.concatenate([moments, moments]))

    def places(run: int, _event: int) -> list[Array]:
        return [np.arange(starts[run], ends[run]) % count]

    return Candidates(running[ends] - running[starts], np.log(weights), places)


def _opposite_ends(moments: Array) -> Candidates:
    """Contrasts, against a game that gives at one end what it takes at the other."""
    count, running = len(moments), _running(moments)
    low, high = (x + 1 for x in np.triu_indices(count - 1))
    # Half of the weight goes to the plainest: a cut in two, or the first level against the last.
    plain = (low == high) | (high - low == count - 2)
    weights = 0.5 * plain / plain.sum() + 0.5 / len(low)

    def places(pair: int, _event: int) -> list[Array]:
        return [np.arange(high[pair], count), np.arange(low[pair])]

    sums = _contrast(running[count] - running[high], running[low])
    return Candidates(sums, np.log(weights), places)


def _trends(moments: Array) -> Candidates:
    """A test for trend, against a game that tightens by degrees or steers by a similar figure.

    A level's score is its distance from a cut, up to a third of the levels. Every cut is tried and
    corrected for, since centring the scores on the data would make them depend on later rounds.
    """
    count = len(moments)
    distances = np.arange(count) - np.arange(1, count)[:, None] + 0.5
    scores = (distances / max(0.5, count / 3)).clip(-1, 1)
    sums = np.stack([scores ** (x + 1) @ moments[..., x] for x in range(MOMENTS)], axis=-1)

    def places(cut: int, _event: int) -> list[Array]:
        return [np.arange(cut + 1, count), np.arange(cut + 1)]

    return Candidates(sums, np.full(count - 1, -log(count - 1)), places)


def _subsets(moments: Array) -> list[Candidates]:
    """Any set of levels, alone and against the rest. All the sets of one size share one weight.

    So of each size only two need be tested: the levels with the lowest scores, and the highest.
    """
    count = len(moments)
    scores = moments[..., EXCESS] / np.sqrt(moments[..., VARIANCE] + 1)
    order = np.argsort(scores, axis=0, kind="stable")
    running = _running(np.take_along_axis(moments, order[..., None], axis=0))
    sizes = np.unique(np.geomspace(1, count - 1, _MOST_SIZES).round().astype(int))
    log_sets = gammaln(count + 1) - gammaln(sizes + 1) - gammaln(count - sizes + 1)
    log_weights = -log_sets - log(len(sizes))
    lowest, highest = running[sizes], running[count] - running[count - sizes]

    def alone(group: int, event: int) -> list[Array]:
        is_highest, size = divmod(group, len(sizes))
        return [order[:: -1 if is_highest else 1, event][: sizes[size]]]

    def against_the_rest(size: int, event: int) -> list[Array]:
        return np.split(order[:, event], [sizes[size]])

    return [
        Candidates(np.concatenate([lowest, highest]), np.tile(log_weights, 2), alone),
        Candidates(_contrast(lowest, running[count] - lowest), log_weights, against_the_rest),
    ]


def _periodic(levels: int, present: Array, moments: Array) -> list[Candidates]:
    """Every second level, or third and so on, alone and against the rest."""
    periods = [x for x in _PERIODS if 2 * x <= levels]
    flags = np.array([present % period == at for period in periods for at in range(period)])
    weights = np.array([1 / period / len(periods) for period in periods for _ in range(period)])
    useful = flags.any(axis=1) & ~flags.all(axis=1)
    if not useful.any():
        return []
    flags, log_weights = flags[useful], np.log(weights[useful])
    inside, outside = (np.tensordot(x, moments, 1) for x in (flags, ~flags))

    def with_the_rest(group: int, _event: int) -> list[Array]:
        return [np.flatnonzero(flags[group]), np.flatnonzero(~flags[group])]

    return [
        Candidates(inside, log_weights, lambda group, event: with_the_rest(group, event)[:1]),
        Candidates(_contrast(inside, outside), log_weights, with_the_rest),
    ]


def _running(moments: Array) -> Array:
    return np.concatenate([0 * moments[:1], moments]).cumsum(axis=0)


def _contrast(one: Array, other: Array) -> Array:
    """The moments of one count less another."""
    moments: Array = one - other
    moments[..., VARIANCE] = one[..., VARIANCE] + other[..., VARIANCE]
    return moments


@cache
def _runs_of(scale: Scale, count: int) -> tuple[Array, Array, Array]:
    """Where each run of levels starts, where it has ended, and its weight."""
    kinds: list[tuple[float, Array]] = []
    if scale == "cyclic":
        lengths = [x for x in (2, 3, 4, 5, 6, 8, 12, 16) if x < count]
        kinds.append((0.5, _runs(np.arange(count), 1)))
        longer = [_runs(np.arange(count), x) for x in lengths]
        kinds += [(0.5 / len(longer), each) for each in longer]
    elif scale == "ordinal":
        kinds.append((0.85, _either_end(range(1, count), count)))
        kinds.append((0.15, np.vstack([_runs(np.arange(1, count - x), x) for x in (1, 2, 4)])))
    else:
        lengths = sorted({int(1.2**x) for x in range(60) if 1.2**x < count})
        kinds.append((0.5, _either_end(lengths, count)))
        for length in (scales := lengths[::2]):
            starts = np.arange(0, count - length + 1, max(1, length // 4))
            kinds.append((0.5 / len(scales), _runs(starts, length)))
    runs = np.vstack([each for _, each in kinds])
    weights = np.concatenate([np.full(len(each), weight) / len(each) for weight, each in kinds])
    return runs[:, 0], runs[:, 1], weights / weights.sum()


def _runs(starts: Array, length: int) -> Array:
    return np.column_stack([starts, starts + length])


def _either_end(lengths: Sequence[int], count: int) -> Array:
    return np.array([(0, x) for x in lengths] + [(count - x, count) for x in lengths])
