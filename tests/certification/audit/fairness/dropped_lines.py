"""Voids made from the rounds of a supplier that has none, and how an export may show them."""

import numpy as np

from certification.audit.fairness.passes import Passes
from certification.audit.fairness.rare_voids import rare_voids
from certification.audit.fairness.sample import Census
from certification.audit.fairness.voids import voids_of
from certification.certify.selftest.bulk import Crowd
from certification.core.family import layout_of
from certification.core.interface.rounds import STAKE, Names, Rounds
from certification.core.interface.solve_options import SolveOptions
from certification.core.scratch import scratch_space
from tests.certification.audit.fairness import exports
from tests.support import spec

UP_TO_THE_STEP, ALL_CARDS, FIRST_CARDS = RECORDS = ("up to the step", "all cards", "first cards")


def whole_rounds(game, count, seed="dropped", careless=0.1):
    return exports.dealt(game, count, seed, crowd=Crowd(voids=0, careless=careless))


def of_two_kinds_of_player(game, count):
    """With a flag for the rounds of those who play with care. The others play at random."""
    careful, careless = (whole_rounds(game, count // 2, f"skill {x}", x) for x in (0, 1))
    others = Names(careless.player.codes, [f"Q{name}" for name in careless.player.names])
    rounds = Rounds.joined([careful, careless.having({"player": others})])
    return rounds, np.arange(len(rounds)) < len(careful)


def are_folded(game, rounds):
    if spec(game).family == "video_poker":
        return np.zeros(len(rounds), np.bool_)
    return rounds.stakes("play") == 0 if game == "wild-five" else rounds.outcome("folded")


def steps_of(game, rounds):
    """Each choice is one, and so is the wait for the last cards, and each pick of a double."""
    if spec(game).family == "video_poker":
        doubles = rounds.repeated_cards("doubles").counts
        return 2 + (rounds.outcome("win_minor") > 0) + 2 * doubles
    choices = 1 if game == "wild-five" else rounds.outcome("last_decision").astype(np.int64) + 1
    return choices + ~are_folded(game, rounds)


def dropped(game, rounds, chance, rates, record, later_steps_last=1):
    """`rates` is the chance of a drop in a round's first step, for all rounds or for each."""
    steps, at = steps_of(game, rounds), np.full(len(rounds), -1)
    for step in range(steps.max()):
        drops = chance.random(len(rounds)) < rates * (later_steps_last if step else 1)
        at[drops & (at < 0) & (step < steps)] = step
    void = at >= 0
    if spec(game).family == "video_poker":
        return voided(
            game, rounds, void, void & (at >= (2 if record == UP_TO_THE_STEP else 0)), record
        )
    # The cards of a table game can be played out once all of its choices are recorded.
    is_whole = void & (at == steps - 1) & (record == ALL_CARDS)
    return voided(game, rounds, void, is_whole, record)


def voided(game, rounds, void, is_whole=True, record=ALL_CARDS):
    """As the audit reads them. It plays no void that looks like a fold, and no void's doubles."""
    is_played = ~void | (is_whole & ~are_folded(game, rounds) & (record != FIRST_CARDS))
    columns = {"void": void, "played": is_played}
    columns["paid_minor"] = np.where(void, rounds.staked_minor, rounds.paid_minor)
    for wager in layout_of(spec(game)).wagers_of("raise"):
        columns[STAKE + wager.column] = rounds.stakes(wager.column) * is_played
    if spec(game).family == "video_poker":
        columns["outcome win_minor"] = rounds.outcome("win_minor") * is_played
        doubles = rounds.repeated_cards("doubles")
        kept = doubles.values[~void[doubles.owners]]
        columns["cards doubles"] = doubles._replace(counts=doubles.counts * ~void, values=kept)
        at_stake = rounds.outcome("at_stake_minor")
        kept = at_stake.values[~void[at_stake.owners]]
        columns["outcome at_stake_minor"] = at_stake._replace(
            counts=at_stake.counts * ~void, values=kept
        )
    return rounds.having(columns)


def judged_voids(game, rounds):
    """Only the tests of voids: the `Voids`, and the finding on rare ones if there is any."""
    with scratch_space() as scratch:
        spool = scratch.spool([rounds.batch])
        passes = Passes(spec(game), scratch, SolveOptions(), spool.block_count)
        census = Census.of(spool)
        voids = voids_of(passes, spool, census)
        return voids, next(rare_voids(passes.model, voids, census, []), None)
