"""The order in which a history's rounds were played, as far as it can be proved.

The order of a file is never taken for it. An export may be sorted by anything, and a test that
took a later round for an earlier one would blame the game for what players do after a win.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from certification.audit.fairness.carried import Runs, Trend
from certification.audit.fairness.sample import Sample
from certification.audit.fairness.survey import Survey
from certification.core.interface.rounds import Rounds
from certification.core.scratch import Scratch
from certification.core.spool import in_blocks
from certification.ingest.times import NO_TIME

LONGEST_ROUND = 600_000_000
"""In microseconds: how far ids given at the deal may disagree with times taken at the end."""
USUAL_ROUND = 20_000_000
_AT_RANDOM = "hash(round_id), hash(line)"
"""An order that has nothing to do with the results, nor with how the files were cut."""


class PlayOrder(NamedTuple):
    sample: Sample
    """With its earliest rounds first. Those that cannot be told apart are in a random order."""
    by: str
    """What gives the order: "ids", "times" or nothing."""
    timed: bool
    """Whether the times are complete enough to test against."""
    rests_on_ids: bool = False
    """Whether most rounds are put after the one before by their ids alone."""
    has_a_clock: bool = False
    """Whether the times are fine enough to show the pauses between rounds."""
    ids_stand_alone: bool = False
    """Whether the times sometimes fall as the ids rise, so that the ids were not made from them."""

    def blocks(self, *columns: str) -> Iterator[Rounds]:
        """With three more: its `position`, how many rounds came `earlier`, and its `moment`.

        That is its instant, or where the times say too little, a time reckoned from its position.
        """
        first, ties, latest = 0, Runs(), NO_TIME
        for rounds in self.sample.blocks("instant", *columns):
            earlier = positions = np.arange(first, first + len(rounds))
            # The few rounds that have no time tie with the latest before them.
            instants = np.maximum.accumulate(rounds.instant).clip(latest)
            moments, latest = positions * USUAL_ROUND, instants[-1]
            if self.has_a_clock:
                moments = np.where(rounds.instant == NO_TIME, instants.clip(0), rounds.instant)
            if self.by == "times":
                earlier = ties.starts(instants)
            elif not self.by:
                earlier = np.zeros_like(positions)
            first += len(rounds)
            yield rounds.having({"position": positions, "earlier": earlier, "moment": moments})


def order_by_ids(sample: Sample, survey: Survey, scratch: Scratch) -> PlayOrder | None:
    """None if the ids are not numbered, or if the times contradict them."""
    if next(sample.blocks("id_order")).id_order[0] < 0:
        return None
    if not sample.spool.is_in_order("id_order"):
        sample = sample._replace(spool=scratch.sorted(sample.spool, "id_order"))
    times = Trend()
    for instants in _instants(sample):
        times.add(instants["instant"].to_numpy())
    if times.falls and not _nearly_rise(sample, survey, scratch):
        return None
    rests_on_ids = not survey.is_timed or 2 * times.changes < sample.rounds - survey.timeless - 1
    has_a_clock = survey.is_timed and not (rests_on_ids and survey.is_coarse)
    return PlayOrder(
        sample, "ids", survey.is_timed, bool(rests_on_ids), has_a_clock, times.falls > 0
    )


def order_by_times(sample: Sample, survey: Survey, scratch: Scratch) -> PlayOrder:
    spool, last = sample.spool, survey.last_instant
    if not survey.is_timed or survey.first_instant == last:
        return PlayOrder(sample._replace(spool=scratch.sorted(spool, _AT_RANDOM)), "", timed=False)
    if survey.timeless or not spool.is_in_order("instant", strictly=True):
        instant = f"if(instant < {survey.first_instant}, {last}, instant)"
        spool = scratch.sorted(spool, f"{instant}, {_AT_RANDOM}")
    return PlayOrder(sample._replace(spool=spool), "times", timed=True, has_a_clock=True)


def newest_first(order: PlayOrder, scratch: Scratch) -> PlayOrder:
    """The order of play if the ids ran backwards, as far as the times allow it."""
    spool = scratch.sorted(order.sample.spool, "instant, " * order.timed + "id_order DESC")
    return order._replace(sample=order.sample._replace(spool=spool))


def _instants(sample: Sample) -> Iterator[pa.RecordBatch]:
    """Of the rounds that have one."""
    return in_blocks(x.batch.filter(x.instant != NO_TIME) for x in sample.blocks("instant"))


def _nearly_rise(sample: Sample, survey: Survey, scratch: Scratch) -> bool:
    """Whether the times rise, but for rounds that overlap."""
    allowed = min(LONGEST_ROUND, (survey.last_instant - survey.first_instant) // 100)
    rising = scratch.query("SELECT * FROM rounds ORDER BY instant", rounds=_instants(sample))
    near = 0
    for pair in zip(_instants(sample), in_blocks(rising), strict=True):
        own, in_order = (x["instant"].to_numpy() for x in pair)
        near += int((np.abs(own - in_order) <= allowed).sum())
    return bool(near >= 0.95 * (sample.rounds - survey.timeless))
