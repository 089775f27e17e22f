"""Whether voids fall on good rounds: those that were dealt well, or that would have won.

Each void is given the chance that a round like it is good, and their count gets a one-sided
binomial test. There are several ways to be like it, and the one that expects most is taken. They
allow for the choices made, for how well its player plays, and for each measure of `exposure`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from certification.analysis.randomness.decision import p_in_words
from certification.audit.fairness.exposure import (
    BY_STEPS,
    EQUAL,
    GENEROUS,
    UNKNOWN_PLAYERS,
    exposures,
    shift_by,
)
from certification.audit.fairness.passes import Passes, SharedModel
from certification.audit.fairness.sample import Census, are_usable
from certification.audit.fairness.totals import Tested
from certification.core.findings import Finding
from certification.core.interface.odds import Array, NullModel
from certification.core.interface.rounds import UNNAMED, Rounds
from certification.core.spool import Spool
from rng.battery.result import from_parts
from rng.battery.tails import Statistic, binomial_at_least, binomial_p_value
from rng.compiled import compiled

_LEAST_VOIDS = 10
_MOST_VOIDS = 50_000
"""Of more than these, an even spread is judged, which bounds the memory."""
_ROUNDS_SPREAD = 8_192
_DOUBTED_AT = 1e-4
_FEW, _UNLIKE_AT = 0.01, 0.01
"""A share of the rounds, and a p-value. So few voids show a bias before the rest could feel it."""
_WINS = {
    0: "{} would have paid something",
    1: "{} would have paid more than their stakes",
    2: "{} would have paid more than twice their stakes",
}
_STRATA = 2**32
"""More than any family has, so that a player and a stratum make one number."""


class Voids(NamedTuple):
    tested: Tested
    among_others: Spool | None = None
    """The voids whose first cards are known, and a spread of the rounds that were played."""
    unreadable: int = 0
    doubt: Finding | None = None
    """It takes the place of a pass."""
    shift: float = 0
    """In standard deviations: how far the loss of the voids could move a test of the rest."""


class _Compared(NamedTuple):
    """The rounds of which one question can be asked."""

    players: Array
    """Each one's place among the players of the voids, or `UNNAMED`."""
    strata: Array
    exposures: Array
    """By round and measure."""
    good: Array
    """By round, and by way to be good."""

    def groups(self) -> list[Array]:
        """Three ways to be alike: not at all, by the choices, and by the player as well."""
        return [np.zeros_like(self.strata), self.strata, self.players * _STRATA + self.strata]

    def weights(self) -> Array:
        """By round and measure: its exposure, and then the same for each way that it is good."""
        flags = np.column_stack([np.ones(len(self.good), np.bool_), self.good])
        return np.asarray(self.exposures[:, :, None] * flags[:, None, :])


class _Excess(NamedTuple):
    statistic: Statistic
    words: str


