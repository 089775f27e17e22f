"""Recorded Wild Five rounds settled in bulk, by a kernel written apart from the engine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from certification.families.wild_five.layout import FOLD, LOSS, TIE, WIN, layout
from certification.families.wild_five.maths.kernel import Choices, Kernel, Settlement, Stakes
from certification.families.wild_five.maths.side_bets import lines_of
from certification.maths.strength import CATEGORIES, CATEGORY_SHIFT
from certification.recording import Settled, with_stand_ins
from certification.rounds import NO_CARD, Rounds
from game.cards import ACE, JOKER
from specs.families.wild_five.rules import OTHER_MAIN_LINES, SIDE_BETS, WildFiveRules
from specs.model import Spec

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

        outcomes = {"result": self._results[settled.lines["main"]]}
        signature = [settled.lines["main"]]
        for wager in SIDE_BETS:
            stakes_minor = rounds.stakes(wager)
            outcomes[f"{wager}_back_minor"] = stakes_minor + settled.side_nets_minor.get(wager, 0)
            signature.append(np.where(stakes_minor > 0, settled.lines.get(wager, 0), -1))
        outcomes["wild_7_paid_minor"] = outcomes["wild_7_back_minor"]
        signature += [trait * ~folded for trait in self._traits_of_hands(rounds, settled)]
        dealer_discard = np.where(folded, NO_CARD, settled.dealer_discard)
        return Settled(
            is_settled=is_settled,
            folded=folded,
            due_minor=settled.returned_minor,
            outcomes=outcomes,
            reported={"dealer_discard": dealer_discard},
            signature=signature,
        )

    def _traits_of_hands(self, rounds: Rounds, settled: Settlement) -> list[NDArray[Any]]:
        player, dealer = rounds.cards("player_cards"), rounds.cards("dealer_cards")
        strengths, tables = settled.final_strengths[0], self._rules.pay_tables
        is_won = self._results[settled.lines["main"]] == WIN
        hers, his = (each >> CATEGORY_SHIFT for each in settled.final_strengths)
        has_rank = [(player // 4 + 2 == rank).any(axis=1) for rank in (ACE, 2, 5)]
        return [
            *(is_won * lines_of(strengths, tables[wager]) for wager in ("ante", "play")),
            (rounds.cards("discard") != NO_CARD).any(axis=1),
            (player == JOKER).any(axis=1) + 2 * (dealer == JOKER).any(axis=1),
            (hers == CATEGORIES.index("straight")) & np.all(has_rank, axis=0),
            hers == his,
            his >= CATEGORIES.index(self._rules.dealer.qualifies_with),
            settled.dealer_step,
            settled.dealer_discard != NO_CARD,
        ]
