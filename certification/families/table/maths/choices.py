"""Every course that the player's choices can take, whatever the cards."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from certification.analysis.maths.boards import Ints
from certification.families.table.maths.ranks import ranker_of
from specs.errors import InputError
from specs.families.table.rules import Decision, TableRules

NO_OPTION = -1
_MOST_COURSES = 5_000


class UnsolvedError(InputError):
    """No exact method covers this. Nothing is estimated in its place."""


class ChoiceMade(NamedTuple):
    decision: str
    move: Literal["fold", "check", "take_back", "raise"]
    wager: str
    antes: int
    """What it adds to the wager."""
    leaves_a_bet: bool = False


Course = tuple[ChoiceMade, ...]
"""The choices made so far."""


def has_folded(course: Course) -> bool:
    return bool(course) and course[-1].move == "fold"


@dataclass(frozen=True)
class Fork:
    """A decision, as it leads from each course so far to longer ones."""

    decision: Decision
    before: list[Course]
    after: list[Course]
    options: Ints
    """By course before it and option: the course after it. The least money comes first.

    A course that is not asked, having folded or placed the wager, has one option.
    """
    needs: Ints
    """Likewise: the strength that the hand so far must have."""

    @cached_property
    def asked(self) -> Ints:
        """The courses that have a choice here."""
        return np.flatnonzero(self.options[:, 1] != NO_OPTION)


def forks_of(rules: TableRules) -> list[Fork]:
    ranker, forks = ranker_of(rules.player_hand.ranking), []
    courses: list[Course] = [()]
    for decision in rules.decisions:
        name, wager = decision.id, decision.wager
        offered = {ChoiceMade(name, "take_back", wager, -1): 0} if decision.takes_back else {}
        offered[ChoiceMade(name, decision.otherwise, wager, 0, decision.takes_back)] = 0
        for times, need in decision.raises.items():
            offered[ChoiceMade(name, "raise", wager, times)] = ranker.least(need)
        options = np.full((len(courses), len(offered)), NO_OPTION)
        needs = np.zeros_like(options)
        after: list[Course] = []
        for number, course in enumerate(courses):
            if has_folded(course) or any(x.wager == wager and x.antes > 0 for x in course):
                options[number, 0] = len(after)
                after.append(course)
            else:
                options[number] = range(len(after), len(after) + len(offered))
                needs[number] = list(offered.values())
                after += [(*course, choice) for choice in offered]
        if len(after) > _MOST_COURSES:
            raise UnsolvedError(f"Its choices can be made in more than {_MOST_COURSES:,} ways.")
        forks.append(Fork(decision, courses, after, options, needs))
        courses = after
    return forks


def antes_staked(rules: TableRules, courses: list[Course]) -> dict[str, Ints]:
    """By wager of the main game that has a stake, and by course."""
    return {
        wager.id: np.array([sum(x.antes for x in each if x.wager == wager.id) for each in courses])
        + (wager.stake == "ante")
        for wager in rules.main_wagers
        if wager.stake != "bonus"
    }
