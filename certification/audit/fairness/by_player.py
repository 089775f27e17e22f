"""Each player's own past. The rounds are sorted by player, followed in turn, and sorted back."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from certification.audit.fairness import past
from certification.audit.fairness.carried import Runs, Steps
from certification.audit.fairness.factors import Coded, Factor
from certification.audit.fairness.lag import SAFE_LAG, Waits
from certification.audit.fairness.passes import Passes
from certification.audit.fairness.sequence import PlayOrder
from certification.audit.fairness.standings import Figure, Results, Standings
from certification.audit.fairness.survey import bet_columns, result_columns
from certification.core.interface.odds import Array, NullModel
from certification.core.interface.recording import cards_present
from certification.core.interface.rounds import CARDS, Rounds
from certification.core.spool import RowStream, in_blocks
from rng.compiled import compiled


def sorted_by_player(passes: Passes, order: PlayOrder) -> Iterator[pa.RecordBatch]:
    """With the columns of `Results`, each round's place in the order of play, and its `deal`."""
    query = "SELECT * REPLACE (hash(player) AS player) FROM rounds ORDER BY 1, position"
    rounds = passes.told(_results(passes.model, order), percent=6)
    blocks = in_blocks(passes.scratch.query(query, rounds=rounds))
    return chain([next(blocks)], blocks)


def _results(model: NullModel, order: PlayOrder) -> Iterator[pa.RecordBatch]:
    spool, wins, wins_at_the_tie = order.sample.spool, 0, 0
    first_cards = CARDS + model.layout.holders[0].column
    for rounds in order.blocks("player", first_cards, *bet_columns(spool), *result_columns(spool)):
        results, earlier = Results.of(model, rounds), rounds.column("earlier")
        # A win is taken to be as likely as in all the game's earlier rounds.
        so_far = wins + np.cumsum(results.won) - results.won
        places = earlier - rounds.column("position")[0]
        before = np.where(places < 0, wins_at_the_tie, so_far[places.clip(0)])
        wins, wins_at_the_tie = so_far[-1] + results.won[-1], before[-1]
        results = results._replace(usual=((before + 1) / (earlier + 2)).astype(np.float32))
        columns = {x: rounds.batch[x] for x in ("player", "position", "earlier")}
        columns |= {"deal": cards_present(model.first_cards(rounds)), **results._asdict()}
        yield pa.record_batch(columns)


class PlayersPast:
    """For a history of several players."""

    def __init__(self, passes: Passes, order: PlayOrder) -> None:
        self._money, self._timed = passes.model.layout.currency.format, order.timed
        self._factors: list[Factor] = []
        self._deals, self.waits = passes.scratch.writer(), Waits()
        followed = passes.told(self._followed(sorted_by_player(passes, order)), percent=8)
        query = "SELECT * EXCLUDE (position) FROM rounds ORDER BY position"
        self._in_order = RowStream(passes.scratch.query(query, rounds=followed))
        self.deals = self._deals.finish()
        """Each round's `position` and `deal`, by player."""

    def of_the_next(self, rounds: int) -> tuple[list[Coded], Array, Array]:
        """In order of play: the factors, the player's earlier rounds, and the wait."""
        played, *words = (column.to_numpy() for column in self._in_order.take(rounds).columns)
        waits, *codes = _in_bytes(np.array(words))
        return list(map(Coded, self._factors, codes)), played, waits

    def _followed(self, by_player: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        standings, first = Standings(max(past.PLAYER_WINDOWS)), 0
        players, ties, steps, last_wait = Runs(), Runs(), Steps(), 0
        for rounds in map(Rounds, by_player):
            self._deals.add(rounds.batch.select(["position", "deal"]))
            results = Results(*map(rounds.column, Results._fields))
            earlier, places = rounds.column("earlier"), np.arange(first, first + len(rounds))
            starts = players.starts(rounds.column("player"))
            # Rounds that tie are in a random order, so none of them counts as another's past.
            known = np.maximum(starts, ties.starts(earlier))
            standing = standings.next_block(results, starts == places, known)

            since = np.pad(steps(earlier), (int(not first), 0))
            waits = np.where(known < first, last_wait, since[(known - first).clip(0)])
            waits = np.where(known == starts, earlier + SAFE_LAG, waits).clip(max=SAFE_LAG + 1)
            self.waits.add(waits.clip(max=SAFE_LAG), results.paid_minor, results.staked_minor)
            first, last_wait = first + len(rounds), waits[-1]

            coded = list(
                past.of_any_player(standing, results.stake_minor, self._money, self._timed)
            )
            coded += past.of_each_player(standing)
            self._factors = [each.factor for each in coded]
            played = standing.now(Figure.ROUNDS).astype(np.int64)
            words = _in_words(np.array([waits.astype(np.uint8), *(x.codes for x in coded)]))
            columns = [rounds.batch["position"], played, *words]
            yield pa.record_batch(columns, ["position", *map(str, range(len(columns) - 1))])


@compiled
def _in_words(codes: Array) -> Array:
    """Eight factors' bytes to a number, since a sort takes time for each column."""
    words = np.zeros(((len(codes) + 7) // 8, codes.shape[1]), np.uint64)
    for factor in range(len(codes)):
        word, own, shift = words[factor // 8], codes[factor], np.uint64(factor % 8 * 8)
        for row in range(len(own)):
            word[row] |= np.uint64(own[row]) << shift
    return words


@compiled
def _in_bytes(words: Array) -> Array:
    codes = np.empty((8 * len(words), words.shape[1]), np.uint8)
    for factor in range(len(codes)):
        word, own, shift = words[factor // 8], codes[factor], np.uint64(factor % 8 * 8)
        for row in range(len(own)):
            own[row] = word[row] >> shift
    return codes
