"""Voids that fell on rare wins, by exact binomial tests with a Bonferroni correction.

One void can be enough, so this is tested in a history of any size.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from certification.analysis.randomness.decision import ALPHA
from certification.audit.fairness import weights
from certification.core.findings import Finding, Verdict
from certification.core.interface.odds import NullModel, Stage, trials_of
from certification.core.interface.rounds import Flags, Rounds
from certification.core.spool import Spool
from certification.core.wording import in_words
from rng.battery.tails import binomial_at_least

_RARE = 0.01
"""A line is rare if it and all rarer ones together come less often than this."""
_LARGE_WIN = 4
"""In stakes. The later stages take long to work out, and a smaller win is on no rare line."""
_FAILS_AT = ALPHA * weights.RARE_VOIDS
_DOUBTED_AT = 1 / 300
_ROUNDS_AT_A_TIME = 8_192
_RULE = (
    "A fair malfunction falls on a rare win no more often than that win comes. Fail if the chance"
    " of these voids is under 3 in 10,000, allowing for every line that was looked at."
    " Inconclusive if that of one line is under 1 in 300."
)


Line = tuple[int, int]
"""A file's number, and a line of it."""


class _Coincidence(NamedTuple):
    p_value: float
    words: str
    line: Line = (0, 0)
    """Of the first of the voids that make it."""


@dataclass
class _LineCounts:
    """Of one stage, over the voids and a spread of the other rounds."""

    rounds: int = 0
    chances: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    """By pay line, summed over those rounds."""
    trials: Counter[int] = field(default_factory=Counter)
    """The voids, by how many each had."""
    reached: Counter[frozenset[str]] = field(default_factory=Counter)
    """The voids, by the pay lines that each reached."""
    firsts: dict[str, Line] = field(default_factory=dict)
    others: int = 0
    others_played_on: int = 0
    """Of the rounds that are no voids: those that were not folded."""

    def add(self, stage: Stage, rounds: Rounds) -> None:
        """`rounds` are those that the stage was worked out for."""
        rows, lines, times = stage.rows, stage.outcomes.lines, trials_of(stage)
        self.rounds += len(rows)
        chances = np.broadcast_to(stage.chances, (len(rows), len(lines))).sum(axis=0)
        for line, chance in zip(lines, chances.tolist(), strict=True):
            self.chances[line] += chance
        self.trials.update(times[rounds.void[rows]].tolist())
        of_trials, outcomes = rows.repeat(times), stage.ended.astype(np.int64)
        is_told = rounds.void[of_trials] & (np.array(lines) != "")[outcomes]
        by_void: dict[int, set[str]] = defaultdict(set)
        for row, ended in zip(of_trials[is_told].tolist(), outcomes[is_told].tolist(), strict=True):
            by_void[row].add(lines[ended])
        self.reached.update(map(frozenset, by_void.values()))
        for row, own_lines in by_void.items():
            for line in own_lines - self.firsts.keys():
                self.firsts[line] = _line_of(rounds, row)

    def coincidences(self, verb: str) -> Iterator[_Coincidence]:
        """One for each rare line, taken with all that are rarer."""
        chance, rare, voids = 0.0, set[str](), self.trials.total()
        for line in sorted(filter(None, self.chances), key=self.chances.__getitem__):
            chance += self.chances[line] / self.rounds
            if chance > _RARE or not voids:
                return
            rare.add(line)
            reached = self._voids_on(rare)
            # A void that looks like a fold cannot be judged, so the rest have the better hands.
            most = chance * (self.others + 1) / (self.others_played_on + 1)
            mean = sum(min(1, most * x) * count for x, count in self.trials.items()) / voids
            rarer = " or a rarer one" * (reached > self._voids_on({line}))
            words = f"{_some(reached, voids)} {verb} the line {in_words(line)}{rarer}"
            p_value = float(binomial_at_least(reached, voids, mean))
            first = min((self.firsts[x] for x in rare & self.firsts.keys()), default=(0, 0))
            yield _Coincidence(p_value, words, first)

    def _voids_on(self, lines: set[str]) -> int:
        return sum(count for reached, count in self.reached.items() if reached & lines)


def _line_of(rounds: Rounds, row: int) -> Line:
    return int(rounds.file[row]), int(rounds.line[row])


def _some(count: int, voids: int) -> str:
    return "The only void that can be judged" if voids == 1 else f"{count:,} of {voids:,} voids"


def rare_voids(
    model: NullModel, among_others: Spool, files: Sequence[str], is_an_extract: bool
) -> Iterator[Finding]:
    """There is a finding only if the voids are less likely than chance allows."""
    voids, largest, its_line = 0, 0.0, (0, 0)
    for rounds in _some_at_a_time(among_others, lambda x: x.void & x.played):
        multiples = model.wins_minor(rounds) / rounds.staked_minor.clip(1)
        voids += len(rounds)
        if multiples.max() > largest:
            largest, its_line = float(multiples.max()), _line_of(rounds, int(multiples.argmax()))
    exact = list(_of_the_deal(model, among_others))
    if largest >= _LARGE_WIN:
        exact += _of_later_stages(model, among_others)
    worst = min(exact, default=_Coincidence(1, ""))
    # An extract may have been picked for this very round.
    has_failed = worst.p_value * len(exact) <= _FAILS_AT and bool(exact) and not is_an_extract
    if largest and not has_failed:
        # A game returns about its stakes, so by Markov's inequality it pays n times them at most
        # once in n rounds.
        words = f"{_some(1, voids)} would have paid {largest:,.0f} times its stake"
        worst = min(worst, _Coincidence(voids / largest, words, its_line))
    if worst.p_value > _DOUBTED_AT:
        return
    verdict: Verdict = "fail" if has_failed else "inconclusive"
    file, line = files[worst.line[0]] if files else "", worst.line[1]
    message = (
        f"{worst.words}, which chance gives at most once in {1 / max(worst.p_value, 1e-15):,.0f}"
        f" histories. See line {line}{f' of {file}' * (len(files) > 1)}."
    )
    remedy = "Have the operator show the malfunction that voided each such round."
    yield Finding("history.voids.rare", verdict, message, remedy, _RULE, {"file": file}, line=line)


def _some_at_a_time(spool: Spool, are_taken: Callable[[Rounds], Flags]) -> Iterator[Rounds]:
    for rounds in map(Rounds, spool.blocks()):
        taken = rounds[are_taken(rounds)]
        for first in range(0, len(taken), _ROUNDS_AT_A_TIME):
            yield taken[first : first + _ROUNDS_AT_A_TIME]


def _of_the_deal(model: NullModel, among_others: Spool) -> Iterator[_Coincidence]:
    counts = _LineCounts()
    for rounds in _some_at_a_time(among_others, lambda x: x.void):
        counts.add(model.deals.stage(model.first_cards(rounds)), rounds)
    return counts.coincidences("had been dealt")


def _of_later_stages(model: NullModel, among_others: Spool) -> Iterator[_Coincidence]:
    """A line's chance is its mean over all these rounds, any of which could have been voided."""
    by_stage: dict[str, _LineCounts] = defaultdict(_LineCounts)
    for rounds in _some_at_a_time(among_others, lambda x: x.played):
        played_on = ~rounds.void & ~model.folded(rounds)
        for stage in model.stages(rounds):
            if len(stage.rows):
                counts = by_stage[stage.outcomes.id]
                counts.add(stage, rounds)
                counts.others += int((~rounds.void)[stage.rows].sum())
                counts.others_played_on += int(played_on[stage.rows].sum())
    for counts in by_stage.values():
        yield from counts.coincidences("had reached")
