"""Recorded rounds of a table game settled in bulk, by a kernel written apart from the engine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from certification.core.interface.layout import STAKES_BACK
from certification.core.interface.recording import Settled, Signature, with_stand_ins
from certification.core.interface.rounds import Flags, Integers, Rounds
from certification.families.table.layout import layout
from certification.families.table.maths.kernel import ILLEGAL, Kernel, Settlement
from certification.families.table.maths.ranks import ranker_of
from certification.families.table.recording import NO_DECISION
from specs.families.table.rules import TableRules
from specs.model import Spec


class Settling:
    def __init__(self, spec: Spec) -> None:
        self._rules = rules = TableRules.of(spec)
        self._layout, self._kernel = layout(spec), Kernel(rules)
        places = {decision.id: place for place, decision in enumerate(rules.decisions)}
        last = [places[course[-1].decision] for course in self._kernel.courses]
        self._last_decisions = np.array(last, np.int8)
        ranking = rules.player_hand.ranking
        self._ranker = ranker_of(ranking)
        self._is_lowest_straight = np.array(
            ["straight" in x.category and x.ranks == (ranking.size,) for x in self._ranker.values]
        )

    def settle(self, rounds: Rounds) -> Settled:
        rules, kernel = self._rules, self._kernel
        deals = with_stand_ins(rounds.deal(self._layout))
        stakes = {wager.id: rounds.stakes(wager.id) for wager in rules.staked_wagers}
        ante_minor = stakes[rules.base_wager.id]
        courses = kernel.courses_of(deals, ante_minor, stakes)
        sides = {bet.id: stakes[bet.id] for bet in rules.side_bets}
        settled = kernel.settle(deals, courses, ante_minor, sides)
        # Within the limits, a round with no ante has only side bets that no course can change.
        is_alone = ante_minor == 0
        folded = kernel.folded[courses] & ~is_alone
        last_decisions = np.where(is_alone, NO_DECISION, self._last_decisions[courses])
        # Only the engine says which wagers the cap cuts.
        is_whole = settled.returned_minor == sum(settled.uncapped_minor.values())

        traits = [courses, *self._traits_of_hands(settled, ~folded & ~is_alone)]
        for name, outcomes in settled.outcomes.items():
            is_placed = stakes[rules.wagers[name].rides_on or name] > 0
            traits.append(np.where(is_placed, outcomes, -1))
        return Settled(
            is_settled=((courses != ILLEGAL) | is_alone) & is_whole,
            folded=folded,
            due_minor=settled.returned_minor,
            outcomes={"last_decision": last_decisions, "folded": folded},
            reported={STAKES_BACK: self._stakes_back_minor(settled, stakes)},
            signatures=[Signature(traits)],
        )

    def _stakes_back_minor(self, settled: Settlement, stakes: dict[str, Integers]) -> Integers:
        back_minor = np.zeros_like(settled.returned_minor)
        for name, stakes_minor in stakes.items():
            wager = self._rules.wagers[name]
            own_minor = np.minimum(stakes_minor, settled.uncapped_minor[name])
            if not wager.stake_returned:  # A wager's outcomes begin with its lines.
                own_minor *= settled.outcomes[name] >= sum(map(len, wager.tables.values()))
            back_minor += own_minor
        return back_minor

    def _traits_of_hands(self, settled: Settlement, played: Flags) -> list[NDArray[Any]]:
        rules, heights = self._rules, self._ranker.heights
        hers = settled.strengths[rules.player_hand]
        traits = [settled.results, self._is_lowest_straight[hers]]
        if rules.dealer_hand:
            traits.append(heights[hers] == heights[settled.strengths[rules.dealer_hand]])
        return [trait * played for trait in traits]
