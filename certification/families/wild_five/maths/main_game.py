"""Ante, Bonus and Play at optimal play."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certification.analysis.maths import cache
from certification.analysis.maths.boards import Ints, suit_classes
from certification.analysis.maths.strength import strengths
from certification.core.progress import Progress
from certification.core.workers import Workers
from certification.families.wild_five.maths.showdowns import (
    COUNTS,
    FOLD_NET_ANTES,
    OPTIONS,
    SHOWDOWNS,
    UNQUALIFIED,
    Counts,
    Ending,
    Scale,
    by_ending,
    net_antes,
    scale_of,
    total_net_antes,
)
from certification.families.wild_five.maths.side_bets import lines_of
from certification.families.wild_five.maths.sweep import count_showdowns
from specs.families.wild_five.rules import WildFiveRules
from specs.json_text import canonical

OPENING_ANTES = 2


class Case(NamedTuple):
    """Rounds that end alike."""

    wild_5_line: int
    multiple: int
    """The Play in antes: 0 on a fold."""
    ending: Ending | None
    combinations: int
    net_antes: int


@dataclass(frozen=True)
class MainGame:
    """Amounts are in antes."""

    cases: tuple[Case, ...]
    hands_stood: int
    dealer_qualifies: Fraction
    """Over all deals, the folded ones too."""

    @cached_property
    def combinations(self) -> int:
        return sum(case.combinations for case in self.cases)

    @cached_property
    def ev(self) -> Fraction:
        return Fraction(sum(x.combinations * x.net_antes for x in self.cases), self.combinations)

    @cached_property
    def wagered(self) -> Fraction:
        played = sum(case.combinations * case.multiple for case in self.cases)
        return OPENING_ANTES + Fraction(played, self.combinations)

    @property
    def rtp(self) -> Fraction:
        return 1 + self.ev / self.wagered

    @property
    def variance(self) -> Fraction:
        squares = sum(case.combinations * case.net_antes**2 for case in self.cases)
        return Fraction(squares, self.combinations) - self.ev**2

    def hands_playing(self, multiple: int) -> int:
        return sum(x.combinations for x in self.cases if x.multiple == multiple) // SHOWDOWNS


class Showdowns:
    """Counts showdowns once for all the rules that differ only in what they pay."""

    def __init__(self, progress: Progress, use_cache: bool, workers: Workers = Workers()) -> None:
        self.any_cached = False
        self._progress, self._use_cache, self._workers = progress, use_cache, workers
        self._latest: tuple[bytes, Counts] | None = None

    def counts(self, rules: WildFiveRules, scale: Scale) -> Counts:
        inputs = sweep_inputs(rules)
        if self._latest is None or self._latest[0] != inputs:
            self._latest = None  # The old counts go first, so that both are never in memory.
            self._latest = inputs, self._load_or_count(rules, scale, inputs)
        return self._latest[1]

    def _load_or_count(self, rules: WildFiveRules, scale: Scale, inputs: bytes) -> Counts:
        if self._use_cache and (stored := cache.load(inputs)):
            self.any_cached = True
            return np.frombuffer(stored, "<i4").reshape(-1, OPTIONS, scale.band_count * COUNTS)
        counts = count_showdowns(rules, scale, self._progress, self._workers)
        cache.store(inputs, counts.astype("<i4", copy=False).tobytes())
        return counts


def sweep_inputs(rules: WildFiveRules) -> bytes:
    """All that the counts depend on."""
    conditions = [line.when for line in rules.pay_tables["bonus"]]
    readings = rules.ties, rules.high_singleton, rules.outside_straight
    return canonical([rules.dealer, conditions, readings])


def best_plays(rules: WildFiveRules, scale: Scale, counts: Counts) -> tuple[Ints, Ints]:
    """For each class of hand: the Play in antes, 0 to fold, and the option.

    Of equally good plays it folds, else bets less, else stands, else discards the lower card.
    """
    net = total_net_antes(rules, scale, counts).transpose(0, 2, 1).reshape(len(counts), -1)
    size, options = np.divmod(net.argmax(axis=1), OPTIONS)
    plays = net.max(axis=1) > FOLD_NET_ANTES * SHOWDOWNS
    return np.where(plays, size + rules.play_multiple_min, 0), options


def solve(rules: WildFiveRules, showdowns: Showdowns) -> MainGame:
    scale, hands = scale_of(rules), suit_classes(5, 1)
    counts = showdowns.counts(rules, scale)
    multiples, options = best_plays(rules, scale, counts)
    chosen = counts[np.arange(len(counts)), options]
    wild_5_lines = lines_of(strengths(hands.boards), rules.pay_tables["wild_5"])

    cases = []
    for line, multiple in sorted(set(zip(wild_5_lines.tolist(), multiples.tolist(), strict=True))):
        rows = (wild_5_lines == line) & (multiples == multiple)
        hand_count = int(hands.weights[rows].sum())
        if multiple == 0:
            cases.append(Case(line, 0, None, hand_count * SHOWDOWNS, FOLD_NET_ANTES))
            continue
        endings = by_ending(scale, hands.weights[rows] @ chosen[rows], hand_count)
        cases += [
            Case(line, multiple, ending, count, sum(net_antes(rules, ending, multiple)))
            for ending, count in zip(scale.endings, endings, strict=True)
            if count
        ]
    unqualified = int(hands.weights @ chosen[:, UNQUALIFIED::COUNTS].sum(axis=1))
    return MainGame(
        tuple(cases),
        hands_stood=int(hands.weights[(multiples > 0) & (options == 0)].sum()),
        dealer_qualifies=1 - Fraction(unqualified, int(hands.weights.sum()) * SHOWDOWNS),
    )
