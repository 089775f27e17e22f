"""What a test of the first cards saw, as one count that a spreadsheet can give.

Most of these tests sum over many cells, so the sentence names the most extreme of them.
"""

from collections.abc import Iterator
from itertools import combinations
from math import comb, perm

import numpy as np

from certification.audit.fairness.card_words import (
    Said,
    card_in_words,
    groupings,
    most_extreme,
    most_surprising,
    of_each_card,
)
from certification.core.interface.odds import Array
from rng.battery.draws import form as nulls
from rng.battery.draws.sample import Tally

_NUMBERED = "with the deck in order from 2c 2d 2h 2s to As"


class DealWords:
    def __init__(self, battery: Tally, pairs: Array, column: str) -> None:
        """`pairs` has, for each two places, which card came with which."""
        self._battery, self._counts, self._form = battery, battery.views[0], battery.form
        self._rounds, self._size = battery.rows, battery.form.size
        self._pairs = pairs.reshape(-1, self._size, self._size)
        self._column = f"the column {column}"
        self._in_rounds = f"in {{}} of {self._rounds:,} rounds"

    def of(self, test: str) -> str:
        """Where the export sorts the cards, the battery has shuffled them, so no place is named."""
        by_test = {
            "chi_square": [self._places],
            "recovered_draws": [self._places, self._two_cards],
            "fixed_points": [self._fixed_points],
            "duplicates": [self._duplicates],
            "triples": [self._two_cards, self._three_cards],
            "descents": [self._descents],
            "overlaps": [self._overlaps],
            "runs": [self._runs],
            "serial_correlation": [self._with_earlier_rounds],
            "coupon_collector": [self._collections],
        }
        return most_surprising(x for of in by_test.get(test, [self._two_cards]) for x in of())

    def _places(self) -> Iterator[Said]:
        table, due = self._counts["by_position"], np.full(self._size, self._rounds / self._size)
        words = f"was {{}} of the {table.sum():,} first cards in {self._column}"
        yield from of_each_card(table.sum(axis=0), due * len(table), words)
        for place, seen in enumerate(() if self._form.sorted else table, start=1):
            words = f"was card {place} in {self._column} {self._in_rounds}"
            yield from of_each_card(seen, due, words)

    def _two_cards(self) -> Iterator[Said]:
        due = self._rounds * (1 - np.eye(self._size)) / perm(self._size, 2)
        if self._form.sorted:
            together = self._pairs.sum(axis=0)
            extreme = most_extreme(together + together.T, 2 * len(self._pairs) * due)
            one, other = map(card_in_words, extreme.cell)
            yield extreme.said(f"{self._column} had both {one} and {other} {self._in_rounds}")
            return
        places = combinations(range(1, self._form.width + 1), 2)
        for (first, second), table in zip(places, self._pairs, strict=True):
            for names, members in groupings(self._size):
                extreme = most_extreme(members.T @ table @ members, members.T @ due @ members)
                one, other = (names[x] for x in extreme.cell)
                yield extreme.said(
                    f"card {first} in {self._column} was {one} and card {second} was {other}"
                    f" {self._in_rounds}"
                )

    def _three_cards(self) -> Iterator[Said]:
        if self._form.sorted:
            return
        first, second, third = np.indices((self._size,) * 3)
        is_possible = (first != second) & (first != third) & (second != third)
        due = is_possible * self._rounds / perm(self._size, 3)
        ends = zip(("began", "ended"), self._counts["triples"], strict=False)
        for end, table in ends:
            extreme = most_extreme(table.reshape(due.shape), due)
            # The battery's table runs from the third card to the first, counted from that end.
            cards = ", ".join(map(card_in_words, extreme.cell[:: -1 if end == "began" else 1]))
            yield extreme.said(f"the first cards in {self._column} {end} {cards} {self._in_rounds}")

    def _duplicates(self) -> Iterator[Said]:
        keys = np.concatenate(self._battery.keys)
        possible = (comb if self._form.sorted else perm)(self._size, self._form.width)
        times = np.unique(keys, return_counts=True)[1]
        pairs = int(times @ (times - 1)) // 2
        extreme = most_extreme(np.array([pairs]), np.array(comb(len(keys), 2) / possible))
        order = "in any order" if self._form.sorted else "in the same order"
        yield extreme.said(
            f"{{}} pairs of {len(keys):,} rounds had the same first cards in {self._column},"
            f" {order}"
        )

    def _fixed_points(self) -> Iterator[Said]:
        words = f"cards that lay where a new deck has them, {_NUMBERED},"
        yield self._of_a_number("fixed_points", nulls.in_place(self._form), words)

    def _descents(self) -> Iterator[Said]:
        words = f"cards that were higher than the next, {_NUMBERED},"
        yield self._of_a_number("descents", nulls.descents(self._form.width), words)

    def _overlaps(self) -> Iterator[Said]:
        chances = nulls.in_common(self._size, self._form.width)
        yield self._of_a_number("in_common", chances, "first cards that the round before had too")
        if not self._form.sorted:
            words = "first cards that the round before had in the same place"
            yield self._of_a_number("in_place", nulls.in_place(self._form), words)

    def _runs(self) -> Iterator[Said]:
        if not self._form.sorted and self._form.width > 2:
            words = f"runs of rising or falling cards, {_NUMBERED},"
            yield self._of_a_number("runs", nulls.runs_up_and_down(self._form.width), words)
        yield from self._with_earlier_rounds()

    def _of_a_number(self, name: str, chances: Array, things: str) -> Said:
        seen = self._counts[name]
        extreme = most_extreme(seen, chances * seen.sum())
        return extreme.said(
            f"the number of {things} was {extreme.cell[0]} in {self._column} in {{}} of"
            f" {seen.sum():,} rounds"
        )

    def _with_earlier_rounds(self) -> Iterator[Said]:
        if self._form.sorted:
            yield from self._overlaps()
            return
        pairs, variance = self._counts["lagged_pairs"][:, None].clip(1), (self._size**2 - 1) / 3
        correlations = self._counts["lagged_products"] / pairs / variance
        lag, place = np.unravel_index(np.abs(correlations).argmax(), correlations.shape)
        correlation = correlations[lag, place]
        yield Said(
            correlation**2 * pairs[lag, 0] / 2 - np.log(correlations.size),
            f"card {place + 1} in {self._column} had a correlation of {correlation:.3f} with the"
            f" one {lag + 1} before it in the order of play, {_NUMBERED}, where 0 was due.",
        )
        for place, table in zip((1, self._form.width), self._counts["successive"], strict=False):
            seen = table.reshape(self._size, -1)
            extreme = most_extreme(seen, np.array(seen.mean()))
            later, earlier = map(card_in_words, extreme.cell)
            yield extreme.said(
                f"card {place} in {self._column} was {earlier} in one round and {later} in the next"
                f" in {{}} of {seen.sum():,} pairs of rounds"
            )

    def _collections(self) -> Iterator[Said]:
        chances = nulls.steps_to_collect(self._size, self._form.coupons_per_step)
        seen, waits = self._counts["collections"], np.arange(len(chances))
        yield Said(
            0,
            f"it took {seen @ waits / seen.sum():.1f} rounds on average for every card to come in"
            f" {self._column}, counting at most {waits[-1]}, where {chances @ waits:.1f} were due.",
        )
