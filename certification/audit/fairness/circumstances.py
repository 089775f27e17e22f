"""All that was known before each round was dealt, as the factors that are scanned."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from certification.audit.fairness import clock, past
from certification.audit.fairness.by_player import PlayersPast
from certification.audit.fairness.factors import (
    Coded,
    Factor,
    between,
    codes_of,
    every_round,
    round_numbers,
)
from certification.audit.fairness.leads import Leads
from certification.audit.fairness.leeway import MOST_LAG, Lag, Leeway, StakeHabits
from certification.audit.fairness.names import PLAYER_LEVEL, TABLE_LEVEL, Names
from certification.audit.fairness.passes import Passes
from certification.audit.fairness.sample import negligible
from certification.audit.fairness.sequence import PlayOrder
from certification.audit.fairness.standings import Results, Standings
from certification.audit.fairness.survey import (
    Players,
    Survey,
    bet_columns,
    bets_of,
    result_columns,
)
from certification.audit.fairness.weights import FACTORS
from certification.core.interface.odds import Array
from certification.core.interface.rounds import NO_AMOUNT, Rounds
from certification.ingest.times import NO_MINUTE, NO_TIME, SECOND

_BALANCES = round_numbers(99, 10**13, fine=True)
_STAKES_IN_HAND = (2, 5, 10, 20, 50, 100, 200, 500, 1_000, 5_000)
_MINUTES_A_DAY = 1_440


class History(NamedTuple):
    """What is known of a sample before its rounds are put into groups."""

    order: PlayOrder
    survey: Survey
    players: Players
    names: Names
    leads: Leads


class Circumstances:
    """Its blocks have a column of levels for each factor, and the places that cycles count."""

    def __init__(self, passes: Passes, history: History, leeway: Leeway) -> None:
        self._model, self._leeway = passes.model, leeway
        self._order, self._survey, players, self._names, self._leads = history
        self._bets = [
            seen.factor(FACTORS["choice" if place else "stake"])
            for place, seen in enumerate(self._survey.bets)
        ]
        self._stretches = clock.Stretches(self._order.sample.rounds)
        self._game = Standings(reach=max(past.GAME_WINDOWS) + MOST_LAG * bool(leeway.game))
        self._lag = Lag(leeway.game)
        self.players: PlayersPast | None = None
        if self._order.by and players.number > 1:
            self.players = PlayersPast(passes, self._order, self._names.player, leeway)
        self.habits = StakeHabits()
        self.columns: dict[Factor, str] = {}
        """Once the blocks have been read: each factor, with the name of its column."""
        self.timed: set[str] = {"game_cycle", "player_cycle"}
        """Then too: the ids of those that need the order of play, or the clock."""

    @property
    def stake(self) -> Factor:
        return self._bets[0]

    def blocks(self) -> Iterator[pa.RecordBatch]:
        """They can be read once."""
        spool, leads = self._order.sample.spool, self._leads
        names = [PLAYER_LEVEL, TABLE_LEVEL, "minute_of_day", "time", "id_order", *leads.columns]
        names += ["balances_minor"] * self._survey.has_balances
        for rounds in self._order.blocks(*names, *bet_columns(spool), *result_columns(spool)):
            timed, places = list(self._of_the_clock(rounds)), dict[str, Array]()
            if self._order.by:
                of_the_past, places = self._of_the_past(rounds)
                timed += of_the_past
            self.timed.update(each.factor.id for each in timed)
            coded = [*self._of_the_round_itself(rounds), *map(self._if_known, timed)]
            coded += leads.coded(rounds)
            self.columns = {each.factor: str(number) for number, each in enumerate(coded)}
            yield pa.record_batch({self.columns[x.factor]: x.codes for x in coded} | places)

    def _if_known(self, coded: Coded) -> Coded:
        """Some factors are finer than any error that is allowed for."""
        lost = ["minute", past.PAUSE] * bool(self._leeway.clock)
        if self._leeway.player if self.players else self._leeway.game:
            lost += past.STAKE_CHANGE, past.USUAL_STAKE
        if coded.factor.id in lost:
            return coded._replace(codes=np.full_like(coded.codes, coded.factor.levels))
        return coded

    def _of_the_round_itself(self, rounds: Rounds) -> Iterator[Coded]:
        yield Coded(every_round(), np.zeros(len(rounds), np.uint8))
        yield Coded(self._names.player, rounds.column(PLAYER_LEVEL))
        if self._names.table.levels:
            yield Coded(self._names.table, rounds.column(TABLE_LEVEL))
        bets = bets_of(self._model, rounds)
        for factor, seen, bet in zip(self._bets, self._survey.bets, bets, strict=True):
            yield Coded(factor, codes_of(bet.values, seen.lowest[1:]))
        if self._survey.has_balances:
            yield from self._of_the_balance(rounds)

    def _of_the_balance(self, rounds: Rounds) -> Iterator[Coded]:
        before, money = rounds.balances_minor[:, 0], self._model.layout.currency.format
        in_stakes = before // self._model.opening_stakes_minor(rounds).clip(1)
        for factor_id, unit, values, edges, show in (
            ("balance", "", before, _BALANCES, money),
            ("stakes_in_hand", ", in opening stakes,", in_stakes, _STAKES_IN_HAND, "{:,}".format),
        ):
            name, levels = f"the balance before the round{unit}", len(edges) + 1
            span, phrase = between(edges, show), f"where {name} was {{}}"
            factor = Factor(
                factor_id, name, levels, "ordinal", span, phrase, FACTORS.get(factor_id, 1)
            )
            codes = codes_of(values, edges)
            codes[before == NO_AMOUNT] = levels
            yield Coded(factor, codes)

    def _of_the_clock(self, rounds: Rounds) -> Iterator[Coded]:
        minutes, times = rounds.minute_of_day, rounds.time
        if delay := self._leeway.clock:
            were_paid = rounds.paid_minor > 0
            earlier = (minutes - delay // (60 * SECOND)) % _MINUTES_A_DAY
            minutes = np.where(were_paid & (minutes != NO_MINUTE), earlier, minutes)
            times = times - delay * (were_paid & (times != NO_TIME))
        # The hour is the same whichever way a date is read, so it may be known without the time.
        if negligible(self._survey.minuteless, self._order.sample.rounds):
            yield from clock.of_the_time_of_day(minutes)
        if self._order.timed:
            yield from clock.of_the_calendar(times)

    def _of_the_past(self, rounds: Rounds) -> tuple[list[Coded], dict[str, Array]]:
        order, money = self._order, self._model.layout.currency.format
        earlier, positions = rounds.column("earlier"), rounds.column("position")
        results = Results.of(self._model, rounds)
        known = self._lag.surely_known(earlier, 0 * earlier, results.instant)
        game = self._game.next_block(results, positions == 0, known)
        coded = [self._stretches.next_block(known, rounds.time if order.timed else None)]
        coded += past.of_the_game(game, money)
        if self.players:
            of_player, played = self.players.of_the_next(len(rounds))
        else:
            of_player, played = (
                list(past.of_any_player(game, results, money, order.has_a_clock)),
                known,
            )
        coded += of_player

        codes = {each.factor.id: each.codes for each in coded}
        last_results = codes.get("player_last_result", codes["game_last_result"])
        changes = np.take(past.CHANGES_OF_STAKE[past.STAKE_CHANGE], codes[past.STAKE_CHANGE])
        self.habits.add(changes, last_results >= past.CAME_OUT_AHEAD)
        # A void takes its turn in a cycle too, and only ids show where it stood.
        in_the_game = rounds.id_order if order.by == "ids" and not self._leeway.game else known
        places = {"game_cycle": in_the_game, "player_cycle": played}
        return coded, {name: each.astype(np.int64) for name, each in places.items()}
