"""A stage in which some cards are added to the player's hand."""

import numpy as np

from certification.core.interface.odds import Array, Outcomes, OutcomeSet, Stage
from certification.families.table.maths.guide import HandNames
from certification.families.table.maths.kernel import strengths_in
from certification.families.table.maths.ranks import ranker_of
from certification.families.table.maths.sets import Deals
from certification.families.table.maths.side_bets import hands_by_strength
from certification.families.table.maths.stage_odds import HandOdds
from specs.families.table.rules import Hand, Places, TableRules

_JACK = 11
_SHARES_TESTED = (0.5, 0.2, 0.05)
"""An event is the best hands, down to the outcome that makes it about this likely."""


class TurnStage:
    """Its outcomes are the categories, best first, with pairs and high cards split at the jack."""

    def __init__(self, rules: TableRules, before: Places, hand: Hand, name: str) -> None:
        self.hand, values = hand, ranker_of(hand.ranking).values
        keys = [
            (value.height, value.category in ("pair", "high_card") and value.ranks[0] >= _JACK)
            for value in values
        ]
        place_of = {key: place for place, key in enumerate(sorted(set(keys), reverse=True))}
        self._outcome_of = np.array([place_of[key] for key in keys])
        self._odds = HandOdds(before, hand, self._outcome_of)

        weakest = [keys.index(key) for key in place_of]
        names, cards = HandNames(hand, rules.player_hand.ranking.size), len(hand.places)
        usual = np.bincount(self._outcome_of, hands_by_strength(cards, hand.ranking))
        so_good = (np.cumsum(usual)[:-1] / usual.sum()).clip(1e-12)
        events = []
        for bar in dict.fromkeys(np.abs(np.log(so_good / x)).argmin() for x in _SHARES_TESTED):
            least = names.between(len(values) - 1, weakest[bar], None, weakest[bar] - 1)
            words = f"{{}} hands of {cards} cards were {least}"
            events.append(OutcomeSet(words, np.arange(len(weakest)) <= bar))
        categories = [names.levels(strength)[0].replace(" ", "_") for strength in weakest]
        lines = [category * (category != "high_card") for category in categories]
        self.outcomes = Outcomes(name, "hands", lines, events)

    def stage(self, rows: Array, deals: Deals) -> Stage:
        ended = self._outcome_of[strengths_in(deals, [self.hand])[self.hand]]
        return Stage(self.outcomes, rows, self._odds.chances(deals), ended)
