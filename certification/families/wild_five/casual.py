"""A casual player of Wild Five, who discards her lowest single card and plays more on more."""

import numpy as np

from certification.analysis.maths.boards import BIT_OF_CARD, JOKER
from certification.analysis.maths.strength import CATEGORIES, CATEGORY_SHIFT, strengths
from certification.core.interface.policy import CasualChoices, CasualPlayer
from certification.core.interface.rounds import Flags, Small
from game.cards import HAND_SIZE
from specs.families.wild_five.rules import WildFiveRules
from specs.model import Spec

# A strength begins with its category and its chief rank.
_QUEEN_HIGH, _PAIR_OF_NINES = 0x0C0000, 0x190000


def casual_player(spec: Spec) -> CasualPlayer:
    rules = WildFiveRules.of(spec)

    def choose(deals: Small, careless: Flags, chance: np.random.Generator) -> CasualChoices:
        hands, count = deals[:, :HAND_SIZE], len(deals)
        ranks, best = hands // 4, strengths(BIT_OF_CARD[hands].sum(axis=1))
        paired = (ranks[:, :, None] == ranks[:, None, :]).sum(axis=2) > 1
        places = np.where(paired | (hands == JOKER), JOKER + 1, hands).argmin(axis=1)
        places = np.where(careless, chance.integers(HAND_SIZE, size=count), places)
        low, high = rules.play_multiple_min, rules.play_multiple_max
        antes = np.select([best < _QUEEN_HIGH, best < _PAIR_OF_NINES], [0, low], high)
        antes = np.where(careless, chance.choice([0, *rules.play_multiples], count), antes)
        discards = (antes > 0) & (best >> CATEGORY_SHIFT < CATEGORIES.index("straight"))
        seen = np.zeros(deals.shape, np.bool_)
        seen[:, :HAND_SIZE] = True
        picked = (places[:, None] == np.arange(HAND_SIZE)) & discards[:, None]
        return CasualChoices(seen, {"play": antes}, {"discard": picked})

    return choose