def voids_of(passes: Passes, spool: Spool, census: Census) -> Voids:
    """By the cards dealt, and by what the round would have won where that can be told."""
    count, model = census.dealt + census.voids_dealt, passes.model
    # Nothing shows whether the voids that have no cards were like the other rounds.
    blank = census.voids_played + census.voids_unplayed - census.voids_dealt
    shift = shift_by(np.array([blank]), np.array([census.dealt]))
    if not census.voids_dealt:
        return Voids(Tested(from_parts("voids", count, [])), shift=shift)
    spool = spool.only(*(name for name in spool.names if name != "round_id"))
    step = -(-census.voids_dealt // _MOST_VOIDS)
    voids, among_others, unreadable = _set_aside(passes, spool, census, step)
    players = pc.unique(voids.batch["player"].cast(pa.large_string())).drop_null()
    questions = _questions(model, voids, players)
    groups = [[np.unique(each) for each in question.groups()] for question in questions]
    sums: list[list[Array]] = []
    shards = ((passes.shared, players, groups, block) for block in spool.blocks())
    for of_block in passes.map(_sums_of_a_block, shards, percent=5):
        sums = [list(map(np.add, *each)) for each in zip(sums, of_block, strict=False)] or of_block

    # Only winners go on to a double, so voids that came late enough to be played out may all have
    # won. They are then counted among all the voids.
    early = census.voids_unplayed if model.layout.most_doubles else 0
    among = f"Among a spread of one in {step} of the voids" if step > 1 else "Among the voids"
    of_deals = [f"{among}, {event.words}" for event in model.deals.outcomes.events]
    of_wins = [f"{among} that can be played out, {words}" for words in _WINS.values()]
    asked = (of_deals, census.undealt, unreadable), (of_wins, census.unplayed, unreadable + early)
    failing: list[_Excess] = []
    doubting: list[_Excess] = []
    for question, own_sums, (words, left_out, unknown) in zip(questions, sums, asked, strict=True):
        if len(question.good):
            chances = _chances(question, own_sums, depends_on_skill=words is of_wins)
            # Any of the rounds that were left out may have been good.
            chances += (1 - chances) * left_out / (own_sums[0][0, EQUAL, 0] + left_out)
            for excesses, measure in ((failing, GENEROUS), (doubting, BY_STEPS)):
                most = chances[: measure + 1].max(axis=0)
                excesses += _excesses(question.good, most, unknown // step, words)

    result = from_parts("voids", count, [each.statistic for each in failing])
    # A handful of voids can show a fault, but have too little power to pass.
    if census.voids_dealt < _LEAST_VOIDS:
        result = replace(result, needs=count * _LEAST_VOIDS // census.voids_dealt)
    worst = min(failing, key=lambda each: each.statistic.p_value)
    said = f"{worst.words}, even if long rounds are voided far more often than short ones."
    shift += _shift(questions[0], sums[0], step, census)
    return Voids(Tested(result, "", said), among_others, unreadable, _doubt(doubting), shift)


def _set_aside(
    passes: Passes, spool: Spool, census: Census, step: int
) -> tuple[Rounds, Spool, int]:
    """One void in every `step`, the spool `among_others`, and how many voids are unreadable."""
    spread = (census.played + census.voids_played) // _ROUNDS_SPREAD + 1
    voids, kept, unreadable, passed = [], passes.scratch.writer(), 0, 0
    for rounds in map(Rounds, spool.blocks()):
        unreadable += int(np.count_nonzero(rounds.void & ~rounds.readable & ~rounds.forced))
        is_kept = are_usable(rounds) & rounds.dealt & rounds.void
        rows = np.flatnonzero(is_kept)
        some = rounds[rows[-passed % step :: step]]
        # Each block has its own dictionary of names, which may be far longer than these few need.
        voids.append(some.having({"player": some.batch["player"].cast(pa.large_string())}))
        passed += len(rows)
        is_kept[np.flatnonzero(are_usable(rounds) & rounds.played)[::spread]] = True
        kept.add(rounds[is_kept].batch.drop_columns("player"))
    return Rounds.joined(voids), kept.finish(), unreadable


def _questions(model: NullModel, rounds: Rounds, players: pa.Array) -> list[_Compared]:
    """Whether they were dealt well, and whether they won."""
    dealt, played = (are_usable(rounds) & x for x in (rounds.dealt, rounds.played))
    places = pc.index_in(rounds.batch["player"], players).fill_null(pa.scalar(UNNAMED, pa.int32()))
    whose, exposed = places.to_numpy().astype(np.int64), exposures(model, rounds)
    classes = model.deals.classify(model.first_cards(rounds)[dealt])
    well_dealt = np.column_stack([event.outcomes for event in model.deals.outcomes.events])[classes]
    won = model.wins_minor(rounds)[:, None] > np.outer(rounds.staked_minor, list(_WINS))
    strata = model.strata_as_played(rounds).astype(np.int64)
    return [
        _Compared(whose[dealt], np.zeros(len(classes), np.int64), exposed[dealt], well_dealt),
        _Compared(whose[played], strata[played], exposed[played], won[played]),
    ]


def _sums_of_a_block(
    shard: tuple[SharedModel, pa.Array, list[list[Array]], pa.RecordBatch],
) -> list[list[Array]]:
    """By question and way to be alike: the sum of the weights in each group that has a void."""
    shared, players, groups_of_voids, block = shard
    questions = _questions(shared.model, Rounds(block), players)
    sums = []
    for question, wanted in zip(questions, groups_of_voids, strict=True):
        counted = np.array(question.exposures), np.array(question.good)
        sums.append([_summed(*counted, *x) for x in zip(question.groups(), wanted, strict=True)])
    return sums


@compiled
def _summed(exposures: Array, good: Array, groups: Array, wanted: Array) -> Array:
    """The `weights` of the rounds, by group. `wanted` must rise."""
    sums = np.zeros((len(wanted), exposures.shape[1], 1 + good.shape[1]))
    for row, group in enumerate(groups):
        place = np.searchsorted(wanted, group)
        if place < len(wanted) and wanted[place] == group:
            for measure in range(exposures.shape[1]):
                sums[place, measure, 0] += exposures[row, measure]
                for way in range(good.shape[1]):
                    sums[place, measure, 1 + way] += exposures[row, measure] * good[row, way]
    return sums


def _chances(voids: _Compared, sums: list[Array], depends_on_skill: bool) -> Array:
    """By measure of exposure and way to be good: the most that a fair void's chance could be."""
    of_all, of_choices, of_player = (
        each[np.unique(groups, return_inverse=True)[1]]
        for each, groups in zip(sums, voids.groups(), strict=True)
    )
    usual = _shares(of_choices)
    # A player may have so few rounds that a void would mostly be compared with itself.
    others = of_player - voids.weights()
    is_known = (voids.players != UNNAMED) & (others[:, EQUAL, 0] > 0)
    own = usual.copy()
    own[is_known] = _shares(others[is_known])
    # Players also differ in which deals they go on with, unless all rounds are of one length.
    if depends_on_skill or _differ_in_length(of_all):
        odds = np.where(voids.players == UNNAMED, UNKNOWN_PLAYERS, 1)[:, None]
        own[:, GENEROUS] *= odds / (1 + (odds - 1) * own[:, GENEROUS])
    return np.asarray(np.max([x.mean(axis=0) for x in (_shares(of_all), usual, own)], axis=0))


def _shift(voids: _Compared, sums: list[Array], step: int, census: Census) -> float:
    """It is 0 if all rounds are of one length, or if the voids are few and dealt like the rest."""
    of_all, _, of_players = sums
    counts = zip(voids.good.sum(axis=0), _shares(of_all)[0, EQUAL], strict=True)
    p_value = min(binomial_p_value(seen, len(voids.good), share) for seen, share in counts)
    are_harmless = census.voids_dealt <= _FEW * census.dealt and p_value > _UNLIKE_AT
    if are_harmless or not _differ_in_length(of_all):
        return 0
    by_player = np.unique(voids.players, return_counts=True)[1] * step
    in_all = shift_by(np.array([census.voids_dealt]), np.array([census.dealt]))
    return max(in_all, shift_by(by_player, of_players[:, EQUAL, 0] - by_player, step))


def _differ_in_length(of_all: Array) -> bool:
    return bool(of_all[0, GENEROUS, 0] > of_all[0, EQUAL, 0])


def _shares(sums: Array) -> Array:
    return np.asarray(sums[..., 1:] / sums[..., :1])


def _excesses(good: Array, chances: Array, unknown: int, words: list[str]) -> Iterator[_Excess]:
    """The `unknown` voids, of which it cannot be told, may be just those that were not good."""
    trials = len(good) + unknown
    for seen, chance, each in zip(good.sum(axis=0).tolist(), chances.tolist(), words, strict=True):
        p_value = float(binomial_at_least(seen, trials, min(1.0, chance)))
        counted = each.format(f"{seen:,} of {len(good):,}")
        said = f"{counted}, where at most {min(trials * chance, len(good)):,.1f} were due"
        yield _Excess(Statistic(seen - trials * chance, p_value), said)


def _doubt(excesses: list[_Excess]) -> Finding | None:
    worst = min(excesses, key=lambda each: each.statistic.p_value)
    p_value = worst.statistic.p_value * len(excesses)
    if p_value > _DOUBTED_AT:
        return None
    message = (
        f"{worst.words} if a line is as likely to drop at each step ({p_in_words(p_value)}). That"
        " is no failure, since later steps may last longer, and players' lines may differ."
    )
    remedy = "Have the operator show the player of each void, the step that it came at, and why."
    return Finding("history.voids", "inconclusive", message, remedy)
