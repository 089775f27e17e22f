"""Who played each round and at which table, as levels that workers can sum by."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from certification.audit.fairness.factors import MOST_NAMES, Factor, of_names
from certification.audit.fairness.sample import Sample, negligible
from certification.audit.fairness.survey import Players
from certification.audit.fairness.weights import FACTORS
from certification.core.scratch import Scratch

PLAYER_LEVEL, TABLE_LEVEL = "player_level", "table_level"


class Names(NamedTuple):
    player: Factor
    table: Factor
    """It has no levels unless nearly every round has a table, since a gap might show the result."""


def with_levels(sample: Sample, players: Players, scratch: Scratch) -> tuple[Sample, Names]:
    player = of_names("player", "the player", players.busiest, "for player {}", FACTORS["player"])
    tables = _tables(sample, scratch)
    table = of_names("table", "the table", tables, "at table {}", FACTORS["table"])
    writer = scratch.writer()
    for block in sample.spool.only("player", *["table"] * bool(tables)).blocks():
        at_table = table.coded(block["table"]).codes if tables else np.zeros(len(block), np.uint16)
        levels = {PLAYER_LEVEL: player.coded(block["player"]).codes, TABLE_LEVEL: at_table}
        writer.add(pa.record_batch(levels))
    spool = sample.spool.beside(writer.finish())
    return sample._replace(spool=spool), Names(player.factor, table.factor)


def _tables(sample: Sample, scratch: Scratch) -> list[str]:
    if "table" not in sample.spool.names:
        return []
    query = f"""SELECT "table", count(*) FROM rounds GROUP BY 1
        ORDER BY "table" IS NOT NULL, 2 DESC, 1 LIMIT {MOST_NAMES}"""
    counts = dict(scratch.rows(query, rounds=(x.batch for x in sample.blocks("table"))))
    return list(counts) if negligible(counts.pop(None, 0), sample.rounds) else []
