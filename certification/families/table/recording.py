"""A recorded round of a table game, as moves for the engine. Its stakes show the choices."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from certification.core.interface.recording import RecordedRound, RoundResult, only
from certification.core.interface.rounds import Flags, Rounds
from game.families.table.model import Asked, Check, Fold, Raise, Resolved, TakeBack
from game.money import Paid
from game.round import Move, Step
from specs.families.table.rules import Decision, RuleId, TableRules
from specs.model import Spec

NO_DECISION = -1
"""The last decision of a round whose side bets were played alone."""


class Recording:
    outcome_types: Mapping[str, pa.DataType] = {"last_decision": pa.int8(), "folded": pa.bool_()}
    made_up_moves: Mapping[type[Move], str] = {}

    def __init__(self, spec: Spec) -> None:
        self._rules = TableRules.of(spec)
        self._ante = self._rules.base_wager.id

    def moves_of(self, recorded: RecordedRound) -> list[Move]:
        moves: list[Move] = []
        raised = set()
        for decision in self._rules.decisions if recorded.stakes[self._ante] else ():
            if decision.wager in raised:
                continue
            moves.append(self._choice(decision, recorded.stakes))
            if isinstance(moves[-1], Fold):
                break
            if isinstance(moves[-1], Raise):
                raised.add(decision.wager)
        return moves

    def _choice(self, decision: Decision, stakes: Mapping[str, int]) -> Move:
        stake_minor = stakes[decision.wager]
        if decision.takes_back:
            return Check() if stake_minor else TakeBack()
        later = self._rules.decisions[self._rules.decisions.index(decision) + 1 :]
        placed_later = any(
            each.wager == decision.wager and stake_minor == times * stakes[self._ante]
            for each in later
            for times in each.raises
        )
        if stake_minor and not placed_later:
            return Raise(stake_minor)
        return Fold() if decision.otherwise == "fold" else Check()

    def result_of(
        self, recorded: RecordedRound, steps: Sequence[Step], meter_minor: int
    ) -> RoundResult:
        rules, resolved = self._rules, only(Resolved, steps[-1])
        last = NO_DECISION
        if recorded.stakes[self._ante]:
            last = rules.decisions.index(rules.decision(only(Asked, steps[-2]).decision))
        due = [(rules.wagers[each.wager].text, each.returned_minor) for each in resolved.wagers]
        return RoundResult(
            folded=resolved.folded,
            win_minor=only(Paid, steps[-1]).amount_minor,
            win_rule=_rule_of(rules, resolved),
            due_by_wager=due if due[1:] else (),
            winning_wagers=[each.wager for each in resolved.wagers if each.table],
            outcomes={"last_decision": last, "folded": resolved.folded},
        )


def ended_early(rounds: Rounds) -> Flags:
    """By a fold, or because there was no ante to play for."""
    return np.asarray(rounds.outcome("folded") | (rounds.outcome("last_decision") == NO_DECISION))


def came_to(rounds: Rounds, decision: int) -> Flags:
    """Only the player's choices say so, and never what the export shows, which could be biased."""
    return np.asarray(~ended_early(rounds) | (rounds.outcome("last_decision") >= decision))


def _rule_of(rules: TableRules, resolved: Resolved) -> str:
    """One sum cannot show which of several wagers was paid wrongly."""
    if any(each.cut_minor for each in resolved.wagers):
        return RuleId.MAX_PAYOUT
    return "" if len(rules.wagers) > 1 else rules.base_wager.rule
