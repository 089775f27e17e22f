"""Voids that fell on rare wins, by exact binomial tests with a Bonferroni correction.

One void can be enough, so this is tested in a history of any size. A rare win is taken to be in one
of the longest rounds, which a dropped line strikes most.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from certification.analysis.randomness.decision import ALPHA
from certification.audit.fairness import weights
from certification.audit.fairness.exposure import BY_STEPS, GENEROUS, UNKNOWN_PLAYERS, exposures
from certification.audit.fairness.sample import Census
from certification.audit.fairness.voids import Voids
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
_LONGEST = 0.95
"""The quantile of exposure that stands for the longest rounds."""
_RULE = (
    "A fair malfunction falls on a rare win no more often than that win comes. Fail if the chance"
    " of these voids is under 3 in 10,000, allowing for every line that was looked at, for"
    " long rounds' being voided most and for unreadable rows. Inconclusive if that of one line is"
    " under 1 in 300."
)


Line = tuple[int, int]
"""A file's number, and a line of it."""


class _Allowance(NamedTuple):
    """For all that could make a fair game's voids look better than its rounds."""

    times: float = 1
    """How much more often than the average round a long one is voided."""
    unknown_rounds: float = 0
    """The share that could not be read, any of which may have been sure of a rare line."""
    unknown_voids: int = 0


class _Coincidence(NamedTuple):
    reached: int
    voids: int
    chance: float
    """That of one void, if every round were as likely to be voided."""
    words: str
    line: Line
    """Of the first of the voids that make it."""

    def p_value(self, allowance: _Allowance) -> float:
        chance = min(1.0, (self.chance + allowance.unknown_rounds) * allowance.times)
        return float(binomial_at_least(self.reached, self.voids + allowance.unknown_voids, chance))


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
            first = min((self.firsts[x] for x in rare & self.firsts.keys()), default=(0, 0))
            yield _Coincidence(reached, voids, mean, words, first)

    def _voids_on(self, lines: set[str]) -> int:
        return sum(count for reached, count in self.reached.items() if reached & lines)


def _line_of(rounds: Rounds, row: int) -> Line:
    return int(rounds.file[row]), int(rounds.line[row])


def _some(count: int, voids: int) -> str:
    return "The only void that can be judged" if voids == 1 else f"{count:,} of {voids:,} voids"


def rare_voids(
    model: NullModel, voids: Voids, census: Census, files: Sequence[str]
) -> Iterator[Finding]:
    """There is a finding only if the voids are less likely than chance allows."""
    if not (among_others := voids.among_others):
        return
    largest, by_its_size = _largest_win(model, among_others)
    of_the_deal = list(_of_the_deal(model, among_others))
    later = list(_of_later_stages(model, among_others)) if largest >= _LARGE_WIN else []

    longer = _longest_over_average(model, among_others)
    # How long a deal is played on, and how often it reaches a line, both depend on the player.
    times = longer[GENEROUS] * UNKNOWN_PLAYERS
    at_the_deal = _Allowance(times if longer[GENEROUS] > 1 else 1, 0, voids.unreadable)
    unknown = census.unplayed / max(1, census.played + census.unplayed)
    proofs = [(x.p_value(at_the_deal), x) for x in of_the_deal]
    proofs += [(x.p_value(_Allowance(times, unknown, voids.unreadable)), x) for x in later]
    failures = [(p_value, x) for p_value, x in proofs if p_value * len(proofs) <= _FAILS_AT]
    verdict: Verdict = "fail" if failures else "inconclusive"
    by_steps = _Allowance(longer[BY_STEPS])
    doubts = [(x.p_value(by_steps), x) for x in (*of_the_deal, *later, *by_its_size)]
    if not (found := failures or [x for x in doubts if x[0] <= _DOUBTED_AT]):
        return

    p_value, worst = min(found)
    message = f"{worst.words}, which chance gives {_once_in(worst.p_value(_Allowance()))} histories"
    if _once_in(p_value) != _once_in(worst.p_value(_Allowance())):
        message += f" if all rounds are voided alike, and {_once_in(p_value)} if long ones are most"
    file, line = files[worst.line[0]] if files else "", worst.line[1]
    message += f". See line {line}{f' of {file}' * (len(files) > 1)}."
    remedy = "Have the operator show the malfunction that voided each such round."
    yield Finding("history.voids.rare", verdict, message, remedy, _RULE, {"file": file}, line=line)


def _once_in(p_value: float) -> str:
    return f"at most once in {1 / max(p_value, 1e-15):,.0f}"


def _largest_win(model: NullModel, among_others: Spool) -> tuple[float, list[_Coincidence]]:
    """What a void would have paid at most, in stakes, with its chance if that is a profit."""
    voids, largest, its_line = 0, 0.0, (0, 0)
    for rounds in _some_at_a_time(among_others, lambda x: x.void & x.played):
        multiples = model.wins_minor(rounds) / rounds.staked_minor.clip(1)
        voids += len(rounds)
        if multiples.max() > largest:
            largest, its_line = float(multiples.max()), _line_of(rounds, int(multiples.argmax()))
    if largest <= 1:
        return largest, []
    # A game returns about its stakes, so by Markov's inequality it pays n times them at most once
    # in n rounds.
    words = f"{_some(1, voids)} would have paid {largest:,.0f} times its stake"
    return largest, [_Coincidence(1, voids, 1 / largest, words, its_line)]


def _longest_over_average(model: NullModel, among_others: Spool) -> list[float]:
    """By measure of exposure, in the spread of the rounds that are no voids."""
    parts = [exposures(model, x) for x in _some_at_a_time(among_others, lambda x: ~x.void)]
    exposed = np.vstack(parts or [np.ones((1, GENEROUS + 1))])
    ratios = np.quantile(exposed, _LONGEST, axis=0) / exposed.mean(axis=0)
    return list(map(float, ratios.clip(1)))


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
