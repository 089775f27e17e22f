"""Recorded Wild Five rounds settled in bulk, by a kernel written apart from the engine."""

import numpy as np

from certification.analysis.maths.strength import CATEGORIES, CATEGORY_SHIFT
from certification.core.interface.layout import STAKES_BACK
from certification.core.interface.recording import Settled, Signature, with_stand_ins
from certification.core.interface.rounds import NO_CARD, Flags, Integers, Rounds, Small
from certification.families.wild_five.layout import FOLD, LOSS, TIE, WIN, layout
from certification.families.wild_five.maths.dealer import qualifying_strength
from certification.families.wild_five.maths.kernel import Choices, Kernel, Settlement, Stakes
from certification.families.wild_five.maths.side_bets import lines_of
from game.cards import ACE, JOKER
from specs.families.wild_five.rules import OTHER_MAIN_LINES, SIDE_BETS, WildFiveRules
from specs.model import Spec

_MAIN_WAGERS = ("ante", "play", "bonus")
_RESULT_OF_LINE = {"other_win": WIN, "tie": TIE, "loss": LOSS, "fold": FOLD}


class Settling:
    def __init__(self, spec: Spec) -> None:
        self._rules = rules = WildFiveRules.of(spec)
        self._layout, self._kernel = layout(spec), Kernel(rules)
        wins = [WIN] * len(rules.pay_tables["bonus"])
        self._results = np.array(wins + [_RESULT_OF_LINE[x] for x in OTHER_MAIN_LINES], np.int8)

    def settle(self, rounds: Rounds) -> Settled:
        stakes = Stakes(*map(rounds.stakes, ("ante", "wild_5", "wild_7")))
        discard = rounds.cards("discard").max(axis=1).astype(np.int64)
        choices = Choices(discard, rounds.stakes("play") // stakes.ante_minor)
        settled = self._kernel.settle(with_stand_ins(rounds.deal(self._layout)), choices, stakes)
        folded = choices.multiple == 0
        is_settled = ~folded | (discard == NO_CARD)
        if self._rules.max_payout != "none":  # Only the engine says which wagers the cap cuts.
            is_settled &= settled.returned_minor < self._rules.max_payout_minor

        results = self._results[settled.lines["main"]]
        outcomes = {"result": results}
        for wager in SIDE_BETS:
            stakes_minor = rounds.stakes(wager)
            outcomes[f"{wager}_back_minor"] = stakes_minor + settled.side_nets_minor.get(wager, 0)
        outcomes["wild_7_paid_minor"] = outcomes["wild_7_back_minor"]
        dealer_discard = np.where(folded, NO_CARD, settled.dealer_discard)
        return Settled(
            is_settled=is_settled,
            folded=folded,
            due_minor=settled.returned_minor,
            outcomes=outcomes,
            reported={
                "dealer_discard": dealer_discard,
                STAKES_BACK: self._stakes_back_minor(rounds, settled),
            },
            signatures=[
                self._of_side_bets(rounds, settled, results == WIN),
                self._of_the_dealers_way(rounds, settled, ~folded),
                self._of_the_showdown(rounds, settled, results),
            ],
        )

    def _stakes_back_minor(self, rounds: Rounds, settled: Settlement) -> Integers:
        back_minor = settled.staked_minor + np.minimum(settled.main_nets_minor, 0).sum(axis=0)
        for wager, nets_minor in settled.side_nets_minor.items():
            if self._layout.wager(wager).comes_back_on_a_line:
                back_minor += np.minimum(nets_minor, 0)
            else:
                back_minor -= rounds.stakes(wager)
        return np.asarray(back_minor)

    def _of_side_bets(self, rounds: Rounds, settled: Settlement, is_won: Flags) -> Signature:
        lines = [np.where(rounds.stakes(x) > 0, settled.lines.get(x, 0), -1) for x in SIDE_BETS]
        return Signature([*lines, is_won], ("wild_", "stakes.wild_", "side_bets."))

    def _of_the_dealers_way(self, rounds: Rounds, settled: Settlement, played: Flags) -> Signature:
        has_the_joker = (rounds.cards("dealer_cards") == JOKER).any(axis=1)
        traits = [played, settled.dealer_step, settled.dealer_discard != NO_CARD, has_the_joker]
        steps = (step.rule for step in self._rules.dealer.way)
        return Signature([trait * played for trait in traits], ("dealer.", *steps))

    def _of_the_showdown(self, rounds: Rounds, settled: Settlement, results: Small) -> Signature:
        rules, strengths = self._rules, settled.final_strengths[0]
        player, dealer = rounds.cards("player_cards"), rounds.cards("dealer_cards")
        hers, his = (each >> CATEGORY_SHIFT for each in settled.final_strengths)
        has_rank = [(player // 4 + 2 == rank).any(axis=1) for rank in (ACE, 2, 5)]
        may_win = (results == WIN) | bool(rules.slips.unqualified)
        traits = [
            results,
            *(may_win * lines_of(strengths, rules.pay_tables[x]) for x in _MAIN_WAGERS),
            (rounds.cards("discard") != NO_CARD).any(axis=1),
            ((player == JOKER) | (dealer == JOKER)).any(axis=1),
            (hers == CATEGORIES.index("straight")) & np.all(has_rank, axis=0),
            hers == his,
            settled.final_strengths[1] >= qualifying_strength(rules),
        ]
        return Signature([trait * (results != FOLD) for trait in traits])
