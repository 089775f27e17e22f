"""How whole rounds end: won or not, and by how much.

A game that deals winning rounds again bends every stage a little. The sum of the stages' residuals
shows that far better than any one does, and a person can check it by counting the wins.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from certification.audit.fairness.events import Counted
from certification.core.interface.odds import Array, NullModel, OutcomeSet, Stage, trials_of
from certification.core.interface.rounds import Rounds
from rng.compiled import compiled

_STRONG, _LARGE = 3, 8
"""In stakes."""
MAIN_GAME = 4
"""The event of a win with the side bets left aside, in a game that has some."""
OF_WHOLE_ROUNDS = 5
"""Of the events. One after them counts only what the deciding stage did, as against a dealer."""


class Beside(NamedTuple):
    """The side bets, as the stage that decides each round finds them."""

    all_staked_minor: Array
    returned_minor: Array
    """By those that are settled already. Any that are not count as lost, as most will be."""
    within_minor: Array
    """Staked on and returned by those that the stage's own money has in it."""

    @classmethod
    def of(cls, rounds: Rounds, stages: Sequence[Stage]) -> "Beside":
        returned, within = np.zeros(len(rounds)), np.zeros((2, len(rounds)))
        for stage in stages:
            if (money := stage.money) and money.settled == "before":
                returned[stage.rows] += money.returned_minor
            elif money and money.settled == "within":
                within[:, stage.rows] += money.staked_minor, money.returned_minor
        return cls(rounds.staked_minor, returned, within)


def ending_events(model: NullModel) -> list[OutcomeSet]:
    """The first is a win, as the family understands it."""
    wins = ["players won {} rounds", "players came out ahead in {} rounds"]
    if not model.any_pay_is_a_win:
        wins = [wins[1], "players got something back in {} rounds"]
    large = [f"a hand paid {x} times its stake or more in {{}} rounds" for x in (_STRONG, _LARGE)]
    aside = model.aside.replace("{", "{{").replace("}", "}}")
    every = [words + f" ({aside})" * bool(aside) for words in (*wins, *large)]
    if model.layout.wagers_of("side"):
        every.append("players came out ahead on the main game in {} rounds")
        every.append(f"given their own cards and choices, {every[0]}")
    return [OutcomeSet(words, np.ones(0, bool)) for words in every]


def endings_of(model: NullModel, stage: Stage, beside: Beside) -> Counted:
    """From the stage that decides the round."""
    assert stage.money
    trials, ended = trials_of(stage), stage.ended.astype(np.int64)
    shape = len(trials), stage.chances.shape[1]
    amounts = np.array(np.broadcast_to(stage.money.amounts_minor, shape), np.float64)
    if award := stage.money.award:
        amounts[:, award.outcome] += award.amount_minor

    def counted(more_minor: Array, staked_minor: Array) -> tuple[Array, Array]:
        observed, chances = (np.empty((len(trials), 4), kind) for kind in (np.uint8, np.float32))
        more, each_stake = more_minor / trials, staked_minor.clip(1) / trials
        _endings(stage.chances, amounts, more, each_stake, ended, trials, observed, chances)
        order = [0, 1, 2, 3] if model.any_pay_is_a_win else [1, 0, 2, 3]
        return observed.take(order, axis=1), chances.take(order, axis=1)

    observed, chances = counted(beside.returned_minor, beside.all_staked_minor)
    if model.layout.wagers_of("side"):
        seen, due = counted(
            -beside.within_minor[1], stage.money.staked_minor - beside.within_minor[0]
        )
        observed = np.hstack([observed, seen[:, :1], observed[:, :1]])
        chances = np.hstack([chances, due[:, :1], chances[:, :1]])
    return Counted(observed, np.ones_like(observed), chances)


@compiled
def _endings(
    odds: Array,
    amounts: Array,
    more: Array,
    each_stake: Array,
    ended: Array,
    trials: Array,
    observed: Array,
    chances: Array,
) -> None:
    """The events are that a round paid anything, was ahead, had a strong hand, or had a large win.

    In the total that says whether it was ahead, each pay is rounded up to whole stakes.
    """
    by_pay, by_total, trial = np.zeros(trials.max() + 2), np.zeros(trials.max() + 1), 0
    for row in range(len(trials)):
        count, strong, large = trials[row], 0.0, 0.0
        by_pay[: count + 2] = 0
        for outcome, chance in enumerate(odds[min(row, len(odds) - 1)]):
            if chance > 0:
                pay = max(0.0, amounts[row, outcome] + more[row]) / each_stake[row]
                by_pay[min(ceil(pay), count + 1)] += chance
                strong += chance * (pay >= _STRONG)
                large += chance * (pay >= _LARGE)
        # De Pril's recursion gives the chance of each total, up to the round's stake.
        by_total[0] = not_ahead = by_pay[0] ** count
        if not_ahead < 1e-280:
            not_ahead = by_pay[1] ** count
        else:
            for total in range(1, count + 1):
                terms = 0.0
                for step in range(1, total + 1):
                    terms += ((count + 1) * step - total) * by_pay[step] * by_total[total - step]
                by_total[total] = terms / (total * by_pay[0])
                not_ahead += by_total[total]
        for event, missed in enumerate(
            (by_total[0], not_ahead, (1 - strong) ** count, (1 - large) ** count)
        ):
            chances[row, event] = min(1.0, max(0.0, 1 - missed))

        won, best = 0, 0.0
        for outcome in ended[trial : trial + count]:
            pay = max(0.0, amounts[row, outcome] + more[row]) / each_stake[row]
            won, best = won + ceil(pay), max(best, pay)
        trial += count
        observed[row, 0], observed[row, 1] = won > 0, won > count
        observed[row, 2], observed[row, 3] = best >= _STRONG, best >= _LARGE
