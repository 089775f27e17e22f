"""All that was known before each round was dealt, as the factors that are scanned."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from certification.audit.fairness import clock, past
from certification.audit.fairness.by_player import PlayersPast
from certification.audit.fairness.factors import Coded, Factor, codes_of, every_round, of_names
from certification.audit.fairness.lag import SAFE_LAG, surely_known, waits_by_the_clock
from certification.audit.fairness.leads import Leads
from certification.audit.fairness.passes import Passes
from certification.audit.fairness.sample import negligible
from certification.audit.fairness.sequence import PlayOrder
from certification.audit.fairness.standings import Results, Standings
from certification.audit.fairness.survey import Players, Survey, bet_columns, result_columns
from certification.audit.fairness.weights import FACTORS
from certification.core.interface.odds import Array
from certification.core.interface.rounds import Rounds


class Circumstances:
    """Its blocks have a column of levels for each factor, and the places that cycles count."""

    def __init__(
        self,
        passes: Passes,
        order: PlayOrder,
        survey: Survey,
        players: Players,
        players_past: PlayersPast | None,
        leads: Leads,
    ) -> None:
        self._model, self._order, self._survey, self._leads = passes.model, order, survey, leads
        weight = FACTORS["player"]
        self._player = of_names("player", "the player", players.busiest, "for player {}", weight)
        self._bets = [
            seen.factor(FACTORS["choice" if place else "stake"])
            for place, seen in enumerate(survey.bets)
        ]
        self._stretches = clock.Stretches(order.sample.rounds)
        self._game = Standings(reach=max(past.GAME_WINDOWS) + SAFE_LAG)
        self._players = players_past
        self.lags = False
        """Whether wins are seen to take longer, so that the past is taken from further back."""
        if self._players:
            self.lags = self._players.waits.follow_wins
        elif order.timed and not players.named_rounds:
            self.lags = waits_by_the_clock(order).follow_wins
        self.columns: dict[Factor, str] = {}
        """Once the blocks have been read: each factor, with the name of its column."""

    @property
    def stake(self) -> Factor:
        return self._bets[0]

    def blocks(self) -> Iterator[pa.RecordBatch]:
        """They can be read once."""
        spool = self._order.sample.spool
        names = ["player", "minute_of_day", "time", "id_order", *self._leads.columns]
        blocks = self._order.blocks(*names, *bet_columns(spool), *result_columns(spool))
        for rounds in blocks:
            coded, places = list(self._of_the_round_itself(rounds)), dict[str, Array]()
            if self._order.by:
                of_the_past, places = self._of_the_past(rounds)
                coded += of_the_past
            coded += self._leads.coded(rounds)
            self.columns = {each.factor: str(number) for number, each in enumerate(coded)}
            yield pa.record_batch({self.columns[x.factor]: x.codes for x in coded} | places)

    def _of_the_round_itself(self, rounds: Rounds) -> Iterator[Coded]:
        yield Coded(every_round(), np.zeros(len(rounds), np.uint8))
        yield self._player.coded(rounds.batch["player"])
        # The hour is the same whichever way a date is read, so it may be known without the time.
        if negligible(self._survey.minuteless, self._order.sample.rounds):
            yield from clock.of_the_time_of_day(rounds.minute_of_day)
        if self._order.timed:
            yield from clock.of_the_calendar(rounds.time)
        bets = self._model.bets(rounds)
        for factor, seen, bet in zip(self._bets, self._survey.bets, bets, strict=True):
            yield Coded(factor, codes_of(bet.values, seen.lowest[1:]))

    def _of_the_past(self, rounds: Rounds) -> tuple[list[Coded], dict[str, Array]]:
        of_player = self._players.of_the_next(len(rounds)) if self._players else None
        order, money = self._order, self._model.layout.currency.format
        earlier, positions = rounds.column("earlier"), rounds.column("position")
        known, results = earlier, Results.of(self._model, rounds)
        if self.lags:
            known = surely_known(
                earlier, of_player[2] if of_player else earlier - positions + SAFE_LAG
            )
        game = self._game.next_block(results, positions == 0, known)
        coded = [self._stretches.next_block(earlier, rounds.time if order.timed else None)]
        coded += past.of_the_game(game, money)
        if of_player:
            coded += of_player[0]
        else:
            coded += past.of_any_player(game, results.stake_minor, money, order.timed)
        # A void takes its turn in a cycle too, and only ids show where it stood.
        in_the_game = rounds.id_order if order.by == "ids" else earlier
        places = {"game_cycle": in_the_game, "player_cycle": of_player[1] if of_player else known}
        return coded, {name: each.astype(np.int64) for name, each in places.items()}
