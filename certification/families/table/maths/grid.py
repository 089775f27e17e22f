"""One level as a table of rows and columns, with the links to the level before it."""

from functools import cached_property

import numpy as np

from certification.analysis.maths.boards import Ints
from certification.families.table.maths import induction
from certification.families.table.maths.induction import Reach
from certification.families.table.maths.ranks import (
    IMPOSSIBLE,
    Strengths,
    ranker_of,
    ranking_so_far,
)
from certification.families.table.maths.sets import (
    classes_of,
    classify,
    every_set,
    parts_of,
    picks,
    places_of,
    renamed_places,
)
from certification.families.table.maths.shape import GameShape, Level
from certification.families.table.maths.strategy import Strategy
from specs.families.table.rules import Hand, Places, TableRules

_GROUPS = ("pair", "two_pair", "three_of_a_kind", "four_of_a_kind")


def hand_so_far(rules: TableRules, seen: Places) -> Hand:
    places = tuple(place for place in rules.player_hand.places if place in seen)
    return Hand(places, ranking_so_far(rules.player_hand.ranking, len(places)))


class Grid:
    def __init__(self, shape: GameShape, level: Level, parent: "Grid | None") -> None:
        self.level, self.parent, self._rules = level, parent, shape.rules
        self.classes = classes_of(len(level.rows))
        self.boards, self.weights = self.classes.boards, self.classes.weights
        self.columns = every_set(len(level.columns))
        self.renamed = renamed_places(len(level.columns))
        self._hand = hand_so_far(shape.rules, level.rows + level.columns)

    def strengths(self, rows: slice) -> Strengths:
        """Of the player's hand so far."""
        return self.strengths_of(self._hand, rows)

    def strengths_of(self, hand: Hand, rows: slice) -> Strengths:
        ranker, boards, places = ranker_of(hand.ranking), self.boards[rows], set(hand.places)
        if places == {*self.level.rows, *self.level.columns}:
            return ranker.of_each_pair(boards, self.columns)
        if places == set(self.level.rows):
            own = ranker.of(boards)[:, None]
        else:
            own = ranker.of(self.columns)[None]
        return np.where(boards[:, None] & self.columns, np.int16(IMPOSSIBLE), own)

    def blank_tallies(self) -> dict[str, Ints]:
        strengths = len(ranker_of(self._hand.ranking).values)
        return {
            fork.decision.id: np.zeros((len(fork.after), 2, strengths), np.int64)
            for fork in self.level.forks
        }

    def add_to_parents(self, totals: Ints, rows: slice, values: Ints) -> None:
        assert self.parent
        if len(self.parent.columns) < len(self.columns):
            count = len(self.parent.columns)
            values = induction.into_fewer_columns(values, self._parent_columns, count)
        parents, renamings = (each[rows] for each in self._parent_rows)
        weights = self.weights[rows]
        induction.add_to_parents(totals, values, weights, parents, renamings, self.parent.renamed)

    def reach(
        self,
        rows: slice,
        strengths: Strengths,
        above: induction.Packed | None,
        strategy: Strategy,
        made: dict[str, Ints],
    ) -> Reach:
        """After this level's decisions, which are added to `made`."""
        if self.parent is None or above is None:
            reach = np.ones((len(strengths), 1, len(self.columns)), np.uint16)
        else:
            parents, renamings = (each[rows] for each in self._parent_rows)
            reach = induction.from_parents(*above, parents, renamings, self.parent.renamed)
            if len(self.parent.columns) < len(self.columns):
                reach = np.ascontiguousarray(reach[..., self._parent_columns].sum(-1, np.uint16))
        for fork in self.level.forks:
            chosen = strategy.read(fork, rows, len(self.columns))
            floors, weights, tally = self._floors[rows], self.weights[rows], made[fork.decision.id]
            reach = induction.follow(reach, chosen, fork.options, strengths, floors, weights, tally)
        return reach

    @cached_property
    def _parent_rows(self) -> tuple[Ints, Ints]:
        """By row and part of it: the class of that part, and the renaming that gives the class."""
        assert self.parent
        parts = parts_of(self.boards, picks(len(self.level.rows), len(self.parent.level.rows)))
        parents, renamings = classify(self.parent.classes, parts.ravel())
        return parents.reshape(parts.shape), renamings.reshape(parts.shape)

    @cached_property
    def _parent_columns(self) -> Ints:
        assert self.parent
        kept = picks(len(self.level.columns), len(self.parent.level.columns))
        return places_of(parts_of(self.columns, kept).ravel()).reshape(-1, len(kept))

    @cached_property
    def _floors(self) -> Ints:
        """By row: the strength below which her hand is of a category that the dealer has too."""
        rules, rows, ranking = self._rules, self.level.rows, self._hand.ranking
        if not (rules.dealer_hand and rows and rows[0] in rules.places["community"]):
            return np.zeros(len(self.boards), np.int64)
        hers, alone = ranker_of(ranking), ranker_of(ranking_so_far(ranking, len(rows)))
        made = ranking.order[:-1] if len(rows) >= ranking.size else _GROUPS
        floors = {
            name: np.searchsorted(hers.heights, -place, side="right")
            for place, name in enumerate(ranking.order)
            if name in made
        }
        by_strength = np.array([floors.get(value.category, 0) for value in alone.values])
        return by_strength.take(alone.of(self.boards))
