"""The stages of a table game's round after the deal, and its side bets, with their odds."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa

from certification.analysis.maths.boards import Ints
from certification.core.interface.layout import Layout, Wager
from certification.core.interface.odds import Array, Money, Stage
from certification.core.interface.recording import with_stand_ins
from certification.core.interface.rounds import NO_CARD, Rounds
from certification.core.interface.side_bet_odds import LARGE_SIDE_WIN, side_bet_outcomes
from certification.core.interface.solve_options import SolveOptions
from certification.families.table.deciding_stage import DecidingStage
from certification.families.table.layout import places_needed
from certification.families.table.maths.cases import CountedCases
from certification.families.table.maths.choices import UnsolvedError
from certification.families.table.maths.grid import hand_so_far
from certification.families.table.maths.kernel import strengths_in
from certification.families.table.maths.main_game import MainGame, depends_on_play
from certification.families.table.maths.sets import Deals
from certification.families.table.maths.side_bets import unconditional_cases
from certification.families.table.maths.stage_odds import HandOdds
from certification.families.table.recording import came_to
from certification.families.table.turn_stage import TurnStage
from certification.families.table.turns import views_of
from specs.families.table.rules import TableRules, TableWager


class LaterStages:
    def __init__(self, rules: TableRules, layout: Layout, options: SolveOptions) -> None:
        self._rules, self._layout = rules, layout
        self._game, self._slow_solve = MainGame(rules, options), options.slow_solve

    def of(self, rounds: Rounds) -> Iterator[Stage]:
        cards = rounds.deal(self._layout)
        deals = with_stand_ins(cards)
        if self._deciding:
            yield self._deciding.stage(rounds, deals)
        for decisions, turn in self._turns:
            rows = np.flatnonzero(came_to(rounds, decisions))
            if (cards[rows][:, turn.hand.places] != NO_CARD).all():
                yield turn.stage(rows, deals[rows])
        for bet, cases in self._side_bets:
            if len(rows := np.flatnonzero(rounds.stakes(bet.id))):
                is_known = self._is_known_before_the_end(self._rules.wagers[bet.id])
                staked = rounds.stakes(bet.id)[rows]
                yield _side_bet(bet, cases, rows, deals[rows], staked, is_known)

    def decisions_before(self, stage: Stage) -> int:
        """For one of these stages. It is 0 for a side bet."""
        for decisions, turn in self._turns:
            if stage.outcomes is turn.outcomes:
                return decisions
        return 0 if stage.money and stage.money.wager else len(self._rules.decisions)

    def showdowns_not_played(self, rows: Array, deals: Deals) -> Iterator[Stage]:
        if self._deciding and self._rules.dealer_hand:
            yield self._deciding.had_she_played(rows, deals)

    def counts_in_the_result(self, bet: TableWager) -> bool:
        """Whether what a side bet pays is known, once the deciding stage's outcome is."""
        if depends_on_play(self._rules, bet):
            return bool(self._rules.dealer_hand) or self._is_known_before_the_end(bet)
        return self._is_known_before_the_end(bet)

    def _is_known_before_the_end(self, bet: TableWager) -> bool:
        views = views_of(self._rules, self._layout)
        known = views[-1] if self._rules.dealer_hand else views[-2]
        return places_needed(self._rules, bet) <= set(known)

    @cached_property
    def _deciding(self) -> DecidingStage | None:
        try:
            shape = self._game.shape
            needs_a_sweep = self._rules.dealer_hand and not shape.is_holdem
            if needs_a_sweep and shape.is_slow and not self._slow_solve:
                return None
            return DecidingStage(self._game)
        except UnsolvedError:
            return None

    @cached_property
    def _turns(self) -> list[tuple[int, TurnStage]]:
        """Each after the number of decisions that come before it."""
        rules, turns = self._rules, []
        for decisions, (before, after) in enumerate(pairwise(views_of(rules, self._layout))):
            hand = hand_so_far(rules, after)
            decides = self._deciding and not rules.dealer_hand and decisions == len(rules.decisions)
            is_all_hers = set(before) < set(hand.places)
            if is_all_hers and not decides and HandOdds.can_count(before, hand):
                question = "community" if rules.places["community"] else "deal"
                name = f"{question}.after_{len(hand.places)}_cards"
                turns.append((decisions, TurnStage(rules, before, hand, name)))
        return turns

    @cached_property
    def _side_bets(self) -> list[tuple[Wager, CountedCases]]:
        """Those whose odds are the same however the round is played."""
        found = []
        for bet in self._rules.side_bets:
            with suppress(UnsolvedError):
                if not depends_on_play(self._rules, bet):
                    cases = unconditional_cases(self._rules, bet)
                    found.append((self._layout.wager(bet.id), cases))
        return found


def _side_bet(
    bet: Wager, cases: CountedCases, rows: Array, deals: Deals, staked: Ints, is_known: bool
) -> Stage:
    """Only where it was placed, since a fold without it need not show its cards."""
    payouts, never = cases.payouts, np.zeros(len(rows), np.bool_)
    schedule = payouts.schedules[bet.id]
    every = np.arange(len(schedule.outcomes))
    chances = np.bincount(cases.outcomes[bet.id], cases.counts, len(every))[None] / cases.total
    ended = schedule.outcome(never.astype(np.int64), strengths_in(deals, payouts.hands), never)
    encoded = pa.array(staked).dictionary_encode()
    stakes, stake_of = encoded.dictionary.to_numpy(), encoded.indices.to_numpy()
    by_stake = schedule.returned_minor(
        payouts.rules, np.tile(every, len(stakes)), stakes.repeat(len(every)), 1
    )
    by_stake = by_stake.reshape(len(stakes), -1)
    amounts = by_stake.astype(np.float64).take(stake_of, axis=0)
    pays = np.array(list(map(float, schedule.pays)))
    has_large_wins = bool((pays >= LARGE_SIDE_WIN).any()) and not bet.fixed_prizes
    lines = [paid.name if paid.line else "" for paid in schedule.outcomes]
    outcomes = side_bet_outcomes(bet, lines, pays, counts_large_wins=has_large_wins)
    money = Money(amounts, staked, by_stake[stake_of, ended], bet.text)
    money = money._replace(settled="before" if is_known else "after")
    return Stage(outcomes, rows, chances, ended, money=money)
