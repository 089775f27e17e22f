"""How a table game is best played: at any decision, and in a simulation."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from certification.analysis.maths.boards import Ints
from certification.core.interface.policy import (
    Advice,
    Bet,
    BulkPlay,
    Expected,
    PlayedInBulk,
    Policy,
    RankedMove,
)
from certification.families.table.advice import advice_on, as_deal, ranked_courses
from certification.families.table.maths.analysis import TableAnalysis
from certification.families.table.maths.choices import ChoiceMade, Fork, UnsolvedError, antes_staked
from certification.families.table.maths.payouts import cut_minor, winnings_minor
from certification.families.table.maths.sets import DECK, Deals
from certification.families.table.maths.strategy import Strategy
from game.families.table.model import Check, Fold, Raise, TableState, TakeBack, stakes_by_wager
from game.round import Move
from rng.bulk import shuffles
from rng.keys import DEAL
from specs.errors import InputError
from specs.families.table.rules import MAIN


class TablePolicy:
    """It values the choices by the main game alone, before any rounding or cap."""

    def __init__(self, analysis: TableAnalysis) -> None:
        self._analysis, self._game, self._rules = analysis, analysis.game, analysis.rules

    def advise(self, cards: str) -> Advice:
        return advice_on(self._game, cards)

    def ranked_moves(self, state: TableState, meter_minor: int | None = None) -> list[RankedMove]:
        """A move is worth its expected net result. There are none where no solver can tell."""
        if state.phase != "deciding":
            return []
        try:
            fork, course, deal = self._position(state)
            ranked = ranked_courses(self._game, fork, deal)[course]
        except UnsolvedError:
            return []
        ante_minor = state.ante_minor
        return [
            RankedMove(_as_move(fork.after[taken][-1], ante_minor), antes * ante_minor)
            for taken, antes in ranked
        ]

    def prepare(self) -> None:
        """Whether a solve is needed depends on the decision, so nothing is done beforehand."""

    def best_plays(self, bet: Bet) -> Ints:
        return self._strategy().words.astype(np.int64)

    def in_bulk(self, bet: Bet, plays: Ints) -> BulkPlay:
        kernel, strategy = self._game.kernel, Strategy(self._game.shape, plays.astype("<u2"))

        def play(key: bytes, first: int, count: int) -> PlayedInBulk:
            deals = shuffles(key, first, count, DECK, DEAL, kernel.rules.cards_dealt)
            sides = {name: np.full(count, stake) for name, stake in bet.side_bets_minor.items()}
            antes = np.full(count, bet.ante_minor)
            settled = kernel.settle(deals, strategy.courses(deals), antes, sides)
            return PlayedInBulk(settled.staked_minor, settled.returned_minor, settled.lines)

        return play

    def player(self, bet: Bet) -> Callable[[TableState], Move]:
        strategy, shape = self._strategy(), self._game.shape

        def choose(state: TableState) -> Move:
            fork, course, deal = self._position(state)
            level = shape.levels[shape.level_of(fork)]
            (taken,) = strategy.next_courses(level, fork, deal, np.array([course]))
            return _as_move(fork.after[taken][-1], state.ante_minor)

        return choose

    def expected(self, bet: Bet) -> Expected:
        """No return is given for wagers that could together be cut by a maximum for the round."""
        rules, stakes_minor = self._rules, {MAIN: bet.ante_minor, **bet.side_bets_minor}
        staked = returned = Fraction()
        most_minor, chances = 0, {}
        for wager, stake_minor in stakes_minor.items():
            if (cases := self._analysis.cases(wager)) is None:
                continue
            chances[wager], money = cases.line_chances(), cases.at(stake_minor)
            staked += cases.mean(money.staked)
            returned += cases.mean(money.returned - cut_minor(rules, money.returns, money.stakes))
            most_minor += np.sum([*winnings_minor(money.returns, money.stakes).values()], 0).max()
        is_unsolved = len(chances) < len(stakes_minor)
        shares_a_cap = rules.max_payout == "per_round" and len(stakes_minor) > 1
        if is_unsolved or (shares_a_cap and most_minor > rules.max_payout_minor):
            return Expected(None, chances)
        return Expected(returned / staked, chances)

    def _strategy(self) -> Strategy:
        if reason := self._analysis.why_unsolved(MAIN):
            raise InputError(f"The best play of {self._analysis.spec.id} is not known. {reason}")
        return self._game.solution.strategy

    def _position(self, state: TableState) -> tuple[Fork, int, Deals]:
        """The decision that is due, the course that has led to it, and the cards seen."""
        placed = stakes_by_wager(state.stakes)
        fork = next(x for x in self._game.kernel.forks if x.decision.id == state.decision)
        antes = antes_staked(self._rules, fork.before).items()
        course = next(
            course
            for course in fork.asked.tolist()
            if all(placed.get(wager, 0) == x[course] * state.ante_minor for wager, x in antes)
        )
        cards = (*state.player_cards, *state.dealer_cards, *state.community)
        return fork, course, as_deal(self._rules, fork.decision, cards)


def _as_move(choice: ChoiceMade, ante_minor: int) -> Move:
    if choice.move == "raise":
        return Raise(choice.antes * ante_minor)
    return {"fold": Fold, "check": Check, "take_back": TakeBack}[choice.move]()


def policy(analysis: TableAnalysis) -> Policy:
    return TablePolicy(analysis)
