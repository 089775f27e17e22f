"""Rounds of a table game settled on arrays, wherever their cards and choices came from."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from certification.analysis.maths.boards import Ints, boards_in
from certification.families.table.maths.choices import NO_OPTION, antes_staked, forks_of, has_folded
from certification.families.table.maths.payouts import ByWager, Payouts, cut_minor
from certification.families.table.maths.ranks import Strengths, ranker_of
from certification.families.table.maths.sets import Deals
from specs.families.table.rules import MAIN, Hand, TableRules
from specs.families.table.vocabulary import Ranking
from specs.kickers import ranks_compared

ILLEGAL = -1


class Settlement(NamedTuple):
    staked_minor: Ints
    returned_minor: Ints
    strengths: dict[Hand, Strengths]
    results: Ints
    """Each round's place in `RESULTS`, as if it had not been folded."""
    outcomes: dict[str, Ints]
    """By wager: each round's place among the outcomes of its `Schedule`."""
    uncapped_minor: dict[str, Ints]
    """By wager: what it returns before the maximum payout."""
    lines: dict[str, Ints]
    """For the main game and each side bet: each round's row in the PAR sheet."""


def strengths_in(deals: Deals, hands: Iterable[Hand | None]) -> dict[Hand, Strengths]:
    return {
        hand: ranker_of(hand.ranking).of(boards_in(deals, hand.places))
        for hand in dict.fromkeys(hands)
        if hand
    }


def results_of(rules: TableRules, strengths: dict[Hand, Strengths], qualifying: int) -> Ints:
    hers = strengths[rules.player_hand]
    if rules.dealer_hand is None:
        return np.zeros(len(hers), np.int64)
    his = strengths[rules.dealer_hand]
    is_unqualified = his < qualifying
    if rules.kickers:
        levels = _levels(rules.player_hand.ranking, rules.kickers)
        hers, his = levels.take(hers), levels.take(his)
    return np.asarray(1 + np.sign(his - hers) + np.int16(3) * is_unqualified, np.int64)


@lru_cache(maxsize=4)
def _levels(ranking: Ranking, kickers: str) -> Strengths:
    """By strength. Hands on one level tie."""
    values = ranker_of(ranking).values
    keys = [(x.height, ranks_compared(kickers, x.category, x.tie_break)) for x in values]
    level_of = {key: level for level, key in enumerate(sorted(set(keys)))}
    return np.array([level_of[key] for key in keys], np.int16)


class Kernel:
    def __init__(self, rules: TableRules) -> None:
        self.rules, self.forks = rules, forks_of(rules)
        self.payouts = {MAIN: Payouts(rules, rules.main_wagers)}
        self.payouts |= {bet.id: Payouts(rules, [bet]) for bet in rules.side_bets}
        self.courses = self.forks[-1].after
        self.antes = antes_staked(rules, self.courses)
        self.folded = np.array(list(map(has_folded, self.courses)))
        self.qualifying = ranker_of(rules.player_hand.ranking).least(rules.qualifies_with)

    def settle(
        self, deals: Deals, courses: Ints, ante_minor: Ints, side_bets_minor: ByWager
    ) -> Settlement:
        """It takes the rounds to be legal. A card that was never turned may be any spare one."""
        rules, folded = self.rules, self.folded.take(courses)
        stakes = {wager: antes.take(courses) * ante_minor for wager, antes in self.antes.items()}
        stakes |= side_bets_minor
        placed = {name: self.payouts[name] for name in (MAIN, *side_bets_minor)}
        hands = [hand for payouts in placed.values() for hand in payouts.hands]
        strengths = strengths_in(deals, [rules.player_hand, rules.dealer_hand, *hands])
        results = results_of(rules, strengths, self.qualifying)
        outcomes: dict[str, Ints] = {}
        returned: dict[str, Ints] = {}
        lines = {}
        for name, payouts in placed.items():
            outcomes |= payouts.outcomes(results, strengths, folded)
            returned |= payouts.returned_minor(outcomes, stakes)
            lines[name] = payouts.line_places(outcomes, stakes, results, folded)
        nothing = np.zeros(len(deals), np.int64)
        paid_minor = sum(returned.values(), nothing) - cut_minor(rules, returned, stakes)
        staked_minor = sum(stakes.values(), nothing)
        return Settlement(staked_minor, paid_minor, strengths, results, outcomes, returned, lines)

    def courses_of(self, deals: Deals, ante_minor: Ints, stakes_minor: ByWager) -> Ints:
        """The choices that recorded stakes show, or `ILLEGAL`. Limits are the caller's to check.

        Where one wager could have been raised by as much at two decisions, the first is taken.
        """
        rules = self.rules
        courses = np.zeros(len(deals), np.int64)
        for fork in self.forks:
            decision = fork.decision
            stake_minor, option = stakes_minor[decision.wager], np.zeros_like(courses)
            if decision.takes_back:
                option += stake_minor > 0
            for place, (times, need) in enumerate(decision.raises.items(), start=1):
                is_made = stake_minor == times * ante_minor
                if need:
                    seen = tuple(x for x in rules.player_hand.places if x in decision.seen)
                    ranker = ranker_of(rules.player_hand.ranking)
                    is_made &= ranker.of(boards_in(deals, seen)) >= fork.needs[:, place].max()
                option[is_made] = place
            chosen = fork.options[courses, option]
            courses = np.where(chosen == NO_OPTION, fork.options[courses, 0], chosen)
        is_legal = ante_minor > 0
        for wager, antes in self.antes.items():
            is_legal &= stakes_minor[wager] == antes.take(courses) * ante_minor
        return np.where(is_legal, courses, ILLEGAL)
