"""Whether voids fall on the rounds that players would have won.

Voids are compared with the other rounds of their stratum, by a one-sided binomial test.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from certification.audit.fairness.carried import padded_sum
from certification.audit.fairness.passes import Passes, SharedModel
from certification.audit.fairness.sample import Census, are_usable
from certification.core.interface.odds import Array
from certification.core.interface.rounds import Rounds
from certification.core.spool import Spool
from rng.battery.result import Result, from_parts
from rng.battery.tails import Part, Statistic, binomial_at_least

_LEAST_VOIDS = 10
_ROUNDS_SPREAD = 8_192
_MULTIPLES = (0, 1, 2)
"""A round is good if it won more than so many times its stake."""


class Voids(NamedTuple):
    result: Result
    among_others: Spool | None = None
    """The voids whose first cards are known, and a spread of the rounds that were played."""


def voids_of(passes: Passes, spool: Spool, census: Census) -> Voids:
    """By the cards dealt, and by what the round would have won where that can be told."""
    count, voids = census.dealt + census.voids_dealt, census.voids_dealt
    if not voids:
        return Voids(from_parts("voids", count, []))
    spool = spool.only(*(name for name in spool.names if name not in ("player", "round_id")))
    step, kept = (
        (census.played + census.voids_played) // _ROUNDS_SPREAD + 1,
        passes.scratch.writer(),
    )
    tables: list[Array] = []
    shards = ((passes.shared, step, block) for block in spool.blocks())
    for of_block, some in passes.map(_of_a_block, shards, percent=5):
        tables = list(map(padded_sum, tables, of_block)) or of_block
        kept.add(some)
    parts: list[Part] = []
    for place, table in enumerate(tables):
        is_of_the_deal = place < len(tables) - len(_MULTIPLES)
        parts += _better_than_others(table, census.undealt if is_of_the_deal else census.unplayed)
    result = from_parts("voids", count, parts)
    # A handful of voids can show a fault, but have too little power to pass.
    if voids < _LEAST_VOIDS:
        result = replace(result, needs=count * _LEAST_VOIDS // voids)
    return Voids(result, kept.finish())


def _of_a_block(
    shard: tuple[SharedModel, int, pa.RecordBatch],
) -> tuple[list[Array], pa.RecordBatch]:
    """For each way to be good: a count of the rounds by stratum, void or not, and good or not."""
    model, step, rounds = shard[0].model, shard[1], Rounds(shard[2])
    dealt, played = (are_usable(rounds) & x for x in (rounds.dealt, rounds.played))
    deal = model.deals.stage(model.first_cards(rounds)[dealt])
    void, alike = rounds.void[dealt], np.zeros(len(deal.rows), np.int64)
    tables = [_counted(alike, void, event.outcomes[deal.ended]) for event in deal.outcomes.events]
    strata, won = model.strata_as_played(rounds)[played], model.wins_minor(rounds)[played]
    for times in _MULTIPLES:
        good = won > times * rounds.staked_minor[played]
        tables.append(_counted(strata, rounds.void[played], good))
    is_kept = dealt & rounds.void
    is_kept[np.flatnonzero(played)[::step]] = True
    return tables, rounds[is_kept].batch


def _counted(strata: Array, void: Array, good: Array) -> Array:
    cells = np.bincount(strata * 4 + void * 2 + good, None, 4 * strata.max(initial=0) + 4)
    return cells.reshape(-1, 2, 2)


def _better_than_others(table: Array, left_out: int) -> Iterator[Part]:
    """The voids against the other rounds of their stratum. Any left out may have been good."""
    if voids := int(table[:, 1].sum()):
        usual = table[:, :, 1].sum(axis=1) / table.sum(axis=(1, 2)).clip(1)
        usual += (1 - usual) * left_out / (table.sum() + left_out)
        observed, expected = int(table[:, 1, 1].sum()), float(usual @ table[:, 1].sum(axis=1))
        yield Statistic(
            observed - expected,
            float(binomial_at_least(observed, voids, min(1.0, expected / voids))),
        )
