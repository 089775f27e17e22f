"""A casual player of video poker, who keeps wilds, pairs and made hands, or else high cards."""

import numpy as np

from certification.analysis.maths.boards import BIT_OF_CARD, JOKER
from certification.analysis.maths.strength import CATEGORIES, CATEGORY_SHIFT, strengths
from certification.core.interface.policy import CasualChoices, CasualPlayer
from certification.core.interface.rounds import Flags, Small
from game.cards import HAND_SIZE, RANK_NAMES
from specs.families.video_poker.rules import VideoPokerRules
from specs.model import Spec


def casual_player(spec: Spec) -> CasualPlayer:
    rules = VideoPokerRules.of(spec)
    wild_rank = RANK_NAMES.index(rules.deck.wild_rank) if rules.deck.wild_rank else -1

    def choose(dealt: Small, careless: Flags, chance: np.random.Generator) -> CasualChoices:
        ranks = dealt // 4
        held = (ranks[:, :, None] == ranks[:, None, :]).sum(axis=2) > 1
        held |= (dealt == JOKER) | (ranks == wild_rank)
        held |= ~held.any(axis=1, keepdims=True) & (ranks >= RANK_NAMES.index("J"))
        categories = strengths(BIT_OF_CARD[dealt].sum(axis=1)) >> CATEGORY_SHIFT
        held[categories >= CATEGORIES.index("straight")] = True
        held[careless] = chance.random((int(careless.sum()), HAND_SIZE)) < 0.5
        held[held.sum(axis=1) < rules.min_hold] = True
        return CasualChoices(seen=np.ones_like(held), antes={}, picked={"held": held})

    return choose
