"""Voids that fell on rare wins, by exact binomial tests with a Bonferroni correction.

One void can be enough, so this is tested in a history of any size.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from certification.analysis.randomness.decision import ALPHA
from certification.audit.fairness import weights
from certification.core.findings import Finding, Verdict
from certification.core.interface.odds import Array, NullModel, Stage, trials_of
from certification.core.interface.rounds import Rounds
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


class _Coincidence(NamedTuple):
    p_value: float
    words: str
    row: int
    """The first of the voids that make it."""


@dataclass
class _LineCounts:
    """Of one stage, over the voids and a spread of the other rounds."""

    rounds: int = 0
    chances: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    """By line, summed over those rounds."""
    trials: list[int] = field(default_factory=list)
    """How many each void had."""
    voids_at: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """By line: the voids that reached it."""

    def add(self, stage: Stage, rows: Array, void: Array) -> None:
        """`rows` are the rounds that the stage was worked out for."""
        rows, lines = rows[stage.rows], stage.outcomes.lines
        times = trials_of(stage)
        self.rounds += len(rows)
        chances = np.broadcast_to(stage.chances, (len(rows), len(lines))).sum(axis=0)
        for line, chance in zip(lines, chances.tolist(), strict=True):
            self.chances[line] += chance
        self.trials += times[void[rows]].tolist()
        of_trials = rows.repeat(times)
        is_void = void[of_trials]
        for row, outcome in zip(of_trials[is_void], stage.ended[is_void], strict=True):
            self.voids_at[lines[int(outcome)]].append(int(row))

    def coincidences(self, verb: str) -> Iterator[_Coincidence]:
        """One for each rare line, taken with all that are rarer."""
        chance, reached, voids = 0.0, set[int](), len(self.trials)
        for line in sorted(filter(None, self.chances), key=self.chances.__getitem__):
            chance += self.chances[line] / self.rounds
            if chance > _RARE or not voids:
                return
            reached.update(self.voids_at[line])
            mean = float(np.minimum(1, chance * np.array(self.trials)).mean())
            rarer = " or a rarer one" * (len(reached) > len(set(self.voids_at[line])))
            words = f"{_some(len(reached), voids)} {verb} the line {in_words(line)}{rarer}"
            p_value = float(binomial_at_least(len(reached), voids, mean))
            yield _Coincidence(p_value, words, min(reached, default=0))


def _some(count: int, voids: int) -> str:
    return "The only void that can be judged" if voids == 1 else f"{count:,} of {voids:,} voids"


def rare_voids(
    model: NullModel, rounds: Rounds, usable: Array, files: Sequence[str], is_an_extract: bool
) -> Iterator[Finding]:
    """There is a finding only if the voids are less likely than chance allows."""
    voids = np.flatnonzero(usable & rounds.void & rounds.played)
    multiples = model.wins_minor(rounds)[voids] / rounds.staked_minor[voids].clip(1)
    exact = list(_of_the_deal(model, rounds, usable))
    if (multiples >= _LARGE_WIN).any():
        exact += _of_later_stages(model, rounds, usable)
    worst = min(exact, default=_Coincidence(1, "", 0))
    # An extract may have been picked for this very round.
    has_failed = worst.p_value * len(exact) <= _FAILS_AT and bool(exact) and not is_an_extract
    if multiples.any() and not has_failed:
        # A game returns about its stakes, so by Markov's inequality it pays n times them at most
        # once in n rounds.
        largest = float(multiples.max())
        words = f"{_some(1, len(voids))} would have paid {largest:,.0f} times its stake"
        row = int(voids[multiples.argmax()])
        worst = min(worst, _Coincidence(len(voids) / largest, words, row))
    if worst.p_value > _DOUBTED_AT:
        return
    verdict: Verdict = "fail" if has_failed else "inconclusive"
    line, file = int(rounds.line[worst.row]), files[rounds.file[worst.row]] if files else ""
    message = (
        f"{worst.words}, which chance gives at most once in {1 / max(worst.p_value, 1e-15):,.0f}"
        f" histories. See line {line}{f' of {file}' * (len(files) > 1)}."
    )
    remedy = "Have the operator show the malfunction that voided each such round."
    yield Finding("history.voids.rare", verdict, message, remedy, _RULE, {"file": file}, line=line)


def _of_the_deal(model: NullModel, rounds: Rounds, usable: Array) -> Iterator[_Coincidence]:
    if len(rows := np.flatnonzero(usable & rounds.void & rounds.dealt)):
        counts = _LineCounts()
        counts.add(model.deals.stage(model.first_cards(rounds)[rows]), rows, rounds.void)
        yield from counts.coincidences("had been dealt")


def _of_later_stages(model: NullModel, rounds: Rounds, usable: Array) -> Iterator[_Coincidence]:
    """A line's chance is its mean over all these rounds, any of which could have been voided."""
    played = np.flatnonzero(usable & rounds.played)
    rows = np.union1d(played[:: len(played) // _ROUNDS_AT_A_TIME + 1], played[rounds.void[played]])
    by_stage: dict[str, _LineCounts] = defaultdict(_LineCounts)
    for start in range(0, len(rows), _ROUNDS_AT_A_TIME):
        some = rows[start : start + _ROUNDS_AT_A_TIME]
        for stage in model.stages(rounds[some]):
            if len(stage.rows):
                by_stage[stage.outcomes.id].add(stage, some, rounds.void)
    for counts in by_stage.values():
        yield from counts.coincidences("had reached")
