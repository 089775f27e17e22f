"""The best play in words: for each decision, runs of hands from the best down, and their choice."""

from collections.abc import Iterator
from itertools import chain, groupby

import numpy as np

from certification.analysis.maths.boards import Ints
from certification.families.table.figures import DecisionFigures, StrategyRule
from certification.families.table.maths.choices import ChoiceMade, Course
from certification.families.table.maths.grid import hand_so_far
from certification.families.table.maths.main_game import MainGame
from certification.families.table.maths.ranks import ranker_of
from specs.families.table.play_problems import GROUPS, RUNS
from specs.families.table.rules import Hand

_MOST_EXACT_RULES, _MOST_MIXED_RULES, _MOST_RULES_BY_RANK = 60, 12, 36
_NEARLY_ALWAYS = 0.9
_RANKS = "-A23456789TJQKA"
_RANK_WORDS = (
    *("two", "three", "four", "five", "six", "seven", "eight"),
    *("nine", "ten", "jack", "queen", "king", "ace"),
)


def choice_words(choice: ChoiceMade) -> str:
    if choice.move == "raise":
        return f"raise {choice.antes}x"
    if choice.move == "check":
        return "let it ride" if choice.leaves_a_bet else "check"
    return choice.move.replace("_", " ")


def course_words(course: Course) -> str:
    return ", ".join(map(choice_words, course))


def decision_figures(game: MainGame) -> Iterator[DecisionFigures]:
    for number, level in enumerate(game.shape.levels):
        cells = int(game.solution.counts.sum()) // game.shape.deals_after(number)
        for fork in level.forks:
            made = game.solution.made[fork.decision.id]
            hand = hand_so_far(game.rules, fork.decision.seen)
            names = HandNames(hand, game.rules.player_hand.ranking.size)
            counts: dict[str, int] = {}
            rules: list[StrategyRule] = []
            for course in fork.asked:
                options = fork.options[course]
                words = [choice_words(fork.after[x][-1]) for x in options]
                for choice, count in zip(words, made[options].sum(axis=(1, 2)), strict=True):
                    counts[choice] = counts.get(choice, 0) + int(count)
                for on_the_board in (0, 1):
                    for hands, run in _runs(made[options, on_the_board], names):
                        shares = {x: y / sum(run) for x, y in zip(words, run, strict=True) if y}
                        after, chance = course_words(fork.before[course]), sum(run) / cells
                        rules.append(StrategyRule(after, hands, bool(on_the_board), shares, chance))
            rates = {choice: count / cells for choice, count in counts.items()}
            yield DecisionFigures(fork.decision.id, cells, counts, rates, rules)


def _runs(made: Ints, names: "HandNames") -> Iterator[tuple[str, list[int]]]:
    """Hand by hand where that is brief enough, and otherwise by category and first rank."""
    reached: list[int] = np.flatnonzero(made.any(axis=0))[::-1].tolist()

    def runs_by(detail: int, joins_mixed: bool) -> list[list[int]]:
        def choices(group: list[int]) -> object:
            counts, category = made[:, group].sum(axis=1), names.levels(group[0])[0]
            taken = np.flatnonzero(counts).tolist()
            if len(taken) == 1:
                return taken
            if detail < 2 and counts.max() >= _NEARLY_ALWAYS * counts.sum():
                return taken, category, int(counts.argmax())
            return (taken, category) if joins_mixed else group

        groups = [list(x) for _, x in groupby(reached, lambda each: names.levels(each)[detail])]
        return [list(chain(*run)) for _, run in groupby(groups, choices)]

    is_exact = (np.count_nonzero(made, axis=0) <= 1).all()
    runs = runs_by(2, joins_mixed=True)
    if len(runs) > (_MOST_EXACT_RULES if is_exact else _MOST_MIXED_RULES):
        runs = runs_by(1, joins_mixed=False)
        if len(runs) > _MOST_RULES_BY_RANK:
            runs = runs_by(1, joins_mixed=True)
    for number, run in enumerate(runs):
        above = runs[number - 1][-1] if number else None
        below = runs[number + 1][0] if number + 1 < len(runs) else None
        yield names.between(run[0], run[-1], above, below), made[:, run].sum(axis=1).tolist()


class HandNames:
    def __init__(self, hand: Hand, whole_size: int) -> None:
        self._values, self._size = ranker_of(hand.ranking).values, hand.ranking.size
        self._is_whole = hand.ranking.size == whole_size

    def between(self, top: int, bottom: int, above: int | None, below: int | None) -> str:
        """With no more detail than sets the run apart from those next to it."""
        if above is None and below is None:
            return "any hand"
        detail = max(self._detail(top, above), self._detail(bottom, below))
        if top == bottom and detail:
            detail = 2
        highest, lowest = self.levels(top)[detail], self.levels(bottom)[detail]
        if highest == lowest:
            return highest
        if above is None:
            return f"{lowest} or better"
        return f"{highest} or worse" if below is None else f"{highest} down to {lowest}"

    def _detail(self, strength: int, neighbour: int | None) -> int:
        others = () if neighbour is None else self.levels(neighbour)
        return next(n for n, name in enumerate(self.levels(strength)) if name not in others)

    def levels(self, strength: int) -> tuple[str, str, str]:
        """Its category, that with its first rank, and all of its ranks."""
        value = self._values[strength]
        category, first = value.category.replace("_", " "), _RANK_WORDS[value.ranks[0] - 2]
        if not self._is_whole and value.category in ("flush", *RUNS):
            category = f"{self._size} to a {category}"
        suited = " suited" * ("flush" in value.category)
        if value.category in RUNS:
            run = "-".join(_RANKS[value.ranks[0] - x] for x in range(self._size)) + suited
            return category, run, run
        sizes = zip(value.ranks, [*GROUPS.get(value.category, ()), *[1] * self._size], strict=False)
        ranks = "-".join(_RANKS[rank] for rank, size in sizes for _ in range(size)) + suited
        if value.category in ("high_card", "flush"):
            return category, f"{first} high{suited}", ranks
        plural = "sixes" if first == "six" else f"{first}s"
        return category, f"{category}{' of' if category == 'pair' else ','} {plural}", ranks
