"""A casual player of any table game, who bets more the better the hand that she can see."""

import numpy as np

from certification.core.interface.policy import CasualChoices, CasualPlayer
from certification.core.interface.rounds import Flags, Small
from certification.families.table.maths.choices import NO_OPTION, antes_staked, forks_of
from certification.families.table.maths.grid import hand_so_far
from certification.families.table.maths.kernel import strengths_in
from specs.families.table.rules import TableRules
from specs.model import Spec


def casual_player(spec: Spec) -> CasualPlayer:
    rules = TableRules.of(spec)
    forks = forks_of(rules)
    antes_by_course = antes_staked(rules, forks[-1].after)
    seen_at = {x.id: np.isin(range(rules.cards_dealt), x.seen) for x in rules.decisions}
    seen_by_course = np.array([seen_at[course[-1].decision] for course in forks[-1].after])

    def choose(deals: Small, careless: Flags, chance: np.random.Generator) -> CasualChoices:
        count = len(deals)
        courses = np.zeros(count, np.int64)
        for fork in forks:
            hand = hand_so_far(rules, fork.decision.seen)
            strengths = strengths_in(deals.view(np.uint8), [hand])[hand]
            standing = np.searchsorted(np.sort(strengths), strengths) / count
            boldness = np.where(careless, chance.random(count), standing**0.7)
            options = fork.options[courses]
            is_open = (options != NO_OPTION) & (fork.needs[courses] <= strengths[:, None])
            wanted = (boldness * is_open.sum(axis=1)).astype(np.int64)
            chosen = (is_open.cumsum(axis=1) > wanted[:, None]).argmax(axis=1)
            courses = options[np.arange(count), chosen]
        antes = {wager: by_course[courses] for wager, by_course in antes_by_course.items()}
        return CasualChoices(seen_by_course[courses], antes, picked={})

    return choose
