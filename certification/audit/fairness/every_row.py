"""What a live table's other rows add to the one that stands for each deal.

One player's rows are all of different deals, so each player can be tested by herself. The return is
that of all the rows, in a band that allows for their sharing cards.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from certification.audit.fairness import leaks, weights
from certification.audit.fairness.adaptation import weights_of_events
from certification.audit.fairness.band import Band
from certification.audit.fairness.departures import departure_of
from certification.audit.fairness.factors import Factor
from certification.audit.fairness.findings import Judged
from certification.audit.fairness.level_sums import Question, level_sums
from certification.audit.fairness.names import PLAYER_LEVEL, with_levels
from certification.audit.fairness.passes import Passes
from certification.audit.fairness.record import Record, recorded
from certification.audit.fairness.saddlepoint import MOMENTS
from certification.audit.fairness.sample import Sample
from certification.audit.fairness.scan import most_extreme_of, strongest
from certification.audit.fairness.scan_verdicts import judged_test
from certification.audit.fairness.sequence import PlayOrder
from certification.audit.fairness.survey import Players, Survey
from certification.audit.fairness.tally import Plan


class EveryRow(NamedTuple):
    bands: list[tuple[str, str, Band]]
    stake: Factor
    judged: list[Judged]


class _Players:
    """The one factor."""

    def __init__(self, sample: Sample, player: Factor) -> None:
        self._sample, self.columns = sample, {player: PLAYER_LEVEL}

    def blocks(self) -> Iterator[pa.RecordBatch]:
        return (rounds.batch for rounds in self._sample.blocks(PLAYER_LEVEL))


def of_every_row(passes: Passes, plan: Plan, sample: Sample) -> EveryRow:
    scratch, stakes = passes.scratch, Survey(passes.model, sample).bets[0]
    sample, (player, _) = with_levels(sample, Players.of(sample, scratch), scratch)
    # A player's other seats at one deal count as nobody's.
    seats = sample.spool.only(PLAYER_LEVEL, "is_players_first").blocks()
    levels = (np.where(is_first, level, np.uint16(player.levels)) for level, is_first in seats)
    of_first_seats = scratch.spool(pa.record_batch({PLAYER_LEVEL: each}) for each in levels)
    sample = sample._replace(spool=sample.spool.beside(of_first_seats))

    plan, order = plan._replace(lowest_stakes=stakes.lowest), PlayOrder(sample, "", timed=False)
    tally, unseen, record, cards = recorded(
        passes, plan, order, _Players(sample, player), player.levels
    )
    found = leaks.leaks(unseen, player, sample.left_out, weights.EVERY_ROW / 2, alone=True)
    judged = [*leaks.judged(passes, sample, found, "unseen.every_row")]
    judged += _of_each_player(passes, record, player, sample)
    record.delete()
    cards.delete()
    stake = stakes.factor(weight=1)
    return EveryRow(list(tally.returns.bands(stake)), stake, judged)


def _of_each_player(
    passes: Passes, record: Record, player: Factor, sample: Sample
) -> Iterator[Judged]:
    question = Question(list(record.stages.values()), [player])
    ((sums,),) = level_sums(record, [question], percent=0)
    moments, of_events = (
        sums[:, 1:].reshape(len(sums), -1, MOMENTS),
        weights_of_events(question.stages),
    )
    if tests := most_extreme_of(
        player, sums[:, 0], question.events, moments, sample.left_out, alone=True
    ):
        test = strongest([x.weighted(of_events[x.stage.id][x.event]) for x in tests])
        test, name = test.weighted(weights.EVERY_ROW / 2), "adaptation.every_row"
        judged, departure = judged_test(name, test, sample.rounds), None
        if judged.verdict == "fail":
            departure = departure_of(
                record, test, name, "fail", passes.model.layout.currency.format
            )
        yield Judged(judged, test.log_adjusted_p, departure)
