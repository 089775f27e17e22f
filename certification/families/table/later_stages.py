"""The stages of a table game's round after the deal, and its side bets, with their odds."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

import numpy as np

from certification.families.table.deciding_stage import DecidingStage
from certification.families.table.layout import first_places
from certification.families.table.maths.cases import CountedCases
from certification.families.table.maths.choices import UnsolvedError
from certification.families.table.maths.grid import hand_so_far
from certification.families.table.maths.kernel import strengths_in
from certification.families.table.maths.main_game import MainGame, depends_on_play
from certification.families.table.maths.sets import Deals
from certification.families.table.maths.side_bets import unconditional_cases
from certification.families.table.maths.stage_odds import HandOdds
from certification.families.table.turn_stage import TurnStage
from certification.histories.fairness.dealing import Money, Outcomes, OutcomeSet, Stage
from certification.layout import Layout
from certification.maths.analysis import SolveOptions
from certification.maths.boards import Ints
from certification.rounds import NO_CARD, Rounds
from rng.battery.tails import Array
from specs.families.table.rules import TableRules, TableWager


class LaterStages:
    def __init__(self, rules: TableRules, layout: Layout, options: SolveOptions) -> None:
        self._layout = layout
        self._rules, self._game, self._slow_solve = (
            rules,
            MainGame(rules, options),
            options.slow_solve,
        )
        self._views = [tuple(first_places(rules))]
        """The places that are face up at the deal, at each decision, and with her whole hand."""
        for seen in (*(x.seen for x in rules.decisions), rules.player_hand.places):
            self._views.append(tuple(sorted({*self._views[-1], *seen})))

    def of(self, rounds: Rounds) -> Iterator[Stage]:
        cards = rounds.deal(self._layout)
        deals = _with_spare_cards(cards)
        if self._deciding:
            yield self._deciding.stage(rounds, deals)
        for decisions, turn in self._turns:
            # Only her choices say whether a round counts, and never what the export shows.
            rows = np.flatnonzero(
                ~rounds.outcome("folded") | (rounds.outcome("last_decision") >= decisions)
            )
            if (cards[rows][:, turn.hand.places] != NO_CARD).all():
                yield turn.stage(rows, deals[rows])
        for bet, cases in self._side_bets:
            if len(rows := np.flatnonzero(rounds.stakes(bet.id))):
                yield _side_bet(bet, cases, rows, deals[rows], rounds.stakes(bet.id)[rows])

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
        for decisions, (before, after) in enumerate(pairwise(self._views)):
            hand = hand_so_far(rules, after)
            decides = self._deciding and not rules.dealer_hand and decisions == len(rules.decisions)
            is_all_hers = set(before) < set(hand.places)
            if is_all_hers and not decides and HandOdds.can_count(before, hand):
                question = "community" if rules.places["community"] else "deal"
                name = f"{question}.after_{len(hand.places)}_cards"
                turns.append((decisions, TurnStage(rules, before, hand, name)))
        return turns

    @cached_property
    def _side_bets(self) -> list[tuple[TableWager, CountedCases]]:
        """Those whose odds are the same however the round is played."""
        found = []
        for bet in self._rules.side_bets:
            with suppress(UnsolvedError):
                if not depends_on_play(self._rules, bet):
                    found.append((bet, unconditional_cases(self._rules, bet)))
        return found


def _with_spare_cards(cards: Array) -> Deals:
    """In the places that a fold does not show, which nothing that is paid depends on."""
    deals = cards.astype(np.uint8)
    rows = np.flatnonzero((cards == NO_CARD).any(axis=1))
    some = cards[rows].astype(np.int64)
    used = np.bitwise_or.reduce(np.where(some == NO_CARD, 0, 1 << some.clip(0)), axis=1)
    for column in some.T:
        lowest_free = ~used & used + 1
        used |= lowest_free * (column == NO_CARD)
        np.copyto(column, np.bitwise_count(lowest_free - 1), where=column == NO_CARD)
    deals[rows] = some
    return deals


def _side_bet(
    bet: TableWager, cases: CountedCases, rows: Array, deals: Deals, staked: Ints
) -> Stage:
    """Only where it was placed, since a fold without it need not show its cards."""
    payouts, never = cases.payouts, np.zeros(len(rows), np.bool_)
    schedule = payouts.schedules[bet.id]
    every = np.arange(len(schedule.outcomes))
    chances = np.bincount(cases.outcomes[bet.id], cases.counts, len(every))[None] / cases.total
    ended = schedule.outcome(never.astype(np.int64), strengths_in(deals, payouts.hands), never)
    stakes, stake_of = np.unique(staked, return_inverse=True)
    by_stake = schedule.returned_minor(
        payouts.rules, np.tile(every, len(stakes)), stakes.repeat(len(every)), 1
    )
    amounts = by_stake.reshape(len(stakes), -1)[stake_of]
    pays = np.array(list(map(float, schedule.pays)))
    events = [OutcomeSet(f"{{}} {_as_text(bet)} bets won", pays > 0)]
    if (pays >= 20).any() and not bet.fixed_prizes:
        events.append(OutcomeSet(f"{{}} {_as_text(bet)} bets paid 20 times or more", pays >= 20))
    lines = [paid.name * bool(paid.line) for paid in schedule.outcomes]
    outcomes = Outcomes(f"side_bets.{bet.id}", f"{bet.text} bets", lines, events)
    money = Money(amounts, staked, amounts[np.arange(len(rows)), ended], bet.text)
    return Stage(outcomes, rows, chances, ended, money=money)


def _as_text(bet: TableWager) -> str:
    """An event's words are a format, in which a brace of the spec's would be a field."""
    return bet.text.replace("{", "{{").replace("}", "}}")
